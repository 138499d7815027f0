"""This process's share of one feed type."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import faust
from aiokafka import AIOKafkaConsumer, TopicPartition

from matchwire.kafka import clients
from matchwire.kafka.topics import Topics
from matchwire.messages.envelope import read_envelope
from matchwire.messages.publications import read_publication
from matchwire.messages.raw_records import document_in
from matchwire.service.retry import retry_forever
from matchwire.service.runner import exit_on_error, exit_process
from matchwire.service.settings import Settings
from matchwire_transform import faust_app, heartbeats
from matchwire_transform.batch_producer import MAX_BATCH_BYTES
from matchwire_transform.changelog import Changelog
from matchwire_transform.crash_note import CrashNote
from matchwire_transform.partition import Partition
from matchwire_transform.partition_queue import PartitionQueue
from matchwire_transform.processing import RawRecord
from matchwire_transform.rules import RulesCache
from matchwire_transform.state_store import SqliteStateStore

log = logging.getLogger(__name__)

_WATCH_SECONDS = 2
_HEARTBEAT_SECONDS = 1
_REBALANCE_SESSIONS = 6


class TransformWorker:
    def __init__(self, settings: Settings, feed_type: str, rules: RulesCache) -> None:
        self.is_working = False
        self._settings, self._feed_type, self._rules = settings, feed_type, rules
        self._topics = Topics(settings.prefix)
        self._partitions: dict[int, Partition] = {}
        self._resources = AsyncExitStack()
        """The partitions' producers and tasks."""
        self._assigning: asyncio.Task[Any] | None = None
        self._is_stopping = self._is_restoring = False
        self._last_fetched: dict[int, int] = {}
        self._changing = asyncio.Lock()
        self._queues: dict[int, PartitionQueue] = {}
        self._queue_tasks: list[asyncio.Task[None]] = []
        self._reader: AIOKafkaConsumer

    async def run(self) -> None:
        async with clients.consumer(self._settings) as self._reader, AsyncExitStack() as started:
            app = faust_app.build_app(self._settings, self._feed_type, self)
            monitors = [asyncio.create_task(exit_on_error(self._watchdog(app)))]
            try:
                # Faust's start lasts through the first rebalance, which a signal may interrupt.
                await started.enter_async_context(faust_app.running(app))
                monitors.append(asyncio.create_task(exit_on_error(self._watch_raw_topic())))
                await asyncio.Future()
            except asyncio.CancelledError:
                self._is_stopping = True
                await self.revoke()
                for monitor in monitors:
                    monitor.cancel()
                raise

    async def _watchdog(self, app: faust.App) -> NoReturn:
        """A rebalance that meets a dying broker can hang for good, and a restart ends that."""
        limit, stalled = _REBALANCE_SESSIONS * self._settings.session_timeout_seconds, 0
        while not (crash := faust_app.crash_of(app)):
            await asyncio.sleep(_WATCH_SECONDS)
            stalled = 0 if self.is_working or self._is_restoring else stalled + _WATCH_SECONDS
            if stalled > limit:
                exit_process(TimeoutError(f"the rebalance of {self._feed_type} took {stalled} s"))
        exit_process(crash)

    async def assign(self, partitions: set[int]) -> None:
        if self._is_stopping:  # A rebalance can finish while Faust stops.
            return
        self._cancel_assigning()
        self._assigning = asyncio.current_task()
        await asyncio.shield(self._close_all())
        async with self._changing:
            async with asyncio.TaskGroup() as claims:
                claimed = {n: claims.create_task(self._claim(n)) for n in sorted(partitions)}
            folder = Path(self._settings.need("state_dir")) / self._topics.prefix
            for number, changelog in claimed.items():
                store = SqliteStateStore(folder / f"{self._feed_type}-{number}.sqlite")
                note = CrashNote(folder / f"{self._feed_type}-{number}.in-hand")
                partition = self._partitions[number] = Partition(store, changelog.result(), note)
                self._is_restoring = True
                try:
                    await partition.open(self._reader)
                finally:
                    self._is_restoring = False
                for work in (
                    partition.run_sender,
                    partition.run_committer,
                    partition.run_fence_renewal,
                    partial(self._watch_heartbeats, partition, number),
                ):
                    self._resources.callback(asyncio.create_task(exit_on_error(work())).cancel)
        self._assigning, self.is_working = None, True
        log.info("working on %s, partitions %s", self._feed_type, sorted(partitions))

    async def _watch_heartbeats(self, partition: Partition, number: int) -> None:
        async with self._queue(number).applying:
            for provider in partition.providers_with_heartbeats() if partition.is_open else ():
                mapper = await self._rules.mapper(provider, self._feed_type, 0)
                if mapper and partition.is_open:
                    partition.watch_heartbeats(provider, mapper)
        raw = TopicPartition(self._topics.raw(self._feed_type), number)
        while True:
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            if providers := heartbeats.overdue(partition.heartbeat_deadlines):
                await heartbeats.send_checks(self._settings, raw, providers)

    async def _claim(self, number: int) -> Changelog:
        batch_bytes = min(MAX_BATCH_BYTES, self._rules.follower.max_document_bytes)
        producer = await self._resources.enter_async_context(
            clients.producer(self._settings, max_batch_bytes=batch_bytes)
        )
        found = await retry_forever(lambda: producer.partitions_for(self._topics.outcomes), "Kafka")
        changelog = Changelog(producer, self._topics, self._feed_type, number, len(found))
        await changelog.fence.claim()
        return changelog

    async def revoke(self) -> None:
        self._cancel_assigning()
        await self._close_all()

    def _cancel_assigning(self) -> None:
        if self._assigning:
            self._assigning.cancel()
        self._assigning, self.is_working = None, False

    async def _close_all(self) -> None:
        async with self._changing:
            while self._partitions:
                await self._partitions.popitem()[1].close()
            await self._resources.aclose()
            self._last_fetched.clear()

    async def handle(self, message: Any, ack: Callable[[], object]) -> None:
        work = partial(self._handle_in_turn, message, ack)
        await self._queue(message.partition).put(work, len(message.value or b""))

    def _queue(self, number: int) -> PartitionQueue:
        if number not in self._queues:
            queue = self._queues[number] = PartitionQueue()
            self._queue_tasks.append(asyncio.create_task(exit_on_error(queue.run())))
        return self._queues[number]

    async def _handle_in_turn(self, message: Any, ack: Callable[[], object]) -> None:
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
            known = partition.cursor.rules_versions.get(envelope.provider, 0)
            at_least = max(known, envelope.rules_version)
            mapper = await self._rules.mapper(envelope.provider, self._feed_type, at_least)
        raw = RawRecord(
            self._feed_type,
            record.partition,
            record.offset,
            timestamp,
            envelope,
            document_in(record) if envelope else b"",
        )
        await partition.apply(raw, mapper, ack, None if envelope else read_publication(record))

    async def _fill_gap(self, partition: Partition, number: int, end: int) -> None:
        """The cursor, not the group's offset, says what has been applied."""
        raw = TopicPartition(self._topics.raw(self._feed_type), number)
        start = partition.cursor.offset + 1
        async with clients.consumer(self._settings) as reader:
            firsts = await retry_forever(lambda: reader.beginning_offsets([raw]), "Kafka")
            if (lost := min(end, firsts[raw]) - start) > 0:
                clients.report_expired(raw, start, lost)
                partition.cursor.offset += lost
            async for records in clients.read_range(reader, raw, max(start, firsts[raw]), end, 8):
                for record in records:
                    if not partition.is_open:
                        return
                    await self._apply(partition, record, record.timestamp, None)

    async def _watch_raw_topic(self) -> None:
        """Detects a recreated raw topic, and applies records that Faust has skipped."""
        behind: dict[Partition, int] = {}
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            owned, fetched = dict(self._partitions), dict(self._last_fetched)
            before, behind = behind, {}
            for number, end in (await self._raw_ends(owned)).items():
                if end <= fetched.get(number, -1):
                    raise RuntimeError(
                        "the raw topic was recreated, and Faust reads it only after a restart"
                    )
                partition = owned[number]
                offset = partition.cursor.offset
                if partition.is_open and self.is_working and offset + 1 < end:
                    applying = self._queue(number).applying
                    if before.get(partition) == offset and not applying.locked():
                        async with applying:
                            await self._fill_gap(partition, number, end)
                    behind[partition] = partition.cursor.offset

    async def _raw_ends(self, numbers: Iterable[int]) -> dict[int, int]:
        places = [TopicPartition(self._topics.raw(self._feed_type), n) for n in numbers]
        ends = await retry_forever(lambda: self._reader.end_offsets(places), "Kafka")
        return {at.partition: end for at, end in ends.items()}
