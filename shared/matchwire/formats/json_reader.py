"""JSON and JSON Lines, with exact numbers.

jiter reads a single value as RFC 8259 has it. The standard library's slower parser takes the rest:
JSON Lines, other encodings, half a surrogate pair, a repeated member, and errors to explain.
"""

import json
import re
import sys
from decimal import Decimal
from typing import NoReturn

import jiter

from matchwire.formats.errors import UnreadableDocumentError, excerpt, not_text
from matchwire.formats.limits import MAX_JSON_DEPTH, too_deep
from matchwire.formats.text import decode

_SPACE = re.compile(r"[ \t\r\n]*")
_UNFINISHED_TOKEN = re.compile(
    r"(?:t|tr|tru|f|fa|fal|fals|n|nu|nul|-|\.|[eE][+-]?|\\?u\w{0,4})?\s*"
)
_UP_TO_CONSTANT = re.compile(r'(?:[^"NI]++|"(?:[^"\\]++|\\.)*+")*+')


class _NonFiniteNumberError(Exception):
    """NaN or Infinity, which JSON does not have."""


def read_json_values(data: bytes, encoding: str | None) -> list[object]:
    """Each top-level value: one for JSON, one for each line of JSON Lines.

    Raises UnreadableDocumentError.
    """
    try:
        return [
            jiter.from_json(
                data,
                allow_inf_nan=False,
                catch_duplicate_keys=True,
                float_mode="decimal",
                cache_mode="keys",
            )
        ]
    except ValueError:
        values = _parse_values(decode(data, encoding).text)
    _check_depth(values)
    return values


def _check_depth(values: list[object]) -> None:
    level = values
    for _ in range(MAX_JSON_DEPTH + 1):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
        if not level:
            return
    raise too_deep(MAX_JSON_DEPTH)


def _parse_values(text: str) -> list[object]:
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
    except _NonFiniteNumberError as constant:
        before = _UP_TO_CONSTANT.match(text)
        reason = f"{constant} is not a JSON number; write null"
        raise _explain(json.JSONDecodeError(reason, text, before.end() if before else 0)) from None
    except RecursionError:
        raise too_deep(MAX_JSON_DEPTH) from None
    except (ValueError, ArithmeticError):
        raise UnreadableDocumentError(
            f"a number has more than {sys.get_int_max_str_digits():,} digits, or an exponent "
            "too large to hold",
            kind="number",
        ) from None
    return values


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _refuse_constant(name: str) -> NoReturn:
    raise _NonFiniteNumberError(name)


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
    if "\0" in error.doc[:2]:
        return not_text()
    place = f"line {error.lineno}, column {error.colno}"
    position = error.lineno, error.colno
    if error.msg.startswith("Unterminated") or _UNFINISHED_TOKEN.fullmatch(error.doc, error.pos):
        return UnreadableDocumentError(
            f"the JSON is truncated: it breaks off at {place}",
            "the document was cut short on its way; send it again",
            "truncated",
            position,
        )
    reason = error.msg.removesuffix(" at")
    if error.doc.startswith(("]", "}"), error.pos) and error.doc[: error.pos].rstrip()[-1:] == ",":
        reason = "JSON allows no comma before a closing bracket"
    elif error.doc.startswith(("//", "/*", "#", "```"), error.pos):
        reason = "JSON allows no comments or code fences"
    found = excerpt(error.doc[error.pos : error.pos + 20])
    return UnreadableDocumentError(
        f"invalid JSON at {place}, near {found}: {reason}", position=position
    )
