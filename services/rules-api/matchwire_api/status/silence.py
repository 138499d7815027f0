"""How long each feed may be silent, judged by its own past and by what it has in play."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from statistics import median_low

from matchwire.feedtypes.guard_model import Lifecycle
from matchwire.postgres.database import Pool, queries
from matchwire.service import metrics
from matchwire_api.common.paging import Window
from matchwire_api.data import documents
from matchwire_api.rules import feed_types

SQL = queries(__package__, "silence.sql")

# A record that has not changed for longer than this is stuck or old, and not in play.
_IN_PLAY = timedelta(hours=6)
_USUAL_PAUSES_IN_PLAY, _MIN_SECONDS_IN_PLAY = 5, 120
# Before this, a feed may not have shown its nightly pause, or was only loaded once.
_REGULAR_AFTER, _REGULAR_PAUSES = timedelta(days=1), 20
_LONGEST_PAUSES, _MIN_SECONDS = 3, 600


def silence_limit(
    pauses: Sequence[float], longest_pause: float, heard_for: timedelta, *, is_in_play: bool
) -> float | None:
    """In seconds. None where no silence would be a fault."""
    if is_in_play:
        return max(_MIN_SECONDS_IN_PLAY, _USUAL_PAUSES_IN_PLAY * median_low(pauses or [0]))
    if heard_for >= _REGULAR_AFTER and len(pauses) >= _REGULAR_PAUSES:
        return max(_MIN_SECONDS, _LONGEST_PAUSES * longest_pause)
    return None


async def update_limits(pool: Pool) -> None:
    """Stores each feed's limit, and sets its gauges."""
    lifecycles = {
        kind.name: kind.parsed().guards.lifecycle for kind in await feed_types.listed(pool)
    }
    measured = []
    for row in await pool.fetch(SQL["activity"]):
        feed, last = (row["provider"], row["feed_type"]), row["last_heard_at"]
        lifecycle, is_recent = lifecycles.get(row["feed_type"]), datetime.now(UTC) - last < _IN_PLAY
        is_in_play = bool(lifecycle and is_recent and await _is_in_play(pool, *feed, lifecycle))
        limit = silence_limit(
            row["pauses"], row["longest_pause"], last - row["first_heard_at"], is_in_play=is_in_play
        )
        if limit != row["silence_limit"]:
            await pool.execute(SQL["set_limit"], *feed, limit)
        measured.append((feed, last, limit, is_in_play))
    metrics.FEED_LAST_HEARD.clear()
    metrics.FEED_SILENCE_LIMIT.clear()
    for feed, last, limit, is_in_play in measured:
        metrics.FEED_LAST_HEARD.labels(*feed).set(last.timestamp())
        if limit is not None:
            metrics.FEED_SILENCE_LIMIT.labels(*feed, str(is_in_play).lower()).set(limit)


async def _is_in_play(pool: Pool, provider: str, feed_type: str, lifecycle: Lifecycle) -> bool:
    if not (playing := [f"{lifecycle.status}={status}" for status in lifecycle.during]):
        return False
    selection = documents.Selection(provider, playing, "changed", flat=True)
    latest = await documents.listed(pool, feed_type, Window(limit=1), selection)
    return any(datetime.now(UTC) - each.changed_at < _IN_PLAY for each in latest.items)
