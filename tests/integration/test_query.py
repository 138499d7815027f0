"""The query API and the golden event stream, as an app uses them."""

import asyncio
import json
from contextlib import aclosing
from datetime import UTC, datetime

import pytest
from jsonschema import Draft202012Validator

from benchmarks.identity.made_up import as_they_are
from matchwire.feedtypes import built_in_feed_types
from matchwire.postgres import database
from matchwire.service.settings import Settings
from matchwire_api.query import entities
from matchwire_api.query.parameters import ListQuery
from matchwire_api.query.snapshot import golden_snapshot
from tests.conciliation import caught_up, match, providers
from tests.events import events
from tests.system import unique, user_of

LEAGUE = {"competition_id": "QL", "competition_name": "Quarry League", "season": 2041}


def goal(number, minute, team, player, **fields):
    event = {"event_id": str(number), "type": "goal", "minute": minute, "team_id": team}
    return event | {"player_id": player, "player_name": player, **fields}


async def push(user, provider, *documents, feed_type="match"):
    outcome = await user.push(provider, list(documents), feed_type)
    assert outcome["status"] == "applied", outcome
    await caught_up(user)


async def read(user, path, **query):
    answer = await user.api.get(f"/api/{path}", params=query)
    assert answer.status_code == 200, answer.text
    return answer.json()


async def pairs(user, **query):
    found = (await read(user, "matches", **query))["items"]
    return [each["home_team_name"][0] + each["away_team_name"][0] for each in found]


async def id_of(user, path, provider, provider_id):
    [found] = (await read(user, path, provider=provider, provider_id=provider_id))["items"]
    return found["match_id" if path == "matches" else "id"]


@pytest.fixture(scope="module")
def league(golden_system):
    """Five matches from one provider, and two of them from another, which spells teams its way."""

    async def load():
        async with user_of(golden_system) as user:
            first, second = await providers(user)
            await push(
                user,
                first,
                match("Wexmoor United", "Xantré", "2041-08-10T14:00", "1", (2, 0), **LEAGUE),
                match("Yarrowby", "Zennor", "2041-08-10T23:30", "2", (0, 0), **LEAGUE),
                match("Zennor", "Wexmoor United", "2041-08-17", "3", **LEAGUE),
                match("Xantré", "Yarrowby", "2041-08-24T14:00", "4", **LEAGUE),
                match("Wexmoor United", "Yarrowby", "2042-08-09T14:00", "5", **LEAGUE)
                | {"season": 2042},
            )
            await push(
                user,
                second,
                match("Wexmoor Utd", "Xantré Rovers", "2041-08-10T14:00", "a", (2, 0), **LEAGUE),
                match("Xantré Rovers", "Yarrowby", "2041-08-24T14:00", "b", **LEAGUE),
            )
            return first, second

    return asyncio.run(load())


async def test_matches_are_found_by_day_status_team_season_and_words(gold, league):
    team = await id_of(gold, "teams", league[0], "Wexmoor United")
    own = {"competition": await id_of(gold, "competitions", league[0], "QL")}

    assert await pairs(gold, **own) == ["WX", "YZ", "ZW", "XY", "WY"]
    assert await pairs(gold, **own, season=2042) == ["WY"]
    assert await pairs(gold, **own, status="finished", order="desc") == ["YZ", "WX"]
    assert await pairs(gold, team=team) == ["WX", "ZW", "WY"]
    assert await pairs(gold, date="2041-08-10") == ["WX", "YZ"]
    assert await pairs(gold, date="2041-08-11", time_zone="Europe/Berlin") == ["YZ"]
    assert await pairs(gold, date="2041-08-17", time_zone="America/Los_Angeles") == ["ZW"]
    assert await pairs(gold, **{"from": "2041-08-10T15:00:00Z", "to": "2041-08-24"}) == [
        "YZ",
        "ZW",
        "XY",
    ]
    for words in ("xantre wexmoor", "Wexmoor Utd vs. XANTRÉ", "rovers wexm united quarry"):
        assert await pairs(gold, q=words) == ["WX"]
    assert await pairs(gold, q="wexmoor nowhere") == await pairs(gold, q="%'\\") == []
    assert await id_of(gold, "matches", league[0], "1") == await id_of(
        gold, "matches", league[1].upper(), "a"
    )


@pytest.mark.parametrize("order", ["asc", "desc"])
async def test_pages_hold_each_match_once(gold, league, order):
    whole = await read(gold, "matches", q="quarry", order=order)
    paged, cursor = [], {}
    for _ in range(3):
        page = await read(gold, "matches", q="quarry", order=order, limit=2, **cursor)
        paged, cursor = paged + page["items"], {"cursor": page["next"]}
    assert (len(paged), paged, page["next"]) == (5, whole["items"], None)


async def test_a_wrong_request_is_told_why(gold, league):
    for url, status, said in (
        ("matches?teem=1", 422, '"team"'),
        ("data/match?golden=true", 422, '"golden"'),
        ("golden/match?where=status=live", 422, '"where"'),
        ("status?verbose=1", 422, "takes none"),
        ("matches?status=finnished", 422, '"finished"'),
        ("matches?feed_type=odds", 422, "no golden matches"),
        ("matches?from=16.08.2025", 422, "2025-08-16"),
        ("matches?to=2025-08-16T15:00:00", 422, "zone"),
        ("matches?time_zone=Mars", 422, "time_zone"),
        ("matches?cursor=17", 422, "cursor"),
        ("matches?provider_id=1", 422, "together"),
        ("matches/none", 404, "provider_id"),
        ("matches/1?as_of=2001-01-01T00:00:00Z", 404, "history starts"),
        ("stream/match?team=1&provider=acme", 422, "golden"),
        (f"stream/match?position={'9' * 19}", 409, "read again"),
    ):
        answer = await gold.api.get(f"/api/{url}")
        assert (url, answer.status_code, said in answer.json()["detail"]) == (url, status, True)


async def test_teams_and_standings(gold, league):
    first, second = league
    [team] = (await read(gold, "teams", q="rovers xantre"))["items"]
    assert [(each["provider"], each["name"]) for each in team["providers"]] == [
        (first, "Xantré"),
        (second, "Xantré Rovers"),
    ]
    assert team["name"] == "Xantré Rovers"
    assert team.items() <= (await read(gold, f"teams/{team['id']}")).items()
    everyone, page = (
        (await read(gold, "teams", limit=1000))["items"],
        await read(gold, "teams", limit=2),
    )
    assert (await read(gold, "teams", limit=2, cursor=page["next"]))["items"] == everyone[2:4]

    await gold.publish(first, as_they_are(built_in_feed_types()["competition"]), "competition")
    table = [
        {"team_id": name, "team_name": name, "position": place}
        for name, place in (("Wexmoor United", 2), ("Xantré", 1))
    ]
    season = {"competition_id": "QL", "name": "Quarry League", "standings": table}
    seasons = season | {"season": 2041}, season | {"season": 2040, "standings": table[:1]}
    await push(gold, first, *seasons, feed_type="competition")
    url = f"competitions/{await id_of(gold, 'competitions', first, 'QL')}/standings"
    latest = await read(gold, url)
    assert (latest["season"], latest["standings"][0]["team_id"]) == (2041, team["id"])
    assert len((await read(gold, url, season=2040))["standings"]) == 1
    assert (await gold.api.get(f"/api/{url}?season=1999")).status_code == 404


async def test_a_word_that_many_names_have_finds_the_same(gold, league, monkeypatch):
    monkeypatch.setattr(entities, "_MAX_NAMES", 1)
    async with (
        database.pool(Settings(database_url=gold.stack.env["MATCHWIRE_DATABASE_URL"]), 1) as pool,
        golden_snapshot(pool) as snapshot,
    ):
        for words, count in (("xantre", 1), ("wexmoor utd", 1), ("xantre wexmoor", 0), ("?", 0)):
            found = (await entities.listed(snapshot, "team", ListQuery(q=words)))["items"]
            assert (len(found), found) == (count, (await read(gold, "teams", q=words))["items"])


async def test_a_match_whole_now_and_as_it_stood(gold):
    [provider] = await providers(gold, 1)
    await gold.publish(provider, as_they_are(built_in_feed_types()["odds"]), "odds")
    live = match("Umber", "Vellan", "2043-03-02T15:00", "1", (0, 0), status="live")
    goals = [goal(1, 45, "Umber", "Oake", extra_minute=2), goal(2, 9, "Umber", "Pell")]
    price = {"bookmaker": "b", "market": "1x2", "outcome": "home", "price": 1.95}
    odds = {name: live[name] for name in ("match_id", "home_team_name", "away_team_name")}
    before_all = datetime.now(UTC).isoformat()
    await push(gold, provider, live | {"home_score": 2, "events": goals})
    await push(gold, provider, odds | {"prices": [price]}, feed_type="odds")
    url = f"matches/{await id_of(gold, 'matches', provider, '1')}"
    first, then = await gold.api.get(f"/api/{url}"), datetime.now(UTC).isoformat()
    assert [event["player_name"] for event in first.json()["events"]] == ["Pell", "Oake"]
    assert first.json()["is_stale"] is False
    assert first.json()["odds"]["prices"][0]["price"] == 1.95
    document = (await gold.api.get("/openapi.json")).json()
    described = {"$ref": "#/components/schemas/MatchDetail", "components": document["components"]}
    Draft202012Validator(described).validate(first.json())
    assert not Draft202012Validator(described).is_valid(first.json() | {"home_score": "2"})

    known = {"If-None-Match": first.headers["ETag"]}
    await push(gold, provider, match("Tarn", "Selby", "2043-03-03T15:00"))
    assert (await gold.api.get(f"/api/{url}", headers=known)).status_code == 304
    later = [goals[1], goal(3, 70, "Vellan", "Quill")]
    await push(gold, provider, live | {"home_score": 1, "away_score": 1, "events": later})
    await push(gold, provider, odds | {"prices": [price | {"price": 3}]}, feed_type="odds")
    now = (await gold.api.get(f"/api/{url}", headers=known)).json()
    assert [event["player_name"] for event in now["events"]] == ["Pell", "Quill"]
    assert await read(gold, url, as_of=then) == first.json()
    assert (await gold.api.get(f"/api/{url}", params={"as_of": before_all})).status_code == 404


async def test_a_retired_id_leads_to_its_survivor(gold):
    first, second = await providers(gold)
    await push(gold, first, match("Garrick", "Holm", "2044-03-02T15:00", "1"))
    await push(gold, second, match("Ister", "Jura", "2044-05-02T15:00", "1"))
    for path, kind, names in (("teams", "team", ("Garrick", "Ister")), ("matches", "match", "11")):
        ids = [await id_of(gold, path, *each) for each in zip((first, second), names, strict=True)]
        await gold.call("POST", f"/api/golden/{kind}/{ids[0]}/merge", other=ids[1])
        await caught_up(gold)
        assert await read(gold, f"{path}/{ids[1]}") == await read(gold, f"{path}/{ids[0]}")
        if kind == "team":
            assert len(await pairs(gold, team=ids[1])) == 2


async def test_a_stream_goes_on_from_any_read_with_no_gap_and_no_repeat(gold):
    [provider] = await providers(gold, 1)
    own = {"status": "live", "competition_id": unique("c"), "competition_name": "Loam Cup"}
    live = match("Kelder", "Lorne", "2045-03-02T15:00", "1", (0, 0), **own)
    other = match("Marl", "Norrow", "2045-03-02T15:00", "2", (0, 0), **own)
    await push(gold, provider, live | {"minute": 0}, other)
    match_id = await id_of(gold, "matches", provider, "1")

    # These reads race the pipeline, so some come before their changes reach the topic.
    reads = {}
    for minute in range(1, 9):
        await gold.send(provider, [live | {"minute": minute}, other | {"minute": minute}])
        while (found := await read(gold, f"matches/{match_id}"))["minute"] < minute:
            reads[found["minute"]] = found
    card = goal(1, 8, "Lorne", "Reed", type="yellow_card")
    await push(gold, provider, other | {"events": [card | {"team_id": "Marl"}], "minute": 8})
    await push(gold, provider, live | {"events": [card], "minute": 8})

    async def changes(last_id=None, count=None, **query):
        seen = []
        async with aclosing(events(gold.api, last_id, **query)) as stream:
            async for event in stream:
                if event["event"] == "change":
                    after = json.loads(event["data"])["after"]
                    seen.append(after.get("type") or after["minute"])
                    assert after["match_id"] == match_id
                    if len(seen) == count or "type" in after:
                        return seen, event["id"]

    assert len(reads) > 1
    for minute, found in (min(reads.items()), max(reads.items())):
        expected = [*range(minute + 1, 9), "yellow_card"]
        for wanted in ({"match": match_id}, {"team": found["away_team_id"]}):
            start, last_id = await changes(count=1, position=found["position"], **wanted)
            assert start + (await changes(last_id, **wanted))[0] == expected
    both = {"competition": found["competition_id"], "match": match_id}
    assert (await changes(found["position"], **both))[0] == expected
