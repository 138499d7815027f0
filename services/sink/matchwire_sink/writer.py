"""Writes one table's changes: current rows and history, in the caller's transaction."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache
from operator import itemgetter
from typing import Any

from matchwire.database import Connection, quoted
from matchwire.feedtypes import Table
from matchwire.rules.dates import EPOCH
from matchwire.table_schema import SQL_TYPES

ChangeValue = dict[str, Any]
Key = tuple[Any, ...]

PLAN_ONCE = "SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL enable_seqscan = off"
"""For the writers' transaction: each statement is planned once, by index even in a small table."""

_TICK = timedelta(microseconds=1)
_NO_HISTORY = None, EPOCH - _TICK, None
_LINEAGE = ("document_id", "rules_version", "rule", "path")
_SPAN = {"valid_from": "timestamptz", "valid_to": "timestamptz", "_closed_by_version": "text"}
_READERS = {"date": date.fromisoformat, "timestamptz": datetime.fromisoformat}
# COPY takes two round trips and a new plan, which fewer rows do not repay.
_COPY_FROM = 100


@dataclass(slots=True)
class Written:
    applied: int = 0
    gaps: int = 0


@lru_cache(maxsize=64)
def _moment(milliseconds: int) -> datetime:
    return EPOCH + timedelta(milliseconds=milliseconds)


class TableWriter:
    def __init__(self, table: Table) -> None:
        self._table, self._key, self._columns = table, table.key, tuple(table.columns)
        name = quoted(table.name)
        fields = {"provider": "text"} | {n: SQL_TYPES[f.type] for n, f in table.columns.items()}
        key = {column: fields[column] for column in ("provider", *table.key)}
        row = fields | {"_version": "text"}
        lineage = {f"_{n}": "integer" if n == "rules_version" else "text" for n in _LINEAGE}
        span = row | lineage | _SPAN
        self._row_columns, self._span_columns = list(row), list(span)
        self._dates = [
            (at, _READERS[sql]) for at, sql in enumerate(row.values()) if sql in _READERS
        ]
        same_key = " AND ".join(f"stored.{quoted(n)} = new.{quoted(n)}" for n in key)
        self._find_latest = f"""
            SELECT new._place, stored.* FROM {_rows(key, numbered=True)}, LATERAL (
                SELECT coalesce(_closed_by_version, _version), coalesce(valid_to, valid_from),
                    CASE WHEN valid_to IS NULL THEN ctid END
                FROM history.{name} stored WHERE {same_key} ORDER BY valid_from DESC LIMIT 1
            ) stored"""
        self._close_spans = f"""
            UPDATE history.{name} stored
            SET valid_to = new.valid_to, _closed_by_version = new._closed_by_version
            FROM {_rows({"_address": "tid"} | _SPAN)}
            WHERE stored.ctid = new._address AND stored.valid_from = new.valid_from"""
        self._add_spans = f"INSERT INTO history.{name} ({_list(span)}) SELECT * FROM {_rows(span)}"
        updates = ", ".join(f"{quoted(n)} = excluded.{quoted(n)}" for n in row if n not in key)
        self._put_current = f"""
            INSERT INTO feed.{name} AS stored ({_list(row)}) SELECT * FROM {_rows(row)}
            ON CONFLICT ({_list(key)}) DO UPDATE SET {updates}"""
        self._delete_current = f"DELETE FROM feed.{name} stored USING {_rows(key)} WHERE {same_key}"

    async def write(
        self, connection: Connection, changes: list[ChangeValue], *, copy: bool = False
    ) -> Written:
        """Applies, in order, each change whose version is above its record's.

        `copy` takes a record with no history to have no current row, and is refused if it has.
        """
        keys = list(map(self.key_of, changes))
        unique = list(dict.fromkeys(keys))
        found = await connection.fetch(self._find_latest, *zip(*unique, strict=True))
        # For each record: its version, its time, and its open span, in the table or in `spans`.
        latest = {unique[place - 1]: (version, at, span) for place, version, at, span in found}
        known = set(latest)
        closed: list[tuple[Any, ...]] = []
        spans: list[list[Any]] = []
        current: dict[Key, list[Any] | None] = {}
        written, lineage = Written(), itemgetter(*_LINEAGE)
        for key, change in zip(keys, changes, strict=True):
            source, at = change["source"], _moment(change["ts_ms"])
            version = source["version"]
            previous, since, span = latest.get(key, _NO_HISTORY)
            if previous is not None:
                if version <= previous:
                    continue
                # One document can change a record twice, and spans must still follow each other.
                at = at if at > since else since + _TICK
                if type(span) is list:
                    span[-2:] = at, version
                elif span:
                    closed.append((span, since, at, version))
            written.applied += 1
            written.gaps += source["previous_version"] != previous
            row = current[key] = self._row(change)
            if row:
                spans.append([*row, *lineage(source), at, None, None])
                latest[key] = version, at, spans[-1]
            else:  # A delete that closes no span leaves no time in history.
                latest[key] = version, at if span else since, None

        await _execute(connection, self._close_spans, closed)
        if copy and self._can_copy(spans):
            await self._copy(connection, "history", self._span_columns, spans)
            new = [row for key in unique if key not in known and (row := current[key])]
            if len(new) >= _COPY_FROM:
                await self._copy(connection, "feed", self._row_columns, new)
                current = {key: row for key, row in current.items() if key in known or not row}
        else:
            await _execute(connection, self._add_spans, spans)
        await self._set_current(connection, current)
        return written

    async def write_current(self, connection: Connection, changes: list[ChangeValue]) -> None:
        """Sets current rows to the last of these changes, whatever history holds."""
        await self._set_current(connection, {self.key_of(c): self._row(c) for c in changes})

    def key_of(self, change: ChangeValue) -> Key:
        row = change["after"] or change["before"]
        return (change["source"]["provider"], *map(row.__getitem__, self._key))

    def _row(self, change: ChangeValue) -> list[Any] | None:
        if (after := change["after"]) is None:
            return None
        source = change["source"]
        return [source["provider"], *map(after.get, self._columns), source["version"]]

    async def _set_current(self, connection: Connection, rows: dict[Key, list[Any] | None]) -> None:
        await _execute(connection, self._put_current, list(filter(None, rows.values())))
        await _execute(connection, self._delete_current, [k for k, row in rows.items() if not row])

    def _can_copy(self, rows: list[list[Any]]) -> bool:
        # In binary, the driver would send the calendar's first and last day as infinity.
        years = {row[at][:4] for at, _ in self._dates for row in rows if row[at]}
        return len(rows) >= _COPY_FROM and years.isdisjoint(("0001", "9999"))

    async def _copy(
        self, connection: Connection, schema: str, columns: list[str], rows: list[list[Any]]
    ) -> None:
        for at, read in self._dates:
            for row in rows:
                row[at] = row[at] and read(row[at])
        await connection.copy_records_to_table(
            self._table.name, schema_name=schema, columns=columns, records=rows
        )


async def _execute(connection: Connection, statement: str, rows: Sequence[Sequence[Any]]) -> None:
    if rows:
        await connection.execute(statement, *zip(*rows, strict=True))


def _rows(columns: dict[str, str], *, numbered: bool = False) -> str:
    """A record's dates come as the text that change records hold."""
    arrays = ", ".join(
        f"${number}::{'text[]::' * (sql in _READERS and name not in _SPAN)}{sql}[]"
        for number, (name, sql) in enumerate(columns.items(), 1)
    )
    if numbered:
        return f"unnest({arrays}) WITH ORDINALITY AS new ({_list(columns)}, _place)"
    return f"unnest({arrays}) AS new ({_list(columns)})"


def _list(columns: Iterable[str]) -> str:
    return ", ".join(map(quoted, columns))
