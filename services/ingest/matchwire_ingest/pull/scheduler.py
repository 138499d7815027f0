"""Starts each scheduled run on one replica."""

import asyncio
import logging
import time
import uuid
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial
from statistics import fmean

from matchwire.plans.compile_plan import CompiledPlan
from matchwire.plans.expressions import TaskError
from matchwire.plans.model import Schedule
from matchwire.plans.timeline import RunReport
from matchwire_ingest.pull import metrics
from matchwire_ingest.pull.coordination_log import (
    CoordinationLog,
    LastRun,
    LeaseRenewal,
    RunClaim,
    RunEnd,
)
from matchwire_ingest.pull.delivery import DocumentPublisher
from matchwire_ingest.pull.plan_cache import PlanCache
from matchwire_ingest.pull.reports import RunReporter
from matchwire_ingest.pull.run import Run
from matchwire_ingest.pull.runner import Runner

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.1
_HEARTBEAT_SECONDS = 2
_LEASE_SECONDS = 10


def due_claim(
    name: str, edition: int, schedule: Schedule, last: LastRun, now: float
) -> RunClaim | None:
    """Missed runs are not made up for. One whose replica has died is, once.

    A slow item does not hold the next run back. A rate limit does, or the queue would only grow.
    """
    is_open, is_alive = last.ended < last.number, now < last.leased_until
    if is_open and is_alive and last.is_queueing:
        return None
    is_second_try = is_open and not is_alive and not last.is_second_try
    every = _interval(schedule, last)
    due = last.due + every
    if now < due and not is_second_try and edition <= last.edition:
        return None
    # A run that starts on time keeps the cadence; a late one starts a new one.
    due = due if 0 <= now - due < min(every / 2, 1) else now
    return RunClaim(name, last.number + 1, due, now + _LEASE_SECONDS, is_second_try, edition)


def _interval(schedule: Schedule, last: LastRun) -> float:
    return schedule.live.every if schedule.live and last.is_live else schedule.every


async def _logged(run: Awaitable[None]) -> None:
    """A fault in one plan's run must not end pushes, the relay and the other plans."""
    try:
        await run
    except Exception:
        log.exception("a scheduled run failed")


class Scheduler:
    def __init__(
        self,
        cache: PlanCache,
        coordination: CoordinationLog,
        runner: Runner,
        publisher: DocumentPublisher,
        reporter: RunReporter,
    ) -> None:
        self._cache, self._coordination, self._runner = cache, coordination, runner
        self._publisher, self._reporter = publisher, reporter

    async def run(self) -> None:
        coordination = self._coordination
        await coordination.caught_up.wait()
        async with asyncio.TaskGroup() as tasks:
            while True:
                catalog = self._cache.catalog
                for name, plan in self._cache.plans.items():
                    if not (schedule := plan.written.schedule):
                        continue
                    stored, last = catalog.plans[name], coordination.runs[name]
                    claim = due_claim(name, stored.edition, schedule, last, time.time())
                    if claim and await self._wins(claim):
                        heartbeat = min(_HEARTBEAT_SECONDS, _interval(schedule, last) / 2)
                        tasks.create_task(
                            _logged(self._run(plan, stored.version, claim, heartbeat))
                        )
                await asyncio.sleep(_POLL_SECONDS)

    async def _wins(self, claim: RunClaim) -> bool:
        try:
            return bool(await self._coordination.append(claim))
        except TaskError as failure:
            log.warning("%s cannot start: %s", claim.name, failure)
            await asyncio.sleep(1)
            return False

    async def _run(
        self, plan: CompiledPlan, version: int, claim: RunClaim, heartbeat: float
    ) -> None:
        name, coordination = claim.name, self._coordination
        deliver, run_id = partial(self._publisher.deliver, name), str(uuid.uuid4())
        run = self._runner.prepare(plan, self._cache.catalog.calibrations, deliver)
        is_live = coordination.runs[name].is_live

        def report() -> None:
            record = RunReport(
                plan=name, version=version, is_live=is_live, timeline=run.recorder.timeline()
            )
            if record.timeline.status != "running":
                record.seconds = self._promised_and_taken(run)
            self._reporter.put(run_id, record)

        async with asyncio.TaskGroup() as tasks:
            going = tasks.create_task(run.go(plan.given({})))
            while not (await asyncio.wait([going], timeout=heartbeat))[0]:
                report()
                is_queueing = any(step.state == "created" for step in run.recorder.steps)
                until = time.time() + _LEASE_SECONDS
                with suppress(TaskError):
                    await coordination.append(LeaseRenewal(name, claim.number, until, is_queueing))
        is_live = is_live if run.is_live is None else run.is_live
        with suppress(TaskError):
            await coordination.append(RunEnd(name, claim.number, is_live))
        report()
        metrics.RUNS.labels(name, run.recorder.status).inc()
        if problems := run.recorder.problems:
            log.warning("%s had %d problems; the first is %s", name, len(problems), problems[0])

    def _promised_and_taken(self, run: Run) -> dict[str, dict[str, tuple[float, float]]]:
        seconds: dict[str, dict[str, tuple[float, float]]] = {}
        for (operation, name), taken in run.recorder.seconds_taken().items():
            source = self._runner.sources.get(name)
            offer = source and source.compiled.written.offers.get(operation)
            if offer and "seconds" in offer.values:
                seconds.setdefault(operation, {})[name] = (offer.values["seconds"], fmean(taken))
        return seconds
