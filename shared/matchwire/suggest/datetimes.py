"""Dates and times: how they are written, and a date and a clock that belong together."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import Any

from matchwire.rules import dates
from matchwire.suggest.columns import OUTER, Column
from matchwire.suggest.drafts import Draft, EvaluatedRule, converted, long_rule, rule_for
from matchwire.suggest.roles import FieldRole
from matchwire.suggest.shapes import share
from matchwire.suggest.vocabulary import UNKNOWN

_ORDERS = ["%d %m %Y", "%m %d %Y", "%Y %m %d", "%d %m %y", "%m %d %y"]
_NUMERIC_DAYS = [order.replace(" ", mark) for order in _ORDERS for mark in "/.-"]
_WORDED_DAYS = ["%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y"]
_DAYS = [*_NUMERIC_DAYS, *_WORDED_DAYS, "%d-%b-%Y", "%d-%b-%y", "%d %b %y", "%Y-%m-%dZ"]
_CLOCKS = ["%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M%p", "%I:%M:%S %p", "%Hh%M"]
_CLOCKS += ["%H.%M", "%H:%M%z", "%H:%M:%S%z", "%H:%M:%S %z", "%H:%M Uhr", "%H:%Mh"]
_STATES_UTC = ["%H:%M UTC", "%H:%M:%S UTC", "%H:%M GMT", "%H:%M:%S GMT"]
_BETWEEN = [" ", ", ", " - ", "T", " at "]
_WEEKDAY = r"^[^\d\s,.]+[,.]* +"
# From UTC+3 to +03:00.
_AS_OFFSET = [
    (r" ?(UTC|GMT)", ""),
    (r"([-+])(\d)(:\d\d)?$", r"\10\2\3"),
    (r"( .*[-+]\d\d)$", r"\1:00"),
]
_MONTHS = "jan|ene|gen f[eé][bv] m(?:[aä]a?r|rt) a[bpv]r m(?:a[iyg]|ei) jui?n|giu jui?l|lug"
_MONTHS += " a(?:ug|go|o[uû]) se[pt] o[ckut]t nov d[eéi][cz]"
# From "3 de agosto de 2024" to 3/8/2024, in the languages of the vocabulary.
_MONTH_EDITS = [
    (rf"(?i)\.? (?:de )?(?:{month})\S* (?:de )?", f"/{number}/")
    for number, month in enumerate(_MONTHS.split(), 1)
]
_UNITS = {10: "seconds", 9: "seconds", 13: "milliseconds", 12: "milliseconds", 16: "microseconds"}
_CLOCK_WORDS = frozenset({"time", "start", "utc", "match", "event", "date", "formatted", OUTER})
_clock_with_zone = re.compile(r"([0-9]{1,2}:[0-9]{2}) ?((?:UTC|GMT)[-+][0-9:]+)").fullmatch


def read_date(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    reading = _parsed(column)
    if reading:
        reading.values = [_day(value) for value in reading.values]
    return reading


def read_timestamp(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    reading = _parsed(column)
    if not reading:
        return None
    moments = [value for value in reading.values if isinstance(value, datetime)]
    if not any(moment.hour or moment.minute for moment in moments) and (
        joined := _with_clock(column, reading, draft)
    ):
        reading = joined
    elif not moments:
        return None
    elif not role.is_custom and not any(m.hour or m.minute for m in moments):
        reading.fit -= 5 if len(moments) > 2 else 1
    elif not role.is_custom and sum(bool(m.second) for m in moments) > len(moments) / 2:
        # A kick-off is set for a whole minute, unlike the time of an update.
        reading.fit -= 1.5
    reading.needs_zone = any(isinstance(v, datetime) and not v.tzinfo for v in reading.values)
    if reading.needs_zone:
        _settle_zone(column, reading, draft)
    reading.fit += 0 if reading.needs_zone else 0.5
    return reading


def _day(value: date | None) -> date | None:
    if isinstance(value, datetime):
        return (value.astimezone(UTC) if value.tzinfo else value).date()
    return value


def _parsed(column: Column) -> EvaluatedRule | None:
    texts = column.texts
    if share(texts, lambda text: 6 <= len(text) <= 50 and re.search("[0-9]{2}", text)) < 0.9:
        return None
    if share(texts, lambda text: (m := dates.read_iso(text)) and 1850 < m.year < 2100) >= 0.9:
        fit = 0 if texts[0].isdigit() else 1.8
        return EvaluatedRule(
            rule_for(column), converted(column, dates.read_iso), fit, "ISO 8601 dates"
        )
    return _counted(column) or _formatted(column)


def _counted(column: Column) -> EvaluatedRule | None:
    count = re.compile(r"(?:/Date\()?([0-9]{9,16})(?:[-+][0-9]{4})?(?:\)/)?").fullmatch
    found = [count(text) for text in column.texts]
    digits = found[0][1] if found[0] else ""
    if not all(found) or "id" in column.words:
        return None
    if digits.startswith(("19", "20")) and len(digits) in (12, 14):
        format_ = "%Y%m%d%H%M%S"[: len(digits) - 2]
        values = converted(column, lambda text: dates.read_formatted(text, format_))
        reading = EvaluatedRule(
            rule_for(column, {"date": {"format": format_}}), values, 1.8, "dates"
        )
        return reading if sum(map(bool, values)) == len(column.filled) else None
    if not (unit := _UNITS.get(len(digits))):
        return None
    per_second = {"seconds": 1, "milliseconds": 1000, "microseconds": 10**6}[unit]
    seconds = {one[0]: int(one[1]) / per_second for one in found if one}
    is_named = {"date", "time", "start", "updated"} & set(column.words)
    if max(seconds.values()) > 2**32 or not (
        is_named or all(s % 300 == 0 for s in seconds.values())
    ):
        return None
    steps = [] if column.texts[0].isdigit() else [{"extract": r"\d+"}]
    values = converted(column, lambda text: dates.EPOCH + timedelta(seconds=seconds[text]))
    return EvaluatedRule(
        rule_for(column, *steps, {"epoch": unit}), values, 1.6, f"{unit} since 1970"
    )


def _formatted(column: Column) -> EvaluatedRule | None:
    if share(column.texts, re.compile(r"[0-9]{4}|[0-9][-./][0-9]|[-\s][0-9]{2}$").search) < 0.9:
        return None
    for edits in ([], [(_WEEKDAY, "")], [(_WEEKDAY, ""), *_MONTH_EDITS]):
        edited = {text: _edited(text, edits) for text in column.texts}
        if found := _formats(list(edited.values())):
            break
    else:
        return None
    formats, is_ambiguous = found
    steps: list[Any] = [{"replace": {"pattern": old, "with": new}} for old, new in edits]
    setting: dict[str, Any] = {"format": formats[0] if len(formats) == 1 else formats}
    if states_utc := formats[0].endswith(("UTC", "GMT")):
        setting["zone"] = "UTC"

    def read(text: str) -> date | None:
        moment = next(filter(None, (dates.read_formatted(edited[text], f) for f in formats)), None)
        return moment.replace(tzinfo=UTC) if states_utc and isinstance(moment, datetime) else moment

    doubt = "the day could also be the month; a longer sample would tell" if is_ambiguous else None
    rule = rule_for(column, *steps, {"date": setting})
    return EvaluatedRule(rule, converted(column, read), 1.6, f"dates as {formats[0]}", doubt)


def _edited(text: str, edits: list[tuple[str, str]]) -> str:
    for old, new in edits:
        text = re.sub(old, new, text, flags=re.ASCII)
    return text


def _formats(texts: list[str]) -> tuple[list[str], bool] | None:
    """The formats that read all the texts, and whether day and month could be swapped."""
    first = texts[0]
    has_clock = re.search(r"[0-9][:h][0-9]{2}|[0-9]{4},? [0-9]{1,2}\.[0-9]{2}", first)
    days = [day for day in _DAYS if set(re.sub("%.", "", day)) <= set(first)]
    # Compiling a format is slow, so the day is found before the clock.
    starts = {first[:end] for end in range(6, 21) if not first[end : end + 1].isdigit()}
    days = [day for day in days if any(dates.read_formatted(start, day) for start in starts)]
    options = days
    if has_clock:
        clocks = _CLOCKS + _STATES_UTC
        options = [d + b + c for d in days for b in _BETWEEN if b in first for c in clocks]
    for most_unread in (0, len(texts) // 10):
        fitting = []
        for option in (one for one in options if dates.read_formatted(first, one)):
            other_year = option.translate(str.maketrans("Yy", "yY"))
            unread = [text for text in texts if not dates.read_formatted(text, option)]
            rest = [text for text in unread if not dates.read_formatted(text, other_year)]
            if len(rest) <= most_unread:
                fitting.append([option, other_year] if len(rest) < len(unread) else [option])
        if fitting:
            swapped = dates.day_and_month_swapped(fitting[0][0])
            # Nobody writes the month first with dots, and AM or PM goes with the month first.
            is_ambiguous = any(swapped in one for one in fitting) and "%d.%m" not in fitting[0][0]
            return fitting[is_ambiguous and "%p" in fitting[0][0]], is_ambiguous
    return None


def _with_clock(column: Column, day: EvaluatedRule, draft: Draft) -> EvaluatedRule | None:
    def distance(clock: Column) -> float:
        odd = set(clock.words) - _CLOCK_WORDS - set(column.words)
        apart = sum(0.5 if word.startswith(UNKNOWN) else 2 for word in odd)
        lacking = {"local_clock", "utc"} & (set(column.words) ^ set(clock.words))
        return apart + len(lacking) * 0.4 + 0.2 * (not {"time", "start"} & set(clock.words))

    clocks = [other for other in draft.columns if other is not column and distance(other) < 2.5]
    if any(isinstance(value, datetime) for value in day.values):
        # Midnight can be the true start, so only a column that says so may replace it.
        clocks = [clock for clock in clocks if {"time", "start"} & set(clock.words)]
    for clock in sorted(clocks, key=distance):
        if share(clock.texts, re.compile(r"[0-9]{1,2}[:h.][0-9]{2}").match) >= 0.7 and (
            joined := _joined(column, day, clock)
        ):
            return joined
    return None


def _joined(column: Column, day: EvaluatedRule, clock: Column) -> EvaluatedRule | None:
    zoned = share(clock.texts, _clock_with_zone) == 1

    def read(text: str, format_: str) -> Any:
        if parts := _clock_with_zone(text):
            return dates.in_zone(read(parts[1], format_), dates.read_zone(parts[2]))
        return dates.read_formatted(f"2000-01-01 {text}", f"%Y-%m-%d {format_}")

    options = ["%H:%M"] if zoned else _CLOCKS
    times = [text for text in clock.texts if text[0].isdigit()]
    format_ = next((f for f in options if all(read(text, f) for text in times)), None)
    if not format_ or (format_ == "%H.%M" and "time" not in clock.words):
        return None
    values = [
        datetime.combine(on.date() if isinstance(on, datetime) else on, at.timetz())
        if on and at
        else None
        for on, at in zip(day.values, converted(clock, lambda t: read(t, format_)), strict=True)
    ]
    day_rule = day.rule
    if any(isinstance(value, datetime) for value in day.values):
        day_rule = {"from": column.path, "steps": [{"extract": r"^[^T ]+"}]}
        if not dates.read_iso(column.texts[0]):
            return None
    setting = {"format": f"%Y-%m-%d {format_}"}
    rule: dict[str, Any] = {"join": [day_rule, clock.path], "steps": [{"date": setting}]}
    if zoned:
        rule["steps"][:0] = [{"replace": {"pattern": old, "with": new}} for old, new in _AS_OFFSET]
        setting["format"] += "%z"
    rule = {"when": f"match({clock.operand}, '[0-9].*')"} | rule
    why = f"{day.why}, with the time from {clock.path}"
    return EvaluatedRule(rule, values, day.fit, why, day.doubt)


def _settle_zone(column: Column, reading: EvaluatedRule, draft: Draft) -> None:
    """Uses a zone that the name or another column states."""
    setting: dict[str, str] = {}
    zones: list[Any] = []
    if "utc" in column.words:
        setting, zones = {"zone": "UTC"}, [UTC] * len(reading.values)
    for other in draft.columns if not setting else ():
        is_zone = "zone" in other.leaf and not {"updated", "venue", "form"} & set(other.words)
        if is_zone and other.texts and all(map(dates.read_zone, other.texts)):
            setting, zones = {"zone_from": other.path}, converted(other, dates.read_zone)
            break
    if not setting:
        return
    rule = long_rule(reading.rule)
    steps = [step for step in rule.get("steps", []) if "date" not in step]
    stated: dict[str, Any] = next(
        (step["date"] for step in rule.get("steps", []) if "date" in step), {}
    )
    reading.rule = rule | {"steps": [*steps, {"date": stated | setting}]}
    reading.values = [
        dates.in_zone(value, zone) if isinstance(value, datetime) else value
        for value, zone in zip(reading.values, zones, strict=True)
    ]
    reading.needs_zone = False
