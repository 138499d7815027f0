"""Golden records, merge and split, and the priority rules."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from matchwire.golden.priority_model import PriorityRules
from matchwire_api.common.auth import Editor, Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.paging import Page, Paged
from matchwire_api.common.params import Body, JsonOrYaml, Revision, definition
from matchwire_api.golden import golden_records, golden_rules
from matchwire_api.golden.golden_records import GoldenEntity, GoldenRecord, ProviderId
from matchwire_api.golden.golden_rules import StoredPriorityRules

router = APIRouter(prefix="/api", tags=["Golden records"])

Search = Annotated[str, Query(max_length=400, description="Part of a name, or a whole id")]


class GoldenMerge(Body):
    other: str
    """The golden id that retires."""


class GoldenSplit(Body):
    members: list[ProviderId] = Field(min_length=1, max_length=200)
    """Those that leave, together."""


class PriorityRulesEdit(Body):
    revision: Revision
    rules: JsonOrYaml


@router.get("/golden")
async def list_golden_kinds(api: Api, _: Viewer) -> list[str]:
    return await golden_records.kinds(api.pool)


@router.get("/golden/{kind}")
async def list_golden_records(
    api: Api, _: Viewer, kind: str, window: Paged, search: Search = ""
) -> Page[GoldenEntity]:
    return await golden_records.listed(api.pool, kind, window, search)


@router.get("/golden/{kind}/{golden_id}")
async def read_golden_record(api: Api, _: Viewer, kind: str, golden_id: str) -> GoldenRecord:
    """Its providers side by side, with the winning values. A retired id gives its survivor."""
    return await golden_records.side_by_side(api, kind, golden_id)


@router.post("/golden/{kind}/{golden_id}/merge")
async def merge_golden_records(
    api: Api, caller: Editor, kind: str, golden_id: str, body: GoldenMerge
) -> GoldenEntity:
    """Takes the other record into this one, whatever later evidence says."""
    return await golden_records.merge(api, caller, kind, golden_id, body.other)


@router.post("/golden/{kind}/{golden_id}/split")
async def split_golden_record(
    api: Api, caller: Editor, kind: str, golden_id: str, body: GoldenSplit
) -> GoldenEntity:
    """Answers with the new record. It stays apart, whatever later evidence says."""
    return await golden_records.split(api, caller, kind, golden_id, body.members)


@router.get("/feed-types/{feed_type}/priority-rules")
async def read_priority_rules(api: Api, _: Viewer, feed_type: str) -> StoredPriorityRules:
    return await golden_rules.get(api.pool, feed_type)


@router.put("/feed-types/{feed_type}/priority-rules")
async def save_priority_rules(
    api: Api, caller: Editor, feed_type: str, body: PriorityRulesEdit
) -> StoredPriorityRules:
    """They take effect at once, also on the stored golden records."""
    rules = definition(PriorityRules, body.rules)
    return await golden_rules.save(api.pool, caller, feed_type, rules, body.revision)
