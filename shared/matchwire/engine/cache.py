"""Reuses the records of the list entries that a provider repeats unchanged.

The cache is a memo of mapping alone: the result is the same as that of mapping everything.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from matchwire.cdc.state import FEED, FeedState
from matchwire.engine.cache_keys import EntryKey, KeyMaker, reads_of
from matchwire.engine.cache_table import CacheTable
from matchwire.engine.json_lists import JsonListReader, RootEntry
from matchwire.rules import Mapper, Meta
from matchwire.rules.collector import Collector, Entries
from matchwire.rules.mapper import is_partial
from matchwire.rules.problems import InvalidValueError
from matchwire.rules.records import Items, ListRules, Record
from matchwire.rules.tree import Node

MIN_ROOTS = 4
"""In a document with fewer, only the entries of the roots' collections are cached."""
BYTES_PER_RECORD = 600

_Skeletons = dict[int, tuple[Node, Node]]


class RecordCache(CacheTable[tuple[EntryKey, ...], list[Record]]):
    """A root's has the entries of its collections, and the feed's those of its lists of roots."""


class _Miss(NamedTuple):
    cache: RecordCache
    key: tuple[EntryKey, ...]
    records: list[Record]
    total: int
    """With those in their collections."""


class CachedMapping:
    """Maps one document. It adds nothing to the cache until `save` is called."""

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
        self._json = JsonListReader(state.root(FEED))
        self._new_collector()
        if not is_on or is_partial(meta):  # A partial one's records are changed after mapping.
            self.mapped = mapper.map(data, meta)
        else:
            trees = self._json.read(mapper, data)
            self.mapped = mapper.map(data, meta, trees, self._new_collector)

    def _new_collector(self) -> Collector:
        self._collector = _CachingCollector(self._mapper, self._state, self._json)
        return self._collector

    @property
    def has_hits(self) -> bool:
        return self._collector.has_hits

    @property
    def unseen_tree(self) -> object:
        """The document, less the entries whose very bytes have been saved before."""
        return self._json.unseen_tree(self.mapped)

    def save(self) -> None:
        """Only for a document without drift. Its records then no longer lead to its values."""
        skeletons: _Skeletons = {}
        for cache, key, records, count in self._collector.misses:
            root = records[0].parent if records else None
            if root:
                root = replace(root, node=_skeleton(root.node, skeletons), collections={})
            # Fewer records than were made means that repeats have been merged.
            if _detach(records, root, skeletons) == count:
                size = 3 * sum(len(part[3]) for part in key) + BYTES_PER_RECORD * (count + 1)
                cache.put(_owner(key, records), key, records, size)
        self._json.save(self._collector.root_entries)


class _CachingCollector(Collector):
    def __init__(self, mapper: Mapper, state: FeedState, json: JsonListReader) -> None:
        super().__init__()
        self._mapper, self._state, self._json, self._keys = mapper, state, json, KeyMaker()
        self.has_hits = False
        self.misses: list[_Miss] = []
        self.root_entries: list[RootEntry] = []
        """Those that were parsed anew."""

    def groups(
        self,
        rules: ListRules,
        entries: Entries,
        variables: Mapping[str, Sequence[Node]],
        into: Items,
        parent: Record | None,
    ) -> Iterator[Entries]:
        cache, known = self._cache_for(rules, entries, parent), self._json.contents(rules)
        try:
            keys = [] if cache is None else self._keys.keys(rules, entries, variables, known)
        except (InvalidValueError, ValueError, TypeError):
            keys = []
        if cache is None or not keys:
            yield entries
            return
        nodes = [(number, node) for number, some in enumerate(entries) for node in some]
        as_one = reads_of(rules).depends_on_order
        for key, (number, node) in zip([tuple(keys)] if as_one else zip(keys), nodes, strict=False):
            if (records := cache.get(key)) is not None:
                self.has_hits = True
                self._renumber(records, len(into.records) + into.unidentified)
                into.records += records
            else:
                start, position = len(into.records), self.position
                faults = len(self.problems), into.unidentified
                yield entries if as_one else [[node] * (n == number) for n in range(len(entries))]
                if faults != (len(self.problems), into.unidentified):
                    continue
                records = into.records[start:]
                self.misses.append(_Miss(cache, key, records, self.position - position))
            if parent is None and not as_one and id(node[0]) not in known:
                self.root_entries.append((rules, node, key[0][3], _owner(key, records)))

    def _cache_for(
        self, rules: ListRules, entries: Entries, root: Record | None
    ) -> RecordCache | None:
        is_patch = self._mapper.layouts[rules.origin.layout].layout.mode == "patch"
        if is_patch or not rules.origin.table.definition.key or not any(entries):
            return None
        if root is None:
            is_list = sum(map(len, entries)) >= MIN_ROOTS
            return self._state.root(FEED).transient(RecordCache) if is_list else None
        # Most roots of a backfill are never seen again, so one must exist already.
        if root.parent or not (state := self._state.root(root.key)).groups:
            return None
        return state.transient(RecordCache)

    def _renumber(self, records: list[Record], index: int) -> None:
        """A change's version holds its record's position, and must be the same after a crash."""
        for record in records:
            self.position = record.position = self.position + 1
            record.index = index
            index += 1
            if record.collections:
                for items in record.collections.values():
                    if items.records:
                        self._renumber(items.records, 0)


def _owner(key: tuple[EntryKey, ...], records: list[Record]) -> Hashable:
    rules, _, position, _ = key[0]
    return rules.origin.pointer, records[0].key if records else position


def is_cached(record: Record) -> bool:
    return record.node[0] is None


def _detach(records: list[Record], parent: Record | None, skeletons: _Skeletons) -> int:
    """Keeps cached records from holding their whole document in memory. Returns how many."""
    count = len(records)
    for record in records:
        if not is_cached(record):
            record.node, record.parent = _skeleton(record.node, skeletons), parent
        for items in record.collections.values():
            count += _detach(items.records, record, skeletons)
    return count


def _skeleton(node: Node, made: _Skeletons) -> Node:
    """The node's path, with no values."""
    if id(node) not in made:
        made[id(node)] = node, (None, node[1], node[2] and _skeleton(node[2], made))
    return made[id(node)][1]
