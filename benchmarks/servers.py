"""Kafka and PostgreSQL for a benchmark: local ones, unless BENCH_KAFKA or BENCH_POSTGRES is set."""

import asyncio
import os
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import asyncpg
import psutil

from benchmarks.measure import listener
from matchwire.kafka.clients import admin
from matchwire.kafka.topic_admin import TopicAdmin
from matchwire.kafka.topic_specs import TopicSpec
from matchwire.service.settings import Settings
from matchwire_cli.local.kafka import LocalKafka
from matchwire_cli.local.postgres import LocalPostgres
from tests.system import User, running_system, user_of


@contextmanager
def kafka_server() -> Iterator[str]:
    """Its bootstrap servers."""
    if given := os.environ.get("BENCH_KAFKA"):
        yield given
        return
    with tempfile.TemporaryDirectory() as folder, LocalKafka(Path(folder)) as server:
        yield server.bootstrap_servers


@contextmanager
def postgres_server() -> Iterator[str]:
    """A superuser's URL. A benchmark makes a database of its own there."""
    if given := os.environ.get("BENCH_POSTGRES"):
        yield given
        return
    with tempfile.TemporaryDirectory() as folder, LocalPostgres(Path(folder)) as server:
        yield server.url


@asynccontextmanager
async def running(kafka: str, postgres: str, **options: object) -> AsyncIterator[User]:
    """The services from ingest to sink, with a database and topics of their own."""
    # A benchmark pauses a service while it fills its topic, and the group must not drop it.
    options = {"session_timeout_seconds": 40, "push_rate": 100_000} | options
    with (
        tempfile.TemporaryDirectory() as folder,
        running_system(kafka, postgres, Path(folder), **options) as stack,
    ):
        async with user_of(stack) as user:
            yield user


def processes_of(user: User) -> dict[str, psutil.Process]:
    services = {name: listener(service.url) for name, service in user.stack.services.items()}
    database = user.stack.env["MATCHWIRE_DATABASE_URL"]
    return services | {"Kafka": listener(user.kafka), "PostgreSQL": listener(database)}


@contextmanager
def paused(process: psutil.Process) -> Iterator[None]:
    process.suspend()
    try:
        yield
    finally:
        process.resume()


async def wal_position(database: asyncpg.Pool | asyncpg.Connection) -> int:
    return await database.fetchval("SELECT (pg_current_wal_insert_lsn() - '0/0')::bigint")


async def until(database: asyncpg.Pool | asyncpg.Connection, condition: str) -> None:
    async with asyncio.timeout(600):
        while not await database.fetchval(f"SELECT {condition}"):  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def create_topic(kafka: str, name: str) -> None:
    settings = Settings(kafka=kafka, kafka_replicas=1)
    async with admin(settings) as client:
        await TopicAdmin(client, settings).create([TopicSpec(name, 1, {})])
