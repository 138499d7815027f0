"""Entity resolution and golden records of the other sports, on real PostgreSQL."""

import csv
from collections import Counter

import pytest

from benchmarks.identity.made_up import mapper_for
from matchwire.definitions import parse
from matchwire.feedtypes import FeedType, built_in_feed_types
from matchwire.golden import rulings
from matchwire.packs import pack
from matchwire.rules import Mapper
from tests.conciliation import match
from tests.corpus import SPORTS_FILES, sports_corpus
from tests.unit.packs.mapping import sample


async def start(harness, *sports):
    for name in sports:
        await harness.rig.define(built_in_feed_types()[name])
    await harness.settle()


async def push(harness, provider, feed_type, content):
    assert not await harness.rig.store(Mapper(pack(provider, feed_type)), content)
    await harness.settle()


def weeks_of_2022(content):
    """Six seasons would take a minute."""
    header, *rows = content.splitlines()
    return b"\n".join([header, *(row for row in rows if b",2022_0" in row)])


async def load(harness, *names):
    await start(harness, *{SPORTS_FILES[name] for name in names} - {"odds"})
    for name in names:
        content = sports_corpus(name).read_bytes()
        content = weeks_of_2022(content) if name.endswith(".csv") else content
        await push(harness, name.partition("/")[0], SPORTS_FILES[name], content)


async def sides_of(harness, feed_type, member):
    """The nicknames, in which all providers agree, and the start."""
    provider, own = member.split("/")
    table = "odds" if provider == "the-odds-api" else feed_type
    query = f"""SELECT home_team_name, away_team_name, kickoff_time FROM feed.{table}
        WHERE (provider, match_id) = ($1, $2)"""
    [(home, away, at)] = await harness.rows(query, provider, own)
    return (home.split()[-1], away.split()[-1]), at


NFL, NBA = "nflverse/games_2019-2024.csv", "nba-cdn/schedule_2024-25_excerpt.json"


@pytest.mark.parametrize(
    ("files", "count"),
    [
        (("nhl/schedule_2025-10-07.json", "sportradar/nhl_schedule_2025-26_excerpt.json"), 48),
        ((NBA, "espn/nba_scoreboard_2024-12-01.json"), 10),
        (("the-odds-api/nba_2024-10-22.json", NBA), 21),
        ((NFL, "espn/nfl_scoreboard_2022_week1_live.json"), 16),
        ((NFL, "the-odds-api/nfl_2022-10-30.json"), 27),
        (
            ("espn/mlb_scoreboard_2025-09-27_live.json", "mlb-statsapi/schedule_2025_excerpt.json"),
            15,
        ),
    ],
)
async def test_providers_common_games_link_with_none_wrong_and_none_missed(harness, files, count):
    await load(harness, *files)
    [feed_type] = {SPORTS_FILES[name] for name in files} - {"odds"}
    linked = await harness.linked(feed_type)
    assert len(linked) == count
    assert await harness.review() == []
    for pair in linked:
        (sides, at), (other_sides, other_at) = [await sides_of(harness, feed_type, m) for m in pair]
        assert sides == other_sides
        assert not (at and other_at) or abs(at - other_at).total_seconds() <= 7200
    if feed_type == "baseball":
        days = (
            "SELECT local_date::text FROM feed.baseball WHERE provider || '/' || match_id = ANY($1)"
        )
        assert set(await harness.rows(days, [m for pair in linked for m in pair])) == {
            ("2025-09-27",)
        }
    elif NFL in files and count == 16:
        with sports_corpus(NFL).open(newline="") as file:
            key = {row["game_id"]: row["espn"].removesuffix(".0") for row in csv.DictReader(file)}
        assert all(espn == f"espn/{key[own.split('/')[1]]}" for espn, own in linked)
    elif any("odds" in name for name in files):
        shared = f"SELECT count(*) FROM golden.odds JOIN golden.{feed_type} USING (match_id)"
        assert await harness.rows(shared) == [(count,)]


async def test_the_five_sessions_of_a_race_weekend_link(harness):
    await load(harness, "openf1/sessions_2026.json", "espn/f1_scoreboard_2026_canada.json")
    assert len(await harness.linked("motorsport")) == 5
    both = """SELECT count(DISTINCT (session, kickoff_time)) FROM feed.motorsport own
        JOIN golden.xref ON (xref.provider, provider_id) = (own.provider, match_id)
        WHERE kind = 'motorsport' GROUP BY golden_id HAVING count(*) > 1"""
    assert await harness.rows(both) == 5 * [(1,)]
    assert await harness.linked("motorsport-competition") == [["espn/2030", "openf1/f1"]]
    assert await harness.rows("SELECT count(*) FROM warehouse.fact_motorsport_result") == [(110,)]
    assert await harness.review() == []


async def test_two_providers_classifications_become_one(harness):
    await start(harness, "motorsport")
    for name in ("results", "qualifying", "calendar"):
        await push(harness, "jolpica", "motorsport", sample("jolpica", f"motorsport-{name}.json"))
    await push(harness, "espn", "motorsport", sample("espn", "motorsport-scoreboard.json"))
    assert await harness.linked("motorsport") == [
        ["espn/601", "jolpica/2031:4:qualifying"],
        ["espn/602", "jolpica/2031:4:race"],
    ]
    assert await harness.linked("motorsport-player") == [
        ["espn/70", "jolpica/keel"],
        ["espn/71", "jolpica/flint"],
    ]
    race = """SELECT race.status, competitor_name, position, result FROM golden.motorsport race
        JOIN golden.motorsport_competitors USING (match_id)
        WHERE session = 'race' ORDER BY position"""
    assert await harness.rows(race) == [
        ("finished", "Joss Keel", 1, "1:30:00.123"),
        ("finished", "Ren Flint", 2, "Gearbox"),
    ]


async def test_two_tournaments_of_one_week_stay_apart(harness):
    await start(harness, "golf")

    def tournament(name, tour, *players):
        listed = [{"competitor_id": each, "competitor_name": each} for each in players]
        fields = {"match_id": name, "name": name, "competition_name": tour, "competitors": listed}
        return fields | {"kickoff_date": "2031-04-03"}

    first, second = (
        ["Al " + name for name in names.split()]
        for names in ("Keel Marr Flint Reed Holt", "Ash Birch Cole Dunn Earl")
    )
    await harness.send(
        "a",
        tournament("Dune Classic", "Coast Tour", *first),
        tournament("Quay Open", "Coast Tour", *second),
        feed_type="golf",
    )
    await harness.send(
        "b",
        tournament("Sponsor's Cup", None, *first),
        tournament("Holm Open", "Coast Tour"),
        feed_type="golf",
    )
    assert await harness.linked("golf") == [["a/Dune Classic", "b/Sponsor's Cup"]]


async def test_plays_from_two_providers_are_one_list(harness):
    await start(harness, "basketball")
    await push(harness, "espn", "basketball", sample("espn", "basketball-summary.json"))
    ids = "SELECT event_id FROM golden.basketball_events WHERE type <> 'period_start' ORDER BY 1"
    before = await harness.rows(ids)
    for name in ("boxscore", "play_by_play"):
        await push(harness, "nba-cdn", "basketball", sample("nba-cdn", f"basketball-{name}.json"))
    assert await harness.rows(ids) == before
    plays = "SELECT type, player_name FROM golden.basketball_events ORDER BY seconds_left DESC"
    assert await harness.rows(plays) == [
        ("period_start", None),
        ("two_pointer_missed", "Joss Keel"),
        ("rebound", "Ren Flint"),
        ("two_pointer", "Ren Flint"),
        ("three_pointer", "Joss Keel"),
    ]
    assert await harness.rows("SELECT count(*) FROM warehouse.fact_basketball_event") == [(5,)]


def game(at, id, home="New York Yankees", away="Boston Red Sox", **fields):
    return match(home, away, f"2031-06-{at}", id, **fields)


@pytest.mark.parametrize(
    ("ours", "theirs", "linked", "asked"),
    [
        # A minute apart, and with a short name.
        ([game("07T17:10", "1")], [game("07T17:11", "1", "NY Yankees")], ["11"], 0),
        # A series: each has only one of two days.
        ([game("07T23:10", "1")], [game("08T17:10", "2")], [], 0),
        # A doubleheader: both games, one each, and one whose start is undecided.
        ([game("07T17:10", "1"), game("07T23:10", "2")], [game("07T23:20", "2")], ["22"], 0),
        ([game("07T17:10", "1")], [game("07T23:10", "2")], [], 1),
        ([game("07T17:10", "1", game_number=1)], [game("07T19:50", "2", game_number=2)], [], 0),
        (
            [game("07T17:10", "1"), game("07T20:40", "2")],
            [game("07T17:10", "1", game_number=1), game("07", "2", game_number=2)],
            ["11", "22"],
            0,
        ),
        ([game("07T17:10", "1"), game("07T23:10", "2")], [game("07", "9")], [], 2),
        # Split squads, at both homes at once.
        (
            [game("07T17:10", "1")],
            [game("07T17:10", "2", "Boston Red Sox", "New York Yankees")],
            [],
            1,
        ),
    ],
)
@pytest.mark.parametrize("is_reversed", [False, True])
async def test_teams_and_a_day_are_no_identity(harness, ours, theirs, linked, asked, is_reversed):
    await start(harness, "baseball")
    documents = [("a", each) for each in ours] + [("b", each) for each in theirs]
    for provider, document in documents[:: -1 if is_reversed else 1]:
        await harness.send(provider, document, feed_type="baseball")
    assert await harness.linked("baseball") == [[f"a/{a}", f"b/{b}"] for a, b in linked]
    assert len([item for item in await harness.review() if "one match" in item["message"]]) == asked


async def test_a_users_own_sport_has_disputes_and_swapped_periods(harness):
    kind = parse(FeedType, {"name": "softball", "extends": "two_sided"})
    await harness.rig.define(kind)
    periods = [
        {"number": 1, "home_score": 1, "away_score": 0},
        {"number": 2, "home_score": 0, "away_score": 3},
    ]
    ours = match("Alder", "Corve", "2020-06-07T17:10", "1", (1, 3))
    theirs = match("Corve", "Alder", "2020-06-07T17:11", "2", (3, 1))
    swapped = [p | {"home_score": p["away_score"], "away_score": p["home_score"]} for p in periods]
    await harness.send("a", ours, mapper=mapper_for(kind))
    await harness.send("b", theirs | {"periods": swapped}, mapper=mapper_for(kind))
    query = "SELECT number, home_score, away_score FROM golden.softball_periods ORDER BY 1"
    assert await harness.rows(query) == [(1, 1, 0), (2, 0, 3)]

    await harness.send("b", theirs | {"home_score": 9, "away_score": 9}, mapper=mapper_for(kind))
    [item] = await harness.review()
    assert (item["cause"], item["feed_type"]) == ("disputed_score", "softball")
    await harness.decide(item, "accepted", "b")
    assert await harness.rows("SELECT home_score FROM golden.softball") == [(9,)]


async def test_the_teams_of_two_sports_never_meet(harness):
    await start(harness, "basketball", "ice_hockey")
    fixture = match("Real Alder", "Corve", id="1")
    for feed_type in ("match", "basketball", "ice_hockey"):
        for provider in "ab":
            await harness.send(provider, fixture, feed_type=feed_type)
    sizes = (
        "SELECT kind, count(*) FROM golden.xref WHERE kind LIKE '%team' GROUP BY kind, golden_id"
    )
    assert Counter(await harness.rows(sizes)) == {
        (kind, 2): 2 for kind in ("team", "basketball-team", "ice_hockey-team")
    }

    await harness.rule(
        rulings.split, "basketball", await harness.id_of("basketball", "a/1"), ["b/1"]
    )
    await harness.send("a", fixture | {"deleted": True}, feed_type="ice_hockey")
    counts = [
        len(await harness.rows(f"TABLE golden.{n}")) for n in ("match", "basketball", "ice_hockey")
    ]
    assert counts == [1, 2, 1]
    assert await harness.linked("match") == [["a/1", "b/1"]]


async def test_a_tennis_player_is_not_his_pair(harness):
    await start(harness, "tennis")
    singles = match("Joss Keel", "Ren Flint", id="1", gender="male")
    doubles = match("Joss Keel / Ivo Marr", "Ren Flint / Tam Dune", id="2")
    await harness.send("a", singles, doubles, feed_type="tennis")
    theirs = [
        match("Flint R.", "Keel J.", "2030-03-03T11:00", "1"),
        match("Marr I./Keel J.", "Dune T./Flint R.", id="2"),
    ]
    await harness.send("b", *theirs, feed_type="tennis")
    assert await harness.linked("tennis") == [["a/1", "b/1"], ["a/2", "b/2"]]


async def test_odds_keep_their_id_when_their_sport_becomes_known_and_starts(harness):
    odds = {
        "match_id": "x",
        "kickoff_time": "2030-03-02T15:10:00Z",
        "home_team_name": "Alder",
        "away_team_name": "Corve",
    }
    ids = []
    for sport in (None, "Rugby League", "basketball"):
        await harness.send("book", odds | {"sport": sport}, feed_type="odds")
        ids += await harness.rows("SELECT match_id FROM golden.odds")
    await harness.send("a", match("Alder", "Corve", id="1"))
    await start(harness, "basketball")
    await harness.send("a", match("Alder", "Corve", id="1"), feed_type="basketball")
    ids += await harness.rows("SELECT match_id FROM golden.basketball")
    assert ids == 4 * ids[:1]
    assert (await harness.linked("match"), await harness.linked("basketball")) == (
        [],
        [["a/1", "book/x"]],
    )
    assert await harness.rows(
        "SELECT kind FROM golden.xref WHERE provider = 'book' ORDER BY 1"
    ) == [("basketball",), ("basketball-team",), ("basketball-team",)]
    await harness.send("book", {"match_id": "x", "deleted": True}, feed_type="odds")
    assert await harness.rows("SELECT kind FROM golden.xref WHERE provider = 'book'") == []
