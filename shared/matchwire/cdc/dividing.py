"""Finds the parts of a JSON document without parsing them, and puts null in the place of some."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from matchwire.rules.parts import Parts
from matchwire.rules.reads import Mark, Read, Route
from matchwire.rules.tree import MISSING, Address

Lists = dict[Address, list[msgspec.Raw]]

_SEPARATOR = re.compile(rb"\s*,\s*")
_MAX_SEARCHES, _SHORT = 8, 16


class Division(NamedTuple):
    lists: dict[Route, Lists]
    identity: int


class _Conflict(Exception):
    """One place would have to be of two types."""


def divide(parts: Parts, data: bytes) -> Division | None:
    """None if the document is not as the parts' routes have it."""
    if (divider := _divider(parts)) is None:
        return None
    decoder, ways, identity = divider
    try:
        top = decoder.decode(data)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None
    sources = [bytes(raw) for way in identity for raw in _found(top, way).values()]
    return Division({route: _found(top, way) for route, way in ways.items()}, hash(tuple(sources)))


_Way = list[tuple[str | Mark, str]]
"""A route, with the attribute that stands for each name."""


@lru_cache(maxsize=256)
def _divider(
    parts: Parts,
) -> "tuple[msgspec.json.Decoder[Any], dict[Route, _Way], list[_Way]] | None":
    lists = {route for divided in parts.collections.values() for route in divided.lists}
    routes = [*parts.identity, *((*route, Mark.OWN) for route in lists)]
    # The document's names are only ever data: the attributes are numbered.
    names = {step: f"at_{number}" for number, step in enumerate({s for r in routes for s in r})}

    def type_of(rests: list[Route]) -> Any:
        if not any(rests):
            return msgspec.Raw
        steps = {rest[0] if rest else None for rest in rests}
        if steps == {Mark.OWN}:
            return list[type_of([rest[1:] for rest in rests])]  # type: ignore[misc]
        members = [step for step in steps if isinstance(step, str)]
        if len(members) < len(steps):
            raise _Conflict
        fields = []
        for name in members:
            kind = type_of([rest[1:] for rest in rests if rest[0] == name])
            fields.append((names[name], kind if kind is msgspec.Raw else kind | None, None))
        return msgspec.defstruct("Way", fields, rename={names[n]: n for n in members}, gc=False)

    def way(route: Route) -> _Way:
        return [(step, names[step]) for step in route]

    try:
        decoder = msgspec.json.Decoder(type_of(routes))
    except (_Conflict, ValueError):  # Also for a name that msgspec cannot have in a type.
        return None
    return decoder, {route: way(route) for route in lists}, list(map(way, parts.identity))


def _found(top: Any, way: _Way) -> dict[Address, Any]:
    found: dict[Address, Any] = {(): top}
    for step, attribute in way:
        holders, found = found, {}
        for address, holder in holders.items():
            if type(step) is not str:
                for number, item in enumerate(holder):
                    found[*address, number] = item
            elif (value := getattr(holder, attribute)) is not None:
                found[*address, step] = value
    return found


def without(data: bytes, division: Division, wanted: dict[Address, list[int]]) -> bytes | None:
    """The document with only these parts of each list. `has_only` must confirm it."""
    edits = []
    for lists in division.lists.values():
        end = 0
        for address, items in lists.items():
            if not items:
                continue
            if address and len(items[0]) < _SHORT:  # Its bytes are likely to stand all over.
                end = max(end, data.find(msgspec.json.encode(address[-1]), end))
            if (span := _span(data, items, end)) is None:
                return None
            kept: list[Any] = [b"null"] * len(items)
            for number in wanted[address]:
                kept[number] = items[number]
            start, end = span
            edits.append((start, end, b",".join(kept)))
    chunks: list[bytes] = []
    end = 0
    for start, next_end, replacement in sorted(edits):
        if start < end:
            return None
        chunks += data[end:start], replacement
        end = next_end
    return b"".join((*chunks, data[end:]))


def _span(data: bytes, items: list[Any], start: int) -> tuple[int, int] | None:
    for _ in range(_MAX_SEARCHES):
        if (start := data.find(items[0], start)) < 0:
            break
        separator = _SEPARATOR.match(data, start + len(items[0]))
        whole = (separator[0] if separator else b"").join(items)
        if data.startswith(whole, start):
            return start, start + len(whole)
        start += 1
    return None


def has_only(tree: Any, division: Division, wanted: dict[Address, list[int]]) -> bool:
    """The same bytes may stand elsewhere too, and have been taken for a list's."""
    for lists in division.lists.values():
        for address, items in lists.items():
            found = tree
            try:
                for step in address:
                    found = found[step]
            except (LookupError, TypeError):
                return False
            if type(found) is not list or len(found) != len(items):
                return False
            kept = sum([found[number] is not None for number in wanted[address]])
            if kept < len(wanted[address]) or found.count(None) != len(items) - kept:
                return False
    return True


def seen_by(reads: Iterable[Read], tree: Any) -> list[Any]:
    """All that these reads can see of a document."""
    return [_seen(tree, route, is_deep) for route, is_deep in reads]


def _seen(value: Any, route: Route, is_deep: bool) -> Any:
    for number, step in enumerate(route, 1):
        if type(step) is str:
            if type(value) is not dict or step not in value:
                return MISSING
            value = value[step]
        elif type(value) is list:
            return [_seen(item, route[number:], is_deep) for item in value]
        elif type(value) is dict:
            return {name: _seen(item, route[number:], is_deep) for name, item in value.items()}
        else:
            return MISSING
    return (
        value if is_deep or type(value) not in (list, dict) else (type(value) is list, len(value))
    )
