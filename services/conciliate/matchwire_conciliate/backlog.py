"""The roots that wait to be conciliated. It lies in PostgreSQL, so any replica can go on."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple

from matchwire.postgres.database import Connection
from matchwire_conciliate import sql

SQL = sql.named("backlog")

# A turn is kept short, since a goal may be waiting behind it.
MOST_ROOTS = 200
_MOST_RECORDS = 2500


class Batch(NamedTuple):
    members: set[str]
    forced: set[str]
    """Those to link anew even if their provider has changed nothing."""
    alarms: set[str]
    """Golden ids."""


async def add(connection: Connection, feed_type: str, records: Mapping[str, int]) -> None:
    """`records` has each changed root, with the number of its changes."""
    await sql.for_rows(connection, SQL["add"], records.items(), feed_type)


async def follow_up(connection: Connection, feed_types: list[str], names: Collection[str]) -> None:
    """Passes over the names that are no root of these feed types."""
    if names:
        await connection.execute(SQL["follow_up"], feed_types, sorted(names))


async def take(connection: Connection, feed_type: str, most: int) -> Batch:
    rows = await connection.fetch(SQL["take"], feed_type, most, _MOST_RECORDS)
    due = await connection.fetch(SQL["take_alarms"], feed_type, 0 if rows and most == 1 else most)
    forced = {member for member, is_follow_up in rows if is_follow_up}
    return Batch({member for member, _ in rows}, forced, {golden_id for (golden_id,) in due})


async def set_alarms(
    connection: Connection, feed_type: str, due: Mapping[str, datetime | None]
) -> None:
    await sql.for_rows(connection, SQL["set_alarms"], due.items(), feed_type)
