"""Data as indented lines, each of which knows its place, so that one can be pointed at."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from lxml.etree import _Element as Element

from matchwire.definitions import DefinitionError
from matchwire.formats import Rows, UnreadableDocumentError, unpack
from matchwire.rules import tree
from matchwire.rules.problems import printable
from matchwire.rules.tree import Node
from matchwire.suggest.samples import read_sample
from matchwire.suggest.trees import Trees
from matchwire_api.studio.widgets import shown

_JsonLocation = tuple[str | int, ...]

_MAX_TEXT, _MAX_LINES, _MAX_SEARCHED = 400, 400, 200_000
_NEAR_LINES, _BEFORE_FAULT = 5, 70


class _Omitted(str):
    """Stands for a group or list that is not shown."""


class _PartialList(dict[int, Any]):
    """Some of a list's items, by their positions."""


def json_lines(
    value: Any, place: _JsonLocation = (), end: str = ""
) -> Iterator[tuple[_JsonLocation, str]]:
    indent = "  " * len(place)
    start = indent + (f"{_written(place[-1])}: " if place and isinstance(place[-1], str) else "")
    if not isinstance(value, dict | list) or not value:
        yield place, f"{start}{_written(value)}{end}"
        return
    opening, closing = "[]" if isinstance(value, list | _PartialList) else "{}"
    yield place, start + opening
    members = value.items() if isinstance(value, dict) else enumerate(value)
    for number, (name, inner) in enumerate(members, 1):
        yield from json_lines(inner, (*place, name), "," * (number < len(value)))
    yield place, indent + closing + end


def _written(value: Any) -> str:
    if isinstance(value, _Omitted):
        return value
    if isinstance(value, str):
        value = value[:_MAX_TEXT] + "…" * (len(value) > _MAX_TEXT)
    is_native = value is None or isinstance(value, str | bool | dict | list)
    if is_native:
        return json.dumps(value, ensure_ascii=False)
    return f'"{shown(value)}"' if hasattr(value, "isoformat") else shown(value)


def excerpt(content: bytes, path: str | None, value: str | None) -> list[tuple[str, bool]]:
    """The part of a document around a path or, failing that, a value; with that line marked."""
    try:
        sample = read_sample(content)
    except UnreadableDocumentError as error:
        return _text_lines(content, error.position)
    if isinstance(sample.tree, Rows) and sample.tree.ragged and not path:
        return _text_lines(sample.data, sample.tree.ragged[0].position)
    trees = Trees([sample])
    node = _found(trees, path or "", value)
    if isinstance(sample.tree, Element):
        while node and not isinstance(node[0], Element):
            node = node[2]
        lines = _xml_lines(sample.tree, node[0] if node else None)
    else:
        place = _place_of(node) if node else None
        pruned = _pruned(sample.tree, place or ())
        lines = ((line, at == place and bool(at)) for at, line in json_lines(pruned))
    return list(islice(lines, _MAX_LINES))


def _text_lines(content: bytes, position: tuple[int, int] | None) -> list[tuple[str, bool]]:
    """The text around a fault, which starts a marked line of its own. Without one, the start."""
    with suppress(UnreadableDocumentError):
        content = unpack(content)
    lines = content.decode(errors="replace").split("\n")
    if not position or position[0] > len(lines):
        return [(_cut(line), False) for line in lines[:_MAX_LINES]]
    number, column = position[0] - 1, position[1] - 1
    line, start = lines[number], max(0, column - _BEFORE_FAULT)
    before = [*lines[max(0, number - _NEAR_LINES) : number]]
    before += ["…" * bool(start) + line[start:column]] if column else []
    return [
        *((_cut(text), False) for text in before),
        (_cut(line[column:]) or "(the end)", True),
        *((_cut(text), False) for text in lines[number + 1 : number + 1 + _NEAR_LINES]),
    ]


def _cut(line: str) -> str:
    return printable(line[:_MAX_TEXT].rstrip("\r")) + "…" * (len(line) > _MAX_TEXT)


def _found(trees: Trees, path: str, value: str | None) -> Node | None:
    """What the path finds. For a field that is missing, that is what lies around it."""
    document, around = trees.documents[0], None
    while path.startswith("$") and not around:
        with suppress(DefinitionError):
            around = next(iter(trees.find(path, document)), None)
        path, cut = re.subn(r"(\.[^.\[\]]+|\[[^\[\]]*\]|[~^])$", "", path)
        path *= cut
    for start in filter(None, (around, document)) if value is not None else ():
        for node in islice(tree.descendants(start), _MAX_SEARCHED):
            found = tree.content(node[0])
            if not isinstance(found, dict | list) and str(found) == value:
                return node
        if around and around[2]:
            break
    return around


def _place_of(node: Node) -> _JsonLocation:
    return (*_place_of(node[2]), node[1]) if node[2] else ()


def _pruned(value: Any, place: _JsonLocation, depth: int = 0) -> Any:
    """Keeps the way to `place`, and a little of what lies beside it."""
    if not isinstance(value, dict | list):
        return value
    if depth > 1 and value:
        return _Omitted("[…]" if isinstance(value, list) else "{…}")
    names: Sequence[Any] = list(value) if isinstance(value, dict) else range(len(value))
    at, near = names.index(place[0]) if place else 0, 25 if isinstance(value, dict) else 1
    kept = {
        name: _pruned(
            value[name], place[1:] if on_way else (), 0 if on_way else depth + 1 + bool(place)
        )
        for name in names[max(0, at - near) : at + near + 1]
        for on_way in [place[:1] == (name,)]
    }
    return kept if isinstance(value, dict) else _PartialList(kept) or []


def _xml_lines(
    element: Element, wanted: Element | None, depth: int = 0
) -> Iterator[tuple[str, bool]]:
    indent, children = "  " * depth, list(element)
    attributes = "".join(f' {name}="{text[:80]}"' for name, text in element.items())
    line = f"{indent}<{element.tag!s}{attributes}>{(element.text or '').strip()[:_MAX_TEXT]}"
    way = [] if wanted is None else [wanted, *wanted.iterancestors()]
    if not children or (way and element not in way):
        yield f"{line}{'…' * bool(children)}</{element.tag!s}>", element is wanted
        return
    yield line, element is wanted
    at = next((number for number, child in enumerate(children) if child in way), 0)
    for child in children[max(0, at - 4) : at + 5]:
        yield from _xml_lines(child, wanted, depth + 1)
    yield f"{indent}</{element.tag!s}>", False
