"""The catalog, as ingest and transform follow it."""

import time

from asyncpg import Record

from matchwire.postgres.database import read_snapshot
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
    async with read_snapshot(context.pool) as connection:
        # Ingest takes nothing from these, while the transform still needs their rules.
        closed = {name for (name,) in await connection.fetch(SQL["providers_being_erased"])}
        rows = await connection.fetch(SQL["streaming_feeds"])
        feeds = [_feed(context, row, is_closed=row["provider"] in closed) for row in rows]
        return Catalog(
            revision=await connection.fetchval(SQL["revision"]),
            providers=[
                name for (name,) in await connection.fetch(SQL["providers"]) if name not in closed
            ],
            feed_types=[name for name, _ in await connection.fetch(SQL["streaming_feed_types"])],
            feeds={feed_name(feed.provider, feed.feed_type): feed for feed in feeds},
            push_keys={k["hash"]: k["provider"] for k in await connection.fetch(SQL["push_keys"])},
            max_message_bytes=context.max_message_bytes,
            on_demand=[name for (name,) in await connection.fetch(SQL["on_demand_feed_types"])],
        )


def _feed(context: Context, row: Record, *, is_closed: bool) -> CatalogFeed:
    provider, feed_type, partitions, version, own_topic, digest = row
    usual = context.topics.incoming(provider, feed_type) if version else None
    topic = None if is_closed else own_topic or usual
    return CatalogFeed(provider, feed_type, tuple(partitions), version, digest, topic)
