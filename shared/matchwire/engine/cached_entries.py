"""What the cache keeps of a provider's list: the records that each of its entries gave."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, count, filterfalse
from operator import is_not, itemgetter, ne
from typing import NamedTuple

from matchwire.engine.cache_keys import Run, contents_of
from matchwire.rules.records import ListRules, Record, is_detached
from matchwire.rules.tree import MISSING, Node

BYTES_PER_RECORD = 600


class CachedEntry(NamedTuple):
    content: bytes
    """What the rules read in it."""
    records: Sequence[Record]
    total: int
    """With those in their collections."""


_NOT_CACHED = CachedEntry(b"", (), 0)


@dataclass(slots=True)
class CachedRun:
    """Compared with the next document's place by place, so that unchanged entries cost no loop."""

    context: bytes = b""
    names: list[object] = field(default_factory=list)
    """Each entry's position or member name."""
    values: list[object] = field(default_factory=list)
    """As parsed. The very same object needs no comparing."""
    entries: list[CachedEntry] = field(default_factory=list)
    size: int = 0

    def update(self, rules: ListRules, run: Run) -> dict[int, bytes]:
        """Takes the run's shape. Returns the contents of the entries that must be mapped."""
        names, values = list(map(itemgetter(1), run.nodes)), list(map(itemgetter(0), run.nodes))
        if self.context != run.context or any(map(ne, self.names, names)):
            self.values, self.entries, self.size = [], [], 0
        for at in range(len(names), len(self.entries)):
            self.put(at, _NOT_CACHED, MISSING)
        known = self.values + [MISSING] * (len(values) - len(self.values))
        self.entries[len(names) :] = [_NOT_CACHED] * (len(names) - len(self.entries))
        self.context, self.names, self.values = run.context, names, values
        places = list(compress(count(), map(is_not, values, known)))
        contents = zip(places, contents_of(rules, [values[at] for at in places]), strict=True)
        return {at: content for at, content in contents if content != self.entries[at].content}

    def take(self, at: int) -> CachedEntry:
        """Leaves the place to be mapped again, unless `put` fills it."""
        former = self.entries[at]
        self.put(at, _NOT_CACHED, MISSING)
        return former

    def put(self, at: int, entry: CachedEntry, value: object) -> None:
        former, self.entries[at] = self.entries[at], entry
        self.size += 3 * (len(entry.content) - len(former.content))
        self.size += BYTES_PER_RECORD * (entry.total - former.total)
        if self.values:
            self.values[at] = value


@dataclass(slots=True)
class CachedList:
    runs: dict[Hashable, CachedRun] = field(default_factory=dict)
    is_distinct: bool = False
    size: int = 0


def count_distinct(records: Sequence[Record]) -> int:
    """With those in their collections. It falls short of what was made if any may repeat a key."""
    return len(records) + sum(
        count_distinct(items.records)
        for record in records
        for items in record.collections.values()
        if items.is_distinct or items.in_sequence or len(items.records) == 1
    )


class Detacher:
    """Keeps one document's cached records from holding all of it in memory.

    Each gets a childless copy as its parent. With no cycle, it is freed as it leaves the cache.
    """

    def __init__(self) -> None:
        self._skeletons: dict[int, tuple[Node, Node]] = {}
        self._roots: dict[Record, Record] = {}

    def detach(self, records: Sequence[Record]) -> None:
        """`records` are roots, or in one root's collection."""
        root = records[0].parent if records else None
        if root and root not in self._roots:
            self._roots[root] = replace(root, node=self._skeleton(root.node), collections={})
        self._detach(records, root and self._roots[root])

    def _detach(self, records: Sequence[Record], parent: Record | None) -> None:
        for record in filterfalse(is_detached, records):
            _, name, above = record.node
            record.node, record.parent = (None, name, above and self._skeleton(above)), parent
            childless = replace(record, collections={}) if record.collections else None
            for items in record.collections.values():
                self._detach(items.records, childless)

    def _skeleton(self, node: Node) -> Node:
        """The node's path, with no values."""
        if (known := self._skeletons.get(id(node))) is None:
            above = node[2] and self._skeleton(node[2])
            known = self._skeletons[id(node)] = node, (None, node[1], above)
        return known[1]
