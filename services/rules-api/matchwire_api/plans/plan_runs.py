"""The records of scheduled runs."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel

from matchwire.plans.history import Observation
from matchwire.plans.timeline import RunReport, Timeline
from matchwire.postgres import database
from matchwire_api.common.errors import NotFound
from matchwire_api.common.paging import Page, Window
from matchwire_api.plans import source_history
from matchwire_api.plans.plan_store import PLANS, SQL

KEPT_DAYS = 7
KEPT_RUNS = 1000
"""Of each plan."""


class RunSummary(BaseModel):
    id: int
    plan: str
    version: int
    is_live: bool
    status: Literal["running", "complete", "partial", "failed", "cut_off"]
    started_at: datetime
    milliseconds: float
    requests: int
    delivered: int
    problem: str | None
    """The first."""


async def record(pool: database.Pool, token: UUID, report: RunReport) -> None:
    """Safe to repeat."""
    timeline = report.timeline
    observed = [
        Observation(
            operation=operation,
            source=source,
            case=str(token),
            attribute="seconds",
            estimate=promised,
            actual=taken,
        )
        for operation, sources in report.seconds.items()
        for source, (promised, taken) in sources.items()
    ]
    async with database.transaction(pool) as connection:
        await source_history.observe(connection, observed)
        await connection.execute(
            SQL["record_run"],
            token,
            report.plan,
            report.version,
            report.is_live,
            timeline.status,
            timeline.started_at,
            timeline.milliseconds,
            timeline.requests,
            timeline.delivered,
            str(timeline.problems[0]) if timeline.problems else None,
            timeline.model_dump_json(exclude_defaults=True),
        )
        await connection.execute(SQL["forget_runs"], report.plan, KEPT_DAYS, KEPT_RUNS)


async def listed(pool: database.Pool, plan: str, window: Window) -> Page[RunSummary]:
    plan = (await PLANS.get(pool, plan)).name
    return window.page(await pool.fetch(SQL["runs"], plan, window.before, window.rows), RunSummary)


async def timeline(pool: database.Pool, plan: str, run_id: int) -> Timeline:
    if not (text := await pool.fetchval(SQL["timeline"], plan.lower(), run_id)):
        raise NotFound(
            f"{plan} has no run {run_id}; its last {KEPT_RUNS:,} are kept, for {KEPT_DAYS} days"
        )
    return Timeline.model_validate_json(text)
