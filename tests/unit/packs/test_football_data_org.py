import json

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

FEED = ("football-data-org", "match")


def made_up(layout):
    return json.loads(sample("football-data-org", f"match-{layout}.json"))


def polls():
    return sorted(corpus("football-data-org/live_ned_mar").iterdir())


def test_scores_leave_out_the_shootout():
    answer = json.loads(corpus("football-data-org/v4_wc2026_matches.json").read_bytes())
    expected = {}
    for match in answer["matches"]:
        score = match["score"]
        kicks = score.get("penalties", {"home": 0, "away": 0})
        expected[str(match["id"])] = tuple(score["fullTime"][s] - kicks[s] for s in kicks)
    matches = documents(*FEED, answer)
    assert {m["match_id"]: pick(m, "home_score away_score") for m in matches} == expected
    assert all(m["winner"] and m["home_score_regular"] is not None for m in matches)


def test_live_polls_change_one_match():
    files = polls()
    first, *later, again, earlier = changes(*FEED, *files, files[-1], files[5])
    assert [change.op for change in first] == ["c"] * 104
    updates = [change for found in later for change in found]
    assert {(change.op, change.key) for change in updates} == {("u", ("537418",))}
    assert {change.after["winner"] for change in updates} == {None, "away"}
    assert [pick(change.after, "status period") for change in updates[:3]] == [
        ("live", "first_half"),
        ("break", None),
        ("live", "second_half"),
    ]
    final = pick(updates[-1].after, "status home_score away_score home_score_regular")
    assert final == ("finished", 1, 1, 1)
    assert again == earlier == []


def test_standings():
    path = corpus("football-data-org/v4_wc2026_standings.json")
    (competition,) = documents("football-data-org", "competition", path)
    assert [pick(row, "group_name team_name drawn points") for row in competition["standings"]] == [
        (table["group"], row["team"]["name"], row["draw"], row["points"])
        for table in json.loads(path.read_bytes())["standings"]
        for row in table["table"]
    ]


def test_a_league_has_one_table_and_no_group():
    answer = sample("football-data-org", "competition-standings.json")
    (league,) = documents("football-data-org", "competition", answer)
    assert [pick(row, "group_name team_id") for row in league["standings"]] == [
        ("", "11"),
        ("", "12"),
    ]


@pytest.mark.parametrize("layout", ["match", "unfolded_matches"])
def test_a_match_in_detail(layout):
    (match,) = documents(*FEED, made_up(layout))
    assert score_from_events(match) == pick(match, "home_score away_score") == (2, 0)
    assert [pick(e, "type minute extra_minute player_id") for e in match["events"]] == [
        ("goal", 12, None, "1"),
        ("own_goal", 90, 4, "3"),
        ("yellow_card", 70, None, "3"),
        ("substitution", 60, None, "2"),
    ]
    assert [pick(row, "team_id position is_starter") for row in match["lineups"]] == [
        ("11", "forward", True),
        ("12", "defender", True),
        ("11", "midfielder", False),
    ]
    assert {row["name"] for row in match["statistics"]} == {"possession", "throw_ins"}


def test_a_folded_list_leaves_the_detail_alone():
    folded = made_up("matches")
    folded["matches"][0].update(goals=[], bookings=[], substitutions=[], penalties=[])
    assert changes(*FEED, made_up("match"), folded, made_up("v2_matches"))[1:] == [[], []]


def test_a_cancelled_goal_is_deleted():
    without = made_up("match")
    del without["goals"][1]
    _, (change,) = changes(*FEED, made_up("match"), without)
    assert (change.op, change.before["type"]) == ("d", "own_goal")


def test_a_shootout_without_extra_time():
    answer = made_up("match")
    answer["score"].update(
        duration="PENALTY_SHOOTOUT",
        regularTime={"home": 2, "away": 0},
        fullTime={"home": 3, "away": 0},
        penalties={"home": 1, "away": 0},
    )
    answer["penalties"] = [{"player": {"id": 3}, "team": {"id": 12}, "scored": False}]
    (match,) = documents(*FEED, answer)
    assert pick(match, "home_score home_score_regular home_score_shootout") == (2, 2, 1)
    assert pick(match["events"][-1], "type minute") == ("shootout_missed", None)


def test_the_clock_is_emptied_when_play_stops():
    live = made_up("matches")
    live["matches"][0].update(status="IN_PLAY", minute=77)
    (first,), (second,) = changes(*FEED, live, made_up("matches"))
    assert pick(first.after, "period minute winner") == ("second_half", 77, None)
    assert pick(second.after, "period minute winner") == (None, None, "home")


def test_errors_and_empty_answers():
    assert documents(*FEED, {"resultSet": {"count": 0}, "matches": []}) == []
    for feed_type in ("match", "competition"):
        found = problems("football-data-org", feed_type, {"message": "no", "errorCode": 403})
        assert [problem.cause for problem in found] == ["no_layout"]


def test_extra_time_that_is_called_regular():
    (match,) = documents(*FEED, fault("football-data-org-extra-time-called-regular.json"))
    assert pick(match, "home_score home_score_regular away_score_regular") == (2, 1, 1)


@pytest.mark.parametrize(
    ("full_time", "penalties", "wanted"),
    [
        ((3, 5), (4, 4), (2, 4, "away")),
        ((3, 4), (3, 3), (2, 3, "away")),
        ((5, 4), (3, 3), (4, 3, "home")),
        ((1, 1), (4, 2), (4, 2, "home")),
    ],
)
def test_level_penalties_give_way_to_the_kicks_in_full_time(full_time, penalties, wanted):
    answer = fault("football-data-org-penalties-disagree.json")
    for name, pair in (("fullTime", full_time), ("penalties", penalties)):
        answer["matches"][0]["score"][name] = dict(zip(("home", "away"), pair, strict=True))
    (match,) = documents(*FEED, answer)
    assert pick(match, "home_score_shootout away_score_shootout winner") == wanted
    assert pick(match, "home_score away_score") == (1, 1)


@pytest.mark.parametrize("team", [None, 12])
def test_a_penalty_of_play_is_no_kick_of_the_shootout(team):
    answer = fault("football-data-org-penalty-in-play-and-shootout.json")
    answer["penalties"][0]["team"]["id"] = team
    (match,) = documents(*FEED, answer)
    assert [pick(event, "type player_id") for event in match["events"]] == [
        ("penalty_goal", "3"),
        ("goal", "1"),
        ("shootout_goal", "1"),
        ("shootout_missed", "4"),
    ]


def test_a_time_in_place_of_the_status_means_scheduled():
    (match,) = documents(*FEED, fault("football-data-org-status-is-a-time.json"))
    assert pick(match, "status home_score") == ("scheduled", None)


def test_a_time_in_place_of_the_status_leaves_a_result_alone():
    garbled = made_up("matches")
    garbled["matches"][0]["status"] = "2024-03-08 15:00:00Z"
    assert changes(*FEED, made_up("matches"), garbled)[1] == []


def test_the_winner_of_a_second_leg_is_the_matchs():
    answer = fault("football-data-org-penalties-disagree.json")
    answer["matches"][0]["score"].update(
        winner="AWAY_TEAM",
        regularTime={"home": 2, "away": 1},
        penalties={"home": 1, "away": 3},
        fullTime={"home": 3, "away": 4},
    )
    (match,) = final(*FEED, answer)
    assert pick(match, "home_score away_score away_score_shootout winner") == (2, 1, 3, "home")


def test_statistics_that_are_all_zero_are_none():
    answer = made_up("match")
    for side in ("homeTeam", "awayTeam"):
        answer[side]["statistics"] = {"ball_possession": 0, "shots": 0}
    assert documents(*FEED, answer)[0]["statistics"] == []


@pytest.mark.parametrize("folded", ["goals", "bookings", "substitutions", "lineup"])
def test_a_list_with_one_part_folded_leaves_that_part_alone(folded):
    answer = made_up("unfolded_matches")
    [match] = answer["matches"]
    if folded == "lineup":
        for side in ("homeTeam", "awayTeam"):
            match[side].update(lineup=[], bench=[], formation=None, coach={"name": None})
    else:
        match[folded] = []
    assert operations(*FEED, made_up("unfolded_matches"), answer)[1] == ""


@pytest.mark.parametrize("has_other_parts", [True, False])
def test_a_list_that_is_back_at_no_goals_deletes_them(has_other_parts):
    answer = made_up("unfolded_matches" if has_other_parts else "matches")
    goalless = {"home": 0, "away": 0}
    answer["matches"][0].update(goals=[], bookings=[])
    answer["matches"][0]["score"].update(fullTime=goalless, halfTime=goalless, winner="DRAW")
    assert operations(*FEED, made_up("unfolded_matches"), answer)[1] == "ddu"


def test_a_time_in_place_of_the_status_leaves_one_matchs_result_alone():
    garbled = made_up("match") | {"status": "2024-03-08 15:00:00Z"}
    assert operations(*FEED, made_up("match"), garbled)[1] == ""
