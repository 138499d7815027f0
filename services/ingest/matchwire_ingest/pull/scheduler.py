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
from matchwire_ingest.pull.delivery import Courier
from matchwire_ingest.pull.ledger import Claim, End, LastRun, Ledger, Renewal
from matchwire_ingest.pull.reports import Reports
from matchwire_ingest.pull.run import Run
from matchwire_ingest.pull.runner import Runner
from matchwire_ingest.pull.shelf import Shelf

log = logging.getLogger(__name__)

_LOOK_SECONDS = 0.1
_NEWS_SECONDS = 2
_HOLD_SECONDS = 10


def due_claim(
    name: str, edition: int, schedule: Schedule, last: LastRun, now: float
) -> Claim | None:
    """Missed runs are not made up for. One whose replica has died is, once.

    A slow item does not hold the next run back. A rate limit does, or the queue would only grow.
    """
    is_open, is_alive = last.ended < last.number, now < last.held_until
    if is_open and is_alive and last.is_queueing:
        return None
    is_second_try = is_open and not is_alive and not last.is_second_try
    every = _interval(schedule, last)
    due = last.due + every
    if now < due and not is_second_try and edition <= last.edition:
        return None
    # A run that starts on time keeps the beat; a late one sets a new one.
    due = due if 0 <= now - due < min(every / 2, 1) else now
    return Claim(name, last.number + 1, due, now + _HOLD_SECONDS, is_second_try, edition)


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
        self, shelf: Shelf, ledger: Ledger, runner: Runner, courier: Courier, reports: Reports
    ) -> None:
        self._shelf, self._ledger, self._runner = shelf, ledger, runner
        self._courier, self._reports = courier, reports

    async def keep_schedules(self) -> None:
        ledger = self._ledger
        await ledger.caught_up.wait()
        async with asyncio.TaskGroup() as tasks:
            while True:
                book = self._shelf.book
                for name, plan in self._shelf.plans.items():
                    if not (schedule := plan.written.schedule):
                        continue
                    stored, last = book.plans[name], ledger.runs[name]
                    claim = due_claim(name, stored.edition, schedule, last, time.time())
                    if claim and await self._wins(claim):
                        pulse = min(_NEWS_SECONDS, _interval(schedule, last) / 2)
                        tasks.create_task(_logged(self._run(plan, stored.version, claim, pulse)))
                await asyncio.sleep(_LOOK_SECONDS)

    async def _wins(self, claim: Claim) -> bool:
        try:
            return bool(await self._ledger.append(claim))
        except TaskError as failure:
            log.warning("%s cannot start: %s", claim.name, failure)
            await asyncio.sleep(1)
            return False

    async def _run(self, plan: CompiledPlan, version: int, claim: Claim, pulse: float) -> None:
        name, ledger = claim.name, self._ledger
        deliver, run_id = partial(self._courier.deliver, name), str(uuid.uuid4())
        run = self._runner.prepare(plan, self._shelf.book.calibrations, deliver)
        is_live = ledger.runs[name].is_live

        def report() -> None:
            record = RunReport(
                plan=name, version=version, is_live=is_live, timeline=run.recorder.timeline()
            )
            if record.timeline.status != "running":
                record.seconds = self._promised_and_taken(run)
            self._reports.put(run_id, record)

        async with asyncio.TaskGroup() as tasks:
            going = tasks.create_task(run.go(plan.given({})))
            while not (await asyncio.wait([going], timeout=pulse))[0]:
                report()
                is_queueing = any(step.state == "created" for step in run.recorder.steps)
                until = time.time() + _HOLD_SECONDS
                with suppress(TaskError):
                    await ledger.append(Renewal(name, claim.number, until, is_queueing))
        is_live = is_live if run.is_live is None else run.is_live
        with suppress(TaskError):
            await ledger.append(End(name, claim.number, is_live))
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
