"""Finishes the rules for an item of a built-in collection: its key, its team and the like."""

from dataclasses import replace
from typing import Any

from matchwire.suggest.derived import EXTRA_HALVES, HALVES, guard, period_by_minute
from matchwire.suggest.drafts import SURE, Choice, Draft, long_rule
from matchwire.suggest.incidents import type_by_list
from matchwire.suggest.readings import added_minutes
from matchwire.suggest.shapes import whole_numbers
from matchwire.suggest.sides import SIDES, side_of


def team_by_path(draft: Draft) -> None:
    """For a list that stands under one side, as `homeTeam.lineup` does."""
    side = side_of(draft.words, draft.axes)
    name = f"{side}_team_id"
    if side and draft.parent and name in draft.parent.choices:
        reason = f"the list stands under the {side} side"
        draft.derive("team_id", f"$parent.{name}", draft.parent_values(name), reason)


def id_by_name(draft: Draft, person: str) -> None:
    key, name = f"{person}_id", f"{person}_name"
    if name not in draft.choices or key not in draft.roles:
        return
    names = draft.values(name)
    if not (own := draft.choices.get(key)):
        draft.derive(key, f"$record.{name}", names, "there is no id, so the name is the id", name)
        return
    values = [a or b for a, b in zip(own.reading.values, names, strict=True)]
    if values != own.reading.values:
        rule = {"first": [own.reading.rule, f"$record.{name}"]}
        own.reading = replace(own.reading, rule=rule, values=values)


def complete_event(draft: Draft) -> None:
    if "type" not in draft.choices and (reading := type_by_list(draft)):
        draft.choices["type"] = Choice(reading, SURE, ["the list's name and its flags tell it"])
    team_by_path(draft)
    if "team_id" not in draft.choices:
        _team_by_running_score(draft)
    id_by_name(draft, "player")
    id_by_name(draft, "related_player")
    _minutes(draft)
    if "event_id" not in draft.choices:
        parts = [n for n in ("type", "team_id", "player_id", "minute") if n in draft.choices]
        rule = {"key": [f"$record.{name}" for name in parts], "numbered": True}
        reason = f"there is no id, so one is built from {', '.join(parts)}"
        draft.derive("event_id", rule, [None] * len(draft.nodes), reason, "type")


def _minutes(draft: Draft) -> None:
    minute = draft.choices.get("minute")
    if not minute:
        return
    rule = long_rule(minute.reading.rule)
    if (
        "extra_minute" not in draft.choices
        and minute.column
        and "match_minute" in rule.get("steps", ())
    ):
        steps = ["added_minutes" if step == "match_minute" else step for step in rule["steps"]]
        reason = "it is the part after the plus in the minute"
        draft.derive(
            "extra_minute", rule | {"steps": steps}, added_minutes(minute.column), reason, "minute"
        )
    in_play = [not str(kind).startswith("shootout") for kind in draft.values("type")]
    if not all(in_play):
        guard(draft, "minute", "!search($record.type, 'shootout')", in_play)
    if "period" not in draft.choices:
        is_long = any(value > 105 for value in minute.reading.values if value)
        apart = any(draft.values("extra_minute"))
        period_by_minute(
            draft, HALVES + EXTRA_HALVES if is_long or apart else [HALVES[0], (105, HALVES[1][1])]
        )
        if not all(in_play) and (period := draft.choices.get("period")):
            kick = {"when": "search($record.type, 'shootout')", "value": "shootout"}
            long_rule(period.reading.rule)["first"].insert(0, kick)


def _team_by_running_score(draft: Draft) -> None:
    """A goal that states only the score after it belongs to the side whose count rose."""
    counts: dict[str | None, Any] = {
        side_of(set(column.words), draft.axes): column
        for column in draft.columns
        if {"score", "goal"} & set(column.leaf)
        and whole_numbers(column)
        and column.path[0] not in "^$"
    }
    if (
        not all(side in counts for side in SIDES)
        or "home_team_id" not in (draft.parent or draft).choices
    ):
        return
    draft.settings["order_by"] = [{"sum": [counts[side].path for side in SIDES]}]
    options = []
    for side in SIDES:
        now = counts[side].operand
        rose = f"{now} > $previous{now[1:]} || !$previous && {now} > 0"
        options.append({"when": rose, "from": f"$parent.{side}_team_id"})
    reason = "it is the side whose count rose"
    doubt = "that holds only while no goal is missing from the list"
    draft.derive("team_id", {"first": options}, [None] * len(draft.nodes), reason, doubt=doubt)


def complete_lineup(draft: Draft) -> None:
    team_by_path(draft)
    id_by_name(draft, "player")
    if "is_starter" in draft.choices:
        return
    own = draft.context.vocabulary.meanings(draft.names[-2:])
    most = max(
        list(zip(draft.owners, draft.values("team_id"), strict=True)).count(key)
        for key in set(zip(draft.owners, draft.values("team_id"), strict=True))
    )
    if own & {"bench", "substitution"}:
        draft.derive("is_starter", {"value": False}, [False] * len(draft.nodes), "it is the bench")
    elif own & {"starter", "start"} or most == 11:
        draft.derive(
            "is_starter", {"value": True}, [True] * len(draft.nodes), "it lists the starters"
        )


def complete_standing(draft: Draft) -> None:
    id_by_name(draft, "team")
