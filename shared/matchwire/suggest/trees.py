"""The samples of one layout as plain dictionaries and lists, and the places that they hold."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from lxml.etree import _Element as Element

from matchwire.formats import NIL_ATTRIBUTE
from matchwire.rules import tree
from matchwire.rules.compile_paths import PathCompiler, Scope
from matchwire.rules.paths import parse_path
from matchwire.rules.source import Source
from matchwire.rules.tree import Node
from matchwire.suggest.samples import ParsedSample

TEXT = "#text"
"""Holds the text of an XML element that also has attributes."""

MAX_NAMES = 400
_MAX_PLACES = 300
_MAX_DEPTH = 10
_is_identifier = re.compile(
    r"[0-9]{2}|[a-z:_-]{0,12}[0-9][0-9a-f:/.-]{2,}", re.IGNORECASE
).fullmatch

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class SampleLocation:
    """A list of objects, or one object, below some starting point."""

    path: str
    names: tuple[str, ...]
    values: list[Any]
    is_list: bool
    lists_above: int = 0


class Trees:
    def __init__(self, samples: Sequence[ParsedSample]) -> None:
        self.format = samples[0].format
        self.xml = self.format == "xml"
        self.typed = self.format in ("json", "jsonl")
        self.documents = [tree.document_node(sample.tree) for sample in samples]
        self._plain: dict[Element, Any] = {}
        self._finders: dict[str, Callable[[Node, Node], list[Node]]] = {}
        self._repeated = {
            (element.tag, tag)
            for sample in samples
            if isinstance(sample.tree, Element)
            for element in sample.tree.iter()
            if len(element)
            for tag, count in Counter(str(child.tag) for child in element).items()
            if count > 1 or str(element.tag).lower() in (f"{tag}s".lower(), f"{tag}es".lower())
        }

    def plain(self, node: Node) -> Any:
        value = node[0]
        if self.xml and node[2] is None:
            return {name: self._element(only[0]) for name, only in value.items()}
        return self._element(value) if isinstance(value, Element) else value

    def find(self, path: str, start: Node) -> list[Node]:
        """What the engine finds. Raises DefinitionError for a faulty path."""
        if path not in self._finders:
            source = Source()
            compiler = PathCompiler(source, xml=self.xml, untyped=not self.typed)
            code = compiler.nodes(parse_path(path), Scope("start", {"item": "[start]"}))
            with source.block("def find(start, document)"):
                source.line(f"return {code}")
            self._finders[path] = source.function("find")
        document = start
        while document[2]:
            document = document[2]
        return self._finders[path](start, document)

    def _element(self, element: Element) -> Any:
        if element not in self._plain:
            self._plain[element] = self._converted(element)
        return self._plain[element]

    def _converted(self, element: Element) -> Any:
        text = (element.text or "").strip() or None
        if element.get(NIL_ATTRIBUTE) is not None:
            return None
        if not len(element) and not element.keys():
            return text
        members: dict[str, Any] = {}
        for child in element:
            if (element.tag, child.tag) in self._repeated:
                members.setdefault(str(child.tag), []).append(self._element(child))
            else:
                members[str(child.tag)] = self._element(child)
        own = {f"@{name}" if name in members else name: value for name, value in element.items()}
        return own | members | ({TEXT: text} if text else {})


def child_path(path: str, name: str) -> str:
    if name == TEXT:
        return path
    segment = tree.name_segment(name)
    return path + segment if path else segment.removeprefix(".")


def below(start: str, path: str) -> str:
    """Joins two paths."""
    if not start or not path:
        return start or path
    return start + path if path[0] in "[^" else f"{start}.{path}"


def literal(value: Any) -> str:
    """A sample's value as a constant in a condition."""
    if isinstance(value, str):
        return "'" + re.sub(r"['\\]|[\0-\x1f]", _escaped, value) + "'"
    return str(value).lower()


def _escaped(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04x}" if found[0] < " " else "\\" + found[0]


def entries(value: Any) -> list[Any] | None:
    """A list's items, or those of an object whose names are ids."""
    if isinstance(value, list):
        return value
    if isinstance(value, dict) and value and all(map(_is_identifier, value)):
        members = list(value.values())
        return members if all(isinstance(member, dict | list) for member in members) else None
    return None


def is_scalar(value: Any) -> bool:
    return value is not None and not isinstance(value, dict | list)


def names_in(objects: Iterable[Any]) -> list[str]:
    names = dict.fromkeys(name for one in objects if isinstance(one, dict) for name in one)
    return [name for name in names if name.isprintable() and len(name) < 200][:MAX_NAMES]


def sample_evenly(items: list[T], most: int) -> list[T]:
    """At most so many, evenly apart."""
    if len(items) <= most:
        return items
    return [items[position * len(items) // most] for position in range(most)]


def places(values: list[Any]) -> list[SampleLocation]:
    """Every list of objects and every object within these values, the shallowest first."""
    found: list[SampleLocation] = []
    level = [SampleLocation("", (), values, is_list=False)]
    for _ in range(_MAX_DEPTH):
        level = [inner for place in level for inner in _inside(place)][: _MAX_PLACES - len(found)]
        found += level
    return found


def _inside(place: SampleLocation) -> Iterator[SampleLocation]:
    above = place.lists_above + place.is_list
    if listed := _items_of(place.path, place.names, place.values, above):
        yield listed
        return
    objects = [value for value in place.values if isinstance(value, dict)]
    for name in names_in(objects):
        members = [one[name] for one in objects if isinstance(one.get(name), dict | list)]
        path, names = child_path(place.path, name), (*place.names, name)
        if listed := _items_of(path, names, members, above):
            yield listed
        elif inner := [member for member in members if isinstance(member, dict)]:
            yield SampleLocation(path, names, inner, is_list=False, lists_above=above)


def _items_of(
    path: str, names: tuple[str, ...], values: list[Any], above: int
) -> SampleLocation | None:
    lists = [found for value in values if (found := entries(value))]
    items = [item for found in lists for item in found if isinstance(item, dict | list)]
    if not items:
        return None
    return SampleLocation(f"{path}[*]", names, items, is_list=True, lists_above=above)
