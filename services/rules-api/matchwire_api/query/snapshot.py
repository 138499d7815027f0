"""One consistent read of the golden tables, as they are or as they stood at a time."""

from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from matchwire import exact_json
from matchwire.exact_json import JsonObject
from matchwire.feedtypes import Table
from matchwire.golden.matches import golden_roots
from matchwire.golden.position import current_position
from matchwire.postgres.database import Connection, Pool, queries, quoted, read_snapshot
from matchwire.rules.dates import microseconds
from matchwire_api.common.errors import NotFound
from matchwire_api.data.stored import moment_of

SQL = queries(__package__, "snapshot.sql")

_RowsByTable = dict[str, dict[tuple[Any, ...], JsonObject]]

# A collection's items are sorted by those of these fields that it has, and then by key.
_SORTED_BY = ("group_name", "minute", "extra_minute", "position")


@dataclass(frozen=True)
class GoldenSnapshot:
    connection: Connection
    roots: dict[str, Table]
    """By feed type."""
    position: int

    async def survivors(self, golden_ids: Sequence[str]) -> list[str]:
        """The ids, each retired one replaced by its survivor."""
        return [each for (each,) in await self.connection.fetch(SQL["survivors"], golden_ids)]

    async def sport_names(self) -> list[str]:
        """With those that have no golden tables yet."""
        return [name for (name,) in await self.connection.fetch(SQL["sport_names"])]

    async def position_at(self, moment: datetime) -> int:
        """Raises NotFound for a time before the golden history starts."""
        wanted = microseconds(moment)
        if found := await self.connection.fetchval(SQL["position_at"], wanted):
            return int(found)
        start = moment_of(await self.connection.fetchval(SQL["first_position"]))
        raise NotFound(
            f"the golden history starts at {start.isoformat()}; for an earlier time, "
            "read a provider's document under /api/data"
        )

    async def document(self, root: Table, golden_id: str, position: int) -> JsonObject | None:
        """A record as it stood at `position`, its collections nested. None if there was none."""
        tables = {table.name: table for table in root.walk()}
        rows: _RowsByTable = defaultdict(dict)
        for name, table in tables.items():
            query = f"SELECT {columns_of(table)} FROM golden.{quoted(name)} WHERE golden_id = $1"
            found = await self.connection.fetch(query, golden_id)
            if not found and table is root and position == self.position:
                return None
            # As JSON, which is how the undo log has its rows.
            for row in exact_json.loads(exact_json.dumps([dict(row) for row in found])):
                rows[name][_key(root, table, row)] = row
        if position < self.position:
            for key, before in await self.connection.fetch(
                SQL["later_changes"], root.name, golden_id, position
            ):
                if key is None:  # An erasure has removed what came before.
                    return None
                _undo(rows, root, tables[key["table"]], key["key"], exact_json.loads(before))
        return next(iter(_nested(rows, root, root, ())), None)


@asynccontextmanager
async def golden_snapshot(pool: Pool) -> AsyncIterator[GoldenSnapshot]:
    async with read_snapshot(pool) as connection:
        position = await current_position(connection)
        yield GoldenSnapshot(connection, await golden_roots(connection), position)


def columns_of(table: Table) -> str:
    return ", ".join(map(quoted, table.columns))


def _key(root: Table, table: Table, row: JsonObject) -> tuple[Any, ...]:
    return tuple(row[name] for name in table.key[len(root.key) :])


def _undo(
    rows: _RowsByTable, root: Table, table: Table, key: JsonObject, before: JsonObject | None
) -> None:
    if before:
        restored = {name: before.get(name) for name in table.columns}
        rows[table.name][_key(root, table, key)] = restored
    else:
        rows[table.name].pop(_key(root, table, key), None)


def _nested(
    rows: _RowsByTable, root: Table, table: Table, parent: tuple[Any, ...]
) -> list[JsonObject]:
    sorted_by = [name for name in _SORTED_BY if _sorts_by(table, name)]

    events = root.roles.events if root.roles and table.path == ("events",) else None
    factors = events.time if events else {}

    def order(key: tuple[Any, ...]) -> tuple[Any, ...]:
        row = rows[table.name][key]
        # Without added time comes first; without a minute, as in a shoot-out, last.
        values = [row[name] or 0 if name == "extra_minute" else row[name] for name in sorted_by]
        values += [sum(float(row[name] or 0) * by for name, by in factors.items())]
        return [(value is None, value) for value in values], key

    return [
        {
            name: value
            for name, value in rows[table.name][key].items()
            if name not in table.parent_key
        }
        | {name: _nested(rows, root, child, key) for name, child in table.children.items()}
        for key in sorted(
            (key for key in rows[table.name] if key[: len(parent)] == parent), key=order
        )
    ]


def _sorts_by(table: Table, name: str) -> bool:
    """A player's `position` is a text, and no rank."""
    field = table.definition.fields.get(name)
    return field is not None and (field.type == "integer" or name in table.key)
