"""Which proposal a person has seen, so that their Accept applies no other."""

from collections.abc import Sequence

from matchwire.postgres.database import Connection, Pool
from matchwire_api.common.auth import Caller
from matchwire_api.common.errors import Conflict
from matchwire_api.review.queue import SQL, ReviewItem


async def remember(db: Connection | Pool, caller: Caller, items: Sequence[ReviewItem]) -> None:
    """Call it with the items that the caller is about to get."""
    shown = {item.id: item.proposal for item in items if item.status == "open"}
    if shown and caller.may("editor"):
        await db.execute(SQL["remember_shown"], caller.name, list(shown), list(shown.values()))


async def check(
    db: Connection, caller: Caller, item: ReviewItem, seen: str | None, *, has_value: bool
) -> None:
    """Raises Conflict unless the item's proposal is `seen`, by default the one last read."""
    # Where someone has mended the rules since, an Accept only replays, and applies nothing unseen.
    if seen is None and (item.fix or not item.problem):
        seen = await db.fetchval(SQL["shown"], item.id, caller.name)
    if seen is None or seen == item.proposal:
        return
    # The caller's own value replaces the proposed one, whichever that was.
    if has_value and seen.partition("-")[0] == item.proposal.partition("-")[0]:
        return
    raise Conflict(
        f"the proposal of the review item {item.id} has changed since you read it; read it again"
    )
