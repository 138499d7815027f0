"""Review: what Matchwire could not settle alone, with Accept and Ignore."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from nicegui import ui

from matchwire.exact_json import JsonObject
from matchwire_api.studio.addresses import path
from matchwire_api.studio.displays import Listing, tabs
from matchwire_api.studio.frame import page
from matchwire_api.studio.mapping.source import INSIDE
from matchwire_api.studio.outline import excerpt, json_lines
from matchwire_api.studio.paged_list import PagedList
from matchwire_api.studio.review_decision import draw_decision
from matchwire_api.studio.session import Session, UserError
from matchwire_api.studio.widgets import (
    ago,
    badge,
    box,
    button,
    card,
    choice,
    counted,
    empty,
    heading,
    poll,
    text,
    toast,
)

CAUSES = {
    "unreadable_document": "Unreadable document",
    "no_rules": "No rules yet",
    "no_layout": "A document of an unknown shape",
    "unknown_lookup_value": "Unknown code",
    "bad_value": "A value that does not fit",
    "duplicate_key": "Two records with one key",
    "failed_check": "Failed check",
    "needs_full_document": "A patch needs a full document",
    "mass_deletion": "Most records would be deleted",
    "step_back": "An old state has come back",
    "contradiction": "A record contradicts itself",
    "pack_upgrade": "A pack has a new version",
    "disputed_score": "Providers disagree on a result",
    "disputed_override": "Providers have changed what was corrected",
    "drift": "The provider's format has changed",
}
_VIEWS = {
    "open": "Open",
    "accepted": "Accepted",
    "ignored": "Ignored",
    "resolved": "Resolved",
}
_SHOWN = 60


def _title(item: JsonObject) -> str:
    if item["cause"] == "unreadable_document" and item["problem"]["layout"]:
        return "Unreadable row"
    return CAUSES.get(item["cause"]) or item["cause"].replace("_", " ").capitalize()


def _reason(item: JsonObject) -> str:
    return _sentence(item["problem"]["reason"] if item["problem"] else item["message"])


def _sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


@page("/review", "Review", icon="fact_check", order=40)
async def review(session: Session, provider: str = "") -> None:
    await _Review(session, provider).build()


class _Review:
    def __init__(self, session: Session, provider: str) -> None:
        self._session, self._provider, self._status = session, provider, "open"
        self._entries: dict[int, tuple[ui.element, Callable[[JsonObject], None]]] = {}
        self._chosen: int | None = None
        self._pages = PagedList(session, _SHOWN)
        self._lock = asyncio.Lock()

    async def build(self) -> None:
        names = [
            self._provider,
            *(one["name"] for one in await self._session.get("/api/providers")),
        ]
        with heading("Review", "Nothing here is lost: it waits for your Accept or Ignore."):
            tabs(_VIEWS, self._status, self._switch)
            choice(
                "Provider",
                {"": "All"} | {name: name for name in names if name},
                self._provider,
                on_change=lambda event: ui.navigate.to(
                    path("review", provider=event.value or None)
                ),
            ).classes("filter")
        with card() as self._nothing:
            empty("task_alt", "Nothing to review", "Unknown codes and bad values would show here.")
        with box("queue") as self._queue:
            with box("stack tight"):
                self._total = text("", "muted small")
                self._list = box("stack tight items")
                self._pages.more_button(self._refresh)
            self._detail = box("card stack", "section").props('aria-label="The chosen item"')
        await poll(2, self._refresh)

    async def _switch(self, status: str) -> None:
        self._status, self._chosen = status, None
        self._pages.reset()
        await self._refresh()

    async def _refresh(self) -> None:
        async with self._lock:
            wanted = {"status": self._status, "provider": self._provider or None}
            items = {item["id"]: item for item in await self._pages.load("/api/review", **wanted)}
            self._nothing.set_visibility(not items)
            self._queue.set_visibility(bool(items))
            newest = f"The newest {len(items)} of " * self._pages.has_more
            self._total.text = newest + counted(self._pages.total or 0, "item")
            for gone in self._entries.keys() - items.keys():
                self._entries.pop(gone)[0].delete()
            for position, item in enumerate(items.values()):
                if item["id"] not in self._entries:
                    self._add_entry(item).move(target_index=position)
                self._entries[item["id"]][1](item)
            if items and self._chosen not in items:
                await self._choose(next(iter(items)))

    def _add_entry(self, item: JsonObject) -> ui.element:
        with (
            self._list,
            button(_title(item), partial(self._choose, item["id"]), kind="item") as entry,
        ):
            text(_reason(item), "clip small", "span")
            text(_sentence((item["problem"] or {}).get("record") or ""), "clip small muted", "span")
            news = text("", "muted small clip", "span")

        def show(now: JsonObject) -> None:
            times, feed = counted(now["count"], "time"), f"{now['provider']} · {now['feed_type']}"
            news.text = f"{feed} · {times} · {ago(now['last_seen_at'])}"

        self._entries[item["id"]] = entry, show
        return entry

    async def _choose(self, item_id: int) -> None:
        self._chosen = item_id
        for other, (entry, _) in self._entries.items():
            entry.props["aria-pressed"] = str(other == item_id).lower()
        item = await self._session.get(f"/api/review/{item_id}")
        problem, lines, content = item["problem"] or {}, [], b""
        loss = (
            await self._session.get(f"/api/review/{item_id}/emptying")
            if item["can_empty"]
            else None
        )
        with suppress(UserError):
            content = (
                await self._session.request("GET", f"/api/review/{item_id}/document")
            ).content
            place = problem.get("renamed_to") or problem.get("source_path")
            lines = await asyncio.to_thread(excerpt, content, place, problem.get("value"))
        if self._chosen == item_id:
            with self._detail.clear():
                _describe(item)
                draw_decision(
                    self._session, item, loss, self._decided, partial(self._choose, item_id)
                )
                if lines:
                    with box("line"):
                        text("In its document", "grow", "h3")
                        download = partial(ui.download.content, content, f"review-item-{item_id}")
                        button("Download", download, icon="download", kind="quiet small")
                    Listing("The document", ((line, "fault" * marked) for line, marked in lines))
                elif item["evidence"]:
                    text("What was found", "", "h3")
                    Listing("Evidence", ((line, "") for _, line in json_lines(item["evidence"])))

    async def _decided(self, outcome: str) -> None:
        toast(outcome)
        self._chosen = None
        await self._refresh()


def _describe(item: JsonObject) -> None:
    problem = item["problem"] or {}
    with box("line"):
        text(_title(item), "grow", "h2")
        if item["held_documents"]:
            badge(f"{counted(item['held_documents'], 'document')} held", "warn")
    where = (
        item["provider"],
        problem.get("record"),
        (problem.get("field") or "").replace(".", INSIDE),
    )
    with box("stack tight"):
        text(_reason(item), "lines", "p")
        text(_sentence(problem.get("hint") or ""), "muted", "p")
        text(
            " · ".join([*filter(None, where), f"first seen {ago(item['first_seen_at'])}"]),
            "muted small",
        )
        if problem.get("source_path"):
            with box("", "details"):
                text("Technical details", "small", "summary")
                text(item["message"], "code mono")
