"""Reads providers' roots, with all their records, from `feed` and `history`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from operator import itemgetter
from typing import Any

from matchwire.feedtypes import Table
from matchwire.golden.members import key_of, provider_of
from matchwire.postgres.database import Connection, quoted
from matchwire.postgres.table_schema import SQL_TYPES

TableRow = dict[str, Any]
Tree = dict[str, list[TableRow]]
"""One root's rows, by table."""

VERSION = "_version"
"""In the rows of `read_trees`: the version of the change that wrote the row."""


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
    connection: Connection, root: Table, members: Collection[str]
) -> dict[str, Tree]:
    """Leaves out the members whose root is not stored.

    One statement reads all tables, so it sees each of the sink's commits whole or not at all.
    """
    if not members:
        return {}
    columns = {table: (*table.columns, VERSION) for table in root.walk()}
    arrays = (
        f"""ARRAY(SELECT ROW({_list(names)}) FROM feed.{quoted(table.name)} stored
            WHERE {_in_root(root, table)} ORDER BY {_list(table.key)})"""
        for table, names in columns.items()
    )
    query = f"SELECT wanted._member, {', '.join(arrays)} FROM {_wanted(root)}"
    return {
        member: {
            table.name: [dict(zip(names, row, strict=True)) for row in rows]
            for (table, names), rows in zip(columns.items(), tables, strict=True)
        }
        for member, *tables in await connection.fetch(query, *_arguments(root, members))
        if tables[0]
    }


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
    arrays = ", ".join(f"${n}::text[]::{sql}[]" for n, sql in enumerate(types, 2))
    names = ", ".join(f"_{n}" for n in range(len(types)))
    return f"unnest($1::text[], {arrays}) AS wanted (_member, {names})"


def _arguments(root: Table, members: Collection[str]) -> list[tuple[str, ...]]:
    keys = [(name, provider_of(name), *key_of(name, len(root.key))) for name in members]
    return list(zip(*keys, strict=True))


def _in_root(root: Table, table: Table) -> str:
    key = ("provider", *table.key[: len(root.key)])
    return " AND ".join(f"stored.{quoted(name)} = wanted._{n}" for n, name in enumerate(key))


def _list(columns: Iterable[str]) -> str:
    return ", ".join(map(quoted, columns))
