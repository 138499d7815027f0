"""Reads providers' roots, with all their records, from `feed` and `history`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any

import orjson

from matchwire.feedtypes import Table
from matchwire.golden.members import key_of, provider_of
from matchwire.postgres.database import Connection, quoted
from matchwire.postgres.table_schema import SQL_TYPES

TableRow = dict[str, Any]
Tree = dict[str, list[TableRow]]
"""One root's rows, by table."""

VERSION = "_version"
"""In the rows of `read_trees`: the version of the change that wrote the row."""

SLICED_BY = "name"
Slices = Mapping[str, Sequence[str]]
"""By table, the slices to read: values of `name`, or "" for all. Other tables are read whole."""
SliceCounts = dict[str, dict[str, int]]
"""By table and slice, how many rows it has."""
SliceStates = dict[str, dict[str, tuple[int, str]]]
"""By table and slice: how many rows it has, and the latest version among them."""


def values_of(columns: Sequence[str]) -> Callable[[TableRow], tuple[Any, ...]]:
    if len(columns) > 1:
        return itemgetter(*columns)
    return lambda row: (row[columns[0]],) if columns else ()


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
    query = f"""
        SELECT wanted._member, found.* FROM {_wanted(root)}, LATERAL (
            SELECT {_list(columns)}
            FROM {"history" if history else "feed"}.{quoted(table.name)} stored
            WHERE {_in_root(root, table)} ORDER BY {_list(order)}) found"""
    found: dict[str, list[TableRow]] = defaultdict(list)
    for member, *values in await connection.fetch(query, *_arguments(root, members)):
        found[member].append(dict(zip(columns, values, strict=True)))
    return found


async def read_trees(
    connection: Connection,
    root: Table,
    members: Collection[str],
    slices: Mapping[str, Slices] = {},
    by_name: Collection[str] = (),
) -> dict[str, Tree]:
    """Leaves out the members whose root is not stored. `slices` is by member.

    One statement reads all tables, so it sees each of the sink's commits whole or not at all.
    """
    if not members:
        return {}
    columns = {table: (*table.columns, VERSION) for table in root.walk()}
    arrays = (
        f"""ARRAY(SELECT ROW({_list(names)}) FROM feed.{quoted(table.name)} stored
            WHERE {_in_root(root, table)} AND {in_slices(table, by_name)}
            ORDER BY {_list(table.key)})"""
        for table, names in columns.items()
    )
    query = f"SELECT wanted._member, {', '.join(arrays)} FROM {_wanted(root)}"
    return {
        member: {
            table.name: [dict(zip(names, row, strict=True)) for row in rows]
            for (table, names), rows in zip(columns.items(), tables, strict=True)
        }
        for member, *tables in await connection.fetch(query, *_arguments(root, members, slices))
        if tables[0]
    }


async def read_slices(
    connection: Connection, root: Table, by_name: Collection[str], members: Collection[str]
) -> dict[str, SliceStates]:
    """By member. `by_name` are the tables that have a slice for each name."""
    if not members:
        return {}
    tables = list(root.walk())
    arrays = (
        f"""ARRAY(SELECT ROW(slice, count(*), max({VERSION} COLLATE "C")) FROM (
            SELECT {_slice(table, by_name)} AS slice, {VERSION} FROM feed.{quoted(table.name)}
            stored WHERE {_in_root(root, table)}) sliced GROUP BY slice)"""
        for table in tables
    )
    query = f"SELECT wanted._member, {', '.join(arrays)} FROM {_wanted(root)}"
    return {
        member: {
            table.name: {name: (count, version) for name, count, version in rows}
            for table, rows in zip(tables, found, strict=True)
        }
        for member, *found in await connection.fetch(query, *_arguments(root, members))
    }


def in_slices(table: Table, by_name: Collection[str]) -> str:
    """A condition on a row `stored`, given `wanted._slices` from `slices_argument`."""
    name = table.name.replace("'", "''")
    return f"coalesce((wanted._slices -> '{name}') ? {_slice(table, by_name)}, true)"


def slices_argument(slices: Slices | None) -> str | None:
    return orjson.dumps(slices).decode() if slices else None


def _slice(table: Table, by_name: Collection[str]) -> str:
    return f"stored.{SLICED_BY}" if table.name in by_name else "''::text"


async def read_document_id(
    connection: Connection, root: Table, table: Table, member: str, version: str
) -> str:
    """The document that wrote this version of a member's row; empty if history lacks it."""
    arguments = _arguments(root, [member])
    query = f"""
        SELECT _document_id FROM {_wanted(root)}, history.{quoted(table.name)} stored
        WHERE {_in_root(root, table)} AND {VERSION} = ${len(arguments) + 1}"""
    return await connection.fetchval(query, *arguments, version) or ""


def _wanted(root: Table) -> str:
    """A relation of members and their keys, from `_arguments`."""
    types = ["text", *(SQL_TYPES[root.columns[name].type] for name in root.key)]
    arrays = ", ".join(f"${n}::text[]::{sql}[]" for n, sql in enumerate(types, 3))
    names = ", ".join(f"_{n}" for n in range(len(types)))
    return (
        f"unnest($1::text[], $2::text[]::jsonb[], {arrays}) AS wanted (_member, _slices, {names})"
    )


def _arguments(
    root: Table, members: Collection[str], slices: Mapping[str, Slices] = {}
) -> list[tuple[str | None, ...]]:
    keys = [
        (name, slices_argument(slices.get(name)), provider_of(name), *key_of(name, len(root.key)))
        for name in members
    ]
    return list(zip(*keys, strict=True))


def _in_root(root: Table, table: Table) -> str:
    key = ("provider", *table.key[: len(root.key)])
    return " AND ".join(f"stored.{quoted(name)} = wanted._{n}" for n, name in enumerate(key))


def _list(columns: Iterable[str]) -> str:
    return ", ".join(map(quoted, columns))
