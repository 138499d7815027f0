"""Writes each root's transactions whole, and holds for review those that PostgreSQL refuses.

A root's later transactions are merged into what is held for it, and tried with it. So a record
that the provider corrects or deletes meanwhile frees the root, and no Accept writes an old version.
"""

import logging
from collections import defaultdict
from collections.abc import Collection
from itertools import groupby
from typing import NamedTuple

import asyncpg

from matchwire import exact_json
from matchwire.postgres import database
from matchwire.review import items
from matchwire.rules.problems import printable
from matchwire.service import metrics
from matchwire_sink.tables import FeedTables
from matchwire_sink.values import ChangeValue, decode_change, encode
from matchwire_sink.writer import RowKey, WriteCounts

log = logging.getLogger(__name__)
SQL = database.queries(__package__, "refusals.sql")

_RecordVersion = tuple[str, RowKey, str]


class _RefusedChange(NamedTuple):
    change: ChangeValue
    error: asyncpg.PostgresError


class RootWriter:
    """For one database transaction, which must hold the lock on its partitions' positions."""

    def __init__(self, connection: database.Connection, tables: FeedTables) -> None:
        self.counts = WriteCounts()
        self._connection, self._tables = connection, tables
        self._open_items: dict[_RecordVersion, int] = {}
        """For each record and version that was refused before, its item if that is still open."""

    async def write(self, changes: list[ChangeValue]) -> None:
        """Takes whole transactions in log order. Each is written or held; none is split.

        Raises PostgreSQL's errors, but for ROW_ERRORS.
        """
        held = await self._take_held({change.root for change in changes})
        if not held and await self._attempt(changes) is None:
            return
        by_root = defaultdict(list)
        for change in changes:
            by_root[change.root].append(change)
        for root, waiting in held.items():
            await self._write_root(waiting, by_root.pop(root))
        await self._write_bisecting(list(by_root.values()))

    async def retry(self, roots: Collection[str]) -> None:
        """Writes what is held for these roots, without the changes that a person has ignored."""
        for waiting in (await self._take_held(roots)).values():
            await self._write_or_hold(waiting)

    async def _take_held(self, roots: Collection[str]) -> dict[str, list[ChangeValue]]:
        held = defaultdict(list)
        rows = await self._connection.fetch(SQL["take_held"], self._tables.feed_type, roots)
        for root, value, is_refused, item_id, status in rows:
            change = decode_change(value)
            change.root = root
            if is_refused and status == "open":
                self._open_items[self._version_of(change)] = item_id
            if not is_refused or status in ("open", "accepted"):
                held[root].append(change)
        return held

    async def _attempt(self, changes: list[ChangeValue]) -> asyncpg.PostgresError | None:
        """Writes all of the changes, or none, and then returns the reason."""
        if not changes:
            return None
        await self._connection.execute("SAVEPOINT attempt")
        try:
            counts = await self._tables.write(self._connection, changes)
            await self._connection.execute("SET CONSTRAINTS ALL IMMEDIATE; RELEASE attempt")
        except database.ROW_ERRORS as error:
            await self._connection.execute("ROLLBACK TO attempt; RELEASE attempt")
            return error
        self.counts += counts
        return None

    async def _write_bisecting(self, roots: list[list[ChangeValue]]) -> None:
        if len(roots) == 1:
            await self._write_root([], roots[0])
        elif await self._attempt([change for changes in roots for change in changes]):
            await self._write_bisecting(roots[: len(roots) // 2])
            await self._write_bisecting(roots[len(roots) // 2 :])

    async def _write_root(self, waiting: list[ChangeValue], changes: list[ChangeValue]) -> None:
        for _, transaction in groupby(changes, _transaction_id):
            merged = [*waiting, *transaction]
            waiting = self._latest(merged) if waiting else merged
            if await self._attempt(waiting) is None:
                waiting = []
        await self._write_or_hold(self._latest(waiting))

    def _latest(self, changes: list[ChangeValue]) -> list[ChangeValue]:
        """Each record's change with the highest version."""
        by_version = sorted(changes, key=lambda change: change.source.version)
        return list({self._tables.record_of(change): change for change in by_version}.values())

    async def _write_or_hold(self, changes: list[ChangeValue]) -> None:
        """Writes all but the changes that are ignored from now on, or holds them."""
        while changes:
            counts = self.counts
            await self._connection.execute("SAVEPOINT whole_root")
            parents_first = [change for _, own in self._tables.by_table(changes) for change in own]
            if not (refused := await self._find_refused(parents_first)):
                await self._connection.execute("RELEASE whole_root")
                return
            await self._connection.execute("ROLLBACK TO whole_root; RELEASE whole_root")
            self.counts = counts
            ignored = [each.change for each in refused if await self._file(*each)]
            changes = [change for change in changes if change not in ignored]
            if len(ignored) < len(refused):
                await self._hold(changes, {self._version_of(each.change) for each in refused})
                return

    async def _find_refused(self, changes: list[ChangeValue]) -> list[_RefusedChange]:
        """Writes the changes that PostgreSQL takes, and returns the others."""
        if not (error := await self._attempt(changes)):
            return []
        if len(changes) == 1:
            return [_RefusedChange(changes[0], error)]
        half = len(changes) // 2
        return await self._find_refused(changes[:half]) + await self._find_refused(changes[half:])

    async def _file(self, change: ChangeValue, error: asyncpg.PostgresError) -> bool:
        """Gives the change a review item. True if that is ignored from now on."""
        if self._version_of(change) in self._open_items:
            return False
        source, reason = change.source, printable(str(error).partition("\n")[0][:500])
        constraint = getattr(error, "constraint_name", None) or ""
        row = printable(exact_json.dumps(change.row())[:2000].decode("utf-8", "ignore"))
        occurrence = items.Occurrence(
            provider=source.provider,
            feed_type=source.feed_type,
            signature=f"refused_row/{source.table}/{error.sqlstate}/{constraint}",
            cause="refused_row",
            message=f"{source.provider}, {source.table}: PostgreSQL refuses a row: {reason}\n"
            "  hint: its root's changes wait with it. Remove the cause in the database and Accept, "
            "or Ignore to write them without this row",
            evidence={"table": source.table, "row": row, "document_id": source.document_id},
        )
        item = await items.file(self._connection, occurrence)
        metrics.ROWS_REFUSED.labels(source.feed_type).inc()
        extra = {"document_id": source.document_id, "provider": source.provider}
        log.error("PostgreSQL refuses a row of %s: %s", source.table, reason, extra=extra)
        if not item.is_standing:
            self._open_items[self._version_of(change)] = item.id
        return item.is_standing

    async def _hold(self, changes: list[ChangeValue], refused: set[_RecordVersion]) -> None:
        """A change that was not itself refused waits under the item of one that was."""
        item_ids = {v: self._open_items[v] for v in refused if v in self._open_items}
        any_item = min(item_ids.values())
        rows = [
            (own or any_item, bool(own), change.root, change.source.document_id, encode(change))
            for change in changes
            for own in [item_ids.get(self._version_of(change))]
        ]
        await self._connection.executemany(SQL["hold"], rows)

    def _version_of(self, change: ChangeValue) -> _RecordVersion:
        return *self._tables.record_of(change), change.source.version


async def name_roots(pool: database.Pool, tables: FeedTables) -> None:
    """Release 0.1.0 held changes without their roots."""
    rows = await pool.fetch(SQL["without_root"], tables.feed_type)
    changes = {id_: decode_change(value) for id_, value in rows}
    named = [(id_, tables.root_of(one), one.source.document_id) for id_, one in changes.items()]
    await pool.executemany(SQL["set_root"], named)


def _transaction_id(change: ChangeValue) -> object:
    return change.transaction.id if change.transaction else object()
