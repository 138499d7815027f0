"""A feed type's `golden` tables. Each change to them is put in the outbox as it is written."""

import itertools
import time
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from matchwire import exact_json
from matchwire.feedtypes import Table
from matchwire.feedtypes.golden_model import GOLDEN_ID
from matchwire.golden.matches import create_indexes
from matchwire.golden.sources import VERSION, Slices, TableRow, Tree, in_slices, slices_argument
from matchwire.messages.transactions import transaction_members
from matchwire.postgres.database import Connection, quoted
from matchwire.postgres.table_schema import SQL_TYPES
from matchwire_conciliate import outbox
from matchwire_conciliate.backlog import Trigger
from matchwire_conciliate.managed_table import ManagedTable
from matchwire_conciliate.outbox import PROVIDER
from matchwire_conciliate.survivorship import SOURCES


class RowChange(NamedTuple):
    table: Table
    before: TableRow | None
    after: TableRow | None


class GoldenTables:
    def __init__(self, root: Table, schema_version: int, derived: Mapping[str, str] = {}) -> None:
        """`derived` has the SQL types of the root's further columns."""
        self._root, self._schema_version = root, schema_version
        self._columns = {
            table: {name: SQL_TYPES[field.type] for name, field in table.columns.items()}
            for table in root.walk()
        }
        self._columns[root] |= derived
        self._tables = {table: self._rows_of(table) for table in root.walk()}

    def _rows_of(self, table: Table) -> ManagedTable:
        types = {GOLDEN_ID: "text", **self._columns[table], SOURCES: "json", VERSION: "text"}
        return ManagedTable(
            "golden", table.name, types, (GOLDEN_ID, *table.key[len(self._root.key) :])
        )

    async def migrate(self, connection: Connection) -> None:
        for table, rows in self._tables.items():
            if GOLDEN_ID in await rows.migrate(connection):
                await rows.index(connection, table.key[: len(self._root.key)])
        await create_indexes(connection, self._root)

    async def drop(self, connection: Connection) -> None:
        for rows in self._tables.values():
            await rows.drop(connection)

    async def read(
        self,
        connection: Connection,
        golden_ids: Collection[str],
        slices: Mapping[str, Slices] = {},
        by_name: Collection[str] = (),
    ) -> dict[str, Tree]:
        """In one statement, so that it sees another replica's commit whole or not at all."""
        arrays = (
            f"""ARRAY(SELECT ROW({", ".join(map(quoted, rows.types))}) FROM {rows.name} stored
                WHERE stored.{GOLDEN_ID} = wanted._id AND {in_slices(table, by_name)})"""
            for table, rows in self._tables.items()
        )
        query = f"""SELECT wanted._id, {", ".join(arrays)}
            FROM unnest($1::text[], $2::text[]::jsonb[]) AS wanted (_id, _slices)"""
        wanted = [slices_argument(slices.get(each)) for each in golden_ids]
        return {
            golden_id: {
                table.name: [dict(zip(rows.types, row, strict=True)) for row in own]
                for (table, rows), own in zip(self._tables.items(), found, strict=True)
            }
            for golden_id, *found in await connection.fetch(query, list(golden_ids), wanted)
        }

    async def write(
        self,
        connection: Connection,
        stored: Mapping[str, Tree],
        wanted: Mapping[str, Tree],
        triggers: Mapping[str, Trigger],
    ) -> dict[str, list[RowChange]]:
        """Writes what differs, as one transaction for each record. An empty tree deletes one."""
        changes = {each: list(self._changes(each, stored[each], wanted[each])) for each in wanted}
        if not (count := sum(map(len, changes.values()))):
            return changes
        versions = itertools.count(await outbox.reserve(connection, count))
        entries = [
            entry
            for golden_id, own in changes.items()
            for entry in self._transaction(own, wanted[golden_id], triggers[golden_id], versions)
        ]
        for table, rows in self._tables.items():
            own = [change for each in changes.values() for change in each if change.table is table]
            await rows.delete(
                connection, (rows.key_of(old) for _, old, new in own if old and not new)
            )
            await rows.put(connection, (after for _, _, after in own if after))
        await outbox.add(connection, self._root.name, entries)
        return changes

    def _transaction(
        self, changes: list[RowChange], tree: Tree, trigger: Trigger, versions: Iterator[int]
    ) -> list[tuple[int, str, bytes, bytes]]:
        """The outbox entries of one record's changes. Gives the new rows their versions."""
        records = []
        for change in changes:
            table, before, after = change
            old, new = before or {}, after or {}
            changed = [name for name in self._columns[table] if old.get(name) != new.get(name)]
            if before and after and not changed:
                after[VERSION] = before[VERSION]  # The same values from another provider.
                continue
            new[VERSION] = version = f"{next(versions):019}"
            value = self._value(change, version, trigger) | {"changed": changed}
            records.append((version, after or old, table, value))
        if not records:
            return []
        root = next(iter(tree.get(self._root.name, ())), None)
        records[-1][-1]["root"] = self._published(self._root, root)
        places = transaction_members(len(records), records[0][0].encode())
        return [
            (
                int(version),
                row[GOLDEN_ID],
                self._key(table, row),
                exact_json.dumps(value | {"transaction": place}),
            )
            for (version, row, table, value), place in zip(records, places, strict=True)
        ]

    def _changes(self, golden_id: str, stored: Tree, wanted: Tree) -> Iterator[RowChange]:
        """Parents are created before their children, and deleted after them."""
        deletions: list[RowChange] = []
        for table, rows in self._tables.items():
            old = {rows.key_of(row): row for row in stored[table.name]}
            for row in wanted.get(table.name, ()):
                row[GOLDEN_ID] = golden_id
                before = old.pop(rows.key_of(row), None)
                if not before or not row.items() <= before.items():
                    yield RowChange(table, before, row)
            deletions += [RowChange(table, row, None) for row in old.values()]
        yield from reversed(deletions)

    def _key(self, table: Table, row: TableRow) -> bytes:
        # With roles, the key fields hold golden ids. Otherwise a provider's, which may change.
        names = table.key if self._root.roles else self._tables[table].key
        fields = {name: row[name] for name in names}
        return exact_json.dumps({"provider": PROVIDER, "table": table.name, "key": fields})

    def _published(self, table: Table, row: TableRow | None) -> TableRow | None:
        return row and {name: row[name] for name in (GOLDEN_ID, *self._columns[table])}

    def _value(self, change: RowChange, version: str, trigger: Trigger) -> dict[str, Any]:
        table, before, after = change
        return {
            "op": "u" if before and after else "c" if after else "d",
            "before": self._published(table, before),
            "after": self._published(table, after),
            "ts_ms": int(time.time() * 1000),
            "source": {
                "provider": PROVIDER,
                "feed_type": self._root.name,
                "table": table.name,
                "cause": trigger.cause,
                "document_id": trigger.document_id,
                "rules_version": 0,
                "schema_version": self._schema_version,
                "version": version,
                "previous_version": before and before[VERSION],
                "providers": after[SOURCES] if after else {},
            }
            | ({"user": trigger.user} if trigger.user else {}),
        }
