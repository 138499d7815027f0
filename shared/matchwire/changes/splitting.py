"""Splits a document into its pieces, and maps it with the familiar ones left out."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, Protocol

import msgspec
import orjson

from matchwire import formats
from matchwire.rules import Mapper, Meta
from matchwire.rules.pieces import Cut, Names
from matchwire.rules.records import Mapped
from matchwire.rules.tree import MISSING


class Split(Protocol):
    contents: list[bytes]
    """Equal for pieces that are the same in every way."""

    def map_only(self, wanted: Sequence[int]) -> tuple[Mapped, Any] | None:
        """Puts null in the place of each other piece, which keeps the paths of these."""


def split(
    mapper: Mapper, layout: str, data: bytes, meta: Meta | None, tree: Any = None
) -> Split | None:
    """Takes an unpacked document, and its whole tree if that has been read."""
    if (cut := mapper.cut(layout)) is None:
        return None
    with suppress(msgspec.DecodeError, ValueError, TypeError, RecursionError):
        if mapper.layouts[layout].layout.format == "json":
            return _JsonSplit(mapper, cut, data, meta)
        with suppress(formats.UnreadableDocument):
            return _TableSplit(mapper, layout, data, meta, tree)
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


class _TableSplit:
    """How a cell is read can depend on the whole file, so the whole file is read."""

    def __init__(
        self, mapper: Mapper, layout: str, data: bytes, meta: Meta | None, tree: Any
    ) -> None:
        self._mapper, self._layout, self._data, self._meta = mapper, layout, data, meta
        rows: Any = mapper.read(mapper.layouts[layout], data) if tree is None else tree
        self._rows = rows
        options = orjson.OPT_PASSTHROUGH_SUBCLASS
        self.contents = [orjson.dumps([*row.values()], _marked, options) for row in rows]

    def map_only(self, wanted: Sequence[int]) -> tuple[Mapped, Any] | None:
        kept: list[Any] = [None] * len(self._rows)
        for number in wanted:
            kept[number] = self._rows[number]
        tree = formats.Rows(kept, self._rows.header)
        return self._mapper.map_with_tree(self._data, self._meta, {self._layout: tree})


def _marked(cell: formats.NumberText) -> list[str]:
    return [str(cell), str(cell.number)]
