"""The feeds in examples/ give the changes that their READMEs promise."""

import json
import re
import shlex
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from matchwire import replay
from matchwire_cli.main import app
from tests.corpus import corpus
from tests.unit.packs.mapping import fault
from tests.unit.rules.support import Feed, causes, changes, mapper_of

EXAMPLES = Path(__file__).parents[2] / "examples"


def read(name):
    return (EXAMPLES / name).read_bytes()


def feed_of(example, feed_type):
    return Feed(mapper_of(read(f"{example}/rules.yaml"), feed_type))


def exchange():
    return feed_of("betfair", read("betfair/feed-type.yaml"))


@pytest.mark.parametrize("example", ["betfair", "sportradar", "debezium", "fixed-width"])
def test_the_readmes_command_works(example, monkeypatch):
    monkeypatch.chdir(EXAMPLES / example)
    command = re.search("^matchwire (.*)", read(f"{example}/README.md").decode(), re.MULTILINE)
    result = CliRunner().invoke(app, shlex.split(command[1]))
    assert result.exit_code == 0, result.output
    assert json.loads(result.stdout.splitlines()[0])


def test_betfair_deltas_change_only_what_they_name():
    feed = exchange()
    image, trade, smaller = map(feed.send, read("betfair/sample.jsonl").splitlines())
    assert changes(image) == [
        ("c", "1.900"),
        ("c", "1.900", "71"),
        ("c", "1.900", "71", "back", "2.1"),
        ("c", "1.900", "71", "back", "2.08"),
        ("c", "1.900", "71", "lay", "2.2"),
    ]
    assert changes(trade) == [
        ("u", "1.900", "71", {"last_traded_price": Decimal("2.1")}),
        ("d", "1.900", "71", "back", "2.1"),
    ]
    assert changes(smaller) == [("u", "1.900", "71", "lay", "2.2", {"size": Decimal("12.25")})]
    assert changes(feed.send('{"op": "mcm", "ct": "HEARTBEAT", "pt": 1741960010000}')) == []


def test_a_recorded_betfair_stream_rebuilds_the_order_book_after_every_message():
    stream = corpus("betfair/stream_slavia_beroe_btts.ndjson").read_bytes()
    feed, book = exchange(), {}
    for line in stream.splitlines():
        (market,) = json.loads(line, parse_float=Decimal)["mc"]
        for runner in market.get("rc", []):
            for side, name in (("back", "atb"), ("lay", "atl")):
                book |= {(runner["id"], side, price): size for price, size in runner.get(name, [])}
        assert feed.send(line).problems == []
        assert {
            (int(row["runner_id"]), row["side"], Decimal(row["price"])): row["size"]
            for row in feed.rows().values()
            if "side" in row
        } == {offer: size for offer, size in book.items() if size}
    market = feed.rows()["exchange", "1.145405534"]
    assert (market["status"], market["start_time"]) == ("CLOSED", "2018-07-22T17:30:00Z")
    at_once = exchange()
    assert at_once.send(stream).problems == []
    assert at_once.rows() == feed.rows()


def test_a_betfair_selection_is_a_runner_at_each_handicap():
    feed = exchange()
    assert feed.send(fault("betfair-handicap.jsonl").read_bytes()).problems == []
    offers = [(row["runner_id"], row["price"]) for row in feed.rows().values() if "side" in row]
    assert offers == [("71 -1.5", "4.1"), ("71 0.5", "1.29")]


def test_sportradar_moves_one_price_and_suspends_another():
    feed, totals = (
        feed_of("sportradar", "odds"),
        ("sr:match:900", "sportradar", "totals", "2.5", ""),
    )
    first = feed.send(read("sportradar/sample-1.xml"))
    outcomes = [change.key[-1] for change in first.changes[1:]]
    assert outcomes == ["home", "draw", "away", "over", "under"]
    assert changes(feed.send(read("sportradar/sample-2.xml"))) == [
        ("u", *totals, "over", {"price": Decimal("1.6")}),
        ("u", *totals, "under", {"is_suspended": True}),
    ]
    assert changes(feed.send(read("sportradar/sample-1.xml"))) == []


def test_a_real_sportradar_message_gives_each_of_its_prices():
    message = corpus("sportradar/uof_odds_change_statistics.xml").read_bytes()
    feed = feed_of("sportradar", "odds")
    assert feed.send(message).problems == []
    assert {
        (row["market"], row["line"], row["outcome"]): (row["price"], row["is_suspended"])
        for row in feed.rows().values()
        if "market" in row
    } == {
        (market.get("id"), market.get("specifiers", ""), outcome.get("id")): (
            outcome.get("odds") and Decimal(outcome.get("odds")),
            outcome.get("active") == "0" or market.get("status", "1") != "1",
        )
        for market in ElementTree.fromstring(message).iter("market")
        for outcome in market.iter("outcome")
    }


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
