"""Produces to one partition in whole batches, which costs far less than record by record."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from aiokafka import AIOKafkaProducer, TopicPartition

from matchwire.kafka import clients

MAX_BATCH_BYTES = 2**24
"""The producer's `max_batch_size`. Only a single call of `add` fills a batch that far."""
_USUAL_BATCH_BYTES = 2**19


@dataclass(slots=True)
class _BatchOffsets:
    records: int = 0
    first_offset: int = 0
    """Known once Kafka has the batch."""


class PendingOffset(NamedTuple):
    """The offset after a record that Kafka may not have yet."""

    batch: _BatchOffsets
    records: int

    @property
    def offset(self) -> int:
        """Valid only after a flush."""
        return self.batch.first_offset + self.records


class BatchProducer:
    def __init__(self, producer: AIOKafkaProducer, partition: TopicPartition) -> None:
        self._producer, self._partition = producer, partition
        self._builder = producer.create_batch()
        self._open, self._previous = _BatchOffsets(), _BatchOffsets()
        self._in_flight: list[tuple[_BatchOffsets, asyncio.Future[Any]]] = []
        self._sending = asyncio.Lock()

    def start_at(self, offset: int) -> None:
        """Sets what `end` gives until something is added."""
        self._previous.first_offset = offset

    async def add(
        self, records: Iterable[tuple[bytes | None, bytes | None, clients.Headers]]
    ) -> None:
        """Buffers keys, values and headers, and sends the batch once it is large.

        The records share a batch, so Kafka stores all or none, unless they overflow it.
        """
        for key, value, headers in records:
            while not self._builder.append(timestamp=None, key=key, value=value, headers=headers):
                await self.send()
            self._open.records += 1
        if self._builder.size() >= _USUAL_BATCH_BYTES:
            await self.send()

    def end(self) -> PendingOffset:
        """The offset after the last record that was added."""
        batch = self._open if self._open.records else self._previous
        return PendingOffset(batch, batch.records)

    async def send(self) -> None:
        """Queues what has been added, and does not wait for Kafka's answer."""
        async with self._sending:
            if self._open.records:
                builder, batch = self._builder, self._open
                self._builder, self._open = self._producer.create_batch(), _BatchOffsets()
                self._previous = batch
                delivery = await clients.send_batch(self._producer, self._partition, builder)
                self._in_flight.append((batch, delivery))

    async def flush(self) -> None:
        """Returns once Kafka has all that was added before the call, or raises KafkaError.

        Calls must not overlap.
        """
        await self.send()
        in_flight, self._in_flight = self._in_flight, []
        for batch, delivery in in_flight:
            batch.first_offset = (await delivery).offset
