"""What waits for review, by feed. It needs PostgreSQL only, so it answers while Kafka is down."""

from pydantic import BaseModel

from matchwire.postgres.database import Pool, queries

SQL = queries(__package__, "status.sql")


class ReviewCounts(BaseModel):
    provider: str
    feed_type: str
    open_items: int
    held_documents: int
    """Those that its open items hold now."""
    occurrences: dict[str, int]
    """For each cause, how often its open items have met it."""


async def review_counts(pool: Pool) -> list[ReviewCounts]:
    return [ReviewCounts(**row) for row in await pool.fetch(SQL["review_counts"])]
