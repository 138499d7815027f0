"""An example document as a tree of its fields, in which all items of a list are laid over one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any

from matchwire.suggest.samples import ParsedSample
from matchwire.suggest.trees import TEXT, Trees, below, child_path, entries, names_in, sample_evenly

INSIDE = " \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} "
"""Stands between a group's name and that of a field in it."""

MAX_FIELDS = 4000
_MAX_ITEMS = 20_000
_MAX_DEPTH = 16
_KINDS = {
    "Whole number": r"[-+]?\d+",
    "Number": r"[-+]?\d+([.,]\d+)?",
    "Yes or no": r"(?i)true|false",
    "Date": r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./](\d\d){1,2}",
    "Date and time": r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*",
}


def as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def scalar(value: Any) -> Any:
    """None for what has no value of its own."""
    if isinstance(value, dict):
        return value.get(TEXT)
    return None if isinstance(value, list) else value


@dataclass(eq=False, repr=False)
class SourceField:
    """A value, a group of fields, or a list of either."""

    id: str
    name: str | None
    """None for the document, and for a list that is itself a list's item."""
    parent: "SourceField | None"
    values: list[Any] = field(default_factory=list)
    """For a list: its items."""
    lists: list[list[Any]] = field(default_factory=list)
    children: "list[SourceField]" = field(default_factory=list)
    is_keyed: bool = False
    """A list that is written as an object, with ids for names."""
    is_own_name: bool = False
    """Stands for those ids."""

    @property
    def is_list(self) -> bool:
        return bool(self.lists)

    @property
    def holds_values(self) -> bool:
        return bool(self.distinct) or not self.children

    @property
    def label(self) -> str:
        if self.is_own_name:
            return "(the item's label)"
        return self.name or ("(item)" if self.parent else "Document")

    @cached_property
    def distinct(self) -> list[Any]:
        found = (scalar(value) for value in self.values)
        return list(dict.fromkeys(value for value in found if value not in (None, "")))

    @cached_property
    def kind(self) -> str:
        if self.is_list:
            most = max(map(len, self.lists))
            up_to = "up to " if min(map(len, self.lists)) < most else ""
            return f"List of {up_to}{most:,} item{'s' * (most != 1)}" if most else "Empty list"
        if not self.distinct:
            count = len(self.children)
            return f"Group of {count} field{'s' * (count > 1)}" if count else "Empty here"
        texts = [as_text(value) for value in self.distinct[:50]]
        fitting = (k for k, form in _KINDS.items() if all(re.fullmatch(form, t) for t in texts))
        return next(fitting, "Text")

    @property
    def is_numeric(self) -> bool:
        return bool(self.distinct) and all(type(v) in (int, Decimal) for v in self.distinct)

    def lineage(self) -> "list[SourceField]":
        """From the document down to this field."""
        return [*self.parent.lineage(), self] if self.parent else [self]

    def walk(self) -> "Iterator[SourceField]":
        yield self
        for child in sorted(self.children, key=lambda one: one.is_own_name):
            yield from child.walk()

    def step_from(self, path: str) -> str:
        """Continues a path that has come as far as its parent."""
        if self.is_own_name:
            return f"{path}~"
        return below(path, child_path("", self.name)) if self.name is not None else path

    def values_in(self, item: Any, above: "SourceField") -> list[Any]:
        """What it holds within one item of the list `above`."""
        found = [item]
        for step in self.lineage()[len(above.lineage()) :]:
            if step.name is not None:
                found = [one.get(step.name) for one in found if isinstance(one, dict)]
            if step.is_list:
                found = [inner for one in found for inner in entries(one) or ()]
        return [value for value in map(scalar, found) if value is not None]


class SourceTree:
    def __init__(self, sample: ParsedSample) -> None:
        self.sample = sample
        trees = Trees([sample])
        self.is_xml, self.is_typed = trees.xml, trees.typed
        self.fields: dict[str, SourceField] = {}
        self.root = self._add(None, None)
        # Level by level, so that a tree too large to show loses its depths and not its end.
        level = [(self.root, [trees.plain(trees.documents[0])])]
        for _ in range(_MAX_DEPTH):
            level = [inner for node, values in level for inner in self._fill(node, values)]

    def find(self, *names: str) -> SourceField:
        node = self.root
        for name in names:
            node = next(child for child in node.children if child.label == name)
        return node

    def _add(self, name: str | None, parent: SourceField | None) -> SourceField:
        node = SourceField(f"s{len(self.fields)}", name, parent)
        self.fields[node.id] = node
        if parent:
            parent.children.append(node)
        return node

    def _fill(self, node: SourceField, values: list[Any]) -> list[tuple[SourceField, list[Any]]]:
        containers = [value for value in values if isinstance(value, dict | list) and value != {}]
        if containers and all(entries(one) is not None for one in containers if one):
            node.lists = [entries(one) or [] for one in containers]
            values = sample_evenly([item for items in node.lists for item in items], _MAX_ITEMS)
            keys = [key for one in containers if isinstance(one, dict) for key in one]
            if keys:
                own = self._add(None, node)
                node.is_keyed, own.is_own_name, own.values = True, True, keys
        node.values = values
        if node.is_list and values and all(entries(value) is not None for value in values):
            return [(self._add(None, node), values)]
        objects = [value for value in values if isinstance(value, dict)]
        names = (name for name in names_in(objects) if name != TEXT)
        return [
            (self._add(name, node), [one[name] for one in objects if name in one])
            for name in islice(names, max(0, MAX_FIELDS - len(self.fields)))
        ]


def shared_depth(one: SourceField, other: SourceField) -> int:
    return sum(a is b for a, b in zip(one.lineage(), other.lineage(), strict=False))


def way(start: SourceField | None, end: SourceField) -> tuple[str, list[SourceField]]:
    """From an item of `start`, or from outside the document: the path up, and the fields down."""
    if start is None:
        return "", end.lineage()
    depth = shared_depth(start, end)
    climbed, down = start.lineage()[depth:], end.lineage()[depth:]
    if climbed and depth == 1 and not end.lineage()[0].is_list:
        return "$", down
    # `^` passes over a list, but stops at an object, which a keyed list is.
    hops = (
        node.is_keyed + (node.name is not None or bool(node.parent and node.parent.is_keyed))
        for node in climbed
    )
    return "^" * sum(hops), down
