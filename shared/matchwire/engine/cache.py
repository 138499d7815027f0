"""Reuses the records of the list entries that a provider repeats unchanged.

The cache is a memo of mapping alone: the result is the same as that of mapping everything.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from matchwire.cdc.state import FEED, FeedState, RootState
from matchwire.engine.cache_keys import EntryKey, KeyMaker, reads_of
from matchwire.engine.cache_table import CacheTable
from matchwire.engine.json_lists import JsonListReader, SeenEntry
from matchwire.rules import Mapper, Meta
from matchwire.rules.collector import MAX_RECORDS, Collector, Entries
from matchwire.rules.problems import InvalidValueError
from matchwire.rules.records import Items, ListRules, Record
from matchwire.rules.tree import Node, address_of

MIN_ROOTS = 4
"""In a document with fewer, only the entries of the roots' collections are cached."""
BYTES_PER_RECORD = 600

_Skeletons = dict[int, tuple[Node, Node]]


class _CachedRecords(NamedTuple):
    records: list[Record]
    total: int
    """With those in their collections."""


class RecordCache(CacheTable[EntryKey, _CachedRecords]):
    """A root's has the entries of its collections, and the feed's those of its lists of roots."""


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
        if not is_on:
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
    def reused(self) -> list[Record]:
        """The records of collections that came from the cache."""
        return self._collector.reused

    @property
    def unseen_tree(self) -> object:
        """The document, less the entries whose very bytes have been saved before."""
        return self._json.unseen_tree(self.mapped)

    def save(self) -> None:
        """Only for a document without drift. Its records then no longer lead to its values."""
        skeletons: _Skeletons = {}
        for cache, owner, key, (records, total) in self._collector.misses:
            root = records[0].parent if records else None
            if root:
                root = replace(root, node=_skeleton(root.node, skeletons), collections={})
            # Fewer records than were made means that repeats have been merged.
            if _detach(records, root, skeletons) == total:
                size = 3 * len(key[3]) + BYTES_PER_RECORD * (total + 1)
                cache.put(owner, key, _CachedRecords(records, total), size)
        self._json.save(self._collector.seen)


class _CachingCollector(Collector):
    def __init__(self, mapper: Mapper, state: FeedState, json: JsonListReader) -> None:
        super().__init__()
        self._mapper, self._state, self._json, self._keys = mapper, state, json, KeyMaker()
        self.has_hits = False
        self.reused: list[Record] = []
        self.misses: list[tuple[RecordCache, Hashable, EntryKey, _CachedRecords]] = []
        self.seen: dict[ListRules, list[SeenEntry]] = {}

    def groups(
        self,
        rules: ListRules,
        entries: Entries,
        variables: Mapping[str, Sequence[Node]],
        into: Items,
        parent: Record | None,
    ) -> Iterator[Entries]:
        state, known = self._state_for(rules, entries, parent), self._json.contents(rules)
        try:
            keys = self._keys.keys(rules, entries, variables, known) if state else []
        except (InvalidValueError, ValueError, TypeError):
            keys = []
        if not state or not keys:
            yield entries
            return
        cache, as_one = state.transient(RecordCache), reads_of(rules).depends_on_order
        nodes = [(number, node) for number, some in enumerate(entries) for node in some]
        is_watched = not as_one and self._json.wants_entries() and _is_json(self._mapper, rules)
        seen, first = self.seen.setdefault(rules, []), len(into.records)
        for key, (number, node) in zip(keys, nodes, strict=False):
            start, position = len(into.records), self.position
            if hit := cache.get(key):
                records, total = hit
                index = start + into.unidentified
                if records and (records[0].position, records[0].index, total) != (
                    position + 1,
                    index,
                    len(records),
                ):
                    self._renumber(records, index)
                self.position, self.has_hits = position + total, True
                into.records += records
            else:
                self.reused += into.records[first:] if parent else ()
                faults = len(self.problems), into.unidentified
                yield entries if as_one else [[node] * (n == number) for n in range(len(entries))]
                records, first = into.records[start:], len(into.records)
                if faults != (len(self.problems), into.unidentified):
                    continue
                made = _CachedRecords(records, self.position - position)
                self.misses.append((cache, _owner(rules, node, records), key, made))
            if is_watched and id(node[0]) not in known:
                seen.append(SeenEntry(node, key[3], state, _owner(rules, node, records)))
        self.reused += into.records[first:] if parent else ()

    def _state_for(
        self, rules: ListRules, entries: Entries, root: Record | None
    ) -> RootState | None:
        """Where the list's entries are cached, if they are."""
        is_patch = self._mapper.layouts[rules.origin.layout].layout.mode == "patch"
        if is_patch or not rules.origin.table.definition.key or not any(entries):
            return None
        if sum(map(len, entries)) > MAX_RECORDS:
            return None
        if root is None:
            return self._state.root(FEED) if sum(map(len, entries)) >= MIN_ROOTS else None
        # Most roots of a backfill are never seen again, so one must exist already.
        return state if not root.parent and (state := self._state.root(root.key)).groups else None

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


def _is_json(mapper: Mapper, rules: ListRules) -> bool:
    return mapper.layouts[rules.origin.layout].layout.format == "json"


def _owner(rules: ListRules, node: Node, records: list[Record]) -> Hashable:
    """What stays the same when an entry changes."""
    return rules.origin.pointer, records[0].key if records else address_of(node)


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
