"""What each step does. Every step but `default` lets a null or missing value pass."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from matchwire.definitions import DefinitionError, advice
from matchwire.formats import NumberText
from matchwire.rules import dates
from matchwire.rules.casts import (
    EXACT,
    Cast,
    exact,
    expected,
    is_blank,
    to_decimal,
    to_moment,
    to_text,
    type_cast,
)
from matchwire.rules.patterns import compile_pattern
from matchwire.rules.problems import (
    DocumentRejectedError,
    DropRecord,
    InvalidValueError,
    Problem,
    shown,
)
from matchwire.rules.step_model import DateFormat, LocalZone, Lookup, Replace, Step
from matchwire.rules.tree import MISSING

_MINUTE = re.compile(r"([0-9]{1,3}) ?['\u2019]? ?(?:\+ ?([0-9]{1,2}) ?['\u2019]?)?")
_DURATIONS = (
    re.compile(r"(?:(?:([0-9]{1,6}):)?([0-9]{1,6}):)?([0-9]{1,9}(?:\.[0-9]{1,9})?)"),
    re.compile(r"PT(?=.)(?:([0-9]{1,6})H)?(?:([0-9]{1,6})M)?(?:([0-9]{1,9}(?:\.[0-9]{1,9})?)S)?"),
)
_MICROSECONDS = {"days": 86_400 * 10**6, "seconds": 10**6, "milliseconds": 1000, "microseconds": 1}
_ODDS_PLACES = 4
_MAX_TEXT = 2**24
_READ_NUMBERS_OR_DATES = {
    *("decimal_mark", "multiply", "round", "odds", "seconds"),
    *("date", "epoch", "date_part", "local_date"),
}
_EDIT_TEXT = {"trim", "lower", "upper", "replace", "extract"}


@dataclass(frozen=True)
class StepContext:
    lookups: Mapping[str, Lookup]
    zone: tzinfo | None
    is_table: bool


def build_step(step: str | Step, context: StepContext) -> Callable[..., Any]:
    """Raises DefinitionError for a step that could never work."""
    if isinstance(step, Step) and step.name == "default":
        default = exact(step.default)
        return lambda value: default if value is None or value is MISSING else value
    name = step if isinstance(step, str) else step.name
    try:
        apply = _PLAIN[name] if isinstance(step, str) else _BUILDERS[name](step.argument, context)
    except InvalidValueError as refusal:
        raise DefinitionError(f"{name}: {refusal.reason}") from None
    if name in _READ_NUMBERS_OR_DATES:
        apply = _with_blank_as_null(apply)
    elif name in _EDIT_TEXT:
        apply = _keeping_numbers(apply)

    def run(value: Any, *more: Any) -> Any:
        return value if value is None or value is MISSING else apply(value, *more)

    return run


def _with_blank_as_null(apply: Callable[..., Any]) -> Callable[..., Any]:
    return lambda value, *more: None if is_blank(value) else apply(value, *more)


def _keeping_numbers(apply: Cast) -> Cast:
    """A cell that a step leaves as it is still follows its file's decimal mark."""

    def edited(value: Any) -> Any:
        text = apply(value)
        return value if type(value) is NumberText and text == value else text

    return edited


def _minute_part(value: Any, group: int) -> int | None:
    if not (text := to_text(value).strip()):
        return None
    if not (found := _MINUTE.fullmatch(text)):
        raise expected("a match minute such as 67 or 90+4", value)
    return int(found[1]) if group == 1 else int(found[2] or 0) or None


def _seconds(value: Any) -> Decimal:
    for shape in _DURATIONS:
        if found := shape.fullmatch(to_text(value).strip()):
            hours, minutes, seconds = (Decimal(part or 0) for part in found.groups())
            return 3600 * hours + 60 * minutes + seconds
    raise expected("a length of time such as 7:15, 1:25:33.6 or PT7M15S", value)


def _lookup(name: str, context: StepContext) -> Cast:
    if name not in context.lookups:
        raise DefinitionError(f'there is no lookup named "{name}"; {advice(name, context.lookups)}')
    lookup = context.lookups[name]
    fold: Callable[[str], str] = str.casefold if lookup.ignore_case else str
    table = {fold(old): exact(new) for old, new in lookup.values.items()}
    for old, new in lookup.values.items():
        if table[fold(old)] != exact(new):
            raise DefinitionError(f'the lookup "{name}" ignores case, so {shown(old)} stands twice')
    default = exact(lookup.default)

    def look_up(value: Any) -> Any:
        text = to_text(value)
        if (new := table.get(fold(text), MISSING)) is not MISSING:
            return new
        if lookup.on_miss == "drop":
            raise DropRecord
        if lookup.on_miss == "review":
            reason = f'{shown(text)} is not in the lookup "{name}"'
            raise InvalidValueError(reason, "miss", "add it to the lookup", value=text, lookup=name)
        return value if lookup.on_miss == "keep" else default

    return look_up


def _null_if(markers: list[Any], _: StepContext) -> Cast:
    texts = {to_text(exact(marker)) for marker in markers if marker is not None}
    return lambda value: None if to_text(value) in texts else value


def _replace(replace: Replace, _: StepContext) -> Cast:
    pattern = compile_pattern(replace.pattern)
    pieces = re.split(r"\\([0-9])", replace.with_)
    if any(int(group) > pattern.groups for group in pieces[1::2]):
        raise DefinitionError(f"{shown(replace.with_)} names a group that the pattern lacks")

    def replaced(value: Any) -> str:
        text, parts, end, size = to_text(value), [], 0, 0
        for found in pattern.finditer(text):
            new = "".join((found[int(p)] or "") if i % 2 else p for i, p in enumerate(pieces))
            parts += [text[end : found.start()], new]
            end, size = found.end(), size + len(new)
            if size > _MAX_TEXT:
                raise expected("text that stays within 16 MiB once replaced", value)
        return "".join(parts) + text[end:]

    return replaced


def _extract(source: str, _: StepContext) -> Cast:
    pattern = compile_pattern(source)

    def extracted(value: Any) -> Any:
        if not (found := pattern.search(to_text(value))):
            raise expected(f"text that matches {shown(source)}", value)
        return found[1 if pattern.groups else 0]

    return extracted


def _split(separator: str, _: StepContext) -> Cast:
    def pieces(value: Any) -> list[str | None]:
        text = to_text(value).strip()
        return [piece.strip() or None for piece in text.split(separator)] if text else []

    return pieces


def _take(position: int, _: StepContext) -> Cast:
    def taken(value: Any) -> Any:
        if not isinstance(value, list):
            raise expected("a list", value, 'add the step "split" before "take"')
        return value[position] if -len(value) <= position < len(value) else None

    return taken


def _decimal_mark(mark: str, _: StepContext) -> Cast:
    groups = f"[{'.' if mark == ',' else ','}' \xa0\u202f]"
    shape = re.compile(rf"[-+]?([0-9]+|[0-9]{{1,3}}({groups}[0-9]{{3}})+)([{mark}][0-9]+)?")

    def number(value: Any) -> Decimal:
        if not isinstance(value, str):
            return to_decimal(value)
        if not shape.fullmatch(text := value.strip()):
            raise expected(f'a number with the decimal mark "{mark}"', value)
        return to_decimal(re.sub(groups, "", text).replace(mark, "."))

    return number


def _rounded(number: Decimal, places: int) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, EXACT)


def _fractional_odds(value: Any) -> Decimal:
    text = to_text(value).strip().lower()
    if text in ("evens", "evs", "even"):
        return Decimal(2)
    if not (found := re.fullmatch(r"([0-9]{1,9}) ?[/-] ?([1-9][0-9]{0,8})", text)):
        raise expected("fractional odds such as 5/2", value)
    return _rounded(1 + Decimal(found[1]) / Decimal(found[2]), _ODDS_PLACES)


def _american_odds(value: Any) -> Decimal:
    if isinstance(value, str) and value.strip().lower() == "even":
        return Decimal(2)
    odds = to_decimal(value, "American odds such as +150")
    if abs(odds) < 100:
        raise expected("American odds such as +150", value)
    return _rounded(1 + (odds / 100 if odds > 0 else 100 / -odds), _ODDS_PLACES)


def _date(setting: DateFormat, context: StepContext) -> Callable[..., date]:
    for format_ in setting.format:
        dates.check_format(format_)
    stated = dates.stated_zone(setting.zone) or context.zone
    wanted = f"a date as {' or '.join(setting.format) or 'ISO 8601'}"

    def read(value: Any, zone_name: Any = None) -> date:
        text = to_text(value)
        found = {dates.read_formatted(text, format_) for format_ in setting.format} - {None}
        if len(found) > 1:
            raise expected("a date that only one of the formats can read", value)
        moment = found.pop() if found else dates.read_iso(text)
        if moment is None:
            if context.is_table:
                _refuse_swapped_dates(text, setting.format)
            raise expected(wanted, value)
        zone = _named_zone(zone_name) or stated
        return dates.in_zone(moment, zone) if isinstance(moment, datetime) else moment

    return read


def _named_zone(name: Any) -> tzinfo | None:
    if name is None or name is MISSING:
        return None
    if zone := dates.read_zone(to_text(name)):
        return zone
    raise expected("a zone such as Europe/London or UTC+2", name)


def _local_date(setting: LocalZone, context: StepContext) -> Callable[..., date]:
    if not (stated := dates.stated_zone(setting.zone) or context.zone):
        raise DefinitionError("local_date needs a zone, in the step or in the rule set")

    def day(value: Any, zone_name: Any = None) -> date:
        if not isinstance(moment := to_moment(value), datetime):
            return moment
        zone = _named_zone(zone_name) or stated
        try:
            return dates.in_zone(moment, context.zone or zone).astimezone(zone).date()
        except OverflowError:
            raise expected("a time between the years 1 and 9999", value) from None

    return day


def _refuse_swapped_dates(text: str, formats: list[str]) -> None:
    """If 08/16 is in the file, then its 08/09 was misread without complaint."""
    for format_ in formats:
        other = dates.day_and_month_swapped(format_)
        if other and dates.read_formatted(text, other):
            reason = f"the date {shown(text)} is written {other}, but the rules expect {format_}"
            hint = "save the file with the expected order of day and month, or change the rule"
            raise DocumentRejectedError(Problem("unreadable_document", reason, "date order", hint))


def _epoch(unit: str, _: StepContext) -> Cast:
    def moment(value: Any) -> datetime:
        count = to_decimal(value, f"a number of {unit} since 1970")
        try:
            return dates.EPOCH + timedelta(microseconds=int(count * _MICROSECONDS[unit]))
        except OverflowError:
            raise expected(f"a number of {unit} since 1970", value, "check the unit") from None

    return moment


_PLAIN: dict[str, Cast] = {
    "trim": lambda value: " ".join(to_text(value).split()),
    "lower": lambda value: to_text(value).lower(),
    "upper": lambda value: to_text(value).upper(),
    "match_minute": lambda value: _minute_part(value, 1),
    "added_minutes": lambda value: _minute_part(value, 2),
    "seconds": _seconds,
}
_BUILDERS: dict[str, Callable[[Any, StepContext], Callable[..., Any]]] = {
    "lookup": _lookup,
    "null_if": _null_if,
    "replace": _replace,
    "extract": _extract,
    "split": _split,
    "take": _take,
    "as_": lambda type_, context: type_cast(type_, context.zone),
    "decimal_mark": _decimal_mark,
    "multiply": lambda by, _: lambda value: EXACT.multiply(to_decimal(value), exact(by)),
    "round": lambda places, _: lambda value: _rounded(to_decimal(value), places),
    "odds": lambda kind, _: _fractional_odds if kind == "fractional" else _american_odds,
    "date": _date,
    "epoch": _epoch,
    "local_date": _local_date,
    "date_part": lambda part, _: lambda value: getattr(to_moment(value), part),
}
