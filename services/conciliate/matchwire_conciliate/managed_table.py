"""A table that the service creates and writes, whatever its columns."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import orjson

from matchwire.feedtypes.golden_model import GOLDEN_ID
from matchwire.golden.sources import TableRow, values_of
from matchwire.postgres.database import Connection, quoted
from matchwire_conciliate import sql

PrimaryKey = tuple[Any, ...]

_COLUMNS_OF = "SELECT array_agg(attname::text) FROM pg_attribute WHERE attrelid = to_regclass($1)"


class ManagedTable:
    """Each row has a golden id, by which it is read."""

    def __init__(self, schema: str, name: str, types: dict[str, str], key: Sequence[str]) -> None:
        self.name, self.types, self.key = f"{schema}.{quoted(name)}", types, tuple(key)
        self._as_json = [column for column, kind in types.items() if kind == "json"]
        self.key_of = values_of(self.key)

    async def migrate(
        self, connection: Connection, constraints: Mapping[str, str] = {}
    ) -> list[str]:
        """Adds what is missing, and returns the new columns. `constraints` is by column."""
        present = await connection.fetchval(_COLUMNS_OF, self.name)
        new = [name for name in self.types if name not in (present or ())]
        columns = [f"{quoted(name)} {self.types[name]} {constraints.get(name, '')}" for name in new]
        if present is None:
            columns.append(f"PRIMARY KEY ({_list(self.key)})")
            await connection.execute(f"CREATE TABLE {self.name} ({', '.join(columns)})")
        elif new:
            await connection.execute(f"ALTER TABLE {self.name} ADD {', ADD '.join(columns)}")
        return new

    async def index(self, connection: Connection, columns: Iterable[str]) -> None:
        await connection.execute(f"CREATE INDEX ON {self.name} ({_list(columns)})")

    async def drop(self, connection: Connection) -> None:
        await connection.execute(f"DROP TABLE IF EXISTS {self.name} CASCADE")

    async def read(self, connection: Connection, golden_ids: Collection[str]) -> list[TableRow]:
        query = f"SELECT {_list(self.types)} FROM {self.name} WHERE {GOLDEN_ID} = ANY($1)"
        return [dict(row) for row in await connection.fetch(query, list(golden_ids))]

    async def put(self, connection: Connection, rows: Iterable[TableRow]) -> None:
        others = [quoted(name) for name in self.types if name not in self.key]
        updates = ", ".join(f"{name} = excluded.{name}" for name in others)
        statement = f"""
            INSERT INTO {self.name} ({_list(self.types)}) SELECT * FROM {self._unnest(self.types)}
            ON CONFLICT ({_list(self.key)}) DO UPDATE SET {updates}"""
        texts = (row | {n: orjson.dumps(row[n]).decode() for n in self._as_json} for row in rows)
        await sql.for_rows(connection, statement, ([row[n] for n in self.types] for row in texts))

    async def delete(self, connection: Connection, keys: Iterable[PrimaryKey]) -> None:
        same = " AND ".join(f"stored.{quoted(name)} = new.{quoted(name)}" for name in self.key)
        statement = f"DELETE FROM {self.name} stored USING {self._unnest(self.key)} WHERE {same}"
        await sql.for_rows(connection, statement, keys)

    def _unnest(self, columns: Collection[str]) -> str:
        arrays = (
            f"${number}::{'text[]::' * (name in self._as_json)}{self.types[name]}[]"
            for number, name in enumerate(columns, 1)
        )
        return f"unnest({', '.join(arrays)}) AS new ({_list(columns)})"


def _list(columns: Iterable[str]) -> str:
    return ", ".join(map(quoted, columns))
