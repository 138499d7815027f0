"""Change records as server-sent events. An event's id is the place in each partition after it."""

import asyncio
import logging
import re
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass

import orjson
from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from fastapi import Response
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from matchwire.definitions import advice
from matchwire.kafka import clients
from matchwire.messages.change_records import VERSION_HEADER
from matchwire.service import runner
from matchwire.service.retry import TRANSIENT_ERRORS
from matchwire_api.common.auth import identify
from matchwire_api.common.context import Context
from matchwire_api.common.errors import Conflict, Invalid, NotFound, TooMany
from matchwire_api.rules import feed_types

log = logging.getLogger(__name__)

# Each has a Kafka consumer, which fetches about 1 MiB a partition ahead and then waits.
MAX_STREAMS = 64
_BATCH = 50
_KAFKA_SECONDS = 10
_KEY_SECONDS = 1
_QUIET_SECONDS = 15
_STALL_SECONDS = 60

_room = asyncio.Semaphore(MAX_STREAMS)


@dataclass(frozen=True)
class Wanted:
    feed_type: str
    provider: str | None = None
    tables: Sequence[str] = ()
    golden: bool = False
    from_start: bool = False

    @property
    def name(self) -> str:
        return f"{'golden' if self.golden else 'normalized'}.{self.feed_type}"

    def takes(self, record: ConsumerRecord) -> bool:
        if not (record.value and clients.header(record, VERSION_HEADER)):
            return False
        key = orjson.loads(record.key)
        is_own = self.provider is None or self.provider.lower() == key["provider"]
        return is_own and (not self.tables or key["table"] in self.tables)


class Changes:
    def __init__(self, consumer: AIOKafkaConsumer, wanted: Wanted, places: list[int]) -> None:
        self._consumer, self._wanted, self._places = consumer, wanted, places

    async def events(self) -> AsyncIterator[bytes]:
        """Reads on only as its batches are taken. It ends if the topic gains a partition."""
        topic, told_at = next(iter(self._consumer.assignment())).topic, time.monotonic()
        yield b"retry: 1000\n" + self._event(b"position", b"{}")
        while len(self._consumer.partitions_for_topic(topic) or ()) <= len(self._places):
            events = []
            fetched = await self._consumer.getmany(timeout_ms=1000, max_records=_BATCH)
            for record in (record for records in fetched.values() for record in records):
                self._places[record.partition] = record.offset + 1
                if self._wanted.takes(record):
                    events.append(self._event(b"change", b" ".join(record.value.splitlines())))
            if events or time.monotonic() > told_at + _QUIET_SECONDS:
                yield b"".join(events) or self._event(b"position", b"{}")
                told_at = time.monotonic()
            await asyncio.sleep(0)  # A backlog must not keep other requests waiting.

    def _event(self, kind: bytes, data: bytes) -> bytes:
        place = f"{self._wanted.name}:{'.'.join(map(str, self._places))}"
        return b"id: %b\nevent: %b\ndata: %b\n\n" % (place.encode(), kind, data)


@asynccontextmanager
async def changes(context: Context, wanted: Wanted, last_id: str | None) -> AsyncIterator[Changes]:
    kind = await feed_types.get(context.pool, wanted.feed_type)
    tables = [table.name for table in kind.root().walk()]
    for name in (name for name in wanted.tables if name not in tables):
        raise Invalid(f'{kind.name} has no table "{name}"; {advice(name, tables)}')
    resumed = _places_in(last_id, wanted) if last_id else None
    if _room.locked():
        raise TooMany(f"at most {MAX_STREAMS} streams can be open; read the Kafka topic instead")
    topic = (context.topics.golden if wanted.golden else context.topics.normalized)(kind.name)
    async with _room, AsyncExitStack() as stack:
        async with asyncio.timeout(_KAFKA_SECONDS):
            partitions = await _partitions(context, topic)
            consumer = await stack.enter_async_context(clients.consumer(context.settings))
            consumer.assign(partitions)
            ends = await consumer.end_offsets(partitions)
        places = _start([ends[at] for at in partitions], resumed, wanted)
        for at, offset in zip(partitions, places, strict=True):
            consumer.seek(at, offset)
        yield Changes(consumer, wanted, places)


async def _partitions(context: Context, topic: str) -> list[TopicPartition]:
    # Asking for a topic by name would create it, on a broker that allows that.
    for found in await context.admin.describe_topics():
        if found["topic"] == topic:
            return [TopicPartition(topic, number) for number in range(len(found["partitions"]))]
    raise NotFound(f"there is no topic {topic}, so there are no such changes yet")


def _places_in(event_id: str, wanted: Wanted) -> list[int]:
    name, _, places = event_id.partition(":")
    if name != wanted.name or not re.fullmatch(r"[0-9]{1,18}(\.[0-9]{1,18})*", places):
        raise Invalid("Last-Event-ID is not the id of an event of this stream")
    return list(map(int, places.split(".")))


def _start(ends: list[int], resumed: list[int] | None, wanted: Wanted) -> list[int]:
    if resumed is None:
        return [0] * len(ends) if wanted.from_start else ends
    places = resumed + [0] * (len(ends) - len(resumed))
    if len(places) > len(ends) or any(at > end for at, end in zip(places, ends, strict=True)):
        raise Conflict("Last-Event-ID lies beyond the topic's end; start again without it")
    return places


class EventStream(Response):
    """Lasts until the client leaves or stalls, its key ends, or the service stops."""

    media_type = "text/event-stream"

    def __init__(self, context: Context, key: str, source: Changes, status_code: int = 200) -> None:
        self._context, self._key, self._source = context, key, source
        self.status_code, self.background = status_code, None
        self.init_headers({"Cache-Control": "no-store", "X-Accel-Buffering": "no"})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        endings = (self._pump(send), self._key_ends(), _leaves(receive), runner.stopping.wait())
        tasks = [asyncio.create_task(ending) for ending in endings]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
        try:
            for task in done:
                task.result()
            async with asyncio.timeout(1):
                await send({"type": "http.response.body"})
        except TRANSIENT_ERRORS as error:
            log.info("an event stream has broken off, for its client to resume: %r", error)

    async def _pump(self, send: Send) -> None:
        async for events in self._source.events():
            # The server's `send` waits while the client's socket is full.
            async with asyncio.timeout(_STALL_SECONDS):
                await send({"type": "http.response.body", "body": events, "more_body": True})

    async def _key_ends(self) -> None:
        with suppress(HTTPException):
            while await identify(self._context, self._key):  # noqa: ASYNC110
                await asyncio.sleep(_KEY_SECONDS)


async def _leaves(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
