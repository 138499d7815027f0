"""A Kafka topic as server-sent events. An event's id holds each partition's offset after it."""

import asyncio
import logging
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from fastapi.sse import ServerSentEvent
from starlette.exceptions import HTTPException

from matchwire.golden.position import timestamp_ms
from matchwire.kafka import clients
from matchwire.messages.change_records import VERSION_HEADER
from matchwire.messages.transactions import TransactionGrouper
from matchwire.service import runner
from matchwire.service.retry import TRANSIENT_ERRORS
from matchwire_api.common.auth import identify
from matchwire_api.common.context import Context
from matchwire_api.common.errors import Conflict, Invalid, NotFound, TooMany

log = logging.getLogger(__name__)

# Each has a Kafka consumer, which fetches about 1 MiB a partition ahead and then waits.
MAX_STREAMS = 64
_BATCH = 200
_KAFKA_SECONDS = 10
_KEY_SECONDS = 1
_QUIET_SECONDS = 10

_slots = asyncio.Semaphore(MAX_STREAMS)

SelectRecords = Callable[[list[list[ConsumerRecord]]], Awaitable[list[ConsumerRecord]]]
"""Takes whole transactions, and returns the records to send, in the same order."""


@dataclass(frozen=True, kw_only=True)
class TopicSubscription:
    topic: str
    name: str
    """Starts each event's id, so that another stream's id is refused."""
    event: str
    """The type of the events that hold a record's value."""
    select: SelectRecords
    last_event_id: str | None = None
    """Resumes after this event, whatever the following two say."""
    position: int = 0
    """Starts after this golden version."""
    from_start: bool = False


class TopicStream:
    def __init__(
        self,
        context: Context,
        consumer: AIOKafkaConsumer,
        subscription: TopicSubscription,
        offsets: list[int],
        position: int,
    ) -> None:
        self._context, self._consumer, self._subscription = context, consumer, subscription
        self._offsets, self._position = offsets, position
        self._groupers = defaultdict[int, TransactionGrouper[ConsumerRecord]](TransactionGrouper)

    async def events(self, key: str) -> AsyncIterator[ServerSentEvent]:
        """Reads on only as events are taken, and sends each transaction's records together.

        It ends when `key` is no longer valid, the service stops, a server is unavailable or the
        topic gains a partition. The client then resumes.
        """
        yield self._event("position", "{}", retry=1000)
        sent_at = checked_at = time.monotonic()
        try:
            while not (runner.stopping.is_set() or self._has_new_partition()):
                transactions = await self._next_transactions()
                if time.monotonic() > checked_at + _KEY_SECONDS:
                    await identify(self._context, key)
                    checked_at = time.monotonic()
                for record in await self._subscription.select(transactions):
                    if self._is_after_position(record):
                        self._offsets[record.partition] = record.offset + 1
                        yield self._event(self._subscription.event, record.value.decode())
                        sent_at = time.monotonic()
                for *_, last in transactions:
                    self._offsets[last.partition] = last.offset + 1
                if time.monotonic() > sent_at + _QUIET_SECONDS:
                    yield self._event("position", "{}")
                    sent_at = time.monotonic()
                await asyncio.sleep(0)  # A backlog must not keep other requests waiting.
        except (HTTPException, *TRANSIENT_ERRORS) as error:
            log.info("an event stream has ended: %r", error)

    async def _next_transactions(self) -> list[list[ConsumerRecord]]:
        fetched = await self._consumer.getmany(timeout_ms=1000, max_records=_BATCH)
        return [
            transaction
            for at, records in fetched.items()
            for transaction in self._groupers[at.partition].add(records)
        ]

    def _has_new_partition(self) -> bool:
        known = self._consumer.partitions_for_topic(self._subscription.topic) or ()
        return len(known) > len(self._offsets)

    def _is_after_position(self, record: ConsumerRecord) -> bool:
        if not self._position:
            return True
        return int(clients.header(record, VERSION_HEADER) or 0) > self._position

    def _event(self, kind: str, data: str, retry: int | None = None) -> ServerSentEvent:
        event_id = f"{self._subscription.name}:{'.'.join(map(str, self._offsets))}"
        # Changes that the position covers may reach the topic only later.
        event_id += f":{self._position}" if self._position else ""
        return ServerSentEvent(id=event_id, event=kind, raw_data=data, retry=retry)


@asynccontextmanager
async def follow_topic(
    context: Context, subscription: TopicSubscription
) -> AsyncIterator[TopicStream]:
    """Holds one of the replica's streams. Enter it in a dependency, so that it can still refuse.

    Raises Invalid or Conflict for a wrong event id, NotFound without the topic, and TooMany.
    """
    resumed, position = _parse_event_id(subscription)
    if _slots.locked():
        raise TooMany(f"at most {MAX_STREAMS} streams can be open; read the Kafka topic instead")
    async with _slots, AsyncExitStack() as stack:
        async with asyncio.timeout(_KAFKA_SECONDS):
            partitions = await _partitions(context, subscription.topic)
            consumer = await stack.enter_async_context(clients.consumer(context.settings))
            consumer.assign(partitions)
            found = await consumer.end_offsets(partitions)
            ends = [found[at] for at in partitions]
            if resumed is not None:
                offsets = _checked(resumed, ends)
            elif position:
                times = dict.fromkeys(partitions, timestamp_ms(position))
                later = await consumer.offsets_for_times(times)
                offsets = [later[at].offset if later[at] else found[at] for at in partitions]
            else:
                offsets = [0] * len(ends) if subscription.from_start else ends
        for at, offset in zip(partitions, offsets, strict=True):
            consumer.seek(at, offset)
        yield TopicStream(context, consumer, subscription, offsets, position)


async def _partitions(context: Context, topic: str) -> list[TopicPartition]:
    # Asking for a topic by name would create it, on a broker that allows that.
    for found in await context.admin.describe_topics():
        if found["topic"] == topic:
            return [TopicPartition(topic, number) for number in range(len(found["partitions"]))]
    raise NotFound(f"there is no topic {topic}, so there are no such changes yet")


def _parse_event_id(subscription: TopicSubscription) -> tuple[list[int] | None, int]:
    """The offsets at which to resume, if any, and the position."""
    if not subscription.last_event_id:
        return None, subscription.position
    name, _, rest = subscription.last_event_id.partition(":")
    found = re.fullmatch(r"([0-9]{1,18}(?:\.[0-9]{1,18})*)(?::([0-9]{1,19}))?", rest)
    if name != subscription.name or not found:
        raise Invalid("Last-Event-ID is not the id of an event of this stream")
    return list(map(int, found[1].split("."))), int(found[2] or 0)


def _checked(resumed: list[int], ends: list[int]) -> list[int]:
    offsets = resumed + [0] * (len(ends) - len(resumed))
    if len(offsets) > len(ends) or any(at > end for at, end in zip(offsets, ends, strict=True)):
        raise Conflict("Last-Event-ID lies beyond the topic's end; start again without it")
    return offsets
