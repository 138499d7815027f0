"""Parses only the changed entries of a JSON document's largest list, since parsing costs most."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, TypedDict
from weakref import WeakValueDictionary

import msgspec

from matchwire import formats
from matchwire.cdc.state import RootState
from matchwire.engine.cache_table import CacheTable
from matchwire.formats.limits import check_value_count
from matchwire.rules import Mapper
from matchwire.rules.mapper import reading_key
from matchwire.rules.records import ListRules, Mapped
from matchwire.rules.renames import MemberPath
from matchwire.rules.tree import Node, address_of

_BYTES_PER_BYTE = 4
# Where a time stamp moves in every entry, looking for known bytes only costs.
_DOCUMENTS_TO_SKIP = 100


class SeenEntry(NamedTuple):
    """One that was parsed for this document."""

    node: Node
    content: bytes
    """As in its cache key."""
    state: RootState
    """Of the root that it belongs to; for a root, of the feed."""
    owner: Hashable


@dataclass(slots=True, weakref_slot=True)
class _ParsedEntry:
    value: object
    content: bytes
    rules: ListRules


class _ParsedEntries(CacheTable[Hashable, _ParsedEntry]):
    """By owner. It keeps them alive for as long as their root is in memory."""


@dataclass
class _LargestList:
    rules: ListRules | None = None
    path: MemberPath = ()
    entries: "WeakValueDictionary[bytes, _ParsedEntry]" = field(default_factory=WeakValueDictionary)
    to_skip: int = 0
    size = 0


class JsonListReader:
    """For one document."""

    def __init__(self, feed: RootState) -> None:
        self._list = feed.transient(_LargestList)
        self._unseen: object = None
        self._contents: dict[int, bytes] = {}
        self._bytes: dict[int, bytes] = {}

    def read(self, mapper: Mapper, data: bytes) -> dict[object, object]:
        """The trees for `Mapper.map`: none if the document has no such list as the last had."""
        rules, path = self._list.rules, self._list.path
        compiled = mapper.layouts.get(rules.origin.layout) if rules else None
        self._list.to_skip = max(self._list.to_skip - 1, 0)
        if self._list.to_skip or not rules or not compiled or rules not in compiled.roots.walk():
            return {}
        with suppress(
            formats.UnreadableDocumentError, ValueError, LookupError, TypeError, RecursionError
        ):
            data = formats.unpack(data)
            check_value_count(data, b",")
            # This builds no values, and so takes a tenth of the time of a parse.
            lists = [list(map(bytes, raw)) for raw in _lists_at(_decoder(path).decode(data), path)]
            known = [
                [
                    hit if hit and hit.rules is rules else None
                    for hit in map(self._list.entries.get, one)
                ]
                for one in lists
            ]
            data = b"".join(_spliced(data, lists, known))
            data.decode()  # In another encoding, what is left out could alter how the rest reads.
            unseen, whole = mapper.read(compiled, data), []
            for entries, hits, values in zip(lists, known, _lists_at(unseen, path), strict=True):
                both = list(zip(hits, values, entries, strict=True))
                # The same bytes may also stand earlier, and have been replaced there.
                if any(value is not None for hit, value, _ in both if hit):
                    return {}
                whole.append([hit.value if hit else value for hit, value, _ in both])
                self._bytes |= {id(value): entry for hit, value, entry in both if not hit}
            self._contents = {id(hit.value): hit.content for hits in known for hit in hits if hit}
            self._unseen = unseen
            return {reading_key(compiled): _replaced(unseen, path, iter(whole))}
        return {}

    def contents(self, rules: ListRules) -> Mapping[int, bytes]:
        """By the id of their values, those of the entries that were not parsed again."""
        return self._contents if rules is self._list.rules else {}

    def unseen_tree(self, mapped: Mapped) -> object:
        rules = self._list.rules
        is_own = self._contents and rules and rules.origin.layout == mapped.layout
        return self._unseen if is_own else mapped.tree

    def wants_entries(self) -> bool:
        return not self._list.to_skip

    def save(self, seen: Mapping[ListRules, list[SeenEntry]]) -> None:
        rules, restamped = self._list.rules, 0
        if self._unseen is None or not rules or rules not in seen:
            self._choose_list(seen)
            return
        for (value, _, _), content, state, owner in seen[rules]:
            if type(value) is dict and (raw := self._bytes.get(id(value))):
                table = state.transient(_ParsedEntries)
                restamped += owner in table and table[owner].content == content
                entry = self._list.entries[raw] = _ParsedEntry(value, content, rules)
                table.put(owner, owner, entry, _BYTES_PER_BYTE * len(raw))
        if restamped > len(self._contents):
            self._list.to_skip = _DOCUMENTS_TO_SKIP

    def _choose_list(self, seen: Mapping[ListRules, list[SeenEntry]]) -> None:
        sizes = {rules: sum(len(one.content) for one in some) for rules, some in seen.items()}
        # A list of roots holds the others, though its content may be less than theirs.
        largest = max(sizes, key=lambda r: (not r.origin.table.path, sizes[r]), default=None)
        if largest and sizes[largest]:
            holder = seen[largest][0].node[2]
            if holder and type(holder[0]) is list:
                path = tuple(None if type(step) is int else step for step in address_of(holder))
                self._list.rules, self._list.path = largest, path


@lru_cache(maxsize=256)
def _decoder(path: MemberPath) -> "msgspec.json.Decoder[Any]":
    kind: Any = list[msgspec.Raw]
    for name in reversed(path):
        kind = list[kind] if name is None else TypedDict("Holder", {name: kind})  # type: ignore[operator]
    return msgspec.json.Decoder(kind)


def _lists_at(tree: Any, path: MemberPath) -> list[Any]:
    found = [tree]
    for name in path:
        found = [inner for value in found for inner in (value if name is None else [value[name]])]
    return found


def _spliced(
    data: bytes, lists: list[list[bytes]], known: Sequence[Sequence[object]]
) -> Iterator[bytes]:
    """With null for each known entry. Raises ValueError unless a list is evenly separated."""
    end = 0
    for entries, hits in zip(lists, known, strict=True):
        if any(hits):
            start = data.index(entries[0], end)
            after = start + len(entries[0])
            separator = data[after : data.index(entries[1], after)] if entries[1:] else b","
            if separator.strip() != b"," or not data.startswith(
                old := separator.join(entries), start
            ):
                raise ValueError("the entries are not evenly separated")
            yield data[end:start]
            yield b",".join(
                [b"null" if hit else one for one, hit in zip(entries, hits, strict=True)]
            )
            end = start + len(old)
    yield data[end:]


def _replaced(tree: Any, path: MemberPath, lists: Iterator[object]) -> object:
    if not path:
        return next(lists)
    if path[0] is None:
        return [_replaced(item, path[1:], lists) for item in tree]
    return tree | {path[0]: _replaced(tree[path[0]], path[1:], lists)}
