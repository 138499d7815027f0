"""Processes the backlog in batches, each in one transaction.

Replicas compose known matches side by side. What changes identities has the golden lock alone.
"""

import asyncio
import logging
import math
import time
from collections import defaultdict

import asyncpg
from asyncpg import Record

from matchwire.golden.members import feed_type_of
from matchwire.postgres import database
from matchwire.postgres.database import Connection
from matchwire.service.retry import TRANSIENT_ERRORS, retry_forever
from matchwire.service.runner import wait_at_most
from matchwire_conciliate import backlog, questions, schema
from matchwire_conciliate.backlog import SQL, WorkBatch
from matchwire_conciliate.composer import Composer
from matchwire_conciliate.decisions import act_on_decisions
from matchwire_conciliate.questions import ConciliationQuestion
from matchwire_conciliate.sports.match_resolver import MatchResolver
from matchwire_conciliate.sports.resolver import Resolver
from matchwire_conciliate.sports.sport import Sports

log = logging.getLogger(__name__)

_IDLE_SECONDS = 0.25
_LIVE_SECONDS = 10
_WAREHOUSE_SECONDS = 2


class BacklogWorker:
    def __init__(self, pool: database.Pool) -> None:
        self._pool = pool
        self.has_work, self.has_written = asyncio.Event(), asyncio.Event()
        self._composers: dict[str, Composer] = {}
        self._sports: Sports
        self._composers_built_from: object = None
        self._served_at: dict[str, float] = defaultdict(float)
        self._max_roots = backlog.MAX_ROOTS
        self._shared_at = self._warehouse_at = -math.inf

    async def run(self) -> None:
        while True:
            self.has_work.clear()
            if await retry_forever(self.process_batch, "PostgreSQL"):
                self.has_written.set()
            else:
                await wait_at_most(self.has_work, _IDLE_SECONDS)

    async def process_batch(self) -> bool:
        """Returns True once a batch has committed, and False if there is nothing for it.

        A root that fails goes to review. Raises only if PostgreSQL is unavailable.
        """
        pending = await self._pool.fetch(SQL["pending_work"])
        if any(row["awaits_upgrade"] for row in pending) or not any(map(_needs_work, pending)):
            return False
        if (name := self._next_in(pending)) and self._can_share(pending, name):
            try:
                return await self._process_shared(name)
            except Exception as error:
                # Any other failure comes again below, where its root is found.
                if isinstance(error, TRANSIENT_ERRORS):
                    raise
        await self._process_alone()
        return True

    def _next_in(self, pending: list[Record]) -> str | None:
        waiting = {row["name"]: row["urgency"] for row in pending if row["urgency"] is not None}
        return min(waiting, key=lambda name: (waiting[name], self._served_at[name]), default=None)

    def _can_share(self, pending: list[Record], name: str) -> bool:
        return (
            _definitions(pending) == self._composers_built_from
            and _is_migrated(pending)
            and not pending[0]["has_decisions"]
            and self._max_roots == backlog.MAX_ROOTS
            and any(
                row["name"] == name and (row["urgency"] == 0 or row["has_warehouse_work"])
                for row in pending
            )
            and self._composers[name].is_shared_by_replicas
        )

    async def _process_shared(self, name: str) -> bool:
        async with database.transaction(self._pool) as connection:
            await connection.execute(SQL["lock"], True)
            pending = await connection.fetch(SQL["pending_work"])
            if not self._can_share(pending, name):
                return True
            self._served_at[name] = self._shared_at = time.monotonic()
            if self._is_warehouse_next(pending, name):
                self._warehouse_at = time.monotonic()
                if golden_ids := await backlog.take_for_warehouse(connection, name):
                    await self._composers[name].update_warehouse(connection, golden_ids)
                    return True
            batch = await backlog.claim(connection, name)
            if batch.claimed:
                await questions.keep(connection, questions.FAILURE, name, batch.members, [])
                await self._composers[name].conciliate(connection, batch)
        return bool(batch.claimed)

    def _is_warehouse_next(self, pending: list[Record], name: str) -> bool:
        """It gives way to live changes, but must not starve."""
        [row] = (each for each in pending if each["name"] == name)
        is_due = row["urgency"] != 0 or time.monotonic() > self._warehouse_at + _WAREHOUSE_SECONDS
        return bool(row["has_warehouse_work"] and is_due)

    async def _process_alone(self) -> None:
        async with database.transaction(self._pool) as connection:
            await connection.execute(SQL["lock"], False)
            pending = await connection.fetch(SQL["pending_work"])
            state = _definitions(pending)
            is_migrated = _is_migrated(pending)
            if state != self._composers_built_from or not is_migrated:
                self._composers, self._sports = await schema.load_composers(connection)
                self._composers_built_from = state
            if not is_migrated:
                return  # Commit now, to release the migration's table locks.
            if pending[0]["has_decisions"]:
                await self._apply_decisions(connection)
            if name := self._next_in(pending):
                self._served_at[name] = time.monotonic()
                await self._conciliate(connection, name)

    async def _apply_decisions(self, connection: Connection) -> None:
        await act_on_decisions(connection)
        ruled: dict[str, set[str]] = defaultdict(set)
        for kind, member in await connection.fetch(SQL["take_ruled"]):
            ruled[kind].add(member)
        for kind, names in ruled.items():
            if sport := self._sports.of_kind(kind):
                is_two_sided = sport.roles.record == "two_sided"
                resolver = (MatchResolver if is_two_sided else Resolver)(connection, sport)
                await resolver.apply_rulings(kind, names)
                await resolver.follow_up()
            else:
                await self._composers[feed_type_of(kind)].apply_rulings(connection, kind, names)

    async def _conciliate(self, connection: Connection, feed_type: str) -> None:
        """Bisects a failing batch until the root at fault can go to review alone."""
        await connection.execute("SAVEPOINT before_batch")
        is_live = time.monotonic() < self._shared_at + _LIVE_SECONDS
        batch = await backlog.take(connection, feed_type, self._max_roots, is_beside_live=is_live)
        try:
            await self._composers[feed_type].conciliate(connection, batch)
            await connection.execute("SET CONSTRAINTS ALL IMMEDIATE")
        except Exception as error:
            # An outage, or a missing table or privilege, is no fault of a root.
            if isinstance(error, (*TRANSIENT_ERRORS, asyncpg.SyntaxOrAccessError)):
                raise
            await connection.execute("ROLLBACK TO before_batch")
            if self._max_roots > 1:
                self._max_roots = (
                    min(self._max_roots, len(batch.members) + len(batch.timers)) // 2 or 1
                )
                return
            log.exception("cannot conciliate %s of %s", batch, feed_type)
            await _hold(connection, feed_type, await backlog.take(connection, feed_type, 1), error)
        else:
            await questions.keep(connection, questions.FAILURE, feed_type, batch.members, [])
            self._max_roots = min(2 * self._max_roots, backlog.MAX_ROOTS)


def _definitions(pending: list[Record]) -> object:
    return [tuple(row)[:4] for row in pending]


def _is_migrated(pending: list[Record]) -> bool:
    return all(row["version"] == row["migrated_version"] for row in pending)


def _needs_work(row: Record) -> bool:
    return (
        row["version"] != row["migrated_version"]
        or row["urgency"] is not None
        or row["has_decisions"]
    )


async def _hold(connection: Connection, feed_type: str, batch: WorkBatch, error: Exception) -> None:
    for member in batch.members:
        message = (
            f"Matchwire failed to conciliate the {feed_type} {member} ({type(error).__name__}; the "
            "log has the cause), so its golden record is out of date. Accept tries again."
        )
        question = ConciliationQuestion(
            feed_type, member, member, message, {"error": type(error).__name__}
        )
        await questions.keep(connection, questions.FAILURE, feed_type, [member], [question])
