"""What became of a document that was sent."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from matchwire_api.common.auth import Sender, Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.errors import Invalid, NotFound
from matchwire_api.common.params import Document, UtcDatetime
from matchwire_api.feeds import retained
from matchwire_api.feeds.recording import recording
from matchwire_api.feeds.routes import FEED, NamedFeed
from matchwire_api.journal import recorder
from matchwire_api.journal.entries import JournalEntry

router = APIRouter(prefix="/api", tags=["Pipeline"])


class DocumentOutcome(JournalEntry):
    """The latest attempt's."""

    is_stored: bool
    """Whether all of its changes are in PostgreSQL."""
    is_refused: bool
    """Whether changes of it wait in review, because PostgreSQL refuses a row of their root."""
    review_items: list[int]


@router.get("/documents/{document_id}")
async def read_outcome(api: Api, caller: Sender, document_id: str) -> DocumentOutcome:
    """404 until the transform is done with it. A provider's key can ask about its own."""
    row = await api.pool.fetchrow(recorder.SQL["document"], document_id)
    if not row or caller.provider not in (None, row["provider"]):
        raise NotFound(f"the document {document_id} has no outcome yet")
    return DocumentOutcome.of(**dict(row) | ({"status": "held"} if row["is_refused"] else {}))


@router.get("/documents/{document_id}/content", response_class=Document)
async def read_content(api: Api, _: Viewer, document_id: str) -> Document:
    """Its bytes, while it is retained or held."""
    return Document(await retained.content_of(api, document_id))


class JsonLines(StreamingResponse):
    media_type = "application/jsonl"


@router.get(f"{FEED}/recording", response_class=JsonLines)
async def read_recording(
    api: Api,
    feed: NamedFeed,
    since: Annotated[UtcDatetime | None, Query(description="Arrived from then on")] = None,
    until: Annotated[UtcDatetime | None, Query(description="Arrived before then")] = None,
) -> JsonLines:
    """The feed's retained documents, one a line, for `matchwire replay --recording`."""
    if since and until and since >= until:
        raise Invalid("since must come before until")
    lines = recording(api, feed, since, until)
    # Before the answer starts, an unavailable server can still be a 503.
    first = await anext(lines, b"")

    async def body() -> AsyncIterator[bytes]:
        yield first
        async for line in lines:
            yield line

    return JsonLines(body(), headers={"X-Content-Type-Options": "nosniff"})
