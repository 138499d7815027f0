"""The queue of roots to conciliate. It is in PostgreSQL, so any replica can take over."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple

from matchwire.postgres.database import Connection
from matchwire_conciliate import sql

SQL = sql.named("backlog")

# Batches are small, since a goal may be waiting behind it.
MAX_ROOTS = 200
_MAX_RECORDS = 2500


class WorkBatch(NamedTuple):
    members: set[str]
    forced: set[str]
    """Those to resolve again even if their provider has changed nothing."""
    timers: set[str]
    """The golden ids whose timers are due."""


async def add(connection: Connection, feed_type: str, records: Mapping[str, int]) -> None:
    """`records` has each changed root, with the number of its changes."""
    await sql.for_rows(connection, SQL["add"], records.items(), feed_type)


async def follow_up(connection: Connection, feed_types: list[str], names: Collection[str]) -> None:
    """Skips the names that are no root of these feed types."""
    if names:
        await connection.execute(SQL["follow_up"], feed_types, sorted(names))


async def take(connection: Connection, feed_type: str, most: int) -> WorkBatch:
    rows = await connection.fetch(SQL["take"], feed_type, most, _MAX_RECORDS)
    due = await connection.fetch(SQL["take_timers"], feed_type, 0 if rows and most == 1 else most)
    forced = {member for member, is_follow_up in rows if is_follow_up}
    return WorkBatch({member for member, _ in rows}, forced, {golden_id for (golden_id,) in due})


async def set_timers(
    connection: Connection, feed_type: str, due: Mapping[str, datetime | None]
) -> None:
    await sql.for_rows(connection, SQL["set_timers"], due.items(), feed_type)
