"""Writes one table's changes: current rows and history, in the caller's transaction.

Rows travel as one JSON array of arrays, which costs driver and server less than COPY or unnest.
A plan is made while a table is small and kept as it grows, so no statement leaves the planner a
way to read a whole table or index.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from matchwire.feedtypes import Table
from matchwire.postgres.database import Connection, quoted
from matchwire.postgres.table_schema import SQL_TYPES
from matchwire_sink.values import ChangeValue, Tombstone, encode

RowKey = tuple[Any, ...]

PLAN_ONCE = "SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL enable_seqscan = off"
"""For the writers' transaction: each statement is planned once, by index even in a small table."""

_MICROSECONDS = "microseconds since 1970"
_LINEAGE = {"_document_id": "text", "_rules_version": "integer", "_rule": "text", "_path": "text"}
_END = {"valid_to": _MICROSECONDS, "_closed_by_version": "text"}
_NO_HISTORY = None, -1, None


@dataclass(frozen=True, slots=True)
class WriteCounts:
    applied: int = 0
    gaps: int = 0
    """Changes whose predecessor is not in history."""

    def __add__(self, other: "WriteCounts") -> "WriteCounts":
        return WriteCounts(self.applied + other.applied, self.gaps + other.gaps)


class TableWriter:
    def __init__(self, table: Table) -> None:
        self._key, self._columns, name = table.key, tuple(table.columns), quoted(table.name)
        fields = {"provider": "text"} | {n: SQL_TYPES[f.type] for n, f in table.columns.items()}
        key = {column: fields[column] for column in ("provider", *table.key)}
        row = fields | {"_version": "text"}
        span = row | _LINEAGE | {"valid_from": _MICROSECONDS} | _END
        same_key = " AND ".join(f"stored.{quoted(n)} = new.{quoted(n)}" for n in key)
        self._find_latest = f"""
            SELECT new._place, stored.* FROM {_rows(1, key)}, LATERAL (
                SELECT coalesce(_closed_by_version, _version),
                    (extract(epoch FROM coalesce(valid_to, valid_from)) * 1000000)::bigint,
                    CASE WHEN valid_to IS NULL THEN ctid::text END
                FROM history.{name} stored WHERE {same_key} ORDER BY valid_from DESC LIMIT 1
            ) stored"""
        updates = ", ".join(f"{quoted(n)} = excluded.{quoted(n)}" for n in row if n not in key)

        def set_current(rows: str) -> str:
            return f"""put AS (
                    INSERT INTO feed.{name} ({_list(row)}) SELECT {_list(row)} FROM {rows}
                    ON CONFLICT ({_list(key)}) DO UPDATE SET {updates})
                DELETE FROM feed.{name} WHERE ctid = ANY (ARRAY (
                    SELECT stored.ctid FROM {_rows(1, key)},
                    LATERAL (SELECT ctid FROM feed.{name} stored WHERE {same_key} LIMIT 1) stored
                ))"""

        self._set_current = f"WITH {set_current(_rows(2, row))}"
        self._erase = f"""
            DELETE FROM history.{name} WHERE ctid = ANY (ARRAY (
                SELECT stored.ctid FROM {_rows(1, key | {"_version": "text"})}, LATERAL (
                    SELECT ctid FROM history.{name} stored
                    WHERE {same_key} AND stored._version < new._version OFFSET 0) stored))"""
        self._count_missing = f"""
            SELECT count(*) FROM history.{name} new WHERE valid_to IS NULL AND NOT EXISTS (
                SELECT FROM feed.{name} stored
                WHERE {same_key} AND stored._version >= new._version)"""
        closing = {"_address": "tid", "valid_from": _MICROSECONDS} | _END
        # Counting the closed spans makes them close before the next ones open.
        self._apply = f"""
            WITH closed AS (
                UPDATE history.{name} stored
                SET valid_to = new.valid_to, _closed_by_version = new._closed_by_version
                FROM {_rows(2, closing)}
                WHERE stored.ctid = new._address
                    AND stored.valid_from IS NOT DISTINCT FROM new.valid_from
                RETURNING true
            ), added AS (
                INSERT INTO history.{name} ({_list(span)}) SELECT {_list(span)}
                FROM {_rows(3, span)} WHERE (SELECT count(*) FROM closed) >= 0
                RETURNING {_list(row)}, valid_to
            ), {set_current("added WHERE valid_to IS NULL")}"""

    async def write(self, connection: Connection, changes: list[ChangeValue]) -> WriteCounts:
        """Applies, in order, each change whose version is above its record's."""
        keys = list(map(self.key_of, changes))
        unique = list(dict.fromkeys(keys))
        found = await connection.fetch(self._find_latest, _json(unique))
        # For each record: its version, its time, and its open span, in the table or in `spans`.
        latest = {unique[place - 1]: (version, at, span) for place, version, at, span in found}
        closed: list[tuple[Any, ...]] = []
        spans: list[list[Any]] = []
        deleted: dict[RowKey, None] = {}
        applied = gaps = 0
        columns = self._columns
        for key, change in zip(keys, changes, strict=True):
            source, at = change.source, change.ts_ms * 1000
            version = source.version
            previous, since, span = latest.get(key, _NO_HISTORY)
            if previous is not None:
                if version <= previous:
                    continue
                # One document can change a record twice, and spans must still follow each other.
                at = at if at > since else since + 1
                if type(span) is list:
                    span[-2:] = at, version
                elif span:
                    closed.append((span, since, at, version))
            applied += 1
            gaps += source.previous_version != previous
            if (after := change.after) is None:
                deleted[key] = None
                # A delete that closes no span leaves no time in history.
                latest[key] = version, at if span else since, None
                continue
            span = [source.provider, *map(after.get, columns), version, source.document_id]
            span += source.rules_version, source.rule, source.path, at, None, None
            spans.append(span)
            latest[key] = version, at, span
        if applied:
            gone = [key for key in deleted if latest[key][2] is None]
            await connection.execute(self._apply, _json(gone), _json(closed), _json(spans))
        return WriteCounts(applied, gaps)

    async def write_current(self, connection: Connection, changes: list[ChangeValue]) -> None:
        """Sets current rows to the last of these changes, whatever history holds."""
        last = {self.key_of(change): change for change in changes}
        rows = [
            [one.source.provider, *map(one.after.get, self._columns), one.source.version]
            for one in last.values()
            if one.after is not None
        ]
        gone = [key for key, one in last.items() if one.after is None]
        await connection.execute(self._set_current, _json(gone), _json(rows))

    async def erase_history(self, connection: Connection, tombstones: list[Tombstone]) -> None:
        """Drops each record's versions below its tombstone's."""
        rows = [[one.provider, *map(one.key.get, self._key), one.version] for one in tombstones]
        await connection.execute(self._erase, _json(rows))

    async def count_missing(self, connection: Connection, seconds: float) -> int:
        """The records that history has as current, and the current rows lack or have older."""
        missing: int = await connection.fetchval(self._count_missing, timeout=seconds)
        return missing

    def key_of(self, change: ChangeValue) -> RowKey:
        return (change.source.provider, *map(change.row().__getitem__, self._key))


def _json(rows: list[Any]) -> str:
    return encode(rows).decode()


def _rows(parameter: int, columns: dict[str, str]) -> str:
    values = [
        f"'epoch'::timestamptz + (item ->> {at})::bigint * interval '1 microsecond'"
        if sql == _MICROSECONDS
        else f"(item ->> {at})::{sql}"
        for at, sql in enumerate(columns.values())
    ]
    return f"""(
        SELECT {", ".join(values)}, place
        FROM jsonb_array_elements(${parameter}::jsonb) WITH ORDINALITY AS given (item, place)
    ) AS new ({_list(columns)}, _place)"""


def _list(columns: Iterable[str]) -> str:
    return ", ".join(map(quoted, columns))
