"""The pipeline as diagrams at three depths: all feeds, one feed, and the steps of its transform."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from matchwire.exact_json import JsonObject
from matchwire_api.studio.addresses import path
from matchwire_api.studio.widgets import Tone, counted

_BUSIEST, _HIGH_LAG = 4, 1000
_STEPS = {
    "Read": ("unreadable_document",),
    "Choose a layout": ("no_rules", "no_layout"),
    "Map the fields": ("unknown_lookup_value", "bad_value", "drift"),
    "Check": ("failed_check", "duplicate_key", "step_back", "contradiction"),
    "Compare": ("mass_deletion", "needs_full_document"),
}


@dataclass
class Stage:
    id: str
    title: str
    column: int
    row: float
    lines: list[str] = field(default_factory=list)
    kind: Literal["start", "task", "end"] = "task"
    tone: Tone = ""
    to: str | None = None
    """The page that it opens."""
    inner: "Diagram | None" = None


@dataclass
class Diagram:
    title: str
    stages: list[Stage]
    flows: list[tuple[str, str, str]]
    """From, to, and the condition under which it is taken, if any."""


def _in_line(*ids: str) -> list[tuple[str, str, str]]:
    return [(one, following, "") for one, following in pairwise(ids)]


def _service(
    name: str, place: tuple[int, float], count: str, status: JsonObject | None, *, with_lag: bool
) -> Stage:
    stage = Stage(name, name.capitalize(), *place, [count])
    if status is None:
        stage.lines.append("state unknown")
        stage.tone = "warn"
        return stage
    lag = sum(one[name] for one in status["lags"]) if with_lag else 0
    state = f"lag {lag:,}" if with_lag else "running"
    if status["services"][name]:
        stage.lines.append(state)
        stage.tone = "warn" if lag > _HIGH_LAG else ""
    else:
        stage.lines.append(f"not running, {state}" if with_lag else "not running")
        stage.tone = "bad"
    return stage


def _waiting(counts: list[JsonObject]) -> list[str]:
    items, held = (sum(one[name] for one in counts) for name in ("open_items", "held_documents"))
    return [counted(items, "open item"), f"{counted(held, 'document')} held"]


def _middle(
    total: JsonObject,
    status: JsonObject | None,
    counts: list[JsonObject],
    row: float,
    *,
    with_lag: bool,
) -> Diagram:
    changes = total["changed"] + total["deleted"]
    work = {
        "ingest": counted(total["documents"], "document"),
        "transform": f"{counted(total['read'], 'record')} read",
        "sink": counted(changes, "change"),
    }
    tone: Tone = "warn" if counts else ""
    stages = [
        *(
            _service(name, (column, row), count, status, with_lag=with_lag)
            for column, (name, count) in enumerate(work.items(), 1)
        ),
        Stage("stored", "PostgreSQL", 4, row, ["now, and its history"], "end", to="/live"),
        Stage("review", "Review", 2, row + 1, _waiting(counts), "end", tone, "/review"),
        Stage("topic", "Kafka consumers", 3, row + 1, [counted(changes, "change record")], "end"),
    ]
    flows = [
        ("transform", to, when)
        for to, when in (("sink", "changed"), ("topic", "changed"), ("review", "held"))
    ]
    return Diagram("", stages, [*_in_line("ingest", "transform"), *flows, ("sink", "stored", "")])


def overview(
    feeds: list[JsonObject], status: JsonObject | None, counts: list[JsonObject]
) -> Diagram:
    """`feeds` are as /api/quality gives them, and `counts` as /api/status/review does."""
    held = {(one["provider"], one["feed_type"]) for one in counts if one["held_documents"]}
    busiest = sorted(feeds, key=lambda feed: -feed["total"]["documents"])
    active = [feed for feed in busiest if feed["total"]["documents"]]
    busiest = active[: _BUSIEST - (len(active) > _BUSIEST)]
    starts = [
        Stage(
            f"feed{number}",
            feed["provider"],
            0,
            number,
            [feed["feed_type"], counted(feed["total"]["documents"], "document")],
            "start",
            "warn" if (feed["provider"], feed["feed_type"]) in held else "",
            path("feeds", feed["provider"], feed["feed_type"]),
        )
        for number, feed in enumerate(busiest)
    ]
    if others := active[len(busiest) :]:
        sent = counted(sum(feed["total"]["documents"] for feed in others), "document")
        starts.append(Stage("feeds", f"{len(others)} more feeds", 0, len(starts), [sent], "start"))
    elif not starts:
        starts = [Stage("feeds", "Providers", 0, 0, ["none has sent anything"], "start")]
    total: Counter[str] = Counter()
    for feed in feeds:
        total.update(feed["total"])
    row = max(0, (len(starts) - 2) / 2)
    middle = _middle(total, status, counts, row, with_lag=True)
    middle.stages[1].inner = _steps(total, counts, "/review", "/mapping")
    middle.stages.append(
        _service("conciliate", (4, row + 1), "golden records", status, with_lag=True)
    )
    middle.flows.append(("sink", "conciliate", ""))
    flows = [(start.id, "ingest", "") for start in starts]
    return Diagram("Matchwire", starts + middle.stages, flows + middle.flows)


def of_feed(
    feed: JsonObject, total: JsonObject, status: JsonObject | None, counts: list[JsonObject]
) -> Diagram:
    """Its stage `transform` holds the steps. It has no lags, which are known by feed type only."""
    provider, kind = feed["provider"], feed["feed_type"]
    middle = _middle(total, status, counts, 0, with_lag=False)
    stages = {stage.id: stage for stage in middle.stages}
    stages["stored"].to = path("live", kind, provider=provider)
    stages["review"].to = review = path("review", provider=provider)
    stages["transform"].to = path("feeds", provider, kind, steps="true")
    stages["transform"].inner = _steps(total, counts, review, path("mapping", provider, kind))
    start = Stage("provider", provider, 0, 0, ["by Kafka, HTTP or a plan"], "start")
    return Diagram(
        f"{provider} {kind}", [start, *middle.stages], [("provider", "ingest", ""), *middle.flows]
    )


def _steps(total: JsonObject, counts: list[JsonObject], review: str, mapper: str) -> Diagram:
    documents, records = counted(total["documents"], "document"), counted(total["read"], "record")
    stages = [Stage("arrives", "A document", 0, 1, [f"{total['documents']:,} arrived"], "start")]
    for number, (title, causes) in enumerate(_STEPS.items()):
        errors = sum(one["occurrences"].get(cause, 0) for one in counts for cause in causes)
        lines = [documents if number < 2 else records, counted(errors, "open error")]
        to = review if errors else mapper if number in (1, 2, 3) else None
        stages.append(
            Stage(f"step{number}", title, number, 0, lines, "task", "warn" if errors else "", to)
        )
    flows = _in_line(*(stage.id for stage in stages))
    ends = {
        "held": ("Review", 2, _waiting(counts)),
        "unchanged or late": (
            "Nothing to do",
            3,
            [f"{total['unchanged']:,} unchanged", f"{total['late']:,} late"],
        ),
        "changed": (
            "Emit the change",
            4,
            [f"{total['changed']:,} changed", f"{total['deleted']:,} deleted"],
        ),
    }
    for condition, (title, column, lines) in ends.items():
        stages.append(
            Stage(
                f"end{column}", title, column, 1, lines, "end", to=review if column == 2 else None
            )
        )
        flows.append(("step4", f"end{column}", condition))
    return Diagram("The transform's steps", stages, flows)


WIDTH, HEIGHT = 176, 74
_ACROSS, _DOWN = 224, 112


def corner(stage: Stage) -> tuple[float, float]:
    return stage.column * _ACROSS, stage.row * _DOWN


def route(start: Stage, end: Stage) -> list[tuple[float, float]]:
    """The corners of the line from one stage to another."""
    (x, y), (to_x, to_y) = corner(start), corner(end)
    if end.column > start.column:
        between = to_x - (_ACROSS - WIDTH) / 2
        y, to_y = y + HEIGHT / 2, to_y + HEIGHT / 2
        return [(x + WIDTH, y), (between, y), (between, to_y), (to_x, to_y)]
    y, to_y = (y + HEIGHT, to_y) if end.row > start.row else (y, to_y + HEIGHT)
    x, to_x, between = x + WIDTH / 2, to_x + WIDTH / 2, (y + to_y) / 2
    return [(x, y), (x, between), (to_x, between), (to_x, to_y)]
