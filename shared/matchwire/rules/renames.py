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

MemberPath = tuple[str | None, ...]
"""Names from the top of a document. None stands for every item."""


def path_text(path: MemberPath) -> str:
    return "$" + "".join("[*]" if name is None else tree.name_segment(name) for name in path)


def parse_member_path(text: str) -> MemberPath:
    parsed = parse_path(text)
    path = tuple(map(only_name, parsed.segments))
    unnamed = [part for part, name in zip(parsed.segments, path, strict=True) if name is None]
    if parsed.start != DOCUMENT or not path or not all(map(_is_wildcard, unnamed)):
        raise DefinitionError(
            f"{shown(text)} must start with $ and have only names and [*], as in $.games[*].score"
        )
    return path


def _is_wildcard(part: object) -> bool:
    return part in (Segment((Wildcard(dotted=False),)), Segment((Wildcard(dotted=True),)))


def holders_of(document: object, path: MemberPath) -> list[tree.Node]:
    """The objects that have the member, or could have it."""
    nodes = [tree.document_node(document)]
    for name in path[:-1]:
        nodes = [
            found
            for node in nodes
            for found in (tree.items(node) if name is None else tree.member(node, name))
        ]
    return [node for node in tree.elements(nodes) if type(node[0]) in (dict, Element)]


@dataclass(frozen=True)
class Rename:
    old: MemberPath
    """It ends on a name."""
    new: tuple[str, ...]
    """From the object that held the old name."""

    def undo(self, document: object) -> None:
        name = str(self.old[-1])
        if isinstance(document, Rows) and name not in document.header:
            document.header = [name if (one,) == self.new else one for one in document.header]
        for node in holders_of(document, self.old):
            holder = node[0]
            if tree.member(node, name):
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
        old = parse_member_path(old_text)
        for new_text in new_texts:
            new = parse_member_path(new_text)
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
