"""Runs a service: its HTTP side and its work, until a signal comes or the work fails."""

import asyncio
import logging
import os
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

import uvicorn
import uvloop
from fastapi import FastAPI

from matchwire.service.gc_settings import tune_gc
from matchwire.service.settings import Settings
from matchwire.service.web import refusing_when_cut_short

log = logging.getLogger(__name__)

_DRAIN_SECONDS = 10
# Beside a busy thread, the event loop waits this long after each system call.
_SWITCH_SECONDS = 0.0005
# Longer than proxies keep an idle connection, or they would send on one that is being closed.
_KEEP_ALIVE_SECONDS = 3700

stopping = asyncio.Event()
"""Set once a signal has come, so that long polls and event streams can end at once."""

Work = Callable[[], Coroutine[Any, Any, None]]
"""Runs for ever. It is cancelled to stop it, and then finishes what it has in hand."""


class _HttpServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


def run_service(app: FastAPI, work: Work, settings: Settings, default_port: int) -> NoReturn:
    config = uvicorn.Config(
        refusing_when_cut_short(app),
        settings.host,
        settings.port or default_port,
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_DRAIN_SECONDS // 2,
    )
    tune_gc()
    sys.setswitchinterval(_SWITCH_SECONDS)
    uvloop.run(_run(_HttpServer(config), work))
    raise AssertionError("unreachable")


async def _run(server: uvicorn.Server, work: Work) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    serving, working = (
        asyncio.create_task(server.serve()),
        asyncio.create_task(exit_on_error(work())),
    )
    signalled = asyncio.create_task(stopping.wait())
    await asyncio.wait([serving, working, signalled], return_when=asyncio.FIRST_COMPLETED)
    if not stopping.is_set():
        failed = working if working.done() else serving
        exit_process(None if failed.cancelled() else failed.exception())
    log.info("draining")
    # Requests in hand need the work's clients, so they end first.
    server.should_exit = True
    await serving
    working.cancel()
    await asyncio.wait([working], timeout=_DRAIN_SECONDS)
    log.info("stopped")
    os._exit(0)


def exit_process(cause: BaseException | None) -> NoReturn:
    """At once, since clients' threads would outlive an orderly exit. A restart loses nothing."""
    log.critical("ending, to be started again", exc_info=cause)
    os._exit(1)


async def run_for_each_new_name(
    beyond: Callable[[set[str]], Awaitable[set[str]]],
    run: Callable[[str], Coroutine[Any, Any, None]],
) -> None:
    """Starts `run` for each new name. `beyond` waits for names other than those it is given."""
    started: set[str] = set()
    async with asyncio.TaskGroup() as tasks:
        while True:
            for name in await beyond(started):
                started.add(name)
                tasks.create_task(exit_on_error(run(name)))


async def exit_on_error(work: Coroutine[Any, Any, None]) -> None:
    try:
        await work
    except asyncio.CancelledError as error:
        # One that nobody asked for would end the work silently.
        if not (task := asyncio.current_task()) or not task.cancelling():
            exit_process(error)
        raise
    except Exception as error:
        exit_process(error)


async def wait_at_most(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
