"""Feeds, and their jobs."""

from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import Field

from matchwire.definitions import pattern
from matchwire_api.common.auth import Admin, Editor, Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.editing import editing
from matchwire_api.common.errors import Conflict
from matchwire_api.common.paging import Page, Paged
from matchwire_api.common.params import AfterQuery, Body, LimitQuery, PathId
from matchwire_api.feeds import feeds, jobs
from matchwire_api.feeds.feeds import Feed, FeedSummary
from matchwire_api.feeds.jobs import Job, RerunWindow

router = APIRouter(prefix="/api", tags=["Feeds"])

FEED = "/feeds/{provider}/{feed_type}"
_TOPIC = pattern(
    r"^[A-Za-z0-9._-]{1,249}$", "a topic's name has up to 249 letters a to z, digits, ., _ and -"
)


async def _named_feed(api: Api, _: Viewer, provider: str, feed_type: str) -> Feed:
    return await feeds.get(api.pool, provider, feed_type)


NamedFeed = Annotated[Feed, Depends(_named_feed)]


class NewFeed(Body):
    sharded: bool = False
    """Spreads it over all partitions by the provider's message key. It cannot be changed later."""


class OwnTopic(Body):
    topic: str | None = Field(pattern=_TOPIC)
    """Null for the usual one, `matchwire.in.<provider>.<feed_type>`."""


@router.get("/feeds")
async def list_feeds(
    api: Api, _: Viewer, after: AfterQuery = "", limit: LimitQuery = 1000
) -> list[FeedSummary]:
    """A feed's name is `provider/feed_type`."""
    return await feeds.listed(api.pool, after, limit)


@router.put(FEED)
async def create_feed(
    api: Api, caller: Editor, provider: str, feed_type: str, body: NewFeed | None = None
) -> Feed:
    """Creates the feed, unless it exists."""
    sharded = bool(body and body.sharded)
    async with editing(api, caller) as edit:
        feed = await feeds.open_feed(edit, provider, feed_type, sharded=sharded)
        if sharded and len(feed.partitions or ()) < 2:
            raise Conflict(f"{feed.name} lies in one partition, and a feed never moves")
        return feed


@router.get(FEED)
async def read_feed(feed: NamedFeed) -> Feed:
    return feed


@router.put(f"{FEED}/topic")
async def set_topic(api: Api, caller: Admin, feed: NamedFeed, body: OwnTopic) -> Feed:
    """Reads the feed from a topic that exists already."""
    async with editing(api, caller) as edit:
        await feeds.read_from(edit, feed, body.topic)
        return await feeds.get(edit.connection, feed.provider, feed.feed_type)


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
