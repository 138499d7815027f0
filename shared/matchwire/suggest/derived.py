"""The rules of a match that follow from its other fields."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from itertools import compress
from typing import Any

from matchwire.suggest.codes import flags, is_set
from matchwire.suggest.counted_scores import count_scores
from matchwire.suggest.drafts import Draft, add_condition, converted, long_rule, rule_for
from matchwire.suggest.fallbacks import find_fallbacks
from matchwire.suggest.relations import winners
from matchwire.suggest.sides import SIDES
from matchwire.suggest.statuses import complete_status
from matchwire.suggest.team_names import complete_team_names
from matchwire.suggest.trees import literal

_KNOCKOUT = {"final", "?semi", "?knockout", "?playoff"}
_SEASON_IN_NAME = r" (19|20)\d\d([/-]\d+)?$"
HALVES = [(45, "first_half"), (90, "second_half")]
EXTRA_HALVES = [(105, "first_half_extratime"), (135, "second_half_extratime")]


def complete_match(draft: Draft) -> None:
    """For a root that is a match, or a match's odds."""
    for name in [name for name in draft.roles if name.startswith(("home_score", "home_team_id"))]:
        _drop_unless_paired(draft, name, name.replace("home", "away"))
    find_fallbacks(draft)
    _kickoff_date(draft)
    _undecided_time(draft)
    complete_team_names(draft)
    _team_ids(draft)
    if "home_score" in draft.roles:
        count_scores(draft)
    if "home_score" in draft.choices:
        _no_shootout(draft)
        _extra_time(draft)
        complete_status(draft)
        if "home_score_regular" in draft.roles:
            _regular_score(draft)
        _winner(draft)
    _clock(draft)
    _season(draft)
    _stage(draft)
    _competition(draft)
    _match_id(draft)
    for side in SIDES:
        draft.choices.pop(f"{side}_score_extratime", None)


def complete_field(draft: Draft) -> None:
    """For a root that is a race or a tournament."""
    _kickoff_date(draft)
    _competition(draft)


def _drop_unless_paired(draft: Draft, *names: str) -> None:
    if not all(name in draft.choices for name in names):
        for name in names:
            if lone := draft.choices.pop(name, None):
                draft.alternatives[name].insert(0, lone)


def _kickoff_date(draft: Draft) -> None:
    time, day = draft.choices.get("kickoff_time"), draft.choices.get("kickoff_date")
    if not time or "kickoff_date" not in draft.roles:
        return
    values = [
        (at.astimezone(UTC) if at.tzinfo else at).date() if isinstance(at, datetime) else on
        for at, on in zip(time.reading.values, draft.values("kickoff_date"), strict=True)
    ]
    rule: Any = "$record.kickoff_time"
    if day and "join" in long_rule(time.reading.rule):
        rule = {"first": [rule, day.reading.rule]}
    draft.derive("kickoff_date", rule, values, "it is the day of the kick-off", "kickoff_time")


def _undecided_time(draft: Draft) -> None:
    """A flag about the time, which only a few unplayed matches have, marks an invented one."""
    time = draft.choices.get("kickoff_time")
    for column in draft.columns if time else ():
        words = set(column.leaf)
        if not time or "time" not in words or not (on := flags(column)):
            continue
        rare = "undecided" in words or on.count(True) < len(on) / 2
        marked = [flag is rare for flag in on]
        if "undecided" not in words:
            scores = compress(draft.values("home_score"), marked)
            if not any(marked) or any(scores) or {"halftime", "extratime", "added"} & words:
                continue
            time.doubt = time.doubt or f"{column.path} is taken to say whether the time is decided"
        if day := draft.choices.get("kickoff_date"):
            either = {"first": [day.reading.rule, time.reading.rule]}
            day.reading = replace(day.reading, rule=either)
        condition = f"!({is_set(column)})" if rare else is_set(column)
        add_condition(draft, "kickoff_time", condition, [not mark for mark in marked])
        time.reasons.append("an undecided time is left out")
        return


def _team_ids(draft: Draft) -> None:
    for side in SIDES:
        name = f"{side}_team_name"
        if f"{side}_team_id" not in draft.choices and name in draft.choices:
            reason = "there is no id, so the name is the id"
            draft.derive(f"{side}_team_id", f"$record.{name}", draft.values(name), reason, name)


def _no_shootout(draft: Draft) -> None:
    """Some providers write 0-0 where there was none."""
    names = [f"{side}_score_shootout" for side in SIDES]
    pairs = list(zip(*map(draft.values, names), strict=True))
    columns = [choice.column for name in names if (choice := draft.choices.get(name))]
    if (0, 0) in pairs:
        zero = " && ".join(
            f"{c.operand} == {literal(c.values[pairs.index((0, 0))])}" for c in columns if c
        )
        for name in names:
            add_condition(draft, name, f"!({zero})", [pair != (0, 0) for pair in pairs])


def _extra_time(draft: Draft) -> None:
    """The standard's score has extra time in it, and no shoot-out."""

    def rows(kind: str) -> list[int | None]:
        return draft.values(f"home_score{kind}") + draft.values(f"away_score{kind}")

    table = list(zip(*map(rows, ("", "_regular", "_extratime", "_shootout")), strict=True))
    late = [(final, extra) for final, _, extra, _ in table if None not in (final, extra)]
    kicked = [row for row in table if row[3] and None not in row[:2]]
    for side in SIDES:
        final = draft.choices[f"{side}_score"]
        before, extra = final.reading, draft.choices.get(f"{side}_score_extratime")
        if kicked and all(f == (r or 0) + (e or 0) + (k or 0) for f, r, e, k in kicked):
            kicks = draft.values(f"{side}_score_shootout")
            less = {
                "from": f"$record.{side}_score_shootout",
                "steps": [{"default": 0}, {"multiply": -1}],
            }
            values = [f and f - (k or 0) for f, k in zip(before.values, kicks, strict=True)]
            final.reading = replace(before, rule={"sum": [before.rule, less]}, values=values)
            final.reasons.append("it counts the shoot-out's kicks, which are taken off")
        elif (
            extra
            and late
            and all((e or 0) >= (f or 0) for f, e in late)
            and any(f != e for f, e in late)
        ):
            pairs = zip(extra.reading.values, before.values, strict=True)
            values = [f if e is None else e for e, f in pairs]
            draft.choices.setdefault(
                f"{side}_score_regular", replace(final, reasons=[*final.reasons])
            )
            rule = {"first": [extra.reading.rule, before.rule]}
            final.reading = replace(before, rule=rule, values=values)
            final.reasons.append("the score after extra time goes first")


def _regular_score(draft: Draft) -> None:
    """Without extra time, the score after 90 minutes is the final one."""
    condition, holds, doubt = _ended_in_time(draft)
    for side in SIDES:
        name, final = f"{side}_score_regular", f"{side}_score"
        finals = [v if held else None for v, held in zip(draft.values(final), holds, strict=True)]
        rule = {"when": condition, "from": f"$record.{final}"}
        if own := draft.choices.get(name):
            stated = own.reading.values
            merged = [b if a is None else a for a, b in zip(stated, finals, strict=True)]
            if stated.count(None) - merged.count(None) > sum(holds) / 2:
                either = {"first": [own.reading.rule, rule]}
                own.reading = replace(own.reading, rule=either, values=merged)
                own.reasons.append("where it is empty, the final score stands in")
        elif not doubt or not _is_cup(draft):
            draft.derive(
                name, rule, finals, "without extra time it is the final score", final, doubt=doubt
            )


def _ended_in_time(draft: Draft) -> tuple[str, list[bool], str | None]:
    """The condition that a match ended after 90 minutes, where it holds, and any doubt."""
    over = [status == "finished" for status in draft.values("status")]
    extra, status = draft.choices.get("home_score_extratime"), draft.choices["status"].column
    words = draft.context.vocabulary.words
    codes = [
        text
        for text in (status.texts if status else ())
        if set(words(text)) - {"status"} == {"fulltime"}
    ]
    if status and codes:
        condition = " || ".join(f"{status.operand} == {literal(code)}" for code in codes)
        return condition, [value in codes for value in status.values], None
    condition = "$record.status == 'finished'"
    if extra and extra.column and extra.column.filled and None in extra.reading.values:
        holds = [o and goals is None for o, goals in zip(over, extra.reading.values, strict=True)]
        return f"{condition} && !({extra.column.operand} >= 0)", holds, None
    return condition, over, "that is wrong after extra time, of which the samples show no sign"


def _is_cup(draft: Draft) -> bool:
    labels = {str(value) for name in ("stage", "round") for value in draft.values(name) if value}
    has_kicks = any(draft.values("home_score_shootout"))
    return has_kicks or bool(draft.context.vocabulary.meanings(labels) & _KNOCKOUT)


def _winner(draft: Draft) -> None:
    over = [status in ("finished", "awarded") for status in draft.values("status")]
    is_over = "match($record.status, 'finished|awarded')"
    stated = draft.choices.get("winner")
    scoring = draft.context.feed_type.guards.scoring
    if not (scoring and scoring.winner):
        return  # In this sport the score does not tell it.
    if stated and not stated.doubt and "draw" in stated.reading.values:
        if any(won and not o for won, o in zip(stated.reading.values, over, strict=True)):
            add_condition(draft, "winner", is_over, over)
        return
    if stated:
        draft.alternatives["winner"].insert(0, stated)
    kinds = ["score_shootout", "score"] if "home_score_shootout" in draft.choices else ["score"]
    options = [
        {"when": f"$record.home_{kind} {sign} $record.away_{kind}", "value": side}
        for kind in kinds
        for sign, side in zip("><", SIDES, strict=True)
    ]
    rule = {
        "when": is_over,
        "first": [*options, {"when": "$record.home_score != null", "value": "draw"}],
    }
    values = [won if o else None for won, o in zip(winners(draft), over, strict=True)]
    draft.derive("winner", rule, values, "it follows from the scores", "home_score", "status")


def _clock(draft: Draft) -> None:
    """The period and the minute are for live matches."""
    live = [status == "live" for status in draft.values("status")]
    period = draft.choices.get("period")
    if period and period.doubt and any(period.reading.values) and period.reading.lookups:
        period.reading.lookups["period"]["on_miss"] = "default"
    for name in ("period", "minute"):
        if name in draft.choices and "status" in draft.choices:
            add_condition(draft, name, "$record.status == 'live'", live)
    if "minute" in draft.choices and not period:
        period_by_minute(draft, HALVES)


def period_by_minute(draft: Draft, halves: list[tuple[int, str]]) -> None:
    if "period" not in draft.roles or halves[0][1] not in (
        draft.roles["period"].field.values or ()
    ):
        return
    rule = {"first": [{"when": f"$record.minute <= {end}", "value": name} for end, name in halves]}
    values = [
        None if minute is None else next((name for end, name in halves if minute <= end), None)
        for minute in draft.values("minute")
    ]
    doubt = "added time may be counted on, as 47 for 45+2"
    draft.derive("period", rule, values, "it follows from the minute", "minute", doubt=doubt)


def _season(draft: Draft) -> None:
    """From the date, where the sample is one season that runs from summer to spring."""
    rows = zip(draft.values("season"), draft.values("kickoff_date"), strict=True)
    if any(season and day and season > day.year for season, day in rows):
        draft.choices["season"].doubt = "it seems to be the year in which the season ends"
    days = [day for day in draft.values("kickoff_date") if day]
    starts = {day.year - (day.month < 7) for day in days}
    if "season" in draft.choices or len(starts) != 1 or len({day.year for day in days}) != 2:
        return

    def part(name: str) -> dict[str, Any]:
        return {"from": "$record.kickoff_date", "steps": [{"date_part": name}]}

    early = "match($record.kickoff_date, '[0-9]+-0[1-6]-.*')"
    rule = {"first": [{"when": early, "sum": [part("year"), {"value": -1}]}, part("year")]}
    values = [day and min(starts) for day in draft.values("kickoff_date")]
    reason = "it is worked out from the date"
    draft.derive("season", rule, values, reason, doubt="it takes a season to start in July")


def _competition(draft: Draft) -> None:
    names = draft.values("competition_name")
    if "competition_id" in draft.choices or not any(names):
        return
    rule: Any = "$record.competition_name"
    if any(re.search(_SEASON_IN_NAME, name) for name in set(names) if name):
        rule = {"from": rule, "steps": [{"replace": {"pattern": _SEASON_IN_NAME}}]}
        names = [name and re.sub(_SEASON_IN_NAME, "", name) for name in names]
    reason = "there is no id, so the name is the id"
    draft.derive("competition_id", rule, names, reason, "competition_name")


def _stage(draft: Draft) -> None:
    """From a round such as `Group Stage - 2`, or `Final` among numbered matchdays."""
    choice = draft.choices.get("round")
    if "stage" in draft.choices or not choice or not (column := choice.column):
        return
    rounds, reason = choice.reading.values, "it is named with the round"
    numbered = [text for text in column.texts if text[-1].isdigit()]
    if numbered and all(re.search(" - [0-9]+$", text) for text in numbered):
        rule = rule_for(column, {"replace": {"pattern": r" - \d+$"}})
        stages = converted(column, lambda text: re.sub(" - [0-9]+$", "", text))
        draft.derive("stage", rule, stages, reason, "round")
        return
    stages = [None if not value or value.isdigit() else value for value in rounds]
    if draft.context.vocabulary.meanings(set(filter(None, stages))) & _KNOCKOUT:
        rule = {"when": "!match($record.round, '[0-9]+')", "from": "$record.round"}
        draft.derive("stage", rule, stages, reason, "round")


def _match_id(draft: Draft) -> None:
    teams = [f"{side}_team_name" for side in SIDES]
    if "match_id" in draft.choices or not all(team in draft.choices for team in teams):
        return
    parts = [name for name in ("competition_id", "season") if name in draft.choices] + teams
    doubt = None

    def keys() -> list[Any]:
        return list(zip(draft.owners, *map(draft.values, parts), strict=True))

    days = zip(keys(), draft.values("kickoff_date"), strict=True)
    meetings = len(set(days)) if "kickoff_date" in draft.choices else len(draft.nodes)
    # The date comes last, since a key should outlive a moved kick-off.
    for more in ("round", "kickoff_date", "kickoff_time"):
        is_enough = len(set(keys())) == meetings and "season" in parts
        if more in draft.choices and not is_enough and "kickoff_date" not in parts:
            parts.append(more)
            if more != "round":
                doubt = "the key holds the date, so a match that is moved becomes a new one"
    rule: dict[str, Any] = {"key": [f"$record.{name}" for name in parts]}
    if len(set(keys())) < meetings and draft.part == "two_sided":
        rule["numbered"] = True
    reason = f"there is no id, so one is built from {', '.join(parts)}"
    draft.derive("match_id", rule, keys(), reason, *teams, doubt=doubt)
