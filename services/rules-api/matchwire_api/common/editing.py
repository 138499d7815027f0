"""The transaction in which anything changes that the other services must hear of."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from aiokafka import TopicPartition

from matchwire.kafka.topic_admin import TopicAdmin
from matchwire.messages.publications import RulesPublished, send_publication
from matchwire.postgres import database
from matchwire.postgres.database import queries
from matchwire.service.web import unavailable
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
    announced: list[str] = field(default_factory=list)
    """New feed types whose golden and notification topics a reader may ask for at once."""
    publications: list[tuple[TopicPartition, RulesPublished]] = field(default_factory=list)
    """To announce on the raw topics, once the edit is committed."""
    to_republish: set[str] | None = None
    """If set, it collects the feed types whose feeds the caller must publish again."""

    async def record(self, action: str, subject: str, detail: str = "") -> None:
        await audit.record(self.connection, self.caller, action, subject, detail)


@asynccontextmanager
async def editing(context: Context, caller: Caller) -> AsyncIterator[Edit]:
    """Edits take turns. Once it has returned, no new document meets rules that it has replaced.

    It gives the services that are listening a second to fetch the change. It raises a 503, with
    the edit committed, if Kafka does not take the announcement of its rules.
    """
    async with database.transaction(context.pool) as connection:
        revision = await connection.fetchval(SQL["next_revision"])
        edit = Edit(context, connection, caller)
        yield edit
        if edit.needs_topics:
            async with asyncio.timeout(_KAFKA_SECONDS):
                await _make_topics(context, connection, edit.announced)
    listening = len(context.followers)
    context.catalog_changed.send()
    context.jobs_changed.send()
    await _announce(context, edit.publications)
    with suppress(TimeoutError):
        async with asyncio.timeout(_SPREAD_SECONDS):
            while sum(known >= revision for known in context.followers.values()) < listening:  # noqa: ASYNC110
                await asyncio.sleep(0.01)


async def _announce(
    context: Context, publications: list[tuple[TopicPartition, RulesPublished]]
) -> None:
    try:
        async with asyncio.timeout(_KAFKA_SECONDS):
            sent = [await send_publication(context.producer, *each) for each in publications]
            await asyncio.shield(asyncio.gather(*sent))
    except TimeoutError:
        raise unavailable(
            "the rules are published, but Kafka is unavailable, so the first documents after "
            "its return may still be mapped with the former rules"
        ) from None


async def _make_topics(
    context: Context, connection: database.Connection, announced: list[str]
) -> None:
    maker = TopicAdmin(context.admin, context.settings)
    await maker.ensure([maker.specs.outcomes()])
    for name, partitions in await connection.fetch(SQL["streaming_feed_types"]):
        await maker.for_feed_type(name, partitions)
        if name in announced:
            await maker.ensure(maker.specs.of_notifications(name, partitions))
    feeds = await connection.fetch(SQL["feeds_with_usual_topic"])
    await maker.ensure([maker.specs.incoming(*feed) for feed in feeds])
    context.max_message_bytes = await maker.message_limit()
