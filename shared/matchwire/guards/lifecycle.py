"""Tells a step back, which would lose information, from a real reversal."""

from datetime import UTC, datetime, timedelta

from matchwire.cdc.state import Row
from matchwire.feedtypes.guard_model import Lifecycle, Overtime, Scoring
from matchwire.guards.update import score_in

# Providers' plans and results differ by hours, as with a stand-in time or a wrong zone.
_ANOTHER_DAY = timedelta(hours=12)


def is_step_back(
    lifecycle: Lifecycle, scoring: Scoring | None, old: Row, new: Row, time: int
) -> bool:
    """`time` is when the provider said `new`, in microseconds since 1970."""
    was, status = old.get(lifecycle.status), new.get(lifecycle.status)
    is_over = was in lifecycle.after
    if not (is_over or was in lifecycle.during) or status in lifecycle.after:
        return False
    if status in lifecycle.during and not is_over:
        return False
    old_start, new_start = _starts(lifecycle, old, new)
    if new_start - old_start >= _ANOTHER_DAY:
        return False
    if status in lifecycle.before:
        is_delayed = new_start > old_start and new_start.timestamp() > time / 10**6
        return is_over or not is_delayed
    if status in lifecycle.during:
        return not (lifecycle.overtime and _has_played_on(lifecycle.overtime, scoring, old, new))
    # Such as a postponement. With an earlier start, it is the one that led to the stored match.
    return status is None or old_start - new_start >= _ANOTHER_DAY


def is_in_tiebreak(overtime: Overtime, row: Row) -> bool:
    period = row.get(overtime.period)
    return period is not None and period == overtime.tiebreak_period


def _starts(lifecycle: Lifecycle, old: Row, new: Row) -> tuple[datetime, datetime]:
    """Equal if they cannot be compared."""
    for name in lifecycle.start:
        if old.get(name) and new.get(name):
            return _moment(old[name]), _moment(new[name])
    return (unknown := datetime.fromtimestamp(0, UTC)), unknown


def _moment(text: str) -> datetime:
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def _has_played_on(overtime: Overtime, scoring: Scoring | None, old: Row, new: Row) -> bool:
    """Whether `new`, which is in play, lies beyond the end that `old` reported."""
    period = new.get(overtime.period)
    if period is not None and period not in overtime.periods:
        return False
    result, score = (score_in(row, scoring.score if scoring else None) for row in (old, new))
    if not (scoring and result):
        return period is not None
    if not score or score[0] < result[0] or score[1] < result[1]:
        return False
    if (tiebreak := score_in(old, scoring.tiebreak)) and tiebreak[0] != tiebreak[1]:
        return False
    old_regular, new_regular = (score_in(row, overtime.regular_score) for row in (old, new))
    if result[0] != result[1]:
        # Only a second leg goes on from a lead, so all must agree that regular time ended so.
        is_beyond = period is not None or new_regular is not None
        return is_beyond and old_regular == result and new_regular in (None, result)
    if is_in_tiebreak(overtime, new) or any(score_in(new, scoring.tiebreak) or ()):
        return True
    if old_regular not in (None, result) or new_regular not in (None, result):
        return False  # The result had overtime in it already.
    if period is not None or new_regular is not None:
        return True
    if overtime.clock and (clock := new.get(overtime.clock)) is not None:
        return bool(clock > max(overtime.regular_length, old.get(overtime.clock) or 0))
    return score != result
