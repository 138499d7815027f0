"""What the fast function calls."""

from collections.abc import Callable, Iterable
from typing import Any

from lxml.etree import _Element as Element

from matchwire.rules import tree
from matchwire.rules.records import Record
from matchwire.rules.tree import MISSING, Absent, Siblings

PLAIN: frozenset[type] = frozenset({str, int, type(None), Absent})
"""The types whose equal values are alike in every way. 1 equals True, and 1.0 equals 1.00."""

_MAX_LENGTH = 64
_MAX_ENTRIES = 2048


class Surprise(Exception):
    """The document is not as the fast function assumes."""


class Memo:
    """The results of a pure function, which the generated code looks up without a call."""

    def __init__(self, work: Callable[[Any], Any]) -> None:
        self.work = work
        self.results: dict[Any, Any] = {}

    def learn(self, value: Any) -> Any:
        result = self.work(value)
        for part in value if type(value) is tuple else (value,):
            if type(part) is str and len(part) > _MAX_LENGTH:
                return result
        if len(self.results) >= _MAX_ENTRIES:
            self.results.clear()
        self.results[value] = result
        return result


def childless(record: Record) -> Record:
    """What a record's collections need to know of it."""
    return Record(
        record.key, {}, record.node, record.origin, record.parent, record.index, record.position
    )


def mentioned(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not MISSING}


def pairs(value: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(value, list):
        return enumerate(value)
    return value.items() if type(value) is dict else ()


def no_members(value: Any) -> tuple[()]:
    """For `.*` on what is no object."""
    if value and isinstance(value, list):
        raise Surprise
    return ()


def is_container(value: Any) -> bool:
    if isinstance(value, list | dict | Element):
        return not tree.is_null(value)
    if value is None or value == "":
        return False
    raise Surprise


def children(value: Any, name: str) -> Iterable[Element]:
    """The elements of a name, in something that need not be an element."""
    if type(value) is Element:
        return value.iterchildren(name)
    found = value.get(name, ()) if type(value) is dict else ()
    if found != () and type(found) is not Siblings:
        raise Surprise
    return found


def named(value: Any, name: str) -> list[Any]:
    """What an XML path finds that ends on a name: the elements, or else the attribute."""
    if type(value) is not Element:
        return list(children(value, name))
    if len(value) and (elements := list(value.iterchildren(name))):
        return elements
    text = value.get(name)
    return [] if text is None else [text]


def named_value(value: Any, name: str) -> Any:
    """The one value of what `named` finds."""
    is_element = type(value) is Element
    found = MISSING
    for child in value.iterchildren(name) if is_element else children(value, name):
        if found is not MISSING and found != tree.content(child):
            raise Surprise
        found = tree.content(child)
    return value.get(name, MISSING) if found is MISSING and is_element else found
