"""Parses only the changed entries of a JSON list of roots, since parsing costs most by far."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec

from matchwire import formats
from matchwire.cdc.state import RootState
from matchwire.engine.cache_table import CacheTable
from matchwire.rules import Mapper
from matchwire.rules.mapper import reading_key
from matchwire.rules.records import ListRules, Mapped
from matchwire.rules.tree import Address, Node, address_of

RootEntry = tuple[ListRules, Node, bytes, Hashable]
"""Its list, its node, its content as in its cache key, and its owner in the cache."""

_BYTES_PER_BYTE = 5


class ParsedEntries(CacheTable[bytes, tuple[object, bytes]]):
    """By its bytes, each entry's value and its content as in its cache key."""

    rules: ListRules | None = None
    """Those of the feed's latest list of roots."""
    address: Address = ()


class JsonListReader:
    """For one document."""

    def __init__(self, feed: RootState) -> None:
        self._feed, self._parsed = feed, feed.transient(ParsedEntries)
        self._unseen: object = None
        self._contents: dict[int, bytes] = {}
        self._bytes: list[bytes] = []

    def read(self, mapper: Mapper, data: bytes) -> dict[object, object]:
        """The trees for `Mapper.map`: none if the document has no such list as the last had."""
        rules, address = self._parsed.rules, self._parsed.address
        compiled = mapper.layouts.get(rules.origin.layout) if rules else None
        if not compiled or compiled.roots is not rules or compiled.layout.format != "json":
            return {}
        with suppress(formats.UnreadableDocumentError, ValueError, LookupError, RecursionError):
            data = formats.unpack(data)
            entries = _entries_in(data, address)
            known = list(map(self._parsed.get, entries))
            kept = [b"null" if hit else entry for entry, hit in zip(entries, known, strict=True)]
            data = _spliced(data, entries, kept)
            data.decode()  # In another encoding, what is left out could alter how the rest reads.
            unseen = values = mapper.read(compiled, data)
            for name in address:
                values = values[name]  # type: ignore[index]
            pairs = list(zip(values, known, strict=True))  # type: ignore[call-overload]
            # The same bytes may stand earlier in the document too, and have been replaced there.
            if all(value is None for value, hit in pairs if hit):
                self._unseen, self._bytes = unseen, entries
                self._contents = {id(hit[0]): hit[1] for hit in known if hit}
                whole = [hit[0] if hit else value for value, hit in pairs]
                return {reading_key(compiled): _replaced(unseen, address, whole)}
        return {}

    def contents(self, rules: ListRules) -> Mapping[int, bytes]:
        """By the id of their values, those of the entries that were not parsed again."""
        return self._contents if rules is self._parsed.rules else {}

    def unseen_tree(self, mapped: Mapped) -> object:
        rules = self._parsed.rules
        is_own = self._bytes and rules and rules.origin.layout == mapped.layout
        return self._unseen if is_own else mapped.tree

    def save(self, entries: list[RootEntry]) -> None:
        rules, holder = (entries[0][0], entries[0][1][2]) if entries else (None, None)
        if not holder or type(holder[0]) is not list:
            return
        address = address_of(holder)
        if (rules, address) != (self._parsed.rules, self._parsed.address):
            parsed = self._feed.transients[ParsedEntries] = ParsedEntries()
            if all(type(name) is str for name in address):
                parsed.rules, parsed.address = rules, address
            return
        for _, (value, position, above), content, owner in entries if self._bytes else ():
            if above is holder:
                raw = self._bytes[position]
                self._parsed.put(owner, raw, (value, content), _BYTES_PER_BYTE * len(raw))


@lru_cache(maxsize=256)
def _decoder(address: Address) -> "msgspec.json.Decoder[Any]":
    kind: Any = list[msgspec.Raw]
    for name in reversed(address):
        kind = msgspec.defstruct("Holder", [("inner", kind)], rename={"inner": name})
    return msgspec.json.Decoder(kind)


def _entries_in(data: bytes, address: Address) -> list[bytes]:
    """It builds no values, and so takes a tenth of the time of a parse."""
    found = _decoder(address).decode(data)
    for _ in address:
        found = found.inner
    return list(map(bytes, found))


def _spliced(data: bytes, entries: list[bytes], kept: list[bytes]) -> bytes:
    """Raises ValueError unless the same separator stands between all the entries."""
    start = data.index(entries[0])
    after_first = start + len(entries[0])
    separator = data[after_first : data.index(entries[1], after_first)]
    if separator.strip() != b"," or not data.startswith(listed := separator.join(entries), start):
        raise ValueError("the entries are not evenly separated")
    return b"".join((data[:start], b",".join(kept), data[start + len(listed) :]))


def _replaced(tree: Any, address: Address, value: object) -> object:
    if not address:
        return value
    return tree | {address[0]: _replaced(tree[address[0]], address[1:], value)}
