"""For each kind of field: whether a column's values fit it, and the steps that they need."""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from matchwire.formats import NumberText
from matchwire.rules.casts import plain_number
from matchwire.suggest import codes, datetimes
from matchwire.suggest.columns import OUTER, Column
from matchwire.suggest.drafts import Draft, EvaluatedRule, converted, long_rule, rule_for
from matchwire.suggest.event_types import read_event_type
from matchwire.suggest.roles import FieldRole
from matchwire.suggest.shapes import (
    is_name,
    is_whole,
    looks_like_goals,
    looks_like_names,
    share,
    whole,
    whole_numbers,
)
from matchwire.suggest.sides import SIDES

ColumnReader = Callable[[Column, FieldRole, Draft], EvaluatedRule | None]

_DASH = "[-:x\u2013]"
_SCORE = rf"^\D*?(\d{{1,3}}) ?{_DASH} ?(\d{{1,3}})(?:\D.*)?$"
_IN_BRACKETS = rf"\((\d{{1,3}}) ?{_DASH} ?(\d{{1,3}})\)"
_WITH_MORE = re.compile(r"([0-9]{1,4})(?:$|/[0-9]{1,2}\b(?!/)| [(&])")
_TRAILING_SCORE = rf",? \(?\d+ ?{_DASH} ?\d+\)?( \(\w+\))?$"
_VERSUS = (" vs ", " vs. ", " v ", " - ", " \u2013 ", " x ", " gegen ", " at ", " @ ", ":", "-")
_MINUTE = re.compile(r"([0-9]{1,3}) ?['\u2019]? ?(?:\+ ?([0-9]{1,2}) ?['\u2019]?)?")
_ROUND_NUMBER = r"^\D*(\d{1,2})(?:\S{0,2} \D+)?$"


def _text(column: Column, fit: float, why: str = "") -> EvaluatedRule:
    if any(text != " ".join(text.split()) for text in column.texts):
        values = converted(column, lambda text: " ".join(text.split()))
        return EvaluatedRule(rule_for(column, "trim"), values, fit, why)
    return EvaluatedRule(rule_for(column), converted(column, str), fit, why)


def read_text(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    if role.is_custom:
        return EvaluatedRule(
            column.path if not column.parts else rule_for(column), converted(column, str)
        )
    return _text(column, 0)


def read_id(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    is_id = re.compile(
        r"(?!true|false|http|[0-9]{4}-[0-9]{2}-[0-9]{2}$)[\w:~.|/#-]{1,80}"
    ).fullmatch
    if share(column.texts, is_id) < 0.95:
        return None
    has_digits = share(column.texts, re.compile("[0-9]").search) > 0.8
    if "id" not in column.words and "code" not in column.words:
        numbers = whole_numbers(column)
        if not has_digits or (numbers and max(numbers) < 12) or share(column.texts, _is_score):
            return None
        if not column.counterpart and role.side:
            return None
    if role.side and column.counterpart and column.values == column.counterpart.values:
        return None
    if role.name == "player_id" and "0" in column.texts:
        values = converted(column, lambda text: None if text == "0" else text)
        return EvaluatedRule(rule_for(column, {"null_if": 0}), values, 0.5, "ids")
    return _text(column, 0.5 if has_digits else -0.5, "ids")


def read_key(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    reading = read_id(column, role, draft) if "id" not in column.words else _text(column, 0.5)
    if (
        not reading
        or len(column.filled) < 0.95 * len(column.values)
        or column.texts[0] in ("true", "false")
    ):
        return None
    owners = draft.owners
    if len(set(zip(owners, reading.values, strict=True))) >= 0.97 * len(owners):
        reading.why = "different for each item"
        reading.fit += 0.5 if len(owners) > 1 else 0
    elif draft.part != "odds" or not {"match", "event"} & set(column.words):
        return None
    else:
        reading.fit += 0.5
    return reading


def read_name(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    return _text(column, 0.5, "names") if looks_like_names(column) else None


def read_title(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    if share(column.texts, re.compile(r"(?!.*//)(?!true|false).*[^\W\d]").match) < 0.8:
        return None
    teams = draft.values("home_team_name")
    titled = [team and team in str(title) for team, title in zip(teams, column.values, strict=True)]
    if sum(map(bool, titled)) > len(titled) / 2:
        return None
    varies = len(column.values) > 8 and len(column.texts) > 0.8 * len(column.values)
    return _text(column, -1 if varies else 0.3, "names")


def read_group(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    words = draft.context.vocabulary.words
    if share(column.texts, lambda text: "group" in words(text) or len(text) <= 2) >= 0.7:
        return _text(column, 1, "groups")
    reading = read_title(column, role, draft)
    if reading:
        reading.fit = -4 if share(column.texts, re.compile("[0-9]").search) > 0.5 else -1
    return reading


def read_round(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    if numbers := whole_numbers(column):
        return _text(column, 0.5, "small numbers") if 0 < max(numbers) <= 500 else None
    words = draft.context.vocabulary.words

    def number(text: str) -> str:
        found = re.match(_ROUND_NUMBER, text)
        return found[1] if found and not re.search(r" (of|de) \d", text) else text

    if share(column.texts, lambda text: number(text) != text) < 0.3:
        return read_title(column, role, draft)
    pattern = _ROUND_NUMBER
    rule = rule_for(column, {"replace": {"pattern": pattern, "with": r"\1"}})
    if any(re.match(pattern, text) and number(text) == text for text in column.texts):
        kept = {"when": f"search({column.operand}, ' (of|de) [0-9]')", "from": column.path}
        rule = {"first": [kept, rule]}
    named = share(column.texts, lambda text: "round" in words(text)) > 0.5
    return EvaluatedRule(rule, converted(column, number), 3 if named else 1.5, "numbered rounds")


def read_team(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    if column.side is None and (both := _both_teams(column, role)):
        return both
    if column.counterpart and column.values == column.counterpart.values:
        return None
    if not looks_like_names(column):
        if not (column.counterpart and looks_like_names(column.counterpart)):
            return None
        return replace(_text(column, 0), doubt="only the other side's values look like names")
    if len(column.texts) == 1 and draft.context.vocabulary.words(column.texts[0]) == (column.side,):
        return None
    is_code = share(column.texts, lambda text: len(text) <= 4 and text.isupper()) > 0.8
    return _text(column, (-1.2 if is_code else 0.6) + 0.4 * bool(column.counterpart), "names")


def _both_teams(column: Column, role: FieldRole) -> EvaluatedRule | None:
    """A title such as `Leeds vs Hull`."""
    scored = share(column.texts, re.compile(_TRAILING_SCORE).search) > 0.5
    for between in _VERSUS if OUTER not in column.words else ():

        def teams(text: str, between: str = between) -> list[str]:
            parts = (re.sub(_TRAILING_SCORE, "", text) if scored else text).split(between)
            return [part.strip() for part in parts] if len(parts) == 2 else []

        if share(column.texts, lambda t: (two := teams(t)) and all(map(is_name, two))) >= 0.85:
            at = SIDES.index(role.side or "home") ^ (between in (" at ", " @ "))
            steps: list[Any] = [{"replace": {"pattern": _TRAILING_SCORE}}] if scored else []
            values = converted(
                column, lambda text, at=at: two[at] if (two := teams(text)) else None
            )
            rule = rule_for(column, *steps, {"split": between}, {"take": at})
            why = f'two names with "{between.strip()}" between them'
            return EvaluatedRule(
                rule, values, -1.5 if " " in between else -2.2, why, splits_sides=True
            )
    return None


def _is_score(text: str, *, may_be_high: bool = False) -> bool:
    """Two high scores, as in 23:21, could also be a time of day."""
    is_clock = not may_be_high and re.search(r"\d\d:\d\d|\d{3}", text)
    is_date = re.search(r"^0\d|[-:]0\d|\d[-/.]\d+[-/.]\d", text)
    return bool(re.match(_SCORE, text)) and not is_clock and not is_date


def _fit_as_goals(column: Column, numbers: list[int], role: FieldRole) -> float:
    fit = 1.6 if looks_like_goals(column) else 1.2 if len(numbers) < 8 and max(numbers) < 8 else 0
    fit -= 4 * (role.kind == "score" and len(numbers) > 3 and sum(numbers) > 4.5 * len(numbers))
    return fit - 2 * (role.kind == "score" and min(numbers) > 7)


def read_score(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    is_low = draft.context.is_low_scoring
    if numbers := whole_numbers(column):
        most = 35 if is_low else 1500
        if min(numbers) < -1 or max(numbers) > most or isinstance(column.filled[0], bool):
            return None
        fit = _fit_as_goals(column, numbers, role) if is_low else 1.2
        values = converted(column, lambda text: whole(text) if whole(text) >= 0 else None)
        rule: Any = rule_for(column, *([{"null_if": -1}] if min(numbers) == -1 else []))
        fit -= 0.6 * ("statistic" in column.words)
        why = "small whole numbers" if is_low else "whole numbers"
        return EvaluatedRule(rule, values, fit + 0.3 * bool(column.counterpart), why)
    with_digits = [text for text in column.texts if re.search("[0-9]", text)]
    if column.side and "score" in column.leaf and share(column.texts, _WITH_MORE.match) >= 0.9:
        values = converted(column, lambda text: (found := _WITH_MORE.match(text)) and int(found[1]))
        rule = rule_for(column, {"extract": "^[0-9]+"})
        doubt = f"it takes the first number of {codes.listed(column.texts[:1])}"
        return EvaluatedRule(rule, values, 1.6, "scores with more after them", doubt)
    may_be_high = not is_low and not {"time", "start", "date", "minute"} & set(column.leaf)
    if column.side or share(with_digits, partial(_is_score, may_be_high=may_be_high)) < 0.9:
        return None
    pattern = _SCORE
    if role.name.endswith("halftime") and "halftime" not in column.words:
        pattern = _IN_BRACKETS
        if share(with_digits, re.compile(pattern).search) < 0.7:
            return None
    at = 1 + SIDES.index(role.side or "home")
    values = converted(column, lambda text: (m := re.search(pattern, text)) and int(m[at]))
    one = pattern.replace(r"(\d{1,3})", r"\d+", 1) if at == 2 else pattern
    rule = long_rule(rule_for(column, {"extract": one}))
    if any(not re.search(pattern, text) for text in column.texts):
        start = "[(]" if pattern is _IN_BRACKETS else ""
        rule = {"when": f"search({column.operand}, '{start}[0-9]+ ?{_DASH} ?[0-9]')"} | rule
    fit = 3 if pattern is _IN_BRACKETS else 1.6 if role.name.endswith("score") else 1
    return EvaluatedRule(
        rule, values, fit, f"scores such as {codes.listed(with_digits[:1])}", splits_sides=True
    )


def _whole_within(
    low: int, high: int, fit: float = 0.5, *, zero_is_null: bool = False
) -> ColumnReader:
    def read(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
        steps: list[Any] = []
        grouped = re.compile(r"[0-9]{1,3}([., \xa0'][0-9]{3})+").fullmatch
        if any(map(grouped, column.texts)):
            steps.append({"replace": {"pattern": r"\D"}})
        numbers = {
            text: whole(re.sub(r"\D", "", text) if steps else text)
            for text in column.texts
            if is_whole(text) or grouped(text)
        }
        if len(numbers) < len(column.texts) or not all(low <= n <= high for n in numbers.values()):
            return None
        if zero_is_null and 0 in numbers.values():
            steps.append({"null_if": 0})
            numbers = {text: number for text, number in numbers.items() if number}
        return EvaluatedRule(
            rule_for(column, *steps), converted(column, numbers.get), fit, "numbers"
        )

    return read


def read_year(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    year = re.compile(r"(?<![0-9])(?:18|19|20)[0-9]{2}(?![0-9])").search
    if share(column.texts, re.compile(r"(18|19|20)[0-9]{2}").fullmatch) == 1:
        return EvaluatedRule(
            rule_for(column), converted(column, lambda t: year(t) and int(t)), 1, "years"
        )
    if share(column.texts, re.compile(r"[0-9]{2}[/-][0-9]{2}").fullmatch) == 1:
        rule = rule_for(column, {"replace": {"pattern": r"^(\d\d).*", "with": r"20\1"}})
        return EvaluatedRule(rule, converted(column, lambda t: 2000 + int(t[:2])), 0, "seasons")
    if share(column.texts, year) < 0.9:
        return None
    rule = long_rule(rule_for(column, {"extract": r"(?:18|19|20)\d\d"}))
    if "season" not in column.words:
        rule = {"when": f"search({column.operand}, '(18|19|20)[0-9][0-9]')"} | rule
    values = converted(column, lambda text: (found := year(text)) and int(found[0]))
    return EvaluatedRule(rule, values, 0.6, "names that hold a year")


def read_minute(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    parts = {text: _MINUTE.fullmatch(text.strip()) for text in column.texts}
    minutes = {text: int(found[1]) for text, found in parts.items() if found}
    steps: list[Any] = [] if all(text.isdigit() for text in minutes) else ["match_minute"]
    if share(column.texts, re.compile(r"[0-9]{1,3}:[0-9]{2}").fullmatch) == 1:
        minutes = {text: int(text.partition(":")[0]) for text in column.texts}
        steps = [{"extract": r"^\d+"}] if "minute" in column.words else []
        minutes = minutes if steps else {}
    if not minutes or len(minutes) < 0.8 * len(parts) or max(minutes.values()) > 135:
        return None
    rule = rule_for(column, *steps)
    if len(minutes) < len(parts):
        test = f"match({column.operand}, '[0-9]+[^0-9 ]?( ?[+] ?[0-9]+.?)?')"
        is_text = isinstance(column.filled[0], str)
        rule = {"when": test if is_text else f"{column.operand} >= 0"} | long_rule(rule)
    fit = 2.5 if "match_minute" in steps else 0.6 if max(minutes.values()) > 15 else -0.6
    # A clock shows 6:18 in the seventh minute, so a stated minute is better.
    fit -= 0.9 * (":" in column.texts[0])
    return EvaluatedRule(rule, converted(column, minutes.get), fit, "match minutes")


def added_minutes(column: Column) -> list[int | None]:
    return converted(column, lambda t: (m := _MINUTE.fullmatch(t)) and (int(m[2] or 0) or None))


def read_formation(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    def lines(text: str) -> list[str]:
        found = re.match(r"[1-6](-?[1-6]){2,4}(?![0-9])", text)
        digits = re.findall("[0-9]", found[0]) if found else []
        return digits if sum(map(int, digits)) in (10, 11) else []

    if share(column.texts, lines) < 0.8:
        return None
    steps: list[Any] = []
    if any("-".join(lines(text)) != text for text in column.texts):
        steps = [{"extract": r"^[\d-]+"}, {"replace": {"pattern": r"(\d)\B", "with": r"\1-"}}]
    values = converted(column, lambda text: "-".join(lines(text)) or None)
    return EvaluatedRule(
        rule_for(column, *steps), values, 1.5 if "-" in column.texts[0] else 0, "formations"
    )


def number(text: str) -> Decimal | None:
    found = plain_number(text.removesuffix("%"))
    return found if found is not None and found.adjusted() < 20 else None


def read_decimal(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    marked = {str(v): v.number for v in column.filled if isinstance(v, NumberText)}
    steps: list[Any] = []
    if any(text.endswith("%") for text in column.texts):
        steps.append({"replace": {"pattern": " ?%$"}})
    comma = re.compile(r"-?[0-9.]*[0-9],[0-9]+%?").fullmatch
    if has_comma := not marked and any(map(comma, column.texts)):
        steps.append({"decimal_mark": ","})

    def read(text: str) -> Decimal | None:
        return number(str(marked.get(text, ""))) or number(
            text.replace(".", "").replace(",", ".") if has_comma else text
        )

    if share(column.texts, lambda text: read(text) is not None) < 0.8:
        return None
    return EvaluatedRule(rule_for(column, *steps), converted(column, read), 0.5, "numbers")


def read_price(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    if share(column.texts, re.compile(r"[0-9]+/[1-9][0-9]*|[Ee]v\w+").fullmatch) == 1:
        rule = rule_for(column, {"odds": "fractional"})
        return EvaluatedRule(rule, converted(column, str), 0, "fractional odds")
    reading = read_decimal(column, role, draft)
    prices = [value for value in reading.values if value] if reading else []
    if not reading or not prices or column.texts[0].endswith("%"):
        return None
    if all(abs(price) >= 100 for price in prices) and "id" not in column.words:
        return EvaluatedRule(
            rule_for(column, {"odds": "american"}), reading.values, 0, "American odds"
        )
    reading.fit, reading.why = 0.5 + any(price % 1 for price in prices), "decimal odds"
    return reading if sum(price >= 1 for price in prices) >= 0.95 * len(prices) else None


def read_line(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    reading = read_decimal(column, role, draft)
    if not reading or any(value * 4 % 1 for value in reading.values if value and abs(value) < 999):
        return None
    reading.rule = rule_for(column, *long_rule(reading.rule).get("steps", []), {"as": "decimal"})
    return reading


def read_outcome(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    reading = codes.read_open_code(column, role, draft)
    sides = codes.sides_named(column, [draft.parent_values(f"{s}_team_name") for s in SIDES])
    known = draft.parent.choices if draft.parent else {}
    if reading and any(sides) and all(f"{side}_team_name" in known for side in SIDES):
        named = codes.by_side(
            lambda side: f"{column.operand} == $parent.{side}_team_name", lambda s: {"value": s}
        )
        reading.rule = {"first": [*named["first"], reading.rule]}
        reading.values = [side or old for side, old in zip(sides, reading.values, strict=True)]
        reading.fit, reading.why, reading.doubt = 3, "the teams' names and known outcomes", None
    return reading


READERS: dict[str, ColumnReader] = {
    "text": read_text,
    "id": read_id,
    "key": read_key,
    "name": read_name,
    "title": read_title,
    "group": read_group,
    "round": read_round,
    "team": read_team,
    "score": read_score,
    "kicks": read_score,
    "year": read_year,
    "minute": read_minute,
    "added": _whole_within(0, 30, zero_is_null=True),
    "crowd": _whole_within(0, 250_000, zero_is_null=True),
    "jersey": _whole_within(0, 199, zero_is_null=True),
    "ordinal": _whole_within(0, 999, zero_is_null=True),
    "count": _whole_within(-99, 999),
    "integer": _whole_within(-(2**63), 2**63),
    "decimal": read_decimal,
    "price": read_price,
    "line": read_line,
    "outcome": read_outcome,
    "formation": read_formation,
    "day": datetimes.read_date,
    "moment": datetimes.read_timestamp,
    "code": codes.read_code,
    "open_code": codes.read_open_code,
    "statistic": codes.read_open_code,
    "boolean": codes.read_boolean,
    "starter": codes.read_starter,
    "team_reference": codes.read_team_reference,
    "incident": read_event_type,
}
