"""Live: the golden matches in play, then a day's by competition, with search and filters."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

from nicegui import ui

from matchwire.exact_json import JsonObject
from matchwire.feedtypes import FeedType, built_in_feed_types, root_table
from matchwire.golden.matches import has_matches
from matchwire_api.studio.addresses import BASE, path
from matchwire_api.studio.frame import page, with_viewers_zone
from matchwire_api.studio.paged_list import PagedList
from matchwire_api.studio.scoreboard import IN_PLAY, ScoreboardGroups, day_words
from matchwire_api.studio.session import Session
from matchwire_api.studio.widgets import (
    box,
    button,
    card,
    choice,
    empty,
    field,
    heading,
    link,
    poll,
    text,
    toast,
)

_URL = "/api/matches"
_PAGE_SIZE, _LONGEST_SEARCH = 60, 400


@page("/live", "Live", icon="sports_soccer", order=10)
async def match_centre(
    session: Session, day: str = "", q: str = "", provider: str = "", sport: str = ""
) -> None:
    feeds = await session.get("/api/feeds")
    names = sorted({provider, *(feed["provider"] for feed in feeds if feed["version"])} - {""})
    kinds = [one for one in await session.get("/api/feed-types") if one["partitions"]]
    roots = (root_table(FeedType.model_validate(one["definition"])) for one in kinds)
    sports = [root.name for root in roots if has_matches(root)]
    with heading("Live", "One match from all its providers, as the news arrives."):
        link("Providers' records", path("live", "match"), "button")
    with_viewers_zone(
        lambda zone: _MatchCentre(session, zone, sports).build(day, q, provider, names, sport)
    )


class _MatchCentre:
    def __init__(self, session: Session, zone: ZoneInfo, sports: list[str]) -> None:
        self._session, self._zone, self._sports = session, zone, sports
        self._playing, self._others = (PagedList(session, _PAGE_SIZE, "cursor") for _ in range(2))
        self._lock = asyncio.Lock()

    async def build(
        self, day: str, words: str, provider: str, providers: list[str], sport: str
    ) -> None:
        with box("line wrap filters"):
            with box("line") as self._days:
                button("Earlier matches", partial(self._step, -1), icon="chevron_left", kind="bare")
                self._day_field = field("Day", day or self._today()).props("type=date debounce=300")
                button("Later matches", partial(self._step, 1), icon="chevron_right", kind="bare")
                button("Today", lambda: self._day_field.set_value(self._today()))
            self._search = field("Team or competition", words).classes("grow")
            self._search.props(f"debounce=300 clearable maxlength={_LONGEST_SEARCH}")
            self._provider = choice("Provider", {"": "All"} | {n: n for n in providers}, provider)
            sports = {"": "All"} | {name: _sport_words(name) for name in self._sports}
            self._sport = choice("Sport", sports, sport if sport in sports else "").classes(
                "filter"
            )
            self._sport.set_visibility(len(self._sports) > 1)
        for control in (
            self._day_field,
            self._search,
            self._provider.classes("filter"),
            self._sport,
        ):
            control.on_value_change(self._filters_changed)
        with box("stack") as self._playing_area:
            self._playing_title = text("", "section-title", "h2")
            self._playing_boards = ScoreboardGroups(self._zone)
            self._playing.more_button(self._refresh, "Show more in play")
        self._title = text("", "section-title", "h2")
        self._boards = ScoreboardGroups(self._zone)
        self._others.more_button(self._refresh)
        advice = "Try another day, other words, or all providers."
        with card() as self._nothing, empty("search_off", "No matches here", advice):
            button("Go to the nearest day with matches", self._go_to_nearest)
        await poll(2, self._refresh)

    def _today(self) -> str:
        return datetime.now(self._zone).date().isoformat()

    @property
    def _day(self) -> date:
        with suppress(ValueError):
            return date.fromisoformat(self._day_field.value or "")
        return date.fromisoformat(self._today())

    @property
    def _filters(self) -> dict[str, str | None]:
        words = (self._search.value or "").strip()
        return {"q": words or None, "provider": self._provider.value or None}

    @property
    def _feed_types(self) -> list[str]:
        return [self._sport.value] if self._sport.value else self._sports

    async def _filters_changed(self) -> None:
        day = None if self._day.isoformat() == self._today() else self._day
        ui.navigate.history.replace(
            BASE + path("live", day=day, sport=self._sport.value or None, **self._filters)
        )
        self._playing.reset()
        self._others.reset()
        await self._refresh()

    async def _refresh(self) -> None:
        async with self._lock:
            filters, day = {**self._filters, "feed_type": self._feed_types}, self._day
            when = {"order": "desc"} if filters["q"] else {"date": day, "time_zone": self._zone}
            # Today's matches in play would bury those of another day.
            is_now = filters["q"] or day.isoformat() == self._today()
            playing = await self._playing.load(_URL, status=IN_PLAY, **filters) if is_now else []
            others = await self._others.load(_URL, **when, **filters)
            self._nothing.set_visibility(not others)
            others = [match for match in others if not is_now or match["status"] not in IN_PLAY]
            self._days.set_visibility(not filters["q"])
            self._playing_area.set_visibility(bool(playing))
            first = "the first " * self._playing.has_more
            self._playing_title.text = f"Playing now: {first}{len(playing):,}"
            self._playing_boards.show({"": _by_page(playing)})
            if filters["q"]:
                self._title.text = "Found, the latest first"
                self._boards.show({"": _by_page(others)})
            else:
                self._title.text = f"{day_words(day)} · {self._zone.key.replace('_', ' ')} time"
                self._boards.show(_by_competition(others))

    async def _nearest_day(self, direction: int) -> date | None:
        """The next one with a match, before or after the chosen day."""
        if not date.min < self._day < date.max:
            return None
        edge = self._day + timedelta(direction)
        wanted = {"from": edge} if direction > 0 else {"to": edge, "order": "desc"}
        provider = self._filters["provider"]
        found = await self._session.get(
            _URL,
            **wanted,
            provider=provider,
            feed_type=self._feed_types,
            time_zone=self._zone,
            limit=1,
        )
        return next((_day_of(match, self._zone) for match in found["items"]), None)

    async def _step(self, direction: int) -> None:
        if day := await self._nearest_day(direction):
            self._day_field.value = day.isoformat()
        else:
            toast(f"There are no {'later' if direction > 0 else 'earlier'} matches.")

    async def _go_to_nearest(self) -> None:
        days = [day for direction in (-1, 1) if (day := await self._nearest_day(direction))]
        self._search.value = ""
        if days:
            self._day_field.value = min(days, key=lambda day: abs(day - self._day)).isoformat()
        else:
            toast("No other day has golden matches. They appear while conciliate is running.")


def _sport_words(feed_type: str) -> str:
    built_in = built_in_feed_types().get(feed_type)
    name = built_in and built_in.roles and built_in.roles.sport
    return (name or feed_type).replace("_", " ").capitalize()


def _day_of(match: JsonObject, zone: ZoneInfo) -> date:
    """As the API counts it: a match with no time of day is at noon UTC."""
    at = match["kickoff_time"] or f"{match['kickoff_date']}T12:00Z"
    return datetime.fromisoformat(at).astimezone(zone).date()


def _by_page(matches: list[JsonObject]) -> dict[str, JsonObject]:
    return {path("matches", match["match_id"]): match for match in matches}


def _by_competition(matches: list[JsonObject]) -> dict[str, dict[str, JsonObject]]:
    groups = defaultdict(list)
    for match in matches:
        groups[match.get("competition_name") or "Other matches"].append(match)
    return {name: _by_page(groups[name]) for name in sorted(groups)}
