"""Golden values and the warehouse, on real PostgreSQL."""

import asyncio
import json
from decimal import Decimal

from benchmarks.identity.made_up import built_in_mapper, mapper_for
from matchwire.definitions import load_yaml, parse
from matchwire.feedtypes import FeedType
from tests.conciliation import goal, live, match
from tests.system import eventually

SCORE = "SELECT home_score, away_score, _sources ->> 'home_score' FROM golden.match"
MEMBER = """
name: member
key: [number]
fields: {number: {type: integer}, tax_id: {}, email: {}, town: {}, tier: {}}
collections:
  visits: {key: [day], fields: {day: {type: date}, minutes: {type: integer}}}
conciliation:
  match_on: [tax_id, [email, town]]
  lookups: {town: {Lisboa: Lisbon}}
warehouse:
  dimensions:
    member: {attributes: {email: overwrite, tier: history}, known_by: email}
  facts:
    visit: {collection: visits, time: day, dimensions: {member: email}, fields: minutes}
"""


async def members(harness, written=MEMBER):
    feed_type = parse(FeedType, load_yaml(written))
    await harness.rig.define(feed_type)
    return lambda provider, *rows: harness.send(provider, *rows, mapper=mapper_for(feed_type))


async def test_a_score_comes_whole_from_one_provider_by_each_strategy(harness):
    for provider, score in (("c", (2, 0)), ("a", (1, 1)), ("d", (2, 0)), ("b", (0, 1))):
        await harness.send(provider, live(*score))
        await asyncio.sleep(0.002)
    await harness.send("d", live(2, 0, minute=50))
    await harness.prefer(priority=["a"])
    assert await harness.rows(SCORE) == [(1, 1, "a")]
    assert await harness.rows("SELECT minute FROM golden.match") == [(None,)]
    await harness.prefer(priority=["d"])
    assert await harness.rows(SCORE) == [(2, 0, "d")]
    await harness.prefer(strategy="majority")
    assert await harness.rows(SCORE) == [(2, 0, "c")]
    await harness.prefer(fields={"score": {"strategy": "recent"}})
    assert await harness.rows(SCORE) == [(0, 1, "b")]


async def test_a_silent_provider_gives_way_until_it_returns(harness):
    await harness.prefer(priority=["a"])
    await harness.send("a", live(0, 0))
    await harness.send("b", live(1, 0))
    assert await harness.rows(SCORE) == [(0, 0, "a")]
    await harness.prefer(priority=["a"], silence_seconds=1)

    async def taken_over():
        await harness.settle()
        return await harness.rows(SCORE) == [(1, 0, "b")]

    await eventually(taken_over)
    await harness.send("a", live(1, 1))
    assert await harness.rows(SCORE) == [(1, 1, "a")]


async def test_only_a_lasting_dispute_goes_to_review(harness):
    await harness.send("a", live(1, 0, status="finished"))
    await harness.send("b", live(2, 0, status="finished"))
    await harness.db.execute(
        "UPDATE history.match SET valid_from = valid_from - interval '9 minutes'"
    )
    await harness.prefer()
    assert await harness.review() == []
    await harness.prefer(dispute_seconds=500)
    [item] = await harness.review()
    assert (item["cause"], item["evidence"]["scores"]) == (
        "disputed_score",
        {"a": "1-0", "b": "2-0"},
    )
    await harness.decide(item, "accepted", "nobody")
    [item] = await harness.review()
    await harness.decide(item, "accepted", "B")
    await harness.db.execute("DELETE FROM matchwire.review_item")
    await harness.send("a", live(1, 0, status="finished", attendance=5))
    assert (await harness.rows(SCORE), await harness.review()) == ([(2, 0, "b")], [])

    await harness.prefer(dispute_seconds=0)
    await harness.send("b", live(3, 0, status="finished"))
    assert len(await harness.review()) == 1
    await harness.send("a", live(3, 0, status="finished"))
    assert await harness.review() == []


async def test_one_goal_from_two_providers_is_one_event(harness):
    query = "SELECT type, minute, player_name, info FROM golden.match_events ORDER BY minute"
    await harness.send(
        "b",
        live(
            3,
            0,
            events=[
                goal(7, 24, "I. Marrek", info="header"),
                goal(8, 31, "Lund"),
                goal(9, 47, "Pell"),
                goal(5, 60, "Varn", "Corve", type="yellow_card"),
            ],
        ),
    )
    ids = set(await harness.rows("SELECT event_id FROM golden.match_events"))
    # The trusted provider has seen VAR cancel the second goal.
    await harness.prefer(priority=["a"])
    await harness.send(
        "a", live(2, 0, events=[goal(1, 23, "Ivo Marrek"), goal(2, 45, "Kai Pell", extra_minute=2)])
    )
    assert await harness.rows(query) == [
        ("goal", 23, "Ivo Marrek", "header"),
        ("goal", 45, "Kai Pell", None),
        ("yellow_card", 60, "Varn", None),
    ]
    assert set(await harness.rows("SELECT event_id FROM warehouse.fact_event")) < ids


async def test_a_provider_with_the_sides_swapped_is_turned_round(harness):
    prices = [
        {"bookmaker": "x", "market": "1x2", "outcome": "home", "price": 1.5},
        {"bookmaker": "x", "market": "handicap", "line": "-0.5", "outcome": "home", "price": 1.6},
    ]
    odds = {"match_id": "o", "kickoff_time": "2030-03-02T15:00:00Z", "prices": prices}
    await harness.send(
        "odds", odds | {"home_team_name": "Corve", "away_team_name": "Alder"}, feed_type="odds"
    )
    await harness.send("a", match("Alder", "Corve"))
    await harness.send(
        "b", match("Corve", "Alder", score=(0, 1), winner="away", events=[goal(1, 5, "Keel")])
    )
    turned = """SELECT home_team_name, home_score, winner, team_id = home_team_id
        FROM golden.match JOIN golden.match_events USING (match_id)"""
    assert await harness.rows(turned) == [("Alder", 1, "home", True)]
    attached = (
        "SELECT line, outcome, price FROM golden.odds_prices JOIN golden.match USING (match_id)"
    )
    assert sorted(await harness.rows(attached)) == [
        ("", "away", Decimal("1.5")),
        ("0.5", "away", Decimal("1.6")),
    ]


async def test_a_fact_points_at_the_version_of_its_day_whenever_that_arrives(harness):
    def game(team, month):
        lineups = [{"team_id": team, "player_id": "9", "player_name": "Keel"}]
        events = [goal(1, 5, "Keel", team, player_id="9")]
        return match(
            team, "Tarn", f"2030-{month:02}-01", score=(1, 0), lineups=lineups, events=events
        )

    for team, month in (("Alder", 9), ("Alder", 1), ("Corve", 5)):
        await harness.send("a", game(team, month))
    pointed = """SELECT month, team.name, player.is_current FROM warehouse.fact_event
        JOIN warehouse.dim_date USING (date_key) JOIN warehouse.dim_player player USING (player_key)
        JOIN warehouse.dim_team team ON team.golden_id = player.team_id ORDER BY 1"""
    assert await harness.rows(pointed) == [
        (1, "Alder", False),
        (5, "Corve", False),
        (9, "Alder", True),
    ]


async def test_a_users_records_link_by_their_fields_and_lookups(harness):
    send = await members(harness)
    ours = [
        {"number": 1, "tax_id": "A7"},
        {
            "number": 2,
            "email": "zoë@example.com",
            "town": "Lisbon",
            "visits": [{"day": "2030-01-01"}],
        },
        {"number": 3, "tax_id": "B1", "email": "kai@example.com", "town": "Porto"},
        {"number": 4, "town": "Faro"},
        {"number": 5, "tax_id": "C3"},
    ]
    await send("a", *ours)
    await send(
        "b",
        {"number": 11, "tax_id": " a7"},
        ours[2] | {"number": 13, "tax_id": "B2"},
        ours[3],
        ours[4],
    )
    await send(
        "b",
        {
            "number": 12,
            "email": "ZOE@example.com",
            "town": "Lisboa",
            "visits": [{"day": "2030-01-01", "minutes": 5}],
        },
    )
    assert await harness.linked("member") == [["a/1", "b/11"], ["a/2", "b/12"], ["a/5", "b/5"]]
    assert await harness.rows("SELECT number, minutes FROM golden.member_visits") == [(2, 5)]
    [item] = await harness.review()
    assert "but not on tax_id" in item["message"]
    await send("b", {"number": 6, "tax_id": "C3"})
    assert ["a/5", "b/5"] not in await harness.linked("member")


async def test_a_dimension_follows_deletion_return_and_a_changed_declaration(harness):
    send = await members(harness)
    row = {"number": 1, "email": "kai@example.com", "town": "Faro", "tier": "blue"}
    versions = "SELECT tier, is_current FROM warehouse.dim_member ORDER BY valid_from"
    for change in ({}, {"town": "Porto"}, {"tier": "gold"}, {"deleted": True}):
        await send("a", row | change)
    assert await harness.rows(versions) == [("blue", False), ("gold", False)]
    await send("a", row | {"tier": "gold"})
    assert await harness.rows(versions) == [("blue", False), ("gold", True)]
    await members(harness, MEMBER.replace("tier: history", "tier: overwrite, town: history"))
    await harness.settle()
    assert await harness.rows(versions.replace("tier", "tier, town")) == [
        ("gold", "Faro", False),
        ("gold", "Porto", False),
        ("gold", "Faro", True),
    ]


async def test_a_root_that_fails_holds_up_only_itself(harness):
    await harness.db.execute("ALTER TABLE golden.match ADD CONSTRAINT small CHECK (attendance < 9)")
    games = [match("Alder", "Corve", f"2030-03-0{n}", attendance=3 * n) for n in (1, 3, 2)]
    await harness.rig.store(built_in_mapper("match"), json.dumps(games).encode())
    await harness.rig.settle()
    assert await harness.rows("SELECT attendance FROM golden.match ORDER BY 1") == [(3,), (6,)]
    [item] = await harness.review()
    await harness.db.execute("ALTER TABLE golden.match DROP CONSTRAINT small")
    await harness.decide(item, "accepted")
    assert await harness.rows("SELECT count(*) FROM golden.match") == [(3,)]
