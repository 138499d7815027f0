"""The documents that the raw topics still hold, found through their outcomes."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from aiokafka import TopicPartition
from asyncpg import Record

from matchwire.messages.envelope import Envelope, decode_envelope, read_envelope
from matchwire.messages.raw_records import document_in
from matchwire_api.common.context import Context
from matchwire_api.common.errors import NotFound
from matchwire_api.feeds.feeds import FeedSummary
from matchwire_api.feeds.jobs import SQL

_MAX_BYTES = 32 * 2**20
_KAFKA_SECONDS = 15
# Up to this many records of other feeds are read through, rather than sought past.
_NEAR = 20


@dataclass(frozen=True)
class RetainedDocument:
    envelope: Envelope
    """With the arrival that the transform used."""
    partition: int
    content: bytes


async def fetch(
    context: Context, feed_type: str, outcomes: Sequence[Record]
) -> list[RetainedDocument | None]:
    """None for one that has expired. It stops short once it has 32 MiB."""
    found: list[RetainedDocument | None] = []
    size, topic, reader = 0, context.topics.raw(feed_type), context.reader
    async with asyncio.timeout(_KAFKA_SECONDS), context.reading:
        places = list({TopicPartition(topic, row["raw_partition"]) for row in outcomes})
        firsts, ends = await reader.beginning_offsets(places), await reader.end_offsets(places)
        try:
            for row in outcomes:
                at, offset = TopicPartition(topic, row["raw_partition"]), row["raw_offset"]
                is_kept = firsts[at] <= offset < ends[at]
                found.append(document := await _read(context, at, row) if is_kept else None)
                if document and (size := size + len(document.content)) > _MAX_BYTES:
                    break
        finally:
            reader.unsubscribe()
    return found


async def _read(context: Context, at: TopicPartition, outcome: Record) -> RetainedDocument | None:
    reader, offset = context.reader, outcome["raw_offset"]
    if reader.assignment() != {at}:
        reader.assign([at])
        reader.seek(at, offset)
    elif not 0 <= offset - await reader.position(at) <= _NEAR:
        reader.seek(at, offset)
    while (record := await reader.getone()).offset < offset:
        pass
    # A topic that was made anew has other documents at the same offsets.
    sent = read_envelope(record.headers)
    if not sent or sent.document_id != outcome["document_id"]:
        return None
    return RetainedDocument(decode_envelope(outcome["envelope"]), at.partition, document_in(record))


async def latest(context: Context, feed: FeedSummary, count: int) -> list[RetainedDocument]:
    """The feed's last documents, oldest first."""
    rows = await context.pool.fetch(SQL["latest_retained"], feed.provider, feed.feed_type, count)
    return [each for each in reversed(await fetch(context, feed.feed_type, rows)) if each]


async def content_of(context: Context, document_id: str) -> bytes:
    held: bytes | None = await context.pool.fetchval(SQL["held_document"], document_id)
    if held is not None:
        return held
    row = await context.pool.fetchrow(SQL["retained"], document_id)
    if not row or not (document := (await fetch(context, row["feed_type"], [row]))[0]):
        raise NotFound(f"the document {document_id} is unknown, or no longer retained")
    return document.content
