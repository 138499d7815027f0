"""A fact's table."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from matchwire.feedtypes import FeedType, Table, root_table
from matchwire.feedtypes.declarations import fields_in_reach
from matchwire.feedtypes.golden_model import DATE_DIMENSION, GOLDEN_ID, Fact
from matchwire.golden.sources import TableRow, Tree
from matchwire.postgres.database import Connection
from matchwire.postgres.table_schema import SQL_TYPES
from matchwire_conciliate import sql
from matchwire_conciliate.managed_table import ManagedTable
from matchwire_conciliate.warehouse.dimensions import SQL, DimensionTable, name_of
from matchwire_conciliate.warehouse.timeline import moment

_TIME = "fact_time"


def items_of(root: Table, tree: Tree, collection: str) -> Iterator[TableRow]:
    """A collection's rows, each with its ancestors' fields behind its own."""
    table, rows = root, tree.get(root.name, [])
    for name in collection.split(".") if collection else ():
        parents = {tuple(row[column] for column in table.key): row for row in rows}
        table = table.children[name]
        own = tree.get(table.name, [])
        rows = [parents[tuple(row[column] for column in table.parent_key)] | row for row in own]
    return iter(rows)


class FactTable:
    def __init__(
        self, feed_type: FeedType, name: str, declared: Fact, dimensions: dict[str, DimensionTable]
    ) -> None:
        """Adds to `dimensions` those that it refers to and nobody declares."""
        self._root, self.declared = root_table(feed_type), declared
        table = next(t for t in self._root.walk() if ".".join(t.path) == declared.collection)
        key = (GOLDEN_ID, *table.key[len(self._root.key) :])
        reach = fields_in_reach(feed_type, declared.collection)
        self._copied = {n: SQL_TYPES[table.columns[n].type] for n in key[1:]}
        self._copied |= {n: SQL_TYPES[reach[n]] for n in declared.fields}
        self._dates: dict[str, str] = {}
        self._roles: dict[str, tuple[DimensionTable, str]] = {}
        types = {GOLDEN_ID: "text", _TIME: "timestamptz"}
        for role, reference in declared.references().items():
            if (target := reference.dimension) == DATE_DIMENSION:
                self._dates[role], types[f"{role}_key"] = reference.by, "integer"
            else:
                self._roles[role] = (
                    dimensions.setdefault(target, DimensionTable(target)),
                    reference.by,
                )
                types |= {f"{role}_key": "bigint", f"{role}_ref": "text"}
        self.rows = ManagedTable("warehouse", f"fact_{name}", types | self._copied, key)
        for role, (dimension, _) in self._roles.items():
            dimension.referrers.append((self.rows.name, role))

    async def migrate(self, connection: Connection) -> None:
        targets = dict.fromkeys(self._dates, "warehouse.dim_date")
        targets |= {role: dimension.rows.name for role, (dimension, _) in self._roles.items()}
        # A version can go before the facts that pointed at it have moved on.
        keys = {
            f"{r}_key": f"REFERENCES {to} DEFERRABLE INITIALLY DEFERRED"
            for r, to in targets.items()
        }
        for column in keys.keys() & await self.rows.migrate(connection, keys):
            await self.rows.index(connection, [column])

    async def update(
        self, connection: Connection, trees: Mapping[str, Tree]
    ) -> dict[DimensionTable, set[int]]:
        """Writes the rows that differ. Returns the keys that they no longer point at."""
        rows, days = [], {}
        for golden_id, tree in trees.items():
            for item in items_of(self._root, tree, self.declared.collection):
                row = {name: item[name] for name in self._copied}
                row |= {GOLDEN_ID: golden_id, _TIME: moment(item, self.declared.time)}
                row |= {f"{role}_ref": name_of(item[by]) for role, (_, by) in self._roles.items()}
                for role, by in self._dates.items():
                    at = moment(item, [by])
                    row[f"{role}_key"] = key = at and 10_000 * at.year + 100 * at.month + at.day
                    days[key] = at and at.date()
                rows.append(row)
        for role, (dimension, _) in self._roles.items():
            resolved = await dimension.resolve(
                connection, {r[f"{role}_ref"] for r in rows} - {None}
            )
            for row in rows:
                versions, at = resolved.get(row[f"{role}_ref"], []), row[_TIME]
                begun = [each for each in versions[1:] if not at or each["valid_from"] <= at]
                row[f"{role}_key"] = (
                    (begun or versions[:1])[-1][dimension.key] if versions else None
                )
        old = {self.rows.key_of(row): row for row in await self.rows.read(connection, trees)}
        changed = [row for row in rows if row != old.get(self.rows.key_of(row))]
        gone = old.keys() - map(self.rows.key_of, rows)
        if changed:
            await sql.for_rows(connection, SQL["add_dates"], (d for d in days.items() if d[0]))
        await self.rows.delete(connection, gone)
        await self.rows.put(connection, changed)
        left: dict[DimensionTable, set[int]] = defaultdict(set)
        for role, (dimension, _) in self._roles.items():
            used = {row[f"{role}_key"] for row in rows}
            left[dimension] |= {row[f"{role}_key"] for row in old.values()} - used - {None}
        return left
