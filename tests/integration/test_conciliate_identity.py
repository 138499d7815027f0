"""What is linked and what is kept apart, on real PostgreSQL."""

import random

import pytest

from benchmarks.identity import accuracy, made_up, truth
from benchmarks.identity.rig import new_rig
from matchwire.definitions import parse
from matchwire.feedtypes import FeedType, built_in_feed_types
from matchwire.golden import rulings
from tests.conciliation import ConciliationHarness, match
from tests.corpus import corpus


def day(number, hour=15):
    return f"2030-03-{number:02}T{hour:02}:00"


@pytest.mark.chaos
async def test_no_link_in_the_whole_corpus_is_wrong(harness):
    matches = await accuracy.load(harness.rig, corpus(""))
    links = await accuracy.own_links(harness.rig, matches)
    assert links["match"] == truth.same_matches(matches)
    true = truth.same_teams(matches)
    assert links["team"] <= true
    assert len(links["team"]) >= 0.95 * len(true)


async def test_the_schedule_links_teams_whatever_they_are_called(harness):
    opponents = {2: "Alder", 7: "Brindle", 12: "Corve"}
    await harness.send(
        "a", *(match("South Norland", team, day(n)) for n, team in opponents.items())
    )
    await harness.send("b", match("Alder", "Tigers", day(2, 16)))
    assert await harness.linked("match") == []
    assert [item["cause"] for item in await harness.review()] == ["doubtful_link"]
    await harness.send(
        "b", match("Tigers", "Brindle", day(7, 22)), match("Tigers", "Corve", "2030-03-12")
    )
    assert ["a/South Norland", "b/Tigers"] in await harness.linked("team")
    assert len(await harness.linked("match")) == 3
    assert await harness.review() == []
    assert await harness.rows("SELECT count(*) FROM warehouse.dim_team") == [(4,)]


async def test_clubs_that_the_corpus_lacks_link_as_providers_write_them(harness):
    """A town's rivals are in one league, all play at once, and one provider gives no time."""
    clubs = [
        ("Ath Madrid", "Club Atlético de Madrid", "Atletico Madrid"),
        ("Real Madrid", "Real Madrid CF", "Real Madrid"),
        ("Ath Bilbao", "Athletic Club", "Athletic Bilbao"),
        ("Barcelona", "FC Barcelona", "Barça"),
        ("Espanol", "RCD Espanyol de Barcelona", "Espanyol"),
        ("Inter", "FC Internazionale Milano", "Inter Milan"),
        ("Milan", "AC Milan", "AC Milan"),
        ("Paris SG", "Paris Saint-Germain FC", "PSG"),
        ("Paris FC", "Paris FC", "Paris"),
        ("Sheffield Weds", "Sheffield Wednesday FC", "Sheff Wed"),
        ("Sheffield United", "Sheffield United FC", "Sheff Utd"),
        ("Dundee", "Dundee FC", "Dundee"),
        ("Dundee United", "Dundee United FC", "Dundee Utd"),
        ("Sp Lisbon", "Sporting Clube de Portugal", "Sporting CP"),
        ("Rennes", "Stade Rennais FC 1901", "Rennes"),
        ("FC Koln", "1. FC Köln", "Cologne"),
    ]
    for provider, names in zip("abc", zip(*clubs, strict=True), strict=True):
        games = made_up.season(2029, list(names))[:48]
        for game in games:
            game["kickoff_time"] = None if provider == "a" else f"{game['kickoff_date']}T15:00:00Z"
            game["competition_name"] = {"a": "X1"}.get(provider, "Coast League")
        await harness.send(provider, *games)
    teams, matches = await harness.linked("team"), await harness.linked("match")
    assert all(len({name[2:] for name in group}) == 1 for group in teams + matches)
    assert ([*map(len, teams)], [*map(len, matches)]) == ([3] * 16, [3] * 48)
    assert await harness.review() == []


@pytest.mark.parametrize(
    "other",
    [
        match("Marram United", "Alder"),
        match("Marram City", "Alder", gender="female"),
        match("Marram City W", "Alder Ladies"),
        match("Marram City", "Alder", competition_name="Coast Youth League"),
        match("Marram City II", "Alder"),
        match("Alder", "Marram City", day(3)),
        match("Marram City", "Alder", day(3, 12), competition_name="Gold Division"),
        match("Marram City", "Alder", day(20)),
    ],
    ids=["rival", "women", "marked", "youth", "reserves", "second leg", "elsewhere", "later"],
)
async def test_what_only_looks_alike_stays_apart(harness, other):
    await harness.send("a", match("Marram City", "Alder"))
    await harness.send("b", other)
    assert await harness.linked("match") == []
    assert await harness.rows("SELECT count(*) FROM golden.match") == [(2,)]


async def test_one_name_is_two_teams_for_men_and_women(harness):
    for provider in "ab":
        await harness.send(
            provider,
            match("Alder", "Corve", id="m"),
            match("Alder", "Corve", id="w", gender="female"),
        )
    assert await harness.linked("match") == [["a/m", "b/m"], ["a/w", "b/w"]]
    assert len(await harness.linked("team")) == 4


async def test_two_ids_of_one_provider_are_never_merged(harness):
    await harness.send(
        "a", match("Alder", "Corve", id="1"), match("Alder", "Corve", day(2, 16), id="2")
    )
    await harness.send("b", match("Alder", "Corve", id="9"))
    assert await harness.linked("match") == [["a/1", "b/9"]]
    [item] = await harness.review()
    assert "two ids" in item["message"]


async def test_a_renamed_team_keeps_its_old_matches_linked(harness):
    await harness.send("a", match("Alder", "Corve", day(2)), match("Alder", "Corve", day(30)))
    await harness.send("b", match("Alder", "Corve", day(2)), match("Alder FC", "Corve", day(30)))
    assert len(await harness.linked("match")) == 2
    assert await harness.review() == []
    assert ["a/Alder", "b/Alder", "b/Alder FC"] in await harness.linked("team")


async def test_an_undecided_side_is_no_team(harness):
    await harness.send(
        "a",
        match(None, None, id="final"),
        match("Alder", "Corve"),
        match("Alder", None, day(9), id="semi"),
    )
    await harness.send(
        "b",
        match("TBD", "W73", id="final"),
        match("Alder", "Corve"),
        match("Alder", "Winner Group B", day(9), id="semi"),
    )
    assert await harness.linked("team") == [["a/Alder", "b/Alder"], ["a/Corve", "b/Corve"]]
    assert len(await harness.rig.groups("team")) == 2
    assert ["a/semi", "b/semi"] in await harness.linked("match")
    assert ["a/final", "b/final"] not in await harness.linked("match")


async def test_a_moved_match_is_found_by_its_round(harness):
    both = match("Alder", "Brindle", day(1), season=2029, round="1")
    await harness.send("a", both, match("Brindle", "Alder", day(8), "x", season=2029, round="2"))
    await harness.send(
        "b", both, match("Brindle", "Alder", day(29), "y", (1, 0), season=2029, round="2")
    )
    assert ["a/x", "b/y"] in await harness.linked("match")
    moved = "SELECT kickoff_date::text, status FROM golden.match WHERE round = '2'"
    assert await harness.rows(moved) == [("2030-03-29", "finished")]


async def test_other_names_come_from_countries_and_the_users_lookup(harness):
    await harness.send("a", match("Swaziland", "Zaïre"), match("Herons", "Otters", day(9)))
    await harness.send("b", match("Eswatini", "Congo DR"), match("Holm", "Oxney", day(9)))
    assert len(await harness.linked("match")) == 1
    written = built_in_feed_types()["match"].as_written()
    written["conciliation"]["lookups"] = {"team_name": {"Herons": "Holm", "Otters": "Oxney"}}
    await harness.rig.define(parse(FeedType, written))
    await harness.settle()
    assert len(await harness.linked("match")) == 2


async def test_decisions_outlast_evidence(harness):
    await harness.send("a", match("Garth", "Holm"), match("Inver", "Tarn", id="1"))
    await harness.send("b", match("Garth", "Herons"), match("Inver", "Tarn", id="2"))
    [item] = await harness.review()
    await harness.decide(item, "ignored")
    original = await harness.id_of("team", "a/Tarn")
    new = await harness.rule(rulings.split, "team", original, ["a/Tarn"])
    for provider, name in (("a", "Holm"), ("b", "Herons")):
        await harness.send(
            provider,
            *(match(name, t, day(10 + 3 * n)) for n, t in enumerate(["Alder", "Corve", "Inver"])),
        )
        await harness.send(provider, match("Tarn", "Inver", day(25)))
    assert await harness.id_of("team", "a/Holm") != await harness.id_of("team", "b/Herons")
    assert [await harness.id_of("team", m) for m in ("a/Tarn", "b/Tarn")] == [new, original]
    assert await harness.linked("match") == []
    assert await harness.review() == []

    await harness.rule(rulings.merge, "team", original, new)
    assert ["a/1", "b/2"] in await harness.linked("match")
    assert await harness.rows(
        "SELECT survivor FROM golden.retired_ids WHERE golden_id = $1", new
    ) == [(original,)]
    assert await harness.rows("SELECT golden_id FROM warehouse.dim_team WHERE name = 'Tarn'") == [
        (original,)
    ]


async def test_a_deleted_match_leaves_nothing_and_returns_with_its_id(harness):
    game = match("Alder", "Corve", id="1", venue_name="Quay Park")
    await harness.send("a", game)
    before = await harness.rows("SELECT match_id, home_team_id FROM golden.match")
    await harness.send("a", game | {"deleted": True})
    for table in (
        "golden.xref",
        "golden.match",
        "warehouse.fact_match",
        "warehouse.dim_team",
        "warehouse.dim_venue",
    ):
        assert await harness.rows(f"TABLE {table}") == []
    await harness.send("a", game)
    assert await harness.rows("SELECT match_id, home_team_id FROM golden.match") == before


async def test_players_link_within_a_team_by_name_and_shirt(harness):
    def lineups(team, *players):
        return [
            {"team_id": team, "player_id": i, "player_name": n, "jersey_number": s}
            for i, n, s in players
        ]

    ours = lineups(
        "Alder",
        ("1", "Ivo Márrek", 1),
        ("2", "Teo Lund", 4),
        ("3", "Tam Lund", 5),
        ("4", "Bolt", 9),
    )
    theirs = lineups(
        "Alder",
        ("1", "I. Marrek", 1),
        ("2", "T. Lund", 4),
        ("3", "T. Lund", 5),
        ("4", "Kai Pell", 9),
    )
    await harness.send(
        "a", match("Alder", "Corve", lineups=ours + lineups("Corve", ("5", "Joss Varn", 7)))
    )
    await harness.send(
        "b", match("Alder", "Corve", lineups=theirs + lineups("Alder", ("6", "Joss Varn", 7)))
    )
    assert await harness.linked("player") == [["a/1", "b/1"], ["a/2", "b/2"], ["a/3", "b/3"]]
    [item] = await harness.review()
    assert [each["name"] for each in item["evidence"]["candidates"]] == ["Bolt", "Kai Pell"]
    assert await harness.rows("SELECT count(*) FROM golden.match_lineups") == [(5,)]


async def test_a_table_joins_the_matches_teams_and_competition(harness):
    await harness.send("a", match("Alder", "Corve", competition_id="7"))
    standings = [
        {"team_id": t[0], "team_name": t, "points": p} for t, p in (("Alder FC", 3), ("Corve", 0))
    ]
    table = {
        "competition_id": "CL",
        "season": 2029,
        "name": "Norland Coast League",
        "standings": standings,
    }
    await harness.send("b", table, feed_type="competition")
    joined = """SELECT home_team_name, points FROM golden.match
        JOIN golden.competition_standings own
        ON (own.competition_id, team_id) = (match.competition_id, home_team_id)"""
    assert await harness.rows(joined) == [("Alder", 3)]


async def test_links_do_not_depend_on_order_batches_or_detours(postgres):
    names = {
        "a": ["Marram City", "Marram United", "Dunmere", "Dunmere United", "Elsby", "Tarn"],
        "b": ["Mar City", "Mar Utd", "Dunmere FC", "Dunmere Utd", "Herons", "Tarn Rovers"],
        "c": ["Marram City FC", "Reds", "Dunmere", "Terrors", "Elsby Athletic", "Tarn"],
    }
    choose = random.Random(8)
    sent = [
        (p, m)
        for p, own in names.items()
        for m in made_up.season(2029, own)[:18]
        if choose.random() < 0.7
    ]
    results = []
    for size in (100, 1, 5):
        async with new_rig(postgres) as rig:
            harness = ConciliationHarness(rig)
            for provider, game in choose.sample(sent, 4) if size == 5 else ():
                await harness.send(provider, game | {"kickoff_time": sent[0][1]["kickoff_time"]})
            choose.shuffle(sent)
            for start in range(0, len(sent), size):
                for provider in names:
                    if games := [m for p, m in sent[start : start + size] if p == provider]:
                        await harness.send(provider, *games)
            kinds = [await harness.linked(kind) for kind in ("team", "match", "competition")]
            results.append((kinds, sorted(item["message"] for item in await harness.review())))
    assert results[0] == results[1] == results[2]
    teams, matches, _ = results[0][0]
    assert len(teams) == 6
    assert all(len({name[2:] for name in group}) == 1 for group in teams + matches)
