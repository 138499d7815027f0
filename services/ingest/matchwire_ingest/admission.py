"""Rate limits and backpressure, so that no provider, and no slow Kafka, exhausts the service."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import HTTPException

from matchwire.service import metrics
from matchwire.service.settings import Settings
from matchwire.service.web import unavailable

_BURST_SECONDS = 5
_MAX_BYTES_IN_FLIGHT = 128 * 2**20
_ACQUIRE_SECONDS = 10


class PushRateLimiter:
    """A token bucket for each provider."""

    def __init__(self, settings: Settings) -> None:
        self._usual = settings.push_rate
        self._rates = {name.lower(): rate for name, rate in settings.push_rates.items()}
        self._full_at: dict[str, float] = {}

    def take(self, provider: str) -> None:
        rate, now = self._rates.get(provider, self._usual), time.monotonic()
        full_at = max(now, self._full_at.get(provider, now))
        if (wait := full_at - now - max(0, _BURST_SECONDS - 1 / rate)) > 1e-6:
            metrics.PUSHES_REFUSED.labels(provider, "rate").inc()
            detail = f"{provider} may push {rate:g} documents a second"
            raise HTTPException(429, detail, {"Retry-After": str(math.ceil(wait))})
        self._full_at[provider] = full_at + 1 / rate


class ByteSemaphore:
    """Bounds the bytes of the requests in flight. One provider can have half of them."""

    def __init__(self) -> None:
        self._taken = Counter[str]()
        self._freed = asyncio.Event()

    @asynccontextmanager
    async def acquire(self, provider: str, size: int) -> AsyncIterator[None]:
        taken = self._taken
        try:
            async with asyncio.timeout(_ACQUIRE_SECONDS):
                while (
                    max(taken.total() + size, 2 * (taken[provider] + size)) > _MAX_BYTES_IN_FLIGHT
                ):
                    self._freed.clear()
                    await self._freed.wait()
        except TimeoutError:
            metrics.PUSHES_REFUSED.labels(provider, "busy").inc()
            raise unavailable("too many large documents are in flight") from None
        taken[provider] += size
        try:
            yield
        finally:
            taken[provider] -= size
            self._freed.set()
