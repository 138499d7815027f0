"""When a source may be asked: its rate limits, and the pauses that it has asked for."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import Sequence

from matchwire.plans.expressions import TaskError
from matchwire.plans.source_model import HttpSource

Limits = Sequence[tuple[int, float]]
"""Each is a number of requests, and the seconds within which no more may go out."""


class Busy(TaskError):
    """The source cannot be asked within the time that the caller would wait."""


class Pace:
    """For one process. Times are seconds since 1970, so that replicas can share them."""

    def __init__(self) -> None:
        self._turns: dict[str, deque[float]] = defaultdict(deque)
        self._paused_until: dict[str, float] = defaultdict(float)

    async def wait_for_turn(self, source: HttpSource, latest: float) -> None:
        """Raises Busy at once if the turn would come after `latest`."""
        # Requests do not arrive as evenly as they leave, so each window is a little longer.
        limits = [(each.requests, each.per + min(each.per / 20, 1)) for each in source.limits]
        while True:
            now = time.time()
            earliest, latest = max(now, self._paused_until[source.name]), max(now, latest)
            if earliest > latest:
                raise Busy(f"it has asked for a pause, which lasts another {earliest - now:.0f}s")
            turn: float | None = earliest
            if limits:
                is_free = self._next_turn(source.name, limits, earliest) <= latest
                turn = (
                    await self.reserve(source.name, limits, earliest, latest) if is_free else None
                )
            if turn is None:
                raise Busy("its rate limit leaves no room for this request")
            if turn > now:
                await asyncio.sleep(turn - time.time())
            if self._paused_until[source.name] <= max(turn, time.time()):
                return

    async def reserve(
        self, source: str, limits: Limits, earliest: float, latest: float
    ) -> float | None:
        return self.take_turn(source, limits, earliest, latest)

    async def pause(self, source: str, until: float) -> None:
        self.note_pause(source, until)

    def take_turn(
        self, source: str, limits: Limits, earliest: float, latest: float
    ) -> float | None:
        """Reads no clock, so replicas that apply the same calls in one order agree."""
        turns = self._turns[source]
        if (turn := self._next_turn(source, limits, earliest)) > latest:
            return None
        turns.append(turn)
        while len(turns) > max(requests for requests, _ in limits):
            turns.popleft()
        return turn

    def note_pause(self, source: str, until: float) -> None:
        self._paused_until[source] = max(self._paused_until[source], until)

    def _next_turn(self, source: str, limits: Limits, earliest: float) -> float:
        turns = self._turns[source]
        full = [
            turns[-requests] + seconds for requests, seconds in limits if len(turns) >= requests
        ]
        return max([earliest, *full])
