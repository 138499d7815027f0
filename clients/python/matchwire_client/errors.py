"""The API's refusals, and waiting out its outages."""

import asyncio
import logging
import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx

log = logging.getLogger("matchwire_client")


class ApiError(Exception):
    """The API has refused a request. `detail` says why."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(status, detail)
        self.status, self.detail = status, detail

    def __str__(self) -> str:
        return f"{self.detail} (HTTP {self.status})"

    @property
    def is_transient(self) -> bool:
        return self.status == httpx.codes.TOO_MANY_REQUESTS or self.status >= 500


async def raise_for_status(answer: httpx.Response) -> None:
    """Raises ApiError unless the answer is a success."""
    if not answer.is_success:
        await answer.aread()
        is_problem = answer.headers.get("content-type", "").startswith("application/problem+json")
        detail = answer.json()["detail"] if is_problem else answer.reason_phrase
        raise ApiError(answer.status_code, detail)


@asynccontextmanager
async def pause_on_outage() -> AsyncIterator[None]:
    """For the body of a retry loop. Logs a transient error and pauses; raises any other."""
    try:
        yield
    except (httpx.TransportError, ApiError) as error:
        if isinstance(error, ApiError) and not error.is_transient:
            raise
        log.warning("waiting for Matchwire: %s: %s", type(error).__name__, error)
        await asyncio.sleep(random.uniform(0.5, 1.5))
