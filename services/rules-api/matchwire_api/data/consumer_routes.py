"""What a consumer of the changes needs: their descriptions, and the event stream."""

from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Query
from fastapi.sse import EventSourceResponse, ServerSentEvent

from matchwire.service.web import BearerKey
from matchwire_api.common.auth import Viewer
from matchwire_api.common.context import Api
from matchwire_api.data import notification_stream, schemas
from matchwire_api.data.asyncapi import asyncapi_document
from matchwire_api.data.change_stream import ChangeStreamQuery, subscription
from matchwire_api.data.event_stream import TopicStream, follow_topic
from matchwire_api.rules import feed_types

router = APIRouter(prefix="/api", tags=["Consumers"])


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


async def _change_stream(
    api: Api,
    _: Viewer,
    feed_type: str,
    query: Annotated[ChangeStreamQuery, Query()],
    last_event_id: Annotated[str | None, Header(description="Resume after this event")] = None,
) -> AsyncIterator[TopicStream]:
    async with follow_topic(api, await subscription(api, feed_type, query, last_event_id)) as found:
        yield found


@router.get("/stream/{feed_type}", response_class=EventSourceResponse)
async def stream_changes(
    key: BearerKey, stream: Annotated[TopicStream, Depends(_change_stream)]
) -> AsyncIterator[ServerSentEvent]:
    """Server-sent events. A `change` holds a change record; a `position` only moves the id on."""
    async for event in stream.events(key):
        yield event


async def _notification_stream(
    api: Api,
    _: Viewer,
    feed_type: str,
    query: Annotated[notification_stream.NotificationStreamQuery, Query()],
    last_event_id: Annotated[str | None, Header(description="Resume after this event")] = None,
) -> AsyncIterator[TopicStream]:
    wanted = await notification_stream.subscription(api, feed_type, query, last_event_id)
    async with follow_topic(api, wanted) as found:
        yield found


@router.get("/notifications/{feed_type}", response_class=EventSourceResponse)
async def stream_notifications(
    key: BearerKey, stream: Annotated[TopicStream, Depends(_notification_stream)]
) -> AsyncIterator[ServerSentEvent]:
    """Server-sent events. A `notification` holds one; a `position` only moves the id on."""
    async for event in stream.events(key):
        yield event
