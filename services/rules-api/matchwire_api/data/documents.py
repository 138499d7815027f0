"""Stored documents: as they are, and as they stood at a time."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from asyncpg import Record
from pydantic import BaseModel

from matchwire.cdc.state import Row
from matchwire.engine.documents import nest
from matchwire.feedtypes import Table
from matchwire.postgres.database import Connection, Pool, quoted
from matchwire.postgres.table_schema import SQL_TYPES
from matchwire.rules.records import Key
from matchwire_api.common.errors import Invalid, NotFound
from matchwire_api.common.paging import Page, Window
from matchwire_api.data.stored import (
    Arguments,
    check_key,
    columns_of,
    end_of_moment,
    key_of,
    key_texts,
    snapshot,
)

Order = Literal["changed", "created"]

CONDITION = r"^([a-z][a-z0-9_]*)(=|<=|>=|<|>)([\s\S]*)$"

# For each table and parent's key, the rows with their own keys.
_RowsByParent = dict[tuple[Table, Key], list[tuple[Key, Row]]]


class StoredDocument(BaseModel):
    provider: str
    key: list[str]
    changed_at: datetime
    """Of its last change, in the root or in any collection."""
    document: dict[str, Any]


@dataclass(frozen=True)
class Selection:
    provider: str | None = None
    where: Sequence[str] = ()
    """Conditions on root fields, as in `status=live`. Several `=` on one field mean any of them."""
    order: Order = "changed"
    flat: bool = False
    """Only the root's fields, under their own names."""


async def listed(
    pool: Pool, feed_type: str, window: Window, selection: Selection
) -> Page[StoredDocument]:
    async with snapshot(pool, feed_type) as (connection, root):
        arguments, turn = Arguments(), "turn" if selection.order == "changed" else "id"
        tests = [
            f"last.feed_type = {arguments.add(root.name)}",
            f"last.{turn} < {arguments.add(window.before)}",
            *_conditions(root, selection, arguments),
        ]
        rows = await connection.fetch(
            f"""SELECT {columns_of(root)},
                last.{turn} AS _turn, last.changed_at AS _changed_at, last.root::text AS _root
            FROM matchwire.last_change last JOIN feed.{quoted(root.name)} stored
                ON {belongs(root, root)}
            WHERE {" AND ".join(tests)} ORDER BY last.{turn} DESC LIMIT {window.rows}""",
            *arguments,
        )
        below = {} if selection.flat else await _collections(connection, root, rows[: window.limit])

    def document(**row: Any) -> StoredDocument:
        if selection.flat:
            content = {name: row[name] for name in root.columns}
        else:
            content = _nested(root, row, below[row["provider"]])
        return StoredDocument(
            provider=row["provider"],
            key=key_texts(key_of(root, row)),
            changed_at=row["_changed_at"],
            document=content,
        )

    return window.page(rows, document, key="_turn")


def _conditions(root: Table, selection: Selection, arguments: Arguments) -> list[str]:
    tests, equal = [], defaultdict(list)
    if selection.provider is not None:
        tests.append(f"stored.provider = {arguments.add(selection.provider.lower())}")
    for condition in selection.where:
        if not (found := re.match(CONDITION, condition)):
            raise Invalid(f'"{condition}" is no condition; write it as in status=live')
        column, operator, text = found.groups()
        value = arguments.typed(root, column, text)
        if operator == "=":
            equal[column].append(value)
        else:
            tests.append(f"stored.{quoted(column)} {operator} {value}")
    return tests + [f"stored.{quoted(n)} IN ({', '.join(values)})" for n, values in equal.items()]


def belongs(root: Table, table: Table) -> str:
    """Joins the rows of `stored` to the document that `last.root` names."""
    tests = [
        # Only this feed type's keys can be cast, and PostgreSQL chooses the order of tests.
        f"stored.{quoted(column)} = (CASE WHEN last.feed_type = '{root.name}' "
        f"THEN last.root ->> {place} END)::{SQL_TYPES[table.columns[column].type]}"
        for place, column in enumerate(table.key[: len(root.key)], 1)
    ]
    return " AND ".join(("stored.provider = last.root ->> 0", *tests))


async def _collections(
    connection: Connection, root: Table, roots: Sequence[Record]
) -> dict[str, _RowsByParent]:
    """By provider."""
    found: dict[str, _RowsByParent] = defaultdict(lambda: defaultdict(list))
    for table in list(root.walk())[1:] if roots else ():
        rows = await connection.fetch(
            f"""SELECT {columns_of(table)}
            FROM (SELECT $1::text, unnest($2::text[])::jsonb) last (feed_type, root)
                JOIN feed.{quoted(table.name)} stored ON {belongs(root, table)}
            ORDER BY {_by_key(table)}""",
            *(root.name, [row["_root"] for row in roots]),
        )
        for row in rows:
            _file(found[row["provider"]], table, row)
    return found


async def get(
    pool: Pool, feed_type: str, provider: str, key: Sequence[str], as_of: datetime | None = None
) -> StoredDocument:
    found: _RowsByParent = defaultdict(list)
    changes, until = [], as_of and end_of_moment(as_of)
    async with snapshot(pool, feed_type) as (connection, root):
        check_key(root, key)
        for table in root.walk():
            arguments = Arguments()
            at = f"coalesce({arguments.add(until)}::timestamptz, 'infinity')"
            spans = f"""FROM history.{quoted(table.name)} stored
                WHERE {arguments.under(table, provider, key)} AND valid_from <= {at}"""
            standing = f"""SELECT {columns_of(table)} {spans} AND coalesce(valid_to > {at}, true)
                ORDER BY {_by_key(table)}"""
            for row in await connection.fetch(standing, *arguments):
                _file(found, table, row)
            latest = f"SELECT max(CASE WHEN valid_to <= {at} THEN valid_to ELSE valid_from END)"
            changes.append(await connection.fetchval(f"{latest} {spans}", *arguments))
    if not found[root, ()]:
        when = f" at {as_of.isoformat()}" if as_of else ""
        raise NotFound(f"{provider} has no {root.name} {' '.join(key)}{when}")
    [(own_key, fields)] = found[root, ()]
    return StoredDocument(
        provider=provider.lower(),
        key=key_texts(own_key),
        changed_at=max(filter(None, changes)),
        document=_nested(root, fields, found),
    )


def _by_key(table: Table) -> str:
    return ", ".join(f"stored.{quoted(column)}" for column in table.key)


def _file(rows: _RowsByParent, table: Table, row: Record) -> None:
    key, above = key_of(table, row), len(table.parent_key)
    rows[table, key[:above]].append((key[above:], dict(row)))


def _nested(root: Table, fields: Row, below: _RowsByParent) -> dict[str, Any]:
    own = [(key_of(root, fields), fields)]
    return nest(root, lambda table, above: own if table is root else below[table, above])[0]
