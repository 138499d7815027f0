"""Pieces that are compared by what the rules read of them: nothing that matters is overlooked."""

import json
from random import Random

import pytest

from matchwire.cdc.splitting import split
from matchwire.packs import pack, packed_feeds
from matchwire.rules import Mapper
from tests.corpus import corpus
from tests.unit.cdc.games import FEED_TYPE, RULES, games
from tests.unit.rules import random_rules
from tests.unit.rules.support import Feed, as_bytes, changes, mapper_of
from tests.unit.rules.test_fast_equals_careful import everything

NEVER_LEFT_OUT = 1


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


def test_a_value_that_no_rule_reads_makes_no_piece_new(feed, monkeypatch):
    mapped, map_tree = [], feed.mapper.map_tree

    def counting(*arguments):
        mapped.append(result := map_tree(*arguments))
        return result

    monkeypatch.setattr(feed.mapper, "map_tree", counting)
    assert changes(feed.send(at_tick(9, score=4))) == [("u", "g11", {"score": 4})]
    assert [len(one.roots.records) for one in mapped] == [NEVER_LEFT_OUT + 1]


def test_a_new_field_in_an_otherwise_unchanged_piece_is_noticed(feed):
    notices = feed.send(at_tick(9, weather="rain")).notices
    assert [notice.source_path for notice in notices] == ["$.games[*].weather"]


def test_a_repeated_member_in_an_otherwise_unchanged_piece_is_refused(feed):
    document = as_bytes(at_tick(9, tick=77)).replace(b'"tick": 77', b'"tick": 77, "tick": 78')
    assert [problem.kind for problem in feed.send(document).problems] == ["duplicate_member"]


def test_an_objects_length_counts_the_members_that_nothing_else_reads():
    venue = 'venue: {when: "length(@.ground) == 1", from: ground.name}'
    mapper = mapper_of(RULES.replace("venue: ground.name", venue), FEED_TYPE)
    contents = [
        split(
            mapper, "live", as_bytes(at_tick(0, ground=ground)), None, None, by_reads=True
        ).contents
        for ground in ({"name": "Quay"}, {"name": "Quay", "town": "Port"})
    ]
    assert contents[0] != contents[1]


def places_in(value):
    for key, inner in value.items() if type(value) is dict else enumerate(value):
        yield value, key
        if type(inner) in (dict, list):
            yield from places_in(inner)


def count_overlooked_edits(random, mapper, data, meta, edits):
    """Edits that leave the pieces equal must leave the records equal."""

    def pieces(data):
        found = split(mapper, mapped.layout, data, meta, None, by_reads=True)
        return found and found.contents

    mapped = mapper.map(data, meta)
    if not (mapped.layout and (cut := mapper.cut(mapped.layout)) and cut.reads and pieces(data)):
        return 0
    overlooked, before = 0, pieces(data)
    for _ in range(edits):
        items = document = json.loads(data)
        for name in cut.names:
            items = items[name]
        places = [place for item in items[1:] if type(item) is dict for place in places_in(item)]
        if not places:
            break
        holder, key = random.choice(places)
        if type(holder) is dict and random.random() < 0.4:
            holder.pop(key) if random.random() < 0.5 else holder.update(extra=1)
        else:
            holder[key] = random.choice([None, True, 1, 1.5, "1", "", [], {}, {"a": 1}, [1]])
        edited = json.dumps(document).encode()
        if document != json.loads(data) and pieces(edited) == before:
            assert everything(mapper.map(edited, meta).roots) == everything(mapped.roots), edited
            overlooked += 1
    return overlooked


class OwnPieceDice(random_rules.Dice):
    """Its paths mostly stay within their piece."""

    def singular(self, starts):
        while True:
            path = super().singular([one for one in starts if one not in ("$", "$previous")])
            if self.depth or not ("^" in path or "~" in path):
                return path

    def block(self, depth, starts):
        outer, self.depth = getattr(self, "depth", 0), depth
        block = super().block(depth, starts)
        self.depth = outer
        block.pop("action", None)
        if depth == 0:
            block.pop("order_by", None)
            block["each"], block["fields"]["id"] = ["rows[*]"], "id"
        return block

    def item(self, depth):
        item = super().item(depth)
        return item | {"id": self.random.randrange(10**9), "unread": {"a": 1, "b": [2]}}

    def rule(self, starts, depth=2):
        return super().rule(starts, min(depth, 1))


def test_on_random_rules_and_documents():
    overlooked = 0
    for seed in range(60):
        dice = OwnPieceDice(random := Random(f"restless {seed}"), "json")
        rules = dice.rule_set()
        rules["layouts"][0] |= {"mode": "snapshot", "unchanged_if": [], "when": None}
        mapper = mapper_of(rules, random_rules.FEED_TYPE)
        for _ in range(3):
            overlooked += count_overlooked_edits(random, mapper, dice.document(), dice.meta(), 20)
    assert overlooked > 100, "edits must be overlooked for the comparison to mean much"


def test_on_the_corpus():
    overlooked, random = 0, Random(1)
    for provider, feed_type in packed_feeds():
        mapper = Mapper(pack(provider, feed_type))
        for file in sorted(corpus(provider).glob("*.json")):
            if file.stat().st_size < 100_000:
                meta = {"filename": file.name}
                overlooked += count_overlooked_edits(random, mapper, file.read_bytes(), meta, 25)
    assert overlooked > 30
