"""The engine, the sink's writer and conciliation in one process, on real PostgreSQL."""

import secrets
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from urllib.parse import urlsplit

import asyncpg
from pydantic import SecretStr

from matchwire.cdc.clocks import document_version
from matchwire.cdc.differ import Arrival
from matchwire.cdc.state import MemoryState
from matchwire.engine.apply import apply_bytes
from matchwire.feedtypes import FeedType, built_in_feed_types, on_demand_names, root_table
from matchwire.messages.change_records import change_messages
from matchwire.postgres import database
from matchwire.postgres.table_schema import migrate_tables
from matchwire.rules import Mapper, Problem
from matchwire.service.settings import Settings
from matchwire_conciliate import backlog
from matchwire_conciliate.change_consumer import queued_changes
from matchwire_conciliate.worker import BacklogWorker
from matchwire_sink.values import ChangeValue, decode_change
from matchwire_sink.writer import TableWriter

_TEMPLATE = f"identity_template_{secrets.token_hex(4)}"
_DECLARE = "INSERT INTO matchwire.feed_type (name, definition, record_role) VALUES ($1, $2, $3)"


class Rig:
    def __init__(self, pool: database.Pool) -> None:
        self.pool, self.worker = pool, BacklogWorker(pool)
        self._states: dict[tuple[str, str], MemoryState] = defaultdict(MemoryState)
        self._offset = 0

    async def define(self, feed_type: FeedType) -> None:
        async with database.transaction(self.pool) as connection:
            await connection.execute(
                """INSERT INTO matchwire.feed_type AS old
                (name, definition, record_role, partitions) VALUES ($1, $2, $3, 1)
                ON CONFLICT (name) DO UPDATE
                SET definition = $2, record_role = $3, partitions = 1, version = old.version + 1""",
                *(feed_type.name, feed_type.as_written(), feed_type.record_role),
            )
            await migrate_tables(connection, root_table(feed_type))

    async def store(
        self, mapper: Mapper, document: bytes, provider: str = "", *, is_rerun: bool = False
    ) -> list[Problem]:
        """Writes a document's changes to `feed` and `history`, and puts them in the backlog."""
        bundle = mapper.bundle.model_copy(update={"provider": provider or mapper.bundle.provider})
        self._offset, now, root = self._offset + 1, time.time_ns() // 1000, mapper.root
        arrival = Arrival(now, document_version(0, self._offset, 1), False)
        state = self._states[bundle.provider, root.name]
        _, difference = apply_bytes(mapper, document, None, state, arrival)
        by_table: dict[str, list[ChangeValue]] = defaultdict(list)
        messages = change_messages(
            difference.changes, bundle, str(self._offset), now // 1000, is_rerun=is_rerun
        )
        for change in (decode_change(message.value) for message in messages):
            by_table[change.source.table].append(change)
        queued = queued_changes((message.root, message.value) for message in messages)
        async with database.transaction(self.pool) as connection:
            for table in (table for table in root.walk() if table.name in by_table):
                await TableWriter(table).write(connection, by_table[table.name])
            await backlog.add(connection, root.name, queued)
        return difference.problems

    async def settle(self) -> None:
        while await self.worker.process_batch():
            pass

    async def groups(self, kind: str) -> set[frozenset[tuple[str, str]]]:
        """The providers and ids that each golden id joins."""
        query = """SELECT array_agg(ARRAY[provider, provider_id]) FROM golden.xref
            WHERE kind = $1 GROUP BY golden_id"""
        return {frozenset(map(tuple, each)) for (each,) in await self.pool.fetch(query, kind)}


def _pool(postgres: str, name: str) -> AbstractAsyncContextManager[database.Pool]:
    url = urlsplit(postgres)._replace(path=f"/{name}").geturl()
    return database.pool(Settings(database_url=SecretStr(url)), size=2)


async def _template(owner: asyncpg.Connection, postgres: str) -> str:
    """A migrated database, made once by each process, since a copy is much quicker."""
    if not await owner.fetchval("SELECT true FROM pg_database WHERE datname = $1", _TEMPLATE):
        await owner.execute(f"CREATE DATABASE {_TEMPLATE}")
        async with _pool(postgres, _TEMPLATE) as pool:
            async with pool.acquire() as connection:
                await database.migrate(connection)
            rig = Rig(pool)
            for name, feed_type in built_in_feed_types().items():
                if name in on_demand_names():
                    await pool.execute(
                        _DECLARE, name, feed_type.as_written(), feed_type.record_role
                    )
                else:
                    await rig.define(feed_type)
            await rig.settle()
    return _TEMPLATE


@asynccontextmanager
async def new_rig(postgres: str) -> AsyncIterator[Rig]:
    """In a database of its own, which is dropped afterwards."""
    name, owner = f"identity_{secrets.token_hex(4)}", await asyncpg.connect(postgres)
    try:
        await owner.execute(f"CREATE DATABASE {name} TEMPLATE {await _template(owner, postgres)}")
        async with _pool(postgres, name) as pool:
            yield Rig(pool)
    finally:
        await owner.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
        await owner.close()
