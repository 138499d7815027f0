"""A person's merges and splits. Ids change at once; the service then recomposes the records."""

from collections.abc import Collection

from matchwire.postgres.database import Connection, queries

SQL = queries(__package__, "rulings.sql")


async def lock(connection: Connection) -> None:
    """Takes the golden lock until the commit. Hold it to change identities or golden records."""
    await connection.execute(SQL["lock"])


async def members_of(connection: Connection, golden_id: str) -> list[str]:
    return [member for (member,) in await connection.fetch(SQL["members_of"], golden_id)]


async def merge(connection: Connection, kind: str, survivor: str, retired: str) -> None:
    staying, joining = await members_of(connection, survivor), await members_of(connection, retired)
    await rule(connection, kind, staying, joining, is_same=True)
    await connection.execute(SQL["move"], kind, joining, survivor)
    await retire(connection, kind, {retired: survivor})


async def split(connection: Connection, kind: str, golden_id: str, leaving: list[str]) -> str:
    """Returns the id of those that leave, which stay together."""
    staying = [name for name in await members_of(connection, golden_id) if name not in leaving]
    await rule(connection, kind, staying, leaving, is_same=False)
    await rule(connection, kind, leaving, leaving, is_same=True)
    [new_id] = await new_ids(connection, 1)
    await connection.execute(SQL["move"], kind, leaving, new_id)
    return new_id


async def rule(
    connection: Connection,
    kind: str,
    some: Collection[str],
    others: Collection[str],
    *,
    is_same: bool,
) -> None:
    """Replaces earlier rulings between the two sets."""
    await connection.execute(SQL["rule"], kind, list(some), list(others), is_same)


async def retire(connection: Connection, kind: str, survivors: dict[str, str]) -> None:
    await connection.execute(SQL["retire"], kind, list(survivors), list(survivors.values()))


async def new_ids(connection: Connection, count: int) -> list[str]:
    return [each for (each,) in await connection.fetch(SQL["new_ids"], count)] if count else []


async def recompose_all(connection: Connection, feed_type: str) -> None:
    await connection.execute(SQL["queue_all"], feed_type)
