"""The catalog, as ingest and transform follow it."""

import time

from asyncpg import Record

from matchwire.service.catalog import LONG_POLL_SECONDS, Catalog, CatalogFeed, feed_name
from matchwire.service.runner import stopping
from matchwire_api.common.context import Context
from matchwire_api.common.editing import SQL

# Another replica's edit is seen within this time.
_LOOK_SECONDS = 0.25


async def catalog_beyond(context: Context, known: int | None, *, wait: bool) -> Catalog | None:
    """None if the revision is still the known one."""
    deadline, follower = time.monotonic() + LONG_POLL_SECONDS, object()
    try:
        if wait and known:
            context.followers[follower] = known
        while await context.pool.fetchval(SQL["revision"]) == known:
            if not wait or stopping.is_set() or time.monotonic() > deadline:
                return None
            await context.catalog_changed.wait(_LOOK_SECONDS)
    finally:
        context.followers.pop(follower, None)
    async with (
        context.pool.acquire() as connection,
        connection.transaction(isolation="repeatable_read", readonly=True),
    ):
        feeds = [_feed(context, row) for row in await connection.fetch(SQL["streaming_feeds"])]
        return Catalog(
            revision=await connection.fetchval(SQL["revision"]),
            providers=[name for (name,) in await connection.fetch(SQL["providers"])],
            feed_types=[name for name, _ in await connection.fetch(SQL["streaming_feed_types"])],
            feeds={feed_name(feed.provider, feed.feed_type): feed for feed in feeds},
            push_keys={k["hash"]: k["provider"] for k in await connection.fetch(SQL["push_keys"])},
        )


def _feed(context: Context, row: Record) -> CatalogFeed:
    provider, feed_type, partitions, version, own_topic, digest = row
    usual = context.topics.incoming(provider, feed_type) if version else None
    return CatalogFeed(provider, feed_type, tuple(partitions), version, digest, own_topic or usual)
