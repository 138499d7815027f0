"""Parses only the entries of a JSON document's lists that differ from its predecessor's."""

from collections.abc import Hashable, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain, compress, count, repeat
from operator import getitem, ne
from typing import Any
from weakref import WeakValueDictionary

from msgspec import Raw

from matchwire import formats
from matchwire.cdc.state import RootState
from matchwire.engine.cache_keys import reads_of
from matchwire.engine.cache_table import CacheTable
from matchwire.engine.json_scan import Outline, Scan, scan_lists, spliced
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


@dataclass(slots=True, weakref_slot=True)
class _Document:
    lists: dict[Address, tuple[list[Raw], list[object]]]
    """Each entry's bytes and value."""
    size: int


@dataclass
class _Predecessors:
    outlines: dict[ListRules, Outline] = field(default_factory=dict)
    """By the layout's list of roots, the latest last."""
    documents: "WeakValueDictionary[Hashable, _Document]" = field(
        default_factory=WeakValueDictionary
    )
    """Each lives in a cache table, and goes with it."""
    to_skip: int = 0
    size = 0


class JsonListReader:
    """For one document. Its predecessor is the last one that began with the same root."""

    def __init__(self, mapper: Mapper, feed: RootState, data: bytes) -> None:
        self._mapper, self._data, self._known = mapper, data, feed.transient(_Predecessors)
        self._served: tuple[ListRules, Scan] | None = None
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
                if before := known.documents.get((rules, scan.identity)):
                    return {reading_key(compiled): self._read_beside(before, compiled, scan)}
        return {}

    def _scan(self, rules: ListRules) -> Scan:
        self._data = formats.unpack(self._data)
        return scan_lists(self._data, self._known.outlines[rules])

    def _read_beside(self, before: _Document, compiled: CompiledLayout, scan: Scan) -> object:
        changed = {}
        for address in filter(before.lists.__contains__, scan.lists):
            old = chain(before.lists[address][0], repeat(None))
            places = list(compress(count(), map(ne, scan.lists[address], old)))
            if len(places) < len(scan.lists[address]):
                changed[address] = places
        if not changed:
            self._known.to_skip = _DOCUMENTS_TO_SKIP
        data = b"".join(spliced(self._data, scan.lists, changed))
        data.decode()  # In another encoding, what is left out could alter how the rest reads.
        unseen: Any = self._mapper.read(compiled, data)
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
        self._served, self._unseen = (compiled.roots, scan), unseen
        return tree

    def unseen_tree(self, mapped: Mapped) -> object:
        is_own = self._served and self._served[0].origin.layout == mapped.layout
        return self._unseen if is_own else mapped.tree

    def save(self, mapped: Mapped, lists: Set[Address], table: CacheTable) -> bool:
        """Whether the document is kept, in `table`. `lists` are those worth comparing."""
        compiled, roots = self._mapper.layouts.get(mapped.layout or ""), mapped.roots.records
        if self._known.to_skip or not (compiled and compiled.layout.format == "json" and roots):
            return False
        rules, scan = self._served or (None, None)
        with suppress(*_DOES_NOT_FIT):
            if not (scan and rules is compiled.roots and all(map(scan.covers, lists))):
                self._note_outline(compiled, roots[0].node, lists)
                scan = self._scan(compiled.roots)
                self._data.decode()  # As above.
            both = {at: (raw, reduce(getitem, at, mapped.tree)) for at, raw in scan.lists.items()}
            if both and all(len(raw) == len(values) for raw, values in both.values()):
                key, size = (compiled.roots, scan.identity), _BYTES_PER_BYTE * len(self._data)
                document = self._known.documents[key] = _Document(both, size)
                table.put((_Document, key), document)
                return True
        return False

    def _note_outline(self, compiled: CompiledLayout, first: Node, lists: Set[Address]) -> None:
        rules, root = compiled.roots, _path_of(address_of(first))
        paths = {(*_path_of(address), None) for address in lists}
        # A name that the rules do not mention is data, such as an id.
        paths = {path for path in paths if compiled.names.issuperset(filter(None, path))}
        if former := self._known.outlines.pop(rules, None):
            paths |= former.entries - {root}
        keys = tuple(root + names for names in reads_of(rules).key_paths)
        self._known.outlines[rules] = Outline(frozenset(paths), keys)


def _path_of(address: Address) -> MemberPath:
    return tuple(None if type(step) is int else step for step in address)


def _replaced(tree: Any, address: Address, value: object) -> Any:
    if not address:
        return value
    tree = tree.copy()
    tree[address[0]] = _replaced(tree[address[0]], address[1:], value)
    return tree
