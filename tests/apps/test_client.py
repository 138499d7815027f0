"""The Python client, against the real API and Kafka."""

import asyncio
from contextlib import aclosing, asynccontextmanager
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest

from benchmarks.identity.made_up import as_they_are
from matchwire.feedtypes import built_in_feed_types
from matchwire_client import ApiError, LiveView, MatchwireClient
from matchwire_client.kafka import KafkaSource
from tests.apps.live_match import LiveMatch, announced
from tests.chaos.proxy import Proxy
from tests.conciliation import cancel_timers, caught_up, command, match, providers
from tests.system import PATIENCE_SECONDS, eventually, unique


def client_of(user, url=None):
    key = user.stack.env["MATCHWIRE_API_KEY"]
    return MatchwireClient(url or str(user.api.base_url), key, trust_env=False)


@pytest.fixture
async def client(gold):
    async with client_of(gold) as opened:
        yield opened


@asynccontextmanager
async def updates_of(view):
    updates = []
    async with asyncio.TaskGroup() as tasks:
        running = tasks.create_task(view.run(updates.append))
        await asyncio.wait_for(view.loaded.wait(), PATIENCE_SECONDS)
        yield updates
        running.cancel()


async def reaches(items, count):
    async def look():
        return len(items) >= count

    await eventually(look, f"{count} updates")


def content(whole):
    return whole.model_dump(exclude={"position"})


async def test_the_queries(gold, client, monkeypatch):
    monkeypatch.setattr("matchwire_client.client._PAGE_SIZE", 2)
    [provider], home, league = await providers(gold, 1), unique("Home "), unique("League ")
    days = [date(2031, 3, day) for day in (1, 8, 15)]
    figure = {"team_id": home, "name": "expected_goals", "value": 1.1}
    own = {"competition_id": league, "competition_name": league, "statistics": [figure]}
    fixtures = [match(home, unique("Away "), f"{day}T15:00", **own) for day in days]
    await gold.push(provider, fixtures)
    tables = await gold.provider(as_they_are(built_in_feed_types()["competition"]), "competition")
    place = {"group_name": "", "team_id": home, "team_name": home, "position": 1, "points": 3}
    table = {"competition_id": league, "name": league, "season": 2030, "standings": [place]}
    await gold.push(tables, [table], "competition")
    await caught_up(gold)

    [team] = await client.teams(provider=provider, provider_id=home)
    assert (await client.team(team.id)).name == home
    found = await client.matches(team=team.id)
    assert [each.kickoff_date for each in found] == days
    assert await client.matches(q=home, start=days[1], order="desc", limit=1) == found[2:]
    assert await client.matches(team=[team.id], end=found[1].kickoff_time) == found[:2]
    whole = await client.match(found[0].match_id, as_of=datetime.now(UTC))
    assert (whole.home_team_name, whole.statistics[0].value) == (home, Decimal("1.1"))
    [competition] = await client.competitions(provider=tables, provider_id=league)
    [row] = (await client.standings(competition.id)).standings
    assert (row.team_name, row.points) == (home, 3)
    with pytest.raises(ApiError, match=r'no status "playing".*HTTP 422'):
        await client.matches(status="playing")
    with pytest.raises(ApiError, match=r'no golden match "\.\."'):
        await client.match("..")
    with pytest.raises(ApiError, match="no golden team"):
        await LiveView(client, team="Alder").run()
    with pytest.raises(ApiError, match="declares no notifications"):
        await anext(aiter(client.notifications("odds")))
    with pytest.raises(LookupError, match="check the prefix"):
        await LiveView(client, source=KafkaSource(gold.kafka, "mistyped")).run()


async def test_live_views_from_http_and_kafka_hold_what_the_api_gives(gold, client):
    [provider], game = await providers(gold, 1), LiveMatch(gold)
    first, second = game.goal("a", 12), game.goal("b", 9, "Ivo Marr")
    await game.send(provider, events=[first], minute=12)
    [match_id], [team] = await game.golden("match_id"), await game.golden("home_team_id")
    views = [
        LiveView(client, team=team),
        LiveView(client, team=team, source=KafkaSource(gold.kafka, gold.prefix)),
    ]
    moved = f"{datetime.now(UTC) + timedelta(days=30):%Y-%m-%dT%H:%M}"
    later = match(game.home, unique("Away "), moved, id="later")
    sooner = later | {"kickoff_date": game.at[:10], "kickoff_time": f"{game.at}:00Z"}
    async with updates_of(views[0]) as by_http, updates_of(views[1]) as by_kafka:
        expected = [await client.match(match_id)]
        await LiveMatch(gold).send(provider, minute=1)
        for events in ([first, second], [first | {"minute": 8}, second], [second]):
            await game.send(provider, events=events, minute=13)
            expected.append(await client.match(match_id))
        for count, document in ((3, later), (4, sooner), (5, sooner | {"deleted": True})):
            await gold.push(provider, [document])
            await caught_up(gold)
            await reaches(by_http, count)
            await reaches(by_kafka, count)

    assert [len(each.events) for each in expected] == [1, 2, 2, 1]
    for view, (*played, entered, left) in zip(views, (by_http, by_kafka), strict=True):
        assert [content(each.before) for each in played] == list(map(content, expected[:-1]))
        assert [content(each.after) for each in played] == list(map(content, expected[1:]))
        assert (entered.before, entered.after.status) == (None, "scheduled")
        assert (left.before, left.after) == (entered.after, None)
        assert list(view.matches) == [match_id]


async def test_a_view_follows_its_team_through_a_merge(gold, client):
    (first, second), kept, retired = await providers(gold), LiveMatch(gold), LiveMatch(gold)
    await kept.send(first, "scheduled", at="2031-05-01T15:00")
    await retired.send(second, minute=1)
    [survivor], [team] = await kept.golden("home_team_id"), await retired.golden("home_team_id")
    async with updates_of(LiveView(client, team=team)) as updates:
        assert (await command(gold, "golden", "merge", "team", survivor, team)).exit_code == 0
        await reaches(updates, 1)
        await retired.send(second, events=[retired.goal("a", 12)], minute=12)
        await reaches(updates, 2)
    states = [(each.after.home_team_id, each.after.home_score) for each in updates]
    assert states == [(survivor, 0), (survivor, 1)]


async def test_a_match_leaves_the_view_as_time_passes(gold, client, monkeypatch):
    [provider], game = await providers(gold, 1), LiveMatch(gold)
    await game.send(provider, "scheduled")
    [team] = await game.golden("home_team_id")
    view = LiveView(client, team=team, source=KafkaSource(gold.kafka, gold.prefix))

    class NextWeek(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days=7)

    async with updates_of(view) as updates:
        [held] = view.matches.values()
        monkeypatch.setattr("matchwire_client.match_filter.datetime", NextWeek)
        monkeypatch.setattr("matchwire_client.live_view.REFRESH_SECONDS", 0)
        await reaches(updates, 1)
    assert [(each.before, each.after, each.changes) for each in updates] == [(held, None, [])]


async def test_a_stream_resumes_after_a_lost_connection(gold):
    [provider], game = await providers(gold, 1), LiveMatch(gold)
    await game.send(provider, minute=1)
    await cancel_timers(gold)
    await announced(gold)
    goals, scores = [game.goal("a", 12), game.goal("b", 40)], []
    async with (
        Proxy(lambda: [gold.api.base_url.port]) as proxy,
        client_of(gold, f"http://127.0.0.1:{proxy.port}") as client,
        aclosing(client.notifications(types="score.changed").with_heartbeats()) as stream,
        asyncio.timeout(PATIENCE_SECONDS),
    ):
        assert await anext(stream) is None
        for count in (1, 2):
            proxy.close_connections()
            await game.send(provider, events=goals[:count], minute=40)
            while not (news := await anext(stream)):
                pass
            scores.append((news.previous["home_score"], news.match.home_score))
    assert scores == [(0, 1), (1, 2)]
