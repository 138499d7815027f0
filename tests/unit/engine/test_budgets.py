"""What one document can cost is bounded. These count work and memory, never time."""

import json
import subprocess
import sys

import pytest

from matchwire.cdc.difference import Difference
from matchwire.definitions import load_yaml, parse
from matchwire.feedtypes import built_in_feed_types
from matchwire.messages.outcomes import findings_of
from matchwire.rules import Bundle, Mapper, RuleSet, collector, conditions
from tests.made_up import RULES, game

JOIN = """
layouts:
  - name: game
    format: {format}
    each: game
    fields: {{match_id: id, home_team_name: id, away_team_name: id}}
    collections:
      events:
        each: goal[*]
        fields:
          event_id: by
          type: {{value: goal}}
          player_name: "{start}.player[?@.name != 'x' && @.ref == $item.by].name"
"""


def mapper_of(rules):
    rule_set = parse(RuleSet, load_yaml(rules))
    return Mapper(Bundle(provider="p", rule_set=rule_set, feed_type=built_in_feed_types()["match"]))


def encoded(document):
    return json.dumps(document, separators=(",", ":")).encode()


@pytest.mark.parametrize(
    ("events", "reason"), [(5_400_000, "2,000,000 values"), (1_900_000, "150,000 records")]
)
def test_millions_of_empty_events_are_refused_under_a_memory_cap(tmp_path, events, reason):
    (tmp_path / "rules.yaml").write_text(RULES)
    content = encoded(game()).replace(b"[]", b"[" + b"{}," * events + b"{}]")
    (tmp_path / "empty.json").write_bytes(content)
    capped = "import resource as r, runpy; r.setrlimit(r.RLIMIT_DATA, (2**30, 2**30)); "
    command = [sys.executable, "-c", capped + "runpy.run_module('matchwire_cli', None, '__main__')"]
    arguments = ["transform", "empty.json", "--feed-type", "match", "--rules", "rules.yaml"]
    done = subprocess.run([*command, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, reason in done.stderr) == (1, True), done.stderr


@pytest.mark.parametrize(
    ("limit", "value", "reason"),
    [
        ("MAX_PROBLEMS", 100, "more than 100 faults"),
        ("MAX_RECORDS", 100, "more than 100 records"),
        ("MAX_CPU_SECONDS", -1, "takes more than"),
    ],
)
def test_mapping_stops_soon_after_its_budget_is_spent(monkeypatch, limit, value, reason):
    monkeypatch.setattr(collector, limit, value)
    counting, goals = collector.Collector(), [(number, "?", 1) for number in range(5000)]
    mapped = mapper_of(RULES).map(encoded(game(incidents=goals)), new_collector=lambda: counting)
    assert [reason in problem.reason for problem in mapped.problems] == [True]
    assert counting.position < 200


@pytest.mark.parametrize("start", ["$.game", "^"])
@pytest.mark.parametrize("format_", ["json", "xml"])
def test_a_join_compares_each_record_with_its_partner_alone(monkeypatch, format_, start):
    name, compared = "equal" if format_ == "json" else "untyped_equal", []
    real = getattr(conditions, name)
    monkeypatch.setattr(conditions, name, lambda *pair: compared.append(pair) or real(*pair))
    goals, players = range(300), [(n, f"Player {n}") for n in reversed(range(300))]
    if format_ == "json":
        listed = [{"ref": ref, "name": name} for ref, name in players]
        data = encoded({"game": {"id": 1, "goal": [{"by": n} for n in goals], "player": listed}})
    else:
        parts = [f'<goal by="{n}"/>' for n in goals]
        parts += [f'<player ref="{ref}" name="{name}"/>' for ref, name in players]
        data = f'<game id="1">{"".join(parts)}</game>'.encode()
    [root] = mapper_of(JOIN.format(format=format_, start=start)).map(data).roots.records
    names = [event.values["player_name"] for event in root.collections["events"].records]
    assert names == [f"Player {n}" for n in goals]
    assert len([pair for pair in compared if "x" not in pair]) == 300


@pytest.mark.parametrize(
    ("lenient", "wanted", "found"),
    [(False, 1, "number"), (False, "1", "text"), (False, True, "flag"), (True, "2.0", "two")],
)
def test_an_indexed_join_tells_values_apart_as_a_filter_does(lenient, wanted, found):
    refs = {"number": 1, "text": "1", "flag": True, "two": 2} | {f"p{n}": [n] for n in range(9)}
    players = [{"ref": ref, "name": name} for name, ref in refs.items()]
    rules = JOIN.format(format=f"json\n    lenient: {str(lenient).lower()}", start="$.game")
    data = encoded({"game": {"id": 1, "goal": [{"by": wanted}], "player": players}})
    [root] = mapper_of(rules).map(data).roots.records
    assert root.collections["events"].records[0].values["player_name"] == found


def test_causes_past_the_first_hundred_are_counted_and_still_hold_the_document():
    unknown = game(incidents=[(number, f"code {number}", 1) for number in range(5000)])
    problems = mapper_of(RULES).map(encoded(unknown)).problems
    *listed, rest = findings_of(Difference(problems=problems))
    assert (len(listed), rest.count, rest.holds) == (100, 4900, True)
    assert rest.problem.reason.startswith("4,900 more causes are not listed one by one: code 100;")
