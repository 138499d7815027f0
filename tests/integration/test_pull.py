"""Pull plans on the running system. Providers are mocks."""

import asyncio
import json
import time
from importlib.resources import files

import psutil
import pytest
from aiohttp import web
from lxml import etree
from typer.testing import CliRunner

from matchwire.definitions import load_yaml
from matchwire.packs import pack
from matchwire_cli.main import app
from tests.corpus import corpus
from tests.examples.test_taxi_dispatch import DISPATCH, TRIP, example_in
from tests.made_up import RULES, game
from tests.mock_providers import until
from tests.pulling import ended_runs, polling, put, switch, tidy_mocks
from tests.system import eventually, unique

API_FOOTBALL_KEY, FOOTBALL_DATA_KEY = "key-for-api-football", "key-for-football-data"


@pytest.fixture(autouse=True)
async def mock_provider(mw):
    async with tidy_mocks(mw) as start:
        yield start


@pytest.fixture(scope="module", autouse=True)
def secrets(system):
    """Ingest is started again with them, as an operator would do it."""
    ingest = system.services["ingest"]
    ingest.settings |= {
        "MATCHWIRE_SOURCE_SECRET_API_FOOTBALL": API_FOOTBALL_KEY,
        "MATCHWIRE_SOURCE_SECRET_FOOTBALL_DATA_ORG": FOOTBALL_DATA_KEY,
    }
    first = ingest.pid
    psutil.Process(first).terminate()
    asyncio.run(until(lambda: ingest.pid not in (None, first) and ingest.is_ready()))


async def matchwire(*arguments, env):
    result = await asyncio.to_thread(CliRunner().invoke, app, list(map(str, arguments)), env=env)
    assert result.exit_code == 0, result.output
    return result.stdout


def ready_text(name, kind):
    return files("matchwire.plans.ready").joinpath(name, f"{kind}.yaml").read_text()


async def landed(mw, plan, run):
    steps = (await mw.get(f"/api/plans/{plan}/runs/{run['id']}"))["steps"]
    return [await mw.outcome(step["document_id"]) for step in steps if step["document_id"]]


async def start_ready_plan(mw, name, url, provider, **given):
    """As it ships, but for address and provider, and with seconds for minutes."""
    plan = await mw.call("POST", f"/api/ready-plans/{name}")
    source = await mw.get(f"/api/sources/{name}")
    assert not plan["is_on"]
    assert not source["is_on"]
    source = load_yaml(source["text"].replace("1m", "1s")) | {"url": url, "provider": provider}
    await put(mw, "sources", source, version=1)
    plan = load_yaml(plan["text"].replace("every: 1m", "every: 1s"))
    plan["input"] |= {name: {"default": value} for name, value in given.items()}
    await put(mw, "plans", plan, version=1)


async def test_the_api_football_plan_feeds_postgresql(mw, mock_provider):
    season = corpus("api-football/epl_2024-25_fixtures.json").read_bytes()
    details = corpus("api-football/fixture_1208021.json").read_bytes()
    fixtures = json.loads(season)
    fixtures["response"][0]["fixture"]["status"]["short"] = "2H"

    def refusal(**errors):
        return {"errors": errors, "paging": {"current": 1, "total": 1}, "response": []}

    def page(number):
        part = fixtures["response"][200 * (number - 1) : 200 * number]
        return fixtures | {"paging": {"current": number, "total": 2}, "response": part}

    answers = [refusal(rateLimit="Too many requests"), page(1), page(2), details]

    def answer(request):
        if request.headers.get("x-apisports-key") != API_FOOTBALL_KEY:
            return refusal(token="Missing key")
        if request.path == "/leagues":
            seasons = [{"year": year, "current": year == 2031} for year in (2030, 2031, 2032)]
            return {"errors": [], "response": [{"league": {"id": 39}, "seasons": seasons}]}
        return answers.pop(0) if answers else season

    mock = await mock_provider(answer)
    own = await mw.provider("api-football")
    await start_ready_plan(mw, "api-football", mock.url, own)
    first, last = runs = (await ended_runs(mw, "api-football", 2))[:2]
    listing = "/fixtures?league=39&season=2031"
    assert [path for path in mock.paths() if path != "/leagues?id=39"][:5] == [
        listing,
        listing,
        f"{listing}&page=2",
        "/fixtures?id=1208021",
        listing,
    ]
    assert [(run["status"], run["delivered"], run["is_live"]) for run in runs] == [
        ("complete", 2, True),
        ("complete", 1, False),
    ]
    for run in (first, last):
        assert "held" not in [each["status"] for each in await landed(mw, "api-football", run)]
    matches = {row["match_id"]: row for row in await mw.rows("feed.match", own)}
    opener = matches["1208021"]
    assert len(matches) == 380
    assert (opener["status"], opener["home_score"], opener["away_score"]) == ("finished", 1, 0)
    lineups = await mw.rows("feed.match_lineups", own)
    assert sum(player["is_starter"] for player in lineups) == 22
    assert not await mw.review(own)
    listed = await matchwire("plans", "runs", "api-football", env=mw.stack.env)
    assert listed.count(" complete ") >= 2
    steps = await matchwire("plans", "timeline", "api-football", first["id"], env=mw.stack.env)
    assert "Too many requests" in steps


async def test_the_api_football_plan_explains_a_free_key_and_fetches_corrections(mw, mock_provider):
    fixtures = json.loads(corpus("api-football/epl_2024-25_fixtures.json").read_bytes())
    fixtures["response"] = fixtures["response"][:2]
    for fixture, hours in zip(fixtures["response"], (24.2, 12), strict=True):
        fixture["fixture"]["timestamp"] = int(time.time() - hours * 3600)
    refusal = {"errors": {"plan": "Free plans do not have access to this season"}, "response": []}
    details = corpus("api-football/fixture_1208021.json").read_bytes()
    last_of_the_day = web.Response(body=details, headers={"x-ratelimit-requests-remaining": "0"})
    answers = [refusal, fixtures, last_of_the_day]
    mock, name = await mock_provider(lambda _: answers.pop(0)), unique("free")
    source, plan = (load_yaml(ready_text("api-football", kind)) for kind in ("source", "plan"))
    own = {"name": name, "url": mock.url, "provider": await mw.provider("api-football")}
    await put(mw, "sources", source | own)
    await mw.call("PUT", f"/api/plans/{name}", definition=plan | {"name": name})

    async def run():
        answer = await mw.cli("plans", "run", name, "season=2024")
        return answer.out + answer.err

    assert "A free key has only some past seasons" in await run()
    await run()
    assert "has asked for a pause" in await run()
    assert mock.paths() == [*["/fixtures?league=39&season=2024"] * 2, "/fixtures?id=1208021"]


async def test_the_football_data_plan_follows_a_live_match_into_postgresql(mw, mock_provider):
    saves = sorted(corpus("football-data-org/live_ned_mar").iterdir())
    lists = [saves[3].read_bytes(), corpus("football-data-org/v4_wc2026_matches.json").read_bytes()]
    standings = corpus("football-data-org/v4_wc2026_standings.json").read_bytes()
    [live] = (m for m in json.loads(lists[0])["matches"] if m["status"] in ("IN_PLAY", "PAUSED"))
    refusals = [web.Response(status=429, headers={"X-RequestCounter-Reset": "1"})]

    def answer(request):
        if request.headers.get("X-Auth-Token") != FOOTBALL_DATA_KEY:
            return 403
        if request.path == "/v4/competitions/WC/matches":
            return lists.pop(0) if lists[1:] else lists[0]
        if request.path == f"/v4/matches/{live['id']}":
            return refusals.pop() if refusals else live
        return standings if request.path == "/v4/competitions/WC/standings" else 404

    name = "football-data-org"
    mock = await mock_provider(answer)
    own = await mw.provider(name)
    await mw.publish(own, pack(name, "competition").rule_set.as_written(), "competition")
    await start_ready_plan(mw, name, f"{mock.url}/v4", own, competition="WC")
    runs = (await ended_runs(mw, name, 2))[:2]
    assert [(run["status"], run["delivered"]) for run in runs] == [("complete", 3), ("complete", 2)]
    for run in runs:
        await landed(mw, name, run)
    matches = await mw.rows("feed.match", own)
    assert [match["status"] for match in matches] == ["finished"] * 104
    assert len(await mw.rows("feed.competition_standings", own)) == 48
    versions = await mw.rows("history.match", own, "valid_from")
    statuses = [row["status"] for row in versions if row["match_id"] == str(live["id"])]
    assert statuses[0] in ("live", "break")
    assert not await mw.review(own)
    logs = "".join(log.read_text() for log in (mw.stack.directory / "logs").iterdir())
    assert FOOTBALL_DATA_KEY not in logs + json.dumps(await mw.get("/api/sources"))


async def test_an_item_that_cannot_be_fetched_is_not_deleted(mw, mock_provider):
    complete = RULES.replace("when: $.id", "each: '[*]'\n    complete: true")
    name, games = await mw.provider(complete), {n: game(n) for n in range(1, 5)}
    listed = list(games)

    def tasks(call):
        details = call | {"with": {"id": "$item"}}
        loop = {"each": "$list", "tasks": {"details": details}, "result": "details"}
        return {"list": call, "games": loop | {"deliver": {"provider": name, "feed_type": "match"}}}

    async def stored_with_goals(goals):
        async def look():
            rows = await mw.rows("feed.match", name, "match_id")
            return rows and rows[0]["home_score"] == goals and [row["match_id"] for row in rows]

        return await eventually(look)

    def answer(request):
        return listed if request.path == "/list" else games.get(int(request.path[1:]), 404)

    mock = await mock_provider(answer)
    await polling(mw, mock, tasks=tasks)
    assert await stored_with_goals(0) == ["1", "2", "3", "4"]
    games[1]["home_goals"], games[4] = 1, 404
    assert await stored_with_goals(1) == ["1", "2", "3", "4"]
    games[1]["home_goals"], listed[:] = 2, [1, 2, 3]
    await eventually(lambda: has_rows(mw, name, 3), "the deletion of what the list has dropped")


async def has_rows(mw, name, count):
    return len(await mw.rows("feed.match", name)) == count


async def test_the_taxi_plan_runs_on_demand_stores_nothing_and_learns(mw, tmp_path):
    async def traces():
        tables = ("pull_run", "audit", "source_observation")
        return [await mw.db.fetchval(f"SELECT count(*) FROM matchwire.{t}") for t in tables]

    url, trip = "/api/plans/taxi-dispatch", dict(pair.split("=") for pair in TRIP)
    async with example_in(tmp_path) as plan:
        for command in (
            ("sources", "import", "--on", *tmp_path.glob("sources/*")),
            ("sources", "learn", tmp_path / "history.csv"),
            ("plans", "import", plan),
        ):
            await matchwire(*command, env=mw.stack.env)
        before = await traces()
        assert (
            json.loads(await matchwire("plans", "run", "taxi-dispatch", *TRIP, env=mw.stack.env))
            == DISPATCH
        )
        answer = await mw.api.post(f"{url}/run?format=xml", json={"input": trip})
        run = etree.XML(answer.content)
        assert (run.findtext("status"), run.findtext("document/taxi")) == ("complete", "TX-103")
        assert await traces() == before
        ranking = (await mw.get(f"{url}/ranking"))[-1]["sources"]
        assert [each["cost"] for each in ranking] == pytest.approx([3747, 3792, 3805, 3836], 0.002)

        jam = {"source": "s2", "case": "jam", "attribute": "time", "estimate": 20, "actual": 90}
        await mw.call("POST", "/api/source-history", observations=[jam | {"operation": "route"}])
        result = await mw.call("POST", f"{url}/run", input=trip)
        assert result["document"]["routed_by"] in ("S3", "S4")

        await switch(mw, "sources", "fleet", on=False)
        result = await mw.call("POST", f"{url}/run", input=trip)
    assert (result["status"], result["document"]) == ("failed", None)
    assert result["problems"][0]["message"] == "no source that is switched on offers list_taxis"
    assert (await mw.api.post(f"{url}/run")).json()[
        "detail"
    ] == 'this plan needs the input "origin"'


async def test_a_source_that_is_slower_than_it_says_loses_its_place(mw, mock_provider):
    async def slowly(_):
        await asyncio.sleep(0.2)
        return {}

    name = unique("timed")
    mock = await mock_provider(slowly)
    for source, seconds in (("boaster", 0.01), ("modest", 0.1)):
        offers = {name: {"values": {"seconds": seconds}}}
        await put(mw, "sources", {"name": source, "url": mock.url, "offers": offers})
    plan = {"name": name, "schedule": {"every": "1h"}, "tasks": {"got": {"call": name}}}
    await put(mw, "plans", plan | {"operations": {name: {"costs": {"seconds": 1}}}})
    await ended_runs(mw, name)
    [ranking] = await mw.get(f"/api/plans/{name}/ranking")
    assert [each["name"] for each in ranking["sources"]] == ["modest", "boaster"]
    assert ranking["sources"][1]["terms"][0]["coefficient"] >= 20


async def test_versions_conflicts_and_roles(mw):
    editor = await mw.call("POST", "/api/keys", name=unique("editor"), role="editor")
    as_editor = {"headers": {"Authorization": f"Bearer {editor['key']}"}}
    name = unique("kept")
    url, text = f"/api/plans/{name}", f"# why\nname: {name}\ntasks: {{a: {{call: first}}}}\n"

    async def save(text, version):
        body = {"definition": text, "version": version}
        return (await mw.api.put(url, json=body, **as_editor)).status_code

    changed = text.replace("first", "second")
    assert [await save(text, 0), await save(changed, 0), await save(changed, 1)] == [200, 409, 200]
    assert await save(text.replace("first", "first, deliver: nothing"), 2) == 422
    assert (await mw.call("POST", f"{url}/rollback", version=1))["version"] == 3
    assert (await mw.api.get(f"{url}/definition.yaml")).text == text
    assert (await mw.api.get(f"{url}/definition.yaml?version=2")).text == changed
    assert [each["version"] for each in (await mw.get(f"{url}/versions"))["items"]] == [3, 2, 1]

    source = {"name": name, "url": "http://127.0.0.1:1", "offers": {"first": {}}}
    for answer in (
        await mw.api.put(f"/api/sources/{name}", json={"definition": source}, **as_editor),
        await mw.api.put(f"/api/sources/{name}/switch", json={"on": True}, **as_editor),
        await mw.api.post("/api/ready-plans/api-football", **as_editor),
    ):
        assert answer.status_code == 403
    assert (await mw.ingest.post("/pull/runs", json={}, **as_editor)).status_code == 401


async def test_run_records_are_bounded_in_age_and_number(mw):
    name = unique("old")
    await mw.db.execute(
        """
        INSERT INTO matchwire.pull_run (
            token, plan, version, is_live, status, started_at, milliseconds, requests, delivered,
            timeline)
        SELECT gen_random_uuid(), CASE WHEN n = 0 THEN 'idle' ELSE $1 END, 1, false, 'complete',
            now() - CASE WHEN n = 0 THEN interval '8 days' ELSE '1 hour' END, 0, 0, 0, ''
        FROM generate_series(0, 1005) n
        """,
        name,
    )
    tasks = {"time": {"transform": {"from": "$now"}}}
    await put(mw, "plans", {"name": name, "schedule": {"every": "1h"}, "tasks": tasks})

    async def is_pruned():
        query = "SELECT count(*) FROM matchwire.pull_run WHERE plan IN ($1, 'idle')"
        return await mw.db.fetchval(query, name) == 1000

    await eventually(is_pruned, "the oldest runs to go")
