"""Writes one table's changes: current rows and history, in the caller's transaction."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from matchwire.database import Connection, quoted
from matchwire.feedtypes import Table
from matchwire.rules.dates import EPOCH
from matchwire.table_schema import SQL_TYPES

ChangeValue = dict[str, Any]
Key = tuple[Any, ...]

_TICK = timedelta(microseconds=1)
_LINEAGE = {"_document_id": "text", "_rules_version": "integer", "_rule": "text", "_path": "text"}
_SPAN = {"valid_from": "timestamptz", "valid_to": "timestamptz", "_closed_by_version": "text"}


@dataclass(slots=True)
class _Latest:
    """The last that is known of a record."""

    version: str
    at: datetime
    open_since: datetime | None
    """The start of its open span in the table; None if there is none to close."""
    new_span: list[Any] | None = None
    """Its open span, if this batch has made it."""


@dataclass(slots=True)
class Written:
    applied: int = 0
    gaps: int = 0


class TableWriter:
    def __init__(self, table: Table) -> None:
        self._table = table
        name = quoted(table.name)
        fields = {"provider": "text"} | {n: SQL_TYPES[f.type] for n, f in table.columns.items()}
        key = {column: fields[column] for column in ("provider", *table.key)}
        row = fields | {"_version": "text"}
        # Dates travel as the text that change records hold.
        self._as_text = {n for n, sql in fields.items() if sql in ("date", "timestamptz")}
        same_key = " AND ".join(f"stored.{quoted(n)} = new.{quoted(n)}" for n in key)
        self._find_latest = f"""
            SELECT new._place, stored.* FROM {self._rows(key | {"_place": "integer"})}, LATERAL (
                SELECT coalesce(_closed_by_version, _version), valid_from, valid_to
                FROM history.{name} stored WHERE {same_key} ORDER BY valid_from DESC LIMIT 1
            ) stored"""
        self._close_spans = f"""
            UPDATE history.{name} stored
            SET valid_to = new.valid_to, _closed_by_version = new._closed_by_version
            FROM {self._rows(key | _SPAN)}
            WHERE {same_key} AND stored.valid_from = new.valid_from"""
        span = row | _LINEAGE | _SPAN
        self._add_spans = (
            f"INSERT INTO history.{name} ({_list(span)}) SELECT * FROM {self._rows(span)}"
        )
        updates = ", ".join(f"{quoted(n)} = excluded.{quoted(n)}" for n in row if n not in key)
        self._put_current = f"""
            INSERT INTO feed.{name} AS stored ({_list(row)}) SELECT * FROM {self._rows(row)}
            ON CONFLICT ({_list(key)}) DO UPDATE SET {updates}"""
        self._delete_current = (
            f"DELETE FROM feed.{name} stored USING {self._rows(key)} WHERE {same_key}"
        )

    def _rows(self, columns: dict[str, str]) -> str:
        arrays = (
            f"${number}::{'text[]::' if name in self._as_text else ''}{sql}[]"
            for number, (name, sql) in enumerate(columns.items(), 1)
        )
        return f"unnest({', '.join(arrays)}) AS new ({_list(columns)})"

    async def write(self, connection: Connection, changes: list[ChangeValue]) -> Written:
        """Applies, in order, each change whose version is above its record's."""
        keys = [self.key_of(change) for change in changes]
        latest = await self._latest(connection, list(dict.fromkeys(keys)))
        closed: list[tuple[Any, ...]] = []
        spans: list[list[Any]] = []
        current: dict[Key, list[Any] | None] = {}
        written = Written()
        for key, change in zip(keys, changes, strict=True):
            source, last = change["source"], latest.get(key)
            version = source["version"]
            if last and version <= last.version:
                continue
            written.applied += 1
            written.gaps += source["previous_version"] != (last.version if last else None)
            # One document can change a record twice, and spans must still follow each other.
            at = EPOCH + timedelta(milliseconds=change["ts_ms"])
            at = max(at, last.at + _TICK) if last else at
            if last and last.new_span:
                last.new_span[-2:] = at, version
            elif last and last.open_since:
                closed.append((*key, last.open_since, at, version))
            latest[key], current[key] = _Latest(version, at, None), None
            if (after := change["after"]) is not None:
                row = current[key] = [key[0], *map(after.get, self._table.columns), version]
                lineage = (source[name[1:]] for name in _LINEAGE)
                spans.append([*row, *lineage, at, None, None])
                latest[key].new_span = spans[-1]
        for statement, rows in (
            (self._close_spans, closed),
            (self._add_spans, spans),
            (self._put_current, [row for row in current.values() if row]),
            (self._delete_current, [key for key, row in current.items() if not row]),
        ):
            if rows:
                await connection.execute(statement, *zip(*rows, strict=True))
        return written

    async def write_current(self, connection: Connection, changes: list[ChangeValue]) -> None:
        """Sets current rows to the last of these changes, whatever history holds."""
        last = {self.key_of(change): change for change in changes}
        rows = [
            [key[0], *map(change["after"].get, self._table.columns), change["source"]["version"]]
            for key, change in last.items()
            if change["after"] is not None
        ]
        if rows:
            await connection.execute(self._put_current, *zip(*rows, strict=True))
        if deleted := [key for key, change in last.items() if change["after"] is None]:
            await connection.execute(self._delete_current, *zip(*deleted, strict=True))

    def key_of(self, change: ChangeValue) -> Key:
        row = change["after"] or change["before"]
        return (change["source"]["provider"], *(row[column] for column in self._table.key))

    async def _latest(self, connection: Connection, keys: list[Key]) -> dict[Key, _Latest]:
        columns = zip(*keys, strict=True)
        found = await connection.fetch(self._find_latest, *columns, list(range(len(keys))))
        return {
            keys[place]: _Latest(version, until or since, None if until else since)
            for place, version, since, until in found
        }


def _list(columns: dict[str, str]) -> str:
    return ", ".join(map(quoted, columns))
