"""Golden ids differ between stacks, so a file names a golden record by one of its members."""

from collections.abc import Awaitable, Callable

from matchwire.postgres.database import Connection, queries
from matchwire_api.common.errors import NotFound

SQL = queries(__package__, "configuration.sql")

Translation = Callable[[Connection, str, str], Awaitable[str]]


async def to_member(connection: Connection, kind: str, golden_id: str) -> str:
    return await connection.fetchval(SQL["first_member"], kind, golden_id) or golden_id


async def to_golden_id(connection: Connection, kind: str, member: str) -> str:
    """Raises NotFound."""
    if not (found := await connection.fetchval(SQL["golden_id"], kind, member)):
        raise NotFound(f"the {kind} {member} has not arrived")
    return str(found)
