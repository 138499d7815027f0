"""One partition that this worker owns: applies its documents, and commits them in batches."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from operator import attrgetter

import msgspec
from aiokafka import AIOKafkaConsumer

from matchwire.cdc.state import RootState
from matchwire.cdc.suspension import STREAM
from matchwire.engine.interruptions import next_deadline
from matchwire.kafka.fence import RENEWAL_SECONDS
from matchwire.messages.change_records import root_name
from matchwire.messages.outcomes import Outcome, encode_outcome
from matchwire.messages.publications import RulesPublished
from matchwire.rules import Mapper
from matchwire.service import metrics
from matchwire.service.retry import is_behind
from matchwire.service.runner import exit_process
from matchwire_transform import watermarks
from matchwire_transform.batch_producer import PendingOffset
from matchwire_transform.changelog import Changelog
from matchwire_transform.crash_note import CrashNote
from matchwire_transform.cursor import CURSOR_NAME, Cursor
from matchwire_transform.processing import RawRecord, process
from matchwire_transform.state import FeedView, PartitionState
from matchwire_transform.state_store import SqliteStateStore, StateEntry, StateTopic

log = logging.getLogger(__name__)

_BATCH_BYTES = 2**24
_BATCH_DOCUMENTS = 500
_LARGE_BYTES, _LARGE_IF_QUICK_BYTES = 2**18, 2**20
_QUICK_SECONDS = 0.02
# Live changes do not wait for a commit, so fewer commits cost consumers nothing.
_BETWEEN_COMMITS_SECONDS = 0.05


@dataclass
class _Batch:
    changes: list[StateEntry] = field(default_factory=list)
    outcomes: list[tuple[Outcome, bytes, PendingOffset]] = field(default_factory=list)
    """Each with the bytes to hold, and the end of its changes."""
    touched: dict[bytes, RootState] = field(default_factory=dict)
    checkpoints: list[StateEntry] = field(default_factory=list)
    acks: list[Callable[[], object]] = field(default_factory=list)
    moved_cursor: bool = False
    size: int = 0


class Partition:
    def __init__(self, store: SqliteStateStore, changelog: Changelog, note: CrashNote) -> None:
        self.cursor = Cursor()
        self.is_open = False
        self.heartbeat_deadlines: dict[str, int] = {}
        """By provider: the arrival time from which its stream counts as interrupted."""
        self._store, self._changelog, self._note = store, changelog, note
        self._state = PartitionState(store)
        self._batch = _Batch()
        self._is_behind = False
        self._was_quick: dict[str, bool] = {}
        """By provider, of its last large document."""
        self._filling = asyncio.Lock()
        self._committing = asyncio.Lock()
        self._has_work, self._has_live_changes = asyncio.Event(), asyncio.Event()

    async def apply(
        self,
        raw: RawRecord,
        mapper: Mapper | None,
        ack: Callable[[], object] | None,
        publication: RulesPublished | None,
    ) -> None:
        """Applies one raw record. Call in offset order; `ack` runs once its results are durable.

        Does nothing once the partition is closed. A failure ends the process.
        """
        in_thread = self._may_take_long(raw)
        # A commit reads the state, so it must not run beside the thread.
        async with self._committing if in_thread else nullcontext(), self._filling:
            if not self.is_open:
                return
            batch = self._batch
            if not self.cursor.has_passed(raw.offset, raw.timestamp):
                self.cursor.advance(raw.offset, raw.timestamp)
                batch.moved_cursor = True
                if publication:
                    self.cursor.require(publication)
                else:
                    with _exit_if_interrupted():
                        await self._process(raw, mapper, batch, in_thread)
            if ack:
                batch.acks.append(ack)
            # The ack keeps the record in memory.
            batch.size += len(raw.document)
            self._is_behind = is_behind(raw.timestamp)
            if not self._is_behind:  # A backlog goes quicker in fewer batches.
                self._has_live_changes.set()
            self._has_work.set()
        if batch.size > _BATCH_BYTES or len(batch.outcomes) >= _BATCH_DOCUMENTS:
            await self.commit()

    def _may_take_long(self, raw: RawRecord) -> bool:
        """Such a one gets a thread, so that other feeds and the health checks go on.

        A list that mostly repeats itself takes too little time to repay that.
        """
        if not raw.envelope:
            return False
        limit = (
            _LARGE_IF_QUICK_BYTES if self._was_quick.get(raw.envelope.provider) else _LARGE_BYTES
        )
        is_packed = raw.document.startswith((b"\x1f\x8b", b"PK"))
        return len(raw.document) > limit or is_packed or raw.envelope.step == "commit"

    async def _process(
        self, raw: RawRecord, mapper: Mapper | None, batch: _Batch, in_thread: bool
    ) -> None:
        envelope = raw.envelope
        if envelope is None:
            log.warning(
                "offset %d of the raw topic did not come through ingest; skipped", raw.offset
            )
            return
        if not self.cursor.admit(envelope, raw.timestamp):
            return
        if mapper:
            self.cursor.rules_versions[envelope.provider] = mapper.bundle.version
        with self._note.in_hand(raw.offset, raw.timestamp) as is_fatal:
            work = partial(process, raw, envelope, mapper, self._state, self.cursor.epoch, is_fatal)
            start = time.monotonic()
            processed = await asyncio.to_thread(work) if in_thread else work()
        if len(raw.document) > _LARGE_BYTES:
            self._was_quick[envelope.provider] = time.monotonic() - start < _QUICK_SECONDS
        if mapper:
            self.watch_heartbeats(envelope.provider, mapper)
        for root, key, version, value, _ in processed.changes:
            batch.changes.append(StateEntry(root, StateTopic.CHANGES, key, version, value))
            batch.size += len(value)
        # A transaction goes in one Kafka batch, so that a crash leaves all or none of it.
        for _, transaction in groupby(processed.changes, attrgetter("root")):
            await self._changelog.changes.add(
                (m.key, m.value or None, m.headers) for m in transaction
            )
        held = raw.document if processed.outcome.findings else b""
        batch.outcomes.append((processed.outcome, held, self._changelog.changes.end()))
        batch.touched |= processed.touched
        batch.size += 500 * len(processed.touched)
        _count(processed.outcome, len(processed.changes))

    def providers_with_heartbeats(self) -> list[str]:
        providers = self.cursor.rules_versions
        return [each for each in providers if any(self._store.entries(root_name(each, STREAM)))]

    def watch_heartbeats(self, provider: str, mapper: Mapper) -> None:
        if deadline := next_deadline(mapper, FeedView(self._state, provider, mapper.root)):
            self.heartbeat_deadlines[provider] = deadline

    async def run_sender(self) -> None:
        while await self._has_live_changes.wait():
            self._has_live_changes.clear()
            await self._changelog.changes.send()

    async def run_committer(self) -> None:
        while await self._has_work.wait():
            await self.commit()
            await asyncio.sleep(_BETWEEN_COMMITS_SECONDS * (4 if self._is_behind else 1))

    async def run_fence_renewal(self) -> None:
        while True:
            await asyncio.sleep(RENEWAL_SECONDS)
            await self._changelog.fence.renew()

    async def commit(self) -> None:
        async with self._committing:
            async with self._filling:
                batch = self._seal_batch()
            with _exit_if_interrupted():
                await self._commit(batch)

    def _seal_batch(self) -> _Batch:
        """Ends the batch, with the watermarks as they stand now; later documents will move them."""
        batch, self._batch = self._batch, _Batch()
        self._state.batch += 1
        self._has_work.clear()
        version = self.cursor.version
        checkpoints = batch.checkpoints = [
            StateEntry(name, StateTopic.CHECKPOINTS, key, version, value)
            for name, root in watermarks.in_checkpoint_order(batch.touched)
            for key, value in watermarks.records_of(name, root)
        ]
        if batch.moved_cursor:
            cursor = msgspec.json.encode(self.cursor)
            checkpoints.append(
                StateEntry(CURSOR_NAME, StateTopic.CHECKPOINTS, CURSOR_NAME, version, cursor)
            )
        return batch

    async def _commit(self, batch: _Batch) -> None:
        """The commit order. A crash between any two steps loses and repeats nothing."""
        number, changelog = self._state.batch - 1, self._changelog
        # 1. The changes are in Kafka. They are the state too, so a repeat of them emits nothing.
        await changelog.changes.flush()
        # 2. The outcomes, with the held bytes. A repeat is stored once.
        for outcome, held, changes_end in batch.outcomes:
            outcome.changes_end = changes_end.offset
            await changelog.outcomes.add([(None, encode_outcome(outcome, held), [])])
        await changelog.outcomes.flush()
        # 3. The watermarks and, last, the cursor. From here on, a repeat of the batch is skipped.
        for entry in batch.checkpoints:
            await changelog.add_checkpoint(entry)
        await changelog.checkpoints.flush()
        # 4. The local state store.
        if batch.checkpoints:
            ends = {StateTopic.CHECKPOINTS: changelog.checkpoints.end().offset}
            if batch.changes:
                ends[StateTopic.CHANGES] = batch.outcomes[-1][0].changes_end
            self._store.put(batch.changes + batch.checkpoints, ends)
        self._state.trim(on_disk=number)
        # 5. The raw offsets, in order.
        for ack in batch.acks:
            ack()

    async def open(self, reader: AIOKafkaConsumer) -> None:
        """Restores the state that former owners have written. Claim the fence first."""
        self.cursor = await self._changelog.restore(self._store, reader)
        self.is_open = True

    async def close(self) -> None:
        async with self._committing, self._filling:
            await self._commit(self._seal_batch())
            self.is_open = False
            self._state.forget()
            self._store.close()
            self._note.close()


@contextmanager
def _exit_if_interrupted() -> Iterator[None]:
    """Memory is ahead of Kafka in here, so not even a cancellation may leave it half done."""
    try:
        yield
    except BaseException as error:
        exit_process(error)


def _count(outcome: Outcome, changes: int) -> None:
    feed = (outcome.envelope.provider, outcome.feed_type)
    metrics.DOCUMENTS.labels(*feed, outcome.status).inc()
    metrics.CHANGES.labels(*feed).inc(changes)
    document = {"document_id": outcome.envelope.document_id, "provider": feed[0]}
    if outcome.status == "held":
        log.info("held for review: %s", outcome.findings[0].problem.reason, extra=document)
    else:
        log.debug("%s, with %d changes", outcome.status, changes, extra=document)
