"""What was last emitted for each record, and how recent the news about it is."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from matchwire.cdc.clocks import AsOf
from matchwire.cdc.familiar import KnownShape
from matchwire.cdc.shapes import restored
from matchwire.rules.records import Key

if TYPE_CHECKING:
    from matchwire.cdc.rolls import Register
    from matchwire.cdc.snapshots import Snapshot

Row = dict[str, Any]
Marks = dict[str, AsOf]
"""For each layout, the newest document that wrote or confirmed something."""

FEED: Key = ()
"""Stands for a root in the state that holds the feed's shapes and its complete sets' watermark."""


def roll_key(name: str) -> Key:
    """Stands for a root in the state that holds a roll's watermark. No real key has a null."""
    return (None, name)


def is_root(key: Key) -> bool:
    return bool(key) and key[0] is not None


Lists = tuple[tuple[str, Key], ...]
"""Collections, each by its table and its parents' key."""


class Seat(NamedTuple):
    """A root's place on a roll, whose watermark then speaks for it and for these collections."""

    roll: str
    stated: int | None
    lists: Lists


class Stored(NamedTuple):
    version: str
    row: Row | None
    """None once deleted: the version must outlive the record."""


@dataclass(slots=True)
class Group:
    """A root, or the records of one collection under one parent."""

    records: dict[Key, Stored] = field(default_factory=dict)
    marks: dict[Key, Marks] = field(default_factory=dict)
    listed: Marks = field(default_factory=dict)
    """The membership's watermark: documents that listed the whole collection."""


@dataclass(slots=True)
class RootState:
    groups: dict[tuple[str, Key], Group] = field(default_factory=dict)
    """By table and the parents' key."""
    shapes: dict[str, KnownShape] = field(default_factory=dict)
    """Only in FEED: for each layout, the shape of its documents so far."""
    register: "Register | None" = None
    """Only in FEED, and only in memory."""
    seat: Seat | None = None
    snapshot: "Snapshot | None" = None
    """Only in memory: the last document to touch the root, if it was about this root alone."""
    row_bytes: int = 0
    """The memory that its rows and keys take, where the state's owner counts that."""

    def group(self, table: str, parent_key: Key) -> Group:
        found = self.groups.get((table, parent_key))
        if found is None:
            found = self.groups[table, parent_key] = Group()
        return found

    def watermarks(self) -> list[Any]:
        """What change records cannot carry, as plain data."""
        shapes = {layout: known.shape.plain() for layout, known in self.shapes.items()}
        seat = self.seat and list(self.seat)
        own = {name: part for name, part in (("shapes", shapes), ("seat", seat)) if part}
        return ([own] if own else []) + [
            [
                table,
                parent_key,
                _plain(group.listed),
                [[k, _plain(m)] for k, m in group.marks.items()],
            ]
            for (table, parent_key), group in self.groups.items()
            if group.listed or group.marks
        ]

    def restore_watermarks(self, plain: list[Any]) -> None:
        for entry in plain:
            if isinstance(entry, dict):
                for name, shape in entry.get("shapes", {}).items():
                    self.shapes[name] = KnownShape(restored(shape))
                if "seat" in entry:
                    roll, stated, lists = entry["seat"]
                    self.seat = Seat(roll, stated, tuple((name, tuple(k)) for name, k in lists))
                continue
            table, parent_key, listed, marks = entry
            group = self.group(table, tuple(parent_key))
            _restore(group.listed, listed)
            for key, by_layout in marks:
                _restore(group.marks.setdefault(tuple(key), {}), by_layout)


def advance(marks: Marks, layout: str, as_of: AsOf) -> None:
    if layout not in marks or marks[layout] < as_of:
        marks[layout] = as_of


def _plain(marks: Marks) -> dict[str, list[int]]:
    return {layout: list(as_of) for layout, as_of in marks.items()}


def _restore(marks: Marks, plain: dict[str, list[int]]) -> None:
    for layout, as_of in plain.items():
        advance(marks, layout, AsOf(*as_of))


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
