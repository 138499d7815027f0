"""What a person gets after pairing a field or a list by hand."""

import json

import pytest

from matchwire.definitions import parse
from matchwire.rules import RuleSet
from matchwire.suggest import CannotSuggest, Evidence, suggest_list, suggest_rule
from tests.unit.suggest.season import MATCH, mapped

GAME = {"id": 1, "home": "Brackwater", "away": "Fenwick City", "a": "17/08/2024", "time": "15:30"}
GAME |= {"b": "2:1", "c": "12.345", "d": "Beendet", "e": 7, "f": "lots"}
GAME["log"] = [
    {"at": "90+4'", "what": "Yellow card", "player": "Bo Lind", "side": "away"},
    {"at": "12'", "what": "Goal", "player": "Ana Reed", "side": "home"},
]
SAMPLES = [json.dumps({"games": [GAME]}).encode()]
BASE = {"match_id": "id", "home_team_name": "home", "away_team_name": "away"}
BASE |= {"home_team_id": "home", "away_team_id": "away"}


def run(fields, lookups, **more):
    layout = {"name": "one", "format": "json", "each": "games[*]", "fields": BASE | fields} | more
    rule_set = parse(RuleSet, {"zone": "UTC", "layouts": [layout], "lookups": lookups})
    return mapped(rule_set, SAMPLES[0])[0]


@pytest.mark.parametrize(
    ("target", "source", "expected"),
    [
        ("kickoff_date", "a", "2024-08-17"),
        ("kickoff_time", "a", "2024-08-17T15:30:00Z"),
        ("home_score", "b", 2),
        ("away_score", "b", 1),
        ("attendance", "c", 12345),
        ("status", "d", "finished"),
        ("home_score", "['e']", 7),
        ("venue_name", "f", "lots"),
    ],
)
def test_a_pair_gets_its_steps(target, source, expected):
    rule = suggest_rule(SAMPLES, MATCH, target, source)
    assert run({target: rule.rule}, rule.lookups)[target] == expected


def test_a_pair_inside_a_list():
    rule = suggest_rule(SAMPLES, MATCH, "events.minute", "at", ["games[*]", "log[*]"])
    assert (rule.rule, rule.examples) == ({"from": "at", "steps": ["match_minute"]}, ["90", "12"])


def test_a_pair_that_cannot_work_says_so():
    rule = suggest_rule(SAMPLES, MATCH, "attendance", "f")
    assert not rule.sure
    assert 'values such as "lots" do not fit' in rule.reason


def test_unknown_codes_are_listed_under_a_free_name():
    taken = {"layouts": [{"name": "a", "format": "json"}], "lookups": {"status": {}}}
    rule = suggest_rule(SAMPLES, MATCH, "status", "e", [], Evidence(previous=parse(RuleSet, taken)))
    assert (rule.lookups, rule.sure) == ({"status_2": {"values": {"7": None}}}, False)


def test_a_paired_list_gets_its_rules():
    found = suggest_list(SAMPLES, MATCH, "events", "log[*]")
    events = run({}, found.lookups, collections={"events": found.block})["events"]
    assert [(e["type"], e["minute"], e["extra_minute"], e["team_id"]) for e in events] == [
        ("yellow_card", 90, 4, "Fenwick City"),
        ("goal", 12, None, "Brackwater"),
    ]


@pytest.mark.parametrize(
    ("target", "source", "within", "message"),
    [
        ("atendance", "c", [], 'did you mean "attendance"'),
        ("event.minute", "at", ["log[*]"], 'no collection "event"'),
        ("attendance", "c[", [], "is not a path"),
        ("minute", "log[*].at", [], "several values"),
        ("events.minute", "at", ["nowhere[*]"], "finds nothing"),
    ],
)
def test_a_faulty_pair_is_explained(target, source, within, message):
    with pytest.raises(CannotSuggest, match=message):
        suggest_rule(SAMPLES, MATCH, target, source, within)
