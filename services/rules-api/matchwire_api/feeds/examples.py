"""A feed's examples: the documents that its rules are made with, one for each layout."""

import time
import uuid

from aiokafka import TopicPartition

from matchwire.formats import MAX_DOCUMENT_BYTES
from matchwire.messages.envelope import Envelope
from matchwire.messages.raw_records import send_document
from matchwire.postgres import database
from matchwire.postgres.database import queries
from matchwire_api.common import audit
from matchwire_api.common.auth import Caller
from matchwire_api.common.context import Context
from matchwire_api.common.errors import Conflict, NotFound, TooLarge
from matchwire_api.feeds.feeds import FeedSummary

SQL = queries(__package__, "examples.sql")


async def keep(
    context: Context, caller: Caller, feed: FeedSummary, layout: str, filename: str, content: bytes
) -> None:
    if len(content) > MAX_DOCUMENT_BYTES:
        raise TooLarge(f"a document can have at most {MAX_DOCUMENT_BYTES // 2**20} MiB")
    async with database.transaction(context.pool) as connection:
        await connection.execute(
            SQL["keep"], feed.provider, feed.feed_type, layout, filename, content
        )
        await audit.record(connection, caller, "set example", feed.name, filename)


async def forget(context: Context, caller: Caller, feed: FeedSummary) -> None:
    async with database.transaction(context.pool) as connection:
        await connection.execute(SQL["forget"], feed.provider, feed.feed_type)
        await audit.record(connection, caller, "delete example", feed.name)


async def get(context: Context, feed: FeedSummary, layout: str | None = None) -> tuple[str, bytes]:
    row = await context.pool.fetchrow(SQL["example"], feed.provider, feed.feed_type, layout)
    if not row:
        raise NotFound(f"{feed.name} has no example")
    return row["filename"], row["content"]


async def send(context: Context, caller: Caller, feed: FeedSummary) -> str:
    """Only as a feed's first data: later, an old example would overwrite what is live."""
    filename, content = await get(context, feed)
    if not feed.version or len(feed.partitions or ()) != 1:
        raise Conflict(f"{feed.name} needs published rules and keys, and must not be sharded")
    if await context.pool.fetchval(SQL["has_records"], feed.provider, feed.feed_type):
        raise Conflict(f"{feed.name} has data already, which its example could overwrite")
    envelope = Envelope(
        provider=feed.provider,
        document_id=str(uuid.uuid4()),
        arrival=time.time_ns() // 1000,
        rules_version=feed.version,
        meta={"filename": filename},
    )
    async with database.transaction(context.pool) as connection:
        await audit.record(connection, caller, "send example", feed.name, envelope.document_id)
    at = TopicPartition(context.topics.raw(feed.feed_type), (feed.partitions or [])[0])
    await (await send_document(context.producer, at, envelope, content))
    return envelope.document_id
