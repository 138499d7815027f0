"""Feeds, and their jobs."""

from typing import Annotated

from fastapi import APIRouter, Depends

from matchwire_api.common.auth import Editor, Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.editing import editing
from matchwire_api.common.paging import Page, Paged
from matchwire_api.common.params import AfterQuery, LimitQuery, PathId
from matchwire_api.feeds import feeds, jobs
from matchwire_api.feeds.feeds import Feed, FeedSummary
from matchwire_api.feeds.jobs import Job, RerunWindow

router = APIRouter(prefix="/api", tags=["Feeds"])

FEED = "/feeds/{provider}/{feed_type}"


async def _named_feed(api: Api, _: Viewer, provider: str, feed_type: str) -> Feed:
    return await feeds.get(api.pool, provider, feed_type)


NamedFeed = Annotated[Feed, Depends(_named_feed)]


@router.get("/feeds")
async def list_feeds(
    api: Api, _: Viewer, after: AfterQuery = "", limit: LimitQuery = 1000
) -> list[FeedSummary]:
    """A feed's name is `provider/feed_type`."""
    return await feeds.listed(api.pool, after, limit)


@router.get(FEED)
async def read_feed(feed: NamedFeed) -> Feed:
    return feed


@router.post(f"{FEED}/rerun", status_code=202)
async def rerun(
    api: Api, caller: Editor, feed: NamedFeed, window: RerunWindow | None = None
) -> Job:
    """Sends the retained documents through the published rules, and delivers the difference."""
    async with editing(api, caller) as edit:
        return await jobs.rerun(edit, feed, window)


@router.get("/jobs")
async def list_jobs(api: Api, _: Viewer, window: Paged) -> Page[Job]:
    return await jobs.listed(api.pool, window)


@router.get("/jobs/{job_id}")
async def read_job(api: Api, _: Viewer, job_id: PathId) -> Job:
    return await jobs.get(api.pool, job_id)
