"""Erasing roots takes two steps: `erase` deletes them, and `forget` drops their versions.

Send `forget` only once `erase` has an outcome. Older documents are then never applied again, and
only the versions could have told their changes from new ones.
"""

from dataclasses import dataclass
from typing import Any

from matchwire import exact_json
from matchwire.cdc.differ import Arrival, delete_roots
from matchwire.cdc.difference import Difference
from matchwire.cdc.state import FEED, FeedState
from matchwire.engine.kept_documents import KeptDocuments
from matchwire.engine.shared_watermarks import SharingState
from matchwire.feedtypes import Table
from matchwire.rules import Mapper
from matchwire.rules.records import Key


@dataclass(frozen=True)
class ErasedRoots:
    """What the raw record of either step holds."""

    roots: list[list[Any]]
    """Each a provider, and then the root's key."""
    is_whole_feed: bool
    """No older document is left that a watermark would have to keep out."""

    def root_keys(self) -> list[Key]:
        return [tuple(key) for _, *key in self.roots]


def decode_erased_roots(content: bytes) -> ErasedRoots:
    return ErasedRoots(**exact_json.loads(content))


def erase(mapper: Mapper, erased: ErasedRoots, state: FeedState, arrival: Arrival) -> Difference:
    """Older documents are late for these roots from now on. A newer one creates them again."""
    sharing = SharingState(state, mapper.root.name, arrival)
    # In a sharded feed, most of them lie in other partitions.
    keys = [key for key in erased.root_keys() if sharing.root(key).groups]
    difference = delete_roots(mapper, keys, sharing, arrival)
    sharing.finish(difference)
    for key in (*keys, FEED):
        state.root(key).transients.clear()
    return difference


def forget(root: Table, erased: ErasedRoots, state: FeedState) -> Difference:
    """Drops the roots' deleted records from the state. The result names them as `forgotten`."""
    result, tables = Difference(), {table.name: table for table in root.walk()}
    for key in erased.root_keys():
        own = state.root(key)
        if own.notes and not any(
            row for group in own.groups.values() for _, row in group.records.values()
        ):
            KeptDocuments(state, 0, result).erase(key)
            own.notes, result.roots[key] = {}, None
        for (name, above), group in own.groups.items():
            gone = [one for one, stored in group.records.items() if stored.row is None]
            result.forgotten += [(key, tables[name], above + one) for one in gone]
            for one in gone:
                del group.records[one]
    if erased.is_whole_feed:
        for key in (*erased.root_keys(), FEED):
            own = state.root(key)
            if not any(group.records for group in own.groups.values()):
                own.groups, own.shapes, own.held, own.future_stamps = {}, {}, {}, ()
                own.transients.clear()
                result.roots[key] = None
    return result
