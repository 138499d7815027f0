"""Finds the bytes of the entries of a JSON document's lists, and cuts some of them out."""

from collections.abc import Collection, Hashable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, TypedDict

import msgspec
from msgspec import Raw

from matchwire.formats.limits import check_value_count
from matchwire.rules.renames import MemberPath
from matchwire.rules.tree import Address


class Outline(NamedTuple):
    """Where a layout's documents have their lists' entries, and the key of their first root."""

    entries: frozenset[MemberPath]
    keys: tuple[MemberPath, ...]


class Scan(NamedTuple):
    identity: Hashable
    """The same for a document's successor."""
    lists: dict[Address, list[Raw]]
    """In the document's order."""

    def covers(self, address: Address) -> bool:
        return any(address[:end] in self.lists for end in range(len(address), -1, -1))


def scan_lists(data: bytes, outline: Outline) -> Scan:
    """It builds no values, and so takes a tenth of the time of a parse.

    Raises ValueError for a document that does not fit, and DocumentTooLarge.
    """
    check_value_count(data, b",")
    scanned = _decoder(outline).decode(data)
    lists = dict(_lists_in(scanned, ()))
    keys = (_first_at(scanned, path) for path in outline.keys)
    return Scan((sum(map(len, lists.values())).bit_length(), *keys), lists)


@lru_cache(maxsize=256)
def _decoder(outline: Outline) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(_type_of({*outline.entries, *outline.keys}))


def _type_of(paths: Collection[MemberPath]) -> Any:
    """It keeps the bytes of what lies at the paths' ends, and nothing else."""
    if () in paths:
        return Raw
    below = {path[0]: [one[1:] for one in paths if one[0] == path[0]] for path in paths}
    kinds = {name: _type_of(rest) for name, rest in below.items()}
    kind = list[kinds[None]] if None in kinds else TypedDict("Holder", kinds, total=False)  # type: ignore[operator, valid-type]
    return kind | None


def _lists_in(scanned: Any, address: Address) -> Iterator[tuple[Address, list[Raw]]]:
    if type(scanned) is list and scanned and type(scanned[0]) is Raw:
        yield address, scanned
    elif type(scanned) in (list, dict):
        for step, inner in scanned.items() if type(scanned) is dict else enumerate(scanned):
            yield from _lists_in(inner, (*address, step))


def _first_at(value: Any, path: MemberPath) -> Hashable:
    """A single value, taking the first item of each list on the way."""
    try:
        for name in path:
            value = _parsed(value)[0 if name is None else name]
    except (LookupError, TypeError):
        return None
    return value if isinstance(value := _parsed(value), str | int) else None


def _parsed(value: Any) -> Any:
    return msgspec.json.decode(value) if type(value) is Raw else value


def spliced(
    data: bytes, lists: dict[Address, list[Raw]], changed: dict[Address, list[int]]
) -> Iterator[bytes]:
    """With null for each unchanged entry. Raises ValueError unless a list is evenly separated."""
    end = 0
    for address, places in changed.items():
        entries = lists[address]
        start = data.index(entries[0], end)
        after = start + len(entries[0])
        separator = data[after : data.index(entries[1], after)] if entries[1:] else b","
        if separator.strip() != b"," or not data.startswith(old := separator.join(entries), start):
            raise ValueError("the entries are not evenly separated")
        kept: list[bytes | Raw] = [b"null"] * len(entries)
        for at in places:
            kept[at] = entries[at]
        yield data[end:start]
        yield b",".join(kept)
        end = start + len(old)
    yield data[end:]
