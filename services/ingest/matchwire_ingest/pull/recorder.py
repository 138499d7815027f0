"""Keeps a run's steps as they happen."""

import time
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

from matchwire.plans.timeline import (
    MAX_SHOWN_PROBLEMS,
    MAX_SHOWN_STEPS,
    RunProblem,
    RunStatus,
    StepState,
    Timeline,
    TimelineStep,
)
from matchwire.rules.problems import printable

_MAX_TEXT = 1000


class TimelineRecorder:
    def __init__(self) -> None:
        self.steps: list[TimelineStep] = []
        self.problems: list[RunProblem] = []
        self.status: RunStatus = "running"
        self._started_at, self._start = datetime.now(UTC), time.monotonic()
        self._ended: float | None = None

    def add(self, **fields: Any) -> TimelineStep:
        self.steps.append(step := TimelineStep(**fields))
        self.enter(step, "idle")
        return step

    def enter(self, step: TimelineStep, state: StepState, note: str | None = None) -> None:
        step.state, step.times[state] = state, self._now()
        if note is not None:
            step.note = _shown(note)

    def problem(self, step: TimelineStep, message: str) -> None:
        self.problems.append(RunProblem(task=step.task, item=step.item, message=_shown(message)))

    def end(self, status: RunStatus) -> None:
        self.status, self._ended = status, self._now()

    def timeline(self) -> Timeline:
        """A call's attempts stand together. Where steps must be left out, errors are kept."""
        telling = sorted(self.steps, key=lambda step: step.state != "error")[:MAX_SHOWN_STEPS]
        shown = set(map(id, telling))
        together: dict[tuple[str, str], list[TimelineStep]] = defaultdict(list)
        for step in self.steps:
            together[step.task, step.item].append(step)
        return Timeline(
            status=self.status,
            started_at=self._started_at,
            milliseconds=self._now() if self._ended is None else self._ended,
            requests=sum("sent" in step.times for step in self.steps),
            delivered=sum(step.document_id is not None for step in self.steps),
            problems=self.problems[:MAX_SHOWN_PROBLEMS],
            steps=[step for steps in together.values() for step in steps if id(step) in shown],
            steps_left_out=len(self.steps) - len(shown),
        )

    def seconds_taken(self) -> dict[tuple[str, str], list[float]]:
        """By operation and source, for each request that was sent."""
        taken = defaultdict(list)
        for step in self.steps:
            if step.operation and step.source and "sent" in step.times:
                milliseconds = step.times[step.state] - step.times["sent"]
                taken[step.operation, step.source].append(milliseconds / 1000)
        return taken

    def _now(self) -> float:
        return round((time.monotonic() - self._start) * 1000, 1)


def _shown(text: str) -> str:
    return printable(text[:_MAX_TEXT])
