"""A feed changes on match day, and a person settles it."""

import asyncio

import pytest

from tests.conciliation import command
from tests.made_up import RULES, game
from tests.system import eventually


async def accept(mw, item, **body):
    decided = await mw.call("POST", f"/api/review/{item['id']}/accept", **body)
    await mw.finish(decided["job_id"])
    return decided


async def events(mw, provider):
    rows = await mw.rows("feed.match_events", provider, "match_id, event_id")
    return [(row["match_id"], row["event_id"], row["type"]) for row in rows]


async def held_bytes(mw, provider):
    query = "SELECT count(*) FROM matchwire.held_document WHERE provider = $1"
    return await mw.db.fetchval(query, provider)


def renamed(match_id, ground, **fields):
    document = game(match_id, stadium=ground, **fields)
    del document["ground"]
    return document


async def venues(mw, provider):
    return [row["venue_name"] for row in await mw.rows("feed.match", provider, "match_id")]


async def start_draft(mw, provider, rules):
    feed = await mw.get(url := f"/api/feeds/{provider}/match")
    await mw.call("PUT", f"{url}/draft", revision=feed["revision"], rule_set=rules)
    return url


async def test_an_unknown_code_costs_one_accept(mw):
    provider = await mw.provider(RULES)
    await mw.send(provider, game(1, [(1, "PG", 10)], home_goals=1))
    await mw.send(provider, game(2, [(1, "Y", 5), (2, "PG", 20)], away_goals=1))
    await mw.send(provider, game(1, [(1, "PG", 10), (2, "G", 30)], home_goals=2))
    score_alone = game(1, home_goals=3)
    del score_alone["incidents"]
    await mw.push(provider, score_alone)

    assert await events(mw, provider) == [("1", "2", "goal"), ("2", "1", "yellow_card")]
    [item] = await mw.review(provider)
    assert (item["cause"], item["count"]) == ("unknown_lookup_value", 3)
    assert item["problem"]["source_path"] == "$.incidents[0].code"
    assert "penalty_goal" in item["fix"]["choices"]
    assert item["held_documents"] == 2, "the third snapshot supersedes the first"

    decided = await accept(mw, item, value="penalty_goal")
    assert decided["decided_by"] == "MATCHWIRE_API_KEY"
    delivered = [c for c in await mw.changes(provider) if c["after"].get("type") == "penalty_goal"]
    assert sorted((c["op"], c["after"]["match_id"]) for c in delivered) == [("c", "1"), ("c", "2")]
    history = await mw.rows("history.match", provider, "match_id, valid_from")
    assert [row["home_score"] for row in history if row["match_id"] == "1"] == [1, 2, 3]
    assert await mw.review(provider) == []
    assert await held_bytes(mw, provider) == 0
    assert (await mw.push(provider, game(3, [(1, "PG", 1)])))["status"] == "applied"
    assert (await mw.api.post(f"/api/review/{item['id']}/accept")).status_code == 409


@pytest.mark.parametrize("as_list", [False, True])
async def test_accepting_a_goal_that_has_been_removed_creates_nothing(mw, as_list):
    """A list of several matches is not superseded by news of one, so it is really replayed."""
    listing = RULES.replace("when: $.id", "each: games[*]")
    provider = await mw.provider(listing)
    others = [game(2)] if as_list else []
    await mw.send(provider, {"games": [game(1, [(1, "PG", 10)], home_goals=1), *others]})
    await mw.push(provider, {"games": [game(1)]})
    before = await mw.changes(provider)

    [item] = await mw.review(provider)
    assert item["held_documents"] == as_list
    await accept(mw, item, value="penalty_goal")
    assert await mw.changes(provider) == before
    assert await events(mw, provider) == []


async def test_a_renamed_field_keeps_its_column_and_proposes_the_new_path(mw):
    provider = await mw.provider(RULES)
    await mw.send(provider, game(1))
    await mw.send(provider, renamed(1, "Quay Park", home_goals=1))
    await mw.push(provider, renamed(2, "Brindle Road"))

    rows = await mw.rows("feed.match", provider, "match_id")
    assert [(row["venue_name"], row["home_score"]) for row in rows] == [("Quay Park", 1), (None, 0)]
    [item] = await mw.review(provider)
    assert (item["cause"], item["fix"]["value"]) == ("drift", "$.stadium")
    mistyped = await mw.api.post(f"/api/review/{item['id']}/accept", json={"value": "$.stadim"})
    assert (mistyped.status_code, "$.stadim" in mistyped.text) == (422, True)

    await accept(mw, item)
    await mw.push(provider, game(3, ground="Old Spelling Lane"))
    assert await venues(mw, provider) == ["Quay Park", "Brindle Road", "Old Spelling Lane"]
    assert await mw.review(provider) == []


async def test_documents_that_came_before_any_rules_wait_for_them(mw):
    provider = await mw.provider()
    await mw.send(provider, game(1, home_goals=1))
    await mw.push(provider, game(2, [(1, "G", 3)]))
    [item] = await mw.review(provider)
    assert (item["cause"], item["count"]) == ("no_rules", 2)
    early = await mw.api.post(f"/api/review/{item['id']}/accept")
    assert early.status_code == 409
    assert "publish rules" in early.json()["detail"]

    await mw.publish(provider, RULES)
    await mw.push(provider, game(1, home_goals=2))
    await accept(mw, item)
    rows = await mw.rows("feed.match", provider, "match_id")
    assert [(row["match_id"], row["home_score"]) for row in rows] == [("1", 2), ("2", 0)]
    assert await events(mw, provider) == [("2", "1", "goal")]


async def test_a_bad_value_takes_a_correction(mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game(crowd="4k", home_goals=1))
    [item] = await mw.review(provider)
    url = f"/api/review/{item['id']}/accept"
    assert (await mw.api.post(url)).status_code == 422
    assert (await mw.api.post(url, json={"value": "many"})).status_code == 422

    await accept(mw, item, value="4000")
    [row] = await mw.rows("feed.match", provider)
    assert (row["attendance"], row["home_score"]) == (4000, 1)


async def test_a_new_field_is_noted_and_holds_nothing(mw):
    provider = await mw.provider(RULES)
    await mw.send(provider, game())
    outcome = await mw.push(provider, game(weather="rain", home_goals=1))
    [item] = await mw.review(provider)
    assert outcome["status"] == "applied"
    assert (item["cause"], item["held_documents"]) == ("drift", 0)
    assert "weather" in item["message"]
    await accept(mw, item)
    await mw.push(provider, game(weather="sun"))
    assert await mw.review(provider) == []


async def test_a_complete_set_deletes_most_roots_only_when_accepted(mw):
    provider = await mw.provider(RULES.replace("when: $.id", "each: games[*]\n    complete: true"))
    await mw.send(provider, {"games": [game(1), game(2), game(3)]})
    await mw.push(provider, {"games": [game(1)]})
    [item] = await mw.review(provider)
    assert len(await mw.rows("feed.match", provider)) == 3

    await accept(mw, item)
    assert [row["match_id"] for row in await mw.rows("feed.match", provider)] == ["1"]


async def test_ignore_once_from_now_on_and_undone(mw):
    provider = await mw.provider(RULES)

    async def next_items():
        await mw.push(provider, b"{broken")
        return await mw.review(provider)

    [first] = await next_items()
    assert not first["can_accept"]
    assert (await mw.api.post(f"/api/review/{first['id']}/accept")).status_code == 409
    await mw.call("POST", f"/api/review/{first['id']}/ignore")
    [second] = await next_items()
    await mw.call("POST", f"/api/review/{second['id']}/ignore", always=True)
    assert await next_items() == []
    [standing] = (await mw.get(f"/api/review?standing=true&provider={provider}"))["items"]
    assert (standing["id"], standing["count"]) == (second["id"], 2)
    assert await held_bytes(mw, provider) == 0

    await mw.call("DELETE", f"/api/review/{second['id']}/ignore")
    [third] = await next_items()
    assert third["count"] == 1


async def test_a_bulk_accept_makes_one_version_and_keeps_the_draft_in_step(mw):
    provider = await mw.provider(RULES)
    await mw.send(provider, b"{broken")
    await mw.push(provider, game(1, [(1, "PG", 10), (2, "R", 20)]))
    feed = await mw.get(url := f"/api/feeds/{provider}/match")
    edited = RULES.replace("venue_name: ground", "venue_name: town")
    await mw.call("PUT", f"{url}/draft", revision=feed["revision"], rule_set=edited)
    ids = {item["problem"]["value"]: item["id"] for item in await mw.review(provider)}

    values = {ids["PG"]: "penalty_goal", ids["R"]: "red_card"}
    result = await mw.call("POST", "/api/review/accept", ids=list(ids.values()), values=values)
    assert [refusal["id"] for refusal in result["refused"]] == [ids[None]]
    assert (await mw.finish(result["decided"][0]["job_id"]))["total"] == 1
    assert await events(mw, provider) == [("1", "1", "penalty_goal"), ("1", "2", "red_card")]
    feed = await mw.get(url)
    assert feed["version"] == 2
    assert feed["draft"]["lookups"]["incident"]["values"]["R"] == "red_card"
    assert feed["draft"]["layouts"][0]["fields"]["venue_name"] == "town"


async def test_an_accept_in_mid_stream_misses_no_document(mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game(0, [(1, "PG", 1)]))
    [item] = await mw.review(provider)

    async def keep_sending():
        return [await mw.send(provider, game(n, [(1, "PG", 1)])) for n in range(1, 120)]

    sending = asyncio.create_task(keep_sending())
    await asyncio.sleep(0.05)
    decided = await accept(mw, item, value="penalty_goal")
    await mw.outcome((await sending)[-1])
    await mw.finish(decided["job_id"])
    assert len(await events(mw, provider)) == 120
    assert await mw.review(provider) == []


async def test_ten_thousand_repeats_are_one_item(mw):
    provider = await mw.provider(RULES)
    for match_id in range(10):
        outcome = await mw.send(provider, game(match_id, [(n, "PG", 1) for n in range(1000)]))
    await mw.outcome(outcome)
    [item] = await mw.review(provider)
    assert (item["count"], item["held_documents"]) == (10_000, 10)


async def test_a_rename_that_is_ignored_from_now_on_erases_nothing(mw):
    provider = await mw.provider(RULES)
    await mw.send(provider, game(1))
    await mw.push(provider, renamed(1, "Quay Park"))
    [item] = await mw.review(provider)

    await mw.call("POST", f"/api/review/{item['id']}/ignore", always=True)
    await mw.push(provider, renamed(1, "Brindle Road", home_goals=1))
    [row] = await mw.rows("feed.match", provider)
    assert (row["venue_name"], row["home_score"]) == ("Quay Park", 1)
    assert (await mw.review(provider), await held_bytes(mw, provider)) == ([], 0)
    assert (await mw.get(f"/api/feeds/{provider}/match"))["version"] == 1


async def test_emptying_says_how_many_values_go(mw):
    def grouped(match_id, name):
        return game(match_id) | {name: {"name": "Quay Park", "seats": 4000}}

    rules = RULES.replace(": ground", ": site.name").replace(": crowd", ": site.seats")
    provider = await mw.provider(rules)
    for match_id in range(3):
        await mw.send(provider, grouped(match_id, "site"))
    await mw.push(provider, grouped(0, "sites"))
    [item] = await mw.review(provider)
    url, feed = f"/api/review/{item['id']}", await start_draft(mw, provider, rules)

    loss = await mw.get(f"{url}/emptying")
    assert loss == {"values": 6, "fields": {"attendance": 3, "venue_name": 3}}
    assert (await mw.api.post(f"{url}/empty", json={"values": 5})).status_code == 409
    declined = await command(mw, "review", "empty", item["id"])
    assert "6 stored values of attendance, venue_name" in declined.output
    assert (declined.exit_code, await venues(mw, provider)) == (1, 3 * ["Quay Park"])

    assert (await command(mw, "review", "empty", item["id"], "--yes")).exit_code == 0
    await mw.finish((await mw.get(url))["job_id"])
    assert await venues(mw, provider) == [None, "Quay Park", "Quay Park"]
    assert (await mw.get(feed))["draft"]["unwatched"] == ["$.site"]
    assert (await mw.api.get(f"{url}/emptying")).status_code == 409


async def test_an_ignored_code_stays_closed_when_its_document_is_replayed_for_another(mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game(1, [(1, "PG", 10), (2, "X", 20)]))
    items = {item["problem"]["value"]: item for item in await mw.review(provider)}

    await mw.call("POST", f"/api/review/{items['X']['id']}/ignore")
    await accept(mw, items["PG"], value="penalty_goal")
    assert await events(mw, provider) == [("1", "1", "penalty_goal")]
    assert (await mw.review(provider), await held_bytes(mw, provider)) == ([], 0)
    await mw.push(provider, game(2, [(1, "X", 5)]))
    assert [item["problem"]["value"] for item in await mw.review(provider)] == ["X"]


async def test_an_accept_applies_the_proposal_that_was_seen_or_none(mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game(1, [(1, "P-G", 10)]))
    [seen] = await mw.review(provider)
    url = f"/api/review/{seen['id']}"
    await mw.publish(provider, RULES.replace("G: goal", "G: goal, PG: penalty_goal"))

    assert (await mw.api.post(f"{url}/accept")).status_code == 409
    now = await mw.get(url)
    assert (seen["fix"]["value"], now["fix"]["value"]) == ("other", "penalty_goal")
    stale = await command(mw, "review", "accept", seen["id"], "--proposal", seen["proposal"])
    assert (stale.exit_code, "has changed" in stale.output) == (2, True)
    await accept(mw, now, proposal=now["proposal"])
    assert await events(mw, provider) == [("1", "1", "penalty_goal")]


@pytest.mark.parametrize("is_published", [True, False])
async def test_accept_spares_a_rule_that_follows_the_rename_already(mw, is_published):
    provider = await mw.provider(RULES)
    await mw.send(provider, game(1))
    await mw.push(provider, renamed(1, "New Quay Park"))
    [item] = await mw.review(provider)
    url = await start_draft(mw, provider, RULES.replace(": ground", ": stadium"))

    if not is_published:
        await accept(mw, item)
    await mw.call("POST", f"{url}/publish", revision=(await mw.get(url))["revision"])
    if is_published:
        await accept(mw, item)
    await mw.push(provider, renamed(2, "Brindle Road"))
    assert await venues(mw, provider) == ["New Quay Park", "Brindle Road"]


async def test_accept_spares_a_lookup_entry_that_was_added_meanwhile(mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game(1, [(1, "P-G", 10)]))
    [item] = await mw.review(provider)
    assert item["fix"]["value"] == "other"
    await mw.publish(provider, RULES.replace("G: goal", "G: goal, P-G: penalty_goal, PG: var"))
    await accept(mw, item)
    assert await events(mw, provider) == [("1", "1", "penalty_goal")]


async def with_a_proposed_rule(mw, provider):
    async def proposed():
        return [i for i in await mw.review(provider) if i["fix"] and i["fix"]["kind"] == "rule"]

    [item] = await eventually(proposed, "the suggester's proposal")
    return item


async def test_a_vanished_field_gets_the_path_that_has_carried_its_values_all_along(mw):
    """The provider sent both for a while, so the new one is no longer new."""
    grounds = ["Quay Park", "Brindle Road", "The Maltings", "Fen Lane", "Kiln Field", "Weir Side"]
    provider = await mw.provider(RULES.replace("when: $.id", "each: games[*]"))
    both = [game(n, ground=name, place={"stadium": name}) for n, name in enumerate(grounds)]
    await mw.send(provider, {"games": both})
    later = [*both, game(6, place={"stadium": "Osier Meadow"})]
    await mw.push(provider, {"games": [{n: g[n] for n in g if n != "ground"} for g in later]})
    assert await venues(mw, provider) == [*grounds, None]

    item = await with_a_proposed_rule(mw, provider)
    assert (item["problem"]["kind"], item["fix"]["value"]) == ("vanished", "place.stadium")
    await accept(mw, item)
    assert await venues(mw, provider) == [*grounds, "Osier Meadow"]
    assert await mw.review(provider) == []


async def test_a_new_field_that_the_standard_has_gets_a_rule(mw):
    provider = await mw.provider(RULES)
    await mw.send(provider, game())
    await mw.push(provider, game(referee="Ines Marlow"))
    await accept(mw, await with_a_proposed_rule(mw, provider))
    await mw.push(provider, game(referee="Ines Marlow"))
    assert [row["referee_name"] for row in await mw.rows("feed.match", provider)] == ["Ines Marlow"]
