"""What compiled conditions call: the comparisons and functions of RFC 9535."""

from decimal import Decimal
from typing import Any

from lxml.etree import _Element as Element

from matchwire.definitions import DefinitionError
from matchwire.rules.casts import plain_number
from matchwire.rules.patterns import is_text, standard_pattern
from matchwire.rules.problems import InvalidValueError
from matchwire.rules.tree import MISSING

_NUMBERS = (int, Decimal)


def equal(left: Any, right: Any) -> bool:
    if type(right) is str or right is None:
        return bool(left == right)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(equal, left, right))
    if type(left) is dict and type(right) is dict:
        return left.keys() == right.keys() and all(equal(left[key], right[key]) for key in left)
    # In Python, True == 1.
    return bool(left == right) and (type(left) is bool) == (type(right) is bool)


def less(left: Any, right: Any) -> bool:
    if type(left) in _NUMBERS and type(right) in _NUMBERS:
        return bool(left < right)
    return isinstance(left, str) and isinstance(right, str) and left < right


def at_most(left: Any, right: Any) -> bool:
    return less(left, right) or equal(left, right)


def _as_number(value: Any) -> Any:
    number = plain_number(value) if isinstance(value, str) else None
    return value if number is None else number


def untyped_equal(left: Any, right: Any) -> bool:
    """For XML and tables, where all is text: "1" equals the number 1, and "true" equals true."""
    if type(left) is type(right) is str:
        return left == right
    if isinstance(right, str):
        left, right = right, left
    if isinstance(left, str) and type(right) is bool:
        return left.lower() == str(right).lower()
    return equal(_as_number(left) if type(right) in _NUMBERS else left, right)


def untyped_less(left: Any, right: Any) -> bool:
    if not (isinstance(left, str) or isinstance(right, str)):
        return less(left, right)
    numbers = _as_number(left), _as_number(right)
    return less(*numbers) if all(type(n) in _NUMBERS for n in numbers) else less(left, right)


def untyped_at_most(left: Any, right: Any) -> bool:
    if type(left) in _NUMBERS and type(right) in _NUMBERS:
        return bool(left <= right)
    return untyped_less(left, right) or untyped_equal(left, right)


def length(value: Any) -> Any:
    return len(value) if isinstance(value, str | list | dict | Element) else MISSING


def matches(text: Any, pattern: Any, whole: bool) -> bool:
    if not (isinstance(text, str) and isinstance(pattern, str) and is_text(text)):
        return False
    try:
        compiled = standard_pattern(pattern)
    except DefinitionError as error:
        raise InvalidValueError(str(error), "pattern") from None
    return bool(compiled and (compiled.fullmatch(text) if whole else compiled.search(text)))
