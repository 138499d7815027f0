"""Finishes the rules for an item of a standard collection: its key, its team and the like."""

from collections import Counter
from dataclasses import replace
from itertools import compress, permutations
from typing import Any

from matchwire.suggest.codes import looked_up
from matchwire.suggest.derived import EXTRA_HALVES, HALVES, period_by_minute
from matchwire.suggest.drafts import (
    SURE,
    Draft,
    EvaluatedRule,
    ScoredRule,
    add_condition,
    converted,
    long_rule,
    rule_for,
)
from matchwire.suggest.event_types import type_by_list, unknown_codes
from matchwire.suggest.readings import added_minutes, read_id
from matchwire.suggest.shapes import looks_like_names, whole, whole_numbers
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
        draft.choices["type"] = ScoredRule(reading, SURE, ["the list's name and its flags tell it"])
    if "type" not in draft.choices and "event" in draft.words:
        _type_unknown(draft)
    team_by_path(draft)
    for find_team in (_team_by_filled_side, _team_by_running_score):
        known = draft.parent.choices if draft.parent else {}
        if "team_id" not in draft.choices and all(f"{side}_team_id" in known for side in SIDES):
            find_team(draft)
    _id_beside_name(draft)
    id_by_name(draft, "player")
    id_by_name(draft, "related_player")
    _minutes(draft)
    if "event_id" not in draft.choices:
        parts = [n for n in ("type", "team_id", "player_id", "minute") if n in draft.choices]
        rule = {"key": [f"$record.{name}" for name in parts], "numbered": True}
        reason = f"there is no id, so one is built from {', '.join(parts)}"
        draft.derive("event_id", rule, [None] * len(draft.nodes), reason, "type")


def _type_unknown(draft: Draft) -> None:
    """Numbers for the kinds of incident: each goes to review until a person names it."""
    for column in draft.columns:
        if set(column.words) - {"event", "id", "code"} == {"type"} and 0 < len(column.texts) <= 60:
            reading = looked_up(column, "event_type", {}, 0)
            doubt = unknown_codes(column.texts)
            draft.choices["type"] = ScoredRule(reading, 0, ["its name means type"], column, doubt)
            return


def _id_beside_name(draft: Draft) -> None:
    """`getterId` beside `getterName`, or a bare `id` beside a bare `name`, is that player's."""
    name = draft.choices.get("player_name")
    if (
        "player_id" in draft.choices
        or not name
        or not name.column
        or "name" not in name.column.words
    ):
        return
    wanted = tuple("id" if word == "name" else word for word in name.column.words)
    around = name.column.names[:-1]
    beside = (
        c
        for c in draft.columns
        if c.words == wanted or (around and c.names[:-1] == around and c.leaf == ("id",))
    )
    if own := next(beside, None):
        if (key := draft.choices.get("event_id")) and key.column is own:
            del draft.choices["event_id"]
        if reading := read_id(own, draft.roles["player_id"], draft):
            draft.choices["player_id"] = ScoredRule(
                reading, name.score, ["it stands beside the name"], own
            )


def _team_by_filled_side(draft: Draft) -> None:
    """Where an item has both `home_scorer` and `away_scorer`, and fills one."""
    named = {
        side: column
        for column in reversed(draft.columns)
        if (side := side_of(set(column.words), draft.axes[:1])) and looks_like_names(column)
    }
    rows = list(zip(*(converted(column, str) for column in named.values()), strict=True))
    if rows and sum(sum(map(bool, row)) == 1 for row in rows) >= 0.9 * len(rows):
        options = [
            {"when": f"search({column.operand}, '[^ ]')", "from": f"$parent.{side}_team_id"}
            for side, column in named.items()
        ]
        teams = {side: draft.parent_values(f"{side}_team_id") for side in named}
        values = [
            next((teams[side][at] for side, name in zip(named, row, strict=True) if name), None)
            for at, row in enumerate(rows)
        ]
        draft.derive("team_id", {"first": options}, values, "it is the side whose player is named")
        if "player_name" not in draft.choices:
            rule = {"first": [rule_for(column) for column in named.values()]}
            players = [next(filter(None, row), None) for row in rows]
            draft.derive("player_name", rule, players, "it is the one name that is given")


def check_substitutions(events: Draft, lineups: list[Draft]) -> None:
    """The standard's player comes on. Where the provider's is a starter, the two change places."""
    swapped = [kind == "substitution" for kind in events.values("type")]
    player = events.choices.get("player_id")
    if not any(swapped) or not player or "related_player_id" not in events.choices:
        return
    starters = {
        (owner, person)
        for draft in lineups
        for owner, person, starts in zip(
            draft.owners, draft.values("player_id"), draft.values("is_starter"), strict=True
        )
        if starts
    }
    rows = list(compress(zip(events.owners, player.reading.values, strict=True), swapped))
    if sum(row in starters for row in rows) <= len(rows) / 2:
        return
    # An id that is the name follows the name's rule.
    for part in ("id", "name") if player.column else ("name",):
        pair = [events.choices.get(f"{who}_{part}") for who in ("player", "related_player")]
        readings = [choice.reading for choice in pair if choice]
        for choice, own, other in (
            zip(pair, readings, readings[::-1], strict=False) if all(pair) else ()
        ):
            turned = {"when": "$record.type == 'substitution'", "first": [other.rule]}
            values = [
                b if swap else a
                for a, b, swap in zip(own.values, other.values, swapped, strict=True)
            ]
            if choice:
                choice.reading = replace(own, rule={"first": [turned, own.rule]}, values=values)
                choice.reasons.append(
                    "in a substitution the provider's player goes off, so the two change places"
                )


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
        add_condition(draft, "minute", "!search($record.type, 'shootout')", in_play)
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
        and column.operand == column.rooted
    }
    if not all(side in counts for side in SIDES):
        return
    draft.settings["order_by"] = [{"sum": [counts[side].path for side in SIDES]}]
    options = []
    for side in SIDES:
        now = counts[side].rooted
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
    sizes = Counter(zip(draft.owners, draft.values("team_id"), strict=True))
    starts = None
    if draft.words & {"bench", "substitution"}:
        starts = False
    elif draft.words & {"starter", "start"} or max(sizes.values()) == 11:
        starts = True
    if starts is not None:
        reason = "it lists the starters" if starts else "it lists the bench"
        draft.derive("is_starter", {"value": starts}, [starts] * len(draft.nodes), reason)


def complete_competitor(draft: Draft) -> None:
    id_by_name(draft, "competitor")


def complete_standing(draft: Draft) -> None:
    id_by_name(draft, "team")
    names = ("played", "won", "drawn", "lost", "points")
    if all(name in draft.choices for name in names) or len(draft.nodes) < 4:
        return
    counts = [c for c in draft.columns if whole_numbers(c) and len(c.filled) == len(c.values)][:25]
    numbers = {column: tuple(converted(column, whole)) for column in counts}
    by_numbers = {numbers[column]: column for column in reversed(counts)}
    for won, drawn, lost in permutations(counts, 3):
        rows = list(zip(numbers[won], numbers[drawn], numbers[lost], strict=True))
        played = by_numbers.get(tuple(map(sum, rows)))
        points = by_numbers.get(tuple(3 * w + d for w, d, _ in rows))
        if (
            played
            and points
            and len({won, drawn, lost, played, points}) == 5
            and len(set(rows)) > 2
        ):
            reason = "the table adds up so, at three points for a win"
            for name, column in zip(names, (played, won, drawn, lost, points), strict=True):
                reading = EvaluatedRule(rule_for(column), list(numbers[column]))
                draft.choices[name] = ScoredRule(reading, SURE + 1, [reason], column)
            return
