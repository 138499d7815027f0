import json
from decimal import Decimal

import pytest

from tests.corpus import corpus
from tests.unit.packs.mapping import (
    changes,
    documents,
    fault,
    pick,
    problems,
    sample,
    score_from_events,
)

FEED = ("api-football", "match")


def made_up(layout):
    return json.loads(sample("api-football", f"match-{layout}.json"))


def real(name):
    return json.loads(corpus(f"api-football/{name}.json").read_bytes())


def in_state(code, elapsed=None):
    answer = made_up("fixtures")
    answer["response"][0]["fixture"]["status"] = {"short": code, "elapsed": elapsed}
    return answer


def test_a_season_has_every_match_and_score():
    answer = real("epl_2024-25_fixtures")
    matches = documents(*FEED, answer)
    assert {m["match_id"]: pick(m, "home_score away_score") for m in matches} == {
        str(f["fixture"]["id"]): pick(f["goals"], "home away") for f in answer["response"]
    }
    assert sum(m["home_score"] + m["away_score"] for m in matches) == 1115
    assert {m["round"] for m in matches} == {str(number) for number in range(1, 39)}
    assert sum(m["winner"] == "draw" for m in matches) == 93


def test_a_match_in_detail():
    (match,) = documents(*FEED, real("fixture_1208021"))
    assert pick(match, "kickoff_date kickoff_time") == ("2024-08-16", "2024-08-16T19:00:00Z")
    assert (len(match["events"]), len(match["lineups"])) == (16, 40)
    assert sum(row["is_starter"] for row in match["lineups"]) == 22
    assert score_from_events(match) == pick(match, "home_score away_score") == (1, 0)
    swaps = [pick(e, "type player_name related_player_name") for e in match["events"]]
    assert ("substitution", "J. Zirkzee", "M. Mount") in swaps
    assert {"team_id": "33", "name": "possession", "value": 55} in match["statistics"]


def test_a_list_after_the_detail_changes_nothing_of_that_match():
    _, later = changes(*FEED, real("fixture_1208021"), real("epl_2024-25_fixtures"))
    assert [change.op for change in later] == ["c"] * 379


@pytest.mark.parametrize("position", [3, 13], ids=["substitution", "goal"])
def test_removing_an_incident_changes_only_that_event(position):
    without = real("fixture_1208021")
    gone = without["response"][0]["events"].pop(position)
    _, (change,) = changes(*FEED, real("fixture_1208021"), without)
    assert (change.op, change.before["minute"]) == ("d", gone["time"]["elapsed"])


@pytest.mark.parametrize(
    ("code", "elapsed", "expected"),
    [
        ("NS", None, ("scheduled", None, None, None, None, None)),
        ("PST", None, ("postponed", None, None, None, None, None)),
        ("1H", 30, ("live", "first_half", 30, 2, None, None)),
        ("HT", 45, ("break", None, None, 2, 1, None)),
        ("ET", 110, ("live", "second_half_extratime", 110, 2, 1, None)),
        ("P", 120, ("live", "shootout", None, 2, 1, None)),
        ("AET", 120, ("finished", None, None, 2, 1, "home")),
        ("ABD", 70, ("abandoned", None, None, 2, 1, None)),
        ("AWD", None, ("awarded", None, None, 2, 1, "home")),
    ],
)
def test_states(code, elapsed, expected):
    (match,) = documents(*FEED, in_state(code, elapsed))
    assert pick(match, "status period minute home_score home_score_halftime winner") == expected


def test_an_open_kickoff_has_only_a_date():
    (match,) = documents(*FEED, in_state("TBD"))
    assert pick(match, "kickoff_date kickoff_time") == ("2024-03-08", None)


@pytest.mark.parametrize(
    ("kind", "detail", "comments", "elapsed", "expected"),
    [
        ("Goal", "Own Goal", None, 45, ("own_goal", "first_half", 45, None)),
        ("Goal", "Penalty", None, 93, ("penalty_goal", "second_half", 90, 3)),
        ("Goal", "Missed Penalty", None, 50, ("penalty_missed", "second_half", 50, None)),
        ("Goal", "Penalty", "Penalty Shootout", 120, ("shootout_goal", "shootout", None, None)),
        ("Card", "Second Yellow card", None, 80, ("second_yellow_card", "second_half", 80, None)),
        ("Card", "Red Card", None, -5, ("red_card", None, None, None)),
        ("Var", "Goal cancelled", None, 20, ("var", "first_half", 20, None)),
    ],
)
def test_incidents(kind, detail, comments, elapsed, expected):
    answer = made_up("details")
    answer["response"][0]["events"][0].update(
        type=kind, detail=detail, comments=comments, time={"elapsed": elapsed, "extra": None}
    )
    (match,) = documents(*FEED, answer)
    assert pick(match["events"][0], "type period minute extra_minute") == expected


def test_player_statistics():
    (match,) = documents(*FEED, made_up("details"))
    assert {row["name"]: row["value"] for row in match["player_statistics"]} == {
        "minutes_played": 60,
        "rating": Decimal("7.4"),
        "goals": 1,
        "passes": 20,
        "passes_accurate": 17,
        "offsides": 2,
    }


def test_the_parts_of_a_match_add_up_to_its_detail():
    parts = map(made_up, ["fixtures", "events", "lineups", "statistics", "players", "details"])
    *earlier, (last,) = changes(*FEED, *parts)
    assert [len(found) for found in earlier] == [1, 3, 3, 1, 6]
    assert set(last.changed) == {
        f"{side}_{field}" for side in ("home", "away") for field in ("formation", "coach_name")
    }


def test_unknown_codes_go_to_review():
    answer = made_up("details")
    answer["response"][0]["events"][0]["detail"] = "Golden Goal"
    assert [p.field for p in problems(*FEED, answer)] == ["events.type"]
    assert [p.field for p in problems(*FEED, in_state("XYZ"))] == ["status"]


@pytest.mark.parametrize("layout", ["fixtures", "events"])
def test_an_empty_answer_is_fine_unless_it_has_errors(layout):
    empty = made_up(layout) | {"response": []}
    assert documents(*FEED, empty) == []
    assert [p.cause for p in problems(*FEED, empty | {"errors": {"token": "no"}})] == ["no_layout"]


def test_odds():
    (match,) = documents("api-football", "odds", sample("api-football", "odds-odds.json"))
    assert [pick(price, "market line outcome") for price in match["prices"][2:]] == [
        ("1x2", "", "away"),
        ("handicap", "0.5", "home"),
        ("handicap", "0.5", "away"),
        ("totals", "2.5", "over"),
        ("Exact Goals Number", "", "0"),
    ]


@pytest.mark.parametrize(("parameters", "deleted"), [({}, 4), ({"bet": "1"}, 0)])
def test_odds_for_one_bet_delete_no_others(parameters, deleted):
    whole = sample("api-football", "odds-odds.json")
    part = json.loads(whole) | {"parameters": parameters}
    del part["response"][0]["bookmakers"][0]["bets"][1:]
    assert len(changes("api-football", "odds", whole, part)[1]) == deleted


def test_standings():
    table = sample("api-football", "competition-standings.json")
    (league,) = documents("api-football", "competition", table)
    fields = "group_name team_id position drawn lost goals_for"
    assert pick(league["standings"][1], fields) == ("", "12", 2, 1, 1, 2)


KICKS = ["shootout_goal", "shootout_missed"] * 2


def kinds(answer):
    return [event["type"] for event in documents(*FEED, answer)[0]["events"]]


@pytest.mark.parametrize(("minute", "extra_time"), [(120, 0), (90, None)])
def test_kicks_without_a_comment_are_still_kicks(minute, extra_time):
    answer = fault("api-football-kicks-without-comment.json")
    answer["response"][0]["score"]["extratime"] = {"home": extra_time, "away": extra_time}
    for event in answer["response"][0]["events"]:
        event["time"]["elapsed"] = minute
    assert kinds(answer) == KICKS


def test_a_last_minute_penalty_before_such_kicks_is_a_goal():
    answer = fault("api-football-kicks-without-comment.json")
    match = answer["response"][0]
    match["goals"] = {"home": 1, "away": 1}
    match["events"].insert(0, match["events"][0] | {"time": {"elapsed": 120, "extra": None}})
    assert kinds(answer) == ["penalty_goal", *KICKS]


def test_such_kicks_are_known_in_a_list_of_events_too():
    answer = fault("api-football-kicks-without-comment.json")
    events = made_up("events") | {"parameters": {"fixture": "501"}}
    events["response"] = answer["response"][0]["events"]
    assert changes(*FEED, answer, events)[1] == []


@pytest.mark.parametrize(
    ("cards", "wanted"),
    [
        (["Yellow Card", "Yellow Card", "Red Card"], ["yellow_card", "second_yellow_card"]),
        (["Yellow Card", "Second Yellow card", "Red Card"], ["yellow_card", "second_yellow_card"]),
        (["Yellow Card", "Red Card"], ["yellow_card", "red_card"]),
    ],
)
def test_a_second_booking_is_one_event(cards, wanted):
    answer = made_up("details")
    first = answer["response"][0]["events"][0] | {"type": "Card"}
    answer["response"][0]["events"] = [
        first | {"detail": card, "time": {"elapsed": 80 if n else 30}}
        for n, card in enumerate(cards)
    ]
    assert kinds(answer) == wanted


def test_statistics_that_are_all_zero_are_none():
    answer = made_up("details")
    zeros = [{"type": "Ball Possession", "value": "0%"}, {"type": "Total Shots", "value": 0}]
    answer["response"][0]["statistics"][0]["statistics"] = zeros
    assert documents(*FEED, answer)[0]["statistics"] == []


def test_a_status_in_another_letter_case_still_has_its_winner():
    assert documents(*FEED, in_state("ft"))[0]["winner"] == "home"


def test_a_round_with_another_dash_and_a_no_break_space():
    answer = fault("api-football-kicks-without-comment.json")
    answer["response"][0]["league"]["round"] = "Regular Season \u2013\u00a024"
    (match,) = documents("api-football", "match", answer)
    assert pick(match, "stage round") == ("Regular Season", "24")
