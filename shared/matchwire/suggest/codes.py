"""Lookups from a provider's codes to the standard's."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from matchwire.suggest.columns import Column, as_text
from matchwire.suggest.drafts import Draft, EvaluatedRule, converted, rule_for
from matchwire.suggest.roles import FieldRole
from matchwire.suggest.shapes import share
from matchwire.suggest.sides import SIDES, side_of
from matchwire.suggest.trees import literal
from matchwire.suggest.vocabulary import fold, phrases, tokens

MAX_CODES = 60
_CLOCK_STATUS = {"[0-9]{1,2}:[0-9]{2}": "scheduled", "[0-9]{1,3}([+][0-9]*)?.?": "live"}
_BY_NUMBER = {
    "period": {"1": "first_half", "2": "second_half", "3": "first_half_extratime"}
    | {"4": "second_half_extratime", "5": "shootout"},
    "winner": {"1": "home", "2": "away", "0": "draw", "3": "draw"},
}
_TABLES = {"name": "statistic"}
_FLAGS = {"true": True, "false": False, "1": True, "0": False, "yes": True, "no": False}
_MORE_FLAGS = {"y": True, "n": False, "t": True, "f": False, "si": True, "sim": True, "oui": True}
_MORE_FLAGS |= {"ja": True, "nao": False, "non": False, "nein": False, "nee": False}


def meaning(text: str, role: FieldRole, draft: Draft, *, whole: bool = False) -> str | None:
    """A code's standard value: by old rules, the standard's own word, others' rules, synonyms."""
    context, folded = draft.context, fold(text)
    allowed = role.field.values
    own = {fold(value): value for value in allowed or ()}
    table = context.vocabulary.codes.get(_TABLES.get(role.name, role.name), {})
    found = [context.previous.code(role.target, text, allowed), own.get(folded)]
    if not folded.isdigit():
        found.append(context.ranker.code(role.target, text, allowed))
    found += [table.get(folded), table.get(folded.removesuffix("s")), table.get(folded + "s")]
    found.append(_by_words(table).get(_key_words(text)) if role.kind == "statistic" else None)
    if not whole:
        parts = [part for part in phrases(tokens(text)) if len(part) > 3]
        negated = {"not", "no", "non", "nao", "nicht", "niet"} & set(tokens(text))
        found += [] if negated else [own.get(part) or table.get(part) for part in parts]
    return next((one for one in found if one and (not allowed or one in allowed)), None)


def _key_words(text: str) -> frozenset[str]:
    return frozenset(token.removesuffix("s") for token in tokens(text)) - {"total", "pct", "num"}


def _by_words(table: Mapping[str, str]) -> dict[frozenset[str], str]:
    """Finds `passes_accurate` from `accuratePasses`."""
    return _standard_names(frozenset(table.values()))


@cache
def _standard_names(names: frozenset[str]) -> dict[frozenset[str], str]:
    return {_key_words(name): name for name in sorted(names)}


def looked_up(
    column: Column, name: str, meant: dict[str, Any], fit: float, **settings: Any
) -> EvaluatedRule:
    """A reading through a lookup. A code that means nothing yet stands in it with null."""
    values = converted(column, meant.get)
    unknown = [code for code, value in meant.items() if value is None]
    doubt = f"say in the lookup what {listed(unknown)} means" if unknown else None
    known = [code for code in meant if code not in unknown]
    why = f"known codes such as {listed(known)}" if known else "codes"
    lookups = {name: {"values": meant} | settings}
    return EvaluatedRule(rule_for(column, {"lookup": name}), values, fit, why, doubt, lookups)


def listed(texts: list[str]) -> str:
    return ", ".join(f'"{text[:30]}"' for text in texts[:3]) + ("..." if texts[3:] else "")


def read_code(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    if role.name == "status" and "finished" in column.leaf and flags(column):
        return _status_by_flags(column, draft)
    if role.name == "winner" and not role.is_custom and (named := _winner_by_team(column, draft)):
        return named
    meant = {text: meaning(text, role, draft) for text in column.texts[: MAX_CODES * 3]}
    clocks = _clock_statuses(meant) if role.name == "status" else {}
    meant = {
        text: value
        for text, value in meant.items()
        if not any(re.fullmatch(pattern, text) for pattern in clocks)
    }
    if len(meant) > MAX_CODES:
        return None
    by_number = role.name in column.leaf and _BY_NUMBER.get(role.name)
    if by_number:
        meant = {text: value or by_number.get(text) for text, value in meant.items()}
    reading = looked_up(column, role.name, meant, 0)
    if clocks:
        tests = [{"when": f"match({column.operand}, '{p}')", "value": v} for p, v in clocks.items()]
        reading.rule = {"first": [*tests, reading.rule]}
        by_clock = converted(column, lambda text: _first_match(clocks, text))
        reading.values = [a or b for a, b in zip(reading.values, by_clock, strict=True)]
    known = sum(value is not None for value in reading.values) / len(column.filled)
    is_telling = share(list(meant), lambda text: len(text) > 1) > 0.5
    reading.fit = -8 + 8 * min(1, known / 0.8) + (1.8 * known if is_telling else 0)
    if all(text == value for text, value in meant.items()) and not clocks:
        reading.rule, reading.lookups = rule_for(column), {}
    return reading


def _first_match(patterns: dict[str, str], text: str) -> str | None:
    return next((value for one, value in patterns.items() if re.fullmatch(one, text)), None)


def _clock_statuses(meant: dict[str, str | None]) -> dict[str, str]:
    """Live scores often show the kick-off before a match and the minute during it."""
    unknown = [text for text, value in meant.items() if value is None]
    if any(meant.values()) and any(_first_match(_CLOCK_STATUS, text) for text in unknown):
        return _CLOCK_STATUS
    return {}


def flags(column: Column) -> list[bool | None] | None:
    if column.texts and all(text.lower() in _FLAGS for text in column.texts):
        return converted(column, lambda text: _FLAGS[text.lower()])
    return None


def is_set(column: Column) -> str:
    """The condition that a flag is true."""
    example = column.filled[0]
    if isinstance(example, bool):
        return f"{column.operand} == true"
    if not isinstance(example, str):
        return f"{column.operand} == 1"
    return f"match({column.operand}, '[Tt]rue|TRUE|1|[Yy]es|YES')"


def read_boolean(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    if values := flags(column):
        return EvaluatedRule(rule_for(column), values, 0.5, "true or false")
    meant = {text: (_FLAGS | _MORE_FLAGS).get(fold(text)) for text in column.texts}
    return None if None in meant.values() else looked_up(column, role.name, meant, 0.3)


def read_starter(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    if values := flags(column):
        if "bench" not in column.leaf:
            is_named = {"starter", "start"} & set(column.leaf)
            return (
                EvaluatedRule(rule_for(column), values, 0.5, "true or false") if is_named else None
            )
        rule = {"first": [{"when": is_set(column), "value": False}, {"value": True}]}
        return EvaluatedRule(rule, [not value for value in values], 0.5, "a flag on substitutes")
    meant = {text: _FLAGS.get(meaning(text, role, draft) or "") for text in column.texts[:9]}
    if None not in meant.values():
        return looked_up(column, role.name, meant, 2)
    teams = list(zip(draft.owners, draft.values("team_id"), strict=True))
    counts = Counter(zip(teams, map(as_text, column.values), strict=True))
    eleven = [text for text in meant if all(counts[team, text] == 11 for team in set(teams))]
    if len(meant) != 2 or len(eleven) != 1:
        return None
    reading = looked_up(column, role.name, {text: text in eleven for text in meant}, 3.5)
    reading.why = f"{listed(eleven)} for eleven players of each team"
    return reading


def read_open_code(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    """For a field that keeps the provider's own word where the standard has none."""
    meant = {text: meaning(text, role, draft, whole=True) for text in column.texts[:500]}
    known = {text: value for text, value in meant.items() if value}
    if role.kind == "statistic":
        known = without_clashes(known)
    values = converted(column, lambda text: known.get(text, text))
    if not known:
        return EvaluatedRule(
            rule_for(column), values, 0, doubt="none of its values is a standard name"
        )
    name = _TABLES.get(role.name, role.name)
    reading = looked_up(column, name, known, 1 + len(known) / len(meant), on_miss="keep")
    reading.values = values
    return reading


def without_clashes(meant: dict[str, str]) -> dict[str, str]:
    """Two figures under one name would be one record, so the first keeps it."""
    first = {name: text for text, name in reversed(meant.items())}
    first |= {name: text for text, name in meant.items() if text == name}
    return {text: name for text, name in meant.items() if first[name] == text}


def _status_by_flags(column: Column, draft: Draft) -> EvaluatedRule:
    started = next((c for c in draft.columns if c.leaf == ("start",) and flags(c)), None)
    tests = [(column, "finished"), *([(started, "live")] if started else [])]
    options = [{"when": is_set(flag), "value": value} for flag, value in tests]
    values = ["scheduled"] * len(column.values)
    for flag, value in reversed(tests):
        values = [value if on else old for on, old in zip(flags(flag) or (), values, strict=True)]
    doubt = None if started else "it cannot tell a live match from one that has not started"
    rule = {"first": [*options, {"value": "scheduled"}]}
    return EvaluatedRule(rule, values, 0, "a flag", doubt, is_from_flags=True)


def by_side(test: Callable[[str], str], result: Callable[[str], dict[str, Any]]) -> dict[str, Any]:
    return {"first": [{"when": test(side)} | result(side) for side in SIDES]}


def sides_named(column: Column, teams: list[list[Any]]) -> list[str | None]:
    """For each row, the side whose id or name the column holds."""
    return [
        next((s for s, team in zip(SIDES, pair, strict=True) if team == as_text(value)), None)
        for value, *pair in zip(column.values, *teams, strict=True)
    ]


def _winner_by_team(column: Column, draft: Draft) -> EvaluatedRule | None:
    if "winner" not in column.leaf or not all(isinstance(v, str) for v in column.filled):
        return None
    values = sides_named(column, [draft.values(f"{side}_team_name") for side in SIDES])
    if sum(map(bool, values)) < 0.5 * len(column.filled):
        return None
    rule = by_side(lambda s: f"{column.operand} == $record.{s}_team_name", lambda s: {"value": s})
    return EvaluatedRule(rule, values, 1, "the name of one of the teams")


def read_team_reference(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    """An item's team, given by its id, its name, a word for its side or a flag."""
    known = draft.parent.choices if draft.parent else {}
    if not all(f"{side}_team_id" in known for side in SIDES):
        is_named = {"team", "id"} <= set(column.words)
        return (
            EvaluatedRule(rule_for(column), converted(column, str), 0.5, "ids")
            if is_named
            else None
        )
    ids = [draft.parent_values(f"{side}_team_id") for side in SIDES]

    def reading(rule: Any, sides: list[str | None], fit: float, why: str) -> EvaluatedRule:
        values = [side and ids[SIDES.index(side)][row] for row, side in enumerate(sides)]
        return EvaluatedRule(rule, values, fit, why)

    def team(side: str) -> dict[str, Any]:
        return {"from": f"$parent.{side}_team_id"}

    most = 0.9 * len(column.filled)
    if sum(map(bool, sides := sides_named(column, ids))) >= most:
        return reading(rule_for(column), sides, 3.5, "the ids of the match's teams")
    names = [draft.parent_values(f"{side}_team_name") for side in SIDES]
    if sum(map(bool, sides := sides_named(column, names))) >= most:
        rule = by_side(lambda side: f"{column.operand} == $parent.{side}_team_name", team)
        return reading(rule, sides, 3, "the names of the match's teams")
    named = [word for word in column.leaf if word in SIDES]
    if len(named) == 1 and (on := flags(column)) and set(column.leaf) <= {*named, "team"}:
        other = SIDES[named[0] == "home"]
        sides = [None if flag is None else named[0] if flag else other for flag in on]
        options = [{"when": is_set(column)} | team(named[0])]
        options.append({"when": column.has_value} | team(other))
        return reading({"first": options}, sides, 6, "a flag for the side")
    words = draft.context.vocabulary.words
    meant = {text: side_of(set(words(text)), draft.axes) for text in column.texts[:4]}
    if any(len(words(text)) > 2 or re.search(r"[0-9]\D+[0-9]", text) for text in meant):
        return None
    if None in meant.values() or len(column.texts) > 2:
        return None
    if any(len(text) < 2 for text in meant) and not {"team", "role"} & set(column.leaf):
        return None
    options = [
        {"when": f"{column.operand} == {_constant(column, text)}"} | team(side or "")
        for text, side in meant.items()
    ]
    if len(options) == 1:
        other = SIDES[next(iter(meant.values())) == "home"]
        options.append({"when": column.has_value} | team(other))
    return reading({"first": options}, converted(column, meant.get), 3, "words for home and away")


def _constant(column: Column, text: str) -> str:
    return literal(next(value for value in column.filled if as_text(value) == text))
