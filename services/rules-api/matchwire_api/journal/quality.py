"""A feed's quality, judged on its documents as they first arrived. See docs/quality.md."""

import math
from datetime import datetime

from pydantic import BaseModel

from matchwire.postgres.database import Connection, Pool
from matchwire_api.feeds import feeds
from matchwire_api.feeds.feeds import FeedSummary
from matchwire_api.journal import entries
from matchwire_api.journal.entries import ColumnSums, DocumentCounts, Period


class Scores(BaseModel):
    """Each from 0 to 100."""

    score: float
    """The product of the five."""
    completeness: float
    timeliness: float
    consistency: float
    sequence: float
    uniqueness: float


class TimedScores(BaseModel):
    start: datetime
    scores: Scores | None
    """Null where no document was judged."""


class Quality(BaseModel):
    since: datetime
    until: datetime
    total: Scores | None
    buckets: list[TimedScores]
    """Oldest first, the empty ones too."""


class FeedOverview(BaseModel):
    provider: str
    feed_type: str
    total: DocumentCounts
    scores: Scores | None


async def of_feed(db: Connection | Pool, feed: FeedSummary, during: Period) -> Quality:
    own = (await entries.sums(db, during, feed))[feed.provider, feed.feed_type]
    return Quality(
        since=during.since,
        until=during.until,
        total=_scores(own.total),
        buckets=[TimedScores(start=at, scores=_scores(own.buckets[at])) for at in during.starts()],
    )


async def overview(
    db: Connection | Pool, during: Period, after: str = "", limit: int = 1000
) -> list[FeedOverview]:
    found = await entries.sums(db, during)
    return [
        FeedOverview(
            provider=feed.provider,
            feed_type=feed.feed_type,
            total=DocumentCounts(**(total := found[feed.provider, feed.feed_type].total)),
            scores=_scores(total),
        )
        for feed in await feeds.listed(db, after, limit)
    ]


def _scores(sums: ColumnSums) -> Scores | None:
    if not (weight := sums["weight"]):
        return None
    sound = {name: weight - sums[name] for name in Scores.model_fields if name != "score"}
    return Scores(
        score=_percent(math.prod(sound.values()), weight ** len(sound)),
        **{name: _percent(count, weight) for name, count in sound.items()},
    )


def _percent(part: int, whole: int) -> float:
    """Rounded down, so that 100 means no fault at all."""
    return 10_000 * part // whole / 100
