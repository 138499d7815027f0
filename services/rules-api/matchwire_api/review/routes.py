"""The review queue."""

from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import Field

from matchwire.review.items import ItemStatus
from matchwire_api.common.auth import Editor, Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.editing import editing
from matchwire_api.common.paging import MAX_ID, Paged
from matchwire_api.common.params import Body, Document, NoteText, PathId
from matchwire_api.review import decisions, emptying, queue, shown
from matchwire_api.review.decisions import Decisions
from matchwire_api.review.emptying import Emptying
from matchwire_api.review.queue import ReviewItem, ReviewPage

router = APIRouter(prefix="/api/review", tags=["Review"])

ItemIds = Annotated[
    list[Annotated[int, Field(ge=0, le=MAX_ID)]], Field(min_length=1, max_length=200)
]


class Accept(Body):
    value: NoteText | None = None
    """In place of the fix's proposed one."""
    proposal: NoteText | None = None
    """The item's, as the person saw it. By default the one that the caller last read."""


class Empty(Body):
    values: int = Field(ge=0)
    """How many stored values the person has agreed to lose."""


class Ignore(Body):
    always: bool = False
    """From now on, rather than once."""


class AcceptMany(Body):
    ids: ItemIds
    values: dict[int, NoteText] = Field(default_factory=dict)
    """By id, in place of the proposed ones."""
    proposals: dict[int, NoteText] = Field(default_factory=dict)
    """By id, as the person saw them. By default those that the caller last read."""


class IgnoreMany(Ignore):
    ids: ItemIds


@router.get("")
async def list_items(
    api: Api,
    caller: Viewer,
    window: Paged,
    status: ItemStatus = "open",
    provider: str | None = None,
    cause: str | None = None,
    standing: bool = False,
) -> ReviewPage:
    """Newest first. `standing` lists those that are ignored from now on."""
    page = await queue.listed(api.pool, window, status, provider, cause, standing=standing)
    await shown.remember(api.pool, caller, page.items)
    return page


@router.post("/accept")
async def accept_items(api: Api, caller: Editor, body: AcceptMany) -> Decisions:
    """One that is refused does not keep the others from being decided."""
    async with editing(api, caller) as edit:
        return await decisions.accept(edit, body.ids, body.values, body.proposals)


@router.post("/ignore")
async def ignore_items(api: Api, caller: Editor, body: IgnoreMany) -> Decisions:
    async with editing(api, caller) as edit:
        return await decisions.ignore(edit, body.ids, always=body.always)


@router.get("/{item_id}")
async def read_item(api: Api, caller: Viewer, item_id: PathId) -> ReviewItem:
    item = await queue.get(api.pool, item_id)
    await shown.remember(api.pool, caller, [item])
    return item


@router.get("/{item_id}/document", response_class=Document)
async def read_item_document(api: Api, _: Viewer, item_id: PathId) -> Document:
    """The bytes of the first document that had this cause."""
    return Document(await queue.document_of(api.pool, item_id))


@router.post("/{item_id}/accept")
async def accept_item(
    api: Api, caller: Editor, item_id: PathId, body: Accept | None = None
) -> ReviewItem:
    """Applies the fix, and replays what was held. `job_id` tells how far that has come.

    409 if the proposal is no longer the one that the person saw.
    """
    values = {item_id: body.value} if body and body.value is not None else {}
    proposals = {item_id: body.proposal} if body and body.proposal is not None else {}
    async with editing(api, caller) as edit:
        return _only(await decisions.accept(edit, [item_id], values, proposals))


@router.get("/{item_id}/emptying")
async def count_emptied_values(api: Api, _: Viewer, item_id: PathId) -> Emptying:
    """The stored values that go if a drifted path is given up."""
    return await emptying.count(api.pool, await queue.get(api.pool, item_id))


@router.post("/{item_id}/empty")
async def empty_values(api: Api, caller: Editor, item_id: PathId, body: Empty) -> ReviewItem:
    """Gives a drifted path up, so that what is made from it becomes null."""
    async with editing(api, caller) as edit:
        return await decisions.empty(edit, item_id, body.values)


@router.post("/{item_id}/ignore")
async def ignore_item(
    api: Api, caller: Editor, item_id: PathId, body: Ignore | None = None
) -> ReviewItem:
    """Drops what was held. Stored values stay."""
    async with editing(api, caller) as edit:
        return _only(await decisions.ignore(edit, [item_id], always=bool(body and body.always)))


@router.delete("/{item_id}/ignore")
async def stop_ignoring(api: Api, caller: Editor, item_id: PathId) -> ReviewItem:
    """Undoes a standing Ignore."""
    async with editing(api, caller) as edit:
        return await decisions.stop_ignoring(edit, item_id)


def _only(result: Decisions) -> ReviewItem:
    for refusal in result.refused:
        raise HTTPException(refusal.status, refusal.detail)
    return result.decided[0]
