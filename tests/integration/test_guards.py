"""What the guards hold, from the provider's push to the review queue and back."""

from tests.integration.test_review import accept, held_bytes
from tests.unit.guards.matches import goal, match, rules

WON = match("finished", (2, 0), stamp=110, winner="home", events=[goal("g", "H")])
RELAPSE = match("scheduled", stamp=120)


def listing(*matches):
    return {"matches": matches}


async def results(mw, provider):
    rows = await mw.rows("feed.match", provider, "match_id")
    return [(row["status"], row["home_score"], row["away_score"]) for row in rows]


async def test_a_step_back_opens_one_item_which_closes_when_the_provider_recovers(mw):
    provider = await mw.provider(rules(stamped=True))
    await mw.send(provider, listing(WON))
    await mw.send(provider, listing(RELAPSE))
    outcome = await mw.push(provider, listing(RELAPSE, match("live", (0, 0), match_id="n")))
    assert outcome["status"] == "held"
    assert await results(mw, provider) == [("finished", 2, 0), ("live", 0, 0)]
    [item] = await mw.review(provider)
    assert (item["cause"], item["count"]) == ("step_back", 2)
    assert "match m, status: it would go back from finished to scheduled" in item["message"]

    assert (await mw.push(provider, listing(WON)))["status"] == "unchanged"
    assert await mw.review(provider) == []
    assert (await mw.get(f"/api/review/{item['id']}"))["status"] == "resolved"
    assert await held_bytes(mw, provider) == 0

    await mw.push(provider, listing(RELAPSE))
    assert [again["count"] for again in await mw.review(provider)] == [1]


async def test_accept_applies_a_step_back_for_that_match_alone(mw):
    provider = await mw.provider(rules(stamped=True))
    await mw.send(provider, listing(WON, WON | {"match_id": "n"}))
    await mw.push(provider, listing(RELAPSE, RELAPSE | {"match_id": "n"}))
    items = {item["problem"]["record"]: item for item in await mw.review(provider)}

    await accept(mw, items["match m"])
    assert await results(mw, provider) == [("scheduled", None, None), ("finished", 2, 0)]
    assert [(i["id"], i["count"]) for i in await mw.review(provider)] == [
        (items["match n"]["id"], 1)
    ]
    await accept(mw, items["match n"])
    assert await results(mw, provider) == [("scheduled", None, None)] * 2
    assert await mw.rows("feed.match_events", provider) == []
    assert (await mw.review(provider), await held_bytes(mw, provider)) == ([], 0)


async def test_goals_that_contradict_the_score_wait_for_accept(mw):
    provider = await mw.provider(rules())
    wrong = listing(match("finished", (0, 1), events=[goal("g", "H")]))
    await mw.push(provider, wrong)
    assert await results(mw, provider) == [("finished", 0, 1)]
    assert await mw.rows("feed.match_events", provider) == []
    [item] = await mw.review(provider)
    assert item["cause"] == "contradiction"

    await accept(mw, item)
    assert [row["team_id"] for row in await mw.rows("feed.match_events", provider)] == ["H"]
    assert (await mw.push(provider, wrong))["status"] == "unchanged"
    assert await mw.review(provider) == []


async def test_a_step_back_that_is_ignored_from_now_on_is_still_not_applied(mw):
    provider = await mw.provider(rules())
    await mw.send(provider, listing(WON))
    await mw.push(provider, listing(RELAPSE))
    [item] = await mw.review(provider)
    await mw.call("POST", f"/api/review/{item['id']}/ignore", always=True)
    await mw.push(provider, listing(RELAPSE))
    assert await results(mw, provider) == [("finished", 2, 0)]
    assert (await mw.review(provider), await held_bytes(mw, provider)) == ([], 0)
