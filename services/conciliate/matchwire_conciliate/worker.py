"""Works off the backlog in turns. A turn is one transaction, and replicas take one at a time."""

import asyncio
import logging
import time
from collections import defaultdict

import asyncpg
from asyncpg import Record

from matchwire.golden.members import feed_type_of
from matchwire.postgres import database
from matchwire.postgres.database import Connection
from matchwire.service.retry import TRANSIENT_ERRORS, retry_forever
from matchwire.service.runner import wait_at_most
from matchwire_conciliate import backlog, layout, questions
from matchwire_conciliate.backlog import SQL, Batch
from matchwire_conciliate.composing import Composer
from matchwire_conciliate.decisions import act_on_decisions
from matchwire_conciliate.questions import Question

log = logging.getLogger(__name__)

_IDLE_SECONDS = 0.25
_REFUSALS = (
    asyncpg.DataError,
    asyncpg.IntegrityConstraintViolationError,
    asyncpg.ProgramLimitExceededError,
    asyncpg.CardinalityViolationError,
)


class Worker:
    def __init__(self, pool: database.Pool) -> None:
        self._pool = pool
        self.has_work, self.has_written = asyncio.Event(), asyncio.Event()
        self._composers: dict[str, Composer] = {}
        self._made_from: object = None
        self._served_at: dict[str, float] = defaultdict(float)
        self._most_roots = backlog.MOST_ROOTS

    async def run(self) -> None:
        while True:
            self.has_work.clear()
            if await retry_forever(self.take_turn, "PostgreSQL"):
                self.has_written.set()
            else:
                await wait_at_most(self.has_work, _IDLE_SECONDS)

    async def take_turn(self) -> bool:
        """False if there was nothing to do, or another replica is at it."""
        survey = await self._pool.fetch(SQL["survey"])
        if not any(_needs_work(row) for row in survey):
            return False
        async with database.transaction(self._pool) as connection:
            if not await connection.fetchval(SQL["try_turn"]):
                return False
            survey = await connection.fetch(SQL["survey"])
            state = [tuple(row)[:4] for row in survey]
            is_laid_out = all(row["version"] == row["laid_out"] for row in survey)
            if state != self._made_from or not is_laid_out:
                self._composers, self._made_from = await layout.composers(connection), state
            if not is_laid_out:
                return True  # The tables' locks are given up at once.
            if survey[0]["has_decisions"]:
                await self._follow_people(connection)
            waiting = {row["name"]: row["urgency"] for row in survey if row["urgency"] is not None}
            if waiting:
                name = min(waiting, key=lambda name: (waiting[name], self._served_at[name]))
                self._served_at[name] = time.monotonic()
                await self._conciliate(connection, name)
        return True

    async def _follow_people(self, connection: Connection) -> None:
        await act_on_decisions(connection)
        ruled: dict[str, set[str]] = defaultdict(set)
        for kind, member in await connection.fetch(SQL["take_ruled"]):
            ruled[kind].add(member)
        for kind, names in ruled.items():
            await self._composers[feed_type_of(kind)].see_rulings(connection, kind, names)

    async def _conciliate(self, connection: Connection, feed_type: str) -> None:
        """A batch that fails is halved until the root that causes it goes to review alone."""
        await connection.execute("SAVEPOINT untouched")
        batch = await backlog.take(connection, feed_type, self._most_roots)
        try:
            await self._composers[feed_type].conciliate(connection, batch)
            await connection.execute("SET CONSTRAINTS ALL IMMEDIATE")
        except Exception as error:
            if isinstance(error, TRANSIENT_ERRORS) and not isinstance(error, _REFUSALS):
                raise
            await connection.execute("ROLLBACK TO untouched")
            if self._most_roots > 1:
                self._most_roots = (
                    min(self._most_roots, len(batch.members) + len(batch.alarms)) // 2 or 1
                )
                return
            log.exception("cannot conciliate %s of %s", batch, feed_type)
            await _hold(connection, feed_type, await backlog.take(connection, feed_type, 1), error)
        else:
            await questions.keep(connection, questions.FAILURE, feed_type, batch.members, [])
            self._most_roots = min(2 * self._most_roots, backlog.MOST_ROOTS)


def _needs_work(row: Record) -> bool:
    return row["version"] != row["laid_out"] or row["urgency"] is not None or row["has_decisions"]


async def _hold(connection: Connection, feed_type: str, batch: Batch, error: Exception) -> None:
    for member in batch.members:
        message = (
            f"Matchwire failed to conciliate the {feed_type} {member} ({type(error).__name__}; the "
            "log has the cause), so its golden record is out of date. Accept tries again."
        )
        question = Question(feed_type, member, member, message, {"error": type(error).__name__})
        await questions.keep(connection, questions.FAILURE, feed_type, [member], [question])
