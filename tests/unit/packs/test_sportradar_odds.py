"""Sportradar's Unified Odds Feed, with its suspensions, settlements and heartbeats."""

import random
from decimal import Decimal
from xml.etree import ElementTree

import pytest

from matchwire.packs import pack
from matchwire.rules import Mapper
from tests.corpus import corpus
from tests.unit.packs.mapping import documents, sample
from tests.unit.rules.support import NOON, Feed, causes

MAPPER = Mapper(pack("sportradar", "odds"))
OUTCOMES = {"1": ("1", "2", "3"), "29": ("74", "76")}
NAMES = {"1": "home", "2": "draw", "3": "away", "74": "yes", "76": "no"}


def fault(number):
    [path] = corpus("../faults").glob(f"uof-{number}-*.xml")
    return path.read_bytes()


def message(name, second, body="", **attributes):
    stated = {"product": 1, "event_id": "m", "timestamp": NOON // 1000 + second * 1000} | attributes
    written = " ".join(f'{key}="{value}"' for key, value in stated.items())
    return f"<{name} {written}>{body}</{name}>"


def odds_change(second, market="1", status=1):
    outcomes = "".join(f'<outcome id="{each}" odds="2" active="1"/>' for each in OUTCOMES[market])
    body = (
        f'<odds><market id="{market}" status="{status}">{outcomes * (status == 1)}</market></odds>'
    )
    return message("odds_change", second, body)


def settlement(second, market):
    outcomes = "".join(f'<outcome id="{each}" result="0"/>' for each in OUTCOMES[market])
    return message(
        "bet_settlement", second, f'<outcomes><market id="{market}">{outcomes}</market></outcomes>'
    )


def prices(feed):
    return [row for row in feed.rows().values() if "outcome" in row]


def open_outcomes(feed):
    return {row["outcome"] for row in prices(feed) if not row["is_suspended"]}


def sent(*messages):
    feed = Feed(MAPPER)
    assert [cause for each in messages for cause in causes(feed.send(each))] == []
    return feed


@pytest.mark.parametrize(("number", "still_open"), [(2, {"over", "under"}), (3, set()), (4, set())])
def test_a_suspended_market_a_bet_stop_and_a_lost_subscription(number, still_open):
    feed = sent(fault(1), fault(number), fault(1))
    assert (len(prices(feed)), open_outcomes(feed)) == (5, still_open)
    assert open_outcomes(sent(fault(number), fault(1))) == still_open


def test_a_settlement_gives_results_with_or_without_odds():
    for feed in (sent(*map(fault, range(1, 6))), sent(fault(5))):
        results = {row["outcome"]: row["result"] for row in prices(feed) if row["result"]}
        assert results == {"home": "lost", "draw": "lost", "away": "won"}


def test_void_factors_cancellations_and_their_rollbacks():
    feed = sent(sample("sportradar", "odds-odds_change.xml"))

    def results_after(name):
        assert causes(feed.send(sample("sportradar", f"odds-{name}.xml"))) == []
        return {(r["line"], r["outcome"]): r["result"] for r in prices(feed) if r["result"]}

    others = {("-0.75", "home"): "half_won", ("-0.75", "away"): "half_lost", ("3", "over"): "void"}
    winner = {("", "home"): "won", ("", "draw"): "lost", ("", "away"): "lost"}
    assert results_after("bet_settlement") == winner | others
    assert results_after("rollback_bet_settlement") == others
    assert results_after("bet_cancel") == others | {
        ("2.5", "over"): "void",
        ("2.5", "under"): "void",
    }
    assert results_after("rollback_bet_cancel") == others
    assert open_outcomes(feed) == set()


def test_cancelling_the_bets_of_a_while_leaves_the_market_alone():
    cancel = message("bet_cancel", 1, '<market id="1"/>', start_time=1, end_time=2)
    assert open_outcomes(sent(odds_change(0), cancel)) == {"home", "draw", "away"}


def test_heartbeats_and_descriptions_change_nothing():
    feed = sent(odds_change(0))
    descriptions = corpus("sportradar/uof_market_descriptions.xml").read_bytes()
    for each in (message("alive", 1, subscribed=1), message("fixture_change", 2), descriptions):
        result = feed.send(each)
        assert (result.changes, result.problems, result.notices) == ([], [], [])
    assert causes(feed.send("<error/>")) == ["no_layout"]


def test_after_silence_only_what_the_provider_confirms_reopens():
    feed = sent(odds_change(0), odds_change(1, "29"))
    feed.send(message("alive", 15, subscribed=1), at=15)
    feed.send(b"", at=30, meta={"heartbeat_check": True})
    assert len(open_outcomes(feed)) == 5
    feed.restart()
    feed.send(odds_change(16), at=600)
    assert open_outcomes(feed) == set()
    feed.send(odds_change(600, "29"), at=601)
    assert open_outcomes(feed) == {"yes", "no"}


def test_one_silent_producer_is_noticed_while_another_is_alive():
    feed = sent(odds_change(0), message("alive", 1, subscribed=1))
    for second in (10, 20, 30):
        feed.send(message("alive", second, product=3, subscribed=1), at=second)
        assert len(open_outcomes(feed)) == (3 if second < 30 else 0)


def test_a_real_message_gives_each_of_its_prices():
    path = corpus("sportradar/uof_odds_change_statistics.xml")
    [match] = documents("sportradar", "odds", path)
    assert {
        (row["market"], row["line"], row["outcome"]): (row["price"], row["is_suspended"])
        for row in match["prices"]
    } == {
        (market.get("id"), market.get("specifiers", ""), outcome.get("id")): (
            outcome.get("odds") and Decimal(outcome.get("odds")),
            outcome.get("active") == "0" or market.get("status", "1") != "1",
        )
        for market in ElementTree.parse(path).iter("market")
        for outcome in market.iter("outcome")
    }


def history(dice):
    """Each message with its second, what it does, and to which markets. Some share a second."""
    second = -500
    for _ in range(14):
        second += dice.choice([0, 1, 1, 2])
        market = dice.choice([*OUTCOMES])
        yield dice.choice(
            [(second, "open", [market], odds_change(second, market))] * 5
            + [
                (second, "stop", [market], odds_change(second, market, status=-1)),
                (second, "stop", [*OUTCOMES], message("bet_stop", second)),
                (second, "stop", [*OUTCOMES], message("alive", second, subscribed=0)),
                (second, "settle", [market], settlement(second, market)),
            ]
        )


@pytest.mark.parametrize("seeds", [range(start, start + 50) for start in (0, 50)], ids=str)
def test_duplicates_late_messages_and_restarts_never_open_what_the_provider_has_closed(seeds):
    opened = 0
    for seed in seeds:
        dice, feed, seen = random.Random(seed), Feed(MAPPER), []
        messages = list(history(dice))
        arriving = [(at + dice.choice([0, 0, 0, 5]), each) for at, each in enumerate(messages)]
        arriving += [
            (dice.randrange(at, 20), each) for at, each in enumerate(messages) if at % 3 == 0
        ]
        for _, news in sorted(arriving):
            assert causes(feed.send(news[3])) == [], seed
            seen.append(news)
            if dice.random() < 0.3:
                feed.restart()
            for market, outcomes in OUTCOMES.items():
                own = [(second, kind) for second, kind, markets, _ in seen if market in markets]
                stops = [second for second, kind in own if kind == "stop"]
                last_open = max((second for second, kind in own if kind == "open"), default=-999)
                is_open = last_open > max(stops, default=-999) and "settle" not in dict(
                    map(reversed, own)
                )
                wanted = {NAMES[each] for each in outcomes}
                assert open_outcomes(feed) & wanted == (wanted if is_open else set()), seed
                opened += is_open
    assert opened > 200
