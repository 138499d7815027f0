"""Starts a built-in sport with its first use. Until then it has no tables, topics or workers."""

from aiokafka import TopicPartition

from matchwire.kafka import clients
from matchwire.postgres.database import queries
from matchwire_api.common.auth import MATCHWIRE
from matchwire_api.common.context import Context
from matchwire_api.common.editing import editing
from matchwire_api.rules import feed_types

SQL = queries(__package__, "feed_types.sql")

_LOOK_SECONDS = 2


async def start(context: Context, name: str) -> None:
    """Returns once it streams, if it is such a sport. Raises NotFound."""
    if (await feed_types.get(context.pool, name)).awaits_first_use:
        async with editing(context, MATCHWIRE) as edit:
            await feed_types.start(edit, name)


async def start_those_with_traffic(context: Context) -> float:
    """Their packs' incoming topics exist, so that a provider can write before anything reads."""
    feeds = await context.pool.fetch(SQL["feeds_awaiting_first_use"])
    incoming = {TopicPartition(context.topics.incoming(*feed), 0): feed[1] for feed in feeds}
    held = await clients.offset_ranges(context.offset_reader, incoming)
    for name in {incoming[at] for at, offsets in held.items() if offsets}:
        await start(context, name)
    return _LOOK_SECONDS
