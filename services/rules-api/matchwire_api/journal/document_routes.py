"""What became of a document that was sent."""

from fastapi import APIRouter

from matchwire_api.common.auth import Sender, Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.errors import NotFound
from matchwire_api.common.params import Document
from matchwire_api.feeds import retained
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
