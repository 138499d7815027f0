"""What a consumer of the changes needs: their descriptions, and the event stream."""

from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Query

from matchwire.service.web import BearerKey
from matchwire_api.common.auth import Viewer
from matchwire_api.common.context import Api
from matchwire_api.data import schemas
from matchwire_api.data.asyncapi import asyncapi_document
from matchwire_api.data.change_stream import Changes, EventStream, Wanted, changes
from matchwire_api.rules import feed_types

router = APIRouter(prefix="/api", tags=["Consumers"])

_EVENT = {
    "type": "object",
    "properties": {
        "event": {"enum": ["change", "position"]},
        "id": {"type": "string"},
        "data": {"type": "string", "contentMediaType": "application/json"},
    },
    "required": ["event", "id", "data"],
}


@router.get("/asyncapi.json")
async def read_asyncapi(api: Api, _: Viewer) -> dict[str, Any]:
    """The AsyncAPI 3 document of the change topics."""
    return await asyncapi_document(api)


@router.get("/feed-types/{feed_type}/schemas/{subject}")
async def read_schema(
    api: Api, _: Viewer, feed_type: str, subject: schemas.SchemaSubject
) -> dict[str, Any]:
    """The JSON Schema of a standard document, of a change record's value, or of its key."""
    return schemas.schema_of((await feed_types.get(api.pool, feed_type)).root(), subject)


async def _changes(
    api: Api,
    _: Viewer,
    feed_type: str,
    table: Annotated[list[str], Query(default_factory=list, description="Only these tables")],
    provider: str | None = None,
    golden: Annotated[bool, Query(description="The conciliated data")] = False,
    from_start: Annotated[bool, Query(description="All that the topic holds first")] = False,
    last_event_id: Annotated[str | None, Header(description="Resume after this event")] = None,
) -> AsyncIterator[Changes]:
    wanted = Wanted(feed_type, provider, table, golden, from_start)
    async with changes(api, wanted, last_event_id) as found:
        yield found


@router.get(
    "/stream/{feed_type}",
    response_class=EventStream,
    responses={200: {"content": {EventStream.media_type: {"schema": _EVENT}}}},
)
async def stream_changes(
    api: Api, key: BearerKey, source: Annotated[Changes, Depends(_changes)]
) -> EventStream:
    """Server-sent events. A `change` holds a change record; a `position` only moves the id on."""
    return EventStream(api, key, source)
