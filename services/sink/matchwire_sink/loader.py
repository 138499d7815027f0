"""Applies batches of a feed type's change log, each in one transaction."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from operator import itemgetter

import msgspec
from aiokafka import ConsumerRecord

from matchwire.feedtypes import FeedType, root_table
from matchwire.golden.members import member_name
from matchwire.kafka import clients
from matchwire.messages.change_records import ROOT_HEADER, VERSION_HEADER
from matchwire.postgres import database
from matchwire.postgres.topic_reader import TopicReader
from matchwire.service import metrics
from matchwire.service.retry import is_behind, retry_forever
from matchwire_sink import refusals
from matchwire_sink.values import ChangeValue, decode_change, encode
from matchwire_sink.writer import PLAN_ONCE, TableWriter, Written

log = logging.getLogger(__name__)

_FEED_TYPE = "SELECT definition, version FROM matchwire.feed_type WHERE name = $1"
_NOTE_ROOTS = """
    INSERT INTO matchwire.last_change AS stored (feed_type, root, changed_at)
    SELECT $1, (item ->> 0)::jsonb,
        'epoch'::timestamptz + (item ->> 1)::bigint * interval '1 millisecond'
    FROM jsonb_array_elements($2::jsonb) AS item
    ON CONFLICT (feed_type, root) DO UPDATE SET changed_at = excluded.changed_at, turn = DEFAULT
    WHERE excluded.changed_at > stored.changed_at"""
_SMALL_BATCH, _LINGER_SECONDS = 300, 0.1
_DECISION_SECONDS = 2

ByTable = dict[str, list[ChangeValue]]


class Loader:
    def __init__(self, pool: database.Pool, tail: TopicReader, feed_type: str) -> None:
        self._pool, self._tail, self._feed_type = pool, tail, feed_type
        self._schema_version = self._root_width = 0
        self._writers: dict[str, TableWriter] = {}
        # An alert sees a counter rise only if it was there before.
        metrics.HISTORY_GAPS.labels(feed_type)
        metrics.ROWS_REFUSED.labels(feed_type)

    async def load(self, records: list[ConsumerRecord]) -> None:
        """Takes records of one partition, and returns once PostgreSQL has them."""
        changes, roots = [], {}
        for record in records:
            if change := read_change(record):
                changes.append(change)
                if root := clients.header(record, ROOT_HEADER):
                    roots[root.decode()] = change.ts_ms
        by_table = await self._by_table(changes)
        await retry_forever(lambda: self._commit(records[-1], by_table, roots), "PostgreSQL")
        delay = metrics.DELAY.labels(self._feed_type)
        for ts_ms in {change.ts_ms for change in changes}:
            delay.observe(time.time() - ts_ms / 1000)
        if 0 < len(changes) < _SMALL_BATCH and is_behind(changes[-1].ts_ms):
            await asyncio.sleep(_LINGER_SECONDS)  # A backlog goes quicker in fewer batches.

    async def keep_retrying(self) -> None:
        """Writes the refused rows that a person has accepted, and drops the ignored ones."""
        while True:
            await asyncio.sleep(_DECISION_SECONDS)
            await retry_forever(self._retry_decided, "PostgreSQL")

    async def _retry_decided(self) -> None:
        while await self._pool.fetchval(refusals.SQL["any_decided"], self._feed_type):
            async with database.transaction(self._pool) as connection:
                await connection.execute(refusals.SQL["stop_sink"], self._feed_type)
                taken = await connection.fetch(refusals.SQL["take_decided"], self._feed_type)
                by_table = await self._by_table(decode_change(value) for (value,) in taken)
                await self._write_around(connection, by_table)
                # Conciliation passed these changes before the tables had them.
                members = {
                    member_name(key[0], key[1 : 1 + self._root_width])
                    for name, writer in self._writers.items()
                    for key in map(writer.key_of, by_table.get(name, ()))
                }
                await connection.execute(refusals.SQL["conciliate_again"], self._feed_type, members)

    async def _by_table(self, changes: Iterable[ChangeValue]) -> ByTable:
        by_table: ByTable = defaultdict(list)
        needed = 0
        for change in changes:
            by_table[change.source.table].append(change)
            needed = max(needed, change.source.schema_version)
        await self._know_schema(needed)
        return by_table

    async def _write_around(
        self, connection: database.Connection, by_table: ByTable
    ) -> list[Written]:
        return [
            await refusals.write_around(connection, writer, by_table[name])
            for name, writer in self._writers.items()
            if name in by_table
        ]

    async def _commit(self, last: ConsumerRecord, by_table: ByTable, roots: dict[str, int]) -> None:
        noted = self._feed_type, encode(sorted(roots.items(), key=itemgetter(1))).decode()
        try:
            async with database.transaction(self._pool) as connection:
                await self._tail.advance(connection, last)
                await connection.execute(PLAN_ONCE)
                written = [
                    await writer.write(connection, by_table[name])
                    for name, writer in self._writers.items()
                    if name in by_table
                ]
                await connection.execute(_NOTE_ROOTS, *noted)
        except refusals.REFUSALS:
            async with database.transaction(self._pool) as connection:
                await self._tail.advance(connection, last)
                written = await self._write_around(connection, by_table)
                with suppress(*refusals.REFUSALS):
                    async with connection.transaction():
                        await connection.execute(_NOTE_ROOTS, *noted)
        metrics.ROWS_WRITTEN.labels(self._feed_type).inc(sum(each.applied for each in written))
        if gaps := sum(each.gaps for each in written):
            metrics.HISTORY_GAPS.labels(self._feed_type).inc(gaps)
            log.warning(
                "history lacks the versions before %d changes up to offset %d of %s[%d]; "
                "they were compacted before the sink read them, or refused",
                *(gaps, last.offset, last.topic, last.partition),
            )

    async def _know_schema(self, version: int) -> None:
        while self._schema_version < version:
            [(definition, self._schema_version)] = await retry_forever(
                lambda: self._pool.fetch(_FEED_TYPE, self._feed_type), "PostgreSQL"
            )
            root = root_table(FeedType.model_validate(definition))
            self._root_width = len(root.key)
            self._writers = {table.name: TableWriter(table) for table in root.walk()}
            if self._schema_version < version:
                log.warning("waiting for version %d of the feed type %s", version, self._feed_type)
                await asyncio.sleep(1)


def read_change(record: ConsumerRecord) -> ChangeValue | None:
    try:
        if record.value and clients.header(record, VERSION_HEADER):
            return decode_change(record.value)
    except msgspec.DecodeError:
        pass
    log.warning("offset %d of %s is no change record; skipped", record.offset, record.topic)
    return None
