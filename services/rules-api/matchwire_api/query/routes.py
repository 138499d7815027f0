"""The query API. Each answer comes from one snapshot, and has an ETag and a stream position."""

import hashlib
from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Query, Response
from pydantic import AwareDatetime

from matchwire import exact_json
from matchwire.exact_json import JsonObject
from matchwire_api.common.auth import Viewer
from matchwire_api.common.context import Api
from matchwire_api.query import entities, matches, models, odds
from matchwire_api.query.entities import EntityKind
from matchwire_api.query.parameters import ListQuery, MatchQuery, Season
from matchwire_api.query.snapshot import GoldenSnapshot, golden_snapshot

router = APIRouter(
    prefix="/api", tags=["Query"], responses={304: {"description": "It has that ETag still"}}
)


class _Responder:
    def __init__(self, api: Api, if_none_match: str) -> None:
        self._pool = api.pool
        self._known = {tag.strip().removeprefix("W/") for tag in if_none_match.split(",")}

    async def __call__(self, read: Callable[[GoldenSnapshot], Awaitable[JsonObject]]) -> Response:
        async with golden_snapshot(self._pool) as snapshot:
            answer = await read(snapshot)
        # Other matches move the position on. An older one is still right for the same content.
        content = exact_json.dumps(answer | {"position": None})
        tag = f'"{hashlib.blake2b(content, digest_size=16).hexdigest()}"'
        headers = {"ETag": f"W/{tag}", "Cache-Control": "private, no-cache"}
        if self._known & {tag, "*"}:
            return Response(status_code=304, headers=headers)
        return Response(exact_json.dumps(answer), headers=headers, media_type="application/json")


async def _responder(
    api: Api, _: Viewer, if_none_match: Annotated[str, Header(description="An earlier ETag")] = ""
) -> _Responder:
    return _Responder(api, if_none_match)


Respond = Annotated[_Responder, Depends(_responder)]


@router.get("/matches", response_model=models.MatchPage)
async def list_matches(respond: Respond, query: Annotated[MatchQuery, Query()]) -> Response:
    """Golden matches by kick-off, each with its root fields."""
    return await respond(lambda snapshot: matches.listed(snapshot, query))


@router.get("/matches/{match_id}", response_model=models.MatchDetail)
async def read_match(
    respond: Respond,
    match_id: str,
    as_of: Annotated[AwareDatetime | None, Query(description="As it stood then")] = None,
) -> Response:
    """One golden match with its collections and odds. A retired id gives its survivor."""
    return await respond(lambda snapshot: matches.get(snapshot, match_id, as_of))


@router.get("/matches/{match_id}/odds", response_model=models.MatchMarkets)
async def read_odds(respond: Respond, match_id: str) -> Response:
    """A golden match's prices by market and outcome, with the best and their movement."""
    return await respond(lambda snapshot: odds.of_match(snapshot, match_id))


@router.get("/competitions/{golden_id}/standings", response_model=models.Standings)
async def read_standings(
    respond: Respond,
    golden_id: str,
    season: Annotated[Season | None, Query(description="The latest by default")] = None,
) -> Response:
    return await respond(lambda snapshot: entities.standings(snapshot, golden_id, season))


def _add_entity_routes(kind: EntityKind) -> None:
    @router.get(f"/{kind}s", response_model=models.EntityPage, name=f"list_{kind}s")
    async def list_entities(respond: Respond, query: Annotated[ListQuery, Query()]) -> Response:
        """Each with its providers' ids and names."""
        return await respond(lambda snapshot: entities.listed(snapshot, kind, query))

    @router.get(f"/{kind}s/{{golden_id}}", response_model=models.EntityDetail, name=f"read_{kind}")
    async def read_entity(respond: Respond, golden_id: str) -> Response:
        """A retired id gives its survivor."""
        return await respond(lambda snapshot: entities.get(snapshot, kind, golden_id))


_add_entity_routes("team")
_add_entity_routes("player")
_add_entity_routes("competition")
