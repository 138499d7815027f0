"""Following a topic into PostgreSQL, with the position committed beside the rows."""

import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import chain

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaError

from matchwire.kafka import clients
from matchwire.kafka.topics import Topics
from matchwire.messages.transactions import TransactionGrouper
from matchwire.postgres import database
from matchwire.service.retry import TRANSIENT_ERRORS, retry_forever
from matchwire.service.settings import Settings

_BATCH = 5000
_SETTLE_SECONDS = 1

_POSITIONS = "SELECT partition, next_offset FROM matchwire.position WHERE reader = $1"
# It may stand within the batch, after a commit whose answer was lost or a former owner's.
_ADVANCE = """
    WITH moved AS (
        UPDATE matchwire.position SET next_offset = $4
        WHERE (reader, partition) = ($1, $2) AND (next_offset = $3 OR next_offset BETWEEN $3 AND $4)
        RETURNING true
    ), begun AS (
        INSERT INTO matchwire.position (reader, partition, next_offset)
        SELECT $1, $2, $4 WHERE $3::bigint = 0 ON CONFLICT DO NOTHING RETURNING true)
    TABLE moved UNION ALL TABLE begun"""

Load = Callable[[list[ConsumerRecord]], Awaitable[None]]
"""Takes records of one partition, which end with a whole transaction if they are change records.

Returns once it has committed them with `TopicReader.advance`.
"""


class PositionConflictError(Exception):
    """A successor has gone further, or the database was restored. `TopicReader.run` handles it."""


class TopicReader(ConsumerRebalanceListener):  # type: ignore[misc]
    """Reads each partition from where the database stands, so a restored backup catches up."""

    def __init__(self, settings: Settings, pool: database.Pool, reader: str, topic: str) -> None:
        """`reader` names the position and the consumer group, as in `sink.match`."""
        self.has_joined = False
        self._settings, self._pool, self._reader, self._topic = settings, pool, reader, topic
        self._consumer: AIOKafkaConsumer
        self._next: dict[TopicPartition, int] = {}
        """Where each assigned partition's next batch starts. A rebalance makes a new dict."""
        self._groupers: dict[TopicPartition, TransactionGrouper[ConsumerRecord]] = defaultdict(
            TransactionGrouper
        )
        self._batch_start = 0
        self._reported: dict[TopicPartition, int] = {}

    async def advance(self, connection: database.Connection, last: ConsumerRecord) -> None:
        """Stores the position after `last`, or raises PositionConflictError.

        Call it first in the transaction: its row lock keeps a former owner out meanwhile.
        """
        span = self._batch_start, last.offset + 1
        if not await connection.fetchval(_ADVANCE, self._reader, last.partition, *span):
            raise PositionConflictError

    async def run(self, load: Load) -> None:
        """Never returns. Waits out outages; raises permanent SQL errors, and what `load` raises.

        It can be run again after that.
        """
        try:
            await self._consume(load)
        finally:
            self.has_joined, self._next = False, {}

    async def _consume(self, load: Load) -> None:
        group = Topics(self._settings.prefix).group(self._reader)
        async with clients.consumer(self._settings, group) as self._consumer:
            self._consumer.subscribe([self._topic], listener=self)
            settled_at = 0.0
            while True:
                with suppress(PositionConflictError):
                    await self._load_next(load)
                    if time.monotonic() < settled_at + _SETTLE_SECONDS:
                        continue
                    with suppress(*TRANSIENT_ERRORS):
                        await self._pass_markers()
                await self._follow_database()
                await self._report_to_group()
                settled_at = time.monotonic()

    async def _load_next(self, load: Load) -> None:
        fetched = await retry_forever(
            lambda: self._consumer.getmany(timeout_ms=1000, max_records=_BATCH),
            "Kafka",
            affects_readiness=False,
        )
        # No await in this loop, so that a rebalance finds all partitions in one state.
        batches = []
        for at in fetched.keys() & self._next.keys():
            grouper, start = self._groupers[at], self._next[at]
            expected = grouper.pending[-1].offset + 1 if grouper.pending else start
            records = list(chain.from_iterable(grouper.add(fetched[at])))
            if records:
                self._next[at] = records[-1].offset + 1
            batches.append((at, start, expected, records))
        for at, self._batch_start, expected, records in batches:
            await clients.report_jump(self._consumer, at, expected, fetched[at][0].offset)
            if records:
                await load(records)

    async def _pass_markers(self) -> None:
        """A partition can end in offsets that hold no record, such as the transform's fences."""
        places = self._next
        for at, start in list(places.items()):
            position = await self._consumer.position(at)
            if position != start and places is self._next and not self._groupers[at].pending:
                places[at] = position
                await clients.report_jump(self._consumer, at, start, position)
                await self._pool.execute(_ADVANCE, self._reader, at.partition, start, position)

    async def _stored(self) -> dict[int, int]:
        rows = await retry_forever(lambda: self._pool.fetch(_POSITIONS, self._reader), "PostgreSQL")
        return {row["partition"]: row["next_offset"] for row in rows}

    async def _follow_database(self) -> None:
        stored = await self._stored()
        for at in self._next.keys() & self._consumer.assignment():
            if (offset := stored.get(at.partition, 0)) != self._next[at]:
                self._consumer.seek(at, offset)
                self._next[at] = offset
                self._groupers.pop(at, None)

    async def _report_to_group(self) -> None:
        """Only for tools that watch a group's lag."""
        if self._next and self._next != self._reported:
            self._reported = dict(self._next)
            try:
                await self._consumer.commit(self._reported)
            except KafkaError:
                self._reported = {}

    async def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        self._next = {}

    async def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        self._consumer.pause(*assigned)
        stored = await self._stored()
        self._next = {at: stored.get(at.partition, 0) for at in assigned}
        self._groupers.clear()
        for at, offset in self._next.items():
            self._consumer.seek(at, offset)
        self._consumer.resume(*assigned)
        self.has_joined = True
