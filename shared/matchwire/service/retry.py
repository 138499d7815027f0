"""Tells transient errors from permanent ones, and waits out the transient."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

import asyncpg
import httpx
from aiokafka.errors import KafkaError
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, wait_exponential

from matchwire.service import metrics

log = logging.getLogger(__name__)
T = TypeVar("T")

TRANSIENT_ERRORS = (
    OSError,
    KafkaError,
    httpx.HTTPError,
    # The driver's reports of a connection that has closed.
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    # The server is unreachable, starting, stopping, overloaded, failing over or being restored.
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.PostgresSystemError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.InvalidAuthorizationSpecificationError,
    asyncpg.InvalidCatalogNameError,
    # Another session was in the way, or has changed a table.
    asyncpg.TransactionRollbackError,
    asyncpg.LockNotAvailableError,
    asyncpg.ObjectInUseError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.TransactionTimeoutError,
    asyncpg.InvalidCachedStatementError,
)
"""The same call may succeed later. Every other SQL error is permanent: a person must act."""

_BEHIND_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 1
_RESTART_SECONDS = 5

unavailable_dependencies: dict[object, str] = {}
"""What this process is waiting for now, which is what keeps it from being ready."""

last_errors: dict[str, str] = {}
"""For each thing that was waited for: why the last attempt failed."""


def is_behind(arrival_ms: int) -> bool:
    """Whether a record of this age is part of a backlog."""
    return time.time() - arrival_ms / 1000 > _BEHIND_SECONDS


async def retry_forever(
    attempt: Callable[[], Awaitable[T]], what: str, *, affects_readiness: bool = True
) -> T:
    """Returns the result of the first `attempt` that succeeds. It must be safe to repeat.

    Raises any error that is not in TRANSIENT_ERRORS. While it waits for `what`, the process is
    not ready, unless `affects_readiness` is false.
    """
    token = object()

    def report(state: RetryCallState) -> None:
        error = state.outcome and state.outcome.exception()
        last_errors[what] = f"{type(error).__name__}: {error}"
        if state.attempt_number == 1 or state.upcoming_sleep >= _LONGEST_WAIT_SECONDS:
            log.warning("waiting for %s: %s", what, last_errors[what])
        if affects_readiness:
            unavailable_dependencies[token] = what

    async def call() -> T:  # tenacity awaits only what `async def` has made.
        return await attempt()

    retrying = AsyncRetrying(
        retry=retry_if_exception_type(TRANSIENT_ERRORS),
        wait=wait_exponential(multiplier=0.05, max=_LONGEST_WAIT_SECONDS),
        before_sleep=report,
    )
    try:
        return await retrying(call)
    finally:
        unavailable_dependencies.pop(token, None)


async def isolate_sql_errors(run: Callable[[], Awaitable[object]], task: str) -> None:
    """Runs a service's task, and keeps its permanent SQL errors from ending the other tasks.

    Each is logged with its traceback, and counted. The task then starts again after a pause,
    so that it resumes once the database is repaired. Raises every other error.
    """
    failures = metrics.SQL_ERRORS.labels(task)
    while True:
        try:
            await run()
            return
        except* asyncpg.PostgresError as errors:
            failures.inc()
            message = "%s has stopped on a permanent SQL error, and starts again in %d s: %s"
            error = errors.exceptions[0]
            log.error(message, task, _RESTART_SECONDS, error, exc_info=error)
        await asyncio.sleep(_RESTART_SECONDS)
