"""Removes what conciliation still keeps of members that have been deleted."""

from collections.abc import Sequence

from matchwire.postgres.database import Connection, queries, quoted

SQL = queries(__package__, "erasure.sql")


async def has_records(connection: Connection, feed_type: str, members: Sequence[str]) -> bool:
    """Whether any of them has ever been part of a golden record."""
    return bool(await connection.fetchval(SQL["golden_ids"], feed_type, members))


async def is_composed(connection: Connection, feed_type: str, members: Sequence[str]) -> bool:
    """Whether their golden records show all that was queued for them. Needs the golden lock."""
    is_queued = await connection.fetchval(SQL["is_queued"], feed_type, members)
    return not (is_queued and await has_records(connection, feed_type, members))


async def purge(connection: Connection, feed_type: str, members: Sequence[str]) -> None:
    """For deleted members, once `is_composed`. Needs the golden lock.

    Their golden records lose their past, and those that have gone get tombstones.
    """
    if not (ids := await connection.fetchval(SQL["golden_ids"], feed_type, members)):
        return
    query = f"SELECT golden_id FROM golden.{quoted(feed_type)} WHERE golden_id = ANY($1)"
    staying = {each for (each,) in await connection.fetch(query, ids)}
    gone = [each for each in ids if each not in staying]
    await connection.execute(SQL["add_tombstones"], feed_type, gone)
    await connection.execute(SQL["drop_overrides"], feed_type, gone)
    await connection.execute(SQL["drop_history"], feed_type, ids)
    await connection.execute(SQL["drop_members"], feed_type, members, ids)


async def purge_provider(connection: Connection, provider: str) -> None:
    """Its teams, players and competitions, once all its roots are purged. Needs the golden lock."""
    await connection.execute(SQL["drop_provider"], f"{provider}/")
