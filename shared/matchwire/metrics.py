"""Every Prometheus metric, in one place."""

from prometheus_client import Counter, Gauge, Histogram

_FEED = ("provider", "feed_type")
_PARTITION = ("topic", "partition")

DOCUMENTS_RECEIVED = Counter(
    "matchwire_documents_received", "Documents that ingest put on a raw topic", (*_FEED, "via")
)
DOCUMENTS = Counter("matchwire_documents", "Documents that were transformed", (*_FEED, "status"))
CHANGES = Counter("matchwire_changes", "Change records emitted", _FEED)
RULES_VERSION = Gauge("matchwire_rules_version", "The rules version in use", _FEED)
STALE_RECORDS = Counter(
    "matchwire_stale_records", "Records of a former owner that were overwritten again", ("topic",)
)
ROWS_WRITTEN = Counter("matchwire_rows_written", "Changes applied to PostgreSQL", ("feed_type",))
HISTORY_GAPS = Counter(
    "matchwire_history_gaps", "Changes whose predecessor the sink never saw", ("feed_type",)
)
DELAY = Histogram(
    "matchwire_delay_seconds",
    "From a document's arrival to the commit of its changes",
    ("feed_type",),
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300),
)
OFFSETS_GONE = Counter(
    "matchwire_offsets_gone", "Records that expired before they were read", _PARTITION
)
