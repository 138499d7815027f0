"""Feeds: the pipeline from the overview down to a feed's steps, with throughput and quality."""

from collections.abc import Callable
from typing import Any

from nicegui import ui

from matchwire_api.studio import pipeline
from matchwire_api.studio.addresses import path
from matchwire_api.studio.bpmn import as_bpmn
from matchwire_api.studio.charts import Chart, DiagramView
from matchwire_api.studio.displays import Cell, Grid, tabs
from matchwire_api.studio.frame import page
from matchwire_api.studio.publishing import feed_url
from matchwire_api.studio.session import JsonObject, Session, UserError
from matchwire_api.studio.widgets import (
    Tone,
    box,
    button,
    card,
    format_time,
    heading,
    link,
    poll,
    text,
)

_SECONDS = 3
_PERIODS = {"minute": "Last hour", "hour": "24 hours", "day": "30 days"}
_OUTCOMES: dict[str, Tone] = {"applied": "good", "unchanged": "", "late": "warn", "held": "bad"}
_SCORES = ("completeness", "timeliness", "consistency", "sequence", "uniqueness")


class _PageControls:
    """What both pages have: a period, and a diagram that can be exported."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.bucket = "minute"
        self.refresh: Callable[[], Any] = lambda: None
        self.diagram = pipeline.Diagram("", [], [])

    def draw(self) -> None:
        async def choose(bucket: str) -> None:
            self.bucket = bucket
            await self.refresh()

        async def export() -> None:
            await self._session.identify()
            name = f"{self.diagram.title.lower().replace(' ', '-')}.bpmn"
            ui.download.content(as_bpmn(self.diagram), name, "application/xml")

        tabs(_PERIODS, self.bucket, choose)
        button("Export as BPMN", export, icon="download")

    async def status(self) -> JsonObject | None:
        """None while Kafka is unavailable, which is when the rest is most needed."""
        try:
            return dict(await self._session.get("/api/status"))
        except UserError as error:
            if error.status < 500:
                raise
            return None


def _score(scores: JsonObject | None) -> object:
    if not scores:
        return ""
    score = scores["score"]
    return Cell(f"{int(score)}%", tone="good" if score >= 95 else "warn" if score >= 80 else "bad")


@page("/feeds", "Feeds", icon="account_tree", order=30)
async def all_feeds(session: Session) -> None:
    controls = _PageControls(session)
    with heading("Feeds", "How data is flowing. Open a feed to see its own pipeline."):
        controls.draw()
    with card():
        view = DiagramView()
    with card("All feeds"):
        header = ("Provider", "Feed type", "Documents", "Changes", "Late", "Held", "Quality")
        grid = Grid("All feeds", header).classes("roomy")

    async def refresh() -> None:
        feeds = await session.get("/api/quality", bucket=controls.bucket)
        controls.diagram = pipeline.overview(feeds, await controls.status())
        view.show(controls.diagram)
        grid.show(
            (
                Cell(feed["provider"], to=path("feeds", feed["provider"], feed["feed_type"])),
                feed["feed_type"],
                *(f"{feed['total'][name]:,}" for name in ("documents", "changed", "late", "held")),
                _score(feed["scores"]),
            )
            for feed in sorted(feeds, key=lambda feed: not feed["total"]["documents"])
        )

    controls.refresh = refresh
    await poll(_SECONDS, refresh)


@page("/feeds/{provider}/{feed_type}", "Feed")
async def one_feed(session: Session, provider: str, feed_type: str, steps: bool = False) -> None:
    feed = await session.get(path("api", "feeds", provider, feed_type))
    controls, url, provider = _PageControls(session), feed_url(feed), feed["provider"]
    rules = f"Rules version {feed['version']}." if feed["version"] else "No rules are published."
    with heading(f"{provider} · {feed_type}", rules):
        controls.draw()
        link("Open the mapper", path("mapping", provider, feed_type), "button primary")
    with card():
        with box("line trail", "nav").props('aria-label="Depth"'):
            link("All feeds", "/feeds")
            if steps:
                link(f"{provider} · {feed_type}", path("feeds", provider, feed_type))
            text("The transform's steps" if steps else f"{provider} · {feed_type}", "strong")
        view = DiagramView()
    with box("columns"):
        with card("Throughput: records read"):
            throughput = Chart("Records over time, by outcome", as_bars=True)
        with card("Quality"):
            quality = Chart("Quality over time, from 0 to 100", as_bars=False)
            scores = Grid("Quality", ("Overall", *map(str.capitalize, _SCORES)))
    with card("Latest documents"):
        header = ("Arrived", "Outcome", "Layout", "Read", "Changed", "Held", "Rules", "Findings")
        journal = Grid("Latest documents", header)
    with card("Where to send documents"):
        text(f"By HTTP, to the ingest service, with a key: POST /feeds/{provider}/{feed_type}")
        prefix = ui.context.client.request.app.state.context.topics
        text(f"By Kafka, to the topic {feed['own_topic'] or prefix.incoming(provider, feed_type)}")

    async def refresh() -> None:
        totals = await session.get(f"{url}/journal/totals", bucket=controls.bucket)
        quality_by_time = await session.get(f"{url}/quality", bucket=controls.bucket)
        entries = (await session.get(f"{url}/journal", limit=12))["items"]
        items = (await session.get("/api/review", provider=provider, limit=200))["items"]
        own = [item for item in items if item["feed_type"] == feed_type]
        controls.diagram = pipeline.of_feed(feed, totals["total"], await controls.status(), own)
        inner = next(stage.inner for stage in controls.diagram.stages if stage.inner)
        view.show(inner if steps else controls.diagram)
        part = slice(5, 10) if controls.bucket == "day" else slice(11, 16)
        times = [format_time(one["start"])[part] for one in totals["buckets"]]
        outcomes = ("changed", "unchanged", "late", "held")
        throughput.show(
            times, {name: [one[name] for one in totals["buckets"]] for name in outcomes}
        )
        points = [
            one["scores"] and float(one["scores"]["score"]) for one in quality_by_time["buckets"]
        ]
        quality.show(times, {"score": points})
        total = quality_by_time["total"]
        scores.show(
            [[_score(total), *(f"{int(total[name])}%" for name in _SCORES)]] if total else []
        )
        journal.show(map(_entry, entries))

    controls.refresh = refresh
    await poll(_SECONDS, refresh)


def _entry(entry: JsonObject) -> tuple[object, ...]:
    findings = ", ".join(dict.fromkeys(one["cause"].replace("_", " ") for one in entry["findings"]))
    outcome = Cell(entry["status"], tone=_OUTCOMES.get(entry["status"], ""))
    counts = (entry[name] for name in ("read", "changed", "held"))
    return (
        format_time(entry["sent_at"]),
        outcome,
        entry["layout"],
        *counts,
        entry["rules_version"],
        findings,
    )
