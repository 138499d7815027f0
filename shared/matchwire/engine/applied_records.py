"""Remembers the cached records that a root's last document applied, which need no comparing."""

from collections.abc import Collection, Set
from itertools import chain

from matchwire.cdc.difference import Difference
from matchwire.cdc.state import FeedState
from matchwire.rules.records import Mapped, Record


class _AppliedRecords(set[Record]):
    @property
    def size(self) -> int:
        return 50 * len(self)


def applied_records(mapped: Mapped, state: FeedState) -> Set[Record]:
    found = (state.root(root.key).transients.get(_AppliedRecords) for root in mapped.roots.records)
    return set().union(*(one for one in found if isinstance(one, _AppliedRecords)))


def note_applied(
    mapped: Mapped, reused: Collection[Record], difference: Difference, state: FeedState
) -> None:
    """Call it for every document that the differ has applied."""
    for key in difference.roots:
        state.root(key).transients.pop(_AppliedRecords, None)
    roots, counts = mapped.roots.records, difference.counts
    is_clean = not (difference.problems or counts.late or counts.held or mapped.roots.in_sequence)
    if is_clean and reused and len({root.key for root in roots}) == len(roots):
        cached = set(reused)
        for root in roots:
            own = chain.from_iterable(items.records for items in root.collections.values())
            state.root(root.key).transient(_AppliedRecords).update(cached.intersection(own))
