"""Addressing stored records: users' text as typed values, and as conditions on a table."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

from matchwire import exact_json
from matchwire.definitions import advice
from matchwire.feedtypes import Table
from matchwire.postgres.database import Connection, Pool, quoted, read_snapshot
from matchwire.postgres.table_schema import SQL_TYPES
from matchwire.rules.casts import type_cast
from matchwire.rules.dates import EPOCH, microseconds
from matchwire.rules.problems import InvalidValueError
from matchwire.rules.records import Key
from matchwire_api.common.errors import Conflict, Invalid
from matchwire_api.rules import feed_types

_LAST_MOMENT = microseconds(datetime(9999, 1, 1, tzinfo=UTC))


@asynccontextmanager
async def snapshot(pool: Pool, feed_type: str) -> AsyncIterator[tuple[Connection, Table]]:
    """The root table, in a transaction whose queries all see the same state."""
    async with read_snapshot(pool) as connection:
        kind = await feed_types.get(connection, feed_type)
        if kind.awaits_first_use:
            raise Conflict(f"{kind.name} has had no document yet, so nothing of it is stored")
        if not kind.partitions:
            raise Conflict(f"{kind.name} has no keys yet, so nothing of it is stored")
        yield connection, kind.root()


class Arguments(list[Any]):
    """A query's arguments. Each method adds some, and returns the SQL that stands for them."""

    def add(self, value: object) -> str:
        self.append(value)
        return f"${len(self)}"

    def typed(self, table: Table, column: str, text: str) -> str:
        if not (field := table.columns.get(column)):
            raise Invalid(f'{table.name} has no field "{column}"; {advice(column, table.columns)}')
        try:
            value = type_cast(field.type, UTC)(text)
        except InvalidValueError as refusal:
            raise Invalid(f"{column}: {refusal.reason}") from None
        if value is None:
            raise Invalid(f"{column}: expected a value of the type {field.type}")
        return f"{self.add(str(value))}::text::{SQL_TYPES[field.type]}"

    def under(self, table: Table, provider: str, key: Sequence[str]) -> str:
        """The condition for the records whose key starts with these parts."""
        parts = zip(table.key, key, strict=False)
        tests = (f"{quoted(column)} = {self.typed(table, column, text)}" for column, text in parts)
        return " AND ".join((f"provider = {self.add(provider.lower())}", *tests))


def check_key(table: Table, key: Sequence[str]) -> None:
    if len(key) != len(table.key):
        raise Invalid(f"give `key` once for each of {', '.join(table.key)}, in this order")


def key_of(table: Table, row: Any) -> Key:
    return tuple(row[column] for column in table.key)


def key_texts(key: Key) -> list[str]:
    """As a request takes them back."""
    return [p if isinstance(p, str) else exact_json.dumps(p).decode().strip('"') for p in key]


def columns_of(table: Table) -> str:
    return ", ".join(f"stored.{quoted(column)}" for column in ("provider", *table.columns))


def moment_of(cursor: int) -> datetime:
    """Lists of times are paged by microseconds since 1970."""
    return EPOCH + timedelta(microseconds=min(cursor, _LAST_MOMENT))


def end_of_moment(moment: datetime) -> datetime:
    """A transaction's records share a millisecond, within which the sink may move some on."""
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000 + 999)
