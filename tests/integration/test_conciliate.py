"""Conciliation on the whole pipeline, as users meet it."""

import json
import os
import signal
from collections import defaultdict

import pytest

from tests.conciliation import (
    cancel_timers,
    caught_up,
    check_the_league,
    command,
    let_time_pass,
    load_the_league,
    match,
    providers,
    tuples,
)
from tests.corpus import corpus
from tests.system import eventually


async def golden_ids(user, kind, search):
    return [
        each["golden_id"]
        for each in (await user.get(f"/api/golden/{kind}?search={search}"))["items"]
    ]


async def golden_changes(user):
    """Without the tombstones of other tests' erasures."""
    return [each for each in await user.records(f"{user.prefix}.golden.match") if each.value]


async def test_the_premier_league_from_three_providers_and_its_odds(gold):
    await load_the_league(gold, ["openfootball", "api-football", "football-data-co-uk"])
    await check_the_league(gold)
    for file in sorted(corpus("the-odds-api/epl_2024-08_series").iterdir()):
        if not file.name.startswith("02"):
            await gold.push("the-odds-api", file.read_bytes(), "odds")
    await caught_up(gold)
    attached = """SELECT count(DISTINCT match_id), bool_and(round = '1') FROM golden.odds
        JOIN warehouse.fact_match USING (match_id) JOIN warehouse.fact_price USING (match_id)
        WHERE match_id IN (SELECT golden_id FROM golden.xref WHERE provider = 'the-odds-api')"""
    assert await tuples(gold.db, attached) == [(10, True)]
    assert await gold.review("the-odds-api") == []


async def test_the_world_cup_from_two_providers(gold):
    await gold.push("statsbomb", corpus("statsbomb/wc2018_matches.json").read_bytes())
    await gold.push("openfootball", corpus("openfootball/wc2018.json").read_bytes())
    await caught_up(gold)
    counts = """
        SELECT count(DISTINCT match_id), count(DISTINCT team), count(DISTINCT (team, provider))
        FROM golden.match, unnest(ARRAY[home_team_id, away_team_id]) team
        JOIN golden.xref ON golden_id = team WHERE season = 2018"""
    assert await tuples(gold.db, counts) == [(64, 32, 64)]
    assert await gold.review("statsbomb") == []


async def test_a_changed_score_is_one_golden_change_and_one_fact_row(gold):
    first, second = await providers(gold)
    goal = {"event_id": "1", "type": "goal", "minute": 9, "team_id": "Alder", "player_name": "Keel"}
    live = match("Alder", "Bramwick", score=(1, 0), status="live", events=[goal])
    await gold.push(first, [live, match("Corve", "Dunmere")])
    await gold.push(second, [match("Alder FC", "Bramwick Town", venue_name="Quay Park")])
    await caught_up(gold)
    await cancel_timers(gold)
    facts = """SELECT match_id, xmin::text FROM warehouse.fact_match
        UNION ALL SELECT match_id, xmin::text FROM warehouse.fact_event"""
    before, topic = set(await tuples(gold.db, facts)), f"{gold.prefix}.golden.match"
    known = {(each.partition, each.offset) for each in await gold.records(topic)}
    await gold.push(first, [live | {"away_score": 1}])
    await caught_up(gold)

    [golden_id] = await golden_ids(gold, "match", "Bramwick")
    assert [row[0] for row in set(await tuples(gold.db, facts)) - before] == [golden_id]
    [record] = [r for r in await gold.records(topic) if (r.partition, r.offset) not in known]
    change = json.loads(record.value)
    assert json.loads(record.key) == {
        "provider": "golden",
        "table": "match",
        "key": {"match_id": golden_id},
    }
    assert (change["op"], change["changed"]) == ("u", ["away_score"])
    assert (change["before"]["away_score"], change["after"]["away_score"]) == (0, 1)
    sources = change["source"]["providers"]
    assert (sources["away_score"], sources["venue_name"]) == (first, second)


async def test_a_person_compares_prioritises_splits_and_merges(gold):
    first, second = await providers(gold)
    await gold.push(first, [match("Elstow", "Farrow", id="1", attendance=100)])
    await gold.push(second, [match("Elstow Athletic", "Farrow", id="2", attendance=200)])
    await caught_up(gold)
    [original] = await golden_ids(gold, "match", "Elstow")

    async def attendance(golden_id):
        await caught_up(gold)
        fields = (await gold.get(f"/api/golden/match/{golden_id}"))["fields"]
        [field] = (field for field in fields if field["name"] == "attendance")
        return field["value"], field["provider"], field["values"]

    assert await attendance(original) == (100, first, [100, 200])
    url = "/api/feed-types/match/priority-rules"
    revision = (await gold.get(url))["revision"]
    for rules, reason in (
        ({"priority": ["nobody"]}, 'no provider "nobody"'),
        ({"fields": {"home_score": {}}}, 'name "score"'),
        ({"fields": {"atendance": {}}}, 'did you mean "attendance"'),
    ):
        refused = await gold.api.put(url, json={"revision": revision, "rules": rules})
        assert (refused.status_code, reason in refused.json()["detail"]) == (422, True)
    rules = {"fields": {"attendance": {"priority": [second]}}}
    await gold.call("PUT", url, revision=revision, rules=rules)
    assert (await gold.api.put(url, json={"revision": revision, "rules": {}})).status_code == 409
    assert await attendance(original) == (200, second, [100, 200])

    assert (await command(gold, "golden", "split", "match", original, second)).exit_code == 0
    [new] = set(await golden_ids(gold, "match", "Elstow")) - {original}
    assert await attendance(original) == (100, first, [100])
    assert await attendance(new) == (200, second, [200])
    alone = await command(gold, "golden", "split", "match", new, second)
    assert (alone.exit_code, "must stay" in alone.output) == (2, True)

    assert (await command(gold, "golden", "merge", "match", new, original)).exit_code == 0
    assert await attendance(original) == (200, second, [100, 200])
    shown = await command(gold, "golden", "show", "match", original)
    assert f"{original} has been merged into {new}" in shown.output
    kept = "SELECT match_id FROM warehouse.fact_match WHERE match_id = ANY($1)"
    assert await tuples(gold.db, kept, [original, new]) == [(new,)]


async def test_a_doubtful_link_is_settled_in_review(gold):
    first, second = await providers(gold)
    await gold.push(first, [match("Garth", "Holm Rovers")])
    await gold.push(second, [match("Garth", "The Herons")])
    await caught_up(gold)
    [item] = await gold.review(second)
    assert [each["name"] for each in item["evidence"]["candidates"]] == [
        "Holm Rovers",
        "The Herons",
    ]
    await gold.call("POST", f"/api/review/{item['id']}/accept")
    await caught_up(gold)
    assert len(await golden_ids(gold, "match", "Garth")) == 1


async def test_the_topic_has_each_change_once_though_the_service_is_killed(gold):
    [provider] = await providers(gold, 1)
    service = gold.stack.services["conciliate"]
    games = [match("Inver", "Jessop", f"2031-01-{day:02}") for day in range(1, 29)]
    for minute in range(12):
        await gold.push(provider, [game | {"minute": minute} for game in games])
        if minute == 6:
            os.kill(killed := service.pid, signal.SIGKILL)

    async def restarted():
        return service.pid not in (None, killed)

    await eventually(restarted)
    await caught_up(gold)
    versions, latest = defaultdict(lambda: None), {}
    for record in await golden_changes(gold):
        change = json.loads(record.value)
        assert change["source"]["previous_version"] == versions[record.key]
        versions[record.key] = change["after"] and change["source"]["version"]
        if change["source"]["table"] == "match":
            latest[json.loads(record.key)["key"]["match_id"]] = change["after"]
    stored = await tuples(gold.db, "SELECT match_id, minute FROM golden.match")
    assert {key: row["minute"] for key, row in latest.items() if row} == dict(stored)
    assert [minute for _, minute in stored].count(11) == len(games)


@pytest.mark.parametrize(("home", "others"), [("Kirkby", 0), ("Kelsale", 60)])
async def test_a_silent_match_goes_stale_and_a_repeated_snapshot_ends_that(gold, home, others):
    [provider] = await providers(gold, 1)
    games = [match(home, f"{home} Rivals", score=(1, 0), status="live")]
    games += [match("Orm", "Pask", f"{2040 + year}-03-02T15:00") for year in range(others)]
    await gold.push(provider, games)
    await caught_up(gold)
    [golden_id] = await golden_ids(gold, "match", home)

    async def becomes(is_stale):
        query = "SELECT is_stale = $2 FROM golden.match WHERE match_id = $1"
        await eventually(lambda: gold.db.fetchval(query, golden_id, is_stale))

    async def repeat():
        assert (await gold.push(provider, games))["status"] == "unchanged"

    await repeat()
    await let_time_pass(gold.db, 600)
    await becomes(True)
    await repeat()
    await becomes(False)
    await repeat()
    await caught_up(gold)
    changes = [json.loads(record.value) for record in await golden_changes(gold)]
    created, *updates = (
        each for each in changes if each["after"] and each["after"]["match_id"] == golden_id
    )
    assert created["after"]["is_stale"] is False
    assert [(each["changed"], each["after"]["is_stale"]) for each in updates] == [
        (["is_stale"], True),
        (["is_stale"], False),
    ]


async def test_an_editor_corrects_a_scorer_by_the_api_and_the_command_line(gold):
    [provider] = await providers(gold, 1)
    events = [
        {"event_id": "1", "type": "goal", "minute": 9, "team_id": "Norham", "player_name": "Keel"}
    ]
    await gold.push(
        provider, [match("Norham", "Oxney", score=(1, 0), status="live", events=events)]
    )
    await caught_up(gold)
    [match_id] = await golden_ids(gold, "match", "Norham")

    async def shown():
        await caught_up(gold)
        return await gold.get(f"/api/matches/{match_id}")

    async def run(*arguments):
        result = await command(gold, *arguments)
        assert result.exit_code == 0, result.output
        return result.output

    event_id = (await shown())["events"][0]["event_id"]
    assert event_id in await run("overrides", "items", match_id)
    body = {"match_id": match_id, "field": "events.player_name", "item": event_id, "reason": "TV"}
    made = await gold.call("POST", "/api/overrides", **body, value="Lund")
    assert (await shown())["events"][0]["player_name"] == "Lund"
    changes = [json.loads(record.value) for record in await golden_changes(gold)]
    [source] = [c["source"] for c in changes if (c["after"] or {}).get("player_name") == "Lund"]
    assert (source["cause"], source["user"]) == ("override", made["created_by"])

    why = ("--reason", "The club's site")
    await run("overrides", "set", match_id, "attendance", "4100", *why)
    await run("overrides", "add", match_id, "events", "type=red_card", "minute=70", *why)
    await run("overrides", "hide", match_id, "events", event_id, *why)
    await run("golden", "name", "team", (await shown())["home_team_id"], "The Herons")
    now = await shown()
    assert (now["attendance"], now["home_team_name"]) == (4100, "The Herons")
    assert [event["type"] for event in now["events"]] == ["red_card"]
    assert (await run("overrides", "list", match_id)).count("active") == 4
    names = {each["golden_id"]: each["name"] for each in await gold.get("/api/display-names")}
    assert names[now["home_team_id"]] == "The Herons"

    await run("golden", "name", "team", now["home_team_id"], "--reset")
    for each in (await gold.get(f"/api/overrides?match_id={match_id}"))["items"]:
        await run("overrides", "end", each["id"])
    now = await shown()
    assert (now["attendance"], now["home_team_name"]) == (None, "Norham")
    assert [(e["event_id"], e["player_name"]) for e in now["events"]] == [(event_id, "Keel")]
    assert (await gold.api.delete(f"/api/overrides/{made['id']}")).status_code == 409
