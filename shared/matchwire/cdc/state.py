"""What was last emitted for each record, and how recent the news about it is."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from matchwire.cdc.clocks import AsOf, stored_watermark
from matchwire.rules.records import Key

Row = dict[str, Any]
Watermarks = dict[str, AsOf]
"""For each layout, the newest document that wrote or confirmed something."""

FEED: Key = ()
"""Stands for a root in the state that holds the feed's shapes and its complete sets' watermark."""


def shared_watermark_key(name: str) -> Key:
    """Stands for a root in the state that holds a shared watermark. No real key has a null."""
    return (None, name)


def index_key(name: str) -> Key:
    """Stands for a root in the state that holds an entry of the index of roots."""
    return (None, f"index {name}")


def is_root(key: Key) -> bool:
    return bool(key) and key[0] is not None


Collections = tuple[tuple[str, Key], ...]
"""Each by its table and its parents' key."""


Listings = dict[Key, dict[str, Key]]
"""For each stored item, its key in each view that lists it. The first gives its values."""


class Membership(NamedTuple):
    """The watermarks of a root, and of these collections, are at least the shared one."""

    name: str
    stated: int | None
    collections: Collections


class Transient(Protocol):
    """Kept with a root in memory only, and so lost at any time."""

    @property
    def size(self) -> int:
        """Roughly how many bytes it takes."""


T = TypeVar("T", bound=Transient)


class Stored(NamedTuple):
    version: str
    row: Row | None
    """None once deleted: the version must outlive the record."""


@dataclass(slots=True)
class RecordGroup:
    """A root, or the records of one collection under one parent."""

    records: dict[Key, Stored] = field(default_factory=dict)
    watermarks: dict[Key, Watermarks] = field(default_factory=dict)
    listed: Watermarks = field(default_factory=dict)
    """The membership's watermark: documents that listed the whole collection."""


@dataclass(slots=True)
class RootState:
    groups: dict[tuple[str, Key], RecordGroup] = field(default_factory=dict)
    """By table and the parents' key."""
    shapes: dict[str, list[Any]] = field(default_factory=dict)
    """Only in FEED: for each layout, the shape of its documents so far, as plain data."""
    membership: Membership | None = None
    held: dict[str, int] = field(default_factory=dict)
    """For each guard that holds something of it, when the last such document arrived."""
    future_stamps: tuple[int, ...] = ()
    """The provider's latest update times that were well ahead of their arrival."""
    alias_of: Key | None = None
    """The stored root that documents mean by this key."""
    indexed: list[Key] = field(default_factory=list)
    """Only in an entry of the index: the roots that have had its values."""
    listings: dict[str, Listings] = field(default_factory=dict)
    """By collection."""
    notes: dict[str, Any] = field(default_factory=dict)
    """Plain data, by the name that its user gives it, such as a stream's kept document."""
    transients: dict[type, Transient] = field(default_factory=dict)
    row_bytes: int = 0
    """The memory that its rows and keys take, where the state's owner counts that."""

    def group(self, table: str, parent_key: Key) -> RecordGroup:
        found = self.groups.get((table, parent_key))
        if found is None:
            found = self.groups[table, parent_key] = RecordGroup()
        return found

    def transient(self, kind: type[T]) -> T:
        if kind not in self.transients:
            self.transients[kind] = kind()
        return cast(T, self.transients[kind])

    def watermarks(self) -> list[Any]:
        """What change records cannot carry, as plain data."""
        membership = self.membership and list(self.membership)
        parts: dict[str, object] = {"shapes": self.shapes, "seat": membership}
        parts |= {"held": self.held, "future_stamps": self.future_stamps}
        parts |= {"alias_of": self.alias_of, "indexed": self.indexed, "notes": self.notes}
        parts["listings"] = {name: [*each.items()] for name, each in self.listings.items() if each}
        own = {name: part for name, part in parts.items() if part}
        return ([own] if own else []) + [
            [
                table,
                parent_key,
                _plain(group.listed),
                [[k, _plain(m)] for k, m in group.watermarks.items()],
            ]
            for (table, parent_key), group in self.groups.items()
            if group.listed or group.watermarks
        ]

    def restore_watermarks(self, plain: list[Any]) -> None:
        for entry in plain:
            if isinstance(entry, dict):
                self.shapes |= entry.get("shapes", {})
                self.held, self.notes = entry.get("held", {}), entry.get("notes", {})
                self.future_stamps = tuple(entry.get("future_stamps", ()))
                self.alias_of = tuple(entry.get("alias_of", ())) or None
                self.indexed = [*map(tuple, entry.get("indexed", ()))]
                for name, each in entry.get("listings", {}).items():
                    self.listings[name] = {
                        tuple(key): {view: tuple(own) for view, own in by.items()}
                        for key, by in each
                    }
                if "seat" in entry:
                    name, stated, collections = entry["seat"]
                    places = tuple((table, tuple(above)) for table, above in collections)
                    self.membership = Membership(name, stated, places)
                continue
            table, parent_key, listed, watermarks = entry
            group = self.group(table, tuple(parent_key))
            _restore(group.listed, listed)
            for key, by_layout in watermarks:
                _restore(group.watermarks.setdefault(tuple(key), {}), by_layout)


def advance(watermarks: Watermarks, layout: str, as_of: AsOf) -> None:
    if layout not in watermarks or watermarks[layout] < as_of:
        watermarks[layout] = as_of


def _plain(watermarks: Watermarks) -> dict[str, list[int]]:
    return {layout: list(as_of) for layout, as_of in watermarks.items()}


def _restore(watermarks: Watermarks, plain: dict[str, list[int]]) -> None:
    for layout, as_of in plain.items():
        advance(watermarks, layout, stored_watermark(*as_of))


class FeedState(Protocol):
    """One feed's state, grouped by root. Calls are quick and never wait on the network."""

    def root(self, key: Key) -> RootState:
        """The root's state, empty if it is new. The caller changes it in place."""

    def root_keys(self) -> Iterable[Key]:
        """At least the keys of the roots that exist now."""


class MemoryState:
    """For previews and dry runs."""

    def __init__(self) -> None:
        self.roots: dict[Key, RootState] = {}

    def root(self, key: Key) -> RootState:
        return self.roots.get(key) or self.roots.setdefault(key, RootState())

    def root_keys(self) -> Iterable[Key]:
        return list(filter(is_root, self.roots))
