"""What holds for any run of documents."""

from copy import deepcopy
from random import Random

import pytest

from matchwire.cdc.state import Stored
from tests.unit.rules.random_rules import FEED_TYPE, Dice
from tests.unit.rules.support import Feed, mapper_of

LEAF = {"key": ["id"], "fields": {"id": {}, "n": {"type": "integer"}}}
TREE = {"name": "a", **LEAF, "collections": {"b": {**LEAF, "collections": {"c": LEAF}}}}
FIELDS = {"id": "id", "n": "n"}
SEEDS = range(150)


def mapper(actions=False, **settings):
    own = {"fields": FIELDS} | ({"action": "do"} if actions else {})
    below = {"b": {"each": "b[*]", **own, "collections": {"c": {"each": "c[*]", **own}}}}
    layout = {"name": "l", "format": "json", "each": "a[*]", **own, "collections": below}
    checks = [{"field": name, "max": 8} for name in ("n", "b.n")]
    checks += [{"field": name, "must": "@.n != 7"} for name in ("n", "b.n")]
    return mapper_of({"layouts": [layout | settings], "checks": checks}, TREE)


def snapshot(random, gaps, levels="abc"):
    """`gaps` gives the share of documents that lack a level's container."""
    if not levels or random.random() < gaps.get(levels[0], 0):
        return {}
    ids = random.sample("123", random.randint(0, 3))
    items = [
        {"id": i, "n": random.randint(0, 2), **snapshot(random, gaps, levels[1:])} for i in ids
    ]
    return {levels[0]: items}


def messy(random, levels="abc"):
    """With repeated keys, deletions, and values that are refused or fail a check."""
    return {
        level: [
            {
                "id": random.choice("12"),
                "n": random.choice([0, 1, 2, 7, 9, "x"]),
                "do": random.choice(["update", "update", "update", "delete"]),
                **messy(random, levels[1:]),
            }
            for _ in range(random.randint(0, 3))
        ]
        for level in levels[:1]
    }


def flattened(document, levels="abc", above=()):
    found = {}
    for item in document.get(levels[:1], []):
        key = (*above, item["id"])
        found |= {key: item["n"]} | flattened(item, levels[1:], key)
    return found


def numbers(feed):
    return {key[1:]: row["n"] for key, row in feed.rows().items()}


def test_replaying_the_changes_rebuilds_the_last_snapshot_and_the_counts_add_up():
    compiled = mapper(complete=True)
    for seed in SEEDS:
        random, feed, rows, versions = Random(seed), Feed(compiled), {}, {}
        for _ in range(5):
            old, document = numbers(feed), snapshot(random, {})
            result, new = feed.send(document, confirmed=True), flattened(document)
            for change in result.changes:
                assert change.before == rows.get(change.key) != change.after
                assert change.previous_version == versions.get(change.key)
                assert change.version > versions.get(change.key, "")
                assert len(change.key) == 1 or rows[change.key[:-1]], "its parent exists"
                rows[change.key], versions[change.key] = change.after, change.version
            assert {key: row["n"] for key, row in rows.items() if row} == new
            counts = result.counts
            assert counts.changed == len(new.items() - old.items())
            assert counts.unchanged == len(new.items() & old.items())
            assert (counts.deleted, counts.read) == (len(old.keys() - new.keys()), len(new))
            assert feed.send(document).changes == []


@pytest.mark.parametrize(("complete", "gaps"), [(False, {}), (True, {}), (False, {"b": 0.3})])
def test_shuffled_and_repeated_deliveries_end_in_the_same_state(complete, gaps):
    compiled = mapper(complete=complete)
    for seed in SEEDS:
        random, in_order, shuffled = Random(seed), Feed(compiled), Feed(compiled)
        documents = list(enumerate(snapshot(random, gaps) for _ in range(5)))
        for at, document in documents:
            in_order.send(document, at, confirmed=True)
        for at, document in random.sample(documents * 2, 10):
            counts = shuffled.send(document, at, confirmed=True).counts
            assert counts.read == len(flattened(document))
        assert numbers(shuffled) == numbers(in_order), f"seed {seed}"


def test_the_providers_time_orders_shuffled_actions():
    compiled = mapper(updated_at={"from": "at", "steps": [{"epoch": "seconds"}]}, action="do")
    for seed in SEEDS:
        random, in_order, shuffled = Random(seed), Feed(compiled), Feed(compiled)
        documents = [snapshot(random, {"b": 0.3}) for _ in range(6)]
        for at, document in enumerate(documents):
            for root in document["a"]:
                root |= {"at": at, "do": random.choice(["update", "update", "delete"])}
            in_order.send(document)
        for document in random.sample(documents * 2, 12):
            shuffled.send(document)
        assert numbers(shuffled) == numbers(in_order), f"seed {seed}"


def emitted(changes):
    return [change._replace(record=None) for change in changes]


@pytest.mark.parametrize(
    "settings",
    [{"complete": True}, {"mode": "patch"}, {"action": "do"}, {"actions": True}],
    ids=lambda settings: next(iter(settings)),
)
def test_after_a_crash_a_document_emits_exactly_the_rest(settings):
    compiled = mapper(**settings)
    for seed in SEEDS:
        random, feed = Random(seed), Feed(compiled)
        for at in random.sample([1, 2, 4], 2):
            feed.send(messy(random), at, confirmed=True)
        crashed, document = Feed(compiled), messy(random)
        crashed.state, crashed.offset = deepcopy(feed.state), feed.offset
        whole = feed.send(document, 3, confirmed=True).changes
        kept = random.randint(0, len(whole))
        for change in whole[:kept]:
            group = crashed.state.root(change.key[:1]).group(change.table.name, change.key[:-1])
            group.records[change.key[-1:]] = Stored(change.version, change.after)
        rest = crashed.send(document, 3, confirmed=True).changes
        assert emitted(rest) == emitted(whole[kept:]), f"seed {seed}"
        assert crashed.rows() == feed.rows()


@pytest.mark.parametrize("format_", ["json", "xml", "table"])
def test_damaged_documents_give_problems_that_can_be_shown_and_rows_that_can_be_stored(format_):
    for seed in range(40):
        random = Random(f"damaged {format_} {seed}")
        dice = Dice(random, format_)
        feed = Feed(mapper_of(dice.rule_set(), FEED_TYPE, dice.global_rules()))
        for _ in range(8):
            data = bytearray(dice.document())
            if dice.chance(0.4):
                at = random.randrange(len(data))
                data[at : at + dice.pick([0, 1, 9999])] = random.randbytes(random.randint(0, 2))
            result = feed.send(bytes(data), meta=dice.meta())
            assert result.problems or not result.counts.held, "what is held is explained"
            for problem in result.problems:
                assert b"\0" not in problem.describe("acme").encode()
                assert isinstance((problem.value or "").encode(), bytes)
            for change in result.changes:
                assert b"\0" not in "".join(map(str, (change.after or {}).values())).encode()
