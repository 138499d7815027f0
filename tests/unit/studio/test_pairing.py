"""Pairing at any depths. Each test says what the example must then give."""

import pytest

from matchwire.feedtypes import FeedType
from matchwire_api.studio.mapping import edits
from matchwire_api.studio.mapping.previewing import is_changed
from matchwire_api.studio.mapping.view import CannotEdit
from matchwire_api.studio.mapping.workbench import Example
from tests.made_up import game
from tests.unit.studio.bench import bench_with, edit, paired, pairing, target

DAY = {
    "league": {"name": "Coast League"},
    "games": [
        {
            "id": number,
            "day": "2031-08-02",
            "at": "2031-08-02 15:00",
            "score": [number, 0],
            "teams": [
                {"side": side, "name": f"{side} {number}", "goals": [{"min": minute, "by": "Ash"}]}
                for side, minute in (("away", 10 * number), ("home", 10 * number + 1))
            ],
        }
        for number in (1, 2)
    ],
}


@pytest.fixture
def bench():
    made = bench_with(DAY)
    paired(made, "games", "")
    return made


def test_a_field_outside_the_record_repeats_for_each(bench):
    assert paired(bench, "league/name", "competition_name") == ["Coast League"] * 2


def test_a_list_paired_with_one_field_asks_which_item_and_guesses_the_side(bench):
    [question] = pairing(bench, "games/teams/name", "home_team_name").questions
    assert question.text == "Which item of teams is meant?"
    assert list(question.options.values()) == [
        "The one whose side is “home” → home 1",
        "The one whose side is “away” → away 1",
        "The first → away 1",
        "The second → home 1",
        "The last → home 1",
    ]
    assert paired(bench, "games/teams/name", "home_team_name") == ["home 1", "home 2"]
    assert paired(bench, "games/teams/name", "away_team_name", "first") == ["away 1", "away 2"]


def test_a_list_of_values_is_picked_from_by_position(bench):
    assert paired(bench, "games/score", "home_score") == [1, 2]
    assert paired(bench, "games/score", "away_score") == [0, 0]


def test_a_list_of_groups_asks_for_the_field_too_or_is_counted(bench):
    names = paired(bench, "games/teams", "venue_name", "name:", "side is “away”")
    assert names == ["away 1", "away 2"]
    assert paired(bench, "games/teams", "attendance", "How many") == [2, 2]


def test_a_list_two_deep_is_flattened_and_its_items_reach_upwards(bench):
    paired(bench, "games/teams/goals", "events.")
    assert paired(bench, "games/teams/goals/min", "events.minute") == [10, 11, 20, 21]
    assert paired(bench, "games/teams/side", "events.team_id") == ["away", "home"] * 2
    assert paired(bench, "games/id", "events.info") == ["1", "1", "2", "2"]
    assert paired(bench, "league/name", "events.player_name") == ["Coast League"] * 4


def test_a_field_paired_first_brings_its_lists_along():
    bench = bench_with(DAY)
    assert paired(bench, "games/teams/goals/min", "events.minute", "item of games") == [
        10,
        11,
        20,
        21,
    ]
    assert len(bench.result.documents) == 2


def test_a_document_that_is_one_record_is_not_taken_for_its_inner_list():
    bench = bench_with(game(5, [(1, "G", 10), (2, "Y", 20)]))
    assert paired(bench, "incidents/minute", "events.minute") == [10, 20]
    assert paired(bench, "id", "match_id") == ["5"]
    bench.open(Example("reply", b'{"error": "quota"}'))
    assert bench.view.block(()) is None


def test_lists_keyed_by_id_give_their_labels_and_can_be_climbed():
    incidents = {"501": {"at": 3, "who": {"9001": {"name": "Ash"}}}, "502": {"at": 8}}
    bench = bench_with({"season": 2031, "event": {"7001": {"ground": "Quay", "all": incidents}}})
    paired(bench, "event", "")
    paired(bench, "event/all", "events.")
    assert paired(bench, "event/(the item's label)", "match_id") == ["7001"]
    assert paired(bench, "event/ground", "events.info") == ["Quay", "Quay"]
    assert paired(bench, "event/all/who/name", "events.player_name") == ["Ash", None]
    view = bench.view
    assert view.sources(view.rule(target("events.info")), (("events", 0),)) == [
        view.source.find("event", "ground")
    ]


def test_an_xml_element_that_stands_alone_is_still_a_list():
    one, two = b'<goal min="4">Ash</goal>', b'<goal min="9">Birch</goal>'
    bench = bench_with(b'<game id="1" a="" b=""><scorers>%s</scorers></game>' % one)
    paired(bench, "game", "")
    paired(bench, "game/scorers/goal", "events.")
    assert paired(bench, "game/scorers/goal", "events.player_name") == ["Ash"]
    assert paired(bench, "game/id", "events.info") == ["1"]
    bench.open(Example("more", b'<game id="1"><scorers>%s</scorers></game>' % (one + two)))
    assert bench.result.values("events.player_name") == ["Ash", "Birch"]


def test_names_with_signs_stay_names():
    bench = bench_with(b"Id,Home's [team] *,$away\n007,Alder,Brindle\n")
    assert paired(bench, "Id", "match_id") == ["007"]
    assert paired(bench, "Home's [team] *", "home_team_name") == ["Alder"]
    assert paired(bench, "$away", "away_team_name") == ["Brindle"]


def test_an_item_is_picked_by_a_value_with_quotes_in_it():
    rows = [{"type": "it's ']", "n": 1}, {"type": "b", "n": 2}]
    bench = bench_with({"id": 1, "a": 1, "b": 1, "rows": rows})
    assert paired(bench, "rows/n", "attendance", "it's") == [1]


def test_a_time_with_no_zone_asks_for_one(bench):
    kickoffs = paired(bench, "games/at", "kickoff_time", "Europe/Berlin")
    assert kickoffs == ["2031-08-02T13:00:00Z"] * 2


def test_a_second_source_can_replace_join_or_stand_in(bench):
    paired(bench, "league/name", "stage")
    assert paired(bench, "games/id", "stage", "Join") == ["Coast League 1", "Coast League 2"]
    assert paired(bench, "games/day", "stage") == ["2031-08-02"] * 2


def test_equal_names_pair_themselves_through_groups_and_lists():
    fields = {"game_id": {}, "town": {"output": ["ground", "town"]}, "other": {}}
    kind = FeedType(name="t", fields=fields, collections={"goals": {"fields": {"min": {}}}})
    bench = bench_with([{"gameId": 1, "ground": {"town": "Alder"}, "Goals": [{"min": 4}]}], kind)
    paired(bench, "", "")
    assert bench.result.documents == [
        {"game_id": "1", "ground": {"town": "Alder"}, "other": None, "goals": [{"min": "4"}]}
    ]


def test_a_single_value_cannot_be_a_list(bench):
    with pytest.raises(CannotEdit, match="is a single value"):
        pairing(bench, "games/id", "events.")


def test_undo_and_redo_go_step_by_step_and_mark_what_changed(bench):
    paired(bench, "games/id", "match_id")
    paired(bench, "games/score", "home_score")
    marked = [is_changed(bench.before, bench.result, "", 0, n) for n in ("match_id", "home_score")]
    assert marked == [False, True]
    bench.commit(bench.undoing())
    assert bench.result.values("home_score") == [None, None]
    bench.commit(bench.redoing())
    assert bench.result.values("home_score") == [1, 2]
    for _ in range(3):
        bench.commit(bench.undoing())
    assert bench.view.rules == {}
    paired(bench, "games", "")
    with pytest.raises(CannotEdit, match="nothing to redo"):
        bench.redoing()


def test_what_is_mandatory_is_counted_and_cannot_be_switched_off(bench):
    paired(bench, "games/teams/goals", "events.")
    paired(bench, "games/id", "match_id")
    lacking = ["home_team_name", "away_team_name", "events.event_id", "events.type"]
    assert [one.path for one in bench.view.lacking()] == lacking
    edit(bench, lambda view: edits.switch(view, target("events."), on=False))
    assert [one.path for one in bench.view.lacking()] == lacking[:2]
    with pytest.raises(CannotEdit, match="mandatory"):
        edits.switch(bench.view.copy(), target("match_id"), on=False)


def test_deleting_a_rule_takes_those_that_are_made_from_it(bench):
    paired(bench, "games/id", "match_id")
    paired(bench, "games/day", "stage")
    edit(bench, lambda view: edits.put_rule(view, target("round"), "$record.stage"))
    edit(bench, lambda view: edits.delete(view, target("stage")))
    assert [one.path for one in bench.view.paired()] == ["match_id"]


@pytest.mark.parametrize(
    ("content", "cause"), [(b'{"a": ', "cannot be read"), (b"[]", "no fields")]
)
def test_a_useless_example_is_refused_and_the_old_one_stays(bench, content, cause):
    with pytest.raises(CannotEdit, match=cause):
        bench.open(Example("bad.json", content))
    assert bench.example.name == "example"
