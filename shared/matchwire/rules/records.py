"""What mapping a document gives: records, before they are compared with anything."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from typing import Any

from matchwire.feedtypes import Table
from matchwire.rules.model import Block
from matchwire.rules.paths import Path
from matchwire.rules.problems import Problem
from matchwire.rules.rule_model import Rule
from matchwire.rules.tree import Node

Key = tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Origin:
    """The part of a rule set that makes a list's records."""

    table: Table
    layout: str
    pointer: str
    """As in `fixtures/lineups/1`: the layout, then each collection and which of its lists."""
    scope: tuple[str, ...] = ()
    update_where: str | None = None
    """Of a list whose items update many records: their condition, or empty for none."""


@dataclass(frozen=True, eq=False)
class ListRules:
    """One list of a layout, as it was compiled."""

    origin: Origin
    block: Block
    fields: dict[str, str | Rule]
    """Its own rules and the global ones, each after the fields that it reads."""
    within_entry: list[Path] = field(default_factory=list)
    """For each path in `each`, the way on from an entry of the provider's list to its items."""
    lists: "list[ListRules]" = field(default_factory=list)
    """Those of its collections."""

    def walk(self) -> "Iterator[ListRules]":
        yield self
        for inner in self.lists:
            yield from inner.walk()


@dataclass(slots=True, eq=False)
class Record:
    """Once mapped, it may be shared between documents: change a copy, not the record."""

    key: Key
    values: dict[str, Any]
    """The fields that the document sets. A field that is not here stays as it is."""
    node: Node
    origin: Origin
    parent: "Record | None"
    index: int
    """Its place in its list."""
    position: int
    """Its place in the whole document."""
    held: bool = False
    """Known by its key, but not fit to be written."""
    holds_collections: bool = False
    """Its action or its time was refused, so nothing in it can be applied."""
    deletes: bool = False
    replaces: bool = False
    """It is an image: its collections are whole."""
    has_own_time: bool = True
    """For a root: False where `updated_at` is assumed, since the provider's cannot be trusted."""
    is_read: bool = False
    """For a root: `updated_at` is when it was copied, so its last change may be older."""
    updated_at: int | None = None
    """For a root: the provider's own time, in microseconds since 1970."""
    collections: "dict[str, Items]" = field(default_factory=dict)

    def label(self) -> str:
        """Its root, as in `match 1208021`."""
        if self.parent:
            return self.parent.label()
        return f"{self.origin.table.name} {' '.join(map(str, self.key))}"

    def place(self) -> str:
        """As in `events[3].`; empty for a root."""
        if not self.parent:
            return ""
        return f"{self.parent.place()}{self.origin.table.path[-1]}[{self.index}]."


@dataclass(slots=True, eq=False)
class Items:
    records: list[Record] = field(default_factory=list)
    whole: bool = False
    """The document lists them all, so the others are gone."""
    in_sequence: bool = False
    """Items with the same key are successive news, not a contradiction."""
    is_distinct: bool = False
    """It is known that no key stood twice."""
    unidentified: int = 0
    """Items whose key was refused. Any stored record might be one of them."""
    repeated: int = 0
    """Items that contradict an earlier one with the same key."""
    omitted: Set[Key] = frozenset()
    """Records that count as listed, but are not to be compared."""
    absent_lists: tuple[int, ...] = ()
    """Which of the collection's lists the document lacks. What they cover is not gone."""


@dataclass(frozen=True)
class Mapped:
    layout: str | None
    roots: Items
    problems: list[Problem]
    tree: Any = None
    """The document as that layout read it."""


def is_detached(record: Record) -> bool:
    """Whether it outlives its document, and so knows only where it stood there."""
    return record.node[0] is None


def records_in(items: Items, above: Key = ()) -> Iterator[tuple[Key, Record]]:
    """Each with its whole key, parents first."""
    for record in items.records:
        yield above + record.key, record
        for below in record.collections.values():
            yield from records_in(below, above + record.key)


def size(records: list[Record]) -> int:
    """How many records these are, with all that they hold."""
    below = (items for record in records for items in record.collections.values())
    return len(records) + sum(size(i.records) + i.unidentified + i.repeated for i in below)
