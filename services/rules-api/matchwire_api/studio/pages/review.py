"""Review: what Matchwire could not settle alone, with Accept and Ignore."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from nicegui import ui

from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import confirm
from matchwire_api.studio.displays import Listing, tabs
from matchwire_api.studio.frame import page
from matchwire_api.studio.mapping.source import INSIDE
from matchwire_api.studio.outline import excerpt, json_lines
from matchwire_api.studio.session import JsonObject, Session, UserError
from matchwire_api.studio.widgets import (
    ago,
    badge,
    box,
    button,
    card,
    choice,
    counted,
    empty,
    field,
    heading,
    link,
    notice,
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
    "mass_deletion": "Most records would be deleted",
    "step_back": "An old state has come back",
    "contradiction": "A record contradicts itself",
    "pack_upgrade": "A pack has a new version",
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
    return CAUSES.get(item["cause"]) or item["cause"].replace("_", " ").capitalize()


def _reason(item: JsonObject) -> str:
    return str(item["problem"]["reason"] if item["problem"] else item["message"])


@page("/review", "Review", icon="fact_check", order=40)
async def review(session: Session, provider: str = "") -> None:
    await _Review(session, provider).build()


class _Review:
    def __init__(self, session: Session, provider: str) -> None:
        self._session, self._provider, self._status = session, provider, "open"
        self._entries: dict[int, tuple[ui.element, Callable[[JsonObject], None]]] = {}
        self._chosen: int | None = None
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
            self._detail = box("card stack", "section").props('aria-label="The chosen item"')
        await poll(2, self._refresh)

    async def _switch(self, status: str) -> None:
        self._status, self._chosen = status, None
        await self._refresh()

    async def _refresh(self) -> None:
        async with self._lock:
            wanted = {"status": self._status, "provider": self._provider or None, "limit": _SHOWN}
            found = await self._session.get("/api/review", **wanted)
            items = {item["id"]: item for item in found["items"]}
            self._nothing.set_visibility(not items)
            self._queue.set_visibility(bool(items))
            newest = f"The newest {len(items)} of " * (found["total"] > len(items))
            self._total.text = newest + counted(found["total"], "item")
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
        problem, lines = item["problem"] or {}, []
        with suppress(UserError):
            content = (
                await self._session.request("GET", f"/api/review/{item_id}/document")
            ).content
            place = problem.get("renamed_to") or problem.get("source_path")
            lines = await asyncio.to_thread(excerpt, content, place, problem.get("value"))
        if self._chosen == item_id:
            with self._detail.clear():
                _describe(item)
                self._decision(item)
                if lines:
                    text("In its document", "", "h3")
                    Listing("The document", ((line, "fault" * marked) for line, marked in lines))
                elif item["evidence"]:
                    text("What was found", "", "h3")
                    Listing("Evidence", ((line, "") for _, line in json_lines(item["evidence"])))

    def _decision(self, item: JsonObject) -> None:
        url, fix, may_decide = f"/api/review/{item['id']}", item["fix"], self._session.may("editor")
        if item["status"] != "open":
            by = f" by {item['decided_by']}" if item["decided_by"] else ""
            notice(f"{_VIEWS[item['status']]}{by}. {item['decision'] or ''}", "accent")
            if item["is_standing"] and may_decide:
                stop = partial(self._session.send, "DELETE", f"{url}/ignore")
                button("Stop ignoring", partial(self._decide, stop, "It will be reported again."))
            return
        value: ui.select | ui.input | None = None
        if fix:
            text(fix["description"][:1].upper() + fix["description"][1:], "strong")
        if not may_decide:
            return

        async def accept() -> None:
            if value is not None and not value.value:
                raise UserError("say first what it should be")
            body = (
                {"value": value.value} if value is not None and value.value != fix["value"] else {}
            )
            send = partial(self._session.send, "POST", f"{url}/accept", **body)
            await self._decide(send, "Accepted. What was held is on its way.")

        async def ignore(always: bool) -> None:
            effect = "What is held for it is dropped" + ", now and from now on" * always
            if await confirm("Ignore this?", f"{effect}.", "Ignore it", danger=True):
                send = partial(self._session.send, "POST", f"{url}/ignore", always=always)
                await self._decide(send, "Ignored.")

        with box("line even wrap"):
            if fix and fix["choices"]:
                options = list(dict.fromkeys(filter(None, [*fix["choices"], fix["value"]])))
                value = choice("It means", options, fix["value"])
            elif fix and fix["kind"] != "gone":
                value = field("It means", fix["value"] or "")
            button("Accept", accept, icon="check", kind="primary")
            button("Ignore", partial(ignore, False))
            button("Always ignore", partial(ignore, True), kind="quiet")
        if item["problem"] and not fix:
            with text(
                "Accept sends what is held through the published rules again. ", "muted small", "p"
            ):
                link("Open the mapper", path("mapping", item["provider"], item["feed_type"]))

    async def _decide(self, send: Callable[[], Awaitable[Any]], outcome: str) -> None:
        await send()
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
        text(
            " · ".join([*filter(None, where), f"first seen {ago(item['first_seen_at'])}"]),
            "muted small",
        )
        if problem.get("source_path") or problem.get("hint"):
            with box("", "details"):
                text("Technical details", "small", "summary")
                text(item["message"], "code mono")
