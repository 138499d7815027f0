"""A feed type's `golden` tables. Each change to them is put in the outbox as it is written."""

import time
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from matchwire import exact_json
from matchwire.feedtypes import Table
from matchwire.feedtypes.declarations import FOOTBALL
from matchwire.feedtypes.golden_model import GOLDEN_ID
from matchwire.golden.sources import TableRow, Tree
from matchwire.postgres.database import Connection
from matchwire.postgres.table_schema import SQL_TYPES
from matchwire_conciliate import outbox
from matchwire_conciliate.managed_table import ManagedTable
from matchwire_conciliate.outbox import PROVIDER
from matchwire_conciliate.survivorship import SOURCES

_VERSION = "_version"

RowChange = tuple[Table, TableRow | None, TableRow | None]


class GoldenTables:
    def __init__(self, root: Table, schema_version: int) -> None:
        self._root, self._schema_version = root, schema_version
        self._tables = {table: self._rows_of(table) for table in root.walk()}

    def _rows_of(self, table: Table) -> ManagedTable:
        types = {name: SQL_TYPES[field.type] for name, field in table.columns.items()}
        types = {GOLDEN_ID: "text", **types, SOURCES: "json", _VERSION: "text"}
        return ManagedTable(
            "golden", table.name, types, (GOLDEN_ID, *table.key[len(self._root.key) :])
        )

    async def migrate(self, connection: Connection) -> None:
        for table, rows in self._tables.items():
            if GOLDEN_ID in await rows.migrate(connection):
                await rows.index(connection, table.key[: len(self._root.key)])

    async def drop(self, connection: Connection) -> None:
        for rows in self._tables.values():
            await rows.drop(connection)

    async def read(self, connection: Connection, golden_ids: Collection[str]) -> dict[str, Tree]:
        trees: dict[str, Tree] = {each: {t.name: [] for t in self._tables} for each in golden_ids}
        for table, rows in self._tables.items():
            for row in await rows.read(connection, golden_ids):
                trees[row[GOLDEN_ID]][table.name].append(row)
        return trees

    async def write(
        self, connection: Connection, stored: Mapping[str, Tree], wanted: Mapping[str, Tree]
    ) -> None:
        """An empty tree deletes its golden record."""
        changes = [c for each in wanted for c in self._changes(each, stored[each], wanted[each])]
        if not changes:
            return
        first, now_ms = await outbox.reserve(connection, len(changes)), int(time.time() * 1000)
        entries = []
        for number, (table, before, after) in enumerate(changes, first):
            changed = [n for n in table.columns if (before or {}).get(n) != (after or {}).get(n)]
            if not changed and before and after:
                after[_VERSION] = before[_VERSION]  # The same values from another provider.
                continue
            version = f"{number:019}"
            if after:
                after[_VERSION] = version
            row = after or before or {}
            value = self._value(table, before, after, version) | {
                "changed": changed,
                "ts_ms": now_ms,
            }
            entries.append((number, row[GOLDEN_ID], self._key(table, row), exact_json.dumps(value)))
        for table, rows in self._tables.items():
            own = [(before, after) for each, before, after in changes if each is table]
            await rows.delete(connection, (rows.key_of(old) for old, new in own if old and not new))
            await rows.put(connection, (after for _, after in own if after))
        await outbox.add(connection, self._root.name, entries)

    def _changes(self, golden_id: str, stored: Tree, wanted: Tree) -> Iterator[RowChange]:
        """Parents are created before their children, and deleted after them."""
        deletions: list[RowChange] = []
        for table, rows in self._tables.items():
            old = {rows.key_of(row): row for row in stored[table.name]}
            for row in wanted.get(table.name, ()):
                row[GOLDEN_ID] = golden_id
                before = old.pop(rows.key_of(row), None)
                if not before or any(before[name] != value for name, value in row.items()):
                    yield table, before, row
            deletions += [(table, row, None) for row in old.values()]
        yield from reversed(deletions)

    def _key(self, table: Table, row: TableRow) -> bytes:
        # Football's own key fields hold golden ids. A user's hold a provider's, which may change.
        names = table.key if self._root.name in FOOTBALL else self._tables[table].key
        fields = {name: row[name] for name in names}
        return exact_json.dumps({"provider": PROVIDER, "table": table.name, "key": fields})

    def _value(
        self, table: Table, before: TableRow | None, after: TableRow | None, version: str
    ) -> dict[str, Any]:
        names = (GOLDEN_ID, *table.columns)
        return {
            "op": "u" if before and after else "c" if after else "d",
            "before": before and {name: before[name] for name in names},
            "after": after and {name: after[name] for name in names},
            "source": {
                "provider": PROVIDER,
                "feed_type": self._root.name,
                "table": table.name,
                "document_id": "",
                "rules_version": 0,
                "schema_version": self._schema_version,
                "version": version,
                "previous_version": before and before[_VERSION],
                "providers": after[SOURCES] if after else {},
            },
        }
