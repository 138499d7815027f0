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
ROWS_REFUSED = Counter(
    "matchwire_rows_refused", "Changes that PostgreSQL refused for their data", ("feed_type",)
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
SQL_ERRORS = Counter(
    "matchwire_sql_errors", "Permanent SQL errors, each of which has stopped a task", ("task",)
)
PUSHES_REFUSED = Counter(
    "matchwire_pushes_refused", "Pushes answered with 429 or 503", ("provider", "reason")
)
NOTIFICATIONS = Counter("matchwire_notifications", "Notifications published", ("feed_type", "type"))
_WEBHOOK = ("webhook",)
WEBHOOK_ATTEMPTS = Counter(
    "matchwire_webhook_attempts", "Requests to a webhook's endpoint", (*_WEBHOOK, "result")
)
WEBHOOK_PENDING = Gauge("matchwire_webhook_pending", "Deliveries that wait", _WEBHOOK)
WEBHOOK_AGE = Gauge(
    "matchwire_webhook_oldest_seconds", "The age of the oldest of them; 0 if disabled", _WEBHOOK
)
WEBHOOK_DISABLED = Gauge(
    "matchwire_webhook_disabled", "1 if it was disabled for a 410 or for days of failures", _WEBHOOK
)

# rules-api reports these, so that they go on rising while a stage has no worker at all.
_STAGE = ("stage", "feed_type")
LAG = Gauge("matchwire_lag_records", "Records that a stage has yet to read", _STAGE)
LAG_SECONDS = Gauge("matchwire_lag_seconds", "The age of the oldest of them", _STAGE)
LAG_LIMIT = Gauge(
    "matchwire_lag_limit_seconds", "The age from which they expire or are compacted", _STAGE
)
LAG_MEASURED = Gauge(
    "matchwire_lag_measured_timestamp_seconds", "When the lags were last measured", ("by",)
)
FEED_LAST_HEARD = Gauge(
    "matchwire_feed_last_heard_timestamp_seconds", "When the feed's last document came", _FEED
)
FEED_SILENCE_LIMIT = Gauge(
    "matchwire_feed_silence_limit_seconds",
    "After how long it counts as silent",
    (*_FEED, "in_play"),
)
REVIEW_ITEMS = Gauge("matchwire_review_items", "Open review items", _FEED)
REVIEW_AGE = Gauge("matchwire_review_oldest_seconds", "The age of the oldest of them", _FEED)
RULES_PUBLISHED = Gauge("matchwire_rules_published", "The published rules version", _FEED)
READY = Gauge("matchwire_ready", "1 while this replica is able to work")
