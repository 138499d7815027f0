"""Opening a feed, which also starts a built-in sport that has not been used yet."""

from fastapi import APIRouter
from pydantic import Field

from matchwire.definitions import pattern
from matchwire_api.common.auth import Admin, Editor
from matchwire_api.common.context import Api
from matchwire_api.common.editing import editing
from matchwire_api.common.errors import Conflict
from matchwire_api.common.params import Body
from matchwire_api.feeds import feeds
from matchwire_api.feeds.feeds import Feed
from matchwire_api.feeds.routes import FEED, NamedFeed
from matchwire_api.rules import feed_types

router = APIRouter(prefix="/api", tags=["Feeds"])

_TOPIC = pattern(
    r"^[A-Za-z0-9._-]{1,249}$", "a topic's name has up to 249 letters a to z, digits, ., _ and -"
)


class NewFeed(Body):
    sharded: bool = False
    """Spreads it over all partitions by the provider's message key. It cannot be changed later."""


class OwnTopic(Body):
    topic: str | None = Field(pattern=_TOPIC)
    """Null for the usual one, `matchwire.in.<provider>.<feed_type>`."""


@router.put(FEED)
async def create_feed(
    api: Api, caller: Editor, provider: str, feed_type: str, body: NewFeed | None = None
) -> Feed:
    """Creates the feed, unless it exists."""
    sharded = bool(body and body.sharded)
    async with editing(api, caller) as edit:
        await feed_types.start(edit, feed_type)
        feed = await feeds.open_feed(edit, provider, feed_type, sharded=sharded)
        if sharded and len(feed.partitions or ()) < 2:
            raise Conflict(f"{feed.name} lies in one partition, and a feed never moves")
        return feed


@router.put(f"{FEED}/topic")
async def set_topic(api: Api, caller: Admin, feed: NamedFeed, body: OwnTopic) -> Feed:
    """Reads the feed from a topic that exists already."""
    async with editing(api, caller) as edit:
        await feed_types.start(edit, feed.feed_type)
        await feeds.read_from(edit, feed, body.topic)
        return await feeds.get(edit.connection, feed.provider, feed.feed_type)
