"""Rows that PostgreSQL refuses for their data go to review, and hold up nothing behind them."""

import logging

import asyncpg

from matchwire import exact_json
from matchwire.postgres import database
from matchwire.rules.problems import printable
from matchwire.service import metrics
from matchwire_sink.values import ChangeValue, encode
from matchwire_sink.writer import TableWriter, Written

log = logging.getLogger(__name__)
SQL = database.queries(__package__, "refusals.sql")

REFUSALS = (
    asyncpg.DataError,
    asyncpg.IntegrityConstraintViolationError,
    asyncpg.ProgramLimitExceededError,
)
"""All other errors are outages, which are waited out."""


async def write_around(
    connection: database.Connection, writer: TableWriter, changes: list[ChangeValue]
) -> Written:
    """Writes what can be written, in order, and holds the rest. Call it in a transaction."""
    try:
        async with connection.transaction():
            await connection.execute("SET CONSTRAINTS ALL IMMEDIATE")
            return await writer.write(connection, changes)
    except REFUSALS as error:
        if len(changes) == 1:
            await _hold(connection, changes[0], error)
            return Written()
    half = len(changes) // 2
    first = await write_around(connection, writer, changes[:half])
    second = await write_around(connection, writer, changes[half:])
    return Written(first.applied + second.applied, first.gaps + second.gaps)


async def _hold(
    connection: database.Connection, change: ChangeValue, error: asyncpg.PostgresError
) -> None:
    source, reason = change.source, printable(str(error).splitlines()[0][:500])
    provider, feed_type, table = source.provider, source.feed_type, source.table
    constraint = getattr(error, "constraint_name", None) or ""
    row = printable(exact_json.dumps(change.row())[:2000].decode("utf-8", "ignore"))
    await connection.execute(
        SQL["hold"],
        *(provider, feed_type, f"refused_row/{table}/{error.sqlstate}/{constraint}"),
        f"{provider}, {table}: PostgreSQL refuses a row: {reason}\n"
        "  hint: remove the cause in the database, then Accept this to write the rows",
        {"table": table, "row": row, "document_id": source.document_id},
        encode(change),
    )
    metrics.ROWS_REFUSED.labels(feed_type).inc()
    extra = {"document_id": source.document_id, "provider": provider}
    log.error("PostgreSQL refuses a row of %s; held for review: %s", table, reason, extra=extra)
