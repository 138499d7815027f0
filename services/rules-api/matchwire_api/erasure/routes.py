"""Erasing a provider, or one of its roots."""

from typing import Annotated

from fastapi import APIRouter, Query

from matchwire_api.common.auth import Admin
from matchwire_api.common.context import Api
from matchwire_api.common.editing import editing
from matchwire_api.common.params import PathId
from matchwire_api.erasure import erasures
from matchwire_api.erasure.erasures import Erasure, ErasurePreview, ErasureTarget

router = APIRouter(prefix="/api/erasures", tags=["Erasures"])


@router.get("/preview")
async def preview_erasure(
    api: Api, _: Admin, target: Annotated[ErasureTarget, Query()]
) -> ErasurePreview:
    """What would go. It changes nothing."""
    return await erasures.preview(api.pool, target)


@router.post("", status_code=202)
async def start_erasure(api: Api, caller: Admin, target: ErasureTarget) -> Erasure:
    """It cannot be undone. Consumers get a delete for each record."""
    async with editing(api, caller) as edit:
        return await erasures.start(edit, target)


@router.get("/{erasure_id}")
async def read_erasure(api: Api, _: Admin, erasure_id: PathId) -> Erasure:
    return await erasures.get(api.pool, erasure_id)
