"""The deliveries that wait in PostgreSQL: one queue for each webhook and match."""

from collections.abc import Sequence

from matchwire.postgres.database import Connection, Pool, queries

_SQL = queries(__package__, "queue.sql")


async def store(connection: Connection, rows: Sequence[tuple[str, str, str, bytes]]) -> set[str]:
    """Stores notifications, each an id, type, match id and body. Returns the ids that are new."""
    if not rows:
        return set()
    return {id_ for (id_,) in await connection.fetch(_SQL["store"], *zip(*rows, strict=True))}


async def enqueue(connection: Connection, pairs: Sequence[tuple[int, str]]) -> list[int]:
    """Adds a delivery for each webhook and stored notification, in order. Returns their ids."""
    if not pairs:
        return []
    return [id_ for (id_,) in await connection.fetch(_SQL["enqueue"], *zip(*pairs, strict=True))]


async def retry_now(db: Connection | Pool, webhook_id: int, match_id: str | None = None) -> None:
    """Ends the backoff of a webhook's queues, or of one. A delivery in flight is left alone."""
    await db.execute(_SQL["retry_now"], webhook_id, match_id)
