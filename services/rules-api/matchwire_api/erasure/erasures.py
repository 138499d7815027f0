"""What an erasure would remove, and starting one."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from matchwire.feedtypes import Table
from matchwire.golden.members import member_name
from matchwire.messages.change_records import root_name
from matchwire.postgres.database import Connection, Pool, queries, quoted
from matchwire.rules.casts import type_cast
from matchwire.rules.records import Key
from matchwire_api.common.editing import Edit
from matchwire_api.common.errors import Conflict, Invalid, NotFound
from matchwire_api.common.params import Body
from matchwire_api.data.stored import Arguments, check_key
from matchwire_api.erasure import held
from matchwire_api.feeds import feeds, providers
from matchwire_api.rules import feed_types

SQL = queries(__package__, "erasures.sql")

_LABELS = {
    "rows": "Current rows",
    "history_rows": "Rows of history",
    "golden_records_removed": "Golden records",
    "golden_records_changed": "Its part in golden records that stay",
    "held_documents": "Held documents",
    "review_items": "Review items",
    "push_keys": "Push keys",
}


class ErasureTarget(Body):
    provider: str
    feed_type: str | None = None
    key: list[str] = Field(default_factory=list, max_length=8)
    """With `feed_type`, one root: a text for each key field. Without both, all of the provider."""


class ErasurePreview(BaseModel):
    rows: int = 0
    """Current ones, in all tables."""
    history_rows: int = 0
    golden_records_removed: int = 0
    golden_records_changed: int = 0
    """They stay, made from the other providers alone."""
    held_documents: int = 0
    review_items: int = 0
    feeds: list[str] = []
    """They go with their rules and incoming topics."""
    push_keys: int = 0

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> list[tuple[str, str]]:
        """What goes, in words, each with how much."""
        found = [(label, f"{n:,}") for name, label in _LABELS.items() if (n := getattr(self, name))]
        found += [("Feeds, with their rules", ", ".join(self.feeds))] * bool(self.feeds)
        return found or [("Only its name", "")]


class Erasure(BaseModel):
    id: int
    provider: str
    feed_type: str | None
    """Of the root, or of the provider's feed that is in hand."""
    phase: Literal["start", "erase", "forget", "done"]
    """`erase` waits for the transform; `forget` also for the sink and conciliate."""
    erased: int
    """The roots so far."""
    author: str
    created_at: datetime
    finished_at: datetime | None


@dataclass(frozen=True)
class _Root:
    table: Table
    key: Key


async def preview(db: Connection | Pool, target: ErasureTarget) -> ErasurePreview:
    """Raises NotFound where there is nothing to erase."""
    provider = await providers.get(db, target.provider)
    found, name = ErasurePreview(), provider.name
    if root := await _root_of(db, target):
        await _count_rows(db, found, name, root.table, target.key)
        hashes = await held.only_about(db, name, root.table.name, root.key)
        counts = await db.fetch(SQL["count_held"], name, root.table.name, hashes)
        golden = await db.fetch(
            SQL["count_golden"], name, root.table.name, member_name(name, root.key)
        )
    else:
        for kind in await feed_types.listed(db):
            if kind.partitions and kind.name in provider.feed_types:
                await _count_rows(db, found, name, kind.root(), [])
        found.feeds, found.push_keys = (
            provider.feed_types,
            await db.fetchval(SQL["count_keys"], name),
        )
        counts = await db.fetch(SQL["count_held"], name, None, None)
        golden = await db.fetch(SQL["count_golden"], name, None, None)
    [(found.held_documents, found.review_items)] = counts
    [(found.golden_records_removed, found.golden_records_changed)] = golden
    if root and found == ErasurePreview():
        raise NotFound(f"{name} has never had the {root.table.name} {' '.join(target.key)}")
    return found


async def start(edit: Edit, target: ErasureTarget) -> Erasure:
    """From the commit on, a provider that goes whole can deliver nothing more."""
    connection, going = edit.connection, await preview(edit.connection, target)
    name, root = target.provider.strip().lower(), await _root_of(connection, target)
    if running := await connection.fetchval(SQL["running"], name):
        raise Conflict(f"{name} is being erased already, by the erasure {running}")
    if job := await connection.fetchval(SQL["running_job"], name):
        raise Conflict(f"documents of {name} are being sent again; wait for the job {job}")
    if not root:
        await connection.execute(SQL["revoke_keys"], name)
    stored = root and root_name(name, root.key).decode()
    [row] = await connection.fetch(SQL["add"], name, target.feed_type, stored, edit.caller.name)
    subject = f"{name}/{target.feed_type} {' '.join(target.key)}" if root else name
    counts = going.model_dump_json(exclude_defaults=True, exclude={"summary"})
    await edit.record("erase", subject, counts)
    return Erasure(**row)


async def get(db: Connection | Pool, erasure_id: int) -> Erasure:
    if not (row := await db.fetchrow(SQL["erasure"], erasure_id)):
        raise NotFound(f"there is no erasure {erasure_id}")
    return Erasure(**row)


async def _root_of(db: Connection | Pool, target: ErasureTarget) -> _Root | None:
    if target.feed_type is None and not target.key:
        return None
    if target.feed_type is None or not target.key:
        raise Invalid("give a feed type and a key for one root, or neither for all of the provider")
    feed = await feeds.get(db, target.provider, target.feed_type)
    if not (feed.partitions and feed.version):
        raise NotFound(f"{feed.name} has no published rules, and so no roots")
    table = (await feed_types.get(db, target.feed_type)).root()
    check_key(table, target.key)
    Arguments().under(table, feed.provider, target.key)  # It refuses a text of the wrong type.
    parts = zip(table.key, target.key, strict=True)
    return _Root(table, tuple(type_cast(table.columns[n].type, UTC)(text) for n, text in parts))


async def _count_rows(
    db: Connection | Pool, found: ErasurePreview, provider: str, root: Table, key: list[str]
) -> None:
    for table in root.walk():
        arguments = Arguments()
        rows = f"{quoted(table.name)} WHERE {arguments.under(table, provider, key)}"
        found.rows += await db.fetchval(f"SELECT count(*) FROM feed.{rows}", *arguments)
        found.history_rows += await db.fetchval(f"SELECT count(*) FROM history.{rows}", *arguments)
