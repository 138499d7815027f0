"""Remembers the cached records that a root's last document applied, which need no comparing."""

from itertools import chain, compress, repeat
from operator import is_not

from matchwire.cdc.difference import Difference
from matchwire.cdc.state import FeedState
from matchwire.engine.cache_table import CacheTable
from matchwire.rules import Mapper
from matchwire.rules.records import Items, Mapped, Record, is_detached


class _AppliedRecords(dict[str, list[Record]]):
    """By collection."""

    @property
    def size(self) -> int:
        return 8 * sum(map(len, self.values()))


def unapplied_records(mapped: Mapped, state: FeedState) -> dict[Items, list[Record]]:
    """For some of the roots' collections, the records that may differ from their stored rows."""
    return {
        items: list(compress(items.records, map(is_not, items.records, chain(last, repeat(None)))))
        for root in mapped.roots.records
        for name, last in state.root(root.key).transient(_AppliedRecords).items()
        if (items := root.collections.get(name))
    }


def note_applied(mapper: Mapper, mapped: Mapped, difference: Difference, state: FeedState) -> None:
    """Call it for every document that the differ has applied."""
    for key in difference.roots:
        state.root(key).transients.pop(_AppliedRecords, None)
    counts = difference.counts
    is_clean = not (difference.problems or counts.late or counts.held or mapped.roots.in_sequence)
    # A row can differ from its record after a crash, and while it is kept suspended.
    is_replay = counts.changed + counts.deleted > len(difference.changes)
    suspends = mapper.bundle.feed_type.guards.suspension and (
        mapper.is_stream or mapper.has_bulk_updates
    )
    if is_clean and not (is_replay or suspends):
        for root in mapped.roots.records:
            # Only the root's own cache counts these records' memory for as long as they are kept.
            if CacheTable in (stored := state.root(root.key)).transients:
                for name, items in root.collections.items():
                    if items.records and is_detached(items.records[0]):
                        stored.transient(_AppliedRecords)[name] = items.records
