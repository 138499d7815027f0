"""Opens, updates and closes review items. A cause has at most one open item."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from matchwire.postgres.database import Connection, queries

SQL = queries(__package__, "items.sql")

ItemStatus = Literal["open", "accepted", "ignored", "resolved"]


@dataclass(frozen=True, kw_only=True)
class Occurrence:
    """A cause for review, as a service has just met it."""

    provider: str
    feed_type: str
    signature: str
    """Equal for the repeats of one cause in one feed."""
    cause: str
    message: str
    count: int = 1
    evidence: dict[str, Any] | None = None
    problem: dict[str, Any] | None = None
    """The engine's Problem. Without one, the service that files it acts on the decision."""
    rules_version: int = 0
    document_id: str | None = None
    content_hash: str | None = None
    """Of the document's bytes, which must be stored already."""
    is_replay: bool = False
    """A document that is sent again does not count as a repeat."""


class FiledItem(NamedTuple):
    id: int
    is_standing: bool
    """It is ignored from now on, so hold nothing for it."""


async def lock(connection: Connection) -> None:
    """Blocks until no other transaction decides items or changes holds. Held until the commit."""
    await connection.execute(SQL["lock"])


async def file(connection: Connection, met: Occurrence) -> FiledItem:
    """Opens an item, or counts a repeat on the open or standing one, which keeps its text."""
    [row] = await connection.fetch(
        SQL["file"],
        *(met.provider, met.feed_type, met.signature, met.cause, met.message, met.problem),
        *(met.rules_version, met.document_id, met.content_hash, met.count, met.is_replay),
        met.evidence,
    )
    return FiledItem(*row)


async def reword(
    connection: Connection, item_id: int, message: str, evidence: dict[str, Any] | None
) -> None:
    """Does nothing to an item that has been decided."""
    await connection.execute(SQL["reword"], item_id, message, evidence)


async def resolve(connection: Connection, ids: Collection[int], reason: str) -> list[int]:
    """Closes the items whose cause has gone, and returns their ids. Needs the lock.

    One that a person has decided meanwhile is left out, so that the decision takes effect.
    """
    if not ids:
        return []
    return [each for (each,) in await connection.fetch(SQL["resolve"], list(ids), reason)]


async def decide(
    connection: Connection,
    item_id: int,
    status: ItemStatus,
    person: str,
    decision: str | None,
    *,
    standing: bool = False,
) -> None:
    """Records a person's decision on an open item. Needs the lock."""
    await connection.execute(SQL["decide"], item_id, status, standing, person, decision)


async def end_standing(connection: Connection, item_id: int) -> bool:
    """False if the item was not ignored from now on."""
    return await connection.fetchval(SQL["end_standing"], item_id) is not None
