"""Reads providers' roots, with all their records, from `feed` and `history`."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from matchwire.feedtypes import Table
from matchwire.golden.members import key_of, provider_of
from matchwire.postgres.database import Connection, quoted
from matchwire.postgres.table_schema import SQL_TYPES

TableRow = dict[str, Any]
Tree = dict[str, list[TableRow]]
"""One root's rows, by table."""


async def read_rows(
    connection: Connection,
    root: Table,
    table: Table,
    members: Collection[str],
    *,
    history: bool = False,
) -> dict[str, list[TableRow]]:
    """By member, in the order of their keys. History has each version, with its span."""
    if not members:
        return {}
    columns = [*table.columns, *(("valid_from", "valid_to") if history else ())]
    order = [*table.key, *(("valid_from",) if history else ())]
    key = ("provider", *table.key[: len(root.key)])
    types = ["text", *(SQL_TYPES[table.columns[name].type] for name in key[1:])]
    arrays = ", ".join(f"${n}::text[]::{sql}[]" for n, sql in enumerate(types, 2))
    same = " AND ".join(f"stored.{quoted(name)} = wanted._{n}" for n, name in enumerate(key))
    query = f"""
        SELECT wanted._member, found.*
        FROM unnest($1::text[], {arrays})
            AS wanted (_member, {", ".join(f"_{n}" for n in range(len(key)))}),
        LATERAL (
            SELECT {", ".join(map(quoted, columns))}
            FROM {"history" if history else "feed"}.{quoted(table.name)} stored
            WHERE {same} ORDER BY {", ".join(map(quoted, order))}) found"""
    keys = [(name, provider_of(name), *key_of(name, len(root.key))) for name in members]
    found: dict[str, list[TableRow]] = defaultdict(list)
    for member, *values in await connection.fetch(query, *zip(*keys, strict=True)):
        found[member].append(dict(zip(columns, values, strict=True)))
    return found


async def read_trees(
    connection: Connection, root: Table, members: Collection[str]
) -> dict[str, Tree]:
    """Leaves out the members whose root is not stored."""
    roots = await read_rows(connection, root, root, members)
    trees = {member: {root.name: rows} for member, rows in roots.items()}
    for table in list(root.walk())[1:]:
        found = await read_rows(connection, root, table, trees)
        for member, tree in trees.items():
            tree[table.name] = found.get(member, [])
    return trees
