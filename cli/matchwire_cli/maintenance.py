"""What the commands share that work on Kafka and PostgreSQL directly."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import TypeVar

import asyncpg

from matchwire.kafka.topic_admin import KafkaSetupError
from matchwire.postgres.database import NewerDatabaseError
from matchwire.service.retry import TRANSIENT_ERRORS, unavailable_dependencies
from matchwire.service.settings import Settings
from matchwire_api.common.context import Context, connected
from matchwire_api.common.errors import RequestError
from matchwire_cli.failure import fail

T = TypeVar("T")

_CONNECT_SECONDS = 30


def with_servers(settings: Settings, work: Callable[[Context], Awaitable[T]]) -> T:
    """Ends the command with the reason if a server is unavailable or refuses."""

    async def run() -> T:
        async with AsyncExitStack() as stack:
            connecting = asyncio.create_task(stack.enter_async_context(connected(settings)))
            if not (await asyncio.wait([connecting], timeout=_CONNECT_SECONDS))[0]:
                missing = " and ".join(sorted(set(unavailable_dependencies.values()))) or "a server"
                raise TimeoutError(f"{missing} did not answer within {_CONNECT_SECONDS} s")
            return await work(connecting.result())

    try:
        return asyncio.run(run())
    except RequestError as error:
        fail(error.detail)
    except (*TRANSIENT_ERRORS, asyncpg.PostgresError, NewerDatabaseError, KafkaSetupError) as error:
        fail(str(error) or type(error).__name__)
