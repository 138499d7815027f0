"""Drops old journal entries and decided review items. Nothing that is still held goes."""

import asyncio
from datetime import timedelta

from matchwire.postgres import database
from matchwire.postgres.database import queries
from matchwire.service.retry import retry_forever
from matchwire.service.settings import Settings
from matchwire_api.feeds import holds

SQL = queries(__package__, "retention.sql")

_PAUSE_SECONDS = 600


async def keep_sweeping(pool: database.Pool, settings: Settings) -> None:
    while True:
        await retry_forever(lambda: sweep(pool, settings), "PostgreSQL", affects_readiness=False)
        await asyncio.sleep(_PAUSE_SECONDS)


async def sweep(pool: database.Pool, settings: Settings) -> None:
    """Works in short transactions, and is safe beside other replicas."""
    # A re-run finds the retained raw documents through their journal entries.
    journal = timedelta(days=max(settings.journal_retention_days, settings.raw_retention_days))
    review = timedelta(days=settings.review_retention_days)
    while await pool.execute(SQL["outcomes"], journal) != "DELETE 0":
        pass
    while await _drop_items(pool, review):
        pass
    await pool.execute(SQL["jobs"], review)
    await pool.execute(SQL["logins"])


async def _drop_items(pool: database.Pool, age: timedelta) -> int:
    async with database.transaction(pool) as connection:
        await connection.execute(holds.SQL["lock"])
        hashes = [digest for (digest,) in await connection.fetch(SQL["review_items"], age)]
        await connection.execute(holds.SQL["release_bytes"], hashes)
    return len(hashes)
