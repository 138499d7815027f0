"""The queue of roots to conciliate. It is in PostgreSQL, so any replica can take over."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import Literal, NamedTuple

from matchwire.postgres.database import Connection
from matchwire_conciliate import sql

SQL = sql.named("backlog")

# Batches are small, since a goal may be waiting behind it.
MAX_ROOTS = 200
_MAX_RECORDS = 2500

ChangeCause = Literal["document", "override", "rerun", "link", "rules", "timer"]


class Trigger(NamedTuple):
    """A reason to compose a golden record."""

    cause: ChangeCause
    document_id: str = ""
    version: str = ""
    """That of the document's last change to the provider's root."""
    user: str = ""
    """Who has made or ended an override. The queue does not keep it."""


class QueuedChange(NamedTuple):
    member: str
    records: int
    """How many of the root's records have changed."""
    trigger: Trigger


class WorkBatch(NamedTuple):
    triggers: dict[str, list[Trigger]]
    """By member."""
    forced: set[str]
    """Members to resolve again even if their provider has changed nothing."""
    timers: set[str]
    """The golden ids whose timers are due."""

    @property
    def members(self) -> set[str]:
        return set(self.triggers)

    @property
    def reruns(self) -> set[str]:
        """The members that a re-run or a rebuild has changed."""
        return {m for m, each in self.triggers.items() if any(t.cause == "rerun" for t in each)}


async def add(connection: Connection, feed_type: str, changes: Iterable[QueuedChange]) -> None:
    rows = ((member, records, *trigger[:3]) for member, records, trigger in changes)
    await sql.for_rows(connection, SQL["add"], rows, feed_type)


async def follow_up(connection: Connection, feed_types: list[str], names: Collection[str]) -> None:
    """Skips the names that are no root of these feed types."""
    if names:
        await connection.execute(SQL["follow_up"], feed_types, sorted(names))


async def take(connection: Connection, feed_type: str, most: int) -> WorkBatch:
    rows = await connection.fetch(SQL["take"], feed_type, most, _MAX_RECORDS)
    due = await connection.fetch(SQL["take_timers"], feed_type, 0 if rows and most == 1 else most)
    triggers = defaultdict(list)
    for member, _, *trigger in rows:
        triggers[member].append(Trigger(*trigger))
    forced = {row["member"] for row in rows if row["is_follow_up"]}
    return WorkBatch(dict(triggers), forced, {golden_id for (golden_id,) in due})


async def set_timers(
    connection: Connection, feed_type: str, due: Mapping[str, datetime | None]
) -> None:
    await sql.for_rows(connection, SQL["set_timers"], due.items(), feed_type)
