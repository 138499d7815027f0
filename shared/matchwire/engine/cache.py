"""Reuses the records of the list entries that a provider repeats unchanged.

The cache is a memo of mapping alone: the result is the same as that of mapping everything.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from matchwire.cdc.state import FEED, FeedState
from matchwire.engine.cache_keys import KeyMaker, Run, list_identity
from matchwire.engine.cache_table import CacheTable
from matchwire.engine.cached_entries import (
    BYTES_PER_RECORD,
    CachedEntry,
    CachedList,
    CachedRun,
    Detacher,
    count_distinct,
)
from matchwire.engine.json_lists import JsonListReader
from matchwire.rules import Mapper, Meta
from matchwire.rules.collector import MAX_RECORDS, Collector, Entries
from matchwire.rules.problems import InvalidValueError
from matchwire.rules.records import Items, ListRules, Record
from matchwire.rules.tree import Node

MIN_ROOTS = 4
"""In a document with fewer, only the entries of the roots' collections are cached."""

_key = attrgetter("key")


class _Miss(NamedTuple):
    run: CachedRun
    at: int
    entry: CachedEntry
    value: object


class _ListInUse(NamedTuple):
    table: CacheTable
    key: Hashable
    cached: CachedList
    items: Items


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
        collector, detacher = self._collector, Detacher()
        for run, at, entry, value in collector.misses:
            if count_distinct(entry.records) == entry.total:
                detacher.detach(entry.records)
                run.put(at, entry, value)
        is_kept = bool(collector.lists) and self._json.save(
            self.mapped, collector.keys.lists, collector.lists[0].table
        )
        for table, key, cached, items in collector.lists:
            cached.is_distinct = items.is_distinct
            for run in cached.runs.values():
                cached.size += run.size + BYTES_PER_RECORD
                run.values = run.values if is_kept else []
            table.put(key, cached)


class _CachingCollector(Collector):
    def __init__(self, mapper: Mapper, state: FeedState) -> None:
        super().__init__()
        self._mapper, self._state, self.keys = mapper, state, KeyMaker()
        self.has_hits = False
        self.list_of_roots: Hashable = None
        """What tells it from the feed's other lists, if the roots are cached."""
        self.lists: list[_ListInUse] = []
        self.misses: list[_Miss] = []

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
        for run, cached, changed in runs:
            end = 0
            for at, content in changed.items():
                self._reuse(cached.entries[end:at], into)
                start, position, end = len(into.records), self.position, at + 1
                faults, former = (len(self.problems), into.unidentified), cached.take(at)
                yield run.group(at, entries)
                made = CachedEntry(content, into.records[start:], self.position - position)
                into.is_distinct &= [*map(_key, made.records)] == [*map(_key, former.records)]
                if faults == (len(self.problems), into.unidentified):
                    self.misses.append(_Miss(cached, at, made, run.nodes[at][0]))
            self._reuse(cached.entries[end:], into)

    def _compared(
        self,
        rules: ListRules,
        entries: Entries,
        variables: Mapping[str, Sequence[Node]],
        into: Items,
        root: Record | None,
    ) -> list[tuple[Run, CachedRun, dict[int, bytes]]]:
        """Each run with its former self, and the contents of the entries that have changed."""
        if (table := self._table_for(rules, sum(map(len, entries)), root)) is None:
            return []
        if root is None:
            self.list_of_roots = rules, list_identity(rules, entries)
        key = rules if root else self.list_of_roots
        before, now, compared = table.pop(key, None) or CachedList(), CachedList(), []
        # It stays so unless an entry that is mapped again has other keys than it had.
        into.is_distinct = before.is_distinct and not into.records
        for run in self.keys.runs(rules, entries, variables):
            # Renumbering alters records, so no two lists of roots may share any.
            place = self.list_of_roots, run.number, run.address
            cached = now.runs[place] = before.runs.pop(place, CachedRun())
            compared.append((run, cached, cached.update(rules, run)))
        self.lists.append(_ListInUse(table, key, now, into))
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

    def _reuse(self, entries: list[CachedEntry], into: Items) -> None:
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
                if items.records and (parent := items.records[0].parent):
                    parent.index = number
                self._renumber(items.records, 0)
