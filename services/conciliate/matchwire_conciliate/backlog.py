"""The queue of roots to conciliate. It is in PostgreSQL, so any replica can take over."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import Literal, NamedTuple

from asyncpg import Record

from matchwire.postgres.database import Connection
from matchwire_conciliate import sql

SQL = sql.named("backlog")

MAX_ROOTS = 200
_MAX_RECORDS = 2500
# While matches are on, a goal may be waiting behind the batch.
_MAX_RECORDS_BESIDE_LIVE = 200
# Few, so that there is some left for other replicas.
_MAX_KNOWN_ROOTS = 8
_MAX_FOR_WAREHOUSE = 8

ChangeCause = Literal["document", "override", "rerun", "link", "rules", "timer"]


class NeedsResolutionError(Exception):
    """A batch needs the golden lock alone, to change identities or compose whole. Roll it back."""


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
    claimed: frozenset[str] | None = None
    """Under the shared lock: the golden ids that it alone may write. It may change no identity."""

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


async def take(
    connection: Connection, feed_type: str, most: int, *, is_beside_live: bool = False
) -> WorkBatch:
    records = _MAX_RECORDS_BESIDE_LIVE if is_beside_live else _MAX_RECORDS
    rows = await connection.fetch(SQL["take"], feed_type, most, records)
    due = await connection.fetch(SQL["take_timers"], feed_type, 0 if rows and most == 1 else most)
    return _batch(rows, due)


async def claim(connection: Connection, feed_type: str) -> WorkBatch:
    """Takes the work on golden records that no other replica has. Raises NeedsResolutionError."""
    found = await connection.fetch(SQL["claim"], feed_type, _MAX_KNOWN_ROOTS, MAX_ROOTS)
    ids = [golden_id for (golden_id,) in found]
    if None in ids:
        raise NeedsResolutionError
    rows = await connection.fetch(SQL["take_claimed"], feed_type, ids)
    due = await connection.fetch(SQL["take_claimed_timers"], feed_type, ids)
    return _batch(rows, due)._replace(claimed=frozenset(ids))


async def take_for_warehouse(connection: Connection, feed_type: str) -> list[str]:
    """Golden ids. Empty while another replica writes the warehouse: matches share dimensions."""
    if not await connection.fetchval(SQL["try_lock_warehouse"]):
        return []
    rows = await connection.fetch(SQL["take_for_warehouse"], feed_type, _MAX_FOR_WAREHOUSE)
    return [golden_id for (golden_id,) in rows]


def _batch(rows: list[Record], due: list[Record]) -> WorkBatch:
    triggers = defaultdict(list)
    for member, _, *trigger in rows:
        triggers[member].append(Trigger(*trigger))
    forced = {row["member"] for row in rows if row["is_follow_up"]}
    return WorkBatch(dict(triggers), forced, {golden_id for (golden_id,) in due})


async def set_timers(
    connection: Connection, feed_type: str, due: Mapping[str, datetime | None]
) -> None:
    await sql.for_rows(connection, SQL["set_timers"], due.items(), feed_type)
