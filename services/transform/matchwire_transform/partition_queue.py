"""A partition's fetched records, which wait here so that other partitions' can pass them."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import NoReturn

_MAX_BYTES = 2**24
_BYTES_BESIDE = 2000

Work = Callable[[], Awaitable[None]]


class PartitionQueue:
    def __init__(self) -> None:
        self.applying = asyncio.Lock()
        self._waiting: deque[tuple[Work, int]] = deque()
        self._bytes = 0
        self._has_work, self._has_room = asyncio.Event(), asyncio.Event()

    async def put(self, work: Work, size: int) -> None:
        """Waits while the queue is full."""
        while self._bytes > _MAX_BYTES:
            self._has_room.clear()
            await self._has_room.wait()
        self._waiting.append((work, size + _BYTES_BESIDE))
        self._bytes += size + _BYTES_BESIDE
        self._has_work.set()

    async def run(self) -> NoReturn:
        while True:
            await self._has_work.wait()
            work, size = self._waiting.popleft()
            async with self.applying:
                await work()
            self._bytes -= size
            self._has_room.set()
            if self._waiting:
                await asyncio.sleep(0)  # A backlog takes turns with the other partitions.
            else:
                self._has_work.clear()
