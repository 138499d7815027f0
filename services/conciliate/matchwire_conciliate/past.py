"""What providers' history tells: when fields changed, and what a golden root was at each time."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from matchwire.feedtypes import Table
from matchwire.golden.sources import Row, Tree, read_rows
from matchwire.postgres.database import Connection
from matchwire_conciliate.merging import CHANGED, Claim, Merger


async def stamp(
    connection: Connection, root: Table, table: Table, trees: Mapping[str, Tree]
) -> None:
    """Adds to each row of `table` when its fields last changed."""
    for member, versions in (await read_rows(connection, root, table, trees, history=True)).items():
        latest = {_key(table, row): row[CHANGED] for row in _stamped(table, versions)}
        for row in trees[member][table.name]:
            row[CHANGED] = latest.get(_key(table, row), {})


def _key(table: Table, row: Row) -> tuple[Any, ...]:
    return tuple(row[name] for name in table.key)


def _stamped(table: Table, versions: list[Row]) -> list[Row]:
    previous: Row = {}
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
    merger: Merger, histories: Mapping[str, list[Row]]
) -> Iterator[tuple[datetime, list[Claim]]]:
    """Each moment at which a member's root changed, and the claims from then on."""
    steps: dict[datetime, dict[str, Row | None]] = defaultdict(dict)
    for member, versions in histories.items():
        for row in _stamped(merger.root, versions):
            steps[row["valid_from"]][member] = row
            if row["valid_to"]:
                steps[row["valid_to"]][member] = None
    state: dict[str, Row | None] = {}
    for moment in sorted(steps):
        state |= steps[moment]
        yield moment, [Claim(member, row) for member, row in sorted(state.items()) if row]
