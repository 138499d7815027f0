"""Which provider is first with a goal, a retraction or a change of status. Pure code."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from matchwire.golden.sources import TableRow
from matchwire_conciliate.progress import ProgressTracker, ProviderProgress
from matchwire_conciliate.sports.event_matching import is_goal, time_of
from matchwire_conciliate.sports.report_log import (
    ReportedEvent,
    ReportLog,
    ScorePair,
    StateReport,
)

CLOCK_TOLERANCE = 2
"""Minutes by which providers' clocks may differ at one moment of a match."""

_MAX_DELAY_SECONDS = 600
_STAGES = {
    status: stage
    for stage, statuses in enumerate(
        (
            "scheduled",
            "postponed cancelled",
            "live break",
            "suspended",
            "abandoned finished",
            "awarded",
        )
    )
    for status in statuses.split()
}


class _Goal(NamedTuple):
    side: int | None
    minute: int
    withdrawn_at: float | None


class ScoreTracker(ProgressTracker[StateReport]):
    def __init__(self, events: Mapping[str, Mapping[str, ReportedEvent]]) -> None:
        """`events` has each golden event's reports, by member."""
        super().__init__(_is_same_score)
        self._goals = {
            golden_id: _Goal(
                next((r.fields["side"] for r in reports.values() if "side" in r.fields), None),
                min(time_of(each.fields) for each in reports.values()),
                min((r.withdrawn_at for r in reports.values() if r.withdrawn_at), default=None),
            )
            for golden_id, reports in events.items()
            if any(is_goal(each.fields) for each in reports.values())
        }

    def progress(self, logs: Mapping[str, ReportLog]) -> ProviderProgress:
        return self.follow(
            (state.at, member, state)
            for member, log in logs.items()
            for state in log.states
            if state.score
        )

    def net(self, state: StateReport, at: float) -> tuple[ScorePair, set[str]]:
        """Its score and goals, without the goals that any provider had withdrawn by then."""
        score, goals = list(state.score or (0, 0)), set()
        for golden_id in state.goals:
            goal = self._goals.get(golden_id)
            if goal and goal.withdrawn_at and goal.withdrawn_at <= at:
                if goal.side is not None:
                    score[goal.side] = max(0, score[goal.side] - 1)
            elif goal:
                goals.add(golden_id)
        # A provider may have lowered its score and still list the goal.
        for side, stated in enumerate(state.score or ()):
            listed = sum(self._goals[each].side == side for each in goals)
            score[side] = max(score[side], min(listed, stated))
        return (score[0], score[1]), goals

    def is_ahead(self, value: StateReport, current: StateReport) -> bool:
        (score, goals), (known, known_goals) = (self.net(s, value.at) for s in (value, current))
        if len(goals) == sum(score) and known_goals - goals:
            # It lacks a goal, which may be one that is about to be withdrawn.
            is_later = self._last_minute(goals) > self._last_minute(known_goals)
            return is_later and sum(score) >= sum(known)
        return sum(score) > sum(known)

    def is_later_than(self, value: StateReport, successor: StateReport) -> bool:
        """A provider that skipped a cancelled goal can be first with the next, at that score."""
        if value.minute is not None and successor.minute is not None:
            return value.minute > successor.minute + CLOCK_TOLERANCE
        return value.at > successor.at + _MAX_DELAY_SECONDS

    def _last_minute(self, goals: Collection[str]) -> int:
        return max((self._goals[each].minute for each in goals), default=-1)


def _is_same_score(one: StateReport, other: StateReport) -> bool:
    ours, theirs = set(one.goals), set(other.goals)
    return one.score == other.score and (ours <= theirs or theirs <= ours)


class _StatusTracker(ProgressTracker[str]):
    def is_ahead(self, value: str, current: str) -> bool:
        return _STAGES.get(value, 0) > _STAGES.get(current, 0)


def status_order(logs: Mapping[str, ReportLog]) -> list[str]:
    reports = (
        (state.at, member, state.status)
        for member, log in logs.items()
        for state in log.states
        if state.status
    )
    return _StatusTracker().follow(reports).order


def clock_order(rows: Mapping[str, TableRow], periods: list[str] | None) -> list[str]:
    """The latest clock first. `periods` are their names in order, or None if they are numbers.

    Minutes start again after added time, so the period goes first.
    """
    if periods is None:
        return sorted(
            rows,
            key=lambda member: [
                sign * (rows[member].get(name) or 0)
                for name, sign in (("period", -1), ("minute", -1), ("seconds_left", 1))
            ],
        )
    timed = {member: row for member, row in rows.items() if row.get("minute") is not None}
    by_period = all(row["period"] in periods for row in timed.values())

    def clock(member: str) -> tuple[int, int]:
        row = timed[member]
        return periods.index(row["period"]) if by_period else 0, row["minute"]

    return sorted(timed, key=clock, reverse=True)
