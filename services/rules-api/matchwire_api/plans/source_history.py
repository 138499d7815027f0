"""What sources estimated and what came of it. Each addition revises their coefficients."""

from collections.abc import Sequence

from matchwire.plans.history import MAX_CASES, Calibration, Calibrations, Observation, learn
from matchwire.postgres import database
from matchwire.postgres.database import Connection, Pool, queries
from matchwire_api.common import audit
from matchwire_api.common.auth import Caller
from matchwire_api.common.errors import Invalid
from matchwire_api.plans.plan_store import SOURCES, compiled_source

SQL = queries(__package__, "source_history.sql")


async def add(pool: Pool, caller: Caller, history: Sequence[Observation]) -> None:
    """All or nothing."""
    offers = {s.name: compiled_source(s.text).offers for s in await SOURCES.listed(pool)}
    for one in history:
        if one.operation not in offers.get(one.source, ()):
            raise Invalid(f'there is no source "{one.source}" that offers {one.operation}')
    async with database.transaction(pool) as connection:
        await observe(connection, history)
        operations = ", ".join(sorted({one.operation for one in history}))
        await audit.record(connection, caller, "add history", operations, f"{len(history)} rows")


async def observe(connection: Connection, history: Sequence[Observation]) -> None:
    if not history:
        return
    await connection.execute(SQL["lock"])
    await connection.executemany(
        SQL["observe"],
        [(o.operation, o.attribute, o.source, o.case, o.estimate, o.actual) for o in history],
    )
    for operation, attribute in {(one.operation, one.attribute) for one in history}:
        await _learn(connection, operation, attribute)


async def forget(connection: Connection, source: str) -> None:
    await connection.execute(SQL["lock"])
    for operation, attribute in await connection.fetch(SQL["forget_source"], source):
        await _learn(connection, operation, attribute)


async def calibrations(db: Connection | Pool) -> dict[str, Calibrations]:
    found: dict[str, Calibrations] = {}
    for operation, attribute, learned in await db.fetch(SQL["calibrations"]):
        for source, calibration in learned.items():
            found.setdefault(operation, {}).setdefault(source, {})[attribute] = Calibration(
                **calibration
            )
    return found


async def _learn(connection: Connection, operation: str, attribute: str) -> None:
    await connection.execute(SQL["forget"], operation, attribute, MAX_CASES)
    rows = await connection.fetch(SQL["observations"], operation, attribute)
    taught = learn(Observation(**row) for row in rows).get(operation, {})
    learned = {
        source: calibration[attribute].model_dump() for source, calibration in taught.items()
    }
    await connection.execute(SQL["save_calibrations"], operation, attribute, learned)
