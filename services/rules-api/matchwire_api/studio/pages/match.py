"""One golden match: its score, overrides and collections, and its providers with their history."""

from zoneinfo import ZoneInfo

from nicegui import ui

from matchwire.exact_json import JsonObject
from matchwire.golden.members import kind_of
from matchwire_api.studio.addresses import path
from matchwire_api.studio.displays import Grid
from matchwire_api.studio.frame import page, with_viewers_zone
from matchwire_api.studio.match_odds import MatchOdds
from matchwire_api.studio.match_tables import tables_of
from matchwire_api.studio.override_dialogs import OverrideDialogs
from matchwire_api.studio.override_list import draw_overrides
from matchwire_api.studio.record_timeline import RecordTimeline, root_of
from matchwire_api.studio.scoreboard import Scoreboard, title_of
from matchwire_api.studio.session import Session
from matchwire_api.studio.side_by_side import draw_side_by_side
from matchwire_api.studio.widgets import (
    box,
    button,
    card,
    choice,
    heading,
    link,
    notice,
    poll,
    shown,
    text,
)

_FACTS = ("competition_name", "stage", "venue_name")


@page("/matches/{match_id}", "Match", section="/live")
async def match_page(session: Session, match_id: str) -> None:
    match = await session.get(path("api", "matches", match_id))
    facts = " · ".join(shown(match[name]) for name in _FACTS if match.get(name))
    record = path("golden", kind_of(match["feed_type"]), match["match_id"])
    with heading(title_of(match), facts):
        link("Merge or split" if session.may("editor") else "Golden record", record, "button")
    with_viewers_zone(lambda zone: _MatchView(session, match, zone).build())


class _MatchView:
    def __init__(self, session: Session, match: JsonObject, zone: ZoneInfo) -> None:
        self._session, self._match, self._zone = session, match, zone
        self._id, self._feed_type = match["match_id"], match["feed_type"]
        self._grids: dict[str, tuple[ui.element, Grid]] = {}
        self._record: JsonObject = {}
        self._timeline: RecordTimeline | None = None

    async def build(self) -> None:
        self._root = await root_of(self._session, self._feed_type)
        self._stale = notice("", "bad")
        self._board = Scoreboard(zone=self._zone)
        with card():
            with box("line wrap"):
                text("Overrides", "grow", "h2")
                if self._session.may("editor"):
                    button("Correct", lambda: self._dialogs().correct(), icon="edit")
                    if "events" in self._root.children:
                        button("Add an event", lambda: self._dialogs().add_event(), icon="add")
            self._refresh_overrides = await draw_overrides(self._session, self._id)
        self._tables = box("columns wide-columns")
        self._odds = MatchOdds(self._session, self._id)
        self._sides = box("stack")
        with card():
            with box("line wrap"):
                text("History", "grow", "h2")
                self._member = choice("Of", {}, on_change=self._show_history).classes("filter")
            self._history = box("stack")
        await poll(2, self._refresh)

    def _dialogs(self) -> OverrideDialogs:
        saved = self._refresh_overrides
        return OverrideDialogs(self._session, self._root, self._match, self._zone, saved)

    async def _refresh(self) -> None:
        self._match = match = await self._session.get(path("api", "matches", self._id))
        self._board.show(match)
        self._stale.text = bool(match.get("is_stale")) * (
            "No provider has delivered this match for much longer than usual. It may have moved on."
        )
        self._show_tables(match)
        await self._odds.refresh()
        record = await self._session.get(path("api", "golden", kind_of(self._feed_type), self._id))
        if record != self._record:
            has_new_members = record["members"] != self._record.get("members")
            self._record = record
            with self._sides.clear():
                draw_side_by_side(record)
            if has_new_members:
                members = enumerate(record["members"])
                options = {at: m["provider"] for at, m in members if not m["has_only_odds"]}
                self._member.set_options(options)
                self._member.value = None
                self._member.value = next(iter(options), None)
        if self._timeline:
            await self._timeline.refresh()

    def _show_tables(self, match: JsonObject) -> None:
        tables = tables_of(match)
        for gone in self._grids.keys() - tables.keys():
            self._grids.pop(gone)[0].delete()
        for position, (title, (header, rows)) in enumerate(tables.items()):
            if title not in self._grids:
                with self._tables, card(title) as area:
                    self._grids[title] = area, Grid(title, header).classes("scroll")
                area.move(target_index=position)
            grid = self._grids[title][1]
            grid.props["header"] = header
            grid.show(rows)

    async def _show_history(self) -> None:
        if self._member.value is None:
            return
        member = self._record["members"][self._member.value]
        provider, key = member["provider"], [member["provider_id"]]
        with self._history.clear():
            self._timeline = RecordTimeline(self._session, self._root, provider, key, self._zone)
            to = path("live", self._feed_type, provider, key=key)
            link(f"The whole record from {provider}", to)
        await self._timeline.refresh()
