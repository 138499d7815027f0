"""One partition that this worker owns: applies its documents, and commits them in batches."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import msgspec
from aiokafka import AIOKafkaConsumer

from matchwire import metrics
from matchwire.changes.state import RootState
from matchwire.fence import RENEWAL_SECONDS
from matchwire.outcomes import Outcome, encode_outcome
from matchwire.rules import Mapper
from matchwire.service import end_process
from matchwire.waiting import linger_if_behind
from matchwire_transform import watermarks
from matchwire_transform.cursor import CURSOR_NAME, Cursor
from matchwire_transform.disk import Disk, Entry, Log
from matchwire_transform.logs import StateLogs
from matchwire_transform.processing import RawRecord, process
from matchwire_transform.state import PartitionState

log = logging.getLogger(__name__)

_BATCH_BYTES = 2**24
_BATCH_DOCUMENTS = 500

Delivery = asyncio.Future[Any]


@dataclass
class _Batch:
    changes: list[Entry] = field(default_factory=list)
    deliveries: list[Delivery] = field(default_factory=list)
    outcomes: list[tuple[Outcome, bytes, int]] = field(default_factory=list)
    """Each with the bytes to hold, and the number of the batch's changes up to its last."""
    touched: dict[bytes, RootState] = field(default_factory=dict)
    acks: list[Callable[[], object]] = field(default_factory=list)
    moved_cursor: bool = False
    size: int = 0
    last_arrival_ms: int = 0


class Partition:
    def __init__(self, disk: Disk, logs: StateLogs) -> None:
        self.cursor = Cursor()
        self.is_open = False
        self._disk, self._logs = disk, logs
        self._state = PartitionState(disk)
        self._batch = _Batch()
        self._changes_end = 0
        self._filling = asyncio.Lock()
        self._committing = asyncio.Lock()
        self._has_work = asyncio.Event()

    async def apply(
        self, raw: RawRecord, mapper: Mapper | None, ack: Callable[[], object] | None
    ) -> None:
        """Sends the document's changes. `ack` is called once all that it did is safe."""
        async with self._filling:
            if not self.is_open:
                return
            batch = self._batch
            if not self.cursor.has_passed(raw.offset, raw.timestamp):
                self.cursor.advance(raw.offset, raw.timestamp)
                batch.moved_cursor = True
                with _all_or_end():
                    await self._process(raw, mapper, batch)
            if ack:
                batch.acks.append(ack)
            # The ack keeps the document in memory.
            batch.size += len(raw.document)
            batch.last_arrival_ms = raw.timestamp
            self._has_work.set()
        if batch.size > _BATCH_BYTES or len(batch.outcomes) >= _BATCH_DOCUMENTS:
            await self.commit()

    async def _process(self, raw: RawRecord, mapper: Mapper | None, batch: _Batch) -> None:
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
        processed = process(raw, envelope, mapper, self._state, self.cursor.epoch)
        for root, key, version, value, headers in processed.changes:
            batch.changes.append(entry := Entry(root, Log.CHANGES, key, version, value))
            batch.deliveries.append(await self._logs.send(entry, headers))
            batch.size += len(value)
        held = raw.document if processed.outcome.findings else b""
        batch.outcomes.append((processed.outcome, held, len(batch.changes)))
        batch.touched |= processed.touched
        batch.size += 500 * len(processed.touched)
        _count(processed.outcome, len(processed.changes))

    async def keep_committing(self) -> None:
        while await self._has_work.wait():
            await linger_if_behind(self._batch.last_arrival_ms)
            await self.commit()

    async def keep_fencing(self) -> None:
        while True:
            await asyncio.sleep(RENEWAL_SECONDS)
            await self._logs.fence.renew()

    async def commit(self) -> None:
        async with self._committing:
            async with self._filling:
                batch, checkpoints = self._cut()
            with _all_or_end():
                await self._commit(batch, checkpoints)

    def _cut(self) -> tuple[_Batch, list[Entry]]:
        """Ends the batch, with the watermarks as they stand now; later documents will move them."""
        batch, self._batch = self._batch, _Batch()
        self._state.batch += 1
        self._has_work.clear()
        version = self.cursor.version
        checkpoints = [
            Entry(name, Log.CHECKPOINTS, key, version, value)
            for name, root in batch.touched.items()
            for key, value in watermarks.records_of(name, root)
        ]
        if batch.moved_cursor:
            cursor = msgspec.json.encode(self.cursor)
            checkpoints.append(Entry(CURSOR_NAME, Log.CHECKPOINTS, CURSOR_NAME, version, cursor))
        return batch, checkpoints

    async def _commit(self, batch: _Batch, checkpoints: list[Entry]) -> None:
        """The order on which every promise rests. A crash between any two steps is harmless."""
        number = self._state.batch - 1
        # 1. The changes are in Kafka. They are the state too, so a repeat of them emits nothing.
        change_offsets = await _offsets(batch.deliveries)
        # 2. The outcomes, with the held bytes. A repeat is stored once.
        sent = []
        for outcome, held, changes in batch.outcomes:
            outcome.changes_end = change_offsets[changes - 1] + 1 if changes else self._changes_end
            sent.append(await self._logs.send_outcome(encode_outcome(outcome, held)))
        await _offsets(sent)
        # 3. The watermarks and, last, the cursor. From here on, a repeat of the batch is skipped.
        checkpoint_offsets = await _offsets([await self._logs.send(entry) for entry in checkpoints])
        # 4. The disk.
        positions = {
            name: offsets[-1] + 1
            for name, offsets in (
                (Log.CHANGES, change_offsets),
                (Log.CHECKPOINTS, checkpoint_offsets),
            )
            if offsets
        }
        if checkpoints:
            self._disk.put(batch.changes + checkpoints, positions)
        self._state.trim(on_disk=number)
        self._changes_end = change_offsets[-1] + 1 if change_offsets else self._changes_end
        # 5. The raw offsets, in order.
        for ack in batch.acks:
            ack()

    async def open(self, reader: AIOKafkaConsumer) -> None:
        """Reads what former owners have written. Their fence must have been claimed."""
        self.cursor = await self._logs.restore(self._disk, reader)
        self._changes_end = self._disk.positions[Log.CHANGES]
        self.is_open = True

    async def close(self) -> None:
        async with self._committing, self._filling:
            await self._commit(*self._cut())
            self.is_open = False
            self._state.forget()
            self._disk.close()


@contextmanager
def _all_or_end() -> Iterator[None]:
    """Memory is ahead of Kafka in here, so not even a cancellation may leave it half done."""
    try:
        yield
    except BaseException as error:
        end_process(error)


async def _offsets(deliveries: list[Delivery]) -> list[int]:
    return [(await asyncio.shield(d) if not d.done() else d.result()).offset for d in deliveries]


def _count(outcome: Outcome, changes: int) -> None:
    feed = (outcome.envelope.provider, outcome.feed_type)
    metrics.DOCUMENTS.labels(*feed, outcome.status).inc()
    metrics.CHANGES.labels(*feed).inc(changes)
    document = {"document_id": outcome.envelope.document_id, "provider": feed[0]}
    if outcome.status == "held":
        log.info("held for review: %s", outcome.findings[0].problem.reason, extra=document)
    else:
        log.debug("%s, with %d changes", outcome.status, changes, extra=document)
