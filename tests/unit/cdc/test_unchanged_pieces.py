"""Leaving out unchanged pieces and sharing watermarks changes no result."""

import copy
import csv
import io
from itertools import count, repeat
from random import Random

import pytest

from matchwire.cdc.clocks import document_version
from matchwire.cdc.differ import Arrival
from matchwire.definitions import load_yaml
from matchwire.packs import pack
from matchwire.rules import Mapper
from tests.unit.cdc.games import FEED_TYPE, RULES, game, games
from tests.unit.cdc.twins import Twins
from tests.unit.rules.support import NOON, Feed, as_bytes, changes, mapper_of


def rules_for(random, format_):
    rules = load_yaml(RULES)
    live = rules["layouts"][0]
    live["complete"] = random.random() < 0.4
    live["updated_at"] = random.choice(
        [None, None, {"from": "at", "steps": [{"epoch": "seconds"}]}]
    )
    if format_ == "table":
        del live["collections"]
        live |= {"format": "table", "each": "[*]"}
        live["fields"]["venue"] = random.choice(["ground", "$meta.filename"])
    elif format_ == "nested":
        live["each"] = "leagues[*].games[*]"
        live["fields"]["venue"] = random.choice(["^.name", "$.round", "$.leagues[1].name"])
    else:
        live["fields"]["venue"] = random.choice(
            ["ground.name", "ground.name", "$.round", "$meta.filename", "^.round", "$previous.home"]
        )
    news = {"name": "news", "format": "json", "each": "news[*]", "mode": "patch"}
    news["fields"] = {"id": "id", "score": "score"}
    news["collections"] = {
        "goals": {"each": "goals[*]", "fields": {"id": "id", "minute": "minute"}}
    }
    rules["layouts"].append(news)
    return rules


class Provider:
    def __init__(self, random, format_, *, is_restless):
        self.ticks = count() if is_restless else repeat(0)
        self.random, self.format, self.round = random, format_, "1"
        self.games = [game(f"g{n}", at=NOON // 10**6) for n in range(12)]
        self.gone = []

    def play(self):
        pick, one = self.random.choice, self.random.choice(self.games)
        match self.random.randrange(16):
            case 0 | 1 | 2:
                one |= {"score": pick(range(5)), "at": one["at"] + pick([1, 1, 0, -1])}
            case 3:
                one["goals"] = [
                    {"id": i, "minute": 9, "kind": "Shot"} for i in pick(["", "a", "ab"])
                ]
            case 4:
                one |= pick([{"state": 7}, {"crowd": 10**6}, {"home": None}, {"goals": None}])
            case 5 | 6:
                for each in self.games:
                    each |= {"state": 1, "crowd": 900, "home": "Quay Town"}
            case 7 if len(self.games) > 6:
                self.gone.append(self.games.pop(self.games.index(one)))
            case 8 if self.gone:
                self.games.insert(pick(range(len(self.games))), self.gone.pop())
            case 9:
                self.round = pick(["1", "2", True, 1])
            case 10:
                self.games.reverse()

    def document(self):
        pick, listed = self.random.choice, copy.deepcopy(self.games)
        for one in listed:
            one["tick"] = next(self.ticks)
        match self.random.randrange(24):
            case 0 | 1:
                goals = [{"id": pick("abc"), "minute": 3}]
                return {"news": [{"id": f"g{pick(range(12))}", "score": 9, "goals": goals}]}
            case 2:
                listed = listed[: pick([2, 5])]
            case 3:
                listed.append(pick(listed) | pick([{}, {"score": 8}, {"id": None}]))
            case 4 if self.format != "table":
                pick(listed)["renamed"] = pick(listed).pop("crowd")
        if self.format == "table":
            names = ["id", "home", "state", "score", "crowd", "at"]
            rows = [[*map(one.get, names), one["ground"]["name"]] for one in listed]
            csv.writer(text := io.StringIO()).writerows([[*names, "ground"], *rows])
            return text.getvalue()
        if self.format == "json":
            return {"round": self.round, "games": listed}
        pairs = [listed[at : at + 2] for at in range(0, len(listed), 2)]
        names = ["North", self.round, *["South"] * len(pairs)]
        leagues = [{"name": name, "games": two} for name, two in zip(names, pairs, strict=False)]
        return {"round": self.round, "leagues": leagues}


@pytest.mark.parametrize(
    ("format_", "seeds", "is_restless"),
    [("json", 14, False), ("nested", 8, False), ("table", 8, False), ("json", 10, True)],
)
def test_a_random_feed_gives_what_mapping_everything_gives(format_, seeds, is_restless):
    left_out = 0
    for seed in range(seeds):
        random = Random(f"{format_} {seed}")
        rules = rules_for(random, format_)
        provider = Provider(random, format_, is_restless=is_restless)
        mapper, sent = mapper_of(rules, FEED_TYPE), []
        twins = Twins()
        for offset in range(1, 50):
            provider.play()
            data, time = as_bytes(provider.document()), NOON + offset * 10**6
            meta = {"filename": str(provider.round), "partial": random.random() < 0.03}
            crashes = False
            match random.randrange(24):
                case 0 | 1 | 2 if sent:  # A late document, or an old one that is accepted.
                    data, time = random.choice(sent[-6:])
                    time -= random.choice([0, 1])
                case 3:
                    rules["lookups"]["status"]["values"]["1"] = random.choice(["live", "finished"])
                    rules["layouts"][0]["fields"]["home"] = random.choice(["home", "id"])
                    mapper = mapper_of(rules, FEED_TYPE)
                case 4:
                    crashes = True
                case 5 | 6:
                    twins.quick.reload([key for key in twins.quick.state.roots if key])
            sent.append((data, time))
            arrival = Arrival(time, document_version(0, offset, 1))
            twins.send(mapper, data, meta, arrival, crashes=crashes)
        left_out += twins.left_out
    assert left_out > 40 * seeds, "pieces must be left out for the comparison to mean much"


def test_a_root_that_was_only_confirmed_is_safe_from_a_late_document_after_a_restart():
    feed = Feed(mapper_of(RULES, FEED_TYPE))
    feed.send(games(6), at=10)
    confirmed = feed.send(games(6), at=30)
    assert (confirmed.counts.unchanged, len(confirmed.roots)) == (12, 1)
    feed.restart()
    assert changes(feed.send({"games": [game("g3", score=5, goals=[])]}, at=20)) == []


def test_a_root_that_a_list_drops_is_confirmed_no_further():
    feed = Feed(mapper_of(RULES, FEED_TYPE))
    feed.send(games(6), at=10)
    feed.send(games(5), at=30)
    feed.restart()
    late = feed.send({"games": [game("g5", score=5)]}, at=20)
    assert changes(late) == [("u", "g5", {"score": 5})]


def test_what_lies_around_the_unchanged_pieces_is_still_checked():
    feed, whole = Feed(mapper_of(RULES, FEED_TYPE)), as_bytes(games(6))
    feed.send(whole)
    for around in (b'{"a": 1, "a": 2, ', b'{"a": "\xff", '):
        assert [p.cause for p in feed.send(around + whole[1:]).problems] == ["unreadable_document"]


@pytest.mark.parametrize(
    "venue",
    [
        "$.games[0].home",
        "^.games[0].home",
        "$previous.home",
        "~",
        "$..name",
        "ground^^.round",
        {"key": ["home"], "numbered": True},
        {"when": "@.goals[?$.games[1].score]", "value": "x"},
    ],
)
def test_rules_that_read_other_pieces_leave_nothing_out(venue):
    rules = load_yaml(RULES)
    assert mapper_of(rules, FEED_TYPE).cut("live")
    rules["layouts"][0]["fields"]["venue"] = venue
    assert mapper_of(rules, FEED_TYPE).cut("live") is None


def test_a_condition_on_later_pieces_leaves_nothing_out():
    rules = load_yaml(RULES)
    rules["layouts"].insert(0, rules["layouts"][0] | {"name": "first", "when": "$.games[*].odd"})
    assert mapper_of(rules, FEED_TYPE).cut("live") is None
    assert Mapper(pack("api-football", "match")).cut("fixtures")
