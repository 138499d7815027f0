import json
from types import SimpleNamespace

from matchwire.messages.change_records import change_messages
from matchwire.messages.transactions import TransactionGrouper
from tests.unit.cdc.games import games, started

GOALS = [{"id": "a", "minute": 10, "kind": "Shot"}, {"id": "b", "minute": 20, "kind": "Shot"}]


def transactions(feed, changes):
    messages = change_messages(changes, feed.mapper.bundle, "document", 0)
    return [json.loads(message.value)["transaction"] for message in messages]


def test_each_root_that_a_document_changes_has_one_transaction():
    feed = started(2)
    score, goal, other_score, other_goal = feed.send(games(2, score=2, goals=GOALS)).changes
    marks = transactions(feed, [score, other_score, goal, other_goal])
    assert [(mark["total_order"], mark["last"]) for mark in marks] == [(1, False), (2, True)] * 2
    assert marks[0]["id"] == marks[1]["id"] != marks[2]["id"] == marks[3]["id"]
    [resumed] = transactions(feed, [goal])
    assert (resumed["id"], resumed["last"]) == (marks[0]["id"], True)
    [later] = transactions(feed, feed.send(games(score=3, goals=GOALS)).changes)
    assert later["id"] != marks[0]["id"]


def record(id_, order, last=False):
    value = {"transaction": {"id": id_, "total_order": order, "last": last}}
    return SimpleNamespace(value=json.dumps(value).encode())


def test_a_transaction_waits_for_its_end():
    grouper, records = TransactionGrouper(), [record("a", 1), record("a", 2), record("a", 3, True)]
    assert grouper.add(records[:2]) == []
    assert grouper.pending == records[:2]
    assert grouper.add(records[2:]) == [records]
    assert grouper.pending == []


def test_any_other_record_ends_a_transaction_whose_end_is_gone():
    unmarked = [SimpleNamespace(value=value) for value in (b'{"op": "c"}', None, b"\xff", b"[]")]
    for follower in (record("b", 4, True), *unmarked):
        grouper, start = TransactionGrouper(), record("a", 1)
        assert grouper.add([start, follower]) == [[start], [follower]]
