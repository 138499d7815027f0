"""The review queue, as people read it."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from pydantic import BaseModel, computed_field

from matchwire.messages.envelope import decode_envelope
from matchwire.postgres.database import Connection, Pool, queries
from matchwire.review.items import ItemStatus
from matchwire.rules import Problem
from matchwire.rules.fixes import Fix
from matchwire.rules.problems import GUARD_CAUSES
from matchwire_api.common.errors import NotFound
from matchwire_api.common.paging import Page, Window
from matchwire_api.data.stored import Arguments
from matchwire_api.feeds import feeds
from matchwire_api.review.fixes import ItemDocument, RuleFix, fix_for
from matchwire_api.rules import bundles

SQL = queries(__package__, "queue.sql")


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
    fix: RuleFix | Fix | None = None
    """What Accept would change in the rules."""
    can_accept: bool = False
    """False too while nothing could fix it, until someone has changed the rules."""
    rules_version: int
    first_seen_at: datetime
    last_seen_at: datetime
    status: ItemStatus
    is_standing: bool
    """Ignored from now on."""
    decided_by: str | None
    decided_at: datetime | None
    decision: str | None
    job_id: int | None
    """The replay that its decision started."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def proposal(self) -> str:
        """Names what Accept would do now. Send it with the Accept."""
        if fix := self.fix:
            target = fix.model_dump(exclude={"value", "choices", "description"})
            return f"{_digest(target)}-{_digest(fix.value)}"
        # Of conciliation's items, only a disputed score can come to propose something else.
        found = self.evidence or {}
        return f"{_digest(found.get('scores'))}-{_digest(found.get('proposed'))}"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def can_empty(self) -> bool:
        """Whether giving its path up, and the values made from it, is a choice."""
        problem = self.problem
        is_drift = problem and problem.cause == "drift" and problem.kind != "new_field"
        return bool(self.status == "open" and is_drift and problem and problem.source_path)


def _digest(value: object) -> str:
    return hashlib.blake2b(msgspec.json.encode(value, order="sorted"), digest_size=4).hexdigest()


class ReviewPage(Page[ReviewItem]):
    total: int


async def listed(
    db: Connection | Pool,
    window: Window,
    status: ItemStatus = "open",
    provider: str | None = None,
    cause: str | None = None,
    *,
    standing: bool = False,
) -> ReviewPage:
    arguments = Arguments()
    wanted = {
        "status": "ignored" if standing else status,
        "provider": provider and provider.lower(),
        "cause": cause,
    }
    # Only the tests that are asked for, so that PostgreSQL can pick their index.
    tests = [f"{name} = {arguments.add(text)}" for name, text in wanted.items() if text is not None]
    where = " AND ".join([*tests, "is_standing"] if standing else tests)
    total = await db.fetchval(
        f"SELECT count(*) FROM matchwire.review_item WHERE {where}", *arguments
    )
    where += f" AND id < {arguments.add(window.before)}"
    query = f"{SQL['items']} WHERE {where} ORDER BY id DESC LIMIT {window.rows}"
    page = window.page(await db.fetch(query, *arguments), _item)
    await _add_fixes(db, page.items)
    return ReviewPage(items=page.items, next=page.next, total=total)


async def several(db: Connection | Pool, ids: Sequence[int]) -> list[ReviewItem]:
    """Those that exist, in the order of `ids`."""
    query = f"{SQL['items']} WHERE id = ANY($1) ORDER BY array_position($1, id)"
    items = [_item(**row) for row in await db.fetch(query, ids)]
    await _add_fixes(db, items)
    return items


async def get(db: Connection | Pool, item_id: int) -> ReviewItem:
    for item in await several(db, [item_id]):
        return item
    raise unknown(item_id)


def unknown(item_id: int) -> NotFound:
    return NotFound(f"there is no review item {item_id}")


async def sample_of(db: Connection | Pool, item_id: int) -> ItemDocument | None:
    if not (row := await db.fetchrow(SQL["document"], item_id)):
        raise unknown(item_id)
    content, envelope = row
    meta = decode_envelope(envelope).meta if envelope else {}
    return None if content is None else ItemDocument(content, meta)


async def document_of(db: Connection | Pool, item_id: int) -> bytes:
    if not (sample := await sample_of(db, item_id)):
        raise NotFound(f"the review item {item_id} has no document")
    return sample.content


def _item(problem: Any, proposal: Any, **row: Any) -> ReviewItem:
    return ReviewItem(
        problem=msgspec.convert(problem, Problem) if problem else None,
        fix=RuleFix(**proposal) if proposal and row["status"] == "open" else None,
        can_accept=row["status"] == "open",
        **row,
    )


async def _add_fixes(db: Connection | Pool, items: list[ReviewItem]) -> None:
    by_feed = defaultdict(list)
    for item in items:
        if item.status == "open" and item.problem:
            by_feed[item.provider, item.feed_type].append((item, item.problem))
    for name, own in by_feed.items():
        feed = await feeds.get(db, *name)
        bundle = (await bundles.published(db, feed)).bundle if feed.version else None
        for item, problem in own:
            if bundle and item.rules_version and not item.fix:
                item.fix = fix_for(problem, bundle)
            is_futile = item.held_documents and feed.version <= item.rules_version
            item.can_accept = bool(bundle and (item.fix or not is_futile or _may_pass(problem)))


def _may_pass(problem: Problem) -> bool:
    """These depend on what is stored or on Matchwire itself, and not only on the rules."""
    causes = ("mass_deletion", "failed_check", *GUARD_CAUSES)
    return problem.cause in causes or problem.kind == "failure"
