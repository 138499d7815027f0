"""When a source may be asked: its rate limits, and the pauses that it has asked for."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import Sequence

from matchwire.plans.expressions import TaskError
from matchwire.plans.source_model import HttpSource

Limits = Sequence[tuple[int, float]]
"""Each is a number of requests, and the seconds within which no more may go out."""


class SourceBusyError(TaskError):
    """The source cannot be asked within the time that the caller would wait."""


class SourceRateLimiter:
    """For one process. Times are seconds since 1970, so that replicas can share them."""

    def __init__(self) -> None:
        self._slots: dict[str, deque[float]] = defaultdict(deque)
        self._paused_until: dict[str, float] = defaultdict(float)

    async def acquire(self, source: HttpSource, latest: float) -> None:
        """Raises SourceBusyError at once if the slot would come after `latest`."""
        # Requests do not arrive as evenly as they leave, so each window is a little longer.
        limits = [(each.requests, each.per + min(each.per / 20, 1)) for each in source.limits]
        while True:
            now = time.time()
            earliest, latest = max(now, self._paused_until[source.name]), max(now, latest)
            if earliest > latest:
                raise SourceBusyError(
                    f"it has asked for a pause, which lasts another {earliest - now:.0f}s"
                )
            slot: float | None = earliest
            if limits:
                is_free = self._next_slot(source.name, limits, earliest) <= latest
                slot = (
                    await self.reserve(source.name, limits, earliest, latest) if is_free else None
                )
            if slot is None:
                raise SourceBusyError("its rate limit leaves no room for this request")
            if slot > now:
                await asyncio.sleep(slot - time.time())
            if self._paused_until[source.name] <= max(slot, time.time()):
                return

    async def reserve(
        self, source: str, limits: Limits, earliest: float, latest: float
    ) -> float | None:
        return self.apply_reservation(source, limits, earliest, latest)

    async def pause(self, source: str, until: float) -> None:
        self.apply_pause(source, until)

    def apply_reservation(
        self, source: str, limits: Limits, earliest: float, latest: float
    ) -> float | None:
        """Reads no clock, so replicas that apply the same calls in one order agree."""
        slots = self._slots[source]
        if (slot := self._next_slot(source, limits, earliest)) > latest:
            return None
        slots.append(slot)
        while len(slots) > max(requests for requests, _ in limits):
            slots.popleft()
        return slot

    def apply_pause(self, source: str, until: float) -> None:
        self._paused_until[source] = max(self._paused_until[source], until)

    def _next_slot(self, source: str, limits: Limits, earliest: float) -> float:
        slots = self._slots[source]
        full = [
            slots[-requests] + seconds for requests, seconds in limits if len(slots) >= requests
        ]
        return max([earliest, *full])
