import json

import pytest
from lxml import etree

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

ENVELOPE = (
    '<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/">'
    "<s:Body>{}</s:Body></s:Envelope>"
)


def mapped(document):
    return documents("openligadb", "match", document)


def made_up(**changed):
    return [json.loads(sample("openligadb", "match-rest.json"))[0] | changed]


def results(*rows):
    names = ("resultTypeID", "resultName", "pointsTeam1", "pointsTeam2")
    return [dict(zip(names, row, strict=True)) for row in rows]


def goals(*rows):
    names = ("scoreTeam1", "scoreTeam2", "matchMinute")
    return [dict(zip(names, row, strict=True), goalID=n) for n, row in enumerate(rows, 1)]


def assert_scores(matches, wanted):
    assert {m["match_id"]: pick(m, "home_score away_score") for m in matches} == wanted
    assert {m["match_id"]: score_from_events(m) for m in matches} == wanted
    assert sum(len(m["events"]) for m in matches) == sum(map(sum, wanted.values()))


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("rest_bl1_2022-23_md01.json", "utf-8"), ("rest_bl1_2023-24_md12_latin1.json", "latin-1")],
)
def test_goals_add_up_to_the_results_in_the_file(name, encoding):
    given = json.loads(corpus(f"openligadb/{name}").read_text(encoding))
    wanted = {
        str(match["matchID"]): pick(result, "pointsTeam1 pointsTeam2")
        for match in given
        for result in match["matchResults"]
        if result["resultName"] == "Endergebnis"
    }
    assert_scores([match for match in mapped(given) if match["status"] != "scheduled"], wanted)


def test_goals_add_up_in_pascal_case():
    assert_scores(mapped(corpus("openligadb/rest_2017_pascalcase.json")), {"40493": (2, 3)})


def test_goals_add_up_in_soap():
    path = corpus("openligadb/soap_bl1_2014-15_md01.xml")
    wanted = {
        m.findtext("{*}matchID"): tuple(int(m.findtext(f"{{*}}pointsTeam{n}")) for n in (1, 2))
        for m in etree.parse(path).iter("{*}Matchdata")
    }
    assert_scores(mapped(path), wanted)


def test_every_layout_gives_the_same_records():
    names = ["rest.json", "rest_without_league.json", "rest_one_match.json", "soap.xml"]
    sequence = [sample("openligadb", f"match-{name}") for name in names]
    assert changes("openligadb", "match", *sequence)[1:] == [[], [], []]
    fields = "type team_id minute extra_minute"
    assert [pick(event, fields) for event in mapped(sequence[0])[0]["events"]] == [
        ("goal", "11", 21, None),
        ("penalty_goal", "12", 60, None),
        ("goal", "11", 90, 3),
    ]


def test_status_follows_from_the_results():
    fields = "status home_score home_score_regular winner"
    waiting = made_up(matchIsFinished=False, matchResults=[], goals=[])
    assert pick(mapped(waiting)[0], fields) == ("scheduled", None, None, None)
    assert pick(mapped(made_up(matchIsFinished=False))[0], fields) == ("live", 2, None, None)
    assert pick(mapped(made_up())[0], fields) == ("finished", 2, 2, "home")


@pytest.mark.parametrize("final", [(0, 0), (1, 1), (2, 3)])
def test_a_shootout_stays_out_of_the_score_whatever_the_final_result_holds(final):
    rows = results(
        (2, "Endergebnis", *final),
        (3, "nach 90 Minuten", 0, 0),
        (4, "nach Verlängerung", 1, 1),
        (5, "nach Elfmeterschießen", 2, 3),
    )
    scored = goals((1, 0, 95), (1, 1, 118), (1, 2, None))
    (match,) = mapped(made_up(group={"groupName": "Finale"}, matchResults=rows, goals=scored))
    fields = "away_score away_score_regular away_score_shootout winner stage"
    assert pick(match, fields) == (1, 0, 3, "away", "Finale")
    assert [pick(event, "type period minute") for event in match["events"]] == [
        ("goal", "first_half_extratime", 95),
        ("goal", "second_half_extratime", 118),
        ("shootout_goal", "shootout", None),
    ]


def test_a_goal_without_a_minute_counts_only_if_its_score_is_possible():
    scored = goals((0, 0, None), (2, 1, 80), (1, 1, None), (1, 0, 9), (1, 0, None), (3, 1, None))
    events = mapped(made_up(goals=scored))[0]["events"]
    assert [pick(e, "event_id team_id") for e in events] == [("4", "11"), ("3", "12"), ("2", "11")]


def test_an_older_update_is_late():
    older = made_up(lastUpdateDateTime="2021-03-08T16:00:00", matchIsFinished=False)
    assert changes("openligadb", "match", made_up(), older)[1] == []


def test_an_undecided_side_is_empty():
    side = {"teamId": 99, "teamName": "Sieger Halbfinale 1"}
    (match,) = mapped(made_up(team1=side, matchIsFinished=False, matchResults=[], goals=[]))
    assert pick(match, "home_team_id home_team_name") == (None, None)


@pytest.mark.parametrize(
    "error",
    [
        {"title": "Not Found", "status": 404},
        ENVELOPE.format("<s:Fault><faultcode>s:Server</faultcode></s:Fault>").encode(),
    ],
)
def test_errors_are_refused(error):
    assert [problem.cause for problem in problems("openligadb", "match", error)] == ["no_layout"]


def test_empty_answers_change_nothing():
    body = "<GetMatchdataResponse><GetMatchdataResult/></GetMatchdataResponse>"
    assert mapped([]) == mapped(ENVELOPE.format(body).encode()) == []


def test_during_play_the_latest_goal_gives_the_score():
    scored = goals((1, 1, 30), (1, 2, 55), (1, 0, 9))
    for rows in ([], results((2, "Endergebnis", 1, 1))):
        (match,) = mapped(made_up(matchIsFinished=False, matchResults=rows, goals=scored))
        assert pick(match, "status home_score away_score") == ("live", 1, 2)


def test_added_time_that_is_counted_on():
    rows = results((1, "Halbzeit", 1, 0), (2, "Endergebnis", 2, 1))
    scored = goals((1, 0, 47), (1, 1, 47), (2, 1, 94))
    events = mapped(made_up(matchResults=rows, goals=scored))[0]["events"]
    assert [pick(e, "minute extra_minute") for e in events] == [(45, 2), (47, None), (90, 4)]


def test_a_table_takes_its_league_and_season_from_outside():
    table = sample("openligadb", "competition-table.kl1-2031.json")
    for meta in ({"filename": "kl1_2031.json"}, {"query": {"league": "kl1", "season": "2031"}}):
        (league,) = documents("openligadb", "competition", table, meta)
        assert pick(league, "competition_id season") == ("kl1", 2031)
        assert pick(league["standings"][1], "position drawn goals_against") == (2, 1, 3)
    found = problems("openligadb", "competition", table, {"filename": "table.json"})
    assert "bl1-2024.json" in found[0].hint


SCORES = "home_score away_score home_score_shootout away_score_shootout winner"


@pytest.mark.parametrize(
    "rows",
    [
        [(2, "Endergebnis", 1, 1)],
        [(2, "Endergebnis", 2, 4)],
        [(2, "Endergebnis", 1, 1), (5, "nach Elfmeterschießen", 2, 4)],
        [(2, "Endergebnis", 1, 1), (5, "nach Elfmeterschießen", 1, 3)],
        [(2, "Endergebnis", 2, 4), (5, "nach Elfmeterschießen", 2, 4)],
    ],
)
def test_kicks_among_the_goals_give_the_shootout(rows):
    answer = fault("openligadb-kicks-only-in-goals.json")
    answer[0]["matchResults"] = results(*rows)
    (match,) = mapped(answer)
    assert pick(match, SCORES) == (1, 1, 1, 3, "away")
    assert [event["type"] for event in match["events"]] == ["goal"] * 2 + ["shootout_goal"] * 4


def test_results_with_no_type_are_known_by_their_names():
    (match,) = mapped(fault("openligadb-result-type-zero.json"))
    assert pick(match, "home_score away_score home_score_halftime") == (3, 1, 1)


@pytest.mark.parametrize("group", ["2. Spieltag", "Vorrunde"])
@pytest.mark.parametrize("has_extra_time", [True, False])
def test_a_copy_of_the_final_score_is_no_shootout(group, has_extra_time):
    answer = fault("openligadb-copied-shootout.json")
    answer[0]["group"]["groupName"] = group
    if not has_extra_time:
        del answer[0]["matchResults"][2]
    assert pick(mapped(answer)[0], SCORES) == (1, 2, None, None, "away")


def test_a_match_that_is_closed_before_its_result_takes_it_from_the_goals():
    (match,) = mapped(fault("openligadb-finished-before-result.json"))
    assert pick(match, SCORES) == (2, 0, None, None, "home")


def test_spaces_around_a_round_and_scores_as_text_change_nothing():
    answer = made_up(group={"groupName": "\u00a04. Spieltag "})
    for row in answer[0]["matchResults"] + answer[0]["goals"]:
        row.update({name: str(n) for name, n in row.items() if "Team" in name})
    assert mapped(answer) == mapped(made_up(group={"groupName": "4. Spieltag"}))


@pytest.mark.parametrize("name", ["nach Elfmeterschießen", "n.E."])
@pytest.mark.parametrize(
    ("entered", "kicks"), [((6, 4), (5, 3)), ((2, 5), (1, 4)), ((4, 2), (4, 2)), ((7, 6), (7, 6))]
)
def test_a_result_that_no_shootout_can_have_includes_the_goals_of_play(name, entered, kicks):
    rows = results((2, "Endergebnis", 1, 1), (5, name, *entered))
    (match,) = mapped(made_up(group={"groupName": "Finale"}, matchResults=rows, goals=[]))
    assert pick(match, SCORES)[:4] == (1, 1, *kicks)
