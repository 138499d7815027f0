"""Records on their way to one partition. They go in whole batches, which cost far less."""

import asyncio
from dataclasses import dataclass
from typing import Any, NamedTuple

from aiokafka import AIOKafkaProducer, TopicPartition

from matchwire.kafka import clients


@dataclass(slots=True)
class _Parcel:
    records: int = 0
    first_offset: int = 0
    """Known once Kafka has it."""


class Mark(NamedTuple):
    """The place after a record."""

    parcel: _Parcel
    records: int

    @property
    def offset(self) -> int:
        """Only after a flush."""
        return self.parcel.first_offset + self.records


class Outgoing:
    def __init__(self, producer: AIOKafkaProducer, at: TopicPartition) -> None:
        self._producer, self._at = producer, at
        self._batch, self._open, self._previous = producer.create_batch(), _Parcel(), _Parcel()
        self._underway: list[tuple[_Parcel, asyncio.Future[Any]]] = []
        self._sending = asyncio.Lock()

    def start_at(self, offset: int) -> None:
        """Where marks stand until something is added."""
        self._previous.first_offset = offset

    async def add(self, key: bytes | None, value: bytes, headers: clients.Headers) -> None:
        """Sends nothing until a batch is full."""
        while self._batch.append(timestamp=None, key=key, value=value, headers=headers) is None:
            await self.send()
        self._open.records += 1

    def mark(self) -> Mark:
        parcel = self._open if self._open.records else self._previous
        return Mark(parcel, parcel.records)

    async def send(self) -> None:
        """Queues what has been added, and does not wait for Kafka's answer."""
        async with self._sending:
            if self._open.records:
                batch, parcel = self._batch, self._open
                self._batch, self._open = self._producer.create_batch(), _Parcel()
                self._previous = parcel
                delivery = await clients.send_batch(self._producer, self._at, batch)
                self._underway.append((parcel, delivery))

    async def flush(self) -> None:
        """Returns once Kafka has all that was added before the call. Calls must take turns."""
        await self.send()
        underway, self._underway = self._underway, []
        for parcel, delivery in underway:
            parcel.first_offset = (await delivery).offset
