"""How one document's shape differs from the known shape of a layout's documents."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from lxml.etree import _Element as Element

from matchwire.drift.shapes import OBJECT, Shape, Survey
from matchwire.formats import Rows
from matchwire.rules import Mapper
from matchwire.rules.compile_layout import CompiledLayout
from matchwire.rules.records import Items, records_in
from matchwire.rules.renames import MemberPath
from matchwire.rules.tree import Node

_SIMILAR = 0.75
_MAX_SWAPS = 3
_MAX_DEPTH = 3
_MAX_CANDIDATES = 4


class NewMember(NamedTuple):
    """A never-seen member of the missing one's type, which stands only where that does not."""

    path: MemberPath
    shape: Shape
    is_likely: bool
    """The names are alike, or a few that were always there have gone and no more have come."""


@dataclass(frozen=True)
class ChangedMember:
    """One that the rules name."""

    path: MemberPath
    known: Shape
    seen: Shape | None
    beside: list[NewMember]


def as_surveyed(tree: Any) -> Any:
    """A table's shape is its header."""
    if isinstance(tree, Rows):
        return [dict.fromkeys(tree.header, "text")] if tree else []
    return tree


def likeness(old: MemberPath, new: MemberPath) -> float:
    def letters(names: MemberPath) -> str:
        return "".join(filter(str.isalnum, "".join(map(str, names)).casefold()))

    spellings = letters(new[len(old) - 1 :]), letters(new[-1:])
    return max(SequenceMatcher(None, letters(old[-1:]), one).ratio() for one in spellings)


class ShapeComparison:
    def __init__(
        self, mapper: Mapper, compiled: CompiledLayout, tree: Any, roots: Items, known: Shape
    ) -> None:
        self._mapper, self._compiled, names = mapper, compiled, compiled.names
        keyed = {id(one) for _, record in records_in(roots) for one in _keyed(record.node, names)}
        top = {tree.tag: tree} if type(tree) is Element else as_surveyed(tree)
        self.seen = Survey(names, keyed, compiled.layout.is_typed).shape([top], known)
        self.new: list[MemberPath] = []
        self.missing: list[ChangedMember] = []
        """From some of their holders, or from all."""
        self.retyped: list[ChangedMember] = []
        self.present: set[str] = set()
        """The known members that the rules name, and that are there."""
        self._compare(known, self.seen, ())

    def _compare(self, known: Shape, seen: Shape, above: MemberPath) -> None:
        if known.each and seen.each:
            self._compare(known.each, seen.each, (*above, None))
        if not known.members or OBJECT not in seen.kinds:
            return
        names = self._compiled.names
        new = {n: one for n, one in seen.members.items() if n not in known.members}
        self.new += [(*above, name) for name in new if name not in names]
        for name, was in known.members.items():
            path, now = (*above, name), seen.members.get(name)
            if name in names and path not in self._mapper.unwatched:
                self.present.update([name] if now else [])
                if not (now and now.always):
                    beside = self._beside(path, known, seen, new) if new else []
                    self.missing.append(ChangedMember(path, was, now, beside))
                if now and self._compiled.layout.is_typed and _has_other_type(was, now):
                    self.retyped.append(ChangedMember(path, was, now, []))
                    continue
            if now:
                self._compare(was, now, path)

    def _beside(
        self, path: MemberPath, known: Shape, seen: Shape, new: dict[str, Shape]
    ) -> list[NewMember]:
        old = str(path[-1])
        was, holders = known.members[old], seen.members.get(old, Shape()).holders
        gone = sum(
            member.always and not seen.members.get(name, Shape()).always
            for name, member in known.members.items()
        )
        is_swap = was.always and len(new) <= min(gone, _MAX_SWAPS)
        found = [
            NewMember(at, shape, (is_swap and shape is member) or likeness(path, at) >= _SIMILAR)
            for name, member in new.items()
            if not member.holders & holders
            for at, shape in _within((*path[:-1], name), member, _MAX_DEPTH)
            if not was.types or not shape.types or was.types & shape.types
        ]
        found.sort(key=lambda one: (not one.is_likely, -likeness(path, one.path)))
        return found[:_MAX_CANDIDATES]


def _within(path: MemberPath, shape: Shape, depth: int) -> Iterator[tuple[MemberPath, Shape]]:
    yield path, shape
    if shape.types == {OBJECT} and depth > 1:
        for name, member in shape.members.items():
            yield from _within((*path, name), member, depth - 1)


def _has_other_type(was: Shape, now: Shape) -> bool:
    # `[*]` takes a list and an object keyed by id alike.
    both_have_items = was.each and now.each and not was.members and not now.members
    return bool(was.types and now.types and not was.types & now.types and not both_have_items)


def _keyed(node: Node, names: frozenset[str]) -> Iterator[object]:
    """The objects on the way to a record whose member the rules did not name."""
    while above := node[2]:
        if type(above[0]) is dict and node[1] not in names:
            yield above[0]
        node = above
