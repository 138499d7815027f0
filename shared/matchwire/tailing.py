"""Following a topic into PostgreSQL, with the position committed beside the rows."""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaError

from matchwire import database, kafka
from matchwire.settings import Settings
from matchwire.topics import Topics
from matchwire.waiting import until_it_works

_BATCH = 5000
_COMMIT_SECONDS = 2

Load = Callable[[list[ConsumerRecord]], Awaitable[None]]
"""Gets records of one partition, and returns once it has committed them with `Tail.advance`."""


class Tail(ConsumerRebalanceListener):  # type: ignore[misc]
    """Starts each partition where the database stands, so a restored backup catches up."""

    def __init__(self, settings: Settings, pool: database.Pool, reader: str, topic: str) -> None:
        """`reader` names the position and the consumer group, as in `sink.match`."""
        self.has_joined = False
        self._settings, self._pool, self._reader, self._topic = settings, pool, reader, topic
        self._consumer: AIOKafkaConsumer

    async def advance(self, connection: database.Connection, last: ConsumerRecord) -> None:
        """Call it first in the transaction: its row lock keeps a former owner out meanwhile."""
        await connection.execute(
            """INSERT INTO matchwire.position (reader, partition, next_offset) VALUES ($1, $2, $3)
            ON CONFLICT (reader, partition) DO UPDATE SET next_offset = excluded.next_offset""",
            *(self._reader, last.partition, last.offset + 1),
        )

    async def run(self, load: Load) -> None:
        group = Topics(self._settings.prefix).group(self._reader)
        async with kafka.consumer(self._settings, group) as self._consumer:
            self._consumer.subscribe([self._topic], listener=self)
            loaded: dict[TopicPartition, int] = {}
            committed_at = 0.0
            while True:
                fetched = await until_it_works(
                    lambda: self._consumer.getmany(timeout_ms=1000, max_records=_BATCH), "Kafka"
                )
                for partition, records in fetched.items():
                    await load(records)
                    loaded[partition] = records[-1].offset + 1
                if loaded and time.monotonic() > committed_at + _COMMIT_SECONDS:
                    # Only for tools that watch a group's lag.
                    with suppress(KafkaError):
                        await self._consumer.commit(loaded)
                    loaded, committed_at = {}, time.monotonic()

    async def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        pass

    async def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        self._consumer.pause(*assigned)
        query = "SELECT partition, next_offset FROM matchwire.position WHERE reader = $1"
        rows = await until_it_works(lambda: self._pool.fetch(query, self._reader), "PostgreSQL")
        positions = {row["partition"]: row["next_offset"] for row in rows}
        for partition in assigned:
            self._consumer.seek(partition, positions.get(partition.partition, 0))
        self._consumer.resume(*assigned)
        self.has_joined = True
