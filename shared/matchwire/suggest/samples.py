"""Reads a sample file of unknown format, dialect and encoding."""

import re
from dataclasses import dataclass
from typing import Any

from charset_normalizer import from_bytes

from matchwire import formats
from matchwire.formats import Format, ReadOptions, UnreadableDocumentError

_LATIN = ["cp1252", "cp1250", "cp1254"]
_DATA_CELL = re.compile(r"[0-9]+([-./:][0-9]+)*(_[0-9]+)?([ T][0-9:Z+-]+)?")


@dataclass(frozen=True)
class Sample:
    data: bytes
    format: Format
    read: dict[str, Any]
    """What the layout must state under `read:`."""
    tree: object


def read_sample(data: bytes) -> Sample:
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


def _read_as(data: bytes, format_: Format) -> Sample:
    read: dict[str, Any] = {}

    def tree_as(kind: Format) -> Any:
        return formats.read(data, kind, ReadOptions(**read), frozenset())

    try:
        tree = tree_as(format_)
    except UnreadableDocumentError as error:
        if error.kind != "encoding":
            raise
        read["encoding"] = _encoding(data)
        tree = tree_as(format_)
    if format_ == "table" and not read and (encoding := _encoding(data)) != "windows-1252":
        read["encoding"] = encoding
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
    return Sample(data, format_, read, tree)


def _encoding(data: bytes) -> str:
    """For text that is not UTF-8. Western European wins unless it gives nonsense."""
    if data.startswith((b"PK", b"\xff\xfe", b"\xfe\xff")):
        return "windows-1252"
    if b"\0" in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    if from_bytes(data, steps=1, cp_isolation=["utf_8"], threshold=1.0):
        return "windows-1252"
    accented = b" ".join(dict.fromkeys(re.findall(rb"\w*[\x80-\xff][\w\x80-\xff]*", data[: 2**18])))
    # Latin letters with accents stand among plain ones; other alphabets make whole words.
    whole_words = sum(len(word) > 2 and min(word) >= 0x80 for word in accented.split())
    if whole_words > len(accented.split()) / 2:
        best = from_bytes(accented, cp_isolation=["cp1251", "cp1253"], threshold=1.0).best()
        return (
            "windows-1253"
            if best and "cp1251" not in best.could_be_from_charset
            else "windows-1251"
        )
    readings = from_bytes(accented, cp_isolation=_LATIN, threshold=1.0)
    chaos = {name: found.chaos for found in readings for name in found.could_be_from_charset}
    latin = min(_LATIN, key=lambda name: chaos.get(name, 9) - 0.15 * (name == "cp1252"))
    return latin.replace("cp", "windows-")


def _is_data(header: list[str]) -> bool:
    """A header may hold 1 and 2, as odds do, but no date."""
    figures = [cell for cell in header if _DATA_CELL.fullmatch(cell)]
    return any(len(cell) >= 8 for cell in figures) and len(figures) < len(header)
