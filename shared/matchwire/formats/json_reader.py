"""JSON and JSON Lines, with exact numbers.

msgspec reads the ordinary document. Any other goes to the standard library's slower parser, which
accepts half a surrogate pair, shows repeated members, and gives the line and column of a fault.
"""

import json
import re
import sys
from decimal import Decimal
from typing import NoReturn

import msgspec
import orjson

from matchwire.formats.errors import UnreadableDocumentError, excerpt
from matchwire.formats.limits import MAX_DEPTH, too_deep
from matchwire.formats.text import decode

_decoder = msgspec.json.Decoder(float_hook=Decimal)

# orjson refuses to write more levels than this, which makes it a fast gauge of depth.
_ORJSON_MAX_DEPTH = 255
_ESCAPED_COLON = re.compile(rb"\\u003[aA]")
_SPACE = re.compile(r"[ \t\r\n]*")
_UNFINISHED_TOKEN = re.compile(
    r"(?:t|tr|tru|f|fa|fal|fals|n|nu|nul|-|\.|[eE][+-]?|\\?u\w{0,4})?\s*"
)
_UP_TO_CONSTANT = re.compile(r'(?:[^"NI]++|"(?:[^"\\]++|\\.)*+")*+')


class _NotANumber(Exception):
    """NaN or Infinity, which JSON does not have."""


def read_json_values(data: bytes, encoding: str | None) -> list[object]:
    """Each top-level value: one for JSON, one for each line of JSON Lines."""
    try:
        values: list[object] = _decoder.decode_lines(data)
    except (msgspec.DecodeError, ValueError, ArithmeticError, RecursionError):
        return _read_carefully(decode(data, encoding))
    return values if _is_ordinary(values, data) else _read_carefully(decode(data, encoding))


def _is_ordinary(values: list[object], data: bytes) -> bool:
    """Whether the values are surely shallow and whole. Writing them is cheaper than a walk."""
    if len(values) > 1 and len(values) > data.count(b"\n") + 1:
        return False
    padded = values
    for _ in range(_ORJSON_MAX_DEPTH - MAX_DEPTH):
        padded = [padded]
    try:
        written = orjson.dumps(padded, default=bool)
    except orjson.JSONEncodeError:
        return False
    # Each member has one colon, so a missing colon is a member that its namesake overwrote.
    escaped_colons = len(_ESCAPED_COLON.findall(data)) if b"\\" in data else 0
    return written.count(b":") == data.count(b":") + escaped_colons


def _check_depth(values: list[object]) -> None:
    level = values
    for _ in range(MAX_DEPTH):
        level = [
            child
            for value in level
            if isinstance(value, (dict, list))
            for child in (value.values() if isinstance(value, dict) else value)
        ]
    if any(isinstance(value, (dict, list)) for value in level):
        raise too_deep()


def _read_carefully(text: str) -> list[object]:
    parser = json.JSONDecoder(
        parse_float=Decimal, parse_constant=_refuse_constant, object_pairs_hook=_members
    )
    values: list[object] = []
    position = _skip_space(text, 0)
    try:
        while not values or position < len(text):
            value, end = parser.raw_decode(text, position)
            values.append(value)
            position = _skip_space(text, end)
            if position < len(text) and not {"\r", "\n"} & set(text[end:position]):
                raise json.JSONDecodeError("More text after the value's end", text, position)
    except json.JSONDecodeError as error:
        raise _explain(error) from None
    except _NotANumber as constant:
        before = _UP_TO_CONSTANT.match(text)
        reason = f"{constant} is not a JSON number; write null"
        raise _explain(json.JSONDecodeError(reason, text, before.end() if before else 0)) from None
    except RecursionError:
        raise too_deep() from None
    except (ValueError, ArithmeticError):
        raise UnreadableDocumentError(
            f"a number has more than {sys.get_int_max_str_digits():,} digits, or an exponent "
            "too large to hold",
            kind="number",
        ) from None
    _check_depth(values)
    return values


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _refuse_constant(name: str) -> NoReturn:
    raise _NotANumber(name)


def _members(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) < len(pairs):
        for name, value in pairs:
            kept = members[name]
            if value != kept or isinstance(value, bool) != isinstance(kept, bool):
                raise UnreadableDocumentError(
                    f"an object has the member {excerpt(name)} twice, with different values",
                    "ask the provider to send repeated values as an array",
                    "duplicate_member",
                )
    return members


def _explain(error: json.JSONDecodeError) -> UnreadableDocumentError:
    place = f"line {error.lineno}, column {error.colno}"
    if error.msg.startswith("Unterminated") or _UNFINISHED_TOKEN.fullmatch(error.doc, error.pos):
        return UnreadableDocumentError(
            f"the JSON is truncated: it breaks off at {place}",
            "the document was cut short on its way; send it again",
            "truncated",
        )
    if "\0" in error.doc[:2]:
        return UnreadableDocumentError(
            "the JSON starts with a NUL byte, as UTF-16 with no byte order mark does",
            "state `encoding: utf-16-le` or `utf-16-be` under `read`",
            "encoding",
        )
    reason = error.msg.removesuffix(" at")
    if error.doc.startswith(("]", "}"), error.pos) and error.doc[: error.pos].rstrip()[-1:] == ",":
        reason = "JSON allows no comma before a closing bracket"
    elif error.doc.startswith(("//", "/*", "#", "```"), error.pos):
        reason = "JSON allows no comments or code fences"
    found = excerpt(error.doc[error.pos : error.pos + 20])
    return UnreadableDocumentError(f"invalid JSON at {place}, near {found}: {reason}")
