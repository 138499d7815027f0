"""The packs of the other sports, against what plain Python reads in the providers' files."""

import csv
import json
from collections import Counter
from datetime import UTC, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from matchwire import replay
from tests.corpus import SPORTS_FILES, sports_corpus
from tests.unit.packs.mapping import documents, final, operations, pick, problems, sample


def raw(name):
    return json.loads(sports_corpus(name).read_bytes())


def mapped(name, feed_type=None):
    """By id, with the guards on."""
    provider = name.partition("/")[0]
    found = final(provider, feed_type or SPORTS_FILES[name], sports_corpus(name))
    return {each["match_id"]: each for each in found}


def of_sample(provider, name):
    return documents(provider, name.partition("-")[0], sample(provider, name), {"filename": name})


def utc(text):
    return f"{datetime.fromisoformat(text).astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def line(game):
    return [pick(period, "home_score away_score") for period in game["periods"]]


def totals(game):
    return tuple(sum(filter(None, scores)) for scores in zip(*line(game), strict=True))


SIDES_AND_SCORE = "home_team_name away_team_name home_score away_score"


def test_every_file_of_the_corpus_is_tried():
    with sports_corpus("SOURCES.tsv").open(encoding="utf-8", newline="") as listing:
        listed = {row["file"] for row in csv.DictReader(listing, delimiter="\t")}
    assert {name for name in listed if "diffpatch" not in name} == SPORTS_FILES.keys()


@pytest.mark.parametrize("name", [name for name in SPORTS_FILES if "espn/" in name][2:])
def test_espn_games_have_their_sides_times_and_scores(name):
    given, games = raw(name), mapped(name)
    if "header" in given:
        listed = given["header"]["competitions"]
    else:
        holders = (h for event in given["events"] for h in event.get("groupings", [event]))
        listed = [each for holder in holders for each in holder["competitions"]]
    assert len(games) == len(listed)
    for each in listed:
        game, state = games[each["id"]], each["status"]["type"]
        assert game["kickoff_time"] == (utc(each["date"]) if each.get("timeValid", 1) else None)
        assert (game["status"] == "scheduled") == (state["state"] == "pre")
        for side in each["competitors"]:
            own = side["homeAway"]
            team = side.get("team") or side.get("athlete") or side["roster"]
            undecided = team["displayName"].startswith("TBD")
            assert game[f"{own}_team_name"] == (None if undecided else team["displayName"])
            assert (game["winner"] == own) == bool(side.get("winner"))
            if state["state"] == "pre" or state["name"] == "STATUS_WALKOVER":
                assert game[f"{own}_score"] is None
            elif "score" in side:
                assert game[f"{own}_score"] == int(side["score"])
                assert sum(p[f"{own}_score"] or 0 for p in game["periods"]) == int(side["score"])
            else:
                assert game[f"{own}_score"] == sum(
                    bool(s.get("winner")) for s in side["linescores"]
                )


def test_espn_doubleheaders_have_numbers_and_a_home_win_no_ninth_inning():
    games = mapped("espn/mlb_scoreboard_2022-09-17_doubleheaders.json").values()
    assert Counter(game["game_number"] for game in games) == {None: 13, 1: 2, 2: 2}
    assert {game["local_date"] for game in games} == {"2022-09-17"}
    yankees = mapped("espn/mlb_scoreboard_2025-09-27_live.json")["401697308"]
    assert line(yankees)[7:] == [(0, 1), (None, 0)]


def test_espn_team_ids_differ_between_leagues_and_seasons_start_the_year_before():
    document = sample("espn", "basketball-scoreboard.json")
    [men, _], [women, _] = (
        documents("espn", "basketball", each)
        for each in (document, document.replace(b"l:46", b"l:59"))
    )
    assert [pick(each, "home_team_id season") for each in (men, women)] == [
        ("46:7", 2031),
        ("59:7", 2032),
    ]


def test_another_sports_scoreboard_is_refused():
    [problem] = problems("espn", "baseball", sample("espn", "basketball-scoreboard.json"))
    assert problem.cause == "no_layout"


def points_of(game, team):
    worth = {"free_throw": 1, "two_pointer": 2, "three_pointer": 3}
    return sum(worth.get(e["type"], 0) for e in game["events"] if e["team_id"] == team)


def figures(game, table, name, team):
    return [r["value"] for r in game[table] if pick(r, "name team_id") == (name, team)]


@pytest.mark.parametrize(
    ("provider", "files", "wanted"),
    [
        ("espn", ["nba_summary_401585607"], ("Orlando Magic", "Toronto Raptors", 111, 96)),
        (
            "nba-cdn",
            ["playbyplay_0022000001", "boxscore_0022000001"],
            ("Brooklyn Nets", "Golden State Warriors", 125, 99),
        ),
        ("nba-cdn", ["boxscore_0042200123"], ("Brooklyn Nets", "Philadelphia 76ers", 97, 102)),
        ("sportradar", ["nba_summary"], ("Charlotte Hornets", "Toronto Raptors", 113, 78)),
    ],
)
def test_a_basketball_game_adds_up(provider, files, wanted):
    [game] = final(provider, "basketball", *(sports_corpus(f"{provider}/{f}.json") for f in files))
    assert pick(game, SIDES_AND_SCORE) == wanted
    assert totals(game) == wanted[2:]
    for team, score in zip(pick(game, "home_team_id away_team_id"), wanted[2:], strict=True):
        assert points_of(game, team) == (score if game["events"] else 0)
        assert sum(figures(game, "player_statistics", "points", team)) == score
        assert sum(p["is_starter"] for p in game["lineups"] if p["team_id"] == team) == 5
        for name in ("field_goals_made", "field_goals_attempted", "rebounds"):
            assert figures(game, "statistics", name, team) == [
                sum(figures(game, "player_statistics", name, team))
            ]
        assert abs(sum(figures(game, "player_statistics", "seconds_played", team)) - 14_400) < 200


def test_nba_times_are_utc_and_zeros_before_play_are_no_score():
    name = "nba-cdn/schedule_2024-25_excerpt.json"
    listed = [g for day in raw(name)["leagueSchedule"]["gameDates"] for g in day["games"]]
    assert {n: pick(g, "kickoff_time local_date home_score") for n, g in mapped(name).items()} == {
        g["gameId"]: (g["gameDateTimeUTC"], g["gameDateEst"][:10], None) for g in listed
    }
    live = mapped("nba-cdn/scoreboard_2023-04-20_live.json")["0042200163"]
    assert pick(live, "status period seconds_left season stage") == (
        "live",
        2,
        435,
        2022,
        "postseason",
    )
    assert line(live) == [(29, 20), (10, 10)]


def test_a_hockey_shootout_adds_a_goal_that_nobody_scored():
    [game] = mapped("nhl/landing_2023020207_shootout.json").values()
    assert pick(game, SIDES_AND_SCORE) == ("Toronto Maple Leafs", "Calgary Flames", 5, 4)
    assert pick(game, "winner decided_in local_date") == ("home", "shootout", "2023-11-10")
    kinds = Counter(event["type"] for event in game["events"])
    assert (kinds["goal"], kinds["shootout_goal"] + kinds["shootout_missed"]) == (8, 10)
    assert (line(game)[3:], totals(game)) == ([(0, 0), (1, 0)], (5, 4))


def test_nhl_plays_come_in_order_with_their_players():
    name = "nhl/playbyplay_2024030413.json"
    [game], given = documents("nhl", "ice_hockey", sports_corpus(name)), raw(name)
    in_order = sorted(given["plays"], key=lambda play: play["sortOrder"])
    assert [event["event_id"] for event in game["events"]] == [str(p["eventId"]) for p in in_order]
    goals = [event for event in game["events"] if event["type"] == "goal"]
    assert Counter(goal["team_id"] for goal in goals) == {"13": 6, "22": 1}
    assert goals[0]["player_name"] == "Brad Marchand"
    assert totals(game) == (6, 1)


def test_nhl_landing_and_plays_share_their_events():
    landing, plays = (sample("nhl", f"ice_hockey-{n}.json") for n in ("landing", "play_by_play"))
    assert operations("nhl", "ice_hockey", landing, plays, landing, plays)[2:] == ["", ""]
    [game] = final("nhl", "ice_hockey", landing, plays)
    kinds = Counter(event["type"] for event in game["events"])
    assert [kinds[n] for n in ("goal", "penalty", "shootout_goal", "shootout_missed")] == [
        2,
        1,
        1,
        1,
    ]
    assert pick(game, "home_score_shootout away_score_shootout") == (1, 0)
    assert line(game) == [(1, 0), (0, 0), (0, 1), (0, 0), (1, 0)]


def test_nhl_and_sportradar_agree_on_the_results_of_a_week():
    def results(name):
        games = mapped(name).values()
        own = (pick(g, f"local_date {SIDES_AND_SCORE}") for g in games if g["status"] == "finished")
        return {ascii(each).replace("\\xe9", "e") for each in own}

    played = results("nhl/schedule_2025-10-07.json")
    assert len(played) == 7
    assert played <= results("sportradar/nhl_schedule_2025-26_excerpt.json")


def test_sportradar_lists_without_points_keep_the_stored_score():
    polls = [sports_corpus(f"sportradar/nhl_daily_2017-01-14_poll{n}.json") for n in (1, 2)]
    assert operations("sportradar", "ice_hockey", *polls) == ["c" * 12, "u"]
    games = mapped("sportradar/nfl_postseason_2016.json").values()
    assert Counter(pick(game, "status season home_score") for game in games) == {
        ("finished", 2016, None): 4,
        ("scheduled", 2016, None): 4,
    }
    listed = json.loads(sample("sportradar", "basketball-games.json"))[:1]
    del listed[0]["home_points"], listed[0]["away_points"]
    [game] = final(
        "sportradar",
        "basketball",
        sample("sportradar", "basketball-summary.json"),
        json.dumps(listed).encode(),
    )
    assert pick(game, "status home_score away_score local_date") == (
        "finished",
        46,
        48,
        "2031-11-08",
    )


def test_mlb_postponed_games_are_not_final_and_undecided_starts_have_no_time():
    games = mapped("mlb-statsapi/schedule_2022-04-07_postponed.json").values()
    assert Counter(pick(game, "status local_date") for game in games) == {
        ("finished", "2022-04-07"): 7,
        ("postponed", "2022-04-07"): 2,
    }
    name = "mlb-statsapi/schedule_2025_excerpt.json"
    assert {n: pick(game, "kickoff_time local_date") for n, game in mapped(name).items()} == {
        str(g["gamePk"]): (
            None if g["status"]["startTimeTBD"] else g["gameDate"],
            g["officialDate"],
        )
        for day in raw(name)["dates"]
        for g in day["games"]
    }
    assert [
        pick(game, "match_id status game_number")
        for game in of_sample("mlb-statsapi", "baseball-schedule.json")
    ] == [("801", "live", 1), ("802", "scheduled", 2)]


def test_mlb_live_feed_adds_up():
    [game] = mapped("mlb-statsapi/gumbo_746139_041248.json").values()
    assert pick(game, SIDES_AND_SCORE) == ("Los Angeles Dodgers", "Texas Rangers", 14, 2)
    assert pick(game, "period inning_half outs balls strikes") == (7, "top", 2, 0, 2)
    assert (totals(game), line(game)[-1][0]) == ((14, 2), None)
    for team, runs in (("119", 14), ("140", 2)):
        assert sum(e["runs"] for e in game["events"] if e["team_id"] == team) == runs
        assert sum(figures(game, "player_statistics", "runs", team)) == runs
        assert sum(p["is_starter"] for p in game["lineups"] if p["team_id"] == team) == 10


def test_nflverse_games_and_lines():
    name = "nflverse/games_2019-2024.csv"
    games, odds = mapped(name), mapped(name, "odds")
    with sports_corpus(name).open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(games) == len(odds) == len(rows) == 1675
    for row in rows:
        game, scores = games[row["game_id"]], (row["home_score"], row["away_score"])
        at = datetime.fromisoformat(f"{row['gameday']} {row['gametime']}")
        assert game["kickoff_time"] == utc(str(at.replace(tzinfo=ZoneInfo("America/New_York"))))
        assert pick(game, "home_score away_score") == tuple(int(float(each)) for each in scores)
        prices = {pick(p, "market outcome"): p for p in odds[row["game_id"]]["prices"]}
        assert Decimal(prices["handicap", "home"]["line"]) == -Decimal(row["spread_line"])
    assert Counter(game["winner"] for game in games.values())["draw"] == 5
    assert games["2019_01_WAS_PHI"]["away_team_name"] == "Washington Redskins"
    assert games["2022_01_JAX_WAS"]["home_team_name"] == "Washington Commanders"
    prices = {pick(p, "market line outcome"): p["price"] for p in odds["2019_01_GB_CHI"]["prices"]}
    assert (prices["1x2", "", "away"], prices["totals", "47", "under"]) == (
        Decimal("2.6"),
        Decimal("2.02"),
    )


@pytest.mark.parametrize(
    ("name", "sport"),
    [
        ("nba_2024-10-22", "basketball"),
        ("nfl_2022-10-30", "american_football"),
        ("nhl_2022-12-28", "ice_hockey"),
    ],
)
def test_the_odds_api_names_the_sport_and_has_every_price(name, sport):
    given, odds = raw(name := f"the-odds-api/{name}.json"), mapped(name)
    for event in given:
        markets = (market for each in event["bookmakers"] for market in each["markets"])
        prices = [Decimal(outcome["price"]) for market in markets for outcome in market["outcomes"]]
        wanted = sorted(round(1 + (p / 100 if p > 0 else -100 / p), 2) for p in prices)
        found = sorted(price["price"] for price in odds[event["id"]]["prices"])
        assert found == pytest.approx(wanted, abs=Decimal("0.006"))
        assert odds[event["id"]]["sport"] == sport


def test_in_tennis_the_sets_do_not_give_the_winner():
    result = replay([sample("espn", "tennis-scoreboard.json")], feed_type="tennis", provider="espn")
    retired, walkover = result.documents
    assert pick(retired, "status ended_by winner home_score away_score") == (
        "finished",
        "retirement",
        "away",
        1,
        0,
    )
    assert pick(retired["periods"][0], "home_score home_tiebreak away_tiebreak") == (7, 7, 4)
    assert pick(walkover, "status winner home_score kickoff_time") == (
        "awarded",
        "home",
        None,
        None,
    )
    assert [player["team_id"] for player in walkover["lineups"]] == 2 * ["72-81"] + 2 * ["92-82"]


def test_in_cricket_the_runs_do_not_give_the_winner():
    [game] = mapped("cricsheet/ipl_2023_final_1370353.json").values()
    assert pick(game, SIDES_AND_SCORE) == ("Gujarat Titans", "Chennai Super Kings", 214, 171)
    assert pick(game, "match_id winner decided_by kickoff_time") == (
        "1370353",
        "away",
        "rain_rule",
        None,
    )
    assert [period["wickets"] for period in game["periods"]] == [4, 5]
    [tie] = of_sample("cricsheet", "cricket-match.900001.json")
    assert pick(tie, "home_score away_score winner decided_by") == (6, 6, "away", "super_over")
    assert [pick(p, "team_id player_id") for p in tie["lineups"]][1:] == [
        ("Quay Town", "a2"),
        ("Dune City", "b1"),
    ]


def test_cricinfo_scores_are_read_from_text():
    game = mapped("espncricinfo/match_1478914.json")["1478914"]
    assert pick(game, SIDES_AND_SCORE) == ("Australia Women", "India Women", 159, 176)
    assert (game["winner"], line(game)) == ("away", [(None, 176), (159, None)])
    test, coming = of_sample("espncricinfo", "cricket-matches.json")
    assert line(test) == [(None, 250), (301, None), (None, 176), (126, None)]
    assert [period["wickets"] for period in test["periods"]] == [10, 10, 8, 4]
    assert pick(test, "home_score away_score winner") == (427, 426, "home")
    assert pick(coming, "status home_team_name home_score kickoff_time") == (
        "scheduled",
        "Dune City",
        None,
        None,
    )


def test_the_lowest_golfer_wins_and_those_cut_have_no_place():
    name = "espn/golf_leaderboard_401811940.json"
    [tournament], listed = mapped(name).values(), raw(name)["events"][0]["competitions"][0]
    players = {each["competitor_id"]: each for each in tournament["competitors"]}
    assert len(players) == len(listed["competitors"]) == 132
    placed = [each for each in players.values() if each["position"]]
    for each in placed:
        assert each["position"] == 1 + sum(other["strokes"] < each["strokes"] for other in placed)
        assert each["to_par"] == each["strokes"] - 4 * 72
        rounds = (r for r in tournament["rounds"] if r["competitor_id"] == each["competitor_id"])
        assert sum(r["strokes"] for r in rounds) == each["strokes"]
    assert pick(players["10166"], "competitor_name position") == ("J.J. Spaun", 1)
    assert (
        sum(each["status"] in ("cut", "withdrawn") for each in players.values())
        == 62
        == 132 - len(placed)
    )


def test_formula_1_sessions_and_results():
    sessions = mapped("espn/f1_scoreboard_2026_canada.json").values()
    assert [each["session"] for each in sessions] == [
        "practice_1",
        "sprint_qualifying",
        "sprint",
        "qualifying",
        "race",
    ]
    for each in sessions:
        assert sorted(driver["position"] for driver in each["competitors"]) == list(range(1, 23))
    name = "openf1/sessions_2026.json"
    assert {n: pick(each, "kickoff_time status") for n, each in mapped(name).items()} == {
        str(each["session_key"]): (
            utc(each["date_start"]),
            "cancelled" if each["is_cancelled"] else None,
        )
        for each in raw(name)
    }
    assert of_sample("openf1", "motorsport-sessions.json")[-1]["local_date"] == "2031-05-17"
    [race] = mapped("jolpica/results_2023_round9.json").values()
    drivers = {each["position"]: each for each in race["competitors"]}
    assert pick(drivers[1], "competitor_name result seconds") == (
        "Max Verstappen",
        "1:25:33.607",
        Decimal("5133.607"),
    )
    assert [pick(drivers[n], "result status") for n in (19, 20)] == [
        ("Lapped", "finished"),
        ("Retired", "retired"),
    ]


def test_a_page_that_ends_in_mid_race_deletes_no_driver():
    pages = [json.loads(sample("jolpica", "motorsport-results.json")) for _ in range(2)]
    for number, page in enumerate(pages):
        del page["MRData"]["RaceTable"]["Races"][0]["Results"][number]
    [race] = final("jolpica", "motorsport", *(json.dumps(page).encode() for page in pages))
    assert sorted(driver["position"] for driver in race["competitors"]) == [1, 2]
    calendar = of_sample("jolpica", "motorsport-calendar.json")
    assert {each["match_id"]: each["kickoff_time"][5:16] for each in calendar} == {
        "2031:4:practice_1": "05-02T11:30",
        "2031:4:sprint": "05-03T10:00",
        "2031:4:qualifying": "05-03T14:00",
        "2031:4:race": "05-04T13:00",
    }


def test_the_samples_of_layouts_with_no_recording():
    [hockey] = of_sample("espn", "ice_hockey-summary.json")
    assert [pick(e, "period seconds_played") for e in hockey["events"]] == [(1, 250), (3, 1082)]
    [football] = of_sample("espn", "american_football-summary.json")
    assert [event["type"] for event in football["events"]] == ["touchdown", "field_goal"]
    [box] = of_sample("nhl", "ice_hockey-boxscore.json")
    assert figures(box, "player_statistics", "seconds_played", "9") == [1205]
    [game] = of_sample("sportradar", "american_football-summary.json")
    assert pick(game, "home_team_name home_score period seconds_left down") == (
        "Quay Town Gulls",
        7,
        2,
        245,
        3,
    )
    [game] = of_sample("sportradar", "ice_hockey-summary.json")
    assert (
        figures(game, "player_statistics", "goals", "team-9")
        == figures(game, "statistics", "goals", "team-9")
        == [2]
    )
