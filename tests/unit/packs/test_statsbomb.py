import json

import pytest

from tests.corpus import corpus
from tests.unit.packs.mapping import documents, pick, problems, sample


def made_up(**changed):
    return [json.loads(sample("statsbomb", "match-matches.json"))[0] | changed]


def mapped(**changed):
    return documents("statsbomb", "match", made_up(**changed))[0]


def test_world_cup_scores_are_the_files():
    path = corpus("statsbomb/wc2018_matches.json")
    wanted = {
        str(m["match_id"]): pick(m, "home_score away_score") for m in json.loads(path.read_bytes())
    }
    matches = documents("statsbomb", "match", path)
    assert {m["match_id"]: pick(m, "home_score away_score") for m in matches} == wanted
    # The four matches that went to a shoot-out.
    assert sum(m["winner"] is None for m in matches) == 4
    assert not [m for m in matches if m["venue_name"] != m["venue_name"].strip()]


def test_world_cup_kick_offs_agree_with_a_source_that_states_its_zones():
    def kick_offs(provider, name):
        matches = documents(provider, "match", corpus(f"{provider}/{name}"))
        return sorted(match["kickoff_time"] for match in matches)

    assert kick_offs("statsbomb", "wc2018_matches.json") == kick_offs("openfootball", "wc2018.json")


def test_a_season_of_unknown_zone_has_a_date_and_no_time():
    assert pick(mapped(), "kickoff_date kickoff_time season") == ("2021-06-14", None, 2020)


def test_the_zone_goes_by_competition_and_season():
    euro = {
        "competition": {"competition_id": 55},
        "season": {"season_id": 282, "season_name": "2024"},
    }
    assert mapped(**euro)["kickoff_time"] == "2021-06-14T15:00:00Z"
    assert mapped(**euro, kick_off=None)["kickoff_time"] is None


def test_only_a_match_outside_the_knockout_stage_is_known_to_be_drawn():
    fields = "winner home_score_regular group_name"
    assert pick(mapped(), fields) == ("draw", 1, "Group C")
    assert pick(mapped(competition_stage={"name": "Final"}), fields) == (None, None, None)


@pytest.mark.parametrize(
    ("code", "status"),
    [("scheduled", "scheduled"), ("postponed", "postponed"), ("deleted", "cancelled")],
)
def test_an_unplayed_match_has_no_score(code, status):
    assert pick(mapped(match_status=code), "status home_score winner") == (status, None, None)


def test_an_unknown_status_goes_to_review():
    (problem,) = problems("statsbomb", "match", made_up(match_status="misplaced"))
    assert (problem.cause, problem.value) == ("unknown_lookup_value", "misplaced")


@pytest.mark.parametrize("document", [{"message": "Unauthorized"}, [{"id": "a", "index": 1}]])
def test_other_documents_are_refused(document):
    assert [p.cause for p in problems("statsbomb", "match", document)] == ["no_layout"]


def test_an_empty_list_changes_nothing():
    assert documents("statsbomb", "match", []) == []
