"""The queries and the streams."""

import os
from collections.abc import Sequence
from datetime import date as Day
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self, TypedDict, TypeVar, Unpack
from urllib.parse import quote

import httpx

from matchwire_client.changes import ChangeRecord
from matchwire_client.errors import raise_for_status
from matchwire_client.models import (
    ClientModel,
    Entity,
    JsonObject,
    Match,
    Notification,
    StandingsTable,
    WholeMatch,
    parse_json,
)
from matchwire_client.stream import ResumableStream, read_notifications, read_transactions

ModelT = TypeVar("ModelT", bound=ClientModel)
OneOrMore = str | Sequence[str]

_PAGE_SIZE = 1000


class ResultList(list[ModelT]):
    position: str
    """Start a stream here to miss no later change."""


class SearchFilters(TypedDict, total=False):
    q: str
    provider: str
    provider_id: str
    limit: int
    """All by default."""


class MatchFilters(SearchFilters, total=False):
    date: Day | str
    start: Day | str
    """The earliest kick-off: a day, "today", or a time with its zone."""
    end: Day | str
    time_zone: str
    status: OneOrMore
    season: int
    feed_type: OneOrMore
    team: OneOrMore
    competition: OneOrMore
    order: Literal["asc", "desc"]


class MatchwireClient:
    """A query is tried once. It raises ApiError if refused, and httpx's errors with no answer."""

    def __init__(self, url: str | None = None, key: str | None = None, **options: Any) -> None:
        """Defaults to MATCHWIRE_API_URL and MATCHWIRE_API_KEY. `options` go to httpx's client."""
        url, key = _setting(url, "url"), _setting(key, "key")
        if not url.lower().startswith(("http://", "https://")):
            raise ValueError(f'the url must start with http:// or https://, got "{url}"')
        self._http = httpx.AsyncClient(base_url=url, **{"timeout": 30, **options})
        self._http.headers["Authorization"] = f"Bearer {key.strip()}"

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._http.aclose()

    async def get(self, *path: str, **parameters: Any) -> JsonObject:
        """Any JSON object under /api, by the parts of its path."""
        answer = await self._http.get(_url(*path), params=_stated(parameters))
        await raise_for_status(answer)
        return parse_json(answer.content)

    async def matches(self, **filters: Unpack[MatchFilters]) -> ResultList[Match]:
        """By kick-off. All filters must hold, and a list means any of its values."""
        names = {"start": "from", "end": "to"}
        return await self._list("matches", Match, {names.get(n, n): v for n, v in filters.items()})

    async def match(self, match_id: str, *, as_of: datetime | None = None) -> WholeMatch:
        """One consistent read. A retired id gives its survivor."""
        return WholeMatch.model_validate(await self.get("matches", match_id, as_of=as_of))

    async def teams(self, **filters: Unpack[SearchFilters]) -> ResultList[Entity]:
        return await self._list("teams", Entity, dict(filters))

    async def players(self, **filters: Unpack[SearchFilters]) -> ResultList[Entity]:
        return await self._list("players", Entity, dict(filters))

    async def competitions(self, **filters: Unpack[SearchFilters]) -> ResultList[Entity]:
        return await self._list("competitions", Entity, dict(filters))

    async def team(self, team_id: str) -> Entity:
        return Entity.model_validate(await self.get("teams", team_id))

    async def player(self, player_id: str) -> Entity:
        return Entity.model_validate(await self.get("players", player_id))

    async def competition(self, competition_id: str) -> Entity:
        return Entity.model_validate(await self.get("competitions", competition_id))

    async def standings(self, competition_id: str, *, season: int | None = None) -> StandingsTable:
        """The latest season's by default."""
        found = await self.get("competitions", competition_id, "standings", season=season)
        return StandingsTable.model_validate(found)

    def notifications(
        self,
        feed_type: str = "match",
        *,
        types: OneOrMore = (),
        from_start: bool = False,
        last_event_id: str | None = None,
        checkpoint: Path | str | None = None,
    ) -> ResumableStream[Notification]:
        """Starts after `last_event_id` or the file `checkpoint`; without them, now."""
        url, query = _url("notifications", feed_type), {"type": types, "from_start": from_start}
        return ResumableStream(
            self._http, url, _stated(query), read_notifications, last_event_id, checkpoint
        )

    def transactions(
        self,
        feed_type: str = "match",
        *,
        position: str | None = None,
        match: OneOrMore = (),
        team: OneOrMore = (),
        competition: OneOrMore = (),
        from_start: bool = False,
        last_event_id: str | None = None,
        checkpoint: Path | str | None = None,
    ) -> ResumableStream[list[ChangeRecord]]:
        """Whole golden transactions. Starts as `notifications` does, or at a read's `position`."""
        query: JsonObject = {"match": match, "team": team, "competition": competition}
        query |= {"golden": True, "position": position, "from_start": from_start}
        url = _url("stream", feed_type)
        return ResumableStream(
            self._http, url, _stated(query), read_transactions, last_event_id, checkpoint
        )

    async def _list(self, name: str, model: type[ModelT], query: JsonObject) -> ResultList[ModelT]:
        found, limit, cursor = ResultList[ModelT](), query.pop("limit", None), None
        while True:
            size = _PAGE_SIZE if limit is None else min(_PAGE_SIZE, limit - len(found))
            page = await self.get(name, **query, limit=size, cursor=cursor)
            if cursor is None:
                found.position = page["position"]
            found.extend(map(model.model_validate, page["items"]))
            if not (cursor := page["next"]) or len(found) == limit:
                return found


def _setting(given: str | None, name: str) -> str:
    variable = f"MATCHWIRE_API_{name.upper()}"
    if not (value := given or os.environ.get(variable)):
        raise ValueError(f"give MatchwireClient a {name}, or set {variable}")
    return value


def _url(*parts: str) -> str:
    # Dots too, since ".." would leave the path.
    return "/api/" + "/".join(quote(part, safe="").replace(".", "%2E") for part in parts)


def _stated(parameters: JsonObject) -> JsonObject:
    return {
        name: value.isoformat() if isinstance(value, Day) else value
        for name, value in parameters.items()
        if value is not None
    }
