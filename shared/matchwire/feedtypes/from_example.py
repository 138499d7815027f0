"""Makes a feed type from an example of the wanted output. Keys are left for a person to choose."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from anyascii import anyascii

from matchwire import formats
from matchwire.definitions import DefinitionError, parse
from matchwire.feedtypes.model import FeedType
from matchwire.feedtypes.record_model import RESERVED_NAMES, SYSTEM_COLUMNS, FieldType

_ExamplePath = tuple[str, ...]

_WRAPPERS = ("data", "response")
# Beside anything but envelope members, a list of such a name is a record's own collection.
_LISTS = ("result", "results", "items")
_ENVELOPE = {
    "status",
    "success",
    "count",
    "total",
    "page",
    "next",
    "previous",
    "meta",
    "links",
    "paging",
    "pagination",
}
_MAX_NAME = 30


def feed_type_from_example(name: str, example: bytes) -> FeedType:
    try:
        tree = formats.read(formats.unpack(example), "json", formats.ReadOptions(), frozenset())
    except formats.UnreadableDocumentError as error:
        raise DefinitionError(f"the example must be JSON: {error.message}") from None
    wrapper = _wrapper(tree)
    inner = tree[wrapper] if wrapper and isinstance(tree, dict) else tree
    records = inner if isinstance(inner, list) else [inner]
    if not records or not all(isinstance(record, dict) and record for record in records):
        raise DefinitionError("the example must be an object with fields, or a list of such")
    output = {"output": [wrapper]} if wrapper else {}
    return parse(FeedType, {"name": name, **_record(records), **output})


def _wrapper(tree: object) -> str | None:
    """The member that holds the records, where the rest is only an envelope."""
    if not isinstance(tree, dict) or "id" in tree:
        return None
    is_envelope = tree.keys() <= {*_LISTS, *_ENVELOPE}
    names = tree if len(tree) == 1 else (*_WRAPPERS, *_LISTS) if is_envelope else _WRAPPERS
    return next((name for name in names if isinstance(tree.get(name), dict | list)), None)


def _record(examples: list[Any]) -> dict[str, Any]:
    seen: dict[_ExamplePath, list[Any]] = defaultdict(list)
    for example in examples:
        for place, value in _leaves(example if isinstance(example, dict) else {"value": example}):
            seen[place].append(value)
    groups = {place[:length] for place in seen for length in range(1, len(place))}
    fields: dict[str, Any] = {}
    collections: dict[str, Any] = {}
    for place, values in seen.items():
        if place in groups:
            continue  # Null in one example, and an object in another.
        name = _name(place, fields.keys() | collections.keys() | RESERVED_NAMES | SYSTEM_COLUMNS)
        output = {} if place == (name,) else {"output": list(place)}
        if lists := [value for value in values if isinstance(value, list)]:
            collections[name] = _record([item for items in lists for item in items]) | output
        else:
            fields[name] = {"type": _type(values)} | output
    return {"fields": fields} | ({"collections": collections} if collections else {})


def _leaves(
    members: dict[str, Any], above: _ExamplePath = ()
) -> Iterator[tuple[_ExamplePath, Any]]:
    for name, value in members.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*above, name))
        else:
            yield (*above, name), value


def _name(place: _ExamplePath, taken: Set[str]) -> str:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", anyascii(" ".join(place)))
    name = "_".join(re.findall("[a-z0-9]+", spaced.lower()))[-_MAX_NAME:].lstrip("_")
    stem = name = name if name[:1].isalpha() else f"field_{name}".rstrip("_")
    number = 1
    while name in taken:
        name = f"{stem}_{(number := number + 1)}"
    return name


def _type(values: list[Any]) -> FieldType:
    kinds = {_kind(value) for value in values if value is not None}
    if kinds == {"integer", "decimal"}:
        return "decimal"
    return kinds.pop() if len(kinds) == 1 else "text"


def _kind(value: object) -> FieldType:
    if isinstance(value, bool):
        return "boolean"
    if isinstance(value, int):
        return "integer" if abs(value) < 2**63 else "text"
    if isinstance(value, Decimal | float):
        return "decimal"
    text = str(value)
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text) and date.fromisoformat(text):
            return "date"
        # A time with no zone stays text, since no instant can be made of it without a guess.
        return "timestamp" if datetime.fromisoformat(text).tzinfo else "text"
    except ValueError:
        return "text"
