"""All that a partition's owner writes: its state, in two compacted topics, and outcomes."""

import logging
import zlib

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition

from matchwire.kafka import clients
from matchwire.kafka.fence import Fence
from matchwire.kafka.topics import Topics
from matchwire.messages.change_records import ROOT_HEADER, VERSION_HEADER
from matchwire_transform.batch_producer import BatchProducer
from matchwire_transform.cursor import Cursor, stored_cursor
from matchwire_transform.state_store import SqliteStateStore, StateEntry, StateTopic

log = logging.getLogger(__name__)


class Changelog:
    def __init__(
        self,
        producer: AIOKafkaProducer,
        topics: Topics,
        feed_type: str,
        partition: int,
        outcome_partitions: int,
    ) -> None:
        """`producer` is this partition's alone."""
        # All of a raw partition's outcomes go to one partition, which keeps them in order.
        number = (zlib.crc32(feed_type.encode()) + partition) % outcome_partitions
        outcomes = TopicPartition(topics.outcomes, number)
        self.partitions = {
            StateTopic.CHECKPOINTS: TopicPartition(topics.checkpoints(feed_type), partition),
            StateTopic.CHANGES: TopicPartition(topics.normalized(feed_type), partition),
        }
        name = topics.group("transform", feed_type, str(partition))
        self.fence = Fence(producer, name, [*self.partitions.values(), outcomes])
        self.changes = BatchProducer(producer, self.partitions[StateTopic.CHANGES])
        self.checkpoints = BatchProducer(producer, self.partitions[StateTopic.CHECKPOINTS])
        self.outcomes = BatchProducer(producer, outcomes)

    async def add_checkpoint(self, entry: StateEntry) -> None:
        headers = [(VERSION_HEADER, entry.version.encode()), (ROOT_HEADER, entry.root)]
        await self.checkpoints.add([(entry.key, entry.value, headers)])

    async def restore(self, store: SqliteStateStore, reader: AIOKafkaConsumer) -> Cursor:
        """Brings the store up to date with both topics. Claim the fence first."""
        ends = {name: await clients.end_offset(reader, at) for name, at in self.partitions.items()}
        self.changes.start_at(ends[StateTopic.CHANGES])
        self.checkpoints.start_at(ends[StateTopic.CHECKPOINTS])
        epoch = stored_cursor(store).epoch
        if all(store.positions[name] <= end for name, end in ends.items()):
            await self._read(store, reader, ends)
            if epoch in (0, (cursor := stored_cursor(store)).epoch):
                return cursor
        log.warning(
            "%s was recreated, so the local state is discarded", self.partitions[StateTopic.CHANGES]
        )
        store.erase()
        await self._read(store, reader, ends)
        return stored_cursor(store)

    async def _read(
        self, store: SqliteStateStore, reader: AIOKafkaConsumer, ends: dict[StateTopic, int]
    ) -> None:
        for name in (StateTopic.CHANGES, StateTopic.CHECKPOINTS):
            at, start = self.partitions[name], store.positions[name]
            async for records in clients.read_range(reader, at, start, ends[name]):
                entries = filter(None, (_entry(name, record) for record in records))
                store.put(entries, {name: records[-1].offset + 1})
        store.put((), ends)


def _entry(name: StateTopic, record: ConsumerRecord) -> StateEntry | None:
    version, root = clients.header(record, VERSION_HEADER), clients.header(record, ROOT_HEADER)
    if not (version and root and record.key):
        return None
    return StateEntry(root, name, record.key, version.decode(), record.value or b"")
