import json
from decimal import Decimal

import pytest

from tests.corpus import corpus
from tests.unit.packs.mapping import changes, documents, operations, pick, problems, sample

FEED = ("the-odds-api", "odds")


def made_up(layout):
    return json.loads(sample("the-odds-api", f"odds-{layout}.json"))


def series():
    return sorted(corpus("the-odds-api/epl_2024-08_series").iterdir())


def prices_in(path):
    prices = {}
    for event in json.loads(path.read_bytes(), parse_float=Decimal):
        sides = {event["home_team"]: "home", event["away_team"]: "away", "Draw": "draw"}
        for bookmaker in event["bookmakers"]:
            for market in bookmaker["markets"]:
                name = {"h2h": "1x2"}.get(market["key"], market["key"])
                for outcome in market["outcomes"]:
                    key = (event["id"], bookmaker["key"], name, "", "", sides[outcome["name"]])
                    prices[key] = outcome["price"]
    return prices


def test_replaying_the_changes_gives_each_answers_prices():
    first, _, *later = series()
    current = {}
    for path, found in zip([first, *later], changes(*FEED, first, *later), strict=True):
        for change in found:
            if len(change.key) == 1:
                continue
            if change.after:
                current[change.key] = change.after["price"]
            else:
                del current[change.key]
        assert current == prices_in(path)


def test_an_error_reply_is_refused_in_its_own_words():
    (problem,) = problems(*FEED, series()[1])
    assert problem.cause == "no_layout"
    assert "MISSING_KEY" in problem.reason


@pytest.mark.parametrize("layout", ["events", "event", "historical"])
def test_a_handicap_has_the_home_sides_line(layout):
    (match,) = documents(*FEED, made_up(layout))
    assert [pick(price, "market line outcome") for price in match["prices"]] == [
        ("1x2", "", "away"),
        ("1x2", "", "home"),
        ("1x2", "", "draw"),
        ("handicap", "-0.5", "home"),
        ("handicap", "-0.5", "away"),
        ("totals", "2.5", "over"),
        ("totals", "2.5", "under"),
    ]


def test_american_prices_and_epochs():
    outcomes = [{"name": "Yes", "price": -200}, {"name": "No", "price": 150}]
    event = made_up("event") | {"commence_time": 86_400}
    event["bookmakers"][0]["markets"] = [{"key": "btts", "outcomes": outcomes}]
    (match,) = documents(*FEED, event)
    assert match["kickoff_time"] == "1970-01-02T00:00:00Z"
    assert [pick(price, "outcome price") for price in match["prices"]] == [
        ("yes", Decimal("1.5")),
        ("no", Decimal("2.5")),
    ]


def test_a_list_without_odds_and_an_empty_answer_change_nothing():
    event = made_up("event")
    del event["bookmakers"]
    assert changes(*FEED, made_up("events"), [event], [])[1:] == [[], []]


def test_answers_for_other_regions_and_markets_delete_nothing():
    event, other_region, one_market = made_up("event"), made_up("event"), made_up("event")
    other_region["bookmakers"][0]["key"] = "overseas"
    del one_market["bookmakers"][0]["markets"][1:]
    assert operations(*FEED, event, other_region, one_market, event)[1:] == ["c" * 7, "", ""]


def test_a_moved_line_and_a_bookmaker_that_drops_one_match_lose_their_prices():
    first, second = made_up("event"), made_up("event") | {"id": "second"}
    moved = json.loads(json.dumps(first).replace('"point": 2.5', '"point": 3.5'))
    later = [moved, second | {"bookmakers": []}]
    assert operations(*FEED, [first, second], later)[1] == "cc" + "d" * 9
