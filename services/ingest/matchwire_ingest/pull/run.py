"""One run of a plan. Every task of every item waits only for its own inputs."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from matchwire.plans.compile_plan import CompiledPlan, CompiledTask
from matchwire.plans.expressions import TaskError, Variables, node
from matchwire.plans.serialization import as_bytes, check_size
from matchwire.plans.timeline import TimelineStep
from matchwire.plans.transformations import Transformer
from matchwire.rules.casts import to_text
from matchwire.rules.problems import InvalidValueError, printable
from matchwire.rules.tree import Node
from matchwire_ingest.pull.binding import OperationBinding, OperationCall
from matchwire_ingest.pull.source_call import Answer, RunContext

log = logging.getLogger(__name__)

MAX_TASKS = 10_000
"""In one run, counted for each item."""


@dataclass(frozen=True)
class PulledDocument:
    provider: str
    feed_type: str
    document: bytes
    as_of: float
    key: str | None
    is_partial: bool


Deliver = Callable[[PulledDocument], Awaitable[str]]
"""Gives the document's id once Kafka has it. Raises TaskError."""


@dataclass
class TaskResult:
    nodes: list[Node] = field(default_factory=list)
    """Empty for a task that was skipped or failed."""
    has_failed: bool = False
    is_partial: bool = False
    """Items are missing from it, or from something that it was made of."""
    as_of: float = math.inf
    """When the oldest of the answers in it was asked for."""

    @property
    def value(self) -> Any:
        return self.nodes[0][0] if self.nodes else None


TaskScope = Mapping[str, "asyncio.Future[TaskResult]"]


def _made_of(value: Any, parts: Iterable[TaskResult]) -> TaskResult:
    made = TaskResult([node(value)])
    for part in parts:
        made.is_partial, made.as_of = (
            made.is_partial or part.is_partial,
            min(made.as_of, part.as_of),
        )
    return made


def _known(result: TaskResult) -> "asyncio.Future[TaskResult]":
    future: asyncio.Future[TaskResult] = asyncio.Future()
    future.set_result(result)
    return future


class Run:
    def __init__(
        self,
        plan: CompiledPlan,
        bindings: Mapping[str, OperationBinding],
        context: RunContext,
        deliver: Deliver | None,
    ) -> None:
        """Without `deliver`, nothing is sent on."""
        self.recorder = context.recorder
        self.document: Any = None
        self.is_live: bool | None = None
        """None where the run cannot tell."""
        self._plan, self._bindings, self._context, self._deliver = plan, bindings, context, deliver
        self._group = asyncio.TaskGroup()
        self._originals: dict[int, bytes] = {}
        self._answers: list[Answer] = []
        """Kept alive, so that no other value takes the id of one."""
        self._tasks = 0

    async def go(self, given: Variables) -> None:
        """What fails is recorded, not raised."""
        plan = self._plan
        scope = {name: _known(TaskResult(nodes)) for name, nodes in given.items()}
        async with self._group:
            started = self._start(plan.tasks, scope, "")
        results = {name: future.result() for name, future in (scope | started).items()}
        if plan.written.result:
            has_failed = results[plan.written.result].has_failed
            self.document = results[plan.written.result].value
        else:
            fetching = [name for name, task in plan.tasks.items() if not task.transformer]
            has_failed = all(results[name].has_failed for name in fetching or started)
            found = {name: results[name].value for name in started if results[name].nodes}
            self.document = None if has_failed else found
        if not self._deliver:
            has_failed |= not self._fits_an_answer()
        if plan.is_live and not any(results[name].has_failed for name in plan.live_reads):
            self._check_liveness(results)
        has_problems = bool(self.recorder.problems)
        self.recorder.end("failed" if has_failed else "partial" if has_problems else "complete")

    def _fits_an_answer(self) -> bool:
        try:
            check_size(self.document)
        except TaskError as failure:
            self.document = None
            self.recorder.problem(TimelineStep(task="result", kind="transformation"), str(failure))
            return False
        return True

    def _check_liveness(self, results: Mapping[str, TaskResult]) -> None:
        assert self._plan.is_live
        try:
            holds = self._plan.is_live({name: result.nodes for name, result in results.items()})
        except TaskError as failure:
            self.recorder.problem(
                TimelineStep(task="schedule.live", kind="transformation"), str(failure)
            )
            return
        # The live match may be just the one that is missing.
        if holds or not any(results[name].is_partial for name in self._plan.live_reads):
            self.is_live = holds

    def _start(
        self, tasks: Mapping[str, CompiledTask], outer: TaskScope, item: str
    ) -> dict[str, "asyncio.Future[TaskResult]"]:
        own: dict[str, asyncio.Future[TaskResult]] = {name: asyncio.Future() for name in tasks}
        scope = {**outer, **own}
        for task in tasks.values():
            written = task.written
            step = self.recorder.add(
                task=task.path, item=item, kind=written.kind, operation=written.call
            )
            self._group.create_task(self._task(task, scope, step))
        return own

    async def _task(self, task: CompiledTask, scope: TaskScope, step: TimelineStep) -> None:
        inputs = {name: await scope[name] for name in task.waits_for}
        if failed := sorted(name for name, result in inputs.items() if result.has_failed):
            self.recorder.enter(step, "error", f"it needs {failed[0]}, which failed")
            scope[task.name].set_result(TaskResult(has_failed=True))
            return
        variables = {name: result.nodes for name, result in inputs.items()}
        origin, result, answer = _made_of(None, inputs.values()), TaskResult(), None
        try:
            if task.when and not task.when(variables):
                self.recorder.enter(step, "finished", "skipped")
            elif task.written.call:
                answer = await self._call(task, task.written.call, step, variables)
                result = TaskResult([node(answer.value)], False, origin.is_partial, answer.sent_at)
            else:
                self.recorder.enter(step, "processing")
                if task.transformer:
                    result = await self._transform(task.transformer, step, variables, origin)
                else:
                    result = await self._loop(task, scope, step, variables, origin)
                self.recorder.enter(step, "finished")
        except Exception as error:
            self._fail(step, error)
            result = TaskResult(has_failed=True)
        scope[task.name].set_result(result)
        if result.nodes:
            answer = answer or Answer(result.value, step)
            try:
                await self._send(task, answer, result, variables)
            except Exception as error:
                self._fail(answer.step, error, "not delivered: ")

    def _fail(self, step: TimelineStep, error: Exception, prefix: str = "") -> None:
        message = f"{prefix}{error}"
        if not isinstance(error, TaskError | InvalidValueError):
            log.error("the task %s failed", step.task, exc_info=error)
            message = f"{prefix}Matchwire failed with {type(error).__name__}"
        if step.state != "error" and (prefix or step.state != "finished"):
            self.recorder.enter(step, "error", message)
        self.recorder.problem(step, message)

    async def _call(
        self, task: CompiledTask, operation: str, step: TimelineStep, variables: Variables
    ) -> Answer:
        stated = {name: rule(variables) for name, rule in task.inputs.items()}
        given = {name: value for name, value in stated.items() if value is not None}
        answer = await OperationCall(self._bindings[operation], self._context, step).answer(given)
        if answer.original and isinstance(answer.value, dict | list):
            self._answers.append(answer)
            self._originals[id(answer.value)] = answer.original
        return answer

    async def _transform(
        self, transformer: Transformer, step: TimelineStep, variables: Variables, origin: TaskResult
    ) -> TaskResult:
        made = await transformer.apply(variables, self._originals)
        for problem in made.problems:
            self.recorder.problem(step, problem)
        return _made_of(made.value, [origin, TaskResult(is_partial=bool(made.problems))])

    async def _loop(
        self,
        loop: CompiledTask,
        scope: TaskScope,
        step: TimelineStep,
        variables: Variables,
        origin: TaskResult,
    ) -> TaskResult:
        assert loop.items
        written, items = loop.written, loop.items(variables)
        if size := written.batch:
            values = [item[0] for item in items]
            items = [node(values[at : at + size]) for at in range(0, len(values), size)]
        if self._tasks + len(items) * len(loop.tasks) > MAX_TASKS:
            raise TaskError(f"its {len(items):,} items would take the run past {MAX_TASKS:,} tasks")
        self._tasks += len(items) * len(loop.tasks)
        started = [
            self._start(
                loop.tasks,
                {**scope, written.as_: _known(TaskResult([item], as_of=origin.as_of))},
                " / ".join(filter(None, [step.item, _label(loop, item, position)])),
            )
            for position, item in enumerate(items, 1)
        ]
        entries, failures, parts = [], 0, [origin]
        for item, futures in zip(items, started, strict=True):
            results = {name: await future for name, future in futures.items()}
            kept = {written.result: results[written.result]} if written.result else results
            parts += kept.values()
            found = {name: result.value for name, result in kept.items() if result.nodes}
            if any(result.has_failed for result in kept.values()):
                failures += 1
            elif not written.result:
                entries.append({written.as_: item[0], **found})
            elif found:
                entries.append(found[written.result])
        step.note = f"{len(items)} items" + (f", of which {failures} failed" if failures else "")
        if failures and failures == len(items):
            raise TaskError("no item got through")
        return _made_of(entries, [*parts, TaskResult(is_partial=bool(failures))])

    async def _send(
        self, task: CompiledTask, answer: Answer, result: TaskResult, variables: Variables
    ) -> None:
        if not (self._deliver and (delivery := task.written.deliver)):
            return
        if not (provider := delivery.provider or answer.provider):
            raise TaskError("an answer from several sources needs deliver: {provider, feed_type}")
        key = to_text(task.message_key(variables)) if task.message_key else None
        document = answer.original or as_bytes(answer.value)
        as_of = min(result.as_of, time.time())
        pulled = PulledDocument(
            provider, delivery.feed_type, document, as_of, key, result.is_partial
        )
        answer.step.document_id = await self._deliver(pulled)


def _label(loop: CompiledTask, item: Node, position: int) -> str:
    try:
        text = to_text(loop.label({loop.written.as_: [item]}) if loop.label else position)
    except (TaskError, InvalidValueError):
        text = str(position)
    return printable(text[:100])
