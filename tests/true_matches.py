"""Seeded true matches, as providers report them. Nothing here comes from Matchwire."""

import random
from dataclasses import dataclass, field
from typing import NamedTuple

SIDES = ("Alder", "Corve")
_PLAYERS = {
    "Alder": ["Ivo Marrek", "Teo Lund", "Kai Pell", "Joss Varn"],
    "Corve": ["Ansel Roth", "Bo Quill", "Nils Ferrow", "Udo Stane"],
}
_END = 90 * 60
# Longer than any poll, so that no provider shows one goal in place of another.
_RESTART_SECONDS = 45


@dataclass
class TrueGoal:
    name: str
    """Providers send it as `info`, by which nothing is matched."""
    team: str
    versions: list = field(default_factory=list)
    """Each is a second of the match, and the minute and scorer as known from then on."""
    withdrawn_at: float | None = None


def true_goals(rng):
    goals, at = [], rng.uniform(30, 900)
    while at < _END - 300:
        team = goals[-1].team if goals and rng.random() < 0.3 else rng.choice(SIDES)
        goals.append(goal := TrueGoal(f"goal {len(goals)}", team))
        minute, scorer = int(at // 60) + 1, rng.choice(_PLAYERS[team])
        goal.versions.append((at, minute, scorer if rng.random() < 0.6 else None))
        known = at + rng.uniform(10, 60)
        goal.versions.append((known, minute, scorer))
        for _ in range(rng.choice([0, 0, 1, 2])):
            if rng.random() < 0.5:
                minute = max(1, int(at // 60) + 1 + rng.choice([-1, 1]))
            else:
                scorer = rng.choice(_PLAYERS[team])
            known += rng.uniform(20, 300)
            goal.versions.append((known, minute, scorer))
        if rng.random() < 0.3:
            at = goal.withdrawn_at = at + rng.uniform(40, 200)
        at += _RESTART_SECONDS + rng.choice([rng.uniform(0, 120), rng.uniform(0, 2400)])
    return goals


def _has_twins(goals):
    """Two goals that are ever given the same minute and scorer cannot be told apart by anyone."""
    named = [{version[1:] for version in goal.versions if version[2]} for goal in goals]
    return sum(map(len, named)) > len(set().union(*named))


class Report(NamedTuple):
    at: float
    provider: str
    fields: dict
    """Those of a standard match document that change."""


def _reports(rng, provider, goals):
    """By a provider with its own delay, poll interval, ids and spelling."""
    delay, interval = rng.choice([2, 10, 45, 150]) * rng.uniform(1, 1.5), rng.uniform(5, 30)
    ids, has_initials = rng.choice(["serial", "details", "place"]), rng.random() < 0.5
    waits_for_var = rng.random() < 0.2
    at, last = rng.uniform(0, interval), None
    while at < _END + 900:
        events = []
        for goal in goals:
            known = [version[1:] for version in goal.versions if version[0] <= at]
            if not known or (goal.withdrawn_at and (goal.withdrawn_at <= at or waits_for_var)):
                continue
            minute, scorer = known[-1]
            scorer = f"{scorer[0]}. {scorer.split()[1]}" if scorer and has_initials else scorer
            own = {"serial": goal.name, "details": f"{minute} {scorer}", "place": len(events)}[ids]
            twins = sum(each["event_id"].startswith(f"{own}:") for each in events)
            events.append(
                {"event_id": f"{own}:{twins}", "type": "goal"}
                | {"minute": minute, "team_id": goal.team, "player_name": scorer, "info": goal.name}
            )
        home, away = (sum(each["team_id"] == team for each in events) for team in SIDES)
        fields = {"home_score": home, "away_score": away, "events": events}
        fields["status"] = "live" if at < _END else "finished"
        if fields != last:
            yield Report(at + delay, provider, fields | {"minute": min(90, int(at // 60) + 1)})
        at, last = at + interval, fields


def play(seed):
    """The true goals, and three providers' reports in the order of their arrival."""
    rng = random.Random(seed)
    goals = next(each for each in iter(lambda: true_goals(rng), None) if not _has_twins(each))
    return goals, sorted(each for provider in "abc" for each in _reports(rng, provider, goals))


class GoalChecker:
    """Checks the golden match after each report."""

    def __init__(self, goals):
        self._goals = {goal.name: goal for goal in goals}
        self._listed, self._reported, self._retracted, self._ids = {}, set(), set(), {}
        self._deleted = set()

    def check(self, report, match, events):
        listed = {each["info"] for each in report.fields["events"]}
        self._retracted |= self._listed.get(report.provider, set()) - listed
        self._listed[report.provider] = listed
        self._reported |= listed
        shown = {each["info"] for each in events}
        assert len(shown) == len(events)
        assert {name for name in self._reported if not self._goals[name].withdrawn_at} <= shown
        # One that is to be withdrawn need never show. It goes with its first retraction, for good.
        assert shown.isdisjoint(self._retracted | self._deleted)
        self._deleted = self._ids.keys() - shown
        for event in events:
            assert self._ids.setdefault(event["info"], event["event_id"]) == event["event_id"]
        assert len(set(self._ids.values())) == len(self._ids)
        teams = [self._goals[each["info"]].team for each in events]
        assert (match["home_score"], match["away_score"]) == tuple(map(teams.count, SIDES))

    def check_end(self, match, events):
        assert match["status"] == "finished"
        assert {e["info"]: (e["minute"], e["player_name"].split()[-1]) for e in events} == {
            name: (goal.versions[-1][1], goal.versions[-1][2].split()[-1])
            for name, goal in self._goals.items()
            if not goal.withdrawn_at
        }
