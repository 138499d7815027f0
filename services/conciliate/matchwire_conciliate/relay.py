"""Relays the outbox to the golden topics. One replica leads at a time."""

import asyncio
import time
import zlib
from contextlib import suppress

import asyncpg
from aiokafka import AIOKafkaProducer, TopicPartition
from asyncpg import Record

from matchwire import exact_json
from matchwire.golden.position import position_text, timestamp_ms
from matchwire.kafka import clients
from matchwire.kafka.fence import RENEWAL_SECONDS, Fence
from matchwire.kafka.topic_admin import TopicAdmin
from matchwire.kafka.topics import Topics
from matchwire.messages.change_records import VERSION_HEADER, change_headers, tombstone_headers
from matchwire.postgres import database
from matchwire.service.retry import retry_forever
from matchwire.service.runner import wait_at_most
from matchwire.service.settings import Settings
from matchwire_conciliate import sql
from matchwire_conciliate.outbox import PROVIDER, SQL

_POLL_SECONDS = 0.1


async def make_topics(settings: Settings, partitions: dict[str, int]) -> None:
    async with clients.admin(settings) as admin:
        maker = TopicAdmin(admin, settings)
        await maker.ensure([maker.specs.golden(*each) for each in partitions.items()])


class OutboxRelay:
    """Each change reaches its topic once and in order, whichever replica dies or freezes."""

    def __init__(self, settings: Settings, pool: database.Pool, has_written: asyncio.Event) -> None:
        self._settings, self._pool, self._has_written = settings, pool, has_written
        self._topics = Topics(settings.prefix)

    async def run(self) -> None:
        while True:
            # An attempt that works does not return, so it must not count against readiness.
            await retry_forever(self._try_to_lead, "PostgreSQL", affects_readiness=False)
            await asyncio.sleep(2 * _POLL_SECONDS)

    async def _try_to_lead(self) -> None:
        """Takes a session lock, which PostgreSQL releases if this process freezes."""
        async with self._pool.acquire() as session:
            if not await session.fetchval(SQL["try_to_lead"]):
                return
            timeout, leading = (
                self._settings.session_timeout_seconds,
                asyncio.create_task(self._lead()),
            )
            try:
                while not leading.done():
                    await session.execute(SQL["set_idle_timeout"], str(int(1000 * timeout)))
                    await asyncio.wait([leading], timeout=timeout / 10)
                leading.result()
            finally:
                leading.cancel()
                with suppress(asyncpg.InterfaceError):
                    session.terminate()

    async def _lead(self) -> None:
        """Returns to claim the fence again: for a new feed type, or before it expires."""
        partitions = dict(await self._pool.fetch(SQL["partitions"]))
        if not partitions:
            return
        places = {
            (name, number): TopicPartition(self._topics.golden(name), number)
            for name, count in partitions.items()
            for number in range(count)
        }
        await make_topics(self._settings, partitions)
        async with clients.producer(self._settings) as producer:
            await Fence(producer, self._topics.group("golden"), list(places.values())).claim()
            await self._drop_delivered(places)
            renewal = time.monotonic() + RENEWAL_SECONDS
            while time.monotonic() < renewal:
                self._has_written.clear()
                entries = await self._pool.fetch(SQL["oldest"])
                if any(entry["feed_type"] not in partitions for entry in entries):
                    return
                if entries:
                    await self._send(producer, entries, partitions)
                else:
                    await wait_at_most(self._has_written, _POLL_SECONDS)

    async def _drop_delivered(self, places: dict[tuple[str, int], TopicPartition]) -> None:
        """A former leader may have sent entries and died before deleting them."""
        noted = {(name, number): at for name, number, at in await self._pool.fetch(SQL["noted"])}
        waiting = {entry["feed_type"] for entry in await self._pool.fetch(SQL["oldest"])}
        if not waiting.intersection(name for name, _ in places):
            return
        async with clients.consumer(self._settings) as reader:
            for place, at in ((p, at) for p, at in places.items() if p[0] in waiting):
                end = await clients.end_offset(reader, at)
                async for records in clients.read_range(reader, at, noted.get(place, 0), end):
                    stated = (clients.header(record, VERSION_HEADER) for record in records)
                    await self._pool.execute(
                        SQL["drop"], [int(v) for v in stated if v and v.isdigit()]
                    )

    async def _send(
        self,
        producer: AIOKafkaProducer,
        entries: list[Record],
        partitions: dict[str, int],
    ) -> None:
        deliveries, last = [], {}
        for version, feed_type, golden_id, key, value in entries:
            root = exact_json.dumps([PROVIDER, golden_id])
            number = zlib.crc32(root) % partitions[feed_type]
            if value:
                headers = change_headers(root, key, exact_json.loads(value))
            else:
                headers = tombstone_headers(root, position_text(version))
            topic = self._topics.golden(feed_type)
            # Streams find a position by time, so this clock must not lag the database's.
            at = max(time.time_ns() // 10**6, timestamp_ms(version))
            last[feed_type, number] = delivery = await clients.send(
                producer,
                topic,
                value or None,
                key=key,
                partition=number,
                headers=headers,
                timestamp_ms=at,
            )
            deliveries.append(delivery)
        await asyncio.gather(*deliveries)
        ends = ((*place, delivery.result().offset + 1) for place, delivery in last.items())
        await sql.for_rows(self._pool, SQL["delivered"], ends, [entry[0] for entry in entries])
