"""A team's whole name, where the best column holds only its nickname."""

from dataclasses import replace

from matchwire.suggest.columns import Column
from matchwire.suggest.drafts import Draft, ScoredRule, rule_for
from matchwire.suggest.shapes import looks_like_names
from matchwire.suggest.sides import SIDES

_PLACES = frozenset({"city", "location", "market"})
_MOST = 0.9


def complete_team_names(draft: Draft) -> None:
    chosen = [draft.choices.get(f"{side}_team_name") for side in SIDES]
    names = [name for choice in chosen if choice for name in choice.reading.values if name]
    # A club's seat is no part of its name, but Chicago is one of the Bears'.
    if not names or sum(name.endswith("s") for name in names) < 0.5 * len(names):
        return
    for choice in filter(None, chosen):
        if choice.column and not choice.reading.splits_sides:
            _complete(choice, choice.column, draft)


def _complete(choice: ScoredRule, own: Column, draft: Draft) -> None:
    beside = [
        column
        for column in draft.columns
        if column.side == own.side
        and len(column.filled) >= _MOST * len(own.filled)
        and len(column.names) == len(own.names)
        and column.names[:-2] == own.names[:-2]
        and column is not own
        and looks_like_names(column)
    ]
    for column in beside:
        pairs = [(a, b) for a, b in zip(column.values, own.values, strict=True) if a and b]
        if "name" in column.words and _mostly([str(a).endswith(f" {b}") for a, b in pairs]):
            choice.reading = replace(choice.reading, rule=rule_for(column), values=column.values)
            choice.reasons.append(f"it has the place before the {own.names[-1]}")
            choice.column = column
            return
        if "name" in column.words and _mostly([str(b).endswith(f" {a}") for a, b in pairs]):
            return
    for column in beside:
        pairs = [(a, b) for a, b in zip(column.values, own.values, strict=True) if a and b]
        is_place = _PLACES & set(column.words) and "venue" not in column.words
        if is_place and _mostly([str(a) not in str(b) for a, b in pairs]):
            rule = {"join": [rule_for(column), choice.reading.rule]}
            rows = zip(column.values, choice.reading.values, strict=True)
            values = [" ".join(map(str, filter(None, row))) or None for row in rows]
            choice.reading = replace(choice.reading, rule=rule, values=values)
            choice.reasons.append("it is a nickname, so the place goes before it")
            return


def _mostly(tests: list[bool]) -> bool:
    return bool(tests) and sum(tests) >= _MOST * len(tests)
