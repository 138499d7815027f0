"""Lists that say more, or less, than their layout's mode."""

import pytest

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
