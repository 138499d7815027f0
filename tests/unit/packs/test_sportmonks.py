import json
from decimal import Decimal

import pytest

from tests.corpus import corpus
from tests.unit.packs.mapping import (
    changes,
    documents,
    operations,
    pick,
    problems,
    sample,
    score_from_events,
)

FEED = ("sportmonks", "match")


def made_up(name):
    return json.loads(sample("sportmonks", f"{name}.json"))


def test_v2_livescores_have_no_score_before_kickoff():
    answer = json.loads(corpus("sportmonks/v2_livescores_2020-09.json").read_bytes())
    statuses = {"FT": "finished", "NS": "scheduled", "POSTP": "postponed"}
    for match, source in zip(documents(*FEED, answer), answer["data"], strict=True):
        status = statuses[source["time"]["status"]]
        score = pick(source["scores"], "localteam_score visitorteam_score")
        assert match["status"] == status
        assert pick(match, "home_score away_score") == (
            score if status == "finished" else (None, None)
        )
        assert match["home_team_name"] == source["localTeam"]["data"]["name"]


def test_v2_goals_add_up():
    matches = documents(*FEED, corpus("sportmonks/v2_livescores_events.json"))
    assert [score_from_events(match) for match in matches] == [(2, 1), (0, 2)]
    assert [pick(match, "winner away_score_halftime") for match in matches] == [
        ("home", 0),
        ("away", 2),
    ]


def test_v3_final_with_a_shootout():
    path = corpus("sportmonks/v3_fixture_psg_arsenal_penalties.json")
    source = json.loads(path.read_bytes())["data"]
    (match,) = documents(*FEED, path)
    assert score_from_events(match) == pick(match, "home_score away_score") == (1, 1)
    assert pick(match, "home_score_shootout away_score_shootout winner") == (4, 3, "home")
    assert pick(match, "home_score_halftime home_score_regular") == (0, 1)
    assert match["kickoff_time"] == "2026-05-30T16:00:00Z"
    for name in ("events", "lineups", "statistics"):
        assert len(match[name]) == len(source[name])
    kicks = [event for event in match["events"] if event["period"] == "shootout"]
    assert [kick["minute"] for kick in kicks] == [None] * 10
    assert sum(kick["type"] == "shootout_goal" for kick in kicks) == 7
    assert sum(row["value"] for row in match["player_statistics"] if row["name"] == "goals") == 2


@pytest.mark.parametrize("layout", ["v3_full", "v3_live", "v2_full", "v2_live"])
def test_an_own_goal_counts_for_the_side_whose_score_it_raised(layout):
    (match,) = documents(*FEED, made_up(f"match-{layout}"))
    assert score_from_events(match) == pick(match, "home_score away_score") == (2, 0)


@pytest.mark.parametrize(
    "layouts", ["v3_full v3_live v3_fixtures v3_schedule", "v2_full v2_live v2_fixtures no_results"]
)
def test_fewer_includes_change_nothing(layouts):
    first, *later = changes(*FEED, *(made_up(f"match-{name}") for name in layouts.split()))
    assert pick(first[0].after, "season venue_name home_formation") == (2023, "Quay Park", "4-3-3")
    assert later == [[], [], []]


def test_v3_without_any_include_changes_nothing_either():
    bare = made_up("match-v3_fixtures")
    del bare["data"][0]["participants"], bare["data"][0]["scores"]
    assert changes(*FEED, made_up("match-v3_full"), bare)[1] == []


def test_a_removed_goal_is_deleted():
    without = made_up("match-v3_live")
    del without["data"][0]["events"][2]
    _, (change,) = changes(*FEED, made_up("match-v3_full"), without)
    assert (change.op, change.before["type"]) == ("d", "own_goal")


@pytest.mark.parametrize(
    ("v3", "v2", "minute", "expected"),
    [
        (1, "NS", None, ("scheduled", None, None, None, None)),
        (2, "LIVE", 30, ("live", "first_half", 30, 2, None)),
        (3, "HT", 45, ("break", None, None, 2, None)),
        (22, "LIVE", 93, ("live", "second_half", 90, 2, None)),
        (9, "PEN_LIVE", 120, ("live", "shootout", None, 2, None)),
        (12, "CANCL", None, ("cancelled", None, None, None, None)),
        (17, "AWARDED", None, ("awarded", None, None, 2, "home")),
    ],
)
def test_both_versions_agree_on_states(v3, v2, minute, expected):
    new, old = made_up("match-v3_fixtures"), made_up("match-v2_fixtures")
    clock = {"ticking": True, "minutes": minute, "counts_from": 45 * (v3 != 2), "period_length": 45}
    new["data"][0].update(state_id=v3, periods=[clock])
    old["data"][0]["time"].update(status=v2, minute=minute)
    for answer in (new, old):
        (match,) = documents(*FEED, answer)
        assert pick(match, "status period minute home_score winner") == expected


def test_a_placeholder_is_an_undecided_side():
    answer = made_up("match-v3_fixtures")
    answer["data"][0]["state_id"] = 1
    answer["data"][0]["participants"][0].update(placeholder=True, name="Winner of match 3")
    (match,) = documents(*FEED, answer)
    assert pick(match, "home_team_id away_team_id away_team_name") == ("11", None, None)


def test_v2_lineups_and_statistics():
    (match,) = documents(*FEED, made_up("match-v2_full"))
    assert [pick(row, "position is_starter") for row in match["lineups"]] == [
        ("forward", True),
        ("midfielder", False),
    ]
    figures = match["statistics"] + match["player_statistics"]
    assert {row["name"]: row["value"] for row in figures} == {
        "possession": 58,
        "shots": 15,
        "shots.insidebox": 9,
        "goals": 1,
        "minutes_played": 60,
        "rating": Decimal("7.4"),
    }


def test_odds_rows_gather_under_their_match():
    (match,) = documents("sportmonks", "odds", corpus("sportmonks/v3_odds_handmade.json"))
    assert [pick(price, "market outcome price") for price in match["prices"]] == [
        ("1x2", "home", Decimal("2.5")),
        ("1x2", "draw", Decimal("3.2")),
    ]


def test_markets():
    (match,) = documents("sportmonks", "odds", made_up("odds-odds"))
    assert [pick(price, "market line outcome is_suspended") for price in match["prices"]] == [
        ("1x2", "", "home", False),
        ("totals", "2.5", "over", False),
        ("handicap", "-0.75", "home", False),
        ("handicap", "-0.75", "away", False),
        ("btts", "", "yes", True),
        ("Exact Total Goals", "", "2", False),
    ]


def test_only_a_fixtures_own_odds_delete_prices_and_only_in_their_markets():
    *answers, moved = map(made_up, ["odds-odds", "odds-odds_with_fixture", *["odds-fixtures"] * 2])
    [totals] = [price for price in moved["data"]["odds"] if price["market_id"] == 80]
    totals["total"] = "3.5"
    assert operations("sportmonks", "odds", *answers, moved)[1:] == ["u", "", "cd"]


@pytest.mark.parametrize("feed_type", ["match", "odds"])
def test_errors_and_empty_answers(feed_type):
    for empty in ({"data": []}, made_up("match-no_results")):
        assert documents("sportmonks", feed_type, empty) == []
    for error in ({"message": "Wrong token"}, {"error": {"message": "Wrong token", "code": 401}}):
        assert [p.cause for p in problems("sportmonks", feed_type, error)] == ["no_layout"]


def test_statistics_that_are_all_zero_are_none():
    new, old = made_up("match-v3_full"), made_up("match-v2_full")
    new["data"]["statistics"] = [
        {"type_id": kind, "participant_id": 11, "data": {"value": 0}} for kind in (42, 45)
    ]
    old["data"]["stats"]["data"] = [{"team_id": 11, "possessiontime": 0, "shots": {"total": 0}}]
    assert [documents(*FEED, answer)[0]["statistics"] for answer in (new, old)] == [[], []]


@pytest.mark.parametrize("layout", ["v3_full", "v2_full"])
def test_leaving_out_any_one_include_changes_nothing(layout):
    whole = made_up(f"match-{layout}")
    always = {"time", "formations", "scores"} if layout == "v2_full" else set()
    includes = {name for name, part in whole["data"].items() if isinstance(part, dict | list)}
    parts = [
        whole | {"data": {name: part for name, part in whole["data"].items() if name != one}}
        for one in sorted(includes - always - {"localTeam", "visitorTeam"})
    ]
    assert len(parts) > 6
    assert set(operations(*FEED, whole, *parts)[1:]) == {""}


def test_statistics_leave_the_expected_goals_of_another_include():
    with_both = made_up("match-v3_full")
    with_both["data"]["xgfixture"] = [{"type_id": 5304, "participant_id": 11, "data": {"value": 1}}]
    assert operations(*FEED, with_both, made_up("match-v3_full"))[1] == ""


def test_events_without_the_scores_still_lose_a_removed_goal():
    without = made_up("match-v3_live")
    del without["data"][0]["events"][2], without["data"][0]["scores"]
    assert operations(*FEED, made_up("match-v3_full"), without)[1] == "d"
