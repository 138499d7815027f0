"""What replicas must agree on: who has which run, and which slot in a source's rate limit.

Each appends its claims to one partition, and all apply them in the order of the log, so all reach
the same results with no leader. It needs only Kafka, without which no run could deliver anyway.
"""

import asyncio
import logging
import secrets
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec
from aiokafka import TopicPartition
from aiokafka.errors import KafkaError

from matchwire.kafka import clients
from matchwire.kafka.topic_admin import TopicAdmin
from matchwire.kafka.topic_specs import TopicSpec
from matchwire.plans.expressions import TaskError
from matchwire.plans.model import DAY
from matchwire.service.retry import retry_forever
from matchwire.service.settings import Settings
from matchwire_ingest.pull.rate_limiter import Limits, SourceRateLimiter

log = logging.getLogger(__name__)

_APPEND_SECONDS = 10
_TOPIC_SETTINGS = {
    "cleanup.policy": "compact",
    # Longer than any limit's window. After that, only the last entry of each key matters.
    "min.compaction.lag.ms": str((DAY + 3600) * 1000),
    "segment.ms": str(3600 * 1000),
}


def coordination_topic(settings: Settings) -> TopicSpec:
    return TopicSpec(f"{settings.prefix}.pull", 1, _TOPIC_SETTINGS)


class LogEntry(msgspec.Struct):
    """Its tag is stored in Kafka, and so never changes."""

    name: str
    """A plan's or a source's."""


class RunClaim(LogEntry, tag="Claim"):
    """The first claim of a number wins."""

    number: int
    due: float
    until: float
    is_second_try: bool
    edition: int


class LeaseRenewal(LogEntry, tag="Renewal"):
    number: int
    until: float
    is_queueing: bool


class RunEnd(LogEntry, tag="End"):
    number: int
    is_live: bool


class Reservation(LogEntry, tag="Turn"):
    limits: list[tuple[int, float]]
    earliest: float
    latest: float


class SourcePause(LogEntry, tag="Pause"):
    until: float


_decoder = msgspec.json.Decoder(RunClaim | LeaseRenewal | RunEnd | Reservation | SourcePause)


@dataclass
class LastRun:
    number: int = 0
    edition: int = 0
    due: float = 0
    leased_until: float = 0
    """Its replica counts as dead if it has not renewed the lease by then."""
    is_second_try: bool = False
    is_queueing: bool = False
    """Some of its requests may still be waiting for a rate limit."""
    ended: int = 0
    """The number of the last run that has ended."""
    is_live: bool = False


class CoordinationLog(SourceRateLimiter):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.runs: dict[str, LastRun] = defaultdict(LastRun)
        self.caught_up = asyncio.Event()
        self._settings, self._topic = settings, coordination_topic(settings).name
        self._producer: Any = None
        self._results: dict[bytes, asyncio.Future[Any]] = {}

    async def follow(self) -> None:
        settings, partition = self._settings, TopicPartition(self._topic, 0)
        async with clients.admin(settings) as admin:
            topics = TopicAdmin(admin, settings)
            await retry_forever(lambda: topics.ensure([coordination_topic(settings)]), "Kafka")
        async with (
            clients.producer(settings) as self._producer,
            clients.consumer(settings) as consumer,
        ):
            consumer.assign([partition])
            end = await clients.end_offset(consumer, partition)
            while True:
                if not self.caught_up.is_set() and await consumer.position(partition) >= end:
                    self.caught_up.set()
                fetched = await retry_forever(lambda: consumer.getmany(timeout_ms=1000), "Kafka")
                for record in fetched.get(partition, ()):
                    self._consume(record)

    async def append(self, entry: LogEntry) -> Any:
        """The entry's result. Raises TaskError if Kafka is unavailable; it may yet be written."""
        token = secrets.token_bytes(12)
        result = self._results[token] = asyncio.Future()
        try:
            async with asyncio.timeout(_APPEND_SECONDS):
                await self.caught_up.wait()
                written = await clients.send_or_exit(
                    self._producer,
                    self._topic,
                    msgspec.json.encode(entry),
                    key=f"{entry.__struct_config__.tag}/{entry.name}".encode(),
                    partition=0,
                    headers=[("token", token)],
                )
                await asyncio.shield(written)
                return await result
        except (KafkaError, TimeoutError):
            raise TaskError("Kafka is unavailable, and replicas coordinate through it") from None
        finally:
            del self._results[token]

    async def reserve(
        self, source: str, limits: Limits, earliest: float, latest: float
    ) -> float | None:
        slot: float | None = await self.append(Reservation(source, list(limits), earliest, latest))
        return slot

    async def pause(self, source: str, until: float) -> None:
        self.apply_pause(source, until)
        with suppress(TaskError):
            await self.append(SourcePause(source, until))

    def _consume(self, record: Any) -> None:
        try:
            result = self._apply(_decoder.decode(record.value or b""))
        except msgspec.DecodeError:
            log.warning("%s has a foreign record at offset %d", self._topic, record.offset)
            return
        waiting = self._results.get(clients.header(record, "token") or b"")
        if waiting and not waiting.done():
            waiting.set_result(result)

    def _apply(self, entry: LogEntry) -> object:
        match entry:
            case Reservation(source, limits, earliest, latest):
                return self.apply_reservation(source, limits, earliest, latest)
            case SourcePause(source, until):
                self.apply_pause(source, until)
            case RunClaim(plan, number) if number > self.runs[plan].number:
                run = self.runs[plan]
                run.number, run.due, run.leased_until = number, entry.due, entry.until
                run.is_second_try, run.is_queueing = entry.is_second_try, True
                run.edition = max(run.edition, entry.edition)
                return True
            case LeaseRenewal(plan, number, until, is_queueing) if number == self.runs[plan].number:
                self.runs[plan].leased_until, self.runs[plan].is_queueing = until, is_queueing
            case RunEnd(plan, number, is_live) if number > self.runs[plan].ended:
                self.runs[plan].ended, self.runs[plan].is_live = number, is_live
        return None
