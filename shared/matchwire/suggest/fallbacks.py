"""Fallbacks for a match's teams and day, where no one column gives them."""

from datetime import date
from typing import Any

from matchwire.suggest.columns import Column
from matchwire.suggest.drafts import Draft, converted, rule_for
from matchwire.suggest.shapes import looks_like_names, whole, whole_numbers
from matchwire.suggest.sides import SIDES
from matchwire.suggest.trees import literal


def find_fallbacks(draft: Draft) -> None:
    for find in (_team_and_opponent, _ids_as_names):
        if not all(f"{side}_team_name" in draft.choices for side in SIDES):
            find(draft)
    if "kickoff_date" not in draft.choices and "kickoff_time" not in draft.choices:
        _day_in_parts(draft)


def _meaning(draft: Draft, *words: str) -> Column | None:
    return next(
        (c for c in draft.columns if set(c.leaf) - {"name"} == set(words) and c.filled), None
    )


def _team_and_opponent(draft: Draft) -> None:
    """A row from one team's point of view, with a flag that says where it played."""
    words = draft.context.vocabulary.words
    team, opponent = _meaning(draft, "team"), _meaning(draft, "away")
    if not (team and opponent and looks_like_names(team) and looks_like_names(opponent)):
        return
    for flag in draft.columns:
        away = [text for text in flag.texts[:3] if words(text) in (("away",), ("?a",))]
        if away and len(flag.texts) <= 3 and flag is not opponent:
            break
    else:
        return
    pairs = {"team_name": (team, opponent)}
    scored, conceded = _meaning(draft, "goal", "for"), _meaning(draft, "goal", "against")
    if scored and conceded and whole_numbers(scored) and whole_numbers(conceded):
        pairs["score"] = (scored, conceded)
    is_away = f"{flag.operand} == {literal(away[0])}"
    for name, pair in pairs.items():
        for side, (usual, other) in zip(SIDES, (pair, pair[::-1]), strict=True):
            read: Any = whole if name == "score" else str
            rows = zip(flag.values, converted(usual, read), converted(other, read), strict=True)
            values = [turned if where == away[0] else own for where, own, turned in rows]
            rule = {"first": [{"when": is_away, "first": [rule_for(other)]}, rule_for(usual)]}
            draft.derive(f"{side}_{name}", rule, values, f"{flag.path} says which side is at home")
    for name in [name for name, choice in draft.choices.items() if choice.column is flag]:
        del draft.choices[name]


def _ids_as_names(draft: Draft) -> None:
    """A match cannot be stored without names."""
    for side in SIDES:
        if (key := f"{side}_team_id") in draft.choices and f"{side}_team_name" not in draft.choices:
            draft.notes = ["The samples name no teams, so their ids stand in for the names."]
            reason, doubt = "the id stands in", "the samples name no teams; add a lookup of names"
            draft.derive(
                f"{side}_team_name", f"$record.{key}", draft.values(key), reason, doubt=doubt
            )


def _day_in_parts(draft: Draft) -> None:
    parts = [
        c for word in ("year", "month", "date") if (c := _meaning(draft, word)) and whole_numbers(c)
    ]
    if len(parts) < 3:
        return
    try:
        rows = zip(*(converted(part, whole) for part in parts), strict=True)
        days = [date(*row) if all(row) else None for row in rows]
    except (ValueError, OverflowError):
        return
    steps = [{"date": {"format": "%Y %m %d"}}]
    rule = {"join": [part.path for part in parts], "steps": steps}
    draft.derive("kickoff_date", rule, days, "the year, month and day stand apart")
