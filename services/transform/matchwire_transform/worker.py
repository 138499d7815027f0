"""This process's share of one feed type."""

import asyncio
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition

from matchwire import kafka, metrics
from matchwire.envelope import read_envelope
from matchwire.service import or_end_process
from matchwire.settings import Settings
from matchwire.topics import Topics
from matchwire_transform import faust_app
from matchwire_transform.disk import Disk
from matchwire_transform.logs import StateLogs
from matchwire_transform.partition import Partition
from matchwire_transform.processing import RawRecord
from matchwire_transform.rules import RulesCache

log = logging.getLogger(__name__)

_WATCH_SECONDS = 2


class Worker:
    def __init__(self, settings: Settings, feed_type: str, rules: RulesCache) -> None:
        self.is_working = False
        self._settings, self._feed_type, self._rules = settings, feed_type, rules
        self._topics = Topics(settings.prefix)
        self._partitions: dict[int, Partition] = {}
        self._committers: list[asyncio.Task[None]] = []
        self._taking: asyncio.Task[Any] | None = None
        self._last_fetched: dict[int, int] = {}
        self._reading = asyncio.Lock()
        self._reader: AIOKafkaConsumer
        self._changes: AIOKafkaProducer
        self._outcomes: AIOKafkaProducer

    async def run(self) -> None:
        async with (
            kafka.consumer(self._settings) as self._reader,
            kafka.producer(self._settings, compressed=False) as self._changes,
            kafka.producer(self._settings, compressed=True) as self._outcomes,
        ):
            app = faust_app.build_app(self._settings, self._feed_type, self)
            async with faust_app.running(app):
                try:
                    while not (crash := faust_app.crash_of(app)):
                        await asyncio.sleep(_WATCH_SECONDS)
                        await asyncio.shield(self._watch())
                    raise RuntimeError("Faust crashed") from crash
                except asyncio.CancelledError:
                    await self.release()
                    raise

    async def changelog_end(self, partition: int) -> int:
        topic = self._topics.normalized(self._feed_type)
        return await kafka.end_offset(self._reader, TopicPartition(topic, partition))

    async def take(self, partitions: set[int]) -> None:
        await self.release()
        self._taking = asyncio.current_task()
        folder = Path(self._settings.need("state_dir")) / self._topics.prefix
        async with self._reading:
            for number in sorted(partitions):
                disk = Disk(folder / f"{self._feed_type}-{number}.sqlite")
                logs = StateLogs(self._changes, self._topics, self._feed_type, number)
                partition = Partition(disk, logs, self._outcomes, self._topics.outcomes)
                self._partitions[number] = partition
                await partition.restore(self._reader)
                committer = asyncio.create_task(or_end_process(partition.keep_committing()))
                self._committers.append(committer)
        self._taking, self.is_working = None, True
        log.info("working on %s, partitions %s", self._feed_type, sorted(partitions))

    async def release(self) -> None:
        if self._taking:
            self._taking.cancel()
        self._taking, self.is_working = None, False
        async with self._reading:
            while self._partitions:
                await self._partitions.popitem()[1].close()
            while self._committers:
                self._committers.pop().cancel()
            self._last_fetched.clear()

    async def handle(self, message: Any, ack: Callable[[], object]) -> None:
        number = message.partition
        while (partition := self._partitions.get(number)) and partition.is_open:
            self._last_fetched[number] = message.offset
            if message.offset > partition.cursor.offset + 1:
                await self._fill_gap(partition, number, message.offset)
            # Faust gives seconds.
            await self._apply(partition, message, round(message.timestamp * 1000), ack)
            if partition.is_open:
                return

    async def _apply(
        self, partition: Partition, record: Any, timestamp: int, ack: Callable[[], object] | None
    ) -> None:
        envelope, mapper = read_envelope(record.headers), None
        if envelope:
            # A cached version will do for a new document, but not for a replay, or as no rules.
            asked = envelope.rules_version if envelope.attempt else min(envelope.rules_version, 1)
            used = partition.cursor.rules_versions.get(envelope.provider, 0)
            mapper = await self._rules.mapper(envelope.provider, self._feed_type, max(asked, used))
        raw = RawRecord(
            self._feed_type,
            record.partition,
            record.offset,
            timestamp,
            envelope,
            record.value or b"",
        )
        await partition.apply(raw, mapper, ack)

    async def _fill_gap(self, partition: Partition, number: int, end: int) -> None:
        """The cursor, not the group's offset, says what has been applied."""
        raw = TopicPartition(self._topics.raw(self._feed_type), number)
        start = partition.cursor.offset + 1
        lost = end - start
        async with kafka.consumer(self._settings) as reader:
            async for records in kafka.read_range(reader, raw, start, end, batch=8):
                lost -= len(records)
                for record in records:
                    await self._apply(partition, record, record.timestamp, None)
        if lost:
            metrics.OFFSETS_GONE.labels(*raw).inc(lost)
            log.error("%d documents of %s[%d] expired before they were applied", lost, *raw)

    async def _watch(self) -> None:
        """Looks for records that a former owner wrote late, and for a raw topic made anew."""
        async with self._reading:
            for number, partition in self._partitions.items():
                if (fetched := self._last_fetched.get(number)) is not None:
                    raw = TopicPartition(self._topics.raw(self._feed_type), number)
                    if await kafka.end_offset(self._reader, raw) <= fetched:
                        raise RuntimeError(f"{raw.topic} was made anew, which Faust would not read")
                await partition.restore(self._reader)
