"""Roots that a list repeats unchanged share one watermark.

Confirming a thousand roots then moves one watermark, and none of them is loaded or compared.
A root leaves whenever it is loaded, and takes the shared watermark as its own, so no other code
sees the sharing. The members are known only in memory; once that is lost, the watermark stays.
"""

import secrets
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from typing import NamedTuple

from matchwire.cdc.clocks import AsOf
from matchwire.cdc.differ import Arrival
from matchwire.cdc.difference import Difference
from matchwire.cdc.state import (
    FEED,
    FeedState,
    Membership,
    RootState,
    advance,
    is_root,
    shared_watermark_key,
)
from matchwire.engine.cache_table import MAX_BYTES
from matchwire.engine.cached_entries import BYTES_PER_RECORD
from matchwire.engine.coverage import coverage_part
from matchwire.rules.records import Key, Mapped, Record, is_detached, size

_BYTES_PER_KEY = 200


class WatermarkMember(NamedTuple):
    size: int
    coverage: int | None


@dataclass(eq=False)
class SharedWatermark:
    layout: str
    name: str = field(default_factory=lambda: secrets.token_hex(8))
    moved_by: Arrival | None = None
    members: dict[Record, WatermarkMember] = field(default_factory=dict)
    """Applying one of these records again would only move its root's watermarks."""


@dataclass
class WatermarkIndex:
    watermarks: dict[Hashable, SharedWatermark] = field(default_factory=dict)
    by_root: dict[Key, tuple[SharedWatermark, Record]] = field(default_factory=dict)
    records: int = 0
    root_keys: set[Key] | None = None
    """At least the roots that exist now, once a complete set has asked for them."""

    @property
    def size(self) -> int:
        return BYTES_PER_RECORD * self.records + _BYTES_PER_KEY * len(self.root_keys or ())


class SharingState:
    """A feed's state for one document. Call `finish` last, even if the document has failed."""

    def __init__(self, state: FeedState, table: str, arrival: Arrival) -> None:
        self._state, self._table, self._arrival = state, table, arrival
        self._index = state.root(FEED).transient(WatermarkIndex)
        self._loaded: dict[Key, RootState] = {}
        self._left: dict[Key, None] = {}
        self._shared: SharedWatermark | None = None
        self.confirmed: dict[Record, WatermarkMember] = {}

    def root(self, key: Key) -> RootState:
        root = self._loaded[key] = self._state.root(key)
        if membership := root.membership:
            root.membership, self._left[key] = None, None
            if key in self._index.by_root:
                shared, record = self._index.by_root.pop(key)
                self._index.records -= shared.members.pop(record).size
            stored = self._state.root(shared_watermark_key(membership.name))
            for layout, (_, time) in stored.group(self._table, ()).listed.items():
                as_of = AsOf(time if membership.stated is None else membership.stated, time)
                advance(root.group(self._table, ()).watermarks.setdefault(key, {}), layout, as_of)
                for collection in membership.collections:
                    advance(root.group(*collection).listed, layout, as_of)
        return root

    def root_keys(self) -> Iterable[Key]:
        if self._index.root_keys is None:
            self._index.root_keys = set(self._state.root_keys())
        return sorted(self._index.root_keys)

    def without_confirmed(self, mapped: Mapped, source: Hashable) -> Mapped:
        """Takes out the roots whose very records were applied before.

        `source` tells their list from the feed's others. With None, all roots stay.
        """
        roots, self.confirmed = mapped.roots, {}
        if (shared := self._choose(mapped, source)) is None:
            return mapped
        for absent in shared.members.keys() - roots.records:
            self.root(absent.key)
        self.confirmed = shared.members.copy()
        others = list(filterfalse(self.confirmed.__contains__, roots.records))
        omitted = {record.key for record in self.confirmed if roots.whole}
        return replace(mapped, roots=replace(roots, records=others, omitted=omitted))

    def _choose(self, mapped: Mapped, source: Hashable) -> SharedWatermark | None:
        self._shared, known, now = None, self._index.watermarks, self._arrival
        if source is None or mapped.layout is None or mapped.roots.in_sequence:
            return None
        if source not in known:
            # A watermark's name is stored for good, so one that has no members is used again.
            free = (
                n for n, one in known.items() if not one.members and one.layout == mapped.layout
            )
            name = next(free, None)
            known[source] = SharedWatermark(mapped.layout) if name is None else known.pop(name)
        last = known[source].moved_by
        if not last or (last.time <= now.time and last.version < now.version):
            self._shared = known[source]
        return self._shared

    def confirm(self, applied: list[Record], difference: Difference) -> None:
        """Moves the shared watermark, after the other roots have been applied."""
        if (shared := self._shared) is None:
            return
        faulty = {problem.record for problem in difference.problems}
        for record in filter(is_detached, applied):
            if record.label() not in faulty:
                self._join(shared, record)
        if shared.members:
            shared.moved_by, key = self._arrival, shared_watermark_key(shared.name)
            as_of = AsOf(self._arrival.time, self._arrival.time)
            advance(self._state.root(key).group(self._table, ()).listed, shared.layout, as_of)
            difference.roots[key] = None

    def _join(self, shared: SharedWatermark, record: Record) -> None:
        """Only a root that the document has left unchanged, with nothing newer known of it."""
        root, time = self.root(record.key), self._arrival.time
        as_of = AsOf(time if record.updated_at is None else record.updated_at, time)
        if root.group(self._table, ()).watermarks.get(record.key, {}).get(shared.layout) != as_of:
            return
        for group in root.groups.values():
            watermarks = (
                watermark
                for some in (group.listed, *group.watermarks.values())
                for watermark in some.values()
            )
            versions = (version for version, _ in group.records.values())
            if (
                max(watermarks, default=as_of) > as_of
                or max(versions, default="") >= self._arrival.version
            ):
                return
        collections = list(_whole_collections(record, record.key))
        if None not in collections:
            places = tuple(filter(None, collections))
            root.membership = Membership(shared.name, record.updated_at, places)
            member = WatermarkMember(size([record]), coverage_part([record]))
            shared.members[record], self._index.by_root[record.key] = member, (shared, record)
            self._index.records += member.size

    def finish(self, difference: Difference) -> None:
        """Counts the roots that have left as touched, so that they are stored."""
        difference.roots |= self._left
        if (keys := self._index.root_keys) is not None:
            for key, root in self._loaded.items():
                stored = root.group(self._table, ()).records.get(key) if is_root(key) else None
                (keys.add if stored and stored.row else keys.discard)(key)
        if BYTES_PER_RECORD * self._index.records > MAX_BYTES:
            del self._state.root(FEED).transients[WatermarkIndex]


def _whole_collections(record: Record, key: Key) -> Iterator[tuple[str, Key] | None]:
    """None for one whose records have watermarks of their own."""
    for name, items in record.collections.items():
        if items.in_sequence or (items.records and not items.whole):
            yield None
        elif items.whole:
            yield record.origin.table.children[name].name, key
        for inner in items.records:
            yield from _whole_collections(inner, key + inner.key)
