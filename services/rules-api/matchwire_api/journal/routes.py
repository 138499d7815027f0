"""Each feed's journal and quality."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import AwareDatetime

from matchwire.messages.outcomes import Status
from matchwire_api.common.auth import Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.paging import Page, Paged
from matchwire_api.common.params import AfterQuery, LimitQuery
from matchwire_api.feeds.routes import FEED, NamedFeed
from matchwire_api.journal import entries, quality
from matchwire_api.journal.entries import Bucket, JournalEntry, Period, Totals
from matchwire_api.journal.quality import FeedOverview, Quality

router = APIRouter(prefix="/api", tags=["Journal and quality"])


async def _period(
    bucket: Bucket = "hour",
    since: Annotated[
        AwareDatetime | None, Query(description="By default 60 minutes, 24 hours or 30 days back")
    ] = None,
    until: AwareDatetime | None = None,
) -> Period:
    return entries.period(bucket, since, until)


PeriodQuery = Annotated[Period, Depends(_period)]


@router.get(f"{FEED}/journal")
async def read_journal(
    api: Api, feed: NamedFeed, window: Paged, status: Status | None = None
) -> Page[JournalEntry]:
    """What became of each document, newest first."""
    return await entries.listed(api.pool, feed, window, status)


@router.get(f"{FEED}/journal/totals")
async def read_totals(api: Api, feed: NamedFeed, during: PeriodQuery) -> Totals:
    return await entries.totals(api.pool, feed, during)


@router.get(f"{FEED}/quality")
async def read_quality(api: Api, feed: NamedFeed, during: PeriodQuery) -> Quality:
    return await quality.of_feed(api.pool, feed, during)


@router.get("/quality")
async def compare_feeds(
    api: Api, _: Viewer, during: PeriodQuery, after: AfterQuery = "", limit: LimitQuery = 1000
) -> list[FeedOverview]:
    """Every feed's totals and scores. A feed's name is `provider/feed_type`."""
    return await quality.overview(api.pool, during, after, limit)
