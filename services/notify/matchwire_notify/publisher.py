"""Writes notifications to one partition of their topic, each once."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack

from aiokafka import AIOKafkaProducer, TopicPartition
from aiokafka.errors import ProducerFenced

from matchwire.kafka import clients
from matchwire.kafka.fence import RENEWAL_SECONDS, Fence, FencedError
from matchwire.kafka.topics import Topics
from matchwire.messages.change_records import VERSION_HEADER
from matchwire.service.retry import retry_forever
from matchwire.service.settings import Settings
from matchwire_notify.derive import DerivedNotification


class PartitionPublisher:
    """Fences off former writers, and then skips what the partition already has.

    Every replica derives the same notifications in the same order, so any of them may go on.
    """

    def __init__(self, settings: Settings, feed_type: str, partition: int) -> None:
        topics = Topics(settings.prefix)
        self._settings = settings
        self._at = TopicPartition(topics.notifications(feed_type), partition)
        self._fence_name = topics.group("notify", feed_type, str(partition))
        self._clients = AsyncExitStack()
        self._producer: AIOKafkaProducer
        self._claimed_until = 0.0
        self._last_sequence = ""

    async def publish(self, notifications: Sequence[DerivedNotification]) -> None:
        """Returns once the partition has them all. Waits while Kafka is unavailable."""
        await retry_forever(lambda: self._attempt(notifications), "Kafka")

    async def _attempt(self, notifications: Sequence[DerivedNotification]) -> None:
        try:
            if time.monotonic() >= self._claimed_until:
                await self._claim()
            new = [each for each in notifications if each.sequence > self._last_sequence]
            await asyncio.gather(*[await self._send(each) for each in new])
        except FencedError as error:
            # Two replicas claim at once during a rebalance, and either may go on.
            self._claimed_until = 0
            raise ProducerFenced(str(error)) from error
        except Exception:
            self._claimed_until = 0
            raise
        self._last_sequence = max(self._last_sequence, notifications[-1].sequence)

    async def _claim(self) -> None:
        await self._clients.aclose()
        self._producer = await self._clients.enter_async_context(clients.producer(self._settings))
        await Fence(self._producer, self._fence_name, [self._at]).claim()
        self._last_sequence = await self._read_last_sequence()
        self._claimed_until = time.monotonic() + RENEWAL_SECONDS

    async def _read_last_sequence(self) -> str:
        """Fences take offsets too, so the last record may lie some way before the end."""
        async with clients.consumer(self._settings) as reader:
            end, span = await clients.end_offset(reader, self._at), 16
            while end:
                start, sequence = max(0, end - span), None
                async for records in clients.read_range(reader, self._at, start, end):
                    stated = (clients.header(record, VERSION_HEADER) for record in records)
                    sequence = max(filter(None, stated), default=sequence)
                if sequence:
                    return sequence.decode()
                end, span = start, 8 * span
        return ""

    async def _send(self, notification: DerivedNotification) -> "asyncio.Future[object]":
        headers = {
            "content-type": "application/json",
            "ce_specversion": "1.0",
            "ce_source": f"/matchwire/notifications/{notification.feed_type}",
            "ce_type": notification.type,
            "ce_id": notification.id,
            VERSION_HEADER: notification.sequence,
        }
        return await clients.send(
            self._producer,
            self._at.topic,
            notification.body,
            key=notification.match_id.encode(),
            partition=self._at.partition,
            headers=[(name, text.encode()) for name, text in headers.items()],
        )
