"""Betfair's stream, as an order book and as best prices."""

import json
from decimal import Decimal

import pytest
from betfairlightweight import StreamListener

from matchwire.packs import pack
from matchwire.rules import Mapper
from tests.corpus import corpus
from tests.unit.packs.mapping import fault, final
from tests.unit.rules.support import NOON, Feed, causes, changes

BOOK, ODDS = (Mapper(pack("betfair", name)) for name in ("order_book", "odds"))
STREAM = "betfair/stream_slavia_beroe_btts.ndjson"


def rows_with(feed, field):
    return [row for row in feed.rows().values() if field in row]


def books(lines):
    """What betfairlightweight makes of the stream, after each message."""
    listener = StreamListener(max_latency=None, lightweight=True)
    listener.register_stream(0, "marketSubscription")
    for line in lines:
        listener.on_data(line.decode())
        [book] = listener.snap()
        yield book


def test_the_recorded_stream_gives_betfairlightweights_book_after_every_message():
    lines, book, odds = corpus(STREAM).read_bytes().splitlines(), Feed(BOOK), Feed(ODDS)
    sides = {"back": "availableToBack", "lay": "availableToLay", "traded": "tradedVolume"}
    for line, wanted in zip(lines, books(lines), strict=True):
        assert causes(book.send(line)) == causes(odds.send(line)) == []
        assert {
            (int(row["runner_id"]), row["side"], float(row["price"])): float(row["size"])
            for row in rows_with(book, "hundredths")
        } == {
            (runner["selectionId"], side, offer["price"]): offer["size"]
            for runner in wanted["runners"]
            for side, name in sides.items()
            for offer in runner["ex"][name]
        }
        assert rows_with(book, "in_play")[0]["status"] == wanted["status"].lower()
        assert {
            row["outcome"]: float(row["price"])
            for row in rows_with(odds, "outcome")
            if not row["is_suspended"]
        } == {
            outcome: offers[0]["price"]
            for outcome, runner in zip(("yes", "no"), wanted["runners"], strict=True)
            if wanted["status"] == "OPEN" and (offers := runner["ex"]["availableToBack"])
        }
    assert len(lines) == 681
    assert [row["result"] for row in rows_with(odds, "outcome")] == ["won", "lost"]
    for feed in (book, odds):
        at_once = Feed(feed.mapper)
        assert causes(at_once.send(b"\n".join(lines))) == []
        assert at_once.rows().keys() == feed.rows().keys()


def test_an_image_removes_dead_offers_and_a_heartbeat_changes_nothing():
    lines = corpus("../faults/betfair-new-image.jsonl").read_bytes().splitlines()
    for mapper, field in ((BOOK, "hundredths"), (ODDS, "outcome")):
        feed = Feed(mapper)
        results = [feed.send(line) for line in lines]
        assert [row["price"] for row in rows_with(feed, field)] == [Decimal("1.5")]
        assert (results[-1].changes, [cause for one in results for cause in causes(one)]) == (
            [],
            [],
        )


def test_a_selection_is_a_runner_at_each_handicap():
    [market] = final("betfair", "order_book", fault("betfair-handicap.jsonl"))
    offers = [(each["runner_id"], each["offers"][0]["hundredths"]) for each in market["runners"]]
    assert offers == [("71 -1.5", 410), ("71 0.5", 129)]
    [match] = final("betfair", "odds", fault("betfair-handicap.jsonl"))
    assert [(each["line"], str(each["price"])) for each in match["prices"]] == [
        ("-1.5", "4.1"),
        ("0.5", "1.29"),
    ]


def change(second, market, runners, definition=None, **more):
    own = {"id": market, "rc": runners} | (
        {"img": True, "marketDefinition": definition} if definition else {}
    )
    return json.dumps({"op": "mcm", "pt": NOON // 1000 + second * 1000, "mc": [own]} | more)


def defined(kind, *runners, name="Dune Foxes @ Quay Gulls"):
    listed = [
        runner | {"sortPriority": at, "status": "ACTIVE"} for at, runner in enumerate(runners, 1)
    ]
    event = {"eventId": "33", "eventTypeId": "7522", "eventName": name}
    return event | {"marketType": kind, "status": "OPEN", "runners": listed}


def offered(feed):
    rows = rows_with(feed, "outcome")
    return {
        (r["market"], r["line"], r["outcome"]): str(r["price"])
        for r in rows
        if not r["is_suspended"]
    }


def test_the_markets_of_an_event_are_one_match_though_deltas_name_only_the_market():
    feed = Feed(ODDS)
    feed.send(
        change(
            0,
            "1.1",
            [{"id": 5, "atb": [[2, 9], [10, 1]]}],
            defined("MATCH_ODDS", {"id": 5}, {"id": 6}),
        )
    )
    handicap = defined("HANDICAP", {"id": 5, "hc": 4.5}, {"id": 6, "hc": -4.5})
    feed.send(change(1, "1.2", [{"id": 5, "hc": 4.5, "atb": [[1.9, 3]]}], handicap))
    feed.send(
        change(
            2,
            "1.3",
            [{"id": 8, "batb": [[0, 1.7, 4]]}],
            defined("OVER_UNDER_25", {"id": 8}, {"id": 9}),
        )
    )
    feed.restart()
    feed.send(change(3, "1.1", [{"id": 5, "atb": [[10, 0]]}, {"id": 6, "atb": [[1.8, 2]]}]))
    [match] = rows_with(feed, "sport")
    assert (match["match_id"], match["sport"], match["home_team_name"]) == (
        "33",
        "basketball",
        "Quay Gulls",
    )
    assert offered(feed) == {
        ("1x2", "", "away"): "2",
        ("1x2", "", "home"): "1.8",
        ("handicap", "-4.5", "away"): "1.9",
        ("totals", "2.5", "under"): "1.7",
    }


def test_stale_data_suspends_and_a_repeated_delta_reopens_nothing():
    feed, first = Feed(ODDS), change(1, "1.1", [{"id": 5, "atb": [[3, 1]]}])
    feed.send(
        change(0, "1.1", [{"id": 5, "atb": [[2, 9]]}], defined("MATCH_ODDS", {"id": 5}, {"id": 6}))
    )
    feed.send(first)
    feed.send(change(2, "1.1", [{"id": 5, "atb": [[3, 0]]}], status=503))
    assert (changes(feed.send(first)), offered(feed)) == ([], {})
    feed.send(change(4, "1.1", []))
    assert offered(feed) == {("1x2", "", "away"): "2"}


def test_a_delta_before_any_image_is_held_until_one_comes():
    feed = Feed(ODDS)
    [problem] = feed.send(change(0, "1.1", [{"id": 5, "atb": [[3, 1]]}])).problems
    assert (problem.cause, feed.rows()) == ("needs_full_document", {})
    assert feed.send(change(1, "1.1", [], defined("MATCH_ODDS", {"id": 5}))).resolved == [
        problem.digest()
    ]


@pytest.mark.parametrize("title", ["Alder v Brindle", "Alder vs Brindle", "Brindle @ Alder"])
def test_a_catalogue_names_the_home_side(title):
    feed = Feed(ODDS)
    event = {"id": "33", "name": title, "openDate": "2025-03-14T14:00:00.000Z"}
    feed.send([{"marketId": "1.9", "event": event}])
    [match] = rows_with(feed, "home_team_name")
    assert (match["home_team_name"], match["away_team_name"]) == ("Alder", "Brindle")
