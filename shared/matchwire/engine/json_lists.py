"""Parses only the entries of a JSON document's lists that differ from its predecessor's."""

from collections.abc import Collection, Hashable, Iterator, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from itertools import chain, compress, count, repeat
from operator import getitem, ne
from typing import Any, NamedTuple, TypedDict
from weakref import WeakValueDictionary

import msgspec
from msgspec import Raw

from matchwire import formats
from matchwire.cdc.state import RootState
from matchwire.engine.cache_keys import reads_of
from matchwire.engine.cache_table import CacheTable
from matchwire.formats.limits import check_value_count
from matchwire.rules import Mapper
from matchwire.rules.compile_layout import CompiledLayout
from matchwire.rules.mapper import reading_key
from matchwire.rules.records import ListRules, Mapped
from matchwire.rules.renames import MemberPath
from matchwire.rules.tree import Address, Node, address_of

_BYTES_PER_BYTE = 4
_OUTLINES_TO_TRY = 2
# Where a time stamp moves in every entry, looking for known bytes only costs.
_DOCUMENTS_TO_SKIP = 100
_DOES_NOT_FIT = formats.UnreadableDocumentError, ValueError, LookupError, TypeError, RecursionError


class _Outline(NamedTuple):
    """Where a layout's documents have their lists, and the key of their first root."""

    lists: frozenset[MemberPath]
    keys: tuple[MemberPath, ...]


class _Scan(NamedTuple):
    rules: ListRules
    identity: Hashable
    """The same for a document's successor."""
    lists: dict[Address, list[Raw]]

    def covers(self, address: Address) -> bool:
        return any(address[:end] in self.lists for end in range(len(address), -1, -1))


@dataclass(slots=True, weakref_slot=True)
class _Document:
    lists: dict[Address, tuple[list[Raw], list[object]]]
    """Each entry's bytes and value."""
    size: int


@dataclass
class _Predecessors:
    outlines: dict[ListRules, _Outline] = field(default_factory=dict)
    """By the layout's list of roots, the latest last."""
    documents: "WeakValueDictionary[Hashable, _Document]" = field(
        default_factory=WeakValueDictionary
    )
    """Each lives in a cache table, and goes with it."""
    to_skip: int = 0
    size = 0


class JsonListReader:
    """For one document."""

    def __init__(self, mapper: Mapper, feed: RootState, data: bytes) -> None:
        self._mapper, self._data, self._known = mapper, data, feed.transient(_Predecessors)
        self._served: _Scan | None = None
        self._unseen: object = None

    def read(self) -> dict[object, object]:
        """The trees for `Mapper.map`: none if the document has no predecessor."""
        known = self._known
        known.to_skip = max(known.to_skip - 1, 0)
        for rules in [*reversed(known.outlines)][: 0 if known.to_skip else _OUTLINES_TO_TRY]:
            compiled = self._mapper.layouts.get(rules.origin.layout)
            if not compiled or compiled.roots is not rules:
                del known.outlines[rules]
                continue
            with suppress(*_DOES_NOT_FIT):
                scan = self._scan(rules)
                if before := known.documents.get(scan.identity):
                    return {reading_key(compiled): self._read_beside(before, scan)}
        return {}

    def _scan(self, rules: ListRules) -> _Scan:
        """This builds no values, and so takes a tenth of the time of a parse."""
        self._data, outline = formats.unpack(self._data), self._known.outlines[rules]
        check_value_count(self._data, b",")
        scanned = _decoder(outline).decode(self._data)
        lists = dict(_lists_in(scanned, ()))
        keys = (_first_at(scanned, path) for path in outline.keys)
        return _Scan(rules, (rules, sum(map(len, lists.values())).bit_length(), *keys), lists)

    def _read_beside(self, before: _Document, scan: _Scan) -> object:
        changed = {}
        for address in filter(before.lists.__contains__, scan.lists):
            old = chain(before.lists[address][0], repeat(None))
            places = list(compress(count(), map(ne, scan.lists[address], old)))
            if len(places) < len(scan.lists[address]):
                changed[address] = places
        if not changed:
            self._known.to_skip = _DOCUMENTS_TO_SKIP
        data = b"".join(_spliced(self._data, scan.lists, changed))
        data.decode()  # In another encoding, what is left out could alter how the rest reads.
        unseen: Any = self._mapper.read(self._mapper.layouts[scan.rules.origin.layout], data)
        tree = unseen
        for address, places in changed.items():
            parsed = reduce(getitem, address, unseen)
            values = (before.lists[address][1] + parsed)[: len(scan.lists[address])]
            for at in places:
                values[at] = parsed[at]
            # The same bytes may also stand earlier, and have been replaced there.
            if parsed.count(None) + sum(parsed[at] is not None for at in places) != len(values):
                raise ValueError("another list was spliced")
            tree = _replaced(tree, address, values)
        self._served, self._unseen = scan, unseen
        return tree

    def unseen_tree(self, mapped: Mapped) -> object:
        is_own = self._served and self._served.rules.origin.layout == mapped.layout
        return self._unseen if is_own else mapped.tree

    def save(self, mapped: Mapped, lists: Set[Address], table: CacheTable) -> bool:
        """Whether the document is kept, in `table`. `lists` are those worth comparing."""
        compiled, known = self._mapper.layouts.get(mapped.layout or ""), self._known
        if known.to_skip or not (
            compiled and compiled.layout.format == "json" and mapped.roots.records
        ):
            return False
        rules, scan = compiled.roots, self._served
        with suppress(*_DOES_NOT_FIT):
            if not (scan and scan.rules is rules and all(map(scan.covers, lists))):
                self._note_outline(compiled, mapped.roots.records[0].node, lists)
                scan = self._scan(rules)
                self._data.decode()
            both = {at: (raw, reduce(getitem, at, mapped.tree)) for at, raw in scan.lists.items()}
            if both and all(len(raw) == len(values) for raw, values in both.values()):
                document = _Document(both, _BYTES_PER_BYTE * len(self._data))
                known.documents[scan.identity] = document
                table.put(scan.identity, document)
                return True
        return False

    def _note_outline(self, compiled: CompiledLayout, first: Node, lists: Set[Address]) -> None:
        rules, root = compiled.roots, _path_of(address_of(first))
        paths = {(*_path_of(address), None) for address in lists}
        # A name that the rules do not mention is data, such as an id.
        paths = {path for path in paths if compiled.names.issuperset(filter(None, path))}
        if former := self._known.outlines.pop(rules, None):
            paths |= former.lists - {root}
        keys = tuple(root + names for names in reads_of(rules).key_paths)
        self._known.outlines[rules] = _Outline(frozenset(paths), keys)


def _path_of(address: Address) -> MemberPath:
    return tuple(None if type(step) is int else step for step in address)


@lru_cache(maxsize=256)
def _decoder(outline: _Outline) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(_type_of({*outline.lists, *outline.keys}))


def _type_of(paths: Collection[MemberPath]) -> Any:
    """It keeps the bytes of what lies at the paths' ends, and nothing else."""
    if () in paths:
        return Raw
    below = {path[0]: [one[1:] for one in paths if one[0] == path[0]] for path in paths}
    kinds = {name: _type_of(rest) for name, rest in below.items()}
    kind = list[kinds[None]] if None in kinds else TypedDict("Holder", kinds, total=False)  # type: ignore[operator, valid-type]
    return kind | None


def _lists_in(scanned: Any, address: Address) -> Iterator[tuple[Address, list[Raw]]]:
    """In the document's order."""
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


def _spliced(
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


def _replaced(tree: Any, address: Address, value: object) -> Any:
    if not address:
        return value
    tree = tree.copy()
    tree[address[0]] = _replaced(tree[address[0]], address[1:], value)
    return tree
