"""The service's named queries, a file for each area."""

from collections.abc import Iterable, Sequence

from matchwire.postgres.database import Connection, Pool, queries


def named(area: str) -> dict[str, str]:
    return queries(__name__, f"{area}.sql")


async def for_rows(
    connection: Connection | Pool, statement: str, rows: Iterable[Sequence[object]], *first: object
) -> None:
    """Runs a statement that takes `first` and then an array for each column, if there are rows."""
    if columns := list(zip(*rows, strict=True)):
        await connection.execute(statement, *first, *columns)
