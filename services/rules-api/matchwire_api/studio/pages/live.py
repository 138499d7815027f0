"""Live: what is stored now, and for one record its timeline and where each value came from."""

from datetime import date
from typing import Annotated, Any

from fastapi import Query
from nicegui import events, ui

from matchwire.feedtypes import FeedType, Table, root_table
from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import dialog
from matchwire_api.studio.displays import Cell, Grid, tabs
from matchwire_api.studio.frame import page
from matchwire_api.studio.mapping.source import INSIDE, as_text
from matchwire_api.studio.mapping.wording import rule_words
from matchwire_api.studio.records import records_in
from matchwire_api.studio.scoreboard import Scoreboard
from matchwire_api.studio.session import JsonObject, Session
from matchwire_api.studio.widgets import (
    badge,
    box,
    button,
    card,
    choice,
    empty,
    format_time,
    heading,
    link,
    poll,
    shown,
    text,
)

_LATEST, _COLUMNS, _ROWS, _MOMENTS = 48, 8, 200, 40
_ORDER = {"live": 0, "break": 0, "suspended": 1, "scheduled": 2}
_SUMMARY_FIELDS = (
    "type",
    "minute",
    "player_name",
    "team_name",
    "name",
    "value",
    "outcome",
    "price",
)


async def _root_of(session: Session, feed_type: str) -> Table:
    found = await session.get(path("api", "feed-types", feed_type))
    return root_table(FeedType.model_validate(found["definition"]))


@page("/live", "Live", icon="sports_soccer", order=10)
async def live(session: Session, feed_type: str = "match", provider: str = "") -> None:
    root = await _root_of(session, feed_type)
    feeds = [one for one in await session.get("/api/feeds") if one["version"] and one["partitions"]]
    kinds = sorted({feed_type, *(one["feed_type"] for one in feeds)})
    own = [provider, *(one["provider"] for one in feeds if one["feed_type"] == feed_type)]
    where: list[str] = []

    def go(kind: str, name: str) -> None:
        ui.navigate.to(path("live", feed_type=kind, provider=name or None))

    def only(which: str) -> None:
        where[:] = ["status=live", "status=break"] * (which == "playing")

    with heading("Live", "The latest changes, as they arrive."):
        if feed_type == "match":
            tabs({"all": "All", "playing": "Playing now"}, "all", only)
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
    show = _boards() if feed_type == "match" else _rows(root)

    async def refresh() -> None:
        wanted = {"provider": provider or None, "where": where, "flat": True, "limit": _LATEST}
        found = (await session.get(path("api", "data", feed_type), **wanted))["items"]
        nothing.set_visibility(not found)
        show(found)

    await poll(1, refresh)


def _boards() -> Any:
    area, boards = box("scoreboards"), dict[str, Scoreboard]()

    def rank(one: JsonObject) -> tuple[object, ...]:
        match = one["document"]
        day = date.fromisoformat(match.get("kickoff_date") or "0001-01-01").toordinal()
        nearest = day if match["status"] == "scheduled" else -day
        state = _ORDER.get(match["status"], 3)
        return state, nearest, shown(match["home_team_name"]), one["provider"]

    def show(found: list[JsonObject]) -> None:
        wanted = {
            path("live", "match", o["provider"], key=o["key"]): o for o in sorted(found, key=rank)
        }
        for gone in boards.keys() - wanted.keys():
            boards.pop(gone).element.delete()
        for position, (to, one) in enumerate(wanted.items()):
            if to not in boards:
                with area:
                    boards[to] = Scoreboard(one["provider"], to)
            boards[to].show(one["document"])
            if area.default_slot.children[position] is not boards[to].element:
                boards[to].element.move(target_index=position)

    return show


def _rows(root: Table) -> Any:
    names = [name for name in root.definition.fields if name not in root.key][:_COLUMNS]
    with card() as area:
        grid = Grid(root.name, ("Key", "Provider", *names, "Changed")).classes("roomy")

    def show(found: list[JsonObject]) -> None:
        area.set_visibility(bool(found))
        grid.show(
            (
                Cell(
                    " ".join(one["key"]),
                    to=path("live", root.name, one["provider"], key=one["key"]),
                ),
                one["provider"],
                *(one["document"][name] for name in names),
                format_time(one["changed_at"]),
            )
            for one in found
        )

    return show


@page("/live/{feed_type}/{provider}", "Timeline")
async def record(
    session: Session,
    feed_type: str,
    provider: str,
    key: Annotated[list[str] | None, Query()] = None,
) -> None:
    await _Record(session, await _root_of(session, feed_type), provider, key or []).build()


class _Record:
    def __init__(self, session: Session, root: Table, provider: str, key: list[str]) -> None:
        self._session, self._root, self._provider, self._key = session, root, provider, key
        self._url = path("api", "data", root.name, provider)
        self._tables = {table.name: table for table in root.walk()}
        self._limit, self._seen = _MOMENTS, object()

    async def build(self) -> None:
        await self._session.get(f"{self._url}/document", key=self._key)
        about = f"From {self._provider}. Pick a field to see its history, and where it came from."
        with heading(f"{self._root.name.capitalize()} {' '.join(self._key)}", about):
            link("Back to Live", path("live", feed_type=self._root.name), "button")
        with box("columns"):
            with box("stack"):
                self._board = Scoreboard(self._provider) if self._root.name == "match" else None
                with card("Timeline"):
                    self._timeline = Grid("Timeline", ("UTC", "What", "Was", "Now"))
                    self._timeline.classes("wrapping").on("pick", self._lineage)
                    self._more = button("Show earlier changes", self._show_more, kind="quiet")
            with box("stack"):
                self._grids = {table: self._grid(table) for table in self._root.walk()}
        await poll(1.5, self._refresh)

    def _grid(self, table: Table) -> tuple[ui.element, Grid]:
        title = INSIDE.join(table.path) or "Fields"
        with card(title.capitalize().replace("_", " ")) as area:
            header = list(table.definition.fields) if table.path else ["Field", "Value"]
            return area, Grid(title, header).classes("scroll").on("pick", self._lineage)

    async def _show_more(self) -> None:
        self._limit = min(self._limit * 3, 1000)
        await self._refresh()

    async def _refresh(self) -> None:
        stored = await self._session.get(f"{self._url}/document", key=self._key)
        if self._seen == (stored["changed_at"], self._limit):
            return
        past = await self._session.get(f"{self._url}/timeline", key=self._key, limit=self._limit)
        self._seen = stored["changed_at"], self._limit
        self._more.set_visibility(past["next"] is not None)
        self._timeline.show(row for one in past["items"] for row in self._timeline_rows(one))
        records = list(records_in(self._root, [stored["document"]]))
        if self._board:
            self._board.show(records[0][2])
        for table, (area, grid) in self._grids.items():
            own = [(key, row) for owner, key, row in records if owner is table][:_ROWS]
            area.set_visibility(bool(own))
            if table.path:
                names = [
                    n for n in table.definition.fields if any(r[n] is not None for _, r in own)
                ]
                grid.props["header"] = names
                grid.show([_field(table, key, n, row[n]) for n in names] for key, row in own)
            else:
                [(key, row)] = own
                grid.show((_field(table, key, n, n), v) for n, v in row.items() if v is not None)

    def _timeline_rows(self, when: JsonObject) -> list[tuple[object, ...]]:
        rows: list[tuple[object, ...]] = []
        made = [change["table"] for change in when["changes"] if change["op"] == "c"]
        for name in dict.fromkeys(name for name in made if made.count(name) > 4):
            rows.append((self._tables[name].path[-1], "", f"{made.count(name)} added"))
        for change in (one for one in when["changes"] if one["table"] in self._tables):
            table = self._tables[change["table"]]
            what, row = INSIDE.join(table.path), change["after"] or change["before"]
            summary = ", ".join(shown(row[n]) for n in _SUMMARY_FIELDS if row.get(n) is not None)
            summary = summary or " ".join(change["key"][len(table.parent_key) :])
            if change["op"] == "u":
                start = f"{what} ({summary}){INSIDE}" if what else ""
                rows += [
                    (_field(table, change["key"], n, start + n), change["before"][n], row[n])
                    for n in change["changed"]
                ]
            elif change["op"] == "d":
                rows.append((what or table.name, summary, Cell("removed", tone="bad")))
            elif made.count(table.name) <= 4:
                rows.append(
                    (what or table.name, "", Cell(summary if what else "first seen", tone="good"))
                )
        at = format_time(when["at"])[5:19]
        return [(at * (number == 0), *row) for number, row in enumerate(rows[:30])]

    async def _lineage(self, event: events.GenericEventArguments) -> None:
        field, *key = event.args["picked"]
        found = await self._session.get(f"{self._url}/lineage", key=key, field=field, limit=30)
        with dialog(f"History of {field.replace('.', INSIDE)}", wide=True):
            for one in found["items"]:
                self._origin(one)

    def _origin(self, one: JsonObject) -> None:
        async def download() -> None:
            url = path("api", "documents", one["document_id"], "content")
            ui.download.content(
                (await self._session.request("GET", url)).content, one["document_id"]
            )

        with box("stack tight entry-card"):
            with box("line"):
                text("empty" if one["value"] is None else one["value"], "", "h2")
                if not one["valid_to"]:
                    badge("now", "good")
                text(f"from {format_time(one['valid_from'])}", "muted small grow right")
            rule = rule_words(one["rule"]) if one["rule"] else "no rule"
            text(f"{'Global rule' if one['is_global'] else 'Rule'}: {rule}", "from")
            with box("line"):
                text(
                    f"Rules version {one['rules_version']}, layout {one['layout']}",
                    "muted small grow",
                )
                button("Download its document", download, icon="download", kind="quiet small")
            with box("", "details"):
                text("Place in the document", "small", "summary")
                text("\n".join(one["source_paths"] or [one["record_path"]]), "code mono")


def _field(table: Table, key: list[Any], name: str, label: object) -> Cell:
    pick = None if label in (None, "") else [table.field_path(name), *map(as_text, key)]
    return Cell(label, pick=pick)
