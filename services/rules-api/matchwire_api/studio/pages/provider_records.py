"""Each provider's own records: those that changed last, and one with its timeline."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Query
from nicegui import ui

from matchwire.exact_json import JsonObject
from matchwire.feedtypes import Table
from matchwire.golden.matches import is_two_sided
from matchwire_api.studio.addresses import path
from matchwire_api.studio.displays import Cell, Grid
from matchwire_api.studio.erasing import erase_button
from matchwire_api.studio.frame import page
from matchwire_api.studio.mapping.source import INSIDE
from matchwire_api.studio.paged_list import PagedList
from matchwire_api.studio.record_timeline import RecordTimeline, field_cell, root_of
from matchwire_api.studio.scoreboard import Scoreboard, ScoreboardGroups
from matchwire_api.studio.session import Session
from matchwire_api.studio.widgets import box, card, choice, empty, format_time, heading, link, poll

_LATEST, _COLUMNS = 48, 8

_ShowRecords = Callable[[list[JsonObject]], None]


@page("/live/{feed_type}", "Providers' records")
async def latest_records(session: Session, feed_type: str, provider: str = "") -> None:
    root = await root_of(session, feed_type)
    feeds = [one for one in await session.get("/api/feeds") if one["version"] and one["partitions"]]
    kinds = sorted({feed_type, *(one["feed_type"] for one in feeds)})
    own = [provider, *(one["provider"] for one in feeds if one["feed_type"] == feed_type)]
    pages = PagedList(session, _LATEST)

    def go(kind: str, name: str) -> None:
        ui.navigate.to(path("live", kind, provider=name or None))

    async def refresh() -> None:
        url = path("api", "data", feed_type)
        found = await pages.load(url, provider=provider or None, flat=True)
        nothing.set_visibility(not found)
        show(found)

    with heading("Providers' records", "As each provider has them, the latest change first."):
        choice("Feed type", kinds, feed_type, on_change=lambda e: go(e.value, "")).classes("filter")
        providers = {"": "All"} | {name: name for name in own if name}
        choice("Provider", providers, provider, on_change=lambda e: go(feed_type, e.value)).classes(
            "filter"
        )
    with (
        card() as nothing,
        empty("sports_soccer", "Nothing here yet", "Records appear as providers send them."),
    ):
        link("Map a provider", "/mapping", "button primary")
    show = _as_scoreboards(feed_type) if is_two_sided(root) else _as_rows(root)
    pages.more_button(refresh)
    await poll(1, refresh)


def _as_scoreboards(feed_type: str) -> _ShowRecords:
    groups = ScoreboardGroups()

    def show(found: list[JsonObject]) -> None:
        matches = {
            path("live", feed_type, one["provider"], key=one["key"]): one["document"]
            | {"provider": one["provider"]}
            for one in found
        }
        groups.show({"": matches})

    return show


def _as_rows(root: Table) -> _ShowRecords:
    names = [name for name in root.definition.fields if name not in root.key][:_COLUMNS]
    with card() as area:
        grid = Grid(root.name, ("Key", "Provider", *names, "Changed")).classes("roomy")

    def row(one: JsonObject) -> tuple[object, ...]:
        to = path("live", root.name, one["provider"], key=one["key"])
        values = (one["document"][name] for name in names)
        key = Cell(" ".join(one["key"]), to=to)
        return key, one["provider"], *values, format_time(one["changed_at"])

    def show(found: list[JsonObject]) -> None:
        area.set_visibility(bool(found))
        grid.show(map(row, found))

    return show


@page("/live/{feed_type}/{provider}", "Timeline")
async def record(
    session: Session,
    feed_type: str,
    provider: str,
    key: Annotated[list[str] | None, Query()] = None,
) -> None:
    root, key = await root_of(session, feed_type), key or []
    await session.get(path("api", "data", feed_type, provider, "document"), key=key)

    def grid_of(table: Table) -> tuple[ui.element, Grid]:
        title = INSIDE.join(table.path) or "Fields"
        with card(title.capitalize().replace("_", " ")) as area:
            grid = Grid(title, ["Field", "Value"]).classes("scroll")
            return area, grid.on("pick", timeline.show_lineage)

    async def refresh() -> None:
        if (records := await timeline.refresh()) is None:
            return
        if board:
            board.show(records[0][2])
        for table, (area, grid) in grids.items():
            own = [(key, row) for owner, key, row in records if owner is table]
            area.set_visibility(bool(own))
            names = [n for n in table.definition.fields if any(r[n] is not None for _, r in own)]
            if table.path:
                grid.props["header"] = names
                grid.show([field_cell(table, key, n, row[n]) for n in names] for key, row in own)
            else:
                grid.show((field_cell(table, k, n, n), row[n]) for k, row in own for n in names)

    about = f"From {provider}. Pick a field to see its history, and where it came from."
    with heading(f"{root.name.capitalize()} {' '.join(key)}", about):
        link(f"All from {provider}", path("live", feed_type, provider=provider), "button")
        erase_button(session, provider, feed_type, key)
    with box("columns"):
        with box("stack"):
            board = Scoreboard(provider) if is_two_sided(root) else None
            with card("Timeline"):
                timeline = RecordTimeline(session, root, provider, key)
        with box("stack"):
            grids = {table: grid_of(table) for table in root.walk()}
    await poll(1.5, refresh)
