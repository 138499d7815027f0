"""Evidence from how a match's values relate: a half-time score is at most the final one."""

from typing import Any

from matchwire.suggest.columns import Column
from matchwire.suggest.drafts import Draft, EvaluatedRule, converted
from matchwire.suggest.roles import FieldRole
from matchwire.suggest.shapes import agreement, looks_like_goals, whole, whole_numbers
from matchwire.suggest.sides import SIDES

NOT_STARTED = ("scheduled", "postponed", "cancelled")


def relation_evidence(
    reading: EvaluatedRule, role: FieldRole, column: Column, draft: Draft
) -> tuple[float, str]:
    if role.is_custom or draft.parent:
        return 0, ""
    name = role.name.removeprefix(f"{role.side}_")
    if name == "score" and _is_counted(reading, role, column, draft):
        return 4, "the listed goals add up to it"
    if name == "score":
        return _as_final(reading, column, draft)
    if name == "score_halftime":
        is_named = bool({"halftime", "period"} & set(column.words)) or reading.fit >= 3
        return _as_part(reading, draft.values(f"{role.side}_score"), must_show=not is_named)
    if name == "score_regular":
        pairs = _pairs(reading.values, draft.values(f"{role.side}_score"))
        return (-6 if sum(a > b for a, b in pairs) > 0.05 * len(pairs) else 0), ""
    if name == "team_id":
        fit, why = _names_one_team(reading, draft.values(f"{role.side}_team_name"))
        named = draft.choices.get(f"{role.side}_team_name")
        is_beside = named and named.column and named.column.names[:-1] == column.names[:-1]
        return fit + 0.3 * bool(is_beside), why
    if name == "status":
        scores = zip(reading.values, draft.values("home_score"), strict=True)
        early = sum(status in NOT_STARTED and bool(goals) for status, goals in scores)
        # One provider's coarser code calls a postponed match over.
        finer = 0.6 * bool({"postponed", "cancelled", "abandoned"} & set(reading.values))
        return (-5 if early > 0.1 * len(reading.values) else finer), ""
    if name == "winner":
        equal, count = agreement(reading.values, winners(draft))
        if count:
            return (1.5, "it agrees with the scores") if equal >= 0.85 else (-8, "")
    return 0, ""


def _is_counted(reading: EvaluatedRule, role: FieldRole, column: Column, draft: Draft) -> bool:
    """Both sides must agree, since one small number often does so by chance."""
    at = SIDES.index(role.side or "home")
    sides = {at: reading.values}
    if column.counterpart and whole_numbers(column.counterpart):
        sides[1 - at] = converted(column.counterpart, whole)
    return bool(draft.goal_counts) and all(
        values[row] == score[side]
        for side, values in sides.items()
        for row, score in draft.goal_counts.items()
    )


def winners(draft: Draft) -> list[str | None]:
    """By the scores, whether or not the match is over."""

    def leader(home: int | None, away: int | None) -> str | None:
        if home is None or away is None:
            return None
        return "home" if home > away else "away" if home < away else "draw"

    by_goals = map(leader, draft.values("home_score"), draft.values("away_score"))
    by_kicks = map(leader, draft.values("home_score_shootout"), draft.values("away_score_shootout"))
    return [
        kicks if kicks in ("home", "away") else goals
        for goals, kicks in zip(by_goals, by_kicks, strict=True)
    ]


def _pairs(parts: list[Any], wholes: list[Any]) -> list[tuple[int, int]]:
    return [(a, b) for a, b in zip(parts, wholes, strict=True) if a is not None and b is not None]


def _is_about_half(pairs: list[tuple[int, int]]) -> bool:
    total = sum(b for _, b in pairs)
    fits = sum(a <= b for a, b in pairs) >= 0.99 * len(pairs)
    return fits and total >= 8 and 0.2 <= sum(a for a, _ in pairs) / total <= 0.75


def _as_part(reading: EvaluatedRule, finals: list[Any], *, must_show: bool) -> tuple[float, str]:
    """`must_show` is for a half-time score whose name does not say so."""
    pairs = _pairs(reading.values, finals)
    if sum(a > b for a, b in pairs) > 0.05 * len(pairs):
        return -6, ""
    if _is_about_half(pairs):
        return 2.2, "it is never above the final score"
    return (-3 if must_show else 0), ""


def _is_unqualified(column: Column) -> bool:
    return not {"aggregate", "shootout", "penalty", "extratime"} & set(column.words)


def _as_final(reading: EvaluatedRule, column: Column, draft: Draft) -> tuple[float, str]:
    has_half = False
    for other in draft.columns if column.side else ():
        if other.side != column.side or other is column or not whole_numbers(other):
            continue
        pairs = _pairs(reading.values, converted(other, whole))
        if looks_like_goals(other) and _is_unqualified(other):
            if _is_about_half(pairs):
                return -1.5, ""
            has_half |= len(pairs) >= 20 and _is_about_half([(b, a) for a, b in pairs])
        is_peer = other.names[-1:] == column.names[-1:] and "score" in other.words
        is_less = all(a <= b for a, b in pairs) and any(a < b for a, b in pairs)
        if is_peer and is_less and _is_unqualified(other):
            return -0.5, ""
    filled = sum(value is not None for value in reading.values)
    fit = 0.8 * filled / len(reading.values) - 0.6
    if has_half and looks_like_goals(column) and _is_unqualified(column):
        return fit + 1.5, "another column is never above it, as a half-time score would be"
    return fit, ""


def _names_one_team(reading: EvaluatedRule, names: list[Any]) -> tuple[float, str]:
    pairs = set(_pairs(reading.values, names))
    if len(pairs) < 4:
        return 0, ""
    if len(pairs) > 1.1 * min(len({a for a, _ in pairs}), len({b for _, b in pairs})):
        return -6, ""
    return 0.5, "each goes with one team's name"
