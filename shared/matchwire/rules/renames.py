"""Gives a member that the provider has renamed its old name back, before any rule sees it."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from lxml.etree import _Element as Element

from matchwire.definitions import DefinitionError
from matchwire.formats import Rows
from matchwire.rules import tree
from matchwire.rules.paths import DOCUMENT, Segment, Wildcard, only_name, parse_path
from matchwire.rules.problems import shown
from matchwire.rules.tree import MISSING

Place = tuple[str | None, ...]
"""Names from the top of a document. None stands for every item."""


def place_text(place: Place) -> str:
    return "$" + "".join("[*]" if name is None else tree.name_segment(name) for name in place)


def parse_place(text: str) -> Place:
    path = parse_path(text)
    place = tuple(map(only_name, path.segments))
    unnamed = [part for part, name in zip(path.segments, place, strict=True) if name is None]
    if path.start != DOCUMENT or not place or not all(map(_is_wildcard, unnamed)):
        raise DefinitionError(
            f"{shown(text)} must start with $ and have only names and [*], as in $.games[*].score"
        )
    return place


def _is_wildcard(part: object) -> bool:
    return part in (Segment((Wildcard(dotted=False),)), Segment((Wildcard(dotted=True),)))


def objects_at(document: object, place: Place) -> list[Any]:
    nodes = [tree.document_node(document)]
    for name in place:
        nodes = [
            found
            for node in nodes
            for found in (tree.items(node) if name is None else tree.member(node, name))
        ]
    return [node[0] for node in tree.elements(nodes) if type(node[0]) in (dict, Element)]


def has_member(holder: Any, name: str) -> bool:
    return bool(tree.member((holder, None, None), name))


@dataclass(frozen=True)
class Rename:
    old: Place
    """It ends on a name."""
    new: tuple[str, ...]
    """From the object that held the old name."""

    @property
    def new_place(self) -> Place:
        return (*self.old[:-1], *self.new)

    def undo(self, document: object) -> None:
        name = str(self.old[-1])
        if isinstance(document, Rows) and name not in document.header:
            document.header = [name if (one,) == self.new else one for one in document.header]
        for holder in objects_at(document, self.old[:-1]):
            if has_member(holder, name):
                continue
            if type(holder) is not dict:
                self._undo_in_xml(holder, name)
                continue
            inner: Any = holder
            for step in self.new[:-1]:
                inner = inner.get(step) if type(inner) is dict else None
            if type(inner) is dict and (value := inner.pop(self.new[-1], MISSING)) is not MISSING:
                holder[name] = value

    def _undo_in_xml(self, holder: Element, name: str) -> None:
        if not all(map(tree.is_xml_name, (name, *self.new))):
            return
        inners = holder.findall("/".join(self.new[:-1])) if self.new[:-1] else [holder]
        for inner in inners:
            for element in inner.findall(self.new[-1]):
                if inner is not holder:
                    holder.append(element := deepcopy(element))
                element.tag = name
            if self.new[-1] in inner.attrib:
                holder.set(name, inner.attrib.pop(self.new[-1]))


def parse_renames(written: Mapping[str, list[str]]) -> Iterator[Rename]:
    for old_text, new_texts in written.items():
        old = parse_place(old_text)
        for new_text in new_texts:
            new = parse_place(new_text)
            rest = new[len(old) - 1 :]
            if (
                new[: len(old) - 1] != old[:-1]
                or None in (old[-1], *rest)
                or rest in ((), old[-1:])
            ):
                raise DefinitionError(
                    f"{shown(new_text)} is not another name beside {shown(old_text)}; "
                    "for a value that has moved further, change its rule"
                )
            yield Rename(old, tuple(map(str, rest)))
