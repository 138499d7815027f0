"""The stored data: documents, their past, and where each value came from."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import AwareDatetime, BaseModel, StringConstraints

from matchwire import exact_json
from matchwire_api.common.auth import Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.paging import Page, Paged
from matchwire_api.data import documents
from matchwire_api.data.documents import Order, Selection, StoredDocument
from matchwire_api.data.lineage import FieldValue, lineage
from matchwire_api.data.timeline import Moment, timeline

router = APIRouter(prefix="/api/data/{feed_type}", tags=["Data"])

_MAX_NESTED = 100

RootKey = Annotated[list[str], Query(description="Once for each of the root's key fields")]
Condition = Annotated[str, StringConstraints(max_length=1000)]


def _exact(answer: BaseModel) -> Response:
    """pydantic would write a decimal as text."""
    return Response(exact_json.dumps(answer.model_dump()), media_type="application/json")


@router.get("", response_model=Page[StoredDocument])
async def list_documents(
    api: Api,
    _: Viewer,
    feed_type: str,
    window: Paged,
    where: Annotated[
        list[Condition],
        Query(
            default_factory=list,
            max_length=50,
            description="On root fields, as in `status=live` or `kickoff_date>=2025-08-01`. "
            "All must hold, but several `=` on one field mean any of them.",
        ),
    ],
    provider: str | None = None,
    order: Annotated[Order, Query(description="Page by `created` to miss none")] = "changed",
    flat: Annotated[bool, Query(description="Only the root's fields")] = False,
) -> Response:
    """Current documents, the latest first. Unless `flat`, a page has at most 100."""
    if not flat:
        window = replace(window, limit=min(window.limit, _MAX_NESTED))
    selection = Selection(provider, where, order, flat)
    return _exact(await documents.listed(api.pool, feed_type, window, selection))


@router.get("/{provider}/document", response_model=StoredDocument)
async def read_document(
    api: Api,
    _: Viewer,
    feed_type: str,
    provider: str,
    key: RootKey,
    as_of: AwareDatetime | None = None,
) -> Response:
    """A document as it is, or as it stood at a time."""
    return _exact(await documents.get(api.pool, feed_type, provider, key, as_of))


@router.get("/{provider}/timeline", response_model=Page[Moment])
async def read_timeline(
    api: Api, _: Viewer, feed_type: str, provider: str, key: RootKey, window: Paged
) -> Response:
    """The moments at which a document changed, the latest first."""
    return _exact(await timeline(api.pool, feed_type, provider, key, window))


@router.get("/{provider}/lineage", response_model=Page[FieldValue])
async def read_lineage(
    api: Api,
    _: Viewer,
    feed_type: str,
    provider: str,
    key: Annotated[list[str], Query(description="The root's key fields, then the record's own")],
    field: Annotated[str, Query(description="As in `home_score` or `events.minute`")],
    window: Paged,
) -> Response:
    """A field's values, the latest first, each with its document, source path and rule."""
    return _exact(await lineage(api.pool, feed_type, provider, key, field, window))
