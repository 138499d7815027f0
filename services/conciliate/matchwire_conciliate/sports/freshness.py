"""Silence in a match in play: which providers give way, and when the match is stale. Pure code."""

from collections.abc import Callable, Collection, Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from matchwire.golden.sources import TableRow
from matchwire_conciliate.sports.live_score import CLOCK_TOLERANCE
from matchwire_conciliate.sports.report_log import IN_PLAY

# A provider may go on delivering a match that is stuck.
_SILENCES_WHILE_STUCK = 5
_INTERVALS_UNTIL_STALE = 5
_MIN_INTERVALS = 3


class Activity(NamedTuple):
    """Of one provider, in one match."""

    changed_at: datetime
    delivered_at: datetime
    """With or without a change."""
    intervals: list[float]
    """The seconds between its latest deliveries."""


def min_stale_seconds(silence_seconds: float) -> float:
    return silence_seconds / 4


def stale_at(activity: Activity, silence_seconds: float) -> datetime:
    intervals = sorted(activity.intervals)
    if len(intervals) < _MIN_INTERVALS:
        seconds = max([silence_seconds, *(2 * each for each in intervals)])
    else:
        # The upper quartile, so that neither a burst nor one outage sets what is usual.
        usual = intervals[3 * (len(intervals) - 1) // 4]
        seconds = max(_INTERVALS_UNTIL_STALE * usual, min_stale_seconds(silence_seconds))
    return activity.delivered_at + timedelta(seconds=seconds)


def silent_from(
    rows: Mapping[str, TableRow], activity: Mapping[str, Activity], silence_seconds: float
) -> dict[str, datetime]:
    """For each member in play, when it counts as silent if nothing more comes."""
    timeout = timedelta(seconds=silence_seconds)
    latest = max(each.changed_at for each in activity.values())
    is_over = any(row["status"] == "finished" for row in rows.values())
    deadlines = {}
    for member in (member for member, row in rows.items() if row["status"] in IN_PLAY):
        own = activity[member]
        deadlines[member] = own.delivered_at + timeout
        if is_over or own.changed_at < latest:
            stuck = own.changed_at + _SILENCES_WHILE_STUCK * timeout
            deadlines[member] = min(deadlines[member], stuck)
    return deadlines


def tiers(
    rows: Mapping[str, TableRow],
    activity: Mapping[str, Activity],
    silent: Collection[str],
    dissenting: Collection[str],
    is_ranked: Callable[[str], bool],
) -> dict[str, int]:
    """The members that give way to others. `is_ranked` says whether a user's rule places one."""
    playing = [member for member, row in rows.items() if row["status"] in IN_PLAY]
    is_over = any(row["status"] in ("finished", "awarded") for row in rows.values())

    def is_overtaken(member: str) -> bool:
        """Silence alone retracts no goal, since the others may only be slow."""
        minute = rows[member].get("minute")
        return any(
            other in dissenting
            or (minute is not None and (rows[other].get("minute") or 0) > minute + CLOCK_TOLERANCE)
            for other in playing
            if other not in silent
        )

    demoted = [
        member
        for member in playing
        if (member in silent and (is_ranked(member) or any(map(is_ranked, playing))))
        or (not is_ranked(member) and (is_over or (member in silent and is_overtaken(member))))
    ]
    demoted.sort(key=lambda member: activity[member].changed_at, reverse=True)
    found = {member: place for place, member in enumerate(demoted, 1)}
    if playing or is_over:
        waiting = (m for m, row in rows.items() if row["status"] in ("scheduled", "postponed"))
        found |= dict.fromkeys(waiting, len(rows) + 1)
    return found
