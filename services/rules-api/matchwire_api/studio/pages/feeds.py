"""Feeds: the pipeline from the overview down to a feed's steps, with throughput and quality."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from nicegui import ui

from matchwire.exact_json import JsonObject
from matchwire_api.studio import pipeline
from matchwire_api.studio.addresses import path
from matchwire_api.studio.bpmn import as_bpmn
from matchwire_api.studio.charts import Chart, DiagramView
from matchwire_api.studio.displays import Cell, Grid, tabs
from matchwire_api.studio.erasing import erase_button
from matchwire_api.studio.frame import page
from matchwire_api.studio.paged_list import PagedList
from matchwire_api.studio.publishing import feed_url
from matchwire_api.studio.session import Session, UserError
from matchwire_api.studio.widgets import (
    Tone,
    ago,
    box,
    button,
    card,
    counted,
    format_time,
    heading,
    link,
    notice,
    poll,
    text,
)

_SECONDS, _DOCUMENTS = 3, 12
_PERIODS = {"minute": "Last hour", "hour": "24 hours", "day": "30 days"}
_OUTCOMES: dict[str, Tone] = {"applied": "good", "unchanged": "", "late": "warn", "held": "bad"}
_SCORES = ("completeness", "timeliness", "consistency", "sequence", "uniqueness")


class _PageControls:
    """What both pages have: a period, the services' state, and a diagram that can be exported."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.bucket = "minute"
        self.refresh: Callable[[], Any] = lambda: None
        self.diagram = pipeline.Diagram("", [], [])
        self.status: JsonObject | None = None
        """None until it is known, and while Kafka is unavailable."""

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

    def watch_services(self) -> None:
        """On a timer of its own, since the answer takes long while Kafka is unavailable."""
        warning = notice("", "bad")

        async def check() -> None:
            before = self.status
            try:
                self.status = await self._session.get("/api/status")
            except UserError as error:
                self.status = None
                warning.text = f"{await self._cause(error)}. Lags and services are unknown."
            else:
                warning.text = _stopped_services(self.status or {})
            if (before is None) != (self.status is None):
                with suppress(UserError):
                    await self.refresh()

        ui.timer(_SECONDS, check)

    async def _cause(self, error: UserError) -> str:
        """The status needs both servers, so if PostgreSQL answers, it is Kafka that does not."""
        with suppress(UserError):
            await self._session.get("/api/status/review")
            if error.status == 503:
                return "Kafka is unavailable"
        return str(error)


def _stopped_services(status: JsonObject) -> str:
    stopped = [name for name, replicas in status["services"].items() if not replicas]
    return f"Not running: {', '.join(stopped)}. Their work waits." if stopped else ""


def _lag_words(status: JsonObject | None, feed_type: str) -> str:
    for lags in status["lags"] if status else ():
        if lags["feed_type"] == feed_type:
            each = ", ".join(f"{name} {lags[name]:,}" for name in ("ingest", "transform", "sink"))
            return f"Lag of all {feed_type} feeds together, in records: {each}."
    return ""


def _last_heard(feed: JsonObject) -> object:
    when = ago(feed.get("last_heard_at"))
    if feed.get("needs_full_document"):
        return Cell(f"needs a full document: {when}", tone="bad")
    return Cell(f"silent: {when}", tone="bad") if feed.get("is_silent") else when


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
    controls.watch_services()
    with card():
        view = DiagramView()
    with card("All feeds"):
        counts_in_period = ("Documents", "Changes", "Late")
        header = ("Provider", "Feed type", "Last heard", *counts_in_period, "Held now", "Quality")
        grid = Grid("All feeds", header).classes("roomy")

    async def refresh() -> None:
        feeds = await session.get("/api/quality", bucket=controls.bucket)
        counts = await session.get("/api/status/review")
        stored = {feed_url(feed): feed for feed in await session.get("/api/feeds")}
        held = {feed_url(one): one["held_documents"] for one in counts}
        controls.diagram = pipeline.overview(feeds, controls.status, counts)
        view.show(controls.diagram)
        grid.show(
            (
                Cell(feed["provider"], to=path("feeds", feed["provider"], feed["feed_type"])),
                feed["feed_type"],
                _last_heard(stored.get(feed_url(feed), {})),
                *(f"{feed['total'][name]:,}" for name in ("documents", "changed", "late")),
                Cell(counted(n, "document"), tone="warn") if (n := held.get(feed_url(feed))) else 0,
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
        erase_button(session, provider)
        link("Open the mapper", path("mapping", provider, feed_type), "button primary")
    controls.watch_services()
    silence = notice("", "bad")
    with card():
        with box("line trail", "nav").props('aria-label="Depth"'):
            link("All feeds", "/feeds")
            if steps:
                link(f"{provider} · {feed_type}", path("feeds", provider, feed_type))
            text("The transform's steps" if steps else f"{provider} · {feed_type}", "strong")
        view = DiagramView()
        facts = text("", "muted small")
    with box("columns"):
        with card("Throughput: records read"):
            throughput = Chart("Records over time, by outcome", as_bars=True)
        with card("Quality"):
            quality = Chart("Quality over time, from 0 to 100", as_bars=False)
            scores = Grid("Quality", ("Overall", *map(str.capitalize, _SCORES)))
    with card("Latest documents"):
        header = ("Arrived", "Outcome", "Layout", "Read", "Changed", "Held", "Rules", "Findings")
        journal, entries = Grid("Latest documents", header), PagedList(session, _DOCUMENTS)
        entries.more_button(lambda: controls.refresh(), "Show earlier documents")
    with card("Where to send documents"):
        text(f"By HTTP, to the ingest service, with a key: POST /feeds/{provider}/{feed_type}")
        prefix = ui.context.client.request.app.state.context.topics
        text(f"By Kafka, to the topic {feed['own_topic'] or prefix.incoming(provider, feed_type)}")

    async def refresh() -> None:
        totals = await session.get(f"{url}/journal/totals", bucket=controls.bucket)
        quality_by_time = await session.get(f"{url}/quality", bucket=controls.bucket)
        now = await session.get(url)
        own = [one for one in await session.get("/api/status/review") if feed_url(one) == url]
        heard = f"Last heard: {ago(now['last_heard_at'])}."
        facts.text = f"{heard} {_lag_words(controls.status, feed_type)}"
        silence.text = f"It is silent for longer than usual. {heard}" * now["is_silent"]
        controls.diagram = pipeline.of_feed(feed, totals["total"], controls.status, own)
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
        journal.show(map(_entry, await entries.load(f"{url}/journal")))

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
