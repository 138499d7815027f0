"""Lists that say more, or less, than their layout's mode."""

import pytest
import yaml

from matchwire.definitions import DefinitionError
from tests.unit.cdc.games import FEED_TYPE, RULES, games, started
from tests.unit.rules.support import causes, changes, mapper_of

SHOT, OTHER = {"id": "a", "minute": 10, "kind": "Shot"}, {"id": "b", "minute": 20, "kind": "Odd"}


def with_setting(setting, rules=RULES):
    rules = rules.replace("each: goals[*]", f"each: goals[*]\n        {setting}")
    return rules.replace("{Shot: shot}", "{Shot: shot, Odd: other}")


def test_a_patch_can_have_a_complete_collection():
    patch = RULES.replace("format: json", "format: json\n    mode: patch")
    feed = started(rules=with_setting("complete: true", patch))
    assert changes(feed.send({"games": [{"id": "g", "goals": []}]})) == [("d", "g", "a")]


def test_a_snapshot_can_have_a_collection_that_is_never_complete():
    feed = started(rules=with_setting("complete: false"))
    assert changes(feed.send(games(goals=[OTHER]))) == [("c", "g", "b")]


def test_a_list_deletes_only_what_it_covers():
    feed = started(rules=with_setting("covers: \"@.kind == 'shot'\""))
    feed.send(games(goals=[SHOT, OTHER]))
    assert changes(feed.send(games(goals=[]))) == [("d", "g", "a")]


def test_a_newer_list_makes_late_only_what_it_covers():
    feed = started(rules=with_setting("covers: \"@.kind == 'shot'\""))
    feed.send(games(goals=[]), at=20)
    assert changes(feed.send(games(goals=[SHOT, OTHER]), at=10)) == [("c", "g", "b")]


@pytest.mark.parametrize(
    ("setting", "kept"),
    [
        ("where: $late\n        let: {at: minute, late: {when: $at > 15, value: true}}", ["b"]),
        ("where: ^^.games", ["a", "b"]),
        ("where: ^~ == 1 || ~ == 1", ["b"]),
    ],
)
def test_what_a_filter_can_see(setting, kept):
    feed = started(rules=with_setting(setting))
    assert not feed.send(games(goals=[SHOT, OTHER])).problems
    assert [key[-1] for key in feed.rows() if key[0] == "game_goals"] == kept


def test_a_filter_cannot_use_the_order_that_it_helps_to_make():
    with pytest.raises(DefinitionError, match=r"where: let before: \$previous is not known here"):
        mapper_of(with_setting("where: $before\n        let: {before: $previous}"), FEED_TYPE)


def test_a_line_of_text_is_no_empty_table():
    layout = {"name": "rows", "format": "table", "each": "$[*]", "fields": {"id": "id"}}
    mapper = mapper_of({"layouts": [layout]}, FEED_TYPE)
    assert causes(mapper.map(b"Too many requests")) == ["no_layout"]
    assert causes(mapper.map(b"id,home\n")) == []


def test_a_partial_document_deletes_nothing():
    feed = started(2, RULES.replace("format: json", "format: json\n    complete: true"))
    assert changes(feed.send(games(goals=[]), meta={"partial": True})) == []
    assert len(changes(feed.send(games(goals=[])))) == 3


def test_of_several_lists_one_that_is_missing_spares_only_what_it_covers():
    rules = yaml.safe_load(with_setting("covers: \"@.kind == 'shot'\""))
    rules["lookups"]["status"]["values"] = {"1": "live"}
    collections = rules["layouts"][0]["collections"]
    others = collections["goals"] | {"each": "others[*]", "covers": "@.kind == 'other'"}
    collections["goals"] = [collections["goals"], others]
    feed = started(rules=rules)
    feed.send(games(goals=[SHOT], others=[OTHER]))
    assert changes(feed.send(games(goals=[]))) == [("d", "g", "a")]
    assert changes(feed.send(games(without=["goals"], others=[]))) == [("d", "g", "b")]


def test_a_field_stays_unless_its_part_is_there():
    rule = "venue: {from: ground.name, stays_unless: '@.ground'}"
    feed = started(30, RULES.replace("venue: ground.name", rule))
    without = feed.send(games(30, without=["ground"]))
    assert (changes(without), without.problems, without.notices) == ([], [], [])
    assert changes(feed.send(games(ground=None))) == [("u", "g", {"venue": None})]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("id: id\n", "id: {from: id, stays_unless: '@.id'}\n"),
        ("crowd: crowd", "crowd: {first: [{from: crowd, stays_unless: '@.crowd'}]}"),
    ],
)
def test_neither_a_key_nor_a_part_of_a_rule_can_stay(old, new):
    with pytest.raises(DefinitionError, match="stays_unless goes on the whole rule of a field"):
        mapper_of(RULES.replace(old, new), FEED_TYPE)


def test_a_code_that_a_filter_looks_up_goes_to_review_and_can_be_accepted():
    feed = started(rules=with_setting("where: lookup(@.kind, 'kind') == 'shot'"))
    document = games(goals=[OTHER, SHOT | {"kind": "Header", "minute": 11}])
    held = feed.send(document)
    assert (changes(held), [problem.value for problem in held.problems]) == ([], ["Header"])
    feed.accept(held.problems[0], "shot")
    assert changes(feed.send(document)) == [("u", "g", "a", {"minute": 11})]


def test_a_lenient_layout_takes_padded_text_and_numbers_as_text():
    feed = started(rules=RULES.replace("format: json", "format: json\n    lenient: true"))
    result = feed.send(games(state="1", score="1", home="\u00a0Quay Town "))
    assert (changes(result), result.problems) == ([], [])
