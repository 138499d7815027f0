"""A feed's journal: what became of each document, and the sums over time."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Literal, Self

from pydantic import BaseModel

from matchwire.messages.outcomes import Status
from matchwire.postgres.database import Connection, Pool, queries
from matchwire.rules.dates import EPOCH
from matchwire_api.common.errors import Invalid
from matchwire_api.common.paging import Page, Window
from matchwire_api.feeds.feeds import FeedSummary

SQL = queries(__package__, "entries.sql")

Bucket = Literal["minute", "hour", "day"]
ColumnSums = Counter[str]
"""The columns of the query `sums`."""

_LENGTHS = {"minute": timedelta(minutes=1), "hour": timedelta(hours=1), "day": timedelta(days=1)}
_USUAL_BUCKETS = {"minute": 60, "hour": 24, "day": 30}
_MAX_BUCKETS = 1500
_GROUPING = ("provider", "feed_type", "start", "is_sent_again")


class JournalFinding(BaseModel):
    cause: str
    count: int
    holds: bool
    """False for a notice, such as a new field."""
    message: str


class RecordCounts(BaseModel):
    read: int = 0
    """The sum of changed, unchanged, late and held."""
    changed: int = 0
    unchanged: int = 0
    late: int = 0
    held: int = 0
    deleted: int = 0
    """Stored records that went because a document left them out. They were not read."""


class JournalEntry(RecordCounts):
    document_id: str
    provider: str
    feed_type: str
    status: Status
    is_sent_again: bool
    """By an Accept or a re-run."""
    rules_version: int
    layout: str | None
    findings: list[JournalFinding]
    sent_at: datetime
    finished_at: datetime

    @classmethod
    def of(cls, **outcome: Any) -> Self:
        read = sum(outcome[name] for name in ("changed", "unchanged", "late", "held"))
        return cls(read=read, is_sent_again=bool(outcome["attempt"]), **outcome)


class DocumentCounts(RecordCounts):
    documents: int = 0
    """The sum of the four that follow."""
    documents_applied: int = 0
    documents_unchanged: int = 0
    documents_late: int = 0
    documents_held: int = 0


class TimedCounts(DocumentCounts):
    start: datetime


class Totals(BaseModel):
    since: datetime
    until: datetime
    total: DocumentCounts
    """Of documents as they first arrived. It is the sum of the buckets."""
    buckets: list[TimedCounts]
    """Oldest first, the empty ones too."""
    sent_again: DocumentCounts
    """What Accepts and re-runs did in the same time."""


@dataclass(frozen=True)
class Period:
    since: datetime
    until: datetime
    bucket: Bucket

    def starts(self) -> list[datetime]:
        length = _LENGTHS[self.bucket]
        count = -((self.since - self.until) // length)
        return [self.since + number * length for number in range(count)]


def period(
    bucket: Bucket = "hour", since: datetime | None = None, until: datetime | None = None
) -> Period:
    """It starts where a bucket does. By default it ends with the bucket that is running."""
    length = _LENGTHS[bucket]
    if any(given and not 1970 <= given.year < 9000 for given in (since, until)):
        raise Invalid("since and until must lie between the years 1970 and 9000")
    until = until or _floor(datetime.now(UTC), length) + length
    since = _floor(since or until - _USUAL_BUCKETS[bucket] * length, length)
    if not timedelta() < until - since <= _MAX_BUCKETS * length:
        raise Invalid(f"since must come before until, by at most {_MAX_BUCKETS:,} {bucket}s")
    return Period(since, until.astimezone(UTC), bucket)


def _floor(moment: datetime, length: timedelta) -> datetime:
    return EPOCH + (moment - EPOCH) // length * length


async def listed(
    db: Connection | Pool, feed: FeedSummary, window: Window, status: Status | None = None
) -> Page[JournalEntry]:
    wanted = feed.provider, feed.feed_type, status
    rows = await db.fetch(SQL["entries"], *wanted, window.before, window.rows)
    return window.page(rows, JournalEntry.of)


class FeedSums:
    def __init__(self) -> None:
        self.total, self.sent_again = ColumnSums(), ColumnSums()
        self.buckets: dict[datetime, ColumnSums] = defaultdict(ColumnSums)


async def sums(
    db: Connection | Pool, during: Period, feed: FeedSummary | None = None
) -> dict[tuple[str, str], FeedSums]:
    """By provider and feed type: of one feed, or of all."""
    name = (feed.provider, feed.feed_type) if feed else (None, None)
    found: dict[tuple[str, str], FeedSums] = defaultdict(FeedSums)
    for row in await db.fetch(SQL["sums"], *name, during.since, during.until, during.bucket):
        counts = {column: count for column, count in row.items() if column not in _GROUPING}
        own = found[row["provider"], row["feed_type"]]
        if row["is_sent_again"]:
            own.sent_again.update(counts)
        else:
            own.total.update(counts)
            own.buckets[row["start"]].update(counts)
    return found


async def totals(db: Connection | Pool, feed: FeedSummary, during: Period) -> Totals:
    own = (await sums(db, during, feed))[feed.provider, feed.feed_type]
    return Totals(
        since=during.since,
        until=during.until,
        total=DocumentCounts(**own.total),
        buckets=[TimedCounts(start=start, **own.buckets[start]) for start in during.starts()],
        sent_again=DocumentCounts(**own.sent_again),
    )
