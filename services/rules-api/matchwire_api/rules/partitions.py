"""Adding partitions to a feed type. Feeds never move, so the new ones serve new feeds."""

from matchwire_api.common.editing import SQL, Edit
from matchwire_api.common.errors import Invalid
from matchwire_api.rules import feed_types

MAX_PARTITIONS = 256


async def add_partitions(edit: Edit, feed_type: str, total: int) -> None:
    present = (await feed_types.get(edit.connection, feed_type)).partitions
    if not present:
        raise Invalid(f"{feed_type} has no keys yet, so it has no topics")
    if not present <= total <= MAX_PARTITIONS:
        raise Invalid(f"{feed_type} has {present} partitions, and can get up to {MAX_PARTITIONS}")
    await edit.connection.execute(SQL["set_partitions"], feed_type, total)
    await edit.record("add partitions", feed_type, f"from {present} to {total}")
    edit.needs_topics = True
