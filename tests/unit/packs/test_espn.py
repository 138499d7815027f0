import json

import pytest

from tests.corpus import CORPUS, corpus
from tests.unit.packs.mapping import (
    changes,
    documents,
    fault,
    pick,
    problems,
    sample,
    score_from_events,
)


def scoreboard(status=None, state="in", period=2, **changed):
    document = json.loads(sample("espn", "match-scoreboard.json"))
    match = document["events"][0]["competitions"][0]
    match.update(changed)
    if status:
        kind = {"name": f"STATUS_{status}", "state": state}
        match["status"] = {"displayClock": "45'+2'", "period": period, "type": kind}
    return document, match


def mapped(document):
    return documents("espn", "match", document)[0]


@pytest.mark.parametrize("name", ["epl_scoreboard_2026-03-21.json", "wc2026_scoreboard.json"])
def test_scores_and_incidents_are_the_files(name):
    path = corpus(f"espn/{name}")
    matches = {match["match_id"]: match for match in documents("espn", "match", path)}
    events = json.loads(path.read_bytes())["events"]
    assert len(matches) == len(events)
    for event in events:
        match, given = matches[event["id"]], event["competitions"][0]
        assert len(match["events"]) == len(given["details"])
        if given["status"]["type"]["completed"]:
            scores = {side["homeAway"]: int(side["score"]) for side in given["competitors"]}
            wanted = pick(scores, "home away")
            assert pick(match, "home_score away_score") == wanted == score_from_events(match)
        else:
            assert pick(match, "status home_score winner attendance") == ("postponed", *[None] * 3)


@pytest.mark.parametrize(
    ("code", "state", "period", "wanted"),
    [
        ("SCHEDULED", "pre", 0, ("scheduled", None, None, None, None)),
        ("DELAYED", "pre", 0, ("scheduled", None, None, None, None)),
        ("FIRST_HALF", "in", 1, ("live", "first_half", 45, 2, None)),
        ("HALFTIME", "in", 1, ("break", None, None, 2, None)),
        ("DELAYED", "in", 2, ("suspended", None, None, 2, None)),
        ("OVERTIME", "in", 4, ("live", "second_half_extratime", 45, 2, None)),
        ("SHOOTOUT", "in", 5, ("live", "shootout", None, 2, None)),
        ("FINAL_AET", "post", 4, ("finished", None, None, 2, "home")),
        ("ABANDONED", "post", 2, ("abandoned", None, None, 2, None)),
        ("CANCELED", "post", 0, ("cancelled", None, None, None, None)),
    ],
)
def test_statuses(code, state, period, wanted):
    match = mapped(scoreboard(code, state, period)[0])
    assert pick(match, "status period minute home_score winner") == wanted


def test_a_shootout_decides_the_winner_and_its_kicks_have_no_minute():
    kick = {"shootout": True, "penaltyKick": True, "team": {"id": "12"}}
    kick["clock"] = {"displayValue": "120'"}
    document, match = scoreboard("FINAL_PEN", "post", details=[kick | {"scoringPlay": True}, kick])
    for side, kicks in zip(match["competitors"], (3, 4), strict=True):
        side.update(score="1", shootoutScore=kicks)
    match = mapped(document)
    assert pick(match, "away_score away_score_shootout winner") == (1, 4, "away")
    assert [pick(event, "type period minute") for event in match["events"]] == [
        ("shootout_goal", "shootout", None),
        ("shootout_missed", "shootout", None),
    ]


@pytest.mark.parametrize("name", ["Group A Winner", "Group B 2nd Place", "TBD Home"])
def test_an_undecided_side_and_time_are_empty(name):
    document, match = scoreboard("SCHEDULED", "pre", timeValid=False, details=[])
    match["competitors"][0]["team"]["displayName"] = name
    fields = "home_team_id home_team_name kickoff_time kickoff_date statistics"
    assert pick(mapped(document), fields) == (None, None, None, "2021-03-08", [])


def test_a_cancelled_goal_leaves_the_other_incidents_alone():
    later, match = scoreboard()
    del match["details"][0]
    (change,) = changes("espn", "match", scoreboard()[0], later)[1]
    assert (change.op, change.before["minute"]) == ("d", 21)


def test_unknown_codes_go_to_review():
    odd = {"type": {"id": "999", "text": "Pitch Invasion"}, "team": {"id": "11"}}
    found = problems("espn", "match", scoreboard("ECLIPSE", details=[odd])[0])
    assert {problem.value for problem in found} == {"STATUS_ECLIPSE", "Pitch Invasion"}


def test_an_error_is_refused_and_a_day_without_matches_is_not():
    assert [p.cause for p in problems("espn", "match", {"code": 400})] == ["no_layout"]
    assert documents("espn", "match", {"leagues": [], "events": []}) == []


def test_a_summary_adds_to_the_scoreboard_and_neither_undoes_the_other():
    board, summary = sample("espn", "match-scoreboard.json"), sample("espn", "match-summary.json")
    _, added, again, _ = found = changes("espn", "match", board, summary, board, summary)
    assert (again, found[3]) == ([], [])
    assert "d" not in {change.op for change in added}
    match = mapped(summary)
    assert pick(match, "home_score_halftime away_formation") == (1, "5-3-2")
    assert [pick(event, "type player_id related_player_id") for event in match["events"]] == [
        ("goal", "101", "103"),
        ("yellow_card", "201", None),
        ("substitution", "102", "101"),
        ("own_goal", "201", None),
    ]
    assert [pick(player, "position is_starter") for player in match["lineups"]] == [
        ("forward", True),
        (None, False),
        ("defender", True),
    ]


def test_a_summarys_shootout():
    summary = json.loads(sample("espn", "match-summary.json"))
    shots = [{"playerId": "101", "didScore": True}, {"playerId": "102", "didScore": False}]
    events = mapped(summary | {"shootout": [{"id": "11", "shots": shots}]})["events"]
    assert [pick(event, "event_id type minute") for event in events[-2:]] == [
        ("11:kick::101:1", "shootout_goal", None),
        ("11:kick::102:1", "shootout_missed", None),
    ]


def test_a_scorer_who_is_only_named_keeps_his_goal():
    pair = fault("espn-names-1-scoreboard.json"), fault("espn-names-2-summary.json")
    first, *later = changes("espn", "match", *pair, *pair)
    assert first[1].after["player_id"] == "101"
    assert [change.table.name for found in later for change in found] == ["match_lineups"]


def test_statistics_that_are_all_zero_are_none():
    assert mapped(fault("espn-all-zero-statistics.json"))["statistics"] == []


def test_a_summarys_statistics_have_the_shared_names_and_scale():
    match = mapped(fault("espn-summary-statistics.json"))
    figures = match["statistics"] + match["player_statistics"]
    assert {s["name"]: s["value"] for s in figures} == {
        "pass_accuracy": 80,
        "goals": 1,
        "assists": 0,
    }


def test_a_teams_schedule():
    match = mapped(fault("espn-team-schedule.json"))
    assert pick(match, "home_score away_score winner competition_id") == (1, 0, "home", "990")


def test_a_level_second_leg_is_a_draw_whoever_goes_through():
    document, match = scoreboard("FULL_TIME", "post", details=[])
    for side in match["competitors"]:
        side.update(score="1", winner=side["homeAway"] == "home")
    assert mapped(document)["winner"] == "draw"


def test_other_sports_are_refused():
    corpus("espn")
    files = list((CORPUS.with_name("corpus-sports") / "espn").iterdir())
    assert [[p.cause for p in problems("espn", "match", f)] for f in files] == [["no_layout"]] * 9


def test_another_sports_schedule_is_refused():
    schedule = fault("espn-team-schedule.json")
    schedule["team"]["clubhouse"] = "https://espn.example/nhl/team/_/name/hbr"
    assert [p.cause for p in problems("espn", "match", schedule)] == ["no_layout"]
