"""The status of a match where no code is known, and the scores of one that has not started."""

from matchwire.suggest.codes import listed, looked_up
from matchwire.suggest.columns import OUTER, as_text
from matchwire.suggest.drafts import Draft, ScoredRule, add_condition
from matchwire.suggest.relations import NOT_STARTED

_STARTED = f"!match($record.status, '{'|'.join(NOT_STARTED)}')"
_MAX_CODES = 12
_SUSPICIOUS_DRAWS = 4


def complete_status(draft: Draft) -> None:
    scores = draft.values("home_score")
    waiting = _after_the_last_goal(draft)
    stated = draft.choices.get("status")
    if not stated or not set(stated.reading.values) & set(NOT_STARTED):
        _codes_by_scores(draft, waiting)
    if not (status := draft.choices.get("status")):
        _by_having_a_score(draft, waiting)
        return
    started = [value not in NOT_STARTED for value in status.reading.values]
    early = {score for score, is_on in zip(scores, started, strict=True) if not is_on} - {None}
    if early == {0} and not (status.doubt and status.reading.is_from_flags):
        for name in [name for name in draft.choices if "_score" in name]:
            add_condition(draft, name, _STARTED, started)
            choice = draft.choices[name]
            choice.reasons.append("a match that has not started gets no score")
            if status is not stated:
                choice.doubt = choice.doubt or "it rests on a status that is not sure"


def _after_the_last_goal(draft: Draft) -> list[bool]:
    """For each match, whether it has no goal and is no earlier than any match that has one."""
    starts = draft.values("kickoff_time" if "kickoff_time" in draft.choices else "kickoff_date")
    goals = zip(draft.values("home_score"), draft.values("away_score"), strict=True)
    rows = [(at and at.isoformat(), any(pair)) for at, pair in zip(starts, goals, strict=True)]
    last = max((at for at, scored in rows if at and scored), default=None)
    return [bool(last and at and at >= last and not scored) for at, scored in rows]


def _codes_by_scores(draft: Draft, waiting: list[bool]) -> None:
    """A code that only the latest, goalless matches have stands for one that is still to come."""
    stated = draft.choices.get("status")
    goals = list(zip(draft.values("home_score"), draft.values("away_score"), strict=True))
    for column in [stated.column] if stated and stated.column else draft.columns:
        if "status" not in column.leaf or OUTER in column.words or column.texts[_MAX_CODES:]:
            continue
        codes = list(map(as_text, column.values))
        known = dict(zip(codes, draft.values("status"), strict=True))
        past = {code for code, waits in zip(codes, waiting, strict=True) if not waits}
        scored = {code for code, pair in zip(codes, goals, strict=True) if any(pair)}
        guessed = {code: "scheduled" for code in column.texts if code not in past}
        if len(scored) == 1:
            guessed |= dict.fromkeys(scored, "finished")
        guessed = {code: value for code, value in guessed.items() if not known.get(code)}
        if "scheduled" in guessed.values():
            meant = {code: known.get(code) or guessed.get(code) for code in column.texts}
            doubt = f"the lookup's meaning of {listed(list(guessed))} is a guess"
            reason = "its codes tell the matches with goals from the later ones without"
            reading = looked_up(column, "status", meant, 0)
            draft.choices["status"] = ScoredRule(reading, 1, [reason], column, doubt)
            return


def _by_having_a_score(draft: Draft, waiting: list[bool]) -> None:
    scores = draft.values("home_score")
    when = "$record.home_score != null"
    draft.derive(
        "status",
        {"first": [{"when": when, "value": "finished"}, {"value": "scheduled"}]},
        ["scheduled" if score is None else "finished" for score in scores],
        "no status was found, so a match with a score counts as finished",
        doubt="that is wrong for a feed of live matches",
    )
    draws = sum(waits and score == 0 for waits, score in zip(waiting, scores, strict=True))
    for name in ("home_score", "away_score") if draws >= _SUSPICIOUS_DRAWS else ():
        draft.choices[name].doubt = f"the last {draws} matches are 0-0, and may not have started"
