"""Mapping a file on request. It stores nothing."""

import asyncio
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import BaseModel

from matchwire import exact_json
from matchwire.definitions import parse
from matchwire.engine.documents import preview
from matchwire.formats import MAX_DOCUMENT_BYTES
from matchwire.messages.outcomes import storable
from matchwire.rules import Mapper, RuleSet
from matchwire_api.common.auth import Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.errors import TooLarge
from matchwire_api.common.heavy_work import heavy_work
from matchwire_api.feeds import feeds
from matchwire_api.rules import bundles

router = APIRouter(tags=["Rules"])

_MAX_PROBLEMS = 1000


class TransformResult(BaseModel):
    documents: list[dict[str, Any]]
    problems: list[dict[str, str | None]]
    """Each with its `cause` and a `message`; the first 1,000."""


@router.post("/api/transform", response_model=TransformResult)
async def transform(
    api: Api,
    _: Viewer,
    provider_name: Annotated[str, Form()],
    input_json: UploadFile,
    feed_type: Annotated[str, Form()] = "match",
    draft: Annotated[bool, Form(description="Use the draft, not the published rules")] = False,
) -> Response:
    """`input_json` is a file in any supported format."""
    feed = await feeds.get(api.pool, provider_name, feed_type)
    if draft:
        bundle = await bundles.next_bundle(api.pool, feed, parse(RuleSet, feed.latest_rules()))
        mapper = await asyncio.to_thread(Mapper, bundle)
    else:
        mapper = await bundles.published(api.pool, feed)
    if (input_json.size or 0) > MAX_DOCUMENT_BYTES:
        raise TooLarge(f"a document can have at most {MAX_DOCUMENT_BYTES // 2**20} MiB")

    def mapped() -> bytes:
        result = preview(mapper, input_json.file.read(), {"filename": input_json.filename})
        version = 0 if draft else feed.version
        problems = [
            asdict(problem) | {"message": problem.describe(feed.provider, version)}
            for problem in map(storable, result.problems[:_MAX_PROBLEMS])
        ]
        return exact_json.dumps({"documents": result.documents, "problems": problems})

    async with heavy_work():
        answer = await asyncio.to_thread(mapped)
    return Response(answer, media_type="application/json")
