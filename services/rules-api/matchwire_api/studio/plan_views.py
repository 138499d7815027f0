"""Draws a run as a timeline, and a ranking with its reasons."""

from functools import partial
from itertools import pairwise
from typing import Any

from matchwire.plans.ranking import CostTerm, RankedSource, format_number
from matchwire.plans.timeline import Timeline, TimelineStep
from matchwire_api.studio.widgets import Tone, badge, box, counted, notice, table, text

_MAX_ROWS, _MAX_PROBLEMS = 300, 10
_TONES: dict[str, Tone] = {"complete": "good", "partial": "warn", "running": "accent"}
_STATES = {
    "idle": "idle: waits for its inputs",
    "created": "created: waits for its turn",
    "sent": "sent",
    "processing": "processing",
    "error": "error",
}


def status_badge(status: str) -> None:
    badge(status.replace("_", " "), _TONES.get(status, "bad"))


def milliseconds(amount: Any) -> str:
    return f"{amount:,.0f} ms"


def draw_timeline(timeline: Timeline) -> None:
    with box("line wrap"):
        status_badge(timeline.status)
        text(f"{counted(timeline.requests, 'request')} in {milliseconds(timeline.milliseconds)}")
        box("grow")
        for state, meaning in _STATES.items():
            box(f"plan-span {state} key", "span")
            text(meaning, "muted small", "span")
    for problem in timeline.problems[:_MAX_PROBLEMS]:
        notice(str(problem), "bad")
    if others := len(timeline.problems[_MAX_PROBLEMS:]):
        text(f"And {counted(others, 'more problem')}.", "muted")
    errors_first = sorted(timeline.steps, key=lambda step: step.state != "error")[:_MAX_ROWS]
    shown = set(map(id, errors_first))
    with box("plan-timeline"):
        rows = [_row(step, timeline.milliseconds) for step in timeline.steps if id(step) in shown]
        table(("Task", "Source", "State", "Timeline", "Time", "Note"), rows)
    if left_out := timeline.steps_left_out + len(timeline.steps) - len(shown):
        text(f"{counted(left_out, 'more step')} not shown.", "muted")


def _row(step: TimelineStep, total: float) -> tuple[object, ...]:
    moments = sorted(step.times.items(), key=lambda entry: entry[1])
    has_ended = step.state in ("finished", "error")
    end = step.times[step.state] if has_ended else total

    def bar() -> None:
        with box("plan-track") as track:
            for (state, start), (_, stop) in pairwise([*moments, ("now", end)]):
                if state != "finished":
                    left, width = (100 * part / (total or 1) for part in (start, stop - start))
                    box(f"plan-span {state}").style(f"left: {left:.2f}%; width: {width:.2f}%")
        times = ", ".join(f"{state} at {milliseconds(at)}" for state, at in moments)
        track.props["title"] = "\n".join(filter(None, [step.url, times]))

    began = next((at for state, at in moments if state != "idle"), end)
    return (
        f"{step.task} [{step.item}]" if step.item else step.task,
        step.source,
        partial(badge, step.state, "bad" if step.state == "error" else ""),
        bar,
        milliseconds(end - began),
        step.note or ("delivered" if step.document_id else ""),
    )


def draw_ranking(ranking: list[RankedSource], what: str) -> None:
    """Each attribute shows unit cost x value x coefficient, and where those come from."""
    attributes = [term.attribute.replace("_", " ").capitalize() for term in ranking[0].terms]
    is_adjusted = any(term.coefficient != 1 for each in ranking for term in each.terms)

    def name(each: RankedSource) -> None:
        with box("line"):
            text(each.name, "strong plan-figure")
            if each.is_chosen:
                badge("chosen" if what == "Source" else "first", "good")

    def term(each: CostTerm) -> None:
        text(each.product().replace(" x ", " \N{MULTIPLICATION SIGN} "), "plan-figure")
        text(each.basis, "muted small")

    costs = ["Unadjusted"] * is_adjusted + ["Cost"] * bool(attributes)
    table(
        (what, *attributes, *costs, "Why"),
        [
            (
                partial(name, each),
                *(partial(term, one) for one in each.terms),
                *(
                    format_number(each.cost if cost == "Cost" else each.unadjusted_cost)
                    for cost in costs
                ),
                each.reason,
            )
            for each in ranking
        ],
    )
