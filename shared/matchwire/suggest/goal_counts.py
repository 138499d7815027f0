"""The feed type's own check as evidence: the listed goals add up to the score."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from matchwire.feedtypes.guard_model import GoalList
from matchwire.suggest.drafts import Draft, ScoredRule
from matchwire.suggest.sides import SIDES

Score = tuple[int, int]
_TOLERATED = 0.05
"""The share of matches in which the provider itself may be wrong."""


def declared_goals(root: Draft) -> GoalList | None:
    declared = root.context.feed_type.guards.goals
    is_standard = declared and (declared.type, declared.team) == ("type", "team_id")
    return declared if is_standard and declared and declared.collection == "events" else None


def counted(root: Draft, lists: Sequence[Draft]) -> dict[int, Score]:
    """By the row of each match that lists goals, all of them with a side: the score they give."""
    if not (declared := declared_goals(root)):
        return {}
    teams = list(zip(*(root.values(f"{side}_team_id") for side in SIDES), strict=True))
    points: Counter[tuple[int, int | None]] = Counter()
    for draft in lists:
        rows = zip(draft.owners, draft.values("type"), draft.values("team_id"), strict=True)
        for owner, kind, team in rows:
            if kind in declared.points:
                side = teams[owner].index(team) if team and team in teams[owner] else None
                points[owner, side] += declared.points[kind]
    return {
        owner: (points[owner, 0], points[owner, 1])
        for owner, _ in list(points)
        if not points[owner, None]
    }


def _scores(root: Draft) -> list[tuple[int | None, ...]]:
    return list(zip(*(root.values(f"{side}_score") for side in SIDES), strict=True))


def _matching(root: Draft, lists: Sequence[Draft]) -> int:
    scores = _scores(root)
    return sum(scores[row] == score for row, score in counted(root, lists).items())


def exceeds_score(root: Draft, lists: Sequence[Draft]) -> bool:
    """Whether most matches that list goals list more than were scored, on whichever side."""
    declared, scores = declared_goals(root), _scores(root)
    totals: Counter[int] = Counter()
    for draft in lists if declared else ():
        for owner, kind in zip(draft.owners, draft.values("type"), strict=True):
            totals[owner] += declared.points.get(kind, 0) if declared else 0
    known = [row for row in +totals if None not in scores[row]]
    return sum(totals[row] > sum(filter(None, scores[row])) for row in known) > len(known) / 2


def settle_teams(root: Draft, lists: Sequence[Draft]) -> None:
    """Takes another source for the goals' team, where only that one gives the score."""
    for draft in lists:
        chosen = draft.choices.get("team_id")
        best, most = chosen, _matching(root, lists)
        for alternative in draft.alternatives.get("team_id", ()) if chosen else ():
            draft.choices["team_id"] = alternative
            if (matching := _matching(root, lists)) > most:
                reasons = [*alternative.reasons, "with it the goals add up to the score"]
                best, most = replace(alternative, reasons=reasons), matching
        if best:
            draft.choices["team_id"] = best


def contradicted(root: Draft) -> str | None:
    """In words: how the listed goals differ from the score."""
    lists, scores = root.children.get("events", []), _scores(root)
    counts = {row: one for row, one in counted(root, lists).items() if None not in scores[row]}
    declared = declared_goals(root)
    # Providers differ on the side under which they list an own goal.
    with_own_goals = {
        owner
        for draft in lists
        for owner, kind in zip(draft.owners, draft.values("type"), strict=True)
        if declared and kind in declared.own_goals
    }
    wrong = [
        row
        for row, count in counts.items()
        if count != scores[row]
        and not (row in with_own_goals and sum(count) == sum(filter(None, scores[row])))
    ]
    if len(wrong) > _TOLERATED * len(counts):
        given, stated = ("-".join(map(str, one[wrong[0]])) for one in (counts, scores))
        return f"the listed goals give {given} where the score is {stated}"
    return "more goals are listed than were scored" if exceeds_score(root, lists) else None


def doubt_scoring(root: Draft, doubt: str) -> None:
    """Any of the rules that make the score or the goals may be the wrong one."""
    choices: list[ScoredRule | None] = [
        choice for name, choice in root.choices.items() if "_score" in name or name == "winner"
    ]
    for draft in root.children.get("events", ()):
        choices += draft.choices.values()
    for choice in filter(None, choices):
        choice.doubt = choice.doubt or doubt
