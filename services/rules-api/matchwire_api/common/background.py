"""Runs rules-api's periodic work."""

from collections.abc import Awaitable, Callable
from typing import NoReturn

from matchwire.service.retry import retry_forever
from matchwire_api.common.context import Context, Signal

BackgroundStep = Callable[[Context], Awaitable[float]]
"""Does one round and returns the seconds until the next. Safe to repeat, and to cancel."""


async def repeat(step: BackgroundStep, context: Context, wake: Signal | None = None) -> NoReturn:
    """Runs until it is cancelled. `wake` ends a pause early.

    A round is retried while PostgreSQL or Kafka is unavailable; any other error is raised.
    """
    wake = wake or Signal()
    while True:
        pause = await retry_forever(
            lambda: step(context), "PostgreSQL or Kafka", affects_readiness=False
        )
        await wake.wait(pause)
