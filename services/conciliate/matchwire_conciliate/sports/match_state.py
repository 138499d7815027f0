"""What is stored of each provider's match between batches."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

import msgspec

from matchwire.postgres.database import Connection
from matchwire_conciliate import sql
from matchwire_conciliate.sports.freshness import Activity, min_stale_seconds
from matchwire_conciliate.sports.report_log import ReportLog

SQL = sql.named("match")

_decoder = msgspec.json.Decoder(ReportLog)


class MatchState:
    """Read it, change the logs in place, and save it in the same transaction."""

    def __init__(self, connection: Connection, feed_type: str) -> None:
        self._connection, self._feed_type = connection, feed_type
        self.logs: dict[str, ReportLog] = {}
        self.activity: dict[str, Activity] = {}
        self._stored: dict[str, tuple[bytes | None, datetime | None]] = {}
        self._watched: dict[str, float] = {}
        self._checks: dict[str, bool | None] = {}

    async def read(self, members: Collection[str], updated: Collection[str], now: datetime) -> None:
        """`updated` are those that a new document has just changed."""
        for row in await self._connection.fetch(SQL["members"], self._feed_type, list(members)):
            member, log, changed_at, delivered_at, intervals, wake_seconds, checked, is_wrong = row
            self._stored[member] = log, changed_at
            self.logs[member] = _decoder.decode(log) if log else ReportLog()
            changed_at = now if member in updated else changed_at or now
            delivered_at = max(delivered_at or changed_at, changed_at)
            self.activity[member] = Activity(changed_at, delivered_at, intervals or [])
            if wake_seconds is not None:
                self._watched[member] = wake_seconds
            if checked:
                self._checks[member] = is_wrong

    async def save_logs(self, members: Collection[str]) -> None:
        rows = []
        for member in members:
            log = msgspec.json.encode(self.logs[member])
            changed_at, stored = self.activity[member].changed_at, self._stored[member]
            if (log, changed_at) != stored:
                rows.append((member, None if log == stored[0] else log, changed_at))
        await self._write("save_logs", rows)

    async def watch_deliveries(self, in_play: Mapping[str, bool], silence_seconds: float) -> None:
        """Deliveries are recorded only while a member is in play."""
        # Well before a match can be stale, so that no return from silence is missed.
        wake_seconds = min_stale_seconds(silence_seconds) / 2
        new = (
            (member, self.activity[member].delivered_at)
            for member, is_playing in in_play.items()
            if is_playing and self._watched.get(member) != wake_seconds
        )
        await self._write("watch_deliveries", new, wake_seconds)
        over = (member for member in self._watched if not in_play.get(member, True))
        await self._write("unwatch_deliveries", zip(over))

    async def save_checks(
        self, members: Collection[str], checks: Mapping[str, bool | None]
    ) -> None:
        """Replaces these members' checks. A new error may settle ties in other matches."""
        stored = {member: self._checks[member] for member in members if member in self._checks}
        changed = checks.items() - stored.items()
        await self._write("put_checks", changed)
        await self._write("drop_checks", zip(stored.keys() - checks.keys()))
        if any(is_wrong for _, is_wrong in checks.items() ^ stored.items()):
            await self._connection.execute(SQL["queue_ties"], self._feed_type)

    async def _write(self, statement: str, rows: Iterable[Sequence[Any]], *more: Any) -> None:
        await sql.for_rows(self._connection, SQL[statement], rows, self._feed_type, *more)
