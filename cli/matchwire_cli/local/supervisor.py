"""Restarts whatever dies."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import Self

from matchwire_cli.local.errors import LocalStackError
from matchwire_cli.local.server import Server

_FIRST_DELAY = 0.25
_LONGEST_DELAY = 15.0
# A process that lasted this long was not in a crash loop.
_HEALTHY_SECONDS = 10.0


def restart_delay(previous_delay: float, lifetime: float) -> float:
    """Short after a good run; twice as long after each quick death."""
    if lifetime >= _HEALTHY_SECONDS:
        return _FIRST_DELAY
    return min(max(previous_delay * 2, _FIRST_DELAY), _LONGEST_DELAY)


class Supervisor:
    """Keeps running servers alive from entry to exit. Leaves stopping them to the caller."""

    def __init__(self, servers: Sequence[Server], report: Callable[[str], None]) -> None:
        self._report = report
        self._done = threading.Event()
        # A thread for each, so that one slow restart holds up no other.
        self._threads = [
            threading.Thread(target=self._keep_alive, args=[server], name=server.name, daemon=True)
            for server in servers
        ]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        for thread in self._threads:
            thread.join()

    def _keep_alive(self, server: Server) -> None:
        launched, delay = time.monotonic(), 0.0
        while not self._done.wait(0.2):
            if server.pid is not None:
                continue
            delay = restart_delay(delay, time.monotonic() - launched)
            self._report(f"{server.name} stopped; restarting it in {delay:g} s (log: {server.log})")
            if self._done.wait(delay):
                return
            try:
                server.launch()
            except LocalStackError as error:
                self._report(str(error))
            launched = time.monotonic()
