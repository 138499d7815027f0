"""The transactional outbox: golden change records commit together with their rows."""

from collections.abc import Iterable

from matchwire.postgres.database import Connection
from matchwire_conciliate import sql

SQL = sql.named("outbox")

PROVIDER = "golden"
"""In a golden change record, where others have their provider."""


async def reserve(connection: Connection, count: int) -> int:
    """The first of `count` versions. Hold the writing lock, so that they rise in commit order."""
    first: int = await connection.fetchval(SQL["reserve"], count)
    return first


async def add(
    connection: Connection, feed_type: str, entries: Iterable[tuple[int, str, bytes, bytes]]
) -> None:
    """Each is a version, a golden id, and a change record's key and value."""
    await sql.for_rows(connection, SQL["add"], entries, feed_type)
