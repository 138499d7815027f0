"""The transaction in which anything changes that the other services must hear of."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from matchwire.kafka.topics import TopicAdmin
from matchwire.postgres import database
from matchwire.postgres.database import queries
from matchwire_api.common import audit
from matchwire_api.common.auth import Caller
from matchwire_api.common.context import Context

SQL = queries(__package__, "editing.sql")

_KAFKA_SECONDS = 15
_SPREAD_SECONDS = 1


@dataclass
class Edit:
    context: Context
    connection: database.Connection
    caller: Caller
    needs_topics: bool = False

    async def record(self, action: str, subject: str, detail: str = "") -> None:
        await audit.record(self.connection, self.caller, action, subject, detail)


@asynccontextmanager
async def editing(context: Context, caller: Caller) -> AsyncIterator[Edit]:
    """Edits take turns. It ends once the services that were listening have the change."""
    async with database.transaction(context.pool) as connection:
        revision = await connection.fetchval(SQL["next_revision"])
        edit = Edit(context, connection, caller)
        yield edit
        if edit.needs_topics:
            async with asyncio.timeout(_KAFKA_SECONDS):
                await _make_topics(context, connection)
    listening = len(context.followers)
    context.catalog_changed.send()
    context.jobs_changed.send()
    with suppress(TimeoutError):
        async with asyncio.timeout(_SPREAD_SECONDS):
            while sum(known >= revision for known in context.followers.values()) < listening:  # noqa: ASYNC110
                await asyncio.sleep(0.01)


async def _make_topics(context: Context, connection: database.Connection) -> None:
    maker = TopicAdmin(context.admin, context.settings)
    await maker.for_outcomes()
    for name, partitions in await connection.fetch(SQL["streaming_feed_types"]):
        await maker.for_feed_type(name, partitions)
    feeds = await connection.fetch(SQL["streaming_feeds"])
    made = (feed for feed in feeds if feed["version"] and not feed["own_topic"])
    await maker.for_feeds([context.topics.incoming(f["provider"], f["feed_type"]) for f in made])
