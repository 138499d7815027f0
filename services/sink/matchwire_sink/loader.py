"""Applies batches of a feed type's change log, each in one database transaction."""

import asyncio
import logging
import time

import msgspec
from aiokafka import ConsumerRecord

from matchwire import exact_json
from matchwire.feedtypes import FeedType, root_table
from matchwire.golden.members import member_name
from matchwire.kafka import clients
from matchwire.messages.change_records import ROOT_HEADER, VERSION_HEADER
from matchwire.postgres import database
from matchwire.postgres.topic_reader import TopicReader
from matchwire.service import metrics
from matchwire.service.retry import is_behind, retry_forever
from matchwire_sink.refusals import SQL, RootWriter, name_roots
from matchwire_sink.tables import FeedTables
from matchwire_sink.values import ChangeValue, Tombstone, decode_change, decode_tombstone
from matchwire_sink.writer import PLAN_ONCE

log = logging.getLogger(__name__)

_FEED_TYPE = "SELECT definition, version FROM matchwire.feed_type WHERE name = $1"
_SMALL_BATCH, _LINGER_SECONDS = 300, 0.1
_DECISION_SECONDS = 2


class Loader:
    def __init__(self, pool: database.Pool, reader: TopicReader, feed_type: str) -> None:
        self._pool, self._reader, self._feed_type = pool, reader, feed_type
        self._schema_version = 0
        self._tables: FeedTables
        # An alert sees a counter rise only if it was there before.
        metrics.HISTORY_GAPS.labels(feed_type)
        metrics.ROWS_REFUSED.labels(feed_type)

    async def run(self) -> None:
        """Never returns. Waits out outages, and raises permanent SQL errors that no row causes."""
        await retry_forever(lambda: self._read_schema(self._pool), "PostgreSQL")
        await retry_forever(lambda: name_roots(self._pool, self._tables), "PostgreSQL")
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._reader.run(self._load))
            while True:
                await asyncio.sleep(_DECISION_SECONDS)
                await retry_forever(self._apply_decisions, "PostgreSQL")

    async def _load(self, records: list[ConsumerRecord]) -> None:
        changes: list[ChangeValue] = []
        for start in range(0, len(records), _SMALL_BATCH):
            changes += filter(None, map(read_change, records[start : start + _SMALL_BATCH]))
            await asyncio.sleep(0)  # Other feed types' changes pass a large batch.
        await self._wait_for_schema(max((c.source.schema_version for c in changes), default=0))
        await retry_forever(lambda: self._commit(records, changes), "PostgreSQL")
        delay = metrics.DELAY.labels(self._feed_type)
        for ts_ms in {change.ts_ms for change in changes}:
            delay.observe(time.time() - ts_ms / 1000)
        if 0 < len(changes) < _SMALL_BATCH and is_behind(changes[-1].ts_ms):
            await asyncio.sleep(_LINGER_SECONDS)  # A backlog goes quicker in fewer batches.

    async def _commit(self, records: list[ConsumerRecord], changes: list[ChangeValue]) -> None:
        last = records[-1]
        async with database.transaction(self._pool) as connection:
            await self._reader.advance(connection, last)
            await connection.execute(PLAN_ONCE)
            writer = RootWriter(connection, self._tables)
            await writer.write(changes)
            await self._tables.erase_history(connection, read_tombstones(records))
        metrics.ROWS_WRITTEN.labels(self._feed_type).inc(writer.counts.applied)
        if gaps := writer.counts.gaps:
            metrics.HISTORY_GAPS.labels(self._feed_type).inc(gaps)
            log.warning(
                "history lacks the versions before %d changes up to offset %d of %s[%d]; "
                "they were compacted before the sink read them, or refused",
                *(gaps, last.offset, last.topic, last.partition),
            )

    async def _apply_decisions(self) -> None:
        """Tries again the roots whose refused rows a person has accepted or ignored."""
        while decided := await self._pool.fetch(SQL["decided_roots"], self._feed_type):
            roots = [root for (root,) in decided]
            async with database.transaction(self._pool) as connection:
                await connection.execute(SQL["stop_sink"], self._feed_type)
                await self._read_schema(connection)
                await RootWriter(connection, self._tables).retry(roots)
                # Conciliation passed these changes before the tables had them.
                members = [member_name(p, key) for p, *key in map(exact_json.loads, roots)]
                await connection.execute(SQL["conciliate_again"], self._feed_type, members)

    async def _read_schema(self, db: database.Connection | database.Pool) -> None:
        [(definition, version)] = await db.fetch(_FEED_TYPE, self._feed_type)
        if version > self._schema_version:
            self._tables = FeedTables(root_table(FeedType.model_validate(definition)))
            self._schema_version = version

    async def _wait_for_schema(self, version: int) -> None:
        while self._schema_version < version:
            await retry_forever(lambda: self._read_schema(self._pool), "PostgreSQL")
            if self._schema_version < version:
                log.warning("waiting for version %d of the feed type %s", version, self._feed_type)
                await asyncio.sleep(1)


def read_change(record: ConsumerRecord) -> ChangeValue | None:
    """None for a tombstone, and with a warning for a record that is not Matchwire's."""
    if record.value is None:
        return None
    root = clients.header(record, ROOT_HEADER)
    try:
        if root and clients.header(record, VERSION_HEADER):
            change = decode_change(record.value)
            change.root = root.decode()
            return change
    except (msgspec.DecodeError, UnicodeDecodeError):
        pass
    log.warning("offset %d of %s is no change record; skipped", record.offset, record.topic)
    return None


def read_tombstones(records: list[ConsumerRecord]) -> list[Tombstone]:
    """Those of erasures. Anybody else's have no version."""
    return [
        msgspec.structs.replace(decode_tombstone(record.key), version=version.decode())
        for record in records
        if record.value is None and (version := clients.header(record, VERSION_HEADER))
    ]
