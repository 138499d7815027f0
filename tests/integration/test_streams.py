"""A stream of odds through the running services."""

import time

from matchwire.packs import pack
from tests.system import eventually


def uof(name, body="", **attributes):
    stated = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    now = time.time_ns() // 10**6
    return f'<{name} product="1" timestamp="{now}" {stated}>{body}</{name}>'.encode()


def odds_change():
    outcomes = '<outcome id="74" odds="1.7" active="1"/><outcome id="76" odds="2.1" active="1"/>'
    return uof("odds_change", f'<odds><market id="29">{outcomes}</market></odds>', event_id="m1")


async def test_when_the_heartbeats_stop_the_prices_are_suspended(mw):
    rules = pack("sportradar", "odds").rule_set.as_written() | {"heartbeat_seconds": 2}
    provider = await mw.provider(rules, "odds")

    async def all_are_suspended():
        rows = await mw.rows("feed.odds_prices", provider)
        return [row["is_suspended"] for row in rows] == [True, True]

    await mw.send(provider, uof("alive", subscribed=1), "odds")
    await mw.push(provider, first := odds_change(), "odds")
    await eventually(all_are_suspended)
    await mw.push(provider, first, "odds")
    assert await all_are_suspended()
    await mw.push(provider, odds_change(), "odds")

    changes = await mw.changes(provider, "odds")
    yes = [c["after"]["is_suspended"] for c in changes if c["after"].get("outcome") == "yes"]
    assert yes[:3] == [False, True, False]
    assert await mw.review(provider) == []
