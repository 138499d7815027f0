"""Pull plans."""

from typing import Any, Literal
from uuid import UUID

from fastapi import APIRouter, Response

from matchwire.plans.catalog import PlanCatalog
from matchwire.plans.ranking import OperationRanking
from matchwire.plans.ready import ready_names
from matchwire.plans.timeline import RunReport, Timeline
from matchwire_api.common.auth import Admin, Editor, Service, Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.paging import Page, Paged
from matchwire_api.common.params import Body, PathId
from matchwire_api.plans import plan_actions, plan_runs
from matchwire_api.plans.plan_actions import RunResult, TaskNode
from matchwire_api.plans.plan_runs import RunSummary
from matchwire_api.plans.plan_store import PLANS, StoredDefinition
from matchwire_api.plans.store_routes import add_store_routes

router = APIRouter(prefix="/api", tags=["Pull plans"])
add_store_routes(router, PLANS, "editor")


class RunRequest(Body):
    input: dict[str, Any] = {}  # noqa: RUF012


@router.post(
    "/plans/{name}/run",
    response_model=RunResult,
    responses={200: {"content": {"application/xml": {}}}},
)
async def run_plan(
    api: Api,
    _: Editor,
    name: str,
    body: RunRequest | None = None,
    format: Literal["json", "xml"] = "json",
    timeline: bool = False,
) -> Response:
    """Runs it now and answers with its document. Nothing is delivered, and nothing is stored."""
    stated = body.input if body else {}
    content = await plan_actions.run_on_demand(api, name, stated, format, timeline=timeline)
    # A provider's XML could be a page with scripts.
    headers = {"Content-Security-Policy": "sandbox", "X-Content-Type-Options": "nosniff"}
    return Response(content, headers=headers, media_type=f"application/{format}")


@router.get("/plans/{name}/graph")
async def read_plan_graph(api: Api, _: Viewer, name: str) -> list[TaskNode]:
    return plan_actions.graph(await plan_actions.compiled(api, name))


@router.get("/plans/{name}/ranking")
async def rank_sources(api: Api, _: Viewer, name: str) -> list[OperationRanking]:
    """For each of the plan's operations, its sources in the order in which they are tried."""
    return await plan_actions.rankings(api, name)


@router.get("/plans/{name}/runs")
async def list_runs(api: Api, _: Viewer, name: str, window: Paged) -> Page[RunSummary]:
    """The scheduled ones, newest first."""
    return await plan_runs.listed(api.pool, name, window)


@router.get("/plans/{name}/runs/{run_id}")
async def read_run(api: Api, _: Viewer, name: str, run_id: PathId) -> Timeline:
    return await plan_runs.timeline(api.pool, name, run_id)


@router.get("/ready-plans")
async def list_ready_plans(_: Viewer) -> list[str]:
    return ready_names()


@router.post("/ready-plans/{name}", status_code=201)
async def add_ready_plan(api: Api, caller: Admin, name: str) -> StoredDefinition:
    """Adds the plan and its source, both switched off."""
    return await plan_actions.add_ready(api, caller, name)


@router.get("/catalog/plans", include_in_schema=False)
async def book(api: Api, _: Service) -> PlanCatalog:
    return await plan_actions.book(api)


@router.put("/catalog/runs/{token}", status_code=204, include_in_schema=False)
async def record_run(api: Api, _: Service, token: UUID, report: RunReport) -> None:
    await plan_runs.record(api.pool, token, report)
