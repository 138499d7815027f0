"""The pipeline as diagrams at three depths: all feeds, one feed, and the steps of its transform."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from matchwire_api.studio.addresses import path
from matchwire_api.studio.session import JsonObject
from matchwire_api.studio.widgets import Tone, counted

_BUSIEST = 4
_STEPS = {
    "Read": ("unreadable_document",),
    "Choose a layout": ("no_rules", "no_layout"),
    "Map the fields": ("unknown_lookup_value", "bad_value", "drift"),
    "Check": ("failed_check", "duplicate_key", "step_back", "contradiction"),
    "Compare": ("mass_deletion",),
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
    name: str, column: int, row: float, count: str, status: JsonObject | None, kind: str = ""
) -> Stage:
    stage = Stage(name, name.capitalize(), column, row, [count])
    if status is None:
        stage.lines.append("lag unknown")
        stage.tone = "warn"
        return stage
    lag = sum(one[name] for one in status["lags"] if kind in ("", one["feed_type"]))
    stage.lines.append(f"lag {lag:,}" if status["services"][name] else f"not running, lag {lag:,}")
    stage.tone = "bad" if not status["services"][name] else "warn" if lag > 1000 else ""
    return stage


def _middle(
    total: JsonObject, status: JsonObject | None, items: int, row: float, kind: str = ""
) -> Diagram:
    changes = total["changed"] + total["deleted"]
    held = [counted(items, "open item"), f"{total['held']:,} records held"]
    stages = [
        _service("ingest", 1, row, counted(total["documents"], "document"), status, kind),
        _service("transform", 2, row, f"{counted(total['read'], 'record')} read", status, kind),
        _service("sink", 3, row, counted(changes, "change"), status, kind),
        Stage("stored", "PostgreSQL", 4, row, ["now, and its history"], "end", to="/live"),
        Stage("review", "Review", 2, row + 1, held, "end", "warn" if items else "", "/review"),
        Stage("topic", "Kafka consumers", 3, row + 1, [counted(changes, "change record")], "end"),
    ]
    flows = [
        ("transform", to, when)
        for to, when in (("sink", "changed"), ("topic", "changed"), ("review", "held"))
    ]
    return Diagram("", stages, [*_in_line("ingest", "transform"), *flows, ("sink", "stored", "")])


def overview(feeds: list[JsonObject], status: JsonObject | None) -> Diagram:
    """`feeds` are as /api/quality gives them."""
    busiest = sorted(feeds, key=lambda feed: -feed["total"]["documents"])
    busiest = [feed for feed in busiest if feed["total"]["documents"]][:_BUSIEST]
    starts = [
        Stage(
            f"feed{number}",
            feed["provider"],
            0,
            number,
            [feed["feed_type"], counted(feed["total"]["documents"], "document")],
            "start",
            "warn" if feed["total"]["documents_held"] else "",
            path("feeds", feed["provider"], feed["feed_type"]),
        )
        for number, feed in enumerate(busiest)
    ]
    if not starts:
        starts = [Stage("feeds", "Providers", 0, 0, ["none has sent anything"], "start")]
    total: Counter[str] = Counter()
    for feed in feeds:
        total.update(feed["total"])
    items = status["open_review_items"] if status else 0
    middle = _middle(total, status, items, max(0, (len(starts) - 2) / 2))
    middle.stages[1].inner = _steps(total, [], "/review", "/mapping")
    flows = [(start.id, "ingest", "") for start in starts]
    return Diagram("Matchwire", starts + middle.stages, flows + middle.flows)


def of_feed(
    feed: JsonObject, total: JsonObject, status: JsonObject | None, items: list[JsonObject]
) -> Diagram:
    """Its stage `transform` holds the steps. Lags are those of the whole feed type."""
    provider, kind = feed["provider"], feed["feed_type"]
    middle = _middle(total, status, len(items), 0, kind)
    stages = {stage.id: stage for stage in middle.stages}
    stages["stored"].to = path("live", feed_type=kind, provider=provider)
    stages["review"].to = review = path("review", provider=provider)
    stages["transform"].to = path("feeds", provider, kind, steps="true")
    stages["transform"].inner = _steps(total, items, review, path("mapping", provider, kind))
    start = Stage("provider", provider, 0, 0, ["by Kafka, HTTP or a plan"], "start")
    return Diagram(
        f"{provider} {kind}", [start, *middle.stages], [("provider", "ingest", ""), *middle.flows]
    )


def _steps(total: JsonObject, items: list[JsonObject], review: str, mapper: str) -> Diagram:
    documents, records = counted(total["documents"], "document"), counted(total["read"], "record")
    stages = [Stage("arrives", "A document", 0, 1, [f"{total['documents']:,} arrived"], "start")]
    for number, (title, causes) in enumerate(_STEPS.items()):
        errors = sum(item["count"] for item in items if item["cause"] in causes)
        lines = [documents if number < 2 else records, counted(errors, "open error")]
        to = review if errors else mapper if number in (1, 2, 3) else None
        stages.append(
            Stage(f"step{number}", title, number, 0, lines, "task", "warn" if errors else "", to)
        )
    flows = _in_line(*(stage.id for stage in stages))
    ends = {
        "held": ("Review", 2, [f"{total['held']:,} records held"]),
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
