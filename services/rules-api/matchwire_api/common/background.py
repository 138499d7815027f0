"""Runs rules-api's periodic work."""

from collections.abc import Awaitable, Callable

from matchwire.service.retry import isolate_sql_errors, retry_forever
from matchwire_api.common.context import Context, Signal

BackgroundStep = Callable[[Context], Awaitable[float]]
"""Does one round and returns the seconds until the next. Safe to repeat, and to cancel."""


async def repeat(step: BackgroundStep, context: Context, wake: Signal | None = None) -> None:
    """Runs until it is cancelled. `wake` ends a pause early.

    A round is retried while PostgreSQL or Kafka is unavailable. A permanent SQL error is logged,
    and stops only this step, for a few seconds. Any other error is raised.
    """
    signal = wake or Signal()

    async def run() -> None:
        while True:
            pause = await retry_forever(
                lambda: step(context), "PostgreSQL or Kafka", affects_readiness=False
            )
            await signal.wait(pause)

    await isolate_sql_errors(run, step.__name__)
