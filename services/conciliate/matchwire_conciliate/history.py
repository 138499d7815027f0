"""Reads providers' history: when fields changed, and which rows were current at each time."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from typing import Any

from matchwire.feedtypes import Table
from matchwire.golden.sources import TableRow, Tree, read_rows
from matchwire.postgres.database import Connection
from matchwire_conciliate.survivorship import CHANGED, SourceRow, Survivorship


async def add_change_times(
    connection: Connection, root: Table, table: Table, trees: Mapping[str, Tree]
) -> None:
    """Adds to each row of `table` when its fields last changed."""
    for member, versions in (await read_rows(connection, root, table, trees, history=True)).items():
        latest = {_key(table, row): row[CHANGED] for row in _with_change_times(table, versions)}
        for row in trees[member][table.name]:
            row[CHANGED] = latest.get(_key(table, row), {})


async def root_change_times(
    connection: Connection, root: Table, members: Collection[str]
) -> dict[str, dict[str, datetime]]:
    """By member: when each field of its root last changed."""
    found = await read_rows(connection, root, root, members, history=True)
    return {member: _with_change_times(root, rows)[-1][CHANGED] for member, rows in found.items()}


def _key(table: Table, row: TableRow) -> tuple[Any, ...]:
    return tuple(row[name] for name in table.key)


def _with_change_times(table: Table, versions: list[TableRow]) -> list[TableRow]:
    previous: TableRow = {}
    for row in versions:
        goes_on = bool(previous) and _key(table, previous) == _key(table, row)
        row[CHANGED] = {
            name: previous[CHANGED][name]
            if goes_on and previous[name] == row[name]
            else row["valid_from"]
            for name in table.columns
        }
        previous = row
    return versions


def replay(
    survivorship: Survivorship, histories: Mapping[str, list[TableRow]]
) -> Iterator[tuple[datetime, list[SourceRow]]]:
    """Each moment at which a member's root changed, and the candidates from then on."""
    steps: dict[datetime, dict[str, TableRow | None]] = defaultdict(dict)
    for member, versions in histories.items():
        for row in _with_change_times(survivorship.root, versions):
            steps[row["valid_from"]][member] = row
            if row["valid_to"]:
                steps[row["valid_to"]][member] = None
    state: dict[str, TableRow | None] = {}
    for moment in sorted(steps):
        state |= steps[moment]
        yield moment, [SourceRow(member, row) for member, row in sorted(state.items()) if row]
