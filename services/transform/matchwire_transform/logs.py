"""All that a partition's owner writes: its state, in two compacted topics, and outcomes."""

import logging

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition

from matchwire.kafka import clients
from matchwire.kafka.fence import Fence
from matchwire.kafka.topics import Topics
from matchwire.messages.change_records import ROOT_HEADER, VERSION_HEADER
from matchwire_transform.cursor import Cursor, stored_cursor
from matchwire_transform.disk import Disk, Entry, Log
from matchwire_transform.outgoing import Outgoing

log = logging.getLogger(__name__)


class StateLogs:
    def __init__(
        self, producer: AIOKafkaProducer, topics: Topics, feed_type: str, partition: int
    ) -> None:
        """`producer` is this partition's alone."""
        outcomes = TopicPartition(topics.outcomes, 0)
        self.partitions = {
            Log.CHECKPOINTS: TopicPartition(topics.checkpoints(feed_type), partition),
            Log.CHANGES: TopicPartition(topics.normalized(feed_type), partition),
        }
        name = topics.group("transform", feed_type, str(partition))
        self.fence = Fence(producer, name, [*self.partitions.values(), outcomes])
        self.changes = Outgoing(producer, self.partitions[Log.CHANGES])
        self.checkpoints = Outgoing(producer, self.partitions[Log.CHECKPOINTS])
        self.outcomes = Outgoing(producer, outcomes)

    async def add_checkpoint(self, entry: Entry) -> None:
        headers = [(VERSION_HEADER, entry.version.encode()), (ROOT_HEADER, entry.root)]
        await self.checkpoints.add(entry.key, entry.value, headers)

    async def restore(self, disk: Disk, reader: AIOKafkaConsumer) -> Cursor:
        """Brings the disk up to date with both topics. The fence must stand."""
        ends = {name: await clients.end_offset(reader, at) for name, at in self.partitions.items()}
        self.changes.start_at(ends[Log.CHANGES])
        self.checkpoints.start_at(ends[Log.CHECKPOINTS])
        epoch = stored_cursor(disk).epoch
        if all(disk.positions[name] <= end for name, end in ends.items()):
            await self._read(disk, reader, ends)
            if epoch in (0, (cursor := stored_cursor(disk)).epoch):
                return cursor
        log.warning("%s was made anew, so its state is too", self.partitions[Log.CHANGES])
        disk.erase()
        await self._read(disk, reader, ends)
        return stored_cursor(disk)

    async def _read(self, disk: Disk, reader: AIOKafkaConsumer, ends: dict[Log, int]) -> None:
        for name in (Log.CHANGES, Log.CHECKPOINTS):
            at, start = self.partitions[name], disk.positions[name]
            async for records in clients.read_range(reader, at, start, ends[name]):
                entries = filter(None, (_entry(name, record) for record in records))
                disk.put(entries, {name: records[-1].offset + 1})
        disk.put((), ends)


def _entry(name: Log, record: ConsumerRecord) -> Entry | None:
    version, root = clients.header(record, VERSION_HEADER), clients.header(record, ROOT_HEADER)
    if not (version and root and record.key and record.value):
        return None
    return Entry(root, name, record.key, version.decode(), record.value)
