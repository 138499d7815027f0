import json
import random
from collections import Counter

import pytest

from matchwire.engine import rerun
from matchwire.messages.envelope import Envelope
from matchwire.rules import Mapper
from matchwire.rules.key_changes import key_changes
from matchwire_transform.processing import RawRecord, process
from matchwire_transform.state import PartitionState
from matchwire_transform.state_store import SqliteStateStore
from tests.unit.cdc.games import FEED_TYPE, RULES, game
from tests.unit.rules.support import NOON, as_bytes, mapper_of

BY_REF = RULES.replace("id: id\n", "id: ref\n")
BY_MINUTE = RULES.replace("{id: id, minute", "{id: minute, minute")
NO_GOALS = RULES[: RULES.index("    collections:")] + RULES[RULES.index("lookups:") :]
SCORES = "  - {name: s, format: json, each: 'scores[*]', fields: {id: %s, home: home, score: n}}\n"


class Transform:
    """One partition of the transform, a job runner, and a consumer that keeps the rows."""

    def __init__(self, directory, rules):
        self.state = PartitionState(SqliteStateStore(directory / "state"))
        self.mapper, self.offset, self.retained, self.rows = None, 0, [], {}
        self.publish(rules)

    def publish(self, rules):
        self.former = self.mapper
        version = self.former.bundle.version + 1 if self.former else 1
        bundle = mapper_of(rules, FEED_TYPE).bundle
        self.mapper = Mapper(bundle.model_copy(update={"version": version}))

    def send(self, document):
        name, arrival = f"d{self.offset}", NOON + self.offset * 10**6
        self.retained.append((name, arrival, as_bytes(document)))
        return self.take(as_bytes(document), document_id=name, arrival=arrival)

    def take(self, data=b"", document_id="step", arrival=NOON, **more):
        self.offset += 1
        more |= {"attempt": "job"} if more else {}
        envelope = Envelope(provider="acme", document_id=document_id, arrival=arrival, **more)
        envelope.rules_version = self.mapper.bundle.version
        raw = RawRecord("game", 0, self.offset, 0, envelope, data)
        processed = process(raw, envelope, self.mapper, self.state, 1)
        self.status, changes = processed.outcome.status, []
        for message in processed.changes:
            key, value = tuple(json.loads(message.key)["key"].values()), json.loads(message.value)
            assert self.rows.pop(key, None) == value["before"]
            self.rows |= {key: value["after"]} if value["after"] else {}
            changes.append((value["op"], *key))
        return changes

    def steps(self):
        """Yields the changes of each."""
        documents, rekeyed = [*self.retained], key_changes(self.former.bundle, self.mapper.bundle)
        yield self.take(step="start")
        for name, _, data in documents:
            moves = rerun.encode_key_moves(self.former, self.mapper, rekeyed, name, data, {})
            yield self.take(moves, step="keys")
        for name, arrival, data in documents:
            yield self.take(data, name, arrival, step="document")
        while changes := self.take(step="commit"):
            yield changes

    def rerun(self, rules=None):
        if rules:
            self.publish(rules)
        return [change for changes in self.steps() for change in changes]


def goal(id_, minute):
    return {"id": id_, "minute": minute, "kind": "Shot"}


def one(**values):
    return {"games": [game(**{"ref": "r"} | values)]}


def test_a_cancelled_goal_is_not_created_again(tmp_path):
    feed = Transform(tmp_path, NO_GOALS)
    feed.send(one(goals=[goal("a", 10), goal("b", 20)]))
    feed.send(one(state=2, goals=[goal("a", 10)]))
    assert feed.rerun(RULES) == [("c", "g", "a")]


def test_a_finished_match_moves_to_its_new_key_without_going_live(tmp_path):
    feed = Transform(tmp_path, RULES)
    feed.send(one(goals=[goal("a", 10), goal("b", 20)]))
    feed.send(one(state=2))
    assert feed.rerun(BY_REF) == [("c", "r"), ("c", "r", "a"), ("d", "g", "a"), ("d", "g")]
    assert feed.rows["r",]["status"] == "finished"
    assert feed.rerun() == []


def test_what_came_from_expired_documents_moves_with_its_root(tmp_path):
    feed = Transform(tmp_path, RULES.replace("lookups:", SCORES % "id" + "lookups:"))
    feed.send({"games": [game("g", ref="r"), game("old", ref="o")]})
    feed.retained.clear()
    feed.send({"scores": [{"id": "g", "ref": "r", "home": "Quay Town", "n": 3}]})
    feed.rerun(BY_REF.replace("lookups:", SCORES % "ref" + "lookups:"))
    assert feed.rows.keys() == {("r",), ("r", "a"), ("old",), ("old", "a")}
    assert (feed.rows["r",]["score"], feed.rows["r",]["venue"]) == (3, "Quay")


def test_a_patch_feed_keeps_the_items_of_expired_patches(tmp_path):
    def patch(rules):
        return rules.replace("format: json", "format: json\n    mode: patch")

    feed = Transform(tmp_path, patch(RULES))
    feed.send(one(goals=[goal(f"a{number}", number) for number in range(20)]))
    feed.retained.clear()
    feed.send({"games": [{"id": "g", "goals": [goal("b", 80)]}]})
    assert feed.rerun(patch(BY_MINUTE)) == [("d", "g", "b"), ("c", "g", "80")]
    assert len(feed.rows) == 22


def test_two_roots_that_become_one_give_the_newer_values(tmp_path):
    feed = Transform(tmp_path, RULES)
    feed.send(one(id_="g"))
    feed.send(one(id_="h", state=2, crowd=None, goals=[goal("b", 11)]))
    feed.rerun(BY_REF)
    assert feed.rows.keys() == {("r",), ("r", "b")}
    assert (feed.rows["r",]["status"], feed.rows["r",]["crowd"]) == ("finished", None)


def test_a_root_that_becomes_two_gives_each_its_own_values(tmp_path):
    feed = Transform(tmp_path, RULES)
    feed.send(one(ref="r", crowd=1))
    feed.send(one(ref="s", crowd=2, goals=[goal("b", 11)]))
    feed.rerun(BY_REF)
    assert feed.rows.keys() == {("r",), ("r", "a"), ("s",), ("s", "b")}
    assert (feed.rows["r",]["crowd"], feed.rows["s",]["crowd"]) == (1, 2)


def test_a_rerun_that_a_restart_has_cut_changes_nothing_and_can_be_repeated(tmp_path):
    feed = Transform(tmp_path, RULES)
    feed.send(one())
    feed.publish(BY_REF)
    steps = feed.steps()
    next(steps), next(steps), feed.state.reruns.clear()
    assert (any(steps), feed.status) == (False, "late")
    feed.rerun()
    assert feed.rows.keys() == {("r",), ("r", "a")}


@pytest.mark.parametrize(
    ("old", "new"),
    [(RULES, BY_REF), (RULES, BY_MINUTE), (NO_GOALS, RULES), (BY_MINUTE, BY_REF)],
    ids=["root key", "item key", "new collection", "both keys"],
)
def test_the_end_is_as_if_the_new_rules_had_always_held(old, new, tmp_path, monkeypatch):
    monkeypatch.setattr(rerun, "_CHANGES_PER_COMMIT", 5)

    def document():
        # Old and new keys overlap: the goal with the id 1 is in minute 2.
        return {
            "games": [
                game(f"g{n}", ref=f"r{n}", crowd=n + (chance.random() < 0.2), goals=goals())
                for n in range(6)
                if chance.random() < 0.8
            ]
        }

    def goals():
        return [goal(n, n + 1) for n in range(3) if chance.random() < 0.9]

    for seed in range(25):
        chance = random.Random(seed)
        feed = Transform(tmp_path / f"{seed}", old)
        for _ in range(5):
            feed.send(document())
        feed.publish(new)
        changed = Counter()
        for changes in feed.steps():
            changed.update(change[1:] for change in changes)
            if chance.random() < 0.25:
                feed.send(document())
        fresh = Transform(tmp_path / f"{seed}-fresh", new)
        for _, _, data in feed.retained:
            fresh.send(data)
        assert feed.rows == fresh.rows, seed
        assert set(changed.values()) <= {1}, seed
