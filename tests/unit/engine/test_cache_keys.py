"""Whatever is edited in a document, the cache gives what mapping everything gives."""

import json
from importlib.resources import files
from random import Random

import pytest

from matchwire.cdc.state import MemoryState
from matchwire.engine import cache
from matchwire.engine.cache import CachedMapping
from matchwire.packs import pack, packed_feeds
from matchwire.rules import Mapper
from matchwire.rules.tree import location
from tests.corpus import corpus
from tests.unit.cdc.games import FEED_TYPE, RULES, games
from tests.unit.engine.twins import counting_records
from tests.unit.rules import random_rules
from tests.unit.rules.support import Feed, as_bytes, changes, mapper_of


def at_tick(tick, /, **last):
    document = games(12)
    for one in document["games"]:
        one["tick"] = tick
    document["games"][-1] |= last
    return document


@pytest.fixture
def feed():
    feed = Feed(mapper_of(RULES, FEED_TYPE))
    for tick in range(4):
        feed.send(at_tick(tick))
    return feed


def test_a_value_that_no_rule_reads_makes_no_entry_new(feed):
    with counting_records() as made:
        assert changes(feed.send(at_tick(9, score=4))) == [("u", "g11", {"score": 4})]
    assert [record.key for record in made] == [("g11",)]


def test_a_new_field_in_an_otherwise_unchanged_entry_is_noticed(feed):
    notices = feed.send(at_tick(9, weather="rain")).notices
    assert [notice.source_path for notice in notices] == ["$.games[*].weather"]


def test_a_repeated_member_in_an_otherwise_unchanged_entry_is_refused(feed):
    document = as_bytes(at_tick(9, tick=77)).replace(b'"tick": 77', b'"tick": 77, "tick": 78')
    assert [problem.kind for problem in feed.send(document).problems] == ["duplicate_member"]


class EveryRootExists(MemoryState):
    def root(self, key):
        root = super().root(key)
        root.group("any", ())
        return root


def everything(items):
    records = [
        (
            *(r.key, repr(r.values), location(r.node), r.origin.pointer, r.position, r.label()),
            *(r.held, r.holds_collections, r.deletes, r.updated_at),
            {name: everything(inner) for name, inner in r.collections.items()},
        )
        for r in items.records
    ]
    return records, items.whole, items.unidentified, items.repeated


def count_hits(mapper, documents, meta):
    state, hits = EveryRootExists(), 0
    for data in documents:
        cached, plain = CachedMapping(mapper, state, data, meta, is_on=True), mapper.map(data, meta)
        cached.save()
        assert everything(cached.mapped.roots) == everything(plain.roots), data
        signatures = [[p.signature() for p in one.problems] for one in (cached.mapped, plain)]
        assert sorted(signatures[0], key=repr) == sorted(signatures[1], key=repr)
        hits += cached.has_hits
    return hits


def places_in(value):
    for key, inner in value.items() if type(value) is dict else enumerate(value):
        yield value, key
        if type(inner) in (dict, list):
            yield from places_in(inner)


def json_edits(random, data, count):
    yield data
    for _ in range(count):
        holder, key = random.choice(list(places_in(document := json.loads(data))))
        if type(holder) is dict and random.random() < 0.4:
            holder.pop(key) if random.random() < 0.5 else holder.update(extra=1)
        else:
            holder[key] = random.choice([None, True, 1, 1.5, "1", "", [], {}, {"a": 1}, [1]])
        yield json.dumps(document).encode()


def digit_edits(random, data, count):
    yield data
    digits = [at for at, byte in enumerate(data) if chr(byte).isdigit()]
    for at in random.choices(digits, k=count) if digits else ():
        yield data[:at] + random.choice([b"1", b"7"]) + data[at + 1 :]


@pytest.mark.parametrize(("format_", "seeds"), [("json", 80), ("xml", 40), ("table", 20)])
def test_on_random_rules_and_documents(format_, seeds, monkeypatch):
    monkeypatch.setattr(cache, "MIN_ROOTS", 1)
    hits, edits = 0, json_edits if format_ == "json" else digit_edits
    for seed in range(seeds):
        dice = random_rules.Dice(random := Random(f"cached {format_} {seed}"), format_)
        rules = dice.rule_set()
        rules["layouts"][0] |= {"mode": "snapshot", "unchanged_if": [], "when": None}
        mapper = mapper_of(rules, random_rules.FEED_TYPE, dice.global_rules())
        documents = [one for _ in range(2) for one in edits(random, dice.document(), 12)]
        hits += count_hits(mapper, documents, dice.meta())
    assert hits > seeds, "the cache must be used for the comparison to mean much"


def test_on_small_real_files():
    hits, random = 0, Random(1)
    for provider, feed_type in packed_feeds():
        mapper = Mapper(pack(provider, feed_type))
        small = [file for file in sorted(corpus(provider).glob("*.*")) if file.stat().st_size < 6e4]
        for file in small[:4]:
            data = file.read_bytes()
            edits = json_edits if file.suffix == ".json" and data.isascii() else digit_edits
            hits += count_hits(mapper, edits(random, data, 6), {"filename": file.name})
    assert hits > 60


def test_the_cache_serves_most_of_the_packs_layouts(monkeypatch):
    monkeypatch.setattr(cache, "MIN_ROOTS", 1)  # The samples are short.
    sampled, served = set(), set()
    for provider, feed_type in packed_feeds():
        mapper = Mapper(pack(provider, feed_type))
        for file in (files("matchwire.packs") / provider / "samples").rglob("*.*"):
            data, meta = file.read_bytes(), {"filename": file.name}
            if layout := mapper.map(data, meta).layout:
                sampled.add((provider, feed_type, layout))
                if count_hits(mapper, [data, data], meta):
                    served.add((provider, feed_type, layout))
    assert len(served) > 0.7 * len(sampled)
