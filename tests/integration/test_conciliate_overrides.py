"""People's corrections of golden matches, on real PostgreSQL."""

from types import SimpleNamespace

import pytest

from matchwire.golden import rulings
from matchwire_api.common.errors import RequestError
from matchwire_api.golden import overrides
from matchwire_api.golden.override_requests import NewOverride
from tests.conciliation import goal, live, match

ANN = SimpleNamespace(name="ann")
SCORERS = "SELECT player_name FROM golden.match_events ORDER BY minute"


def scored(*players, **fields):
    events = [goal(n, 10 * n, player) for n, player in enumerate(players, 1)]
    squad = ("Ivo Marrek", "Teo Lund", "Kai Pell")
    lineups = [{"team_id": "Alder", "player_id": name, "player_name": name} for name in squad]
    return live(len(players), 0, events=events, lineups=lineups, **fields)


async def override(harness, field, value, item=None, **more):
    newest = await harness.db.fetchval("SELECT max(match_id::integer)::text FROM golden.match")
    request = {"match_id": newest, "field": field, "item": item, "value": value, "reason": "TV"}
    made = await overrides.create(harness.db, ANN, NewOverride(**request | more))
    await harness.settle()
    return made


async def status_of(harness, made):
    return (await overrides.get(harness.db, made.id)).status


async def correct_the_scorer(harness):
    await harness.send("a", scored("Ivo Marrek"))
    event_id = await harness.db.fetchval("SELECT event_id FROM golden.match_events")
    return await override(harness, "events.player_name", "Teo Lund", event_id)


async def test_an_override_holds_while_the_score_moves_on_and_lapses_on_agreement(harness):
    made = await correct_the_scorer(harness)
    [change] = (await harness.transactions())[-1]
    assert (change["op"], change["changed"]) == ("u", ["player_id", "player_name"])
    assert change["source"]["providers"]["player_name"] == "override:ann"
    scorer = "SELECT name FROM warehouse.fact_event JOIN warehouse.dim_player USING (player_key)"
    assert await harness.rows(scorer) == [("Teo Lund",)]

    await harness.send("a", scored("Ivo Marrek", "Kai Pell"))
    assert await harness.rows("SELECT home_score FROM golden.match") == [(2,)]
    assert await harness.rows(SCORERS) == [("Teo Lund",), ("Kai Pell",)]
    assert (await status_of(harness, made), await harness.review()) == ("active", [])

    await harness.transactions()
    await harness.send("a", scored("Teo Lund", "Kai Pell"))
    assert (await status_of(harness, made), await harness.transactions()) == ("lapsed", [])
    await harness.send("a", scored("Kai Pell", "Kai Pell"))
    assert await harness.rows(SCORERS) == [("Kai Pell",)] * 2


async def test_an_override_holds_and_asks_when_the_provider_moves_elsewhere(harness):
    made = await correct_the_scorer(harness)
    await harness.send("a", scored("Kai Pell"))
    [item] = await harness.review()
    assert (item["cause"], await harness.rows(SCORERS)) == ("disputed_override", [("Teo Lund",)])
    await harness.decide(item, "ignored")
    await harness.send("a", scored("Kai Pell", attendance=5))
    assert (await harness.rows(SCORERS), await harness.review()) == ([("Teo Lund",)], [])

    await harness.send("a", scored("Joss Varn"))
    [item] = await harness.review()
    await harness.decide(item, "accepted")
    assert (await status_of(harness, made), await harness.rows(SCORERS)) == (
        "ended",
        [("Joss Varn",)],
    )


async def test_an_override_survives_a_merge_and_a_rebuild(harness):
    await harness.send("b", scored("I. Marrek", id="1", at="2030-03-20T15:00"))
    survivor = await harness.id_of("match", "b/1")
    await harness.send("a", scored("Ivo Marrek", id="2"))
    retiring = await harness.id_of("match", "a/2")
    query = "SELECT event_id FROM golden.match_events WHERE match_id = $1"
    made = await override(
        harness, "events.player_name", "Teo Lund", await harness.db.fetchval(query, retiring)
    )
    await harness.rule(rulings.merge, "match", survivor, retiring)
    rebuilt = scored("Ivo Marrek", id="3"), {"match_id": "2", "deleted": True}
    await harness.send("a", *rebuilt, is_rerun=True)
    assert await harness.rows(SCORERS) == [("Teo Lund",)]
    assert (await overrides.get(harness.db, made.id)).match_id == survivor
    assert await harness.review() == []


async def test_a_corrected_kickoff_hides_no_postponement(harness):
    query = """SELECT status, kickoff_date::text, extract(hour FROM kickoff_time AT TIME ZONE 'UTC')
        FROM golden.match"""
    await harness.send("a", match("Alder", "Corve", id="1"))
    first = await override(harness, "kickoff_time", "2030-03-03T12:00:00Z")
    await override(harness, "kickoff_time", "2030-03-03T18:00:00+01:00")
    assert await status_of(harness, first) == "replaced"
    await harness.send("a", match("Alder", "Corve", "2030-04-09T19:00", "1", status="postponed"))
    assert await harness.rows(query) == [("postponed", "2030-03-03", 17)]
    assert [item["cause"] for item in await harness.review()] == ["disputed_override"]


async def test_an_added_event_becomes_the_providers_and_a_hidden_one_stays_hidden(harness):
    await harness.send("a", scored("Ivo Marrek"))
    [(team, false_id)] = await harness.rows("SELECT team_id, event_id FROM golden.match_events")
    missing = {"type": "goal", "minute": 20, "team_id": team, "player_name": "Pell"}
    added = await override(harness, "events", missing)
    hidden = await override(harness, "events", None, false_id)
    await harness.transactions()

    await harness.send("a", scored("Ivo Marrek", "Kai Pell"))
    events = "SELECT event_id, player_name FROM golden.match_events"
    assert await harness.rows(events) == [(added.item, "Kai Pell")]
    assert [await status_of(harness, each) for each in (added, hidden)] == ["lapsed", "active"]
    await harness.send("a", live(1, 0, events=[goal(2, 20, "Kai Pell")]))
    assert await status_of(harness, hidden) == "lapsed"
    assert {change["op"] for change in await harness.changes("match_events")} == {"u"}


async def test_a_display_name_is_in_every_match_and_outlasts_a_merge(harness):
    await harness.send("a", scored("Ivo Marrek"))
    await harness.send("b", match("Herons", "Tarn", "2030-06-01", competition_name="Cup"))
    names = {"team": "b/Herons", "competition": "a/Coast League", "player": "a/Ivo Marrek (Alder)"}
    for kind, member in names.items():
        golden_id = await harness.id_of(kind, member)
        await overrides.set_display_name(harness.db, ANN, kind, golden_id, f"Our {kind}")
    teams = [await harness.id_of("team", member) for member in ("a/Alder", "b/Herons")]
    await harness.rule(rulings.merge, "team", *teams)
    query = "SELECT home_team_name, competition_name FROM golden.match ORDER BY kickoff_date"
    assert await harness.rows(query) == [
        ("Our team", "Our competition"),
        ("Our team", "Cup"),
    ]
    assert await harness.rows(SCORERS) == [("Our player",)]


async def test_what_cannot_be_right_is_refused_with_its_cause(harness):
    await harness.send("a", scored("Ivo Marrek"))
    for request, status, reason in (
        (("venue", "Quay Park"), 422, 'did you mean "venue_name"'),
        (("home_score", "two"), 422, "expected a whole number"),
        (("home_score", -1), 422, "negative"),
        (("home_score", 1), 409, "this value already"),
        (("status", "over"), 422, "one of scheduled"),
        (("kickoff_time", "2030-03-02T17:00"), 422, "with a zone"),
        (("home_team_name", " "), 422, "mandatory"),
        (("home_team_id", "Alder"), 422, 'no golden team "Alder"'),
        (("match_id", "7"), 422, "part of a key"),
        (("events.minute", 5), 422, "the item's event_id"),
        (("events.minute", 5, "nothing"), 404, 'no events item "nothing"'),
        (("events", {"minute": 5}), 422, "events.type: it is mandatory"),
        (("events", {"typ": "goal"}), 422, 'did you mean "type"'),
        (("events", None), 422, "to hide an item, name it"),
    ):
        with pytest.raises(RequestError) as refusal:
            await override(harness, *request)
        assert refusal.value.status == status
        assert reason in refusal.value.detail
    assert await harness.rows("TABLE matchwire.override") == []
