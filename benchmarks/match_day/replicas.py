"""One conciliate replica against two, each held to half a core."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from statistics import median

import psutil

from benchmarks.measure import listener, print_table
from benchmarks.servers import until
from matchwire_cli.local.service import LocalService
from tests.system import User

_LOCK = "SELECT pg_advisory_xact_lock(hashtext('matchwire.golden'))"
_DONE = "NOT EXISTS (SELECT FROM matchwire.golden_queue WHERE NOT is_for_warehouse)"


async def _hold_to_half_a_core(process: psutil.Process) -> None:
    start, before = time.perf_counter(), sum(process.cpu_times()[:2])
    try:
        while True:
            is_over = sum(process.cpu_times()[:2]) - before > (time.perf_counter() - start) / 2
            (process.suspend if is_over else process.resume)()
            await asyncio.sleep(0.01)
    finally:
        process.resume()


async def _seconds(
    user: User, replicas: list[psutil.Process], fill: Callable[[], Awaitable[None]]
) -> float:
    """To compose what `fill` has queued while the replicas were locked out."""
    async with user.db.acquire() as connection, connection.transaction():
        await connection.execute(_LOCK)
        await fill()
    start, holds = (
        time.perf_counter(),
        [*map(asyncio.create_task, map(_hold_to_half_a_core, replicas))],
    )
    await until(user.db, _DONE)
    taken = time.perf_counter() - start
    for hold in holds:
        hold.cancel()
        with suppress(asyncio.CancelledError):
            await hold
    await until(user.db, "NOT EXISTS (TABLE matchwire.golden_queue)")
    return taken


async def compare(user: User, fill: Callable[[], Awaitable[None]], runs: int) -> None:
    first = user.stack.services["conciliate"]
    one = median([await _seconds(user, [listener(first.url)], fill) for _ in range(runs)])
    command = (sys.executable, "-m", "matchwire_cli", "run")
    second = LocalService("conciliate", user.stack.directory / "second", command, 0)
    second.settings = first.settings
    with second:
        both = [listener(first.url), listener(second.url)]
        # The first runs fill the new replica's caches of names, as the day has the other's.
        two = median([await _seconds(user, both, fill) for _ in range(2 * runs + 1)][-runs:])
    print_table(
        "Seconds to compose a change of every match, with each replica held to half a core",
        ["", "one", "two", "ratio"],
        [["replicas", one, two, one / two]],
    )
