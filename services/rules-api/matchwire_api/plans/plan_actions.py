"""What is done with a plan beside keeping it: its graph, its rankings, and runs on demand."""

import asyncio
from typing import Any, Literal

import httpx
from pydantic import BaseModel

from matchwire.definitions import parse
from matchwire.plans import ranking, ready
from matchwire.plans.catalog import OnDemandRun, PlanCatalog, PlanVersion
from matchwire.plans.compile_plan import CompiledPlan, CompiledTask
from matchwire.plans.timeline import RunProblem, Timeline
from matchwire.service.web import unavailable
from matchwire_api.common.auth import Caller
from matchwire_api.common.context import Context
from matchwire_api.common.editing import SQL as CATALOG
from matchwire_api.common.editing import editing
from matchwire_api.common.errors import Invalid, NotFound
from matchwire_api.plans import source_history
from matchwire_api.plans.plan_store import (
    PLANS,
    SOURCES,
    StoredDefinition,
    compiled_plan,
    compiled_source,
)

# Beyond a plan's own time, for the transformations that follow its last call.
_SPARE_SECONDS = 60


class TaskNode(BaseModel):
    path: str
    """With the loops around it, as in `matches.details`."""
    kind: Literal["operation", "loop", "transformation"]
    loop: str | None
    waits_for: list[str]
    does: str
    """The operation, the loop's path, or the transformation's means."""
    delivers: str | None


class RunResult(BaseModel):
    status: Literal["complete", "partial", "failed"]
    document: Any
    """Of a partial run, it lacks the items that `problems` names. Null if the run failed."""
    problems: list[RunProblem]
    timeline: Timeline | None = None


async def compiled(context: Context, name: str) -> CompiledPlan:
    return await asyncio.to_thread(compiled_plan, await PLANS.text(context.pool, name))


def graph(plan: CompiledPlan) -> list[TaskNode]:
    def nodes(tasks: dict[str, CompiledTask], loop: str | None, outer: dict[str, str]) -> None:
        paths = outer | {name: task.path for name, task in tasks.items()}
        for task in tasks.values():
            written, delivery = task.written, task.written.deliver
            ways = written.transform.model_fields_set if written.transform else set()
            means = next(iter(ways & {"fields", "rules", "pack", "xslt"}), "from")
            found.append(
                TaskNode(
                    path=task.path,
                    kind=written.kind,
                    loop=loop,
                    waits_for=sorted(paths[name] for name in task.waits_for if name in paths),
                    does=written.call or written.each or means,
                    delivers=delivery.feed_type if delivery else None,
                )
            )
            nodes(task.tasks, task.path, paths)

    found: list[TaskNode] = []
    nodes(plan.tasks, None, {})
    return found


async def rankings(context: Context, name: str) -> list[ranking.OperationRanking]:
    plan, stored = await compiled(context, name), await SOURCES.listed(context.pool)
    calibrations = await source_history.calibrations(context.pool)
    sources = await asyncio.to_thread(lambda: [compiled_source(s.text).written for s in stored])
    off = {each.name for each in stored if not each.is_on}
    return ranking.rankings(plan.operations, sources, calibrations, off)


async def run_on_demand(
    context: Context,
    name: str,
    stated: dict[str, Any],
    format: Literal["json", "xml"] = "json",
    *,
    timeline: bool = False,
) -> bytes:
    """A RunResult. Ingest does the work, since it alone has the secrets and the way out."""
    text, settings = await PLANS.text(context.pool, name), context.settings
    plan = await asyncio.to_thread(compiled_plan, text)
    asked = {"text": text, "input": stated, "format": format, "timeline": timeline}
    demand = parse(
        OnDemandRun, asked | {"revision": await context.pool.fetchval(CATALOG["revision"])}
    )
    plan.given(stated)
    calibrations = await source_history.calibrations(context.pool)
    demand.calibrations = {
        called: calibrations[called] for called in plan.operations if called in calibrations
    }
    if not settings.ingest_url:
        raise unavailable("runs on demand need MATCHWIRE_INGEST_URL to be set for rules-api")
    try:
        async with httpx.AsyncClient(trust_env=False) as client:
            answer = await client.post(
                f"{settings.ingest_url.rstrip('/')}/pull/runs",
                json=demand.model_dump(),
                headers={"Authorization": f"Bearer {settings.need('service_key')}"},
                timeout=httpx.Timeout(plan.written.timeout + _SPARE_SECONDS, connect=10),
            )
        if answer.status_code == httpx.codes.UNPROCESSABLE_ENTITY:
            raise Invalid(answer.json()["detail"])
        return answer.raise_for_status().content
    except httpx.HTTPError as error:
        raise unavailable(f"ingest, which runs plans, does not answer: {error!r}") from None


async def add_ready(context: Context, caller: Caller, name: str) -> StoredDefinition:
    """The plan and its source, both switched off. A source that is there already is kept."""
    if name not in ready.ready_names():
        raise NotFound(
            f'there is no ready plan "{name}"; there is {", ".join(ready.ready_names())}'
        )
    plan = await PLANS.check(ready.ready_plan(name))
    source = await SOURCES.check(ready.ready_source(name))
    async with editing(context, caller) as edit:
        if source.name not in [each.name for each in await SOURCES.listed(edit.connection)]:
            await SOURCES.save(edit, source, 0, "the ready source")
        return await PLANS.save(edit, plan, 0, "the ready plan")


async def book(context: Context) -> PlanCatalog:
    async with (
        context.pool.acquire() as connection,
        connection.transaction(isolation="repeatable_read", readonly=True),
    ):
        plans, sources = await PLANS.listed(connection), await SOURCES.listed(connection)
        return PlanCatalog(
            revision=await connection.fetchval(CATALOG["revision"]),
            plans={p.name: _in_book(p) for p in plans if p.is_on},
            sources={source.name: source.text for source in sources if source.is_on},
            calibrations=await source_history.calibrations(connection),
        )


def _in_book(plan: StoredDefinition) -> PlanVersion:
    edition = int(plan.changed_at.timestamp() * 1000)
    return PlanVersion(version=plan.version, text=plan.text, edition=edition)
