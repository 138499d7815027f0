"""Jobs that send documents through the transform again, and their progress."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, model_validator

from matchwire.postgres.database import Connection, Pool, queries
from matchwire_api.common.editing import Edit
from matchwire_api.common.errors import Conflict, NotFound
from matchwire_api.common.paging import Page, Window
from matchwire_api.common.params import Body, UtcDatetime
from matchwire_api.feeds.feeds import FeedSummary

SQL = queries(__package__, "jobs.sql")

JobKind = Literal["replay", "rerun"]


class RerunWindow(Body):
    """Limits a re-run to the documents that first arrived in it. Times without a zone are UTC."""

    since: UtcDatetime | None = None
    until: UtcDatetime | None = None

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.since and self.until and self.since >= self.until:
            raise ValueError('"since" must be before "until"')
        return self


class Job(BaseModel):
    id: int
    kind: JobKind
    """A replay sends what an Accept has released; a re-run, all of a feed's retained documents."""
    provider: str
    feed_type: str
    rules_version: int
    clear: list[str]
    """The tables whose keys a rebuild changes."""
    since: datetime | None
    until: datetime | None
    total: int
    done: int
    expired: int
    """Documents that the raw topic no longer had."""
    author: str
    created_at: datetime
    finished_at: datetime | None


async def create(
    edit: Edit,
    kind: JobKind,
    feed: FeedSummary,
    rules_version: int,
    rekeyed: Sequence[str] = (),
    window: RerunWindow | None = None,
) -> int:
    """`rekeyed` are the tables whose keys differ between `rules_version` and the one before."""
    bounds = (window.since, window.until) if window else (None, None)
    job_id: int = await edit.connection.fetchval(
        SQL["add"],
        *(kind, feed.provider, feed.feed_type, rules_version, rekeyed, edit.caller.name, *bounds),
    )
    return job_id


async def rerun(edit: Edit, feed: FeedSummary, window: RerunWindow | None) -> Job:
    if not (feed.version and feed.partitions):
        raise Conflict(f"{feed.name} has no published rules, or does not stream")
    await edit.record("re-run", feed.name)
    return await get(edit.connection, await create(edit, "rerun", feed, feed.version, (), window))


async def get(db: Connection | Pool, job_id: int) -> Job:
    if not (row := await db.fetchrow(SQL["job"], job_id)):
        raise NotFound(f"there is no job {job_id}")
    return Job(**row)


async def listed(db: Connection | Pool, window: Window) -> Page[Job]:
    return window.page(await db.fetch(SQL["jobs"], window.before, window.rows), Job)
