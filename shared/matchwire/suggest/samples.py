"""Reads a sample file of unknown format and dialect."""

import re
from dataclasses import dataclass
from typing import Any

from matchwire import formats
from matchwire.formats import Format, ReadOptions, UnreadableDocumentError
from matchwire.formats.text import TABLE_ENCODING, decode

_DATA_CELL = re.compile(r"[0-9]+([-./:][0-9]+)*(_[0-9]+)?([ T][0-9:Z+-]+)?")


@dataclass(frozen=True)
class ParsedSample:
    data: bytes
    format: Format
    read: dict[str, Any]
    """What the layout must state under `read:`."""
    tree: object


def read_sample(data: bytes) -> ParsedSample:
    """Raises UnreadableDocumentError, with the fault of the likeliest format."""
    data = formats.unpack(data)
    errors = []
    for format_ in formats.candidate_formats(data):
        if format_ in ("jsonl", "fixed_width"):
            continue
        try:
            return _read_as(data, format_)
        except UnreadableDocumentError as error:
            errors.append(error)
    raise errors[0]


def _read_as(data: bytes, format_: Format) -> ParsedSample:
    read: dict[str, Any] = {}

    def tree_as(kind: Format) -> Any:
        return formats.read(data, kind, ReadOptions(**read), frozenset(), allow_ragged_rows=True)

    # XML declares its encoding, and a workbook is not text.
    is_text = format_ != "xml" and not formats.is_workbook(data)
    if is_text and not decode(data, TABLE_ENCODING).is_unicode:
        read["encoding"] = TABLE_ENCODING
    tree = tree_as(format_)
    if format_ == "table" and tree and _is_data(list(tree[0])):
        read["columns"] = [f"column_{number + 1}" for number in range(len(tree[0]))]
        tree = tree_as(format_)
    # One line of JSON Lines would otherwise be read as another shape than two.
    if (
        format_ == "json"
        and isinstance(tree, list)
        and data.lstrip(b"\xef\xbb\xbf \r\n")[:1] == b"{"
    ):
        format_ = "jsonl"
    return ParsedSample(data, format_, read, tree)


def _is_data(header: list[str]) -> bool:
    """A header may hold 1 and 2, as odds do, but no date."""
    figures = [cell for cell in header if _DATA_CELL.fullmatch(cell)]
    return any(len(cell) >= 8 for cell in figures) and len(figures) < len(header)
