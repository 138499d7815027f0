"""The review queue, as people read it."""

from datetime import datetime
from typing import Any, Literal

import msgspec
from asyncpg import Record
from pydantic import BaseModel

from matchwire.database import Connection, Pool
from matchwire.rules import Problem
from matchwire.rules.fixes import Fix, propose
from matchwire_api import bundles, feeds, sql
from matchwire_api.errors import NotFound
from matchwire_api.paging import Page, Window

SQL = sql.named("review")

Status = Literal["open", "accepted", "ignored", "resolved"]


class ReviewItem(BaseModel):
    id: int
    provider: str
    feed_type: str
    cause: str
    count: int
    """How often the cause has been met."""
    message: str
    problem: Problem | None
    """The first of them, with its place in the document."""
    evidence: dict[str, Any] | None
    """What conciliation has found, for an item of its own."""
    document_id: str | None
    """Of the first. The item keeps its bytes."""
    held_documents: int
    """Those that Accept would replay. A newer snapshot releases the ones that it supersedes."""
    fix: Fix | None = None
    """What Accept would change in the rules."""
    rules_version: int
    first_seen_at: datetime
    last_seen_at: datetime
    status: Status
    is_standing: bool
    """Ignored from now on."""
    decided_by: str | None
    decided_at: datetime | None
    decision: str | None
    job_id: int | None
    """The replay that its Accept started."""


class ReviewPage(Page[ReviewItem]):
    total: int


async def listed(
    db: Connection | Pool,
    window: Window,
    status: Status = "open",
    provider: str | None = None,
    cause: str | None = None,
    *,
    standing: bool = False,
) -> ReviewPage:
    wanted = ("ignored" if standing else status, provider and provider.lower(), cause, standing)
    page = window.page(await db.fetch(SQL["items"], *wanted, window.before, window.rows), _item)
    await _add_fixes(db, page.items)
    total = await db.fetchval(SQL["total"], *wanted)
    return ReviewPage(items=page.items, next=page.next, total=total)


async def get(db: Connection | Pool, item_id: int) -> ReviewItem:
    item = _item(**await _found(db, SQL["item"], item_id))
    await _add_fixes(db, [item])
    return item


async def document_of(db: Connection | Pool, item_id: int) -> bytes:
    content: bytes | None = (await _found(db, SQL["document"], item_id))["content"]
    if content is None:
        raise NotFound(f"the review item {item_id} has no document")
    return content


async def _found(db: Connection | Pool, query: str, item_id: int) -> Record:
    row: Record | None = await db.fetchrow(query, item_id)
    if not row:
        raise NotFound(f"there is no review item {item_id}")
    return row


def _item(problem: Any, **row: Any) -> ReviewItem:
    return ReviewItem(problem=msgspec.convert(problem, Problem) if problem else None, **row)


async def _add_fixes(db: Connection | Pool, items: list[ReviewItem]) -> None:
    fixable = [item for item in items if item.problem and item.status == "open"]
    for name in {(item.provider, item.feed_type) for item in fixable if item.rules_version}:
        bundle = (await bundles.published(db, await feeds.get(db, *name))).bundle
        for item in fixable:
            if item.problem and (item.provider, item.feed_type) == name:
                item.fix = propose(item.problem, bundle)
