"""Reusing the unchanged entries of one root's collections changes no result."""

import copy
import json
from random import Random

import pytest

from matchwire.cdc.clocks import document_version
from matchwire.cdc.differ import Arrival
from matchwire.definitions import load_yaml
from matchwire.packs import pack
from matchwire.rules import Mapper
from tests.corpus import corpus
from tests.unit.engine.twins import Twins
from tests.unit.rules.support import NOON, Feed, as_bytes, changes, mapper_of

FEED_TYPE = """
name: game
key: [id]
fields: {id: {}, note: {}}
collections:
  goals: {key: [id], fields: {id: {}, note: {}}}
  figures: {key: [id, name], fields: {id: {}, name: {}, value: {type: integer}, note: {}}}
  tags: {fields: {text: {}}}
"""
RULES = """
layouts:
  - name: live
    format: json
    each: games[*]
    let: {state: state}
    fields: {id: id, note: state}
    collections:
      goals: {each: "goals[*]", fields: {id: id, note: note}}
      figures:
        each: ["teams[*].players[*].figures.*", "teams[*].players[*].age"]
        let: {player: {first: [{when: "~ == 'age'", from: ^}, ^^]}}
        fields: {id: $player.id, name: "~", value: "@"}
      tags: {each: "tags[*]", fields: {text: "@"}}
  - name: news
    format: json
    mode: patch
    each: news[*]
    fields: {id: id}
    collections: {goals: {each: "goals[*]", fields: {id: id, note: note}}}
lookups: {words: {on_miss: keep, values: {1: one}}}
checks: [{field: figures.value, max: 50}]
"""
FIGURE_NOTES = [
    "@",
    "$player^.name",
    "$player~",
    "$player^.players[0].age",
    "$player^^.goals[0].note",
    "$.games[0].teams[1].name",
    "$.round",
    "$state",
    "$parent.note",
    "$meta.filename",
    "$previous",
    "$player^~",
    {"count": "$..[?@.age > 20]"},
    {"from": "@", "steps": [{"lookup": "words"}]},
    {"count": "$player^.players[*]"},
    {"when": "length($player^.players) > 3", "value": "many"},
    {"when": "$player^.players[?@.age > $player.age]", "value": "younger"},
    {"key": ["@"], "numbered": True},
    {"last": "$player^^.teams[*]", "order_by": "name"},
]
GOAL_NOTES = ["note", "note", "^.state", "^.goals[0].note", "~", "^.tags[0]", "$previous.note"]
GAME_NOTES = ["state", "state", "state", "goals[0].note"]


def rules_for(random, number):
    rules = load_yaml(RULES)
    live = rules["layouts"][0]
    goals, figures = live["collections"]["goals"], live["collections"]["figures"]
    note = FIGURE_NOTES[number % len(FIGURE_NOTES)]
    if "last" in note:
        figures["let"]["team"], note = note, "$team.name"
    figures["fields"]["note"] = note
    goals["fields"]["note"] = random.choice(GOAL_NOTES)
    goals["where"] = random.choice([None, "@.note != 1", "@.note != ^.state"])
    live["fields"]["note"] = random.choice(GAME_NOTES)
    if number == 0:
        live["fields"]["note"] = {"count": "teams[*].players[*]"}
    live["updated_at"] = random.choice([None, {"from": "at", "steps": [{"epoch": "seconds"}]}])
    return rules


def player(id_):
    return {"id": id_, "age": 20, "figures": {"runs": 1, "passes": 2}}


def game(id_):
    return {
        "id": id_,
        "at": NOON // 10**6,
        "state": 1,
        "goals": [{"id": n, "note": 0} for n in range(3)],
        "teams": [{"name": n, "players": [player(10 * n + p) for p in range(4)]} for n in (1, 2)],
        "tags": [1, 2],
    }


def places(value):
    members = value.items() if type(value) is dict else enumerate(value)
    for key, inner in members:
        yield value, key
        if type(inner) in (dict, list):
            yield from places(inner)


def edit(random, document):
    """Changes a number, or moves, drops or adds an item, anywhere."""
    holder, key = random.choice(list(places(document)))
    value = holder[key]
    if type(value) is int and key != "id":
        holder[key] = value + 1 if value > 3 else random.choice([0, 1, 2, 3])
    elif type(value) is list and len(value) > 1:
        match random.randrange(3):
            case 0:
                value.reverse()
            case 1:
                value.pop(random.randrange(len(value)))
            case 2 if type(value[0]) is dict and "id" in value[0]:
                value.append(copy.deepcopy(value[0]) | {"id": random.randrange(100, 10**6)})


def spoil(random, document):
    holder, key = random.choice(list(places(document := copy.deepcopy(document))))
    holder[key] = random.choice([None, True, 99, 10, 1, "1", [], {}, [holder[key]] * 2])
    return document


def play(random, twins, mapper_for, documents, count):
    mapper, sent = mapper_for(), []
    for offset in range(1, count):
        document, time, crashes = random.choice(documents), NOON + offset * 10**6, False
        for _ in range(random.choice([1, 1, 3])):
            edit(random, document)
        match random.randrange(30):
            case 0 | 1 | 2:
                document = spoil(random, document)
            case 3 | 4 if sent:  # A late document, or an old one that is accepted.
                document, time = random.choice(sent[-4:])
                time -= random.choice([0, 1])
            case 5:
                mapper = mapper_for()
            case 6:
                crashes = True
            case 7:
                document = {"news": [{"id": "a", "goals": [{"id": offset % 4, "note": 7}]}]}
        sent.append((data := as_bytes(document), time))
        meta = {"filename": str(offset // 9), "partial": random.random() < 0.03}
        arrival = Arrival(time, document_version(0, offset, 1))
        twins.send(mapper, data, meta, arrival, crashes=crashes)


def test_random_rules_give_what_mapping_everything_gives():
    reused, seeds = 0, len(FIGURE_NOTES)
    for seed in range(seeds):
        random, twins = Random(seed), Twins()
        rules = rules_for(random, seed)

        def edited_mapper(rules=rules, random=random):
            rules["lookups"]["words"]["values"]["1"] = random.choice(["one", "uno"])
            return mapper_of(rules, FEED_TYPE)

        documents = [{"round": 1, "games": [game(id_)]} for id_ in "ab"[: 1 + seed % 2]]
        play(random, twins, edited_mapper, documents, 50)
        reused += twins.reused
    assert reused > 200 * seeds, "records must be reused for the comparison to mean much"


def test_a_real_match_gives_what_mapping_everything_gives():
    document = json.loads(corpus("api-football/fixture_1208021.json").read_bytes())
    twins, mapper = Twins(), Mapper(pack("api-football", "match"))
    play(Random(1), twins, lambda: mapper, [document], 30)
    assert twins.reused > 5000


@pytest.fixture
def feed():
    feed = Feed(mapper_of(RULES, FEED_TYPE))
    for _ in range(3):
        feed.send({"games": [game("a")]})
    return feed


def test_a_list_whose_bytes_also_stand_elsewhere_is_not_mistaken(feed):
    for copied in (0, 1):
        one = game("a")
        one["goals"][1]["note"] = copied + 5
        difference = feed.send({"copy": one["goals"], "games": [one]})
        assert changes(difference) == [("u", "a", "1", {"note": str(copied + 5)})]


def test_an_item_that_takes_an_unchanged_ones_key_is_a_contradiction(feed):
    one = game("a")
    one["goals"][1] = {"id": 2, "note": 9}
    assert [problem.cause for problem in feed.send({"games": [one]}).problems] == ["duplicate_key"]


def test_a_failed_check_names_the_items_place_among_all(feed):
    one = game("a")
    one["teams"][1]["players"][0]["age"] = 51
    assert [problem.place for problem in feed.send({"games": [one]}).problems] == [
        "figures[20].value"
    ]


NESTED_TYPE = """
name: game
key: [id]
fields: {id: {}}
collections:
  teams:
    key: [team]
    fields: {team: {}}
    collections: {players: {key: [player], fields: {player: {}, age: {type: integer}}}}
"""
NESTED = """
layouts:
  - name: live
    format: json
    fields: {id: id}
    collections:
      teams:
        each: teams[*]
        where: "@.plays == true"
        fields: {team: id}
        collections: {players: {each: "players[*]", fields: {player: id, age: age}}}
checks: [{field: teams.players.age, max: 50}]
"""


def test_a_failed_check_names_the_present_place_of_an_unchanged_items_parent():
    feed, places = Feed(mapper_of(NESTED, NESTED_TYPE)), []
    for plays in (False, False, False, True):
        teams = [
            {"id": "x", "plays": plays, "players": []},
            {"id": "y", "plays": True, "players": [{"id": 1, "age": 51}]},
        ]
        places += [problem.place for problem in feed.send({"id": "a", "teams": teams}).problems]
    assert places == ["teams[0].players[0].age"] * 3 + ["teams[1].players[0].age"]


PRICES = """
heartbeat_seconds: 10
layouts:
  - name: prices
    format: json
    updated_at: {from: at, steps: [epoch: seconds]}
    fields: {match_id: id}
    collections:
      prices:
        each: prices[*]
        fields: {bookmaker: {value: b}, market: {value: 1x2}, outcome: "on", price: price,
                 is_suspended: {value: false}}
"""


def test_an_unchanged_price_that_was_kept_suspended_opens_with_a_newer_snapshot():
    def snapshot(second):
        return {"id": 1, "at": NOON // 10**6 + second, "prices": [{"on": "home", "price": 2}]}

    feed = Feed(mapper_of(PRICES, "odds"))
    feed.send(snapshot(1), at=1)
    assert changes(feed.send(snapshot(2), at=30))[0][-1] == {"is_suspended": True}
    for second in (3, 4, 5):  # Delayed, and from before the interruption.
        assert changes(feed.send(snapshot(second), at=30 + second)) == []
    assert [change[-1] for change in changes(feed.send(snapshot(36), at=36))] == [
        {"is_suspended": False}
    ]
