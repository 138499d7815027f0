"""Reusing a list's unchanged roots and sharing watermarks changes no result."""

import copy
import csv
import io
from itertools import count, repeat
from random import Random

import pytest

from matchwire.cdc.clocks import document_version
from matchwire.cdc.differ import Arrival
from matchwire.cdc.state import FEED, shared_watermark_key
from matchwire.definitions import load_yaml
from matchwire.messages.change_records import root_name
from matchwire_transform.watermarks import in_checkpoint_order
from tests.unit.cdc.games import FEED_TYPE, RULES, game, games
from tests.unit.engine.twins import Twins, counting_records
from tests.unit.rules.support import NOON, Feed, as_bytes, changes, mapper_of

VENUES = [
    *["ground.name"] * 4,
    *["$.round", "$meta.filename", "^.round", "$previous.home", "$.games[0].score", "~"],
    *["^.games[0].score", "ground^^.round", {"count": "$..[?@.score > 1]"}],
    {"key": ["score"], "numbered": True},
    {"when": "@.goals[?$.games[1].score > 1]", "value": "x"},
]


def rules_for(random, format_, seed):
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
        live["fields"]["venue"] = VENUES[seed % len(VENUES)]
    news = {"name": "news", "format": "json", "each": "news[*]", "mode": "patch"}
    news["fields"] = {"id": "id", "score": "score"}
    news["collections"] = {
        "goals": {"each": "goals[*]", "fields": {"id": "id", "minute": "minute"}}
    }
    rules["layouts"].append(news)
    return rules


class Provider:
    def __init__(self, random, format_, *, is_time_stamped):
        self.ticks = count() if is_time_stamped else repeat(0)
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
    ("format_", "seeds", "is_time_stamped"),
    [("json", 15, False), ("nested", 8, False), ("table", 8, False), ("json", 10, True)],
)
def test_a_random_feed_gives_what_mapping_everything_gives(format_, seeds, is_time_stamped):
    reused = 0
    for seed in range(seeds):
        random = Random(f"{format_} {seed}")
        rules = rules_for(random, format_, seed)
        provider = Provider(random, format_, is_time_stamped=is_time_stamped)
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
        reused += twins.reused
    assert reused > 40 * seeds, "records must be reused for the comparison to mean much"


def test_a_root_that_was_only_confirmed_is_safe_from_a_late_document_after_a_restart():
    feed = Feed(mapper_of(RULES, FEED_TYPE))
    for at in (8, 9, 10):
        feed.send(games(6), at=at)
    confirmed = feed.send(games(6), at=30)
    assert (confirmed.counts.unchanged, len(confirmed.roots)) == (12, 1)
    feed.restart()
    assert changes(feed.send({"games": [game("g3", score=5, goals=[])]}, at=20)) == []


def test_a_root_that_a_list_drops_is_confirmed_no_further():
    feed = Feed(mapper_of(RULES, FEED_TYPE))
    for at in (8, 9, 10):
        feed.send(games(6), at=at)
    feed.send(games(5), at=30)
    feed.restart()
    late = feed.send({"games": [game("g5", score=5)]}, at=20)
    assert changes(late) == [("u", "g5", {"score": 5})]


def test_what_lies_around_the_unchanged_entries_is_still_checked():
    feed, whole = Feed(mapper_of(RULES, FEED_TYPE)), as_bytes(games(6))
    for _ in range(3):
        feed.send(whole)
    for around in (b'{"a": 1, "a": 2, ', b'{"a": tru, '):
        assert [p.cause for p in feed.send(around + whole[1:]).problems] == ["unreadable_document"]


def test_a_list_whose_bytes_also_stand_earlier_is_not_mistaken():
    feed = Feed(mapper_of(RULES.replace("ground.name", "$.copy[2].home"), FEED_TYPE))
    for _ in range(4):
        feed.send({"copy": games(6)["games"]} | games(6))
    assert {row["venue"] for key, row in feed.rows().items() if key[0] == "game"} == {"Quay Town"}


def test_the_cache_serves_a_feed_after_an_accepted_rename():
    feed = Feed(mapper_of(RULES + "renamed: {'$.games[*].crowd': '$.games[*].gate'}", FEED_TYPE))
    document = games(6, without=["crowd"], gate=900)
    for _ in range(3):
        feed.send(document)
    document["games"][4]["gate"] = 950
    with counting_records() as made:
        assert changes(feed.send(document)) == [("u", "g4", {"crowd": 950})]
    assert [record.key for record in made] == [("g4",)]


def test_a_shared_watermark_is_stored_after_the_roots_that_have_left_it():
    names = [root_name("acme", key) for key in (shared_watermark_key("a"), ("g",), FEED)]
    ordered = in_checkpoint_order(dict.fromkeys(names))
    assert [name for name, _ in ordered] == [*names[1:], names[0]]


@pytest.mark.parametrize("count", [1, 6])
def test_a_contradiction_first_seen_beside_a_repeated_root_is_still_found_later(count):
    twins, mapper, document = Twins(), mapper_of(RULES, FEED_TYPE), games(count)
    contradictory = copy.deepcopy(document)
    contradictory["games"][0]["goals"].append({"id": "a", "minute": 11, "kind": "Shot"})
    repeated = {"games": [*contradictory["games"], game(f"g{count - 1 or ''}")]}
    sequence = [document, document, repeated, contradictory, contradictory]
    for offset, each in enumerate(sequence, 1):
        arrival = Arrival(NOON + offset, document_version(0, offset, 1))
        twins.send(mapper, as_bytes(each), None, arrival)
