"""Reuses the records of the list entries that a provider repeats unchanged.

The cache is a memo of mapping alone: the result is the same as that of mapping everything.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress, count, filterfalse
from operator import attrgetter, is_not, itemgetter, ne
from typing import NamedTuple

from matchwire.cdc.state import FEED, FeedState
from matchwire.engine.cache_keys import KeyMaker, Run, contents_of, list_identity
from matchwire.engine.cache_table import CacheTable
from matchwire.engine.json_lists import JsonListReader
from matchwire.rules import Mapper, Meta
from matchwire.rules.collector import MAX_RECORDS, Collector, Entries
from matchwire.rules.problems import InvalidValueError
from matchwire.rules.records import Items, ListRules, Record, is_detached
from matchwire.rules.tree import MISSING, Node

MIN_ROOTS = 4
"""In a document with fewer, only the entries of the roots' collections are cached."""
BYTES_PER_RECORD = 600

_Skeletons = dict[int, tuple[Node, Node]]
_key = attrgetter("key")


class _MappedEntry(NamedTuple):
    content: bytes
    records: Sequence[Record]
    total: int
    """With those in their collections."""


_NOT_MAPPED = _MappedEntry(b"", (), 0)


@dataclass(slots=True)
class _MappedRun:
    """Compared with the next document's place by place, so that unchanged entries cost no loop."""

    context: bytes
    names: list[object] = field(default_factory=list)
    values: list[object] = field(default_factory=list)
    """As parsed. The very same object needs no comparing."""
    entries: list[_MappedEntry] = field(default_factory=list)
    size: int = 0

    def put(self, at: int, entry: _MappedEntry) -> _MappedEntry:
        """Returns the one that it replaces."""
        old, self.entries[at] = self.entries[at], entry
        self.size += 3 * (len(entry.content) - len(old.content))
        self.size += BYTES_PER_RECORD * (entry.total - old.total)
        return old


@dataclass(slots=True)
class _MappedList:
    runs: dict[Hashable, _MappedRun] = field(default_factory=dict)
    is_distinct: bool = False
    size: int = 0


class CachedMapping:
    """Maps one document. Its lists leave the cache, and return only when `save` is called."""

    def __init__(
        self,
        mapper: Mapper,
        state: FeedState,
        data: bytes,
        meta: Meta | None,
        *,
        is_on: bool = True,
    ) -> None:
        self._mapper, self._state = mapper, state
        self._json = JsonListReader(mapper, state.root(FEED), data)
        self._new_collector()
        if not is_on:
            self.mapped = mapper.map(data, meta)
        else:
            self.mapped = mapper.map(data, meta, self._json.read(), self._new_collector)
        self.has_hits, self.list_of_roots = self._collector.has_hits, self._collector.list_of_roots

    def _new_collector(self) -> Collector:
        self._collector = _CachingCollector(self._mapper, self._state)
        return self._collector

    @property
    def unseen_tree(self) -> object:
        """The document, less the entries whose very bytes have been saved before."""
        return self._json.unseen_tree(self.mapped)

    def save(self) -> None:
        """Only for a document without drift. Its records then no longer lead to its values."""
        collector, skeletons, parents = self._collector, _Skeletons(), dict[Record, Record]()
        for run, at, value, entry in collector.misses:
            root = entry.records[0].parent if entry.records else None
            if root and root not in parents:
                parents[root] = replace(root, node=_skeleton(root.node, skeletons), collections={})
            if _count_distinct(entry.records) == entry.total:
                _detach(entry.records, root and parents[root], skeletons)
                run.put(at, entry)
                run.values[at] = value
        keeps_values = bool(collector.lists) and self._json.save(
            self.mapped, collector.keys.lists, collector.lists[0][0]
        )
        for table, key, mapped, items in collector.lists:
            mapped.is_distinct = items.is_distinct
            for run in mapped.runs.values():
                mapped.size += run.size + BYTES_PER_RECORD * len(run.entries)
                run.values = run.values if keeps_values else []
            table.put(key, mapped)


class _CachingCollector(Collector):
    def __init__(self, mapper: Mapper, state: FeedState) -> None:
        super().__init__()
        self._mapper, self._state, self.keys = mapper, state, KeyMaker()
        self.has_hits = False
        self.list_of_roots: Hashable = None
        """What tells it from the feed's other lists, if the roots are cached."""
        self.lists: list[tuple[CacheTable, Hashable, _MappedList, Items]] = []
        self.misses: list[tuple[_MappedRun, int, object, _MappedEntry]] = []

    def groups(
        self,
        rules: ListRules,
        entries: Entries,
        variables: Mapping[str, Sequence[Node]],
        into: Items,
        parent: Record | None,
    ) -> Iterator[Entries]:
        into.is_distinct = False
        try:
            runs = self._compared(rules, entries, variables, into, parent)
        except (InvalidValueError, ValueError, TypeError):
            runs, into.is_distinct = [], False
        if not runs:
            yield entries
        for run, mapped, changed in runs:
            end = 0
            for at, content in changed.items():
                self._reuse(mapped.entries[end:at], into)
                start, position, end = len(into.records), self.position, at + 1
                faults = len(self.problems), into.unidentified
                former = mapped.put(at, _NOT_MAPPED).records
                value, mapped.values[at] = mapped.values[at], MISSING
                yield run.group(at, entries)
                made = _MappedEntry(content, into.records[start:], self.position - position)
                into.is_distinct &= [*map(_key, made.records)] == [*map(_key, former)]
                if faults == (len(self.problems), into.unidentified):
                    self.misses.append((mapped, at, value, made))
            self._reuse(mapped.entries[end:], into)

    def _compared(
        self,
        rules: ListRules,
        entries: Entries,
        variables: Mapping[str, Sequence[Node]],
        into: Items,
        root: Record | None,
    ) -> list[tuple[Run, _MappedRun, dict[int, bytes]]]:
        """Each run with its former self, and the contents of the entries that have changed."""
        if (table := self._table_for(rules, sum(map(len, entries)), root)) is None:
            return []
        if root is None:
            self.list_of_roots = rules, list_identity(rules, entries)
        key = rules if root else self.list_of_roots
        before, now, compared = table.pop(key, None) or _MappedList(), _MappedList(), []
        # It stays so unless an entry that is mapped again has other keys than it had.
        into.is_distinct = before.is_distinct and not into.records
        for run in self.keys.runs(rules, entries, variables):
            # Renumbering alters records, so no two lists of roots may share any.
            place = self.list_of_roots, run.number, run.address
            mapped = now.runs[place] = _aligned(before.runs.pop(place, None), run)
            compared.append((run, mapped, _changed(rules, mapped, run)))
        self.lists.append((table, key, now, into))
        return compared

    def _table_for(self, rules: ListRules, length: int, root: Record | None) -> CacheTable | None:
        is_patch = self._mapper.layouts[rules.origin.layout].layout.mode == "patch"
        if is_patch or not rules.origin.table.definition.key or not 0 < length <= MAX_RECORDS:
            return None
        if root is None:
            return self._state.root(FEED).transient(CacheTable) if length >= MIN_ROOTS else None
        # Most roots of a backfill are never seen again, so one must exist already.
        is_stored = not root.parent and (state := self._state.root(root.key)).groups
        return state.transient(CacheTable) if is_stored else None

    def _reuse(self, entries: list[_MappedEntry], into: Items) -> None:
        records = list(chain.from_iterable(map(attrgetter("records"), entries)))
        index, position = len(into.records) + into.unidentified, self.position
        if records and (records[0].position, records[0].index) != (position + 1, index):
            self._renumber(records, index)
        self.position = position + sum(map(attrgetter("total"), entries))
        self.has_hits |= bool(entries)
        into.records += records

    def _renumber(self, records: list[Record], index: int) -> None:
        """A change's version holds its record's position, and must be the same after a crash."""
        for number, record in enumerate(records, index):
            self.position = record.position = self.position + 1
            record.index = number
            for items in record.collections.values():
                self._renumber(items.records, 0)


def _aligned(before: _MappedRun | None, run: Run) -> _MappedRun:
    """With as many entries as the run has now."""
    names = list(map(itemgetter(1), run.nodes))
    if not before or before.context != run.context or any(map(ne, before.names, names)):
        before = _MappedRun(run.context)
    while len(before.entries) > len(names):
        before.put(-1, _NOT_MAPPED)
        before.entries.pop()
    before.entries += [_NOT_MAPPED] * (len(names) - len(before.entries))
    before.names = names
    return before


def _changed(rules: ListRules, mapped: _MappedRun, run: Run) -> dict[int, bytes]:
    values = list(map(itemgetter(0), run.nodes))
    known = mapped.values + [MISSING] * (len(values) - len(mapped.values))
    places = list(compress(count(), map(is_not, values, known)))
    contents = zip(places, contents_of(rules, [values[at] for at in places]), strict=True)
    mapped.values = values
    return {at: content for at, content in contents if content != mapped.entries[at].content}


def _count_distinct(records: Sequence[Record]) -> int:
    """With those in their collections. It falls short of what was made if any may repeat a key."""
    return len(records) + sum(
        _count_distinct(items.records)
        for record in records
        for items in record.collections.values()
        if items.is_distinct or items.in_sequence or len(items.records) == 1
    )


def _detach(records: Sequence[Record], parent: Record | None, skeletons: _Skeletons) -> None:
    """Keeps cached records from holding their whole document in memory."""
    for record in filterfalse(is_detached, records):
        _, name, above = record.node
        record.node, record.parent = (None, name, above and _skeleton(above, skeletons)), parent
        for items in record.collections.values():
            _detach(items.records, record, skeletons)


def _skeleton(node: Node, made: _Skeletons) -> Node:
    """The node's path, with no values."""
    if (known := made.get(id(node))) is None:
        known = made[id(node)] = node, (None, node[1], node[2] and _skeleton(node[2], made))
    return known[1]
