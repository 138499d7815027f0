"""Applies batches of a feed type's change log, each in one transaction."""

import asyncio
import logging
import time
from collections import defaultdict

import msgspec
from aiokafka import ConsumerRecord

from matchwire import database, exact_json, kafka, metrics
from matchwire.change_records import VERSION_HEADER
from matchwire.feedtypes import FeedType, root_table
from matchwire.tailing import Tail
from matchwire.waiting import until_it_works
from matchwire_sink.writer import ChangeValue, TableWriter

log = logging.getLogger(__name__)

_FEED_TYPE = "SELECT definition, version FROM matchwire.feed_type WHERE name = $1"


class Loader:
    def __init__(self, pool: database.Pool, tail: Tail, feed_type: str) -> None:
        self._pool, self._tail, self._feed_type = pool, tail, feed_type
        self._schema_version = 0
        self._writers: dict[str, TableWriter] = {}

    async def load(self, records: list[ConsumerRecord]) -> None:
        """Takes records of one partition, and returns once PostgreSQL has them."""
        by_table: dict[str, list[ChangeValue]] = defaultdict(list)
        needed = 0
        for change in filter(None, map(_change, records)):
            by_table[change["source"]["table"]].append(change)
            needed = max(needed, change["source"]["schema_version"])
        await self._know_schema(needed)
        await until_it_works(lambda: self._commit(records[-1], by_table), "PostgreSQL")
        delay = metrics.DELAY.labels(self._feed_type)
        for ts_ms in {change["ts_ms"] for changes in by_table.values() for change in changes}:
            delay.observe(time.time() - ts_ms / 1000)

    async def _commit(self, last: ConsumerRecord, by_table: dict[str, list[ChangeValue]]) -> None:
        async with database.transaction(self._pool) as connection:
            await self._tail.advance(connection, last)
            written = [
                await writer.write(connection, by_table[name])
                for name, writer in self._writers.items()
                if name in by_table
            ]
        metrics.ROWS_WRITTEN.labels(self._feed_type).inc(sum(each.applied for each in written))
        if gaps := sum(each.gaps for each in written):
            metrics.HISTORY_GAPS.labels(self._feed_type).inc(gaps)
            log.warning(
                "history lacks the versions before %d changes up to offset %d of %s[%d]; "
                "they were compacted before the sink read them",
                *(gaps, last.offset, last.topic, last.partition),
            )

    async def _know_schema(self, version: int) -> None:
        while self._schema_version < version:
            [(definition, self._schema_version)] = await until_it_works(
                lambda: self._pool.fetch(_FEED_TYPE, self._feed_type), "PostgreSQL"
            )
            root = root_table(FeedType.model_validate(definition))
            self._writers = {table.name: TableWriter(table) for table in root.walk()}
            if self._schema_version < version:
                log.warning("waiting for version %d of the feed type %s", version, self._feed_type)
                await asyncio.sleep(1)


def _change(record: ConsumerRecord) -> ChangeValue | None:
    try:
        if record.value and kafka.header(record, VERSION_HEADER):
            change: ChangeValue = exact_json.loads(record.value)
            return change
    except msgspec.DecodeError:
        pass
    log.warning("offset %d of %s is no change record; skipped", record.offset, record.topic)
    return None
