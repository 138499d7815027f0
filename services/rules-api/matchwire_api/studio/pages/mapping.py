"""Mapping: choosing a feed, and the mapper itself."""

import re
from functools import partial
from typing import Any

from nicegui import ui

from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import actions, dialog
from matchwire_api.studio.frame import page
from matchwire_api.studio.mapper.controller import EditorController
from matchwire_api.studio.mapper.screen import Screen
from matchwire_api.studio.session import Session, UserError
from matchwire_api.studio.widgets import (
    badge,
    box,
    button,
    card,
    choice,
    field,
    heading,
    icon,
    link,
    table,
    text,
)

_STEPS = (
    ("upload_file", "Drop a file", "Any document from the provider will do as an example."),
    ("auto_awesome", "Accept the suggestions", "Then pair what is left, by clicking or dragging."),
    ("rocket_launch", "Publish", "A dry run shows what will change before anything does."),
)


@page("/mapping", "Mapping", icon="cable", order=20)
async def choose_feed(session: Session, feed_type: str = "match") -> None:
    kinds = [kind["name"] for kind in await session.get("/api/feed-types")]
    providers = [one["name"] for one in await session.get("/api/providers")]
    feeds = await session.get("/api/feeds")

    async def open_feed(name: str | None) -> None:
        if not name:
            raise UserError("choose a provider, or add one")
        await session.send("PUT", path("api", "feeds", name, kind.value))
        ui.navigate.to(path("mapping", name, kind.value))

    def add_provider() -> None:
        async def add() -> None:
            wanted = "-".join(name.value.lower().split())
            if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", wanted):
                raise UserError(
                    "a provider's name has up to 64 letters from a to z, digits, - and _"
                )
            await session.send("POST", "/api/providers", name=wanted, description=about.value)
            await open_feed(wanted)

        with dialog("Add a provider") as window:
            name = field("Name", hint="It appears in addresses and topics").props("autofocus")
            about = field("Description (optional)")
            actions(window, f"Add and map to {kind.value}", add)

    with heading("Mapping", "Bring a provider's documents into your standard."):
        pass
    if session.may("editor"):
        with card("Map a feed"):
            with box("line even wrap"):
                kind = choice("Feed type", kinds, feed_type if feed_type in kinds else kinds[0])
                provider = choice("Provider", providers, with_input=True)
                button("Open", lambda: open_feed(provider.value))
                button("Add a provider", add_provider, icon="add", kind="primary")
            with box("how"):
                for picture, title, words in _STEPS:
                    with box("line top"):
                        icon(picture, "accent")
                        with box():
                            text(title, "", "h3")
                            text(words, "muted small")
    with card("Feeds"):
        feeds.sort(key=lambda feed: not feed["has_draft"])
        table(("Provider", "Feed type", "Rules"), map(_row, feeds))


def _row(feed: dict[str, Any]) -> tuple[object, ...]:
    def state() -> None:
        with box("line"):
            badge(
                *((f"Version {feed['version']}", "good") if feed["version"] else ("None yet", ""))
            )
            if feed["has_draft"]:
                badge(f"Draft by {feed['draft_author']}", "accent")

    to = path("mapping", feed["provider"], feed["feed_type"])
    return partial(link, feed["provider"], to, "strong"), feed["feed_type"], state


@page("/mapping/{provider}/{feed_type}", "Mapper", wide=True)
async def mapper(session: Session, provider: str, feed_type: str) -> None:
    Screen(await EditorController.of(session, provider, feed_type))
