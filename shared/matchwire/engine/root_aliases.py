"""Recognises a stored root that comes under a new key, so that it keeps the key that it has."""

from collections.abc import Iterator, Set
from dataclasses import replace
from hashlib import blake2b

from matchwire.cdc.state import FEED, FeedState, Row, Stored, index_key
from matchwire.rules import Mapper
from matchwire.rules.matching_rules import RootTest
from matchwire.rules.records import Key, Record


class RootAliases:
    """For one document. Candidates come from an index of the fields that `same_root` names."""

    def __init__(self, mapper: Mapper, state: FeedState, listed: Set[Key]) -> None:
        """`listed` are the keys of all the document's roots."""
        self._table, self._tests, self._state = mapper.root, mapper.matching.roots, state
        self._taken = set(listed)
        self.keys: dict[Key, Key] = {}
        """For each root that was recognised, its stored key."""
        self.touched: dict[Key, None] = {}
        """The parts of the state that must be stored, in order."""

    def resolved(self, record: Record) -> Record:
        """The same record, or a copy with the stored root's key."""
        if self._stored(record.key):
            self._state.root(record.key).alias_of = None
        elif key := self._stored_key(record):
            self.keys[record.key] = key
            self._taken.add(key)
            own = dict(zip(self._table.key, key, strict=True))
            record = replace(record, key=key, values=record.values | own)
        self._index(record.key, self._row(record.key) | record.values)
        return record

    def _stored_key(self, record: Record) -> Key | None:
        if record.key in self.keys:
            return self.keys[record.key]
        root = self._state.root(record.key)
        key = root.alias_of
        # A document that lists both shows that they are two.
        if key is None or key in self._taken or self._stored(key) is None:
            key = None if record.holds_collections else self._search(record.values)
        if key != root.alias_of:
            root.alias_of, self.touched[record.key] = key, None
        return key

    def _search(self, values: Row) -> Key | None:
        """Of several that pass the same test, the one that changed last."""
        self._index_older_roots()
        new = dict.fromkeys(self._table.columns) | values
        for test, entry in self._entries(new):
            passing = [
                (stored.version, key)
                for key in self._state.root(entry).indexed
                if key not in self._taken
                and (stored := self._stored(key))
                and test.accepts(new, stored.row or {})
            ]
            if passing:
                return max(passing)[1]
        return None

    def _index_older_roots(self) -> None:
        """Once for each choice of fields: the roots that were stored under other rules."""
        done = index_key(_digest([test.fields for test in self._tests]))
        if not self._state.root(done).indexed:
            for key in sorted({*self._state.root_keys()} - self._taken):
                self._index(key, self._row(key))
            self._add(done, FEED)

    def _index(self, key: Key, row: Row) -> None:
        for _, entry in self._entries(row):
            self._add(entry, key)

    def _add(self, entry: Key, key: Key) -> None:
        if key not in (indexed := self._state.root(entry).indexed):
            indexed.append(key)
            self.touched[entry] = None

    def _entries(self, row: Row) -> Iterator[tuple[RootTest, Key]]:
        for test in self._tests:
            values = [row.get(name) for name in test.fields]
            if None not in values:
                yield test, index_key(_digest([test.fields, [*map(str, values)]]))

    def _stored(self, key: Key) -> Stored | None:
        group = self._state.root(key).groups.get((self._table.name, ()))
        stored = group.records.get(key) if group else None
        return stored if stored and stored.row is not None else None

    def _row(self, key: Key) -> Row:
        stored = self._stored(key)
        return (stored and stored.row) or {}


def _digest(value: object) -> str:
    return blake2b(ascii(value).encode(), digest_size=12).hexdigest()
