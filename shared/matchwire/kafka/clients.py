"""Kafka clients, set up so that they lose nothing."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, TypeVar

import aiokafka.admin.client
import aiokafka.client
import aiokafka.consumer.consumer
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.consumer.fetcher import Fetcher
from aiokafka.errors import KafkaError, KafkaTimeoutError
from aiokafka.protocol.metadata import MetadataRequest

from matchwire.kafka.security import connection_options
from matchwire.service import metrics
from matchwire.service.message_limits import MAX_MESSAGE_BYTES
from matchwire.service.retry import retry_forever
from matchwire.service.runner import exit_process
from matchwire.service.settings import Settings

log = logging.getLogger(__name__)

# A topic that a broker makes by itself has the wrong settings, and aiokafka has no option for this.
aiokafka.client.MetadataRequest = aiokafka.admin.client.MetadataRequest = partial(
    MetadataRequest, allow_auto_topic_creation=False
)

_BUSY_FETCH_WAIT_MS, _IDLE_FETCH_WAIT_MS, _IDLE_AFTER_SECONDS = 200, 1000, 3
_STOP_SECONDS = 3

Headers = list[tuple[str, bytes]]
ClientT = TypeVar("ClientT", AIOKafkaProducer, AIOKafkaConsumer, AIOKafkaAdminClient)


class _AdaptiveFetcher(Fetcher):  # type: ignore[misc]
    """A partition whose records wait to be read is left out of the next fetch, and so stalls until
    that returns. So fetches are short while records flow, and long, which costs less, when none do.
    """

    _assignment: object = None
    _busy_until = 0.0

    def _get_actions_per_node(self, assignment: object) -> Any:
        now = time.monotonic()
        if self._records or assignment is not self._assignment:
            self._assignment, self._busy_until = assignment, now + _IDLE_AFTER_SECONDS
        is_busy = now < self._busy_until
        self._fetch_max_wait_ms = _BUSY_FETCH_WAIT_MS if is_busy else _IDLE_FETCH_WAIT_MS
        return super()._get_actions_per_node(assignment)


# Also for Faust's consumers, whose wait it fixes at 1.5 s.
aiokafka.consumer.consumer.Fetcher = _AdaptiveFetcher


async def _stop_consumer(client: AIOKafkaConsumer) -> None:
    """Its stop() can let its own tasks' cancellation out, and can hang just after unsubscribe()."""
    await asyncio.sleep(0)
    stopping = asyncio.create_task(client.stop())
    while not (await asyncio.wait([stopping], timeout=_STOP_SECONDS))[0]:
        stopping.cancel()
    if stopping.cancelled() or stopping.exception():
        await client._client.close()


@asynccontextmanager
async def _connected(
    kind: type[ClientT], settings: Settings, **options: Any
) -> AsyncIterator[ClientT]:
    options |= connection_options(settings)

    async def close(client: ClientT) -> None:
        if isinstance(client, AIOKafkaConsumer):
            await _stop_consumer(client)
        else:
            await (client.close() if isinstance(client, AIOKafkaAdminClient) else client.stop())

    async def connect() -> ClientT:
        client = kind(**options)
        try:
            await client.start()
        except BaseException:
            await close(client)
            raise
        return client

    client = await retry_forever(connect, "Kafka")
    try:
        yield client
    finally:
        await close(client)


@asynccontextmanager
async def producer(
    settings: Settings, max_batch_bytes: int = 2**19
) -> AsyncIterator[AIOKafkaProducer]:
    """Idempotent, so that a partition gets an unbroken prefix of what was sent, once."""
    async with _connected(
        AIOKafkaProducer,
        settings,
        enable_idempotence=True,
        max_request_size=MAX_MESSAGE_BYTES,
        max_batch_size=max_batch_bytes,
    ) as client:
        # aiokafka would drop what has waited 40 s for a leader, and break the prefix.
        client._message_accumulator._batch_ttl = math.inf
        yield client


@asynccontextmanager
async def consumer(settings: Settings, group: str | None = None) -> AsyncIterator[AIOKafkaConsumer]:
    timeout_ms = int(settings.session_timeout_seconds * 1000)
    async with _connected(
        AIOKafkaConsumer,
        settings,
        group_id=group,
        enable_auto_commit=False,
        auto_offset_reset="earliest",
        isolation_level="read_committed",
        session_timeout_ms=timeout_ms,
        heartbeat_interval_ms=min(1000, timeout_ms // 3),
        metadata_max_age_ms=5000,
        fetch_max_bytes=2**23,
    ) as client:
        yield client


@asynccontextmanager
async def admin(settings: Settings) -> AsyncIterator[AIOKafkaAdminClient]:
    async with _connected(AIOKafkaAdminClient, settings, metadata_max_age_ms=5000) as client:
        yield client


async def send(
    client: AIOKafkaProducer,
    topic: str,
    value: bytes | None,
    *,
    key: bytes | None = None,
    partition: int | None = None,
    headers: Headers | None = None,
    timestamp_ms: int | None = None,
) -> "asyncio.Future[Any]":
    """Queues a record, waiting for room as long as it takes. The result is its delivery."""
    attempt = partial(client.send, topic, value, key, partition, timestamp_ms, headers)
    return await _queued(client, topic, attempt)


async def send_batch(
    client: AIOKafkaProducer, at: TopicPartition, batch: Any
) -> "asyncio.Future[Any]":
    """As `send`, for a batch from the client's `create_batch`."""
    attempt = partial(client.send_batch, batch, at.topic, partition=at.partition)
    return await _queued(client, at.topic, attempt)


async def _queued(
    client: AIOKafkaProducer, topic: str, attempt: Callable[[], Awaitable[Any]]
) -> "asyncio.Future[Any]":
    while True:
        try:
            delivery: asyncio.Future[Any] = await attempt()
        except AssertionError:
            log.info("looking for a new partition of %s", topic)
            await client.client.force_metadata_update()
            await asyncio.sleep(0.1)
        except KafkaError as error:
            if not (error.retriable or isinstance(error, KafkaTimeoutError)):
                raise
        else:
            return delivery


async def send_or_exit(
    client: AIOKafkaProducer, topic: str, value: bytes, **options: Any
) -> "asyncio.Future[Any]":
    """For a producer that lives on. After one final failure, Kafka refuses all that it sends."""

    def check(delivery: "asyncio.Future[Any]") -> None:
        if not delivery.cancelled() and delivery.exception():
            exit_process(delivery.exception())

    try:
        delivery = await send(client, topic, value, **options)
    except KafkaError as error:
        exit_process(error)
    delivery.add_done_callback(check)
    return delivery


async def end_offset(client: AIOKafkaConsumer, partition: TopicPartition) -> int:
    ends = await retry_forever(lambda: client.end_offsets([partition]), "Kafka")
    return int(ends[partition])


async def offset_ranges(
    client: AIOKafkaConsumer, partitions: Collection[TopicPartition]
) -> dict[TopicPartition, range]:
    """The offsets that each partition holds. For a consumer that is never assigned any."""
    # By itself, aiokafka looks up one unknown topic at a time, and pauses after each.
    await asyncio.gather(*map(client._client.add_topic, {at.topic for at in partitions}))
    firsts, ends = await client.beginning_offsets(partitions), await client.end_offsets(partitions)
    return {at: range(firsts[at], ends[at]) for at in partitions}


async def report_jump(
    client: AIOKafkaConsumer, partition: TopicPartition, expected: int, found: int
) -> None:
    """Says so loudly if a reader was moved because its offset is gone. Other gaps are harmless."""
    if found < expected and await end_offset(client, partition) < expected:
        metrics.OFFSETS_GONE.labels(*partition).inc()
        log.error("offset %d of %s[%d] is gone: the topic was made anew", expected, *partition)
    elif found > expected:
        firsts = await retry_forever(lambda: client.beginning_offsets([partition]), "Kafka")
        if (lost := min(found, firsts[partition]) - expected) > 0:
            report_expired(partition, expected, lost)


def report_expired(partition: TopicPartition, offset: int, lost: int) -> None:
    metrics.OFFSETS_GONE.labels(*partition).inc(lost)
    log.error("offset %d of %s[%d] is gone: %d records expired unread", offset, *partition, lost)


async def read_range(
    client: AIOKafkaConsumer, partition: TopicPartition, start: int, end: int, batch: int = 2000
) -> AsyncGenerator[list[ConsumerRecord], None]:
    """What the partition still has from `start` up to `end`. Takes over a groupless consumer."""
    if start >= end:
        return
    client.assign([partition])
    client.seek(partition, start)
    try:
        while await client.position(partition) < end:
            fetched = await client.getmany(timeout_ms=500, max_records=batch)
            if records := [r for r in fetched.get(partition, ()) if r.offset < end]:
                yield records
    finally:
        client.unsubscribe()


def header(record: Any, name: str) -> bytes | None:
    for key, value in record.headers or ():
        if key == name:
            return value  # type: ignore[no-any-return]
    return None
