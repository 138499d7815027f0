"""Consumes a feed type's normalized topic, and queues the roots that changed."""

import asyncio
from collections import Counter
from collections.abc import Callable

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


class ChangeConsumer:
    def __init__(
        self,
        pool: database.Pool,
        topic_reader: TopicReader,
        feed_type: str,
        notify: Callable[[], None],
    ) -> None:
        self._pool, self._reader, self._feed_type, self._notify = (
            pool,
            topic_reader,
            feed_type,
            notify,
        )

    async def load(self, records: list[ConsumerRecord]) -> None:
        roots: Counter[str] = Counter()
        for root, count in Counter(clients.header(each, ROOT_HEADER) for each in records).items():
            if member := _member(root):
                roots[member] += count
        await retry_forever(lambda: self._commit(records[-1], roots), "PostgreSQL")
        self._notify()

    async def _commit(self, last: ConsumerRecord, roots: Counter[str]) -> None:
        # Golden records are made from the sink's tables, so those must have the changes first.
        sink, pause = (f"sink.{self._feed_type}", last.partition), 0.005
        while (await self._pool.fetchval(backlog.SQL["sink_position"], *sink) or 0) <= last.offset:
            await asyncio.sleep(pause)
            pause = min(1.5 * pause, 0.25)
        async with database.transaction(self._pool) as connection:
            await self._reader.advance(connection, last)
            await backlog.add(connection, self._feed_type, roots)


def _member(root: bytes | None) -> str | None:
    """None for what is no change record."""
    try:
        provider, *key = exact_json.loads(root or b"")
    except (msgspec.DecodeError, TypeError, ValueError):
        return None
    return member_name(provider, key)
