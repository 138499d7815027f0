"""Stream positions. One is a golden version: versions rise in the order of their commits."""

from matchwire.postgres.database import Connection, Pool


async def current_position(db: Connection | Pool) -> int:
    """The snapshot reflects every golden change up to this version, and no later one."""
    version: int = await db.fetchval("SELECT max(version) FROM matchwire.golden_history")
    return version


def position_text(version: int) -> str:
    """As in a golden change record's `source.version`, so that the two compare as text."""
    return f"{version:019}"


def timestamp_ms(version: int) -> int:
    """No golden record with this or a later version has an earlier Kafka timestamp."""
    return version // 1000
