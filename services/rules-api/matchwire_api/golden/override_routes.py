"""Overrides and display names."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import StringConstraints

from matchwire.golden.overrides import OverrideStatus
from matchwire_api.common.auth import Editor, Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.paging import Page, Paged
from matchwire_api.common.params import AfterQuery, Body, LimitQuery, PathId
from matchwire_api.golden import overrides
from matchwire_api.golden.override_requests import NewOverride
from matchwire_api.golden.overrides import DisplayName, StoredOverride

router = APIRouter(prefix="/api", tags=["Overrides"])


class DisplayNameEdit(Body):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


@router.get("/overrides")
async def list_overrides(
    api: Api,
    _: Viewer,
    window: Paged,
    status: OverrideStatus | Literal["all"] = "active",
    match_id: str | None = None,
) -> Page[StoredOverride]:
    return await overrides.listed(api.pool, window, None if status == "all" else status, match_id)


@router.post("/overrides", status_code=201)
async def create_override(api: Api, caller: Editor, body: NewOverride) -> StoredOverride:
    """Corrects a field, or adds or hides an item, until the providers agree. All else flows on."""
    return await overrides.create(api.pool, caller, body)


@router.get("/overrides/{override_id}")
async def read_override(api: Api, _: Viewer, override_id: PathId) -> StoredOverride:
    return await overrides.get(api.pool, override_id)


@router.delete("/overrides/{override_id}")
async def end_override(api: Api, caller: Editor, override_id: PathId) -> StoredOverride:
    """The providers' value returns."""
    return await overrides.end(api.pool, caller, override_id)


@router.get("/display-names")
async def list_display_names(
    api: Api, _: Viewer, after: AfterQuery = "", limit: LimitQuery = 1000
) -> list[DisplayName]:
    """In the order of their golden ids, the last of which is `after` for the next page."""
    return await overrides.display_names(api.pool, after, limit)


@router.put("/golden/{kind}/{golden_id}/name")
async def set_display_name(
    api: Api, caller: Editor, kind: str, golden_id: str, body: DisplayNameEdit
) -> DisplayName:
    """Names a team, player or competition in all golden records."""
    golden_id = await overrides.set_display_name(api.pool, caller, kind, golden_id, body.name)
    return DisplayName(kind=kind, golden_id=golden_id, name=body.name)


@router.delete("/golden/{kind}/{golden_id}/name", status_code=204)
async def remove_display_name(api: Api, caller: Editor, kind: str, golden_id: str) -> None:
    await overrides.set_display_name(api.pool, caller, kind, golden_id, None)
