"""Compiles a plan: its expressions, and which task waits for which."""

import json
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from graphlib import CycleError, TopologicalSorter
from typing import Any

import msgspec

from matchwire import exact_json
from matchwire.definitions import DefinitionError, advice, load_yaml, parse
from matchwire.plans.expressions import ExpressionCompiler, Variables, node
from matchwire.plans.model import PullPlan, Task
from matchwire.plans.transformations import Transformer
from matchwire.rules.source import located

_GIVEN = ("input", "now")
_MAX_TASKS = 200


class CompiledTask:
    def __init__(self, name: str, task: Task, path: str, visible: list[str]) -> None:
        self.name, self.written, self.path = name, task, path
        compiler = ExpressionCompiler(visible, has_document=False)
        with located("when"):
            self.when = None if task.when is None else compiler.condition(task.when)
        self.inputs = {}
        for input_name, rule in task.with_.items():
            with located(f"with.{input_name}"):
                self.inputs[input_name] = compiler.value(rule)
        with located("each"):
            self.items = None if task.each is None else compiler.items(task.each)
        with located("transform"):
            self.transformer = task.transform and Transformer(task.transform, compiler)
            if task.transform and task.transform.from_ is None and task.transform.fields is None:
                raise DefinitionError("say with from what it reads, as in from: $list")
        with located("deliver.key"):
            key = task.deliver and task.deliver.key
            self.message_key = compiler.value(key) if key else None
        with located("label"):
            of_item = ExpressionCompiler([task.as_], has_document=False)
            self.label = None if task.label is None else of_item.value(task.label)
        for other in task.after:
            if other not in visible:
                raise DefinitionError(
                    f'after: there is no task "{other}"; {advice(other, visible)}'
                )
        self.waits_for = frozenset(compiler.used | set(task.after))
        """Tasks, and also `input`, `now` and the loops' items, which are there from the start."""
        self.tasks: dict[str, CompiledTask] = {}
        if task.tasks:
            _refuse_repeats([task.as_], visible)
            self.tasks = _compile(task.tasks, task.result, f"{path}.", [*visible, task.as_])

    def reads(self) -> set[str]:
        """All that must end before it can, its own tasks' needs included."""
        inner = {name for task in self.tasks.values() for name in task.reads()}
        return set(self.waits_for) | (inner - self.tasks.keys())


class CompiledPlan:
    def __init__(self, plan: PullPlan) -> None:
        """Raises DefinitionError, which names the task at fault."""
        self.written = plan
        if _count(plan.tasks) > _MAX_TASKS:
            raise DefinitionError(f"a plan can have at most {_MAX_TASKS} tasks")
        self.tasks = _compile(plan.tasks, plan.result, "", list(_GIVEN))
        called = (task.written.call for task in self.all_tasks())
        self.operations = {name: plan.operation(name) for name in called if name}
        for name in plan.operations.keys() - self.operations.keys():
            hint = advice(name, self.operations)
            raise DefinitionError(f'operations: no task calls "{name}"; {hint}')
        compiler = ExpressionCompiler([*_GIVEN, *self.tasks], has_document=False)
        with located("schedule.live.when"):
            live = plan.schedule and plan.schedule.live
            self.is_live = compiler.condition(live.when) if live else None
        self.live_reads = frozenset(compiler.used)

    def all_tasks(self) -> Iterator[CompiledTask]:
        pending = list(self.tasks.values())
        while pending:
            yield (task := pending.pop(0))
            pending[:0] = task.tasks.values()

    def given(self, stated: Mapping[str, Any]) -> Variables:
        """`$input` and `$now`. Raises DefinitionError for input that the plan does not take."""
        inputs = self.written.input
        for name in stated.keys() - inputs.keys():
            raise DefinitionError(f'this plan has no input "{name}"; {advice(name, inputs)}')
        for name, wanted in inputs.items():
            if wanted.is_required and stated.get(name) is None:
                raise DefinitionError(f'this plan needs the input "{name}"')
        values = {name: stated.get(name, wanted.default) for name, wanted in inputs.items()}
        try:
            values = exact_json.loads(json.dumps(values))  # The engine has no floats.
        except msgspec.DecodeError as error:
            raise DefinitionError(f"the input is not JSON: {error}") from None
        return {"input": [node(values)], "now": [node(_now())]}


def read_plan(text: bytes | str) -> CompiledPlan:
    return CompiledPlan(parse(PullPlan, load_yaml(text)))


def _compile(
    tasks: dict[str, Task], result: str | None, prefix: str, outer: list[str]
) -> dict[str, CompiledTask]:
    _refuse_repeats(list(tasks), outer)
    if result and result not in tasks:
        raise DefinitionError(f'result: there is no task "{result}"; {advice(result, tasks)}')
    compiled = {}
    for name, task in tasks.items():
        with located(f"task {name}"):
            compiled[name] = CompiledTask(name, task, prefix + name, [*outer, *tasks])
    try:
        TopologicalSorter({name: task.reads() for name, task in compiled.items()}).prepare()
    except CycleError as error:
        cycle = " waits for ".join(reversed(error.args[1]))
        raise DefinitionError(f"these tasks could never start: {cycle}") from None
    return compiled


def _refuse_repeats(names: list[str], visible: list[str]) -> None:
    for name in names:
        if name in visible:
            raise DefinitionError(
                f"${name} means something else here already; choose another name"
                + (", with as" if name == "item" else "")
            )


def _count(tasks: dict[str, Task]) -> int:
    return sum(1 + _count(task.tasks) for task in tasks.values())


def _now() -> dict[str, Any]:
    now = datetime.now(UTC).replace(microsecond=0)
    days = {"yesterday": -1, "today": 0, "tomorrow": 1}
    return {
        "time": now.isoformat().replace("+00:00", "Z"),
        "timestamp": int(now.timestamp()),
        **{name: (now + timedelta(offset)).date().isoformat() for name, offset in days.items()},
    }
