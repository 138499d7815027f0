"""Kinds of input that are known to break such products, as far as the engine meets them."""

import codecs
import json
import time

import pytest

from tests.unit.rules.support import Feed, causes, changes, mapper_of

FEED_TYPE = """
name: game
key: [id]
fields: {id: {}, name: {}, score: {type: integer}, at: {type: timestamp}, status: {}}
collections:
  goals: {key: [team, player], fields: {team: {}, player: {}}}
"""
RULES = """
zone: Europe/London
layouts:
  - &json
    name: json
    format: json
    each: $[*]
    fields: &fields {id: id, name: name, score: score, at: at, status: status}
    collections:
      goals: {each: "goals[*]", fields: {team: team, player: player}}
  - name: xml
    format: xml
    each: game
    fields: *fields
    collections:
      goals: {each: "goals.goal[*]", fields: {team: team, player: "@"}}
  - name: table
    format: table
    each: $[*]
    fields:
      id: {key: [home, away]}
      at:
        join: [date, value: "15:00"]
        steps: [date: {format: ["%d/%m/%y %H:%M", "%d/%m/%Y %H:%M"]}]
"""


@pytest.fixture
def feed():
    return Feed(mapper_of(RULES, FEED_TYPE))


def stored(feed, field):
    return [row[field] for key, row in feed.rows().items() if key[0] == "game"]


def test_one_rule_covers_no_child_one_child_and_two(feed):
    for players in ("", "a", "ab", ""):
        goals = "".join(f'<goal team="t">{player}</goal>' for player in players)
        assert not feed.send(f'<game id="g"><goals>{goals}</goals></game>').problems
        assert "".join(key[-1] for key in feed.rows() if key[0] == "game_goals") == players


def test_an_element_that_gains_an_attribute_still_gives_its_text(feed):
    feed.send('<game id="g"><name>Derby</name></game>')
    result = feed.send('<game id="g"><name lang="en">Derby</name></game>')
    assert (result.changes, result.problems, stored(feed, "name")) == ([], [], ["Derby"])


@pytest.mark.parametrize("id_", ["0E68", "007", 2**53 + 1, 2**64 + 1])
def test_ids_are_kept_exactly(feed, id_):
    assert changes(feed.send([{"id": id_}])) == [("c", str(id_))]
    assert not feed.send(f'<game id="{id_}"/>').changes


def test_the_parts_of_a_key_never_run_together(feed):
    pairs = [("1", "23"), ("12", "3"), ("a:b", "c"), ("a", "b:c"), ("a\\", ":c")]
    goals = [{"team": team, "player": player} for team, player in pairs]
    assert len(feed.send([{"id": "g", "goals": goals}]).changes) == 1 + len(pairs)
    table = "home,away,date\n" + "".join(f"{home},{away},14/08/93\n" for home, away in pairs)
    assert len(feed.send(table).changes) == len(pairs)


@pytest.mark.parametrize("bad", [{"name": "a\0b"}, {"name": "\ud83c"}, {"score": 2**63}])
def test_a_value_that_postgresql_refuses_holds_only_itself(feed, bad):
    feed.send([{"id": "g", "name": "Derby", "score": 1}])
    result = feed.send(
        [{"id": "g", "name": "Derby", "score": 1, "status": "live"} | bad, {"id": "h"}]
    )
    assert changes(result) == [("u", "g", {"status": "live"}), ("c", "h")]
    (problem,) = result.problems
    assert problem.describe("acme").replace("\n", "").isprintable()


@pytest.fixture
def host_in_tokyo(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Asia/Tokyo")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.usefixtures("host_in_tokyo")
@pytest.mark.parametrize(
    ("local", "utc"),
    [
        ("2024-07-01 15:00", "2024-07-01T14:00:00Z"),
        ("2024-03-31 01:30", "2024-03-31T01:30:00Z"),
        ("2024-10-27 01:30", "2024-10-27T00:30:00Z"),
    ],
    ids=["summer", "an hour that is skipped", "an hour that is repeated"],
)
def test_a_time_with_no_zone_is_read_in_the_rules_zone(feed, local, utc):
    feed.send([{"id": "g", "at": local}])
    assert stored(feed, "at") == [utc]


def test_a_feed_can_move_from_latin_1_to_utf_8(feed):
    text = json.dumps([{"id": "g", "name": "Köln"}], ensure_ascii=False)
    assert "encoding" in feed.send(text.encode("latin-1")).problems[0].describe("acme")
    stated = RULES.replace("format: json", "format: json\n    read: {encoding: latin-1}")
    feed = Feed(mapper_of(stated, FEED_TYPE))
    for document in (text.encode("latin-1"), codecs.BOM_UTF8 + text.encode()):
        assert not feed.send(document).problems
        assert stored(feed, "name") == ["Köln"]


def test_an_untidy_table_gives_the_clean_ones_result(feed):
    assert len(feed.send("home,away,date\na,b,14/08/1993\nc,d,15/08/1993\n").changes) == 2
    result = feed.send("home,away,date,,\n\na,b,14/08/93,,\n,,,,\nc,d,15/08/93\n")
    assert (result.changes, result.problems, result.counts.unchanged) == ([], [], 2)


def test_an_empty_document_changes_nothing(feed):
    result = feed.send(b"")
    assert (result.changes, causes(result)) == ([], ["unreadable_document"])


@pytest.mark.parametrize(("second", "found"), [(1, []), (2, ["duplicate_key"])])
def test_the_same_key_twice_in_one_document(feed, second, found):
    result = feed.send([{"id": "g", "score": 1}, {"id": "g", "score": second}])
    assert (causes(result), stored(feed, "score")) == (found, [1])


def test_an_older_record_leaves_a_newer_one_alone(feed):
    feed.send([{"id": "g", "score": 2}], at=20)
    feed.restart()
    assert feed.send([{"id": "g", "score": 1}], at=10).counts.late == 1
    assert stored(feed, "score") == [2]


def test_a_goal_that_is_removed_is_deleted_and_can_return(feed):
    goal = {"team": "t", "player": "a"}
    results = [feed.send([{"id": "g", "goals": goals}]) for goals in ([goal], [], [goal])]
    assert [changes(result)[-1] for result in results] == [(op, "g", "t", "a") for op in "cdc"]


def test_finished_is_not_final(feed):
    feed.send([{"id": "g", "status": "finished", "score": 2}])
    result = feed.send([{"id": "g", "status": "finished", "score": 3}])
    assert changes(result) == [("u", "g", {"score": 3})]


def test_a_record_too_large_for_kafka_is_refused_alone(feed):
    result = feed.send([{"id": "g", "name": "x" * 1_000_001}, {"id": "h"}])
    assert changes(result) == [("c", "h")]
    assert "at most 1,000,000 characters" in result.problems[0].reason


def failing(*_):
    raise OSError("no space left")


def test_a_fault_in_the_engine_holds_only_its_document(feed, monkeypatch):
    monkeypatch.setattr(feed.mapper, "map", failing)
    assert [problem.kind for problem in feed.send([{"id": "g"}]).problems] == ["failure"]


def test_a_fault_in_a_check_undoes_the_documents_other_changes(feed, monkeypatch):
    feed.send([{"id": "g", "name": "old"}])
    before, check = feed.rows(), feed.mapper.checks.apply
    document = [{"id": "g", "name": "new"}, {"id": "h"}, {"id": "poison"}]

    def fails_on_poison(table, row, stored):
        return failing() if row["id"] == "poison" else check(table, row, stored)

    with monkeypatch.context() as patch:
        patch.setattr(feed.mapper.checks, "apply", fails_on_poison)
        result = feed.send(document)
    assert ([problem.kind for problem in result.problems], result.changes) == (["failure"], [])
    assert feed.rows() == before
    assert [change[:2] for change in changes(feed.send(document))] == [
        ("u", "g"),
        ("c", "h"),
        ("c", "poison"),
    ]


def test_a_full_disk_sends_nothing_to_review(feed, monkeypatch):
    monkeypatch.setattr(feed.state, "root", failing)
    with pytest.raises(OSError, match="no space left"):
        feed.send([{"id": "g"}])
