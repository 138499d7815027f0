"""Puts pulling together: the schedules, and the route by which rules-api asks for a run."""

import asyncio
import os
from pathlib import Path

import httpx
from fastapi import APIRouter, Depends, HTTPException, Response

from matchwire.definitions import DefinitionError
from matchwire.plans.catalog import OnDemandRun
from matchwire.plans.compile_plan import read_plan
from matchwire.plans.results import write_result
from matchwire.service.catalog import CatalogFollower
from matchwire.service.keys import configured_key_guard
from matchwire.service.settings import Settings
from matchwire.service.web import unavailable
from matchwire_ingest.pull.coordination_log import CoordinationLog
from matchwire_ingest.pull.delivery import DocumentPublisher
from matchwire_ingest.pull.http import http_client
from matchwire_ingest.pull.plan_cache import PlanCache
from matchwire_ingest.pull.reports import RunReporter
from matchwire_ingest.pull.runner import Runner
from matchwire_ingest.pull.scheduler import Scheduler
from matchwire_ingest.raw import RawTopics


class PullService:
    def __init__(self, settings: Settings, follower: CatalogFollower, raw: RawTopics) -> None:
        self._settings, self._follower, self._raw = settings, follower, raw
        self._ready: tuple[PlanCache, Runner] | None = None
        guard = Depends(configured_key_guard(settings))
        self.router = APIRouter(dependencies=[guard], include_in_schema=False)
        self.router.post("/pull/runs")(self._on_demand)

    async def run(self) -> None:
        coordination, follower = CoordinationLog(self._settings), self._follower
        async with http_client(os.environ) as http, asyncio.TaskGroup() as tasks:
            runner = Runner(http, limiter=coordination)
            cache = PlanCache(follower, Path(self._settings.need("state_dir")), runner.use)
            self._ready = cache, runner
            tasks.create_task(cache.follow())
            await cache.in_use.wait()
            reporter = RunReporter(follower.client)
            tasks.create_task(coordination.follow())
            tasks.create_task(reporter.send())
            publisher = DocumentPublisher(follower, self._raw)
            await Scheduler(cache, coordination, runner, publisher, reporter).run()

    async def _on_demand(self, demand: OnDemandRun) -> Response:
        if not self._ready:
            raise unavailable("ingest is starting")
        cache, runner = self._ready
        try:
            if cache.catalog.revision != demand.revision:
                await cache.refresh()
            plan = await asyncio.to_thread(read_plan, demand.text)
            run = await runner.on_demand(plan, demand.input, demand.calibrations)
        except httpx.HTTPError:
            raise unavailable("ingest cannot reach rules-api") from None
        except DefinitionError as error:
            raise HTTPException(422, str(error)) from None
        timeline = run.recorder.timeline()
        result = write_result(run.document, timeline, demand.format, with_steps=demand.timeline)
        return Response(result, media_type=f"application/{demand.format}")
