import json

import pytest

from tests.corpus import corpus
from tests.unit.packs.mapping import changes, documents, pick, problems, sample, score_from_events


def detail(**changed):
    document = json.loads(sample("enetpulse", "match-with_properties.json"))
    document["event"]["901"].update(changed)
    return document, *document["event"]["901"]["event_participants"].values()


def mapped(document):
    return documents("enetpulse", "match", document)


def test_fixtures():
    matches = mapped(corpus("enetpulse/events_2022-04-23.json"))
    assert [pick(m, "home_team_name away_team_name venue_name round season") for m in matches] == [
        ("Norwich City", "Newcastle United", "Carrow Road", "34", 2021),
        ("Manchester City", "Watford", "Etihad Stadium", "34", 2021),
        ("Arsenal", "Manchester United", "Emirates Stadium", "34", 2021),
    ]
    assert {pick(m, "status home_score") for m in matches} == {("live", 0), ("scheduled", None)}


def test_incidents_under_the_event():
    (match,) = mapped(corpus("enetpulse/made_up_event_with_incidents.json"))
    assert score_from_events(match) == pick(match, "home_score away_score") == (2, 1)
    assert [pick(event, "type minute extra_minute") for event in match["events"]] == [
        ("goal", 12, None),
        ("yellow_card", 45, 2),
        ("penalty_goal", 67, None),
        ("goal", 90, 4),
    ]


def test_incidents_under_the_teams_are_joined_to_their_second_players():
    (match,) = mapped(detail()[0])
    assert [pick(e, "type team_id player_name related_player_name") for e in match["events"]] == [
        ("goal", "11", "Tavi Marlin", "Nilo Reef"),
        ("substitution", "11", "Joss Keel", "Tavi Marlin"),
        ("substitution", "11", "Arlo Tide", "Nilo Reef"),
        ("yellow_card", "12", "Oren Flint", None),
    ]
    assert [pick(player, "jersey_number position is_starter") for player in match["lineups"]] == [
        (9, "forward", True),
        (17, None, False),
    ]


def test_a_list_after_the_detail_changes_nothing():
    listed = sample("enetpulse", "match-without_properties.json")
    assert changes("enetpulse", "match", detail()[0], listed)[1] == []


def test_a_removed_incident_is_deleted():
    later, _, away = detail()
    del away["incident"]
    (change,) = changes("enetpulse", "match", detail()[0], later)[1]
    assert (change.op, change.before["type"]) == ("d", "yellow_card")


@pytest.mark.parametrize(
    ("kind", "code", "wanted"),
    [
        ("notstarted", "1", ("scheduled", None, None, None, None)),
        ("inprogress", "3", ("live", "second_half", 67, 1, None)),
        ("inprogress", "10", ("break", None, None, 1, None)),
        ("interrupted", "12", ("suspended", None, None, 1, None)),
        ("cancelled", "5", ("postponed", None, None, None, None)),
        ("finished", "6", ("finished", None, None, 1, "home")),
    ],
)
def test_statuses(kind, code, wanted):
    document, *_ = detail(status_type=kind, status_descFK=code, elapsed={"1": {"elapsed": "67"}})
    assert pick(mapped(document)[0], "status period minute home_score winner") == wanted


def test_a_shootout_stays_out_of_the_score():
    document, home, away = detail()
    for side, kicks in (home, 3), (away, 4):
        rows = {"ordinarytime": 1, "extratime": 1, "penaltyshootout": kicks, "finalresult": 9}
        side["result"] = {c: {"result_code": c, "value": str(n)} for c, n in rows.items()}
    away["incident"]["57"].update(incident_typeFK="12", incident_code="goal", elapsed="120")
    (match,) = mapped(document)
    fields = "away_score away_score_regular away_score_shootout winner"
    assert pick(match, fields) == (2, 1, 4, "away")
    assert pick(match["events"][-1], "type period minute") == ("shootout_goal", "shootout", None)


def test_unknown_codes_go_to_review():
    document, _, away = detail(status_type="misplaced")
    away["incident"]["57"]["incident_typeFK"] = "999"
    assert {p.value for p in problems("enetpulse", "match", document)} == {"misplaced", "999"}


def test_an_error_is_refused_and_an_empty_list_is_not():
    found = problems("enetpulse", "match", {"error_message": "No access"})
    assert [problem.cause for problem in found] == ["no_layout"]
    assert mapped({"events": []}) == mapped({"events": {}}) == []


@pytest.mark.parametrize(
    ("code", "wanted"),
    [("18", "goal"), ("19", "penalty_missed"), ("41", "own_goal"), ("33", "var")],
)
def test_extra_time_and_cancelled_incidents(code, wanted):
    text = sample("enetpulse", "match-with_properties.json").decode()
    assert '"incident_typeFK": "7"' in text
    edited = text.replace('"incident_typeFK": "7"', f'"incident_typeFK": "{code}"', 1)
    assert documents("enetpulse", "match", edited.encode())[0]["events"][0]["type"] == wanted
