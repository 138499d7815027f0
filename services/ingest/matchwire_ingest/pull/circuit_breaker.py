"""The circuit breaker of one offer, in one process."""

import time

from matchwire.plans.expressions import TaskError
from matchwire.plans.source_model import BreakerSettings


class CircuitBreaker:
    def __init__(self, settings: BreakerSettings) -> None:
        self._settings = settings
        self._failures = 0
        self._last_answer = self._open_until = float("-inf")

    def admit(self) -> float:
        """Raises TaskError while it is open. Otherwise gives the time to pass to `failed`."""
        now = time.monotonic()
        if now < self._open_until:
            raise TaskError(
                f"it has failed {self._settings.failures} times in a row, "
                f"and is left alone for another {self._open_until - now:.0f}s"
            )
        return now

    def answered(self) -> None:
        self._failures, self._last_answer, self._open_until = 0, time.monotonic(), float("-inf")

    def failed(self, admitted: float) -> None:
        # A request that fails while its siblings are answered tells of its item, not the source.
        if admitted > self._last_answer:
            self._failures += 1
        if self._failures >= self._settings.failures:
            self._failures, self._open_until = 0, time.monotonic() + self._settings.rest
