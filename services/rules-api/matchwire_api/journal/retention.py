"""Drops old journal entries and decided review items. Nothing that is still held goes."""

from datetime import timedelta

from matchwire.postgres import database
from matchwire.postgres.database import queries
from matchwire.review import holds, items
from matchwire.service.settings import Settings
from matchwire_api.common.context import Context

SQL = queries(__package__, "retention.sql")

_PAUSE_SECONDS = 600


async def apply_retention(context: Context) -> float:
    await sweep(context.pool, context.settings)
    return _PAUSE_SECONDS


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
        await items.lock(connection)
        hashes = [digest for (digest,) in await connection.fetch(SQL["review_items"], age)]
        await connection.execute(holds.SQL["release_bytes"], hashes)
    return len(hashes)
