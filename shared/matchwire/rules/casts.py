"""Casts to the types of fields. A cast gives the exact value or refuses; it never guesses."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, tzinfo
from decimal import Context, Decimal, DecimalException, Inexact
from typing import Any

from matchwire.feedtypes import FieldDefinition, FieldType
from matchwire.formats import NumberText
from matchwire.rules.dates import in_zone, read_iso, rfc3339
from matchwire.rules.patterns import is_text
from matchwire.rules.problems import InvalidValueError, shown

Cast = Callable[[Any], Any]

MAX_INTEGER = 2**63 - 1
MAX_KEY_BYTES = 300
_MAX_DIGITS = 1000
# Wide enough that sums and products of accepted numbers are never rounded.
EXACT = Context(prec=4 * _MAX_DIGITS)
_UNROUNDED = Context(prec=EXACT.prec, traps=[Inexact])

_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,9})?")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def exact(constant: Any) -> Any:
    """A constant from a rule set, where YAML has made 0.1 a float."""
    if isinstance(constant, dict):
        return {name: exact(value) for name, value in constant.items()}
    return Decimal(repr(constant)) if isinstance(constant, float) else constant


def plain_number(text: str) -> Decimal | None:
    if isinstance(text, NumberText):
        return text.number
    text = text.strip()
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def is_blank(value: Any) -> bool:
    return isinstance(value, str) and not value.strip()


def expected(what: str, value: Any, hint: str | None = None) -> InvalidValueError:
    named = str(value) if isinstance(value, str | int | Decimal) else None
    if isinstance(value, bool):
        named = to_text(value)
    return InvalidValueError(
        f"expected {what}, got {shown(value)}", f"not {what}", hint, value=named
    )


def to_text(value: Any) -> str:
    if type(value) is str and value.isprintable():
        return value
    if isinstance(value, str):
        if "\0" in value or not is_text(value):
            raise expected(
                "text that can be stored", value, "it holds NUL or half a surrogate pair"
            )
        return str(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return str(value)
    if isinstance(value, Decimal):
        return format(to_decimal(value), "f")
    if isinstance(value, datetime) and value.tzinfo:
        return rfc3339(to_utc(value, None))
    if isinstance(value, date):
        return value.isoformat()
    raise expected("text", value, "make the path end on a single value")


def _number_hint(value: Any) -> str | None:
    if not isinstance(value, str):
        return None
    if re.fullmatch(r"[0-9]+'?( ?\+ ?[0-9]+'?)?", value):
        return 'add the step "match_minute", which splits off added time'
    if re.fullmatch(r"[-+]?[0-9][0-9.,' \xa0]*", value):
        return 'say which mark is the decimal one, with the step decimal_mark: "," or "."'
    return None


def to_decimal(value: Any, what: str = "a number") -> Decimal:
    number: Any = plain_number(value) if isinstance(value, str) else value
    if type(number) not in (int, Decimal):
        raise expected(what, value, _number_hint(value))
    try:
        number = Decimal(number).normalize(_UNROUNDED)
        _, digits, exponent = number.as_tuple()
        fits = number.is_finite() and len(digits) + abs(exponent) <= _MAX_DIGITS
    except DecimalException:
        fits = False
    if not fits:
        raise expected(f"a number of at most {_MAX_DIGITS} digits", value)
    # Normalising has made 100 into 1E+2.
    return Decimal(int(number) if exponent >= 0 else number)


def to_integer(value: Any) -> int:
    if type(value) is str and value.isascii() and value.isdigit() and len(value) < 19:
        return int(value)
    number = to_decimal(value, "a whole number")
    if number != number.to_integral_value():
        raise expected("a whole number", value, _number_hint(value))
    # "12.000" is twelve in London and twelve thousand in Berlin.
    if type(value) is str and re.fullmatch(r"[1-9][0-9]{0,2}\.000", value):
        raise expected("a whole number", value, _number_hint(value))
    if abs(number) > MAX_INTEGER:
        raise expected("a whole number that fits in 64 bits", value)
    return int(number)


def to_boolean(value: Any) -> bool:
    if isinstance(value, str | int) and (known := str(value).strip().lower()) in _BOOLEANS:
        return _BOOLEANS[known]
    raise expected("true or false", value, "add a lookup that says which values mean true")


def to_moment(value: Any) -> date:
    """A date, or a datetime with or without a zone."""
    moment = read_iso(value) if isinstance(value, str) else value
    if not isinstance(moment, date):
        step = "date: {format: ...}" if isinstance(value, str) else "epoch: seconds"
        raise expected("a date in ISO 8601", value, f'say how it is written, with "{step}"')
    return moment


def to_utc(value: Any, zone: tzinfo | None) -> datetime:
    moment = to_moment(value)
    if not isinstance(moment, datetime):
        raise expected("a date with a time", value)
    if not moment.tzinfo and not zone:
        raise expected("a time with a zone", value, "state the provider's zone in the rule set")
    try:
        return in_zone(moment, zone).astimezone(UTC)
    except OverflowError:
        raise expected("a time between the years 1 and 9999", value) from None


def to_date(value: Any, zone: tzinfo | None) -> str:
    moment = to_moment(value)
    if isinstance(moment, datetime):
        moment = (to_utc(value, zone) if moment.tzinfo or zone else moment).date()
    return moment.isoformat()


def type_cast(type_: FieldType, zone: tzinfo | None) -> Cast:
    """A cast of values that are not null. Blank text is null in every type but text."""
    casts: dict[FieldType, Cast] = {
        "integer": to_integer,
        "decimal": to_decimal,
        "boolean": to_boolean,
        "date": lambda value: to_date(value, zone),
        "timestamp": lambda value: rfc3339(to_utc(value, zone)),
    }
    if type_ == "text":
        return to_text
    cast = casts[type_]
    return lambda value: None if is_blank(value) else cast(value)


def field_cast(field: FieldDefinition, zone: tzinfo | None, *, is_key: bool) -> Cast:
    """The last step of every rule. It takes null too."""
    cast = type_cast(field.type, zone)
    allowed = frozenset(field.values or ())

    def cast_to_field(value: Any) -> Any:
        result = None if value is None else cast(value)
        if is_key and (result is None or result == ""):
            if field.default is None:
                raise InvalidValueError("a key field cannot be empty", "empty key")
            return field.default
        if is_key and type(result) is str and len(result.encode()) > MAX_KEY_BYTES:
            raise expected(f"a key of at most {MAX_KEY_BYTES} bytes", value)
        if allowed and result is not None and result not in allowed:
            listed = ", ".join(field.values or ())
            raise expected(f"one of {listed}", value, "add a lookup of the provider's values")
        return result

    return cast_to_field
