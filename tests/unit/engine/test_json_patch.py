"""JSON Patch against a kept document."""

import pytest

from matchwire.cdc.clocks import document_version
from matchwire.cdc.differ import Arrival
from matchwire.engine import erasure
from tests.unit.rules.support import NOON, Feed, causes, changes, mapper_of

FEED_TYPE = """
name: game
key: [id]
fields: {id: {}, score: {type: integer}}
collections:
  goals: {key: [place], fields: {place: {type: integer}, player: {}}}
"""
RULES = """
messages:
  - {name: game, kind: full_document, format: json, when: $.id, id: id,
     updated_at: {from: at, steps: [epoch: seconds]}}
  - {name: diff, kind: json_patch, format: json, when: $.ops, each: ops, id: $meta.key}
layouts:
  - name: game
    format: json
    when: $.id
    fields: {id: id, score: score}
    collections:
      goals: {each: "goals[*]", fields: {place: "~", player: "@"}}
"""


def game(name="a", **more):
    return {"id": name, "at": 100, "score": 0, "squad": ["Keel"], "goals": [], **more}


def goal(at, score):
    copy = {"op": "copy", "from": "/squad/0", "path": "/goals/-"}
    replaced = [
        {"op": "replace", "path": path, "value": value}
        for path, value in (("/at", at), ("/score", score))
    ]
    return {"ops": [copy, *replaced]}


@pytest.fixture
def feed():
    return Feed(mapper_of(RULES, FEED_TYPE))


def test_a_patch_applies_once_and_an_older_one_never(feed):
    feed.send(game())
    feed.restart()
    assert changes(feed.send(goal(102, 1))) == [("u", "a", {"score": 1}), ("c", "a", 0)]
    assert changes(feed.send(goal(102, 1))) == []
    assert feed.send(goal(101, 7)).counts.late == 1
    assert changes(feed.send(goal(103, 2))) == [("u", "a", {"score": 2}), ("c", "a", 1)]


def test_documents_that_come_again_after_a_crash_are_not_applied_twice(feed):
    documents = [game(), goal(101, 1), goal(102, 2)]
    for document in documents:
        feed.send(document)
    feed.restart()
    feed.offset = 0
    assert [changes(feed.send(document)) for document in documents] == [[], [], []]
    assert changes(feed.send(goal(103, 3))) == [("u", "a", {"score": 3}), ("c", "a", 2)]


@pytest.mark.parametrize(
    "operations",
    [
        [{"op": "remove", "path": "/nothing"}],
        [{"op": "test", "path": "/score", "value": 9}],
        [{"op": "copy", "from": "", "path": f"/copy{n}"} for n in range(60)],
        [{"path": "/score"}],
        ["text"],
        7,
    ],
)
def test_after_a_patch_that_does_not_fit_all_are_held_until_a_full_document(feed, operations):
    feed.send(game())
    [problem] = feed.send({"ops": operations}).problems
    assert problem.cause == "needs_full_document"
    assert causes(feed.send(goal(101, 1), meta={"key": "a"})) == ["needs_full_document"]
    assert feed.send(game(at=102)).resolved == [problem.digest()]
    assert causes(feed.send(goal(103, 1))) == []


def test_the_game_comes_with_the_patch_or_is_the_only_one_that_it_fits(feed):
    assert causes(feed.send(goal(101, 1))) == ["needs_full_document"]
    feed.send(game("a"))
    feed.send(game("b", squad=[]))
    assert changes(feed.send(goal(101, 1)))[0] == ("u", "a", {"score": 1})
    feed.send(game("c"))
    assert changes(feed.send(goal(101, 1), meta={"key": "c"}))[0] == ("u", "c", {"score": 1})
    ambiguous = feed.send(goal(102, 2))
    assert (changes(ambiguous), set(causes(ambiguous))) == ([], {"needs_full_document"})


def test_a_patch_with_no_id_is_not_given_to_another_game_while_its_own_is_lacking(feed):
    feed.send(game("a"))
    feed.send(game("b"))
    feed.send({"ops": [{"op": "remove", "path": "/nothing"}]}, meta={"key": "a"})
    meant_for_a = feed.send(goal(101, 1))
    assert (changes(meant_for_a), causes(meant_for_a)) == ([], ["needs_full_document"])
    assert len(feed.send(game("a", at=102, squad=[])).resolved) == 2
    assert changes(feed.send(goal(103, 4)))[0] == ("u", "b", {"score": 4})


def test_erasing_a_root_erases_its_kept_document(feed):
    feed.send(game())
    erased = erasure.ErasedRoots([["acme", "a"]], is_whole_feed=False)
    erasure.erase(feed.mapper, erased, feed.state, Arrival(NOON + 10**7, document_version(0, 5, 1)))
    erasure.forget(feed.mapper.root, erased, feed.state)
    assert not any("document" in root.notes for root in feed.state.roots.values())
