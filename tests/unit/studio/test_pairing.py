"""Pairing at any depths. Each test says what the example must then give."""

import pytest

from matchwire.feedtypes import FeedType
from matchwire_api.studio.mapping import edits
from matchwire_api.studio.mapping.editor import Example
from matchwire_api.studio.mapping.previewing import is_changed
from matchwire_api.studio.mapping.view import EditError
from tests.made_up import game
from tests.unit.studio.support import edit, editor_with, paired, pairing, target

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
def editor():
    made = editor_with(DAY)
    paired(made, "games", "")
    return made


def test_a_field_outside_the_record_repeats_for_each(editor):
    assert paired(editor, "league/name", "competition_name") == ["Coast League"] * 2


def test_a_list_paired_with_one_field_asks_which_item_and_guesses_the_side(editor):
    [question] = pairing(editor, "games/teams/name", "home_team_name").questions
    assert question.text == "Which item of teams is meant?"
    assert list(question.options.values()) == [
        "The one whose side is “home” → home 1",
        "The one whose side is “away” → away 1",
        "The first → away 1",
        "The second → home 1",
        "The last → home 1",
    ]
    assert paired(editor, "games/teams/name", "home_team_name") == ["home 1", "home 2"]
    assert paired(editor, "games/teams/name", "away_team_name", "first") == ["away 1", "away 2"]


def test_a_list_of_values_is_picked_from_by_position(editor):
    assert paired(editor, "games/score", "home_score") == [1, 2]
    assert paired(editor, "games/score", "away_score") == [0, 0]


def test_a_list_of_groups_asks_for_the_field_too_or_is_counted(editor):
    names = paired(editor, "games/teams", "venue_name", "name:", "side is “away”")
    assert names == ["away 1", "away 2"]
    assert paired(editor, "games/teams", "attendance", "How many") == [2, 2]


def test_a_list_two_deep_is_flattened_and_its_items_reach_upwards(editor):
    paired(editor, "games/teams/goals", "events.")
    assert paired(editor, "games/teams/goals/min", "events.minute") == [10, 11, 20, 21]
    assert paired(editor, "games/teams/side", "events.team_id") == ["away", "home"] * 2
    assert paired(editor, "games/id", "events.info") == ["1", "1", "2", "2"]
    assert paired(editor, "league/name", "events.player_name") == ["Coast League"] * 4


def test_a_field_paired_first_brings_its_lists_along():
    editor = editor_with(DAY)
    assert paired(editor, "games/teams/goals/min", "events.minute", "item of games") == [
        10,
        11,
        20,
        21,
    ]
    assert len(editor.result.documents) == 2


def test_a_document_that_is_one_record_is_not_taken_for_its_inner_list():
    editor = editor_with(game(5, [(1, "G", 10), (2, "Y", 20)]))
    assert paired(editor, "incidents/minute", "events.minute") == [10, 20]
    assert paired(editor, "id", "match_id") == ["5"]
    editor.open(Example("reply", b'{"error": "quota"}'))
    assert editor.view.block(()) is None


def test_lists_keyed_by_id_give_their_labels_and_can_be_climbed():
    incidents = {"501": {"at": 3, "who": {"9001": {"name": "Ash"}}}, "502": {"at": 8}}
    editor = editor_with({"season": 2031, "event": {"7001": {"ground": "Quay", "all": incidents}}})
    paired(editor, "event", "")
    paired(editor, "event/all", "events.")
    assert paired(editor, "event/(the item's label)", "match_id") == ["7001"]
    assert paired(editor, "event/ground", "events.info") == ["Quay", "Quay"]
    assert paired(editor, "event/all/who/name", "events.player_name") == ["Ash", None]
    view = editor.view
    assert view.sources(view.rule(target("events.info")), (("events", 0),)) == [
        view.source.find("event", "ground")
    ]


def test_an_xml_element_that_stands_alone_is_still_a_list():
    one, two = b'<goal min="4">Ash</goal>', b'<goal min="9">Birch</goal>'
    editor = editor_with(b'<game id="1" a="" b=""><scorers>%s</scorers></game>' % one)
    paired(editor, "game", "")
    paired(editor, "game/scorers/goal", "events.")
    assert paired(editor, "game/scorers/goal", "events.player_name") == ["Ash"]
    assert paired(editor, "game/id", "events.info") == ["1"]
    editor.open(Example("more", b'<game id="1"><scorers>%s</scorers></game>' % (one + two)))
    assert editor.result.values("events.player_name") == ["Ash", "Birch"]


def test_names_with_signs_stay_names():
    editor = editor_with(b"Id,Home's [team] *,$away\n007,Alder,Brindle\n")
    assert paired(editor, "Id", "match_id") == ["007"]
    assert paired(editor, "Home's [team] *", "home_team_name") == ["Alder"]
    assert paired(editor, "$away", "away_team_name") == ["Brindle"]


def test_an_item_is_picked_by_a_value_with_quotes_in_it():
    rows = [{"type": "it's ']", "n": 1}, {"type": "b", "n": 2}]
    editor = editor_with({"id": 1, "a": 1, "b": 1, "rows": rows})
    assert paired(editor, "rows/n", "attendance", "it's") == [1]


def test_a_time_with_no_zone_asks_for_one(editor):
    kickoffs = paired(editor, "games/at", "kickoff_time", "Europe/Berlin")
    assert kickoffs == ["2031-08-02T13:00:00Z"] * 2


def test_a_second_source_can_replace_join_or_stand_in(editor):
    paired(editor, "league/name", "stage")
    assert paired(editor, "games/id", "stage", "Join") == ["Coast League 1", "Coast League 2"]
    assert paired(editor, "games/day", "stage") == ["2031-08-02"] * 2


def test_equal_names_pair_themselves_through_groups_and_lists():
    fields = {"game_id": {}, "town": {"output": ["ground", "town"]}, "other": {}}
    kind = FeedType(name="t", fields=fields, collections={"goals": {"fields": {"min": {}}}})
    editor = editor_with([{"gameId": 1, "ground": {"town": "Alder"}, "Goals": [{"min": 4}]}], kind)
    paired(editor, "", "")
    assert editor.result.documents == [
        {"game_id": "1", "ground": {"town": "Alder"}, "other": None, "goals": [{"min": "4"}]}
    ]


def test_a_single_value_cannot_be_a_list(editor):
    with pytest.raises(EditError, match="is a single value"):
        pairing(editor, "games/id", "events.")


def test_undo_and_redo_go_step_by_step_and_mark_what_changed(editor):
    paired(editor, "games/id", "match_id")
    paired(editor, "games/score", "home_score")
    marked = [
        is_changed(editor.before, editor.result, "", 0, n) for n in ("match_id", "home_score")
    ]
    assert marked == [False, True]
    editor.commit(editor.undoing())
    assert editor.result.values("home_score") == [None, None]
    editor.commit(editor.redoing())
    assert editor.result.values("home_score") == [1, 2]
    for _ in range(3):
        editor.commit(editor.undoing())
    assert editor.view.rules == {}
    paired(editor, "games", "")
    with pytest.raises(EditError, match="nothing to redo"):
        editor.redoing()


def test_what_is_mandatory_is_counted_and_cannot_be_switched_off(editor):
    paired(editor, "games/teams/goals", "events.")
    paired(editor, "games/id", "match_id")
    missing = ["home_team_name", "away_team_name", "events.event_id", "events.type"]
    assert [one.path for one in editor.view.missing()] == missing
    edit(editor, lambda view: edits.switch(view, target("events."), on=False))
    assert [one.path for one in editor.view.missing()] == missing[:2]
    with pytest.raises(EditError, match="mandatory"):
        edits.switch(editor.view.copy(), target("match_id"), on=False)


def test_deleting_a_rule_takes_those_that_are_made_from_it(editor):
    paired(editor, "games/id", "match_id")
    paired(editor, "games/day", "stage")
    edit(editor, lambda view: edits.put_rule(view, target("round"), "$record.stage"))
    edit(editor, lambda view: edits.delete(view, target("stage")))
    assert [one.path for one in editor.view.paired()] == ["match_id"]


@pytest.mark.parametrize(
    ("content", "cause"), [(b'{"a": ', "cannot be read"), (b"[]", "no fields")]
)
def test_a_useless_example_is_refused_and_the_old_one_stays(editor, content, cause):
    with pytest.raises(EditError, match=cause):
        editor.open(Example("bad.json", content))
    assert editor.example.name == "example"


@pytest.mark.parametrize("columns", [("Date", "Time"), ("Time", "Date")])
def test_a_date_and_a_time_column_ask_for_their_zone_and_are_joined_once(columns):
    editor = editor_with(b"Id,Date,Time\n1,16/08/2031,15:00\n2,17/08/2031,17:30\n")
    paired(editor, "Id", "match_id")
    paired(editor, columns[0], "kickoff_time", "Europe/London")
    times = paired(editor, columns[1], "kickoff_time")
    assert times == ["2031-08-16T14:00:00Z", "2031-08-17T16:30:00Z"]
    assert str(editor.view.rule(target("kickoff_time"))["join"]).count("Time") == 1
