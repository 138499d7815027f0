"""What ingest and transform ask for."""

import msgspec
from fastapi import APIRouter, Response

from matchwire_api.common.auth import Service
from matchwire_api.common.context import Api
from matchwire_api.common.editing import editing
from matchwire_api.common.params import VersionNumber
from matchwire_api.feeds import feeds
from matchwire_api.rules import bundles, feed_types
from matchwire_api.rules.catalog import catalog_beyond

router = APIRouter(prefix="/api/catalog", include_in_schema=False)


@router.get("")
async def catalog(api: Api, _: Service, known: int | None = None, wait: bool = False) -> Response:
    if not (found := await catalog_beyond(api, known, wait=wait)):
        return Response(status_code=204)
    return Response(msgspec.json.encode(found), media_type="application/json")


@router.put("/feeds/{provider}/{feed_type}", status_code=204)
async def open_feed(api: Api, caller: Service, provider: str, feed_type: str) -> None:
    async with editing(api, caller) as edit:
        await feed_types.start(edit, feed_type)
        await feeds.open_feed(edit, provider, feed_type)


@router.get("/bundles/{provider}/{feed_type}/{version}")
async def bundle(
    api: Api, _: Service, provider: str, feed_type: str, version: VersionNumber
) -> Response:
    content = await bundles.stored(api.pool, provider, feed_type, version)
    return Response(content, media_type="application/json")
