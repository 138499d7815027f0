"""The fence, the tail, the pool and the drain, each against its real server."""

import asyncio
import logging
import socket
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import asyncpg
import httpx
import pytest
import uvicorn
from aiokafka import TopicPartition
from aiokafka.admin import RecordsToDelete
from aiokafka.errors import ProducerFenced

from matchwire.kafka import clients
from matchwire.kafka.fence import Fence, FencedError
from matchwire.kafka.topic_admin import TopicAdmin
from matchwire.kafka.topic_specs import TopicSpec
from matchwire.postgres import database
from matchwire.postgres.topic_reader import TopicReader
from matchwire.service import retry
from matchwire.service.settings import Settings
from matchwire.service.web import refusing_when_cut_short
from matchwire_cli.local.ports import LOOPBACK
from matchwire_notify.derive import DerivedNotification
from matchwire_notify.publisher import PartitionPublisher
from tests.chaos.proxy import Proxy
from tests.system import eventually, new_database, unique


@pytest.fixture
def settings(kafka, postgres):
    return Settings(kafka=kafka, database_url=new_database(postgres), prefix=unique("mw"))


@pytest.fixture
async def place(settings):
    async with clients.admin(settings) as admin:
        await TopicAdmin(admin, settings).create([TopicSpec(settings.prefix, 1, {})])
    return TopicPartition(settings.prefix, 0)


@asynccontextmanager
async def owner(settings, place):
    async with clients.producer(settings) as producer:
        fence = Fence(producer, place.topic, [place])
        await fence.claim()

        async def write(*values):
            for value in values:
                await (await clients.send(producer, place.topic, value, partition=0))

        yield fence, write


async def values_in(settings, place):
    async with clients.consumer(settings) as reader:
        batches = clients.read_range(reader, place, 0, await clients.end_offset(reader, place))
        return [record.value async for records in batches for record in records]


async def test_the_broker_refuses_a_former_owner_before_its_successor_has_written(settings, place):
    async with owner(settings, place) as (former_fence, former_write):
        await former_write(b"1")
        await former_fence.renew()
        await former_write(b"2")
        async with owner(settings, place) as (_, write):
            with pytest.raises(ProducerFenced):
                await former_write(b"stale")
            with pytest.raises(FencedError):
                await former_fence.renew()
            await write(b"3")
    assert await values_in(settings, place) == [b"1", b"2", b"3"]


async def test_a_tail_follows_the_database_past_markers_and_reports_a_lost_offset(
    settings, place, caplog
):
    async def position_is(offset):
        async def look():
            return await pool.fetchval("SELECT next_offset FROM matchwire.position") == offset

        await eventually(look, f"the position {offset}")

    async def load(records):
        async with database.transaction(pool) as connection:
            await tail.advance(connection, records[-1])
            await connection.executemany(
                "INSERT INTO got VALUES ($1)", [(r.value,) for r in records]
            )

    async with database.pool(settings) as pool, owner(settings, place) as (fence, write):
        async with pool.acquire() as connection:
            await database.migrate(connection)
        await pool.execute("CREATE TABLE got (value bytea)")
        await write(b"expired", b"1", b"2")
        async with clients.admin(settings) as admin:
            await admin.delete_records({place: RecordsToDelete(before_offset=1)})
        tail = TopicReader(settings, pool, "test", place.topic)
        running = asyncio.create_task(tail.run(load))
        await position_is(3)
        # As after a failover to a replica that lacks the last commit.
        await pool.execute(
            "UPDATE matchwire.position SET next_offset = 2; DELETE FROM got WHERE value = '2'"
        )
        await write(b"3")
        await fence.renew()
        await position_is(5)
        running.cancel()
        await asyncio.wait([running])
        assert sorted(value for (value,) in await pool.fetch("TABLE got")) == [b"1", b"2", b"3"]
    errors = [
        r.getMessage()
        for r in caplog.records
        if (r.name, r.levelno) == ("matchwire.kafka.clients", logging.ERROR)
    ]
    assert errors == [f"offset 0 of {place.topic}[0] is gone: 1 records expired unread"]


async def test_a_query_to_a_server_that_is_cut_off_ends_and_the_pool_recovers(postgres):
    port = urlsplit(postgres).port
    async with Proxy(lambda: [port]) as network:
        url = postgres.replace(f":{port}/", f":{network.port}/")
        async with database.pool(Settings(database_url=url, session_timeout_seconds=1)) as pool:
            await pool.execute("SELECT")
            network.cut()
            with pytest.raises((asyncpg.InterfaceError, asyncpg.PostgresConnectionError)):
                await pool.execute("SELECT")
            assert "PostgreSQL" in retry.unavailable_dependencies.values()
            network.reconnect()
            assert await retry.retry_forever(lambda: pool.fetchval("SELECT 1"), "it") == 1


async def test_a_consumer_can_be_closed_straight_after_its_last_read(settings, place):
    async with owner(settings, place) as (_, write):
        await write(b"1")
    async with asyncio.timeout(60):
        for _ in range(5):
            assert await values_in(settings, place) == [b"1"]


async def test_a_request_that_outlasts_the_drain_is_told_to_come_again():
    async def stuck(*_):
        server.should_exit = True
        await asyncio.Event().wait()

    options = {"lifespan": "off", "log_config": None, "timeout_graceful_shutdown": 0}
    server = uvicorn.Server(uvicorn.Config(refusing_when_cut_short(stuck), **options))
    with socket.create_server((LOOPBACK, 0)) as listener:
        url = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        async with httpx.AsyncClient(trust_env=False, timeout=60) as client:
            answer, _ = await asyncio.gather(client.post(url), server.serve([listener]))
    assert (answer.status_code, answer.headers["retry-after"]) == (503, "5")


async def test_two_publishers_that_claim_at_once_write_each_notification_once(kafka):
    settings = Settings(kafka=kafka, prefix=unique("mw"))
    at = TopicPartition(f"{settings.prefix}.notifications.match", 0)
    async with clients.admin(settings) as admin:
        await TopicAdmin(admin, settings).create([TopicSpec(at.topic, 1, {})])
    made = [
        DerivedNotification(n, n, "match.started", "match", n, None, [], n.encode()) for n in "abc"
    ]
    rivals = [PartitionPublisher(settings, "match", 0) for _ in range(2)]
    for count in (1, 2, 3):
        await asyncio.gather(*(rival.publish(made[:count]) for rival in rivals))
    for rival in rivals:
        await rival._clients.aclose()
    async with clients.consumer(settings) as reader:
        batches = clients.read_range(reader, at, 0, await clients.end_offset(reader, at))
        assert [record.value async for batch in batches for record in batch] == [b"a", b"b", b"c"]
