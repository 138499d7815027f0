"""A partition's two compacted topics, which are its state's true home."""

import asyncio
import logging
from typing import Any

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition

from matchwire import exact_json, kafka, metrics
from matchwire.change_records import ROOT_HEADER, VERSION_HEADER, change_headers
from matchwire.topics import Topics
from matchwire_transform.disk import Disk, Entry, Log

log = logging.getLogger(__name__)


class StateLogs:
    def __init__(
        self, producer: AIOKafkaProducer, topics: Topics, feed_type: str, partition: int
    ) -> None:
        self._producer = producer
        self.partitions = {
            Log.CHECKPOINTS: TopicPartition(topics.checkpoints(feed_type), partition),
            Log.CHANGES: TopicPartition(topics.normalized(feed_type), partition),
        }

    async def send(
        self, entry: Entry, headers: kafka.Headers | None = None
    ) -> "asyncio.Future[Any]":
        if headers is None and entry.log == Log.CHANGES:
            headers = change_headers(entry.root, entry.key, exact_json.loads(entry.value))
        topic, partition = self.partitions[entry.log]
        return await kafka.send(
            self._producer,
            topic,
            entry.value,
            key=entry.key,
            partition=partition,
            headers=headers or [(VERSION_HEADER, entry.version.encode())],
        )

    async def ends(self, reader: AIOKafkaConsumer) -> dict[Log, int]:
        # Checkpoints first, so that no checkpoint within the ends speaks of a change beyond them.
        return {name: await kafka.end_offset(reader, at) for name, at in self.partitions.items()}

    async def restore(self, disk: Disk, reader: AIOKafkaConsumer) -> None:
        """Brings the disk up to date with both topics, and both topics in line with the disk.

        A worker that was frozen can still write after it has lost the partition. Compaction keeps
        a key's last record, so where that one is stale, the winner is written again.
        """
        while True:
            ends = await self.ends(reader)
            if any(disk.positions[name] > end for name, end in ends.items()):
                log.warning("%s was made anew, so its state is too", self.partitions[Log.CHANGES])
                disk.erase()
            for name in (Log.CHANGES, Log.CHECKPOINTS):
                at, start = self.partitions[name], disk.positions[name]
                async for records in kafka.read_range(reader, at, start, ends[name]):
                    entries = filter(None, (_entry(name, record) for record in records))
                    disk.put(entries, {name: records[-1].offset + 1})
            disk.put((), ends)
            if not (winners := disk.overwritten()):
                return
            topic = self.partitions[Log.CHANGES].topic
            log.warning("writing %d records of %s again, over stale ones", len(winners), topic)
            metrics.STALE_RECORDS.labels(topic).inc(len(winners))
            await asyncio.gather(*[await self.send(winner) for winner in winners])


def _entry(name: Log, record: ConsumerRecord) -> Entry | None:
    version = kafka.header(record, VERSION_HEADER)
    root = record.key if name == Log.CHECKPOINTS else kafka.header(record, ROOT_HEADER)
    if not (version and root and record.key and record.value):
        return None
    return Entry(root, name, record.key, version.decode(), record.value)
