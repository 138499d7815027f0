"""A match's prices from a stream and from a polled feed, in the query API and on its page."""

import json
import time

from playwright.async_api import expect

from benchmarks.identity.made_up import as_they_are
from matchwire.feedtypes import built_in_feed_types
from matchwire.packs import pack
from tests.browser.studio import choose, fits_a_phone, serious_violations, visit, visitor
from tests.conciliation import caught_up, match, providers
from tests.system import user_of

START = "2034-03-04T15:00"


def market_change(market, runner, price, kind=None):
    change = {"id": market, "rc": [{"id": runner, "atb": [[price, 10]]}]}
    if kind:
        runners = [{"id": at, "sortPriority": at, "status": "ACTIVE"} for at in (1, 2)]
        event = {
            "eventId": "33",
            "eventTypeId": "1",
            "eventName": "Oxmere v Pellam",
            "openDate": f"{START}Z",
        }
        definition = event | {"marketType": kind, "status": "OPEN", "runners": runners}
        change |= {"img": True, "marketDefinition": definition}
    return json.dumps({"op": "mcm", "pt": time.time_ns() // 10**6, "mc": [change]}).encode()


async def test_markets_link_to_their_match_with_the_best_price_and_its_movement(
    golden_system, browser
):
    async with user_of(golden_system) as mw:
        [results] = await providers(mw, 1)
        rules = pack("betfair", "odds").rule_set.as_written() | {"heartbeat_seconds": 3600}
        exchange = await mw.provider(rules, "odds")
        polled = await mw.provider(as_they_are(built_in_feed_types()["odds"]), "odds")
        await mw.push(results, [match("Oxmere", "Pellam", START)])
        teams = {
            "home_team_name": "Oxmere",
            "away_team_name": "Pellam",
            "kickoff_time": f"{START}Z",
        }
        price = {"bookmaker": "harbour", "market": "1x2", "outcome": "home", "price": 2.2}
        await mw.push(polled, [{"match_id": "p1", **teams, "prices": [price]}], "odds")
        for change in (
            ("1.1", 1, 2.0, "MATCH_ODDS"),
            ("1.2", 1, 1.8, "OVER_UNDER_25"),
            ("1.1", 1, 2.1),
        ):
            await mw.push(exchange, market_change(*change), "odds")
            await caught_up(mw)
        [golden] = (await mw.get("/api/matches?q=oxmere"))["items"]

        async def home_prices():
            markets = (await mw.get(f"/api/matches/{golden['match_id']}/odds"))["markets"]
            assert [(each["market"], each["line"]) for each in markets] == [
                ("1x2", ""),
                ("totals", "2.5"),
            ]
            return markets[0]["outcomes"][0]["prices"]

        betfair, harbour = await home_prices()
        assert (betfair["is_best"], harbour["is_best"], harbour["is_stale"]) == (False, True, False)
        assert [move["price"] for move in betfair["movement"]] == [2.0, 2.1]
        silence = """UPDATE matchwire.feed_activity
            SET last_heard_at = now() - interval '11 minutes' WHERE provider = $1"""
        await mw.db.execute(silence, polled)
        betfair, harbour = await home_prices()
        assert (betfair["is_best"], harbour["is_best"], harbour["is_stale"]) == (True, False, True)

        async with visitor(browser, mw) as page:
            await visit(page, f"/matches/{golden['match_id']}")
            rows = page.get_by_role("group", name="Odds").locator("tbody tr")
            await expect(rows).to_contain_text(["betfair2.1 bestsuspended", "harbour2.2 stale"])
            await expect(page.get_by_role("img", name="movement").locator("canvas")).to_be_visible()
            assert await serious_violations(page) == []
            await expect(page.get_by_text(f"The whole record from {results}")).to_be_visible()
            await choose(page, "Market", "Totals 2.5")
            await expect(rows).to_contain_text(["1.8 best"])
            await fits_a_phone(page)
