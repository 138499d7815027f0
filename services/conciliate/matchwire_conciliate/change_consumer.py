"""Consumes a feed type's normalized topic, and queues the roots that changed."""

import asyncio
from collections import Counter
from collections.abc import Iterable

import msgspec
from aiokafka import ConsumerRecord

from matchwire import exact_json
from matchwire.golden.members import member_name
from matchwire.kafka import clients
from matchwire.messages.change_records import ROOT_HEADER
from matchwire.postgres import database
from matchwire.postgres.topic_reader import TopicReader
from matchwire.service.retry import retry_forever
from matchwire_conciliate import backlog
from matchwire_conciliate.backlog import ChangeCause, QueuedChange, Trigger


class _ChangeOrigin(msgspec.Struct):
    document_id: str
    version: str
    is_rerun: bool = False


class _ChangeWithOrigin(msgspec.Struct):
    source: _ChangeOrigin


_decoder = msgspec.json.Decoder(_ChangeWithOrigin)


class ChangeConsumer:
    def __init__(
        self, pool: database.Pool, reader: TopicReader, feed_type: str, has_work: asyncio.Event
    ) -> None:
        self._pool, self._reader, self._feed_type = pool, reader, feed_type
        self._has_work = has_work

    async def load(self, records: list[ConsumerRecord]) -> None:
        """Returns once the sink has stored the records and their roots are queued."""
        changes = queued_changes((clients.header(r, ROOT_HEADER), r.value) for r in records)
        await retry_forever(lambda: self._commit(records[-1], changes), "PostgreSQL")
        self._has_work.set()

    async def _commit(self, last: ConsumerRecord, changes: list[QueuedChange]) -> None:
        # Golden records are made from the sink's tables, so those must have the changes first.
        sink, pause = (f"sink.{self._feed_type}", last.partition), 0.005
        while (await self._pool.fetchval(backlog.SQL["sink_position"], *sink) or 0) <= last.offset:
            await asyncio.sleep(pause)
            pause = min(1.5 * pause, 0.25)
        async with database.transaction(self._pool) as connection:
            await self._reader.advance(connection, last)
            await backlog.add(connection, self._feed_type, changes)


def queued_changes(records: Iterable[tuple[bytes | None, bytes | None]]) -> list[QueuedChange]:
    """Takes each record's root name and value. Skips what is no change record."""
    counts: Counter[tuple[str, ChangeCause]] = Counter()
    latest = {}
    for root, value in records:
        try:
            provider, *key = exact_json.loads(root or b"")
            source = _decoder.decode(value or b"").source
        except (msgspec.DecodeError, TypeError, ValueError, RecursionError):
            continue
        cause: ChangeCause = "rerun" if source.is_rerun else "document"
        member = member_name(provider, key)
        counts[member, cause] += 1
        latest[member, cause] = Trigger(cause, source.document_id, source.version)
    return [QueuedChange(at[0], counts[at], trigger) for at, trigger in latest.items()]
