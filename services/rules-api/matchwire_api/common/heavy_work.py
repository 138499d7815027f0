"""Work on whole documents, of which one can take a third of the service's memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from matchwire_api.common.errors import TooMany

MAX_WAITING = 16

_turn = asyncio.Lock()
_callers: set[object] = set()


@asynccontextmanager
async def heavy_work() -> AsyncIterator[None]:
    """One at a time. Read the documents inside it. Raises TooMany if too many wait."""
    if len(_callers) > MAX_WAITING:
        raise TooMany("too many files are waiting to be mapped; try again shortly")
    _callers.add(caller := object())
    try:
        async with _turn:
            yield
    finally:
        _callers.remove(caller)
