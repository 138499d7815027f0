"""The feeds in examples/ give the changes that their READMEs promise."""

import json
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from matchwire import replay
from matchwire_cli.main import app
from tests.unit.packs.mapping import fault
from tests.unit.rules.support import Feed, causes, changes, mapper_of

EXAMPLES = Path(__file__).parents[2] / "examples"


def read(name):
    return (EXAMPLES / name).read_bytes()


def feed_of(example, feed_type):
    return Feed(mapper_of(read(f"{example}/rules.yaml"), feed_type))


@pytest.mark.parametrize("example", ["debezium", "fixed-width"])
def test_the_readmes_command_works(example, monkeypatch):
    monkeypatch.chdir(EXAMPLES / example)
    command = re.search("^matchwire (.*)", read(f"{example}/README.md").decode(), re.MULTILINE)
    result = CliRunner().invoke(app, shlex.split(command[1]))
    assert result.exit_code == 0, result.output
    assert json.loads(result.stdout.splitlines()[0])


@pytest.mark.parametrize("sample", ["sample.jsonl", "sample-with-envelope.jsonl"])
@pytest.mark.parametrize("cut", [bytes.splitlines, lambda whole: [whole]], ids=["lines", "whole"])
def test_a_debezium_stream_creates_updates_and_deletes(sample, cut):
    feed = feed_of("debezium", "match")
    results = [feed.send(message) for message in cut(read(f"debezium/{sample}"))]
    assert [cause for result in results for cause in causes(result)] == []
    assert [change for result in results for change in changes(result)] == [
        ("c", "1"),
        ("c", "2"),
        ("u", "1", {"home_score": 1, "away_score": 0}),
        ("d", "2"),
    ]
    assert feed.rows()["match", "1"]["kickoff_time"] == "2025-03-15T15:00:00Z"
    assert changes(feed.send(read(f"debezium/{sample}"))) == []
    truncated = feed.send({"op": "t", "source": {"ts_ms": 1742060000000}})
    assert (changes(truncated), causes(truncated)[0]) == ([], "unknown_lookup_value")


def test_debeziums_placeholder_leaves_a_value_as_it_is():
    feed = feed_of("debezium", "match")
    feed.send(fault("debezium-toast.jsonl").read_bytes())
    match = feed.rows()["match", "1"]
    assert (match["home_team_name"], match["home_score"]) == ("Ashby Town", 1)


def test_a_streamed_update_follows_its_snapshot_row_and_so_does_a_new_snapshot():
    row, update = (json.loads(fault(f"debezium-snapshot-{n}.jsonl").read_bytes()) for n in (1, 2))
    again = row | {"source": {"ts_ms": 1742050070000}, "after": row["after"] | {"home_goals": 2}}
    rules = EXAMPLES / "debezium/rules.yaml"
    result = replay([row, update, again], feed_type="match", rules=rules)
    assert [change["after"]["home_score"] for change in result.changes] == [0, 1, 2]


def test_a_debezium_stream_may_start_with_a_tombstone():
    feed = feed_of("debezium", "match")
    assert changes(feed.send(fault("debezium-tombstone-first.jsonl").read_bytes())) == [("c", "5")]
    assert causes(feed.send("null")) == []


def test_a_fixed_width_file_is_a_complete_set_of_mixed_records():
    feed = feed_of("fixed-width", "match")
    assert changes(feed.send(read("fixed-width/sample-1.txt"))) == [
        ("c", "0041"),
        ("c", "0041", "12:Ivo Brandt:1"),
        ("c", "0041", "45+2:Teo Lindqvist:1"),
        ("c", "0041", "77:Ivo Brandt:1"),
        ("c", "0042"),
        ("c", "0043"),
    ]
    assert feed.rows()["match", "0043"]["kickoff_time"] == "2025-04-05T14:00:00Z"
    second = read("fixed-width/sample-2.txt")
    cut_short, emptied = feed.send(second.removesuffix(b"END\n")), feed.send("HRESULTS\nEND\n")
    assert (changes(cut_short), causes(cut_short)) == ([], ["no_layout"])
    assert (changes(emptied), causes(emptied)) == ([], ["mass_deletion"])
    assert changes(feed.send(second)) == [
        ("u", "0041", {"home_score": 1}),
        ("d", "0041", "12:Ivo Brandt:1"),
        ("d", "0042"),
    ]
