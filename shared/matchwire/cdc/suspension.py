"""Keeps a record suspended unless the provider has opened it since."""

from collections.abc import Iterable

from matchwire.cdc.state import FeedState, Row, index_key
from matchwire.feedtypes.guard_model import Suspension

STREAM = index_key("stream")
"""Stands for a root in the state whose notes say when the feed was heard, and last interrupted."""


def interrupted_at(state: FeedState) -> int:
    """On the provider's clock. Nothing up to this time can open a record."""
    return int(state.root(STREAM).notes.get("interrupted_at", -1))


def without_reopening(
    declared: Suspension, values: Row, before: Row | None, stated: int, known: Iterable[int]
) -> Row:
    """`known` are the times of the news that a message must be newer than.

    Of two messages with one time, the one that suspends wins: the other may be a repeat.
    """
    is_settled = declared.settled and ((before or {}) | values).get(declared.settled) is not None
    is_open = before is not None and not before.get(declared.field)
    if is_settled or (not is_open and any(time >= stated for time in known)):
        return values | {declared.field: True}
    return values
