"""Bytes to text."""

import codecs
import math
import re

from charset_normalizer import from_bytes

from matchwire.formats.errors import UnreadableDocumentError

_SUPPORTED = re.compile(r"utf-8|utf-16(-[lb]e)?|ascii|iso8859-\d+|cp125\d")
# Files labelled Latin-1 are mostly Windows-1252, which has signs where Latin-1 has control codes.
_READ_AS = {"iso8859-1": "cp1252"}


def is_supported_encoding(name: str) -> bool:
    try:
        return _SUPPORTED.fullmatch(codecs.lookup(name).name) is not None
    except (LookupError, ValueError):
        return False


def decode(data: bytes, encoding: str | None) -> str:
    """Read UTF-8, UTF-16 with a byte order mark, or else `encoding`.

    UTF-8 comes first, so that a feed which moves to it is not garbled by an old setting.
    """
    stated = codecs.lookup(encoding or "utf-8").name
    stated = _READ_AS.get(stated, stated).replace("-", "_")
    # UTF-16 without a mark often passes for UTF-8, so stating it has to outrank that.
    accepted = [stated] if stated.startswith("utf_16_") else ["utf_8", "utf_16", stated]
    readings = from_bytes(
        data, steps=1, cp_isolation=accepted, threshold=math.inf, preemptive_behaviour=False
    )
    if not readings:
        raise UnreadableDocumentError(
            f"the document's encoding is neither UTF-8 nor {encoding or 'UTF-16'}"
            f"{_first_bad_byte(data, stated)}",
            "state its encoding under `read`, such as `encoding: latin-1` (or windows-1252)",
            "encoding",
        )
    reading = min(readings, key=lambda reading: accepted.index(reading.encoding))
    return str(reading).lstrip("\ufeff")


def decode_plain_text(data: bytes, encoding: str | None) -> str:
    """Tables and fixed-width files have no standard encoding, and Excel saves Windows-1252."""
    text = decode(data, encoding or "windows-1252")
    if text[:1000].count("\0") * 4 > len(text[:1000]):
        raise UnreadableDocumentError(
            "the document is full of NUL bytes: it is binary, or UTF-16 with no byte order mark",
            "for UTF-16, state `encoding: utf-16-le` or `utf-16-be` under `read`",
            "encoding",
        )
    return text


def _first_bad_byte(data: bytes, encoding: str) -> str:
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        return f": byte {error.start + 1} (0x{data[error.start]:02X}), on line {line}, does not fit"
    return ""
