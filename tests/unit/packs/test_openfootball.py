import json
from collections import Counter
from datetime import UTC, datetime

import pytest

from tests.corpus import corpus
from tests.unit.packs.mapping import (
    changes,
    documents,
    fault,
    final,
    operations,
    pick,
    problems,
    sample,
    score_from_events,
)

WORLD_CUPS = ["wc2018", "wc2026"]
LEAGUES = ["bundesliga_2014-15", "bundesliga_2022-23", "epl_2015-16", "epl_2021-22", "epl_2023-24"]


def season(*matches, name="English Island League 2020/21"):
    usual = {"round": "Matchday 4", "date": "2021-04-05", "time": "15:00"}
    usual |= {"team1": "Harbour Rovers", "team2": "Quarry Athletic"}
    return {"name": name, "matches": [usual | match for match in matches]}


def mapped(document):
    return documents("openfootball", "match", document)


@pytest.mark.parametrize("name", LEAGUES + WORLD_CUPS)
def test_scores_are_the_files(name):
    path = corpus(f"openfootball/{name}.json")
    assert sorted(
        pick(match, "home_team_name away_team_name home_score away_score") for match in mapped(path)
    ) == sorted(
        (match["team1"], match["team2"], *match["score"].get("et", match["score"]["ft"]))
        for match in json.loads(path.read_bytes())["matches"]
    )


@pytest.mark.parametrize("name", WORLD_CUPS)
def test_goals_add_up_wherever_the_file_lists_them(name):
    path = corpus(f"openfootball/{name}.json")
    with_goals = [match for match in mapped(path) if match["events"]]
    given = json.loads(path.read_bytes())["matches"]
    assert len(with_goals) == sum(bool(m.get("goals1") or m.get("goals2")) for m in given)
    for match in with_goals:
        assert score_from_events(match) == pick(match, "home_score away_score")


def test_english_kick_offs_agree_with_a_source_in_utc():
    fixtures = json.loads(corpus("api-football/epl_2024-25_fixtures.json").read_bytes())["response"]
    stamps = Counter(
        f"{datetime.fromtimestamp(f['fixture']['timestamp'], UTC):%Y-%m-%dT%H:%M:%SZ}"
        for f in fixtures
    )
    ours = Counter(m["kickoff_time"] for m in mapped(corpus("openfootball/epl_2024-25.json")))
    # The sources differ on a few kick-offs that were put back on the day.
    assert (ours & stamps).total() >= 375


def test_german_kick_offs_agree_with_a_source_in_utc():
    given = json.loads(corpus("openligadb/rest_bl1_2022-23_md01.json").read_bytes())
    matches = mapped(corpus("openfootball/bundesliga_2022-23.json"))
    # To the hour, as this file has the minute at which the opening match really began.
    assert sorted(m["kickoff_time"][:13] for m in matches if m["round"] == "1") == sorted(
        m["matchDateTimeUTC"][:13] for m in given
    )


def test_both_layouts_give_the_same_match():
    match = mapped(sample("openfootball", "match-matches.json"))[0]
    assert mapped(sample("openfootball", "match-rounds.json")) == [match]
    assert pick(match, "kickoff_date kickoff_time") == ("2021-06-15", "2021-06-15T02:00:00Z")
    assert pick(match, "home_score home_score_regular winner") == (2, 1, "home")
    assert [pick(event, "type period minute extra_minute") for event in match["events"]] == [
        ("goal", "first_half", 45, 2),
        ("own_goal", "first_half_extratime", 104, None),
        ("penalty_goal", "second_half", 70, None),
    ]


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ({}, ("scheduled", None, None)),
        ({"score": {}}, ("scheduled", None, None)),
        ({"score": [0, 0]}, ("finished", 0, "draw")),
        ({"score": {"ft": [1, 1], "p": [2, 4]}}, ("finished", 1, "away")),
        ({"status": "postponed"}, ("postponed", None, None)),
        ({"status": "awarded", "score": {"ft": [3, 0]}}, ("awarded", 3, "home")),
    ],
)
def test_statuses(given, wanted):
    assert pick(mapped(season(given))[0], "status home_score winner") == wanted


@pytest.mark.parametrize(
    ("label", "wanted"),
    [
        ("Matchday 12", (None, "12")),
        ("12. Runde", (None, "12")),
        ("Apertura, Matchday 3", ("Apertura", "3")),
        ("Round of 16", ("Round of 16", "Round of 16")),
    ],
)
def test_rounds(label, wanted):
    assert pick(mapped(season({"round": label}))[0], "stage round") == wanted


def test_a_time_is_never_guessed():
    assert mapped(season({}))[0]["kickoff_time"] == "2021-04-05T14:00:00Z"
    for document in season({}, name="Atlantis League 2021"), season({"time": None}):
        assert pick(mapped(document)[0], "kickoff_date kickoff_time") == ("2021-04-05", None)


@pytest.mark.parametrize("side", ["W73", "L101", "1A", "3A/B/C/D/F", "N.N.", "UEFA Path B winner"])
def test_a_numbered_match_keeps_its_key_when_its_side_is_decided(side):
    knockout = {"round": "Round of 16", "num": 89}
    sequence = season(knockout | {"team1": side}), season(knockout)
    (change,) = changes("openfootball", "match", *sequence)[1]
    assert (change.op, change.before["home_team_name"]) == ("u", None)


def test_a_moved_kick_off_keeps_the_key():
    sequence = season({}), season({"date": "2021-05-01", "time": "19:45"})
    assert [change.op for change in changes("openfootball", "match", *sequence)[1]] == ["u"]


def test_teams_that_meet_twice_at_one_ground_have_two_matches():
    assert len(mapped(season({"round": "Play-off"}, {"round": "Play-off"}))) == 2


def test_a_result_corrected_to_goalless_loses_its_goal():
    scored = {"score": {"ft": [1, 0]}, "goals1": [{"name": "Tavi Marlin", "minute": 9}]}
    later = changes("openfootball", "match", season(scored), season({"score": {"ft": [0, 0]}}))[1]
    assert sorted(change.op for change in later) == ["d", "u"]


def test_other_documents_are_refused_and_an_empty_season_is_not():
    found = problems("openfootball", "match", {"name": "Island Cup", "clubs": []})
    assert [problem.cause for problem in found] == ["no_layout"]
    assert mapped(season()) == []


def test_a_match_that_is_known_by_its_teams_waits_until_they_are_decided():
    waiting = season({"group": "Group A", "team1": "UEFA Path B winner"})
    first, second = changes("openfootball", "match", waiting, season({"group": "Group A"}))
    assert (first, [change.op for change in second]) == ([], ["c"])


def test_added_time_that_is_counted_on():
    scored = {"score": {"ft": [1, 0]}, "goals1": [{"name": "Tavi Marlin", "minute": 94}]}
    (goal,) = mapped(season(scored))[0]["events"]
    assert pick(goal, "period minute extra_minute") == ("second_half", 90, 4)


def test_a_retitled_file_has_the_same_matches():
    files = (fault(f"openfootball-retitled-{n}.json") for n in (1, 2))
    (match,) = final("openfootball", "match", *files)
    assert pick(match, "match_id away_score") == ("de.1:2024:1:Alder Quay:Brindle Town:1", 3)


@pytest.mark.parametrize(
    ("title", "hour"),
    [("Belgium First Division A", 18), ("Turkey 1. Lig", 17), ("Österr. Regionalliga", 18)],
)
def test_a_title_tells_the_zone(title, hour):
    (match,) = mapped(fault("openfootball-belgium.json") | {"name": f"{title} 2024/25"})
    assert match["kickoff_time"] == f"2024-08-23T{hour}:30:00Z"


def test_the_winner_of_a_second_leg_is_the_matchs():
    (match,) = mapped(fault("openfootball-second-leg.json"))
    assert pick(match, "home_score away_score away_score_shootout winner") == (2, 1, 3, "home")


@pytest.mark.parametrize(
    "later",
    [
        season({"team1": "Rovers of the Harbour"}),
        season({"team2": "Quarrymen", "date": "2021-05-01"}),
        season({"team1": "Harbour Rovers FC", "team2": "AFC Quarry Athletic"}),
        season({}, name="England | The Island League 2020/21"),
        season({"num": 7}),
    ],
)
def test_a_renamed_match_is_the_same_match(later):
    (match,) = final("openfootball", "match", season({}), later, season({}), later)
    assert match | {"match_id": None} == mapped(later)[0] | {"match_id": None}


@pytest.mark.parametrize(
    "other",
    [
        season({"team1": "Fen United", "team2": "Moor Albion"}, name="Bundesliga 2020/21"),
        season({"round": "Matchday 20", "date": "2021-05-01"}, name="Bundesliga 2020/21"),
        season({}, name="2. Bundesliga 2020/21"),
        season({}, name="Bundesliga 2021/22"),
    ],
)
def test_another_match_stays_apart(other):
    first = season({}, name="Bundesliga 2020/21")
    assert operations("openfootball", "match", first, other) == ["c", "c"]


def test_a_real_season_whose_teams_are_all_renamed_keeps_its_matches():
    given = json.loads(corpus("openfootball/epl_2024-25.json").read_bytes())
    renamed = json.loads(json.dumps(given).replace(' FC"', '"').replace('"AFC ', '"'))
    assert operations("openfootball", "match", given, renamed) == ["c" * 380, "u" * 380]
