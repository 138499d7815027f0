"""Pull plans: each as a graph, its runs as timelines, and how it ranks its sources."""

from functools import partial
from typing import Any

from nicegui import ui

from matchwire.definitions import load_yaml, parse
from matchwire.exact_json import JsonObject
from matchwire.plans.model import PullPlan, format_duration
from matchwire.plans.ranking import OperationRanking
from matchwire.plans.timeline import Timeline
from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import actions, dialog
from matchwire_api.studio.frame import page
from matchwire_api.studio.paged_list import PagedList
from matchwire_api.studio.plan_editing import (
    delete_button,
    edit,
    edit_button,
    switch_badge,
    switch_button,
)
from matchwire_api.studio.plan_graph import draw_graph
from matchwire_api.studio.plan_views import draw_ranking, draw_timeline, milliseconds, status_badge
from matchwire_api.studio.session import Session
from matchwire_api.studio.widgets import (
    auto_refresh,
    box,
    button,
    card,
    empty,
    field,
    format_time,
    heading,
    link,
    notice,
    shown,
    table,
    text,
)

_SHOWN_CHARACTERS, _RUNS = 20_000, 15


@page("/plans", "Plans", icon="cloud_download", order=55)
async def plans(session: Session) -> None:
    found, sources = await session.get("/api/plans"), await session.get("/api/sources")
    ready = set(await session.get("/api/ready-plans")) - {plan["name"] for plan in found}

    async def add(name: str) -> None:
        await session.send("POST", path("api", "ready-plans", name))
        ui.navigate.reload()

    def source_buttons(source: JsonObject) -> None:
        with box("line end"):
            edit_button(session, "source", source, "small")
            if session.may("admin"):
                switch_button(session, "source", source, ui.navigate.reload, "small")
            delete_button(session, "source", source, "small")

    with heading("Plans", "What is fetched from providers that do not push, and from where."):
        link("Ranking of providers", "/plans/ranking/providers", "button")
        if session.may("admin"):
            button("New source", partial(edit, session, "source"))
        if session.may("editor"):
            button("New plan", partial(edit, session, "plan"), icon="add", kind="primary")
    with card("Plans"):
        if found:
            rows = [(partial(link, p["name"], path("plans", p["name"])), *_facts(p)) for p in found]
            table(("Name", "Schedule", "Version", "Description"), rows)
        else:
            empty("cloud_download", "No plans yet", "A plan says which calls make one answer.")
        with box("line wrap"):
            for name in sorted(ready) if session.may("admin") else ():
                button(f"Add the ready plan for {name}", partial(add, name), kind="small")
    if sources:
        with card("Sources"):
            rows = [(s["name"], *_facts(s), partial(source_buttons, s)) for s in sources]
            table(("Name", "Switch", "Version", "Description", ""), rows)


def _facts(stored: JsonObject) -> tuple[object, ...]:
    def about() -> None:
        with box("stack tight"):
            text(stored["description"])
            _draw_warnings(stored)

    return partial(switch_badge, stored), stored["version"], about


def _draw_warnings(stored: JsonObject) -> None:
    notice("\n".join(stored["warnings"]), "warn")


@page("/plans/{name}", "Plan")
async def plan(session: Session, name: str) -> None:
    url = path("api", "plans", name)
    stored = await session.get(url)
    written = parse(PullPlan, load_yaml(stored["text"]))

    async def run(stated: dict[str, str]) -> None:
        result = await session.send("POST", f"{url}/run?timeline=true", input=stated)
        with trial.clear(), card("Run on demand"):
            draw_timeline(Timeline.model_validate(result["timeline"]))
            if result["document"] is not None:
                document = shown(result["document"])
                more = "…" if len(document) > _SHOWN_CHARACTERS else ""
                text(document[:_SHOWN_CHARACTERS] + more, "code scroll", "pre").props("tabindex=0")

    def ask() -> None:
        with dialog(f"Run {written.name}") as window:
            text("Its sources are called. Nothing is delivered or stored.", "", "p")
            fields = {
                input_name: field(input_name, shown(each.default), hint=each.description)
                for input_name, each in written.input.items()
            }

            def changed() -> dict[str, str]:
                unchanged = {n: shown(each.default) for n, each in written.input.items()}
                return {n: f.value or "" for n, f in fields.items() if f.value != unchanged[n]}

            actions(window, "Run", lambda: run(changed()))

    with heading(written.name, written.description):
        edit_button(session, "plan", stored)
        delete_button(session, "plan", stored)
        if session.may("editor"):
            if written.schedule or stored["is_on"]:
                switch_button(session, "plan", stored, ui.navigate.reload)
            button("Run now", ask, icon="play_arrow", kind="primary")
    _draw_warnings(stored)
    with card("Tasks"):
        text(_when_it_runs(written, stored), "muted", "p")
        draw_graph(await session.get(f"{url}/graph"))
    trial = box("stack plan-trial")
    if written.schedule:
        with card("Scheduled runs"):
            runs = PagedList(session, _RUNS)
            refresh = await auto_refresh(partial(runs.load, f"{url}/runs"), _draw_runs)
            runs.more_button(refresh, "Show earlier runs")
    for each in await session.get(f"{url}/ranking"):
        _draw_operation(OperationRanking.model_validate(each))


def _when_it_runs(written: PullPlan, stored: JsonObject) -> str:
    if not (schedule := written.schedule):
        return "It runs on demand."
    live = (
        f", and every {format_duration(schedule.live.every)} while a match is live"
        if schedule.live
        else ""
    )
    start = "It runs" if stored["is_on"] else "It is switched off. Once on, it runs"
    return f"{start} every {format_duration(schedule.every)}{live}."


def _draw_runs(runs: list[JsonObject]) -> None:
    if not runs:
        text("None yet.", "muted")
        return
    rows = [
        (
            partial(
                link, format_time(run["started_at"]), path("plans", run["plan"], "runs", run["id"])
            ),
            partial(status_badge, run["status"]),
            milliseconds(run["milliseconds"]),
            *(run[name] for name in ("requests", "delivered", "is_live", "problem")),
        )
        for run in runs
    ]
    table(("Started", "Status", "Time", "Requests", "Delivered", "Live", "First problem"), rows)


def _draw_operation(ranking: OperationRanking) -> None:
    with card(f"Sources for {ranking.operation}"):
        if not ranking.sources:
            notice("No source that is switched on offers this operation.", "warn")
        else:
            if ranking.sources[0].terms:
                calls = "one call" if ranking.calls == 1 else f"{ranking.calls:,} calls"
                text(f"The cost of {calls}: unit cost, times value, times coefficient.", "muted")
            draw_ranking(ranking.sources, "Source")
        if ranking.switched_off:
            text(f"Switched off: {', '.join(ranking.switched_off)}", "muted")


@page("/plans/{name}/runs/{run_id}", "Run")
async def run(session: Session, name: str, run_id: str) -> None:
    def draw(found: Any) -> None:
        with card(format_time(found["started_at"])):
            draw_timeline(Timeline.model_validate(found))

    with heading(f"Run {run_id} of {name}"):
        link("The plan", path("plans", name), "button")
    await auto_refresh(partial(session.get, path("api", "plans", name, "runs", run_id)), draw)
