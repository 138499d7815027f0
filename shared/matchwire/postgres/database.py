"""PostgreSQL connections, named queries and migrations."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, nullcontext, suppress
from importlib.resources import files
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar
from weakref import WeakSet

import asyncpg
import orjson

from matchwire.postgres.urls import read_url
from matchwire.service.retry import TRANSIENT_ERRORS, retry_forever, unavailable_dependencies
from matchwire.service.settings import Settings

log = logging.getLogger(__name__)
T = TypeVar("T")

_MIGRATIONS = files(__package__).joinpath("migrations")
_MIGRATION_SECONDS = 3600
_SET_ALL = (
    "SELECT set_config(name, value, false) FROM unnest($1::text[], $2::text[]) s (name, value)"
)

ROW_ERRORS = (
    asyncpg.DataError,
    asyncpg.IntegrityConstraintViolationError,
    asyncpg.ProgramLimitExceededError,
    asyncpg.PLPGSQLError,  # A user's trigger has raised it.
)
"""The permanent errors that a row's data causes, so that other rows can still be written."""

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.Connection[Any] | asyncpg.pool.PoolConnectionProxy[Any]
    Pool: TypeAlias = asyncpg.Pool[Any]
else:
    Connection, Pool = asyncpg.Connection, asyncpg.Pool


class NewerDatabaseError(Exception):
    """The database has been migrated by a later release."""


async def _prepare(connection: Connection) -> None:
    await connection.set_type_codec(
        "json", schema="pg_catalog", encoder=orjson.dumps, decoder=orjson.loads, format="binary"
    )


async def _keep_session(_: Connection) -> None:
    """No query leaves anything in its session, so the round trip that resets one is saved."""


@asynccontextmanager
async def pool(settings: Settings, size: int = 10) -> AsyncIterator[Pool]:
    address, opened = read_url(settings.need("database_url")), WeakSet[Connection]()
    # A frozen process must not hold its locks against its successor.
    session = address.session_settings | {
        "idle_in_transaction_session_timeout": "20s",
        "jit": "off",
    }
    for name in address.unenforced:
        log.warning("the database URL's %s is not enforced; rely on sslmode=verify-full", name)

    async def prepare(connection: Connection) -> None:
        opened.add(connection)
        await _prepare(connection)
        await connection.execute(_SET_ALL, list(session), list(session.values()))

    async def connect() -> Pool:
        return await asyncpg.create_pool(
            address.url,
            min_size=1,
            max_size=size,
            init=prepare,
            reset=_keep_session,
            timeout=address.connect_seconds,
            command_timeout=60,
        )

    connections = await retry_forever(connect, "PostgreSQL")
    monitor = asyncio.create_task(
        _monitor_server(address.url, connections, opened, settings.session_timeout_seconds)
    )
    try:
        yield connections
    finally:
        monitor.cancel()
        connections.terminate()


async def _monitor_server(
    url: str, connections: Pool, opened: WeakSet[Connection], timeout_seconds: float
) -> None:
    """Ends the queries to a server that has stopped answering, which would hang otherwise."""
    token, was_read_only = object(), False
    probe: asyncpg.Connection[Any] | None = None
    try:
        while True:
            try:
                probe = probe or await _with_timeout(asyncpg.connect(url), timeout_seconds)
                answer = await _with_timeout(
                    probe.fetchval("SHOW transaction_read_only"), timeout_seconds
                )
                unavailable_dependencies.pop(token, None)
                # After a failover, sessions would stay with the server that is a standby now.
                if was_read_only or answer == "on":
                    await connections.expire_connections()
                if was_read_only := answer == "on":
                    probe.terminate()
                    probe = None
            except (*TRANSIENT_ERRORS, asyncpg.PostgresError) as error:
                if token not in unavailable_dependencies:
                    log.warning("PostgreSQL does not answer: %s: %s", type(error).__name__, error)
                unavailable_dependencies[token] = "PostgreSQL"
                silent = list(opened) if isinstance(error, TimeoutError) else []
                for connection in filter(None, (probe, *silent)):
                    connection.terminate()
                probe = None
            await asyncio.sleep(1)
    finally:
        unavailable_dependencies.pop(token, None)
        if probe:
            probe.terminate()


async def _with_timeout(call: Coroutine[Any, Any, T], timeout_seconds: float) -> T:
    """Waits in steps, so that a pause of this process is not taken for the server's silence."""
    task = asyncio.create_task(call)
    try:
        for _ in range(10):
            if (await asyncio.wait([task], timeout=timeout_seconds / 10))[0]:
                return task.result()
        raise TimeoutError(f"silent for {timeout_seconds:g} s")
    finally:
        task.cancel()


@asynccontextmanager
async def transaction(db: Pool | Connection) -> AsyncIterator[Connection]:
    """Within a connection's transaction, it is a savepoint."""
    taken = db.acquire() if isinstance(db, asyncpg.Pool) else nullcontext(db)
    async with taken as connection, connection.transaction():
        yield connection


@asynccontextmanager
async def read_snapshot(connections: Pool) -> AsyncIterator[Connection]:
    """A transaction whose queries all see the same commits."""
    async with (
        connections.acquire() as connection,
        connection.transaction(isolation="repeatable_read", readonly=True),
    ):
        yield connection


def queries(package: str | None, file: str) -> dict[str, str]:
    """The statements of a .sql file, each under a line `-- name: ...`."""
    text = files(package or "matchwire").joinpath(file).read_text(encoding="utf-8")
    parts = re.split(r"^-- name: (\w+)$", text, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _migration_names() -> list[str]:
    return sorted(file.name for file in _MIGRATIONS.iterdir() if file.name.endswith(".sql"))


async def wait_for_migrations(connections: Pool) -> None:
    """Returns once rules-api or `matchwire migrate` has applied all of this release's."""
    query = "SELECT count(*) FROM matchwire.migration WHERE name = ANY($1)"
    known = _migration_names()

    async def check() -> None:
        with suppress(asyncpg.UndefinedTableError):
            if await connections.fetchval(query, known) == len(known):
                return
        raise TimeoutError("rules-api or `matchwire migrate` has not applied them yet")

    await retry_forever(check, "the database's migrations")


async def migrate(connection: Connection) -> None:
    """Applies the migrations that the database lacks, all or none. Safe to run side by side."""
    known = _migration_names()
    async with connection.transaction():
        await connection.execute(
            """
            SELECT pg_advisory_xact_lock(hashtext('matchwire.migration'));
            CREATE SCHEMA IF NOT EXISTS matchwire;
            CREATE TABLE IF NOT EXISTS matchwire.migration (
                name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())
            """
        )
        applied = {row["name"] for row in await connection.fetch("TABLE matchwire.migration")}
        if later := sorted(applied - set(known)):
            raise NewerDatabaseError(
                f"the database has the migration {later[0]}; upgrade Matchwire"
            )
        for name in (name for name in known if name not in applied):
            script = _MIGRATIONS.joinpath(name).read_text(encoding="utf-8")
            await connection.execute(script, timeout=_MIGRATION_SECONDS)
            await connection.execute("INSERT INTO matchwire.migration (name) VALUES ($1)", name)
