"""Server-sent events that resume after a lost connection, and after a restart."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing
from pathlib import Path
from typing import Generic, TypeVar

import httpx
from httpx_sse import ServerSentEvent, aconnect_sse

from matchwire_client.changes import ChangeRecord, TransactionBuffer
from matchwire_client.errors import pause_on_outage, raise_for_status
from matchwire_client.models import JsonObject, Notification, parse_json

T = TypeVar("T")

# The server sends an event at least every 10 s, so a longer silence is a dead connection.
_TIMEOUT = httpx.Timeout(10, read=35)
_RECONNECT_SECONDS = 0.5

EventReader = Callable[[AsyncIterator[ServerSentEvent]], AsyncIterator[tuple[str, T | None]]]
"""Turns one connection's events into items, each with the id from which to resume after it."""


class ResumableStream(Generic[T]):
    """Iterating gives each item once, and never ends. It waits out outages.

    Raises ApiError if the stream is refused for good, as for a revoked key.
    """

    def __init__(
        self,
        http: httpx.AsyncClient,
        url: str,
        parameters: JsonObject,
        read: EventReader[T],
        last_event_id: str | None,
        checkpoint: Path | str | None,
    ) -> None:
        self._http, self._url, self._parameters, self._read = http, url, parameters, read
        self._checkpoint = Path(checkpoint) if checkpoint else None
        self._saved_id: str | None = None
        if self._checkpoint and self._checkpoint.exists():
            self._saved_id = self._checkpoint.read_text().strip()
        self.last_event_id = last_event_id or self._saved_id
        """Resumes after the item that was given last. Store it together with that item's effect."""

    async def __aiter__(self) -> AsyncIterator[T]:
        async with aclosing(self.with_heartbeats()) as items:
            async for item in items:
                if item is not None:
                    yield item

    async def with_heartbeats(self) -> AsyncGenerator[T | None, None]:
        """Also gives None once connected, and after each 10 quiet seconds."""
        while True:
            headers = {"Last-Event-ID": self.last_event_id} if self.last_event_id else {}
            connection = aconnect_sse(
                self._http,
                "GET",
                self._url,
                params=self._parameters,
                headers=headers,
                timeout=_TIMEOUT,
            )
            async with pause_on_outage(), connection as source:
                await raise_for_status(source.response)
                async for event_id, item in self._read(source.aiter_sse()):
                    self.last_event_id = event_id
                    yield item
                    self._save()
            await asyncio.sleep(_RECONNECT_SECONDS)

    def _save(self) -> None:
        """Awaits nothing, so that no cancellation comes between handling an item and saving."""
        if self._checkpoint and self.last_event_id and self.last_event_id != self._saved_id:
            draft = self._checkpoint.with_name(f"{self._checkpoint.name}.new")
            draft.write_text(self.last_event_id)
            draft.replace(self._checkpoint)
            self._saved_id = self.last_event_id


async def read_notifications(
    events: AsyncIterator[ServerSentEvent],
) -> AsyncIterator[tuple[str, Notification | None]]:
    async for event in events:
        if event.event == "notification":
            yield event.id, Notification.model_validate(parse_json(event.data))
        elif event.event == "position":
            yield event.id, None


async def read_transactions(
    events: AsyncIterator[ServerSentEvent],
) -> AsyncIterator[tuple[str, list[ChangeRecord] | None]]:
    """Gives no id from within a transaction, so that one that is cut off comes again, whole."""
    buffer, previous_id = TransactionBuffer(), ""
    async for event in events:
        if event.event not in ("change", "position"):
            continue
        is_change = event.event == "change"
        change = ChangeRecord.model_validate(parse_json(event.data)) if is_change else None
        if ended := buffer.end_before(change):
            yield previous_id, ended
        if not change:
            yield event.id, None
        elif ended := buffer.add(change):
            yield event.id, ended
        previous_id = event.id
