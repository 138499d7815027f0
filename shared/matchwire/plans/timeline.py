"""What a run did and when: the record that timelines are drawn from."""

from typing import Literal

from pydantic import AwareDatetime, BaseModel

StepState = Literal["idle", "created", "sent", "processing", "finished", "error"]
RunStatus = Literal["running", "complete", "partial", "failed"]

MAX_SHOWN_STEPS = 1000
MAX_SHOWN_PROBLEMS = 100


class TimelineStep(BaseModel):
    """A request, a loop or a transformation. Each further page or attempt is a step of its own."""

    task: str
    """With the loops around it, as in `matches.details`."""
    item: str = ""
    kind: Literal["operation", "loop", "transformation"]
    state: StepState = "idle"
    times: dict[StepState, float] = {}
    """When it entered each state, in milliseconds from the run's start."""
    source: str | None = None
    operation: str | None = None
    url: str | None = None
    """Without the key."""
    status: int | None = None
    size: int | None = None
    note: str = ""
    document_id: str | None = None
    """Of what it delivered."""


class RunProblem(BaseModel):
    task: str
    item: str
    message: str

    def __str__(self) -> str:
        return f"{self.task}{f' [{self.item}]' if self.item else ''}: {self.message}"


class Timeline(BaseModel):
    status: RunStatus
    started_at: AwareDatetime
    milliseconds: float
    requests: int
    delivered: int
    problems: list[RunProblem]
    steps: list[TimelineStep]
    steps_left_out: int


class RunReport(BaseModel):
    """From ingest, as often as a scheduled run has news."""

    plan: str
    version: int
    is_live: bool
    timeline: Timeline
    seconds: dict[str, dict[str, tuple[float, float]]] = {}
    """By operation and source: what the source promises for a call, and the mean that it took."""
