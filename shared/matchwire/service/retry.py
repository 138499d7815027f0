"""Waiting out an outage, and telling a backlog from live work."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

import asyncpg
import httpx
from aiokafka.errors import KafkaError

log = logging.getLogger(__name__)
T = TypeVar("T")

TRANSIENT_ERRORS = (
    OSError,
    KafkaError,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    httpx.HTTPError,
)

_BEHIND_SECONDS = 0.5

unavailable_dependencies: dict[object, str] = {}
"""What this process is waiting for now, which is what keeps it from being ready."""


def is_behind(arrival_ms: int) -> bool:
    return time.time() - arrival_ms / 1000 > _BEHIND_SECONDS


async def retry_forever(
    attempt: Callable[[], Awaitable[T]], what: str, *, affects_readiness: bool = True
) -> T:
    """Repeats `attempt` for as long as a server is away or refuses. It must be safe to repeat.

    Meanwhile the process is not ready, unless `affects_readiness` is false.
    """
    delay, token = 0.05, object()
    try:
        while True:
            try:
                return await attempt()
            except TRANSIENT_ERRORS as error:
                if delay == 0.05 or delay >= 1:
                    log.warning("waiting for %s: %s: %s", what, type(error).__name__, error)
                if affects_readiness:
                    unavailable_dependencies[token] = what
            await asyncio.sleep(delay)
            delay = min(2 * delay, 1)
    finally:
        unavailable_dependencies.pop(token, None)
