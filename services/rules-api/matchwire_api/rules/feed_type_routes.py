"""Feed types."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile

from matchwire.definitions import Name, dump_yaml
from matchwire.feedtypes import FeedType
from matchwire.feedtypes.from_example import feed_type_from_example
from matchwire_api.common import params
from matchwire_api.common.auth import Editor, Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.editing import editing
from matchwire_api.common.errors import Invalid
from matchwire_api.common.heavy_work import heavy_work
from matchwire_api.common.params import AS_YAML, JsonOrYaml, Revision, Yaml
from matchwire_api.rules import feed_types, on_demand
from matchwire_api.rules.feed_types import StoredFeedType

router = APIRouter(prefix="/api/feed-types", tags=["Feed types"])


class NewFeedType(params.Body):
    definition: JsonOrYaml


class FeedTypeEdit(NewFeedType):
    version: Revision


@router.get("")
async def list_feed_types(api: Api, _: Viewer) -> list[StoredFeedType]:
    """At most 100 can be in use."""
    return await feed_types.listed(api.pool)


@router.post("", status_code=201)
async def create_feed_type(api: Api, caller: Editor, body: NewFeedType) -> StoredFeedType:
    feed_type = params.definition(FeedType, body.definition)
    async with editing(api, caller) as edit:
        return await feed_types.create(edit, feed_type)


@router.post("/from-example", status_code=201)
async def create_from_example(
    api: Api, caller: Editor, name: Annotated[Name, Form()], example: UploadFile
) -> StoredFeedType:
    """From a JSON document of the wanted shape. It previews at once, and streams given keys."""
    async with heavy_work():
        feed_type = await asyncio.to_thread(feed_type_from_example, name, await example.read())
    async with editing(api, caller) as edit:
        return await feed_types.create(edit, feed_type)


@router.get("/{feed_type}")
async def read_feed_type(api: Api, _: Viewer, feed_type: str) -> StoredFeedType:
    return await feed_types.get(api.pool, feed_type)


@router.get("/{feed_type}/definition.yaml", **AS_YAML)
async def export_feed_type(api: Api, _: Viewer, feed_type: str) -> Yaml:
    return Yaml(dump_yaml((await feed_types.get(api.pool, feed_type)).definition))


@router.put("/{feed_type}")
async def change_feed_type(
    api: Api, caller: Editor, feed_type: str, body: FeedTypeEdit
) -> StoredFeedType:
    """Migrates the tables while running. A change that would lose stored data gets 409."""
    changed = params.definition(FeedType, body.definition)
    if changed.name != feed_type:
        raise Invalid(f'the definition is named "{changed.name}", and a feed type keeps its name')
    async with editing(api, caller) as edit:
        return await feed_types.change(edit, changed, body.version)


@router.post("/{feed_type}/start")
async def start_feed_type(api: Api, _: Editor, feed_type: str) -> StoredFeedType:
    """Gives a built-in sport its tables and topics ahead of its first document."""
    await on_demand.start(api, feed_type)
    return await feed_types.get(api.pool, feed_type)


@router.delete("/{feed_type}", status_code=204)
async def delete_feed_type(api: Api, caller: Editor, feed_type: str) -> None:
    """Only one that does not stream and has no published rules."""
    async with editing(api, caller) as edit:
        await feed_types.delete(edit, feed_type)
