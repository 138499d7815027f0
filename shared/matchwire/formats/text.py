"""Bytes to text. This is the only place that decodes a document."""

import codecs
import math
import re
from typing import NamedTuple

from charset_normalizer import from_bytes

from matchwire.formats.errors import UnreadableDocumentError

# What Excel saves. Tables and fixed-width text have no standard encoding.
TABLE_ENCODING = "windows-1252"

_SUPPORTED = re.compile(r"utf-8|utf-16(-[lb]e)?|ascii|iso8859-\d+|cp125\d")
_UNICODE = ["utf_8", "utf_16"]
_ACCEPTED = {
    # Files labelled Latin-1 are mostly Windows-1252, which has signs in place of control codes.
    "iso8859-1": [*_UNICODE, "cp1252"],
    # UTF-16 with no byte order mark is often valid UTF-8 too.
    "utf-16-le": ["utf_16_le"],
    "utf-16-be": ["utf_16_be"],
}


class DecodedText(NamedTuple):
    text: str
    is_unicode: bool


def is_supported_encoding(name: str) -> bool:
    try:
        return _SUPPORTED.fullmatch(codecs.lookup(name).name) is not None
    except (LookupError, ValueError):
        return False


def decode(data: bytes, encoding: str | None) -> DecodedText:
    """Reads UTF-8, UTF-16 with a byte order mark, or `encoding`, in that order of preference.

    Raises UnreadableDocumentError if the bytes are valid in none of them.
    """
    stated = codecs.lookup(encoding or "utf-8").name
    # With a sample of one byte, validity alone decides, and not how plausible the text looks.
    match = from_bytes(
        data,
        cp_isolation=_ACCEPTED.get(stated, [*_UNICODE, stated]),
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise UnreadableDocumentError(
            f"the document's encoding is neither UTF-8 nor {encoding or 'UTF-16'}"
            + _invalid_byte_position(data, stated),
            "state its encoding under `read`, such as `encoding: latin-1` (or windows-1252)",
            "encoding",
        )
    return DecodedText(str(match).lstrip("\ufeff"), match.encoding.startswith("utf"))


def _invalid_byte_position(data: bytes, encoding: str) -> str:
    """For the error message; the library does not report it."""
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        return f": byte {error.start + 1} (0x{data[error.start]:02X}), on line {line}, is invalid"
    return ""
