"""Splits a document into its pieces, and maps it with the familiar ones left out."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, Protocol

import msgspec

from matchwire import formats
from matchwire.rules import Mapper, Meta
from matchwire.rules.model import Layout
from matchwire.rules.pieces import Cut, Names
from matchwire.rules.reads import Mark, Read
from matchwire.rules.records import Mapped
from matchwire.rules.tree import MISSING


class Split(Protocol):
    contents: list[bytes]
    """Equal only for pieces that give the same records."""

    def map_only(self, wanted: Sequence[int]) -> tuple[Mapped, Any] | None:
        """Puts null in the place of each other piece, which keeps the paths of these.

        The tree that comes with it has all that may be new to the layout's known shape.
        """


def split(
    mapper: Mapper, layout: str, data: bytes, meta: Meta | None, tree: Any, *, by_reads: bool
) -> Split | None:
    """Takes an unpacked document, and its whole tree if that has been read.

    `by_reads` compares JSON pieces by what the rules read of them, and not by their bytes.
    """
    if (cut := mapper.cut(layout)) is None:
        return None
    compiled = mapper.layouts[layout]
    with suppress(formats.UnreadableDocumentError, ValueError, TypeError, RecursionError):
        if compiled.layout.format == "json" and not (by_reads and cut.reads):
            return _JsonSplit(mapper, cut, data, meta)
        return _TreeSplit(mapper, compiled.layout, cut, data, meta, tree)
    return None


def context_of(cut: Cut, tree: Any, meta: Meta | None) -> str:
    """All that a piece's records depend on, beside the piece and the rules."""
    parts = [_under(tree, names) for names in cut.context]
    # repr tells 1 from True, which == does not.
    return repr([parts, cut.reads_meta and meta, getattr(tree, "header", None)])


def _under(value: Any, names: Names) -> Any:
    for name in names:
        value = value.get(name, MISSING) if type(value) is dict else MISSING
    return value


@lru_cache(maxsize=256)
def _piece_decoder(names: Names) -> "msgspec.json.Decoder[Any]":
    kind: Any = list[msgspec.Raw]
    for name in reversed(names):
        kind = msgspec.defstruct("Way", [("on", kind)], rename={"on": name})
    return msgspec.json.Decoder(kind)


class _JsonSplit:
    """Finding the pieces builds no values, and so takes a tenth of the time of a parse."""

    def __init__(self, mapper: Mapper, cut: Cut, data: bytes, meta: Meta | None) -> None:
        self._mapper, self._names, self._data, self._meta = mapper, cut.names, data, meta
        found = _piece_decoder(cut.names).decode(data)
        for _ in cut.names:
            found = found.on
        self.contents = list(map(bytes, found))

    def map_only(self, wanted: Sequence[int]) -> tuple[Mapped, Any] | None:
        data, contents = self._data, self.contents
        start = data.find(contents[0])
        end = data.rfind(contents[-1]) + len(contents[-1])
        kept = [b"null"] * len(contents)
        for number in wanted:
            kept[number] = contents[number]
        # The same bytes may stand elsewhere too. Then more than commas would lie in between.
        if not _is_gapless(data, start, end, contents):
            return None
        mapped, tree = self._mapper.map_with_tree(
            b"".join((data[:start], b",".join(kept), data[end:])), self._meta
        )
        items = _under(tree, self._names)
        if type(items) is not list or len(items) != len(kept):
            return None
        return (mapped, tree) if items.count(None) == kept.count(b"null") else None


def _is_gapless(data: bytes, start: int, end: int, contents: list[bytes]) -> bool:
    """Whether the span holds just these pieces, with the same separator between them all."""
    after_first = start + len(contents[0])
    separator = data[after_first : data.find(contents[1][:1], after_first)]
    size = sum(map(len, contents)) + len(separator) * (len(contents) - 1)
    return separator.strip() == b"," and size == end - start


class _TreeSplit:
    """Reads the whole document. In a table, how a cell is read can depend on all the others."""

    def __init__(
        self, mapper: Mapper, layout: Layout, cut: Cut, data: bytes, meta: Meta | None, tree: Any
    ) -> None:
        self._mapper, self._layout, self._data, self._meta = mapper, layout, data, meta
        self._names = cut.names
        self._tree: Any = mapper.read(mapper.layouts[layout.name], data) if tree is None else tree
        self._items = _under(self._tree, cut.names)
        if layout.format == "table":
            self.contents = [_encode([*row.values()]) for row in self._items]
        else:
            self.contents = list(map(_encode, msgspec.convert(self._items, _as_read(cut.reads))))

    def map_only(self, wanted: Sequence[int]) -> tuple[Mapped, Any] | None:
        kept: list[Any] = [None] * len(self._items)
        for number in wanted:
            kept[number] = self._items[number]
        if self._layout.format == "table":
            read = {self._layout.name: formats.Rows(kept, self._tree.header)}
        else:
            layouts = self._mapper.bundle.rule_set.layouts
            alike = [one.name for one in layouts if _reads_alike(one, self._layout)]
            read = dict.fromkeys(alike, _replaced(self._tree, self._names, kept))
        return self._mapper.map_with_tree(self._data, self._meta, read)[0], self._tree


def _reads_alike(one: Layout, other: Layout) -> bool:
    return (one.format, one.read, one.ignore_case) == (other.format, other.read, other.ignore_case)


def _replaced(tree: Any, names: Names, value: Any) -> Any:
    return tree | {names[0]: _replaced(tree[names[0]], names[1:], value)} if names else value


@lru_cache(maxsize=256)
def _as_read(reads: frozenset[Read]) -> Any:
    """A type for a list of pieces that keeps only what these reads can see of each."""
    return list[_seen_by(reads)]  # type: ignore[misc]


def _seen_by(reads: Collection[Read]) -> Any:
    below: dict[str | Mark, list[Read]] = {}
    for route, is_deep in reads:
        if route:
            below.setdefault(route[0], []).append(Read(route[1:], is_deep))
        elif is_deep:
            return Any
    scalars = str | int | bool | None
    if list(below) == [Mark.ANY]:
        each = _seen_by(below[Mark.ANY])
        return list[each] | dict[str, each] | scalars  # type: ignore[valid-type]
    if not below or Mark.ANY in below:
        return Any
    # The document's names are only ever data: the fields are numbered.
    names = {f"at_{number}": str(name) for number, name in enumerate(below)}
    fields = [(field, _seen_by(below[name]), msgspec.UNSET) for field, name in names.items()]
    return msgspec.defstruct("Seen", fields, rename=names, gc=False) | list[Any] | scalars


def _marked(cell: formats.NumberText) -> list[str]:
    return [str(cell), str(cell.number)]


_encode = msgspec.json.Encoder(enc_hook=_marked, decimal_format="number").encode
