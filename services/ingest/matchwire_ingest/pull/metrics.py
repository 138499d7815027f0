"""The Prometheus metrics of pull plans."""

from prometheus_client import Counter, Histogram

RUNS = Counter("matchwire_pull_runs", "Scheduled runs that have ended", ("plan", "status"))
REQUESTS = Counter("matchwire_pull_requests", "Requests sent to sources", ("source", "outcome"))
REQUEST_SECONDS = Histogram(
    "matchwire_pull_request_seconds", "From a request to the end of its answer", ("source",)
)
