"""A document's goals may fall short of its score, but never exceed it."""

from collections.abc import Iterable
from typing import Any

from matchwire.cdc.state import Row
from matchwire.feedtypes.guard_model import GoalList, Scoring
from matchwire.guards.update import RootUpdate, score_in, shown_score


def check_goals(update: RootUpdate, declared: GoalList, scoring: Scoring) -> None:
    """Moves own goals to the side that the score shows, or holds the goals of a side."""
    items = update.record.collections.get(declared.collection)
    # Goals that come apart from the score may simply be ahead of it.
    if items is None or not update.states_both(scoring.score):
        return
    if items.whole:
        update.checked.append("goals")
    kind = declared.type
    goals = update.items_of_type(declared.collection, kind, declared.points)
    if not goals or not (score := score_in(update.row, scoring.score)):
        return
    if all(goal.values.get(declared.team) is None for goal in goals):
        return  # With no team on any of them, they are not given as the score's goals.
    teams = update.row.get(declared.teams.home), update.row.get(declared.teams.away)
    if None in teams or teams[0] == teams[1]:
        teams = object(), object()  # No goal can be told to be of either.
    home, away, total = _points(declared, teams, (goal.values for goal in goals))
    if home <= score[0] and away <= score[1] and total <= score[0] + score[1]:
        return
    other = dict(zip(teams, reversed(teams), strict=True))
    moved = {
        goal: {declared.team: other[goal.values[declared.team]]}
        for goal in goals
        if goal.values[kind] in declared.own_goals and goal.values.get(declared.team) in other
    }
    corrected = (goal.values | moved.get(goal, {}) for goal in goals)
    if _points(declared, teams, corrected) == (*score, sum(score)):
        update.amend_items(declared.collection, moved)
        return
    in_excess = [team for team, n, most in zip(teams, (home, away), score, strict=True) if n > most]
    held = [goal for goal in goals if not in_excess or goal.values.get(declared.team) in in_excess]
    has_new_score = update.changes([scoring.score.home, scoring.score.away])
    if not has_new_score and update.are_stored(declared.collection, held):
        return
    listed = f"give {shown_score((home, away))}" if in_excess else f"add up to {total}"
    reason = f"the listed goals {listed}, but the score is {shown_score(score)}"
    if update.report("goals", held[0], kind, reason, "the score applies, and these goals do not"):
        update.hold_items(declared.collection, held)


def _points(declared: GoalList, teams: tuple[Any, Any], goals: Iterable[Row]) -> tuple[int, ...]:
    """The home side's, the away side's, and all of them."""
    home = away = total = 0
    for goal in goals:
        worth, team = declared.points[goal[declared.type]], goal.get(declared.team)
        home += worth * (team == teams[0])
        away += worth * (team == teams[1])
        total += worth
    return home, away, total
