"""A document about one root against the root's last one: only the changed parts are mapped.

A snapshot is kept only if it left its root settled, and only until anything touches that root.
So an unchanged part's records are stored just as it would give them.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from matchwire import formats
from matchwire.cdc.differ import Arrival
from matchwire.cdc.difference import Difference
from matchwire.cdc.dividing import Division, divide, has_only, seen_by, without
from matchwire.cdc.drift import is_familiar
from matchwire.cdc.rolls import register_of
from matchwire.cdc.state import FeedState
from matchwire.rules import Mapper, Meta
from matchwire.rules.mapper import is_partial
from matchwire.rules.parts import Divided, Lane, Parts
from matchwire.rules.records import Items, Key, Mapped, Record, shift
from matchwire.rules.tree import Address, Node, address_of

MIN_RECORDS = 20
"""With fewer, dividing a document saves less than it costs."""
_MAX_IDENTITIES = 20_000
_BYTES_A_RECORD = 120

Wanted = dict[Address, list[int]]
"""For each list, the parts to map."""
Keys = dict[tuple[Lane, Address], list[list[Key]]]
"""For each list, the keys of the records that each of its parts gives."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    parts: Parts
    """It stands for the rules and lookups too, since each mapper has its own."""
    division: Division
    context: str
    keys: Keys
    arrival: Arrival
    updated_at: int | None
    size: int
    """In bytes."""


@dataclass
class Recall:
    mapper: Mapper
    data: bytes
    meta: Meta | None
    state: FeedState
    arrival: Arrival
    _known: tuple[Division, str, Keys] | None = None

    def map_changed(self) -> tuple[Mapped, Any] | None:
        """None if the whole document must be mapped."""
        layouts = {} if is_partial(self.meta) else register_of(self.state).identities
        for layout, roots in layouts.items():
            parts = self.mapper.parts(layout)
            if not (parts and (division := self._divide(parts)) and division.identity in roots):
                continue
            key = roots[division.identity]
            last = self.state.root(key).snapshot
            if last and last.parts is parts and self._follows(last.arrival):
                return self._map_beside(last, division, layout, key)
        return None

    def _follows(self, last: Arrival) -> bool:
        return last.time <= self.arrival.time and last.version < self.arrival.version

    def _divide(self, parts: Parts) -> Division | None:
        with suppress(formats.UnreadableDocumentError):
            self.data = formats.unpack(self.data)
            return divide(parts, self.data)
        return None

    def _map_beside(
        self, last: Snapshot, division: Division, layout: str, key: Key
    ) -> tuple[Mapped, Any] | None:
        wanted = _changed(last.parts, division, last.division)
        if (data := without(self.data, division, wanted)) is None:
            return None
        mapped, tree = self.mapper.map_with_tree(data, self.meta)
        root = _sole_root(mapped)
        if not (root and (mapped.layout, root.key) == (layout, key)):
            return None
        # Without a time of the provider's, the arrival stands for it.
        stated, before = root.updated_at, last.updated_at
        if (
            (stated != before and (stated is None or before is None or stated < before))
            or not has_only(tree, division, wanted)
            or self._context(last.parts, root, tree) != last.context
            or not is_familiar(self.mapper, mapped, tree, self.state)
            or (keys := _fill_in(root, last.parts, division, wanted, last.keys)) is None
        ):
            return None
        self._known = division, last.context, keys
        return mapped, tree

    def _context(self, parts: Parts, root: Record, tree: Any) -> str:
        # repr tells 1 from True, which == does not.
        meta = parts.reads_meta and self.meta
        return repr([address_of(root.node), seen_by(parts.context, tree), meta])

    def remember(self, mapped: Mapped, tree: Any, difference: Difference) -> None:
        """For a document of a familiar shape, once it is applied."""
        root, records = _sole_root(mapped), difference.counts.read
        if records < MIN_RECORDS or not (root and root.key in difference.settled and mapped.layout):
            return
        if difference.problems or (parts := self.mapper.parts(mapped.layout)) is None:
            return
        if not self._known:
            if (division := self._divide(parts)) is None:
                return
            keys = _fill_in(root, parts, division, _changed(parts, division, None), {})
            if keys is None:
                return
            self._known = division, self._context(parts, root, tree), keys
        division, context, keys = self._known
        size = len(self.data) + len(context) + _BYTES_A_RECORD * records
        snapshot = Snapshot(parts, division, context, keys, self.arrival, root.updated_at, size)
        self.state.root(root.key).snapshot = snapshot
        roots = register_of(self.state).identities.setdefault(mapped.layout, {})
        if len(roots) >= _MAX_IDENTITIES:
            roots.clear()
        roots[division.identity] = root.key


def _sole_root(mapped: Mapped) -> Record | None:
    roots = mapped.roots
    is_sole = len(roots.records) == 1 and not (roots.merged or mapped.problems)
    return roots.records[0] if is_sole else None


def _changed(parts: Parts, now: Division, before: Division | None) -> Wanted:
    wanted: Wanted = {}
    for divided in parts.collections.values():
        routes = divided.lists
        if before and divided.is_entangled:
            is_known = all(now.lists[route] == before.lists[route] for route in routes)
        else:
            is_known = bool(before)
        for route in routes:
            for address, items in now.lists[route].items():
                old = before.lists[route].get(address, ()) if before and is_known else ()
                wanted[address] = [
                    n for n, item in enumerate(old[: len(items)]) if item != items[n]
                ]
                wanted[address] += range(len(old), len(items))
    return wanted


def _fill_in(
    root: Record, parts: Parts, division: Division, wanted: Wanted, before: Keys
) -> Keys | None:
    """Makes the root as mapping all would, but for the records that are left out."""
    keys: Keys = {}
    passed = 0
    for name, items in root.collections.items():
        # A change's version holds its record's position, and must be the same after a crash.
        shift(items.records, passed)
        if divided := parts.collections.get(name):
            if not _fill_collection(items, divided, division, wanted, before, keys):
                return None
            passed += len(items.left_out)
    return keys


def _fill_collection(
    items: Items, divided: Divided, division: Division, wanted: Wanted, before: Keys, keys: Keys
) -> bool:
    waiting = _with_addresses(reversed(items.records))
    left_out: list[Key] = []
    new = set[Key]()
    for lane in divided.lanes:
        for address, parts in division.lists[lane.list_].items():
            own = before.get((lane, address), [])[: len(parts)]
            own += [[]] * (len(parts) - len(own))
            start, width = 0, len(address) + 1
            for number in wanted[address]:
                for known in own[start:number]:
                    left_out += known
                start, place, old, own[number] = number + 1, (*address, number), own[number], []
                while waiting and _comes_from(*waiting[-1], lane, place, width):
                    record = waiting.pop()[1]
                    record.position += len(left_out)
                    record.index += len(left_out)
                    own[number].append(record.key)
                if own[number] == old:
                    own[number] = old  # Those share their memory with the stored keys.
                else:
                    new.update(own[number])
            for known in own[start:]:
                left_out += known
            keys[lane, address] = own
    items.left_out = left_out
    if waiting or items.merged or items.unidentified or (left_out and not items.whole):
        return False
    return not new or new.isdisjoint(left_out)


def _with_addresses(records: Iterable[Record]) -> list[tuple[Address, Record]]:
    """Neighbours mostly share all of their way but its last step."""
    found: list[tuple[Address, Record]] = []
    holder: Node | None = None
    way: Address = ()
    for record in records:
        if (above := record.node[2]) is not holder:
            holder, way = above, address_of(above) if above else ()
        found.append(((*way, record.node[1]) if above else (), record))
    return found


def _comes_from(address: Address, record: Record, lane: Lane, part: Address, width: int) -> bool:
    is_lanes = len(address) == lane.depth and record.origin.pointer == lane.pointer
    return is_lanes and address[:width] == part
