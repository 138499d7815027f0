"""The connections and shared state that every part of the service works with."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Annotated

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient
from fastapi import Depends, Request

from matchwire.kafka import clients
from matchwire.kafka.topics import Topics
from matchwire.postgres import database
from matchwire.service.message_limits import MAX_MESSAGE_BYTES
from matchwire.service.settings import Settings
from matchwire.service.web import unavailable


class Signal:
    """Wakes this process's waiters. They also look by themselves, for other replicas' work."""

    def __init__(self) -> None:
        self._event = asyncio.Event()

    def send(self) -> None:
        self._event.set()
        self._event = asyncio.Event()

    async def wait(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._event.wait()


@dataclass
class Context:
    settings: Settings
    pool: database.Pool
    admin: AIOKafkaAdminClient
    producer: AIOKafkaProducer
    reader: AIOKafkaConsumer
    """Has no group. Hold `reading` while it is assigned a partition."""
    lag_reader: AIOKafkaConsumer
    """For the gauges alone, so that they never wait for a re-run."""
    offset_reader: AIOKafkaConsumer
    """For `clients.offset_ranges`."""
    max_message_bytes: int = MAX_MESSAGE_BYTES
    """As the topics allow. It is known once they are set up."""
    reading: asyncio.Lock = field(default_factory=asyncio.Lock)
    catalog_changed: Signal = field(default_factory=Signal)
    jobs_changed: Signal = field(default_factory=Signal)
    followers: dict[object, int] = field(default_factory=dict)
    """The services that wait for the next catalog, each with the revision that it has."""

    @property
    def topics(self) -> Topics:
        return Topics(self.settings.prefix)


@asynccontextmanager
async def connected(settings: Settings) -> AsyncIterator[Context]:
    async with (
        database.pool(settings, size=20) as pool,
        clients.admin(settings) as admin,
        clients.producer(settings) as producer,
        clients.consumer(settings) as reader,
        clients.consumer(settings) as lag_reader,
        clients.consumer(settings) as offset_reader,
    ):
        yield Context(settings, pool, admin, producer, reader, lag_reader, offset_reader)


async def _of_request(request: Request) -> Context:
    context: Context | None = request.app.state.context
    if not context:
        raise unavailable("starting")
    return context


Api = Annotated[Context, Depends(_of_request)]
