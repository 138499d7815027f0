"""The example document that a feed's rules are made with."""

from urllib.parse import quote

from fastapi import APIRouter, UploadFile
from pydantic import BaseModel

from matchwire.definitions import Name
from matchwire_api.common.auth import Editor
from matchwire_api.common.context import Api
from matchwire_api.common.params import Document
from matchwire_api.feeds import examples
from matchwire_api.feeds.routes import FEED, NamedFeed

router = APIRouter(prefix=f"/api{FEED}/example", tags=["Rules"])

_MAX_NAME = 200


class ExampleBody(BaseModel):
    document_id: str


@router.put("", status_code=204)
async def keep_example(
    api: Api, caller: Editor, feed: NamedFeed, example: UploadFile, layout: Name | None = None
) -> None:
    """Replaces the one before for this layout. It does not go through the pipeline."""
    name = (example.filename or "example")[-_MAX_NAME:]
    await examples.keep(api, caller, feed, layout or "", name, await example.read())


@router.get("", response_class=Document)
async def read_example(api: Api, feed: NamedFeed, layout: Name | None = None) -> Document:
    """The layout's, or one that was kept with no layout. Without `layout`, the latest."""
    name, content = await examples.get(api, feed, layout)
    answer = Document(content)
    answer.headers["Content-Disposition"] += f"; filename*=UTF-8''{quote(name, safe='')}"
    return answer


@router.delete("", status_code=204)
async def delete_example(api: Api, caller: Editor, feed: NamedFeed) -> None:
    """Those of all its layouts."""
    await examples.forget(api, caller, feed)


@router.post("/send", status_code=202)
async def send_example(api: Api, caller: Editor, feed: NamedFeed) -> ExampleBody:
    """Sends the latest one. Answers 409 once the feed has data, which it could undo."""
    return ExampleBody(document_id=await examples.send(api, caller, feed))
