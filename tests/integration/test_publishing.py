"""Drafts, versions, dry runs, re-runs and feed types, on a running system."""

import json
from datetime import UTC, datetime

import pytest

from tests.made_up import RULES, game
from tests.system import unique

BY_TOWN = RULES.replace("venue_name: ground", "venue_name: town")


async def venues(mw, provider):
    return [row["venue_name"] for row in await mw.rows("feed.match", provider, "match_id")]


async def test_the_second_of_two_editors_gets_a_conflict(mw):
    url = f"/api/feeds/{await mw.provider(RULES)}/match"
    revision = (await mw.get(url))["revision"]
    await mw.call("PUT", f"{url}/draft", revision=revision, rule_set=BY_TOWN)

    late = await mw.api.put(f"{url}/draft", json={"revision": revision, "rule_set": RULES})
    unseen = await mw.api.post(f"{url}/publish", json={"revision": revision})
    assert (late.status_code, unseen.status_code) == (409, 409)
    feed = await mw.get(url)
    assert (feed["version"], feed["draft"]["layouts"][0]["fields"]["venue_name"]) == (1, "town")


async def test_rules_that_do_not_compile_stay_a_draft(mw):
    url = f"/api/feeds/{await mw.provider(RULES)}/match"
    broken = RULES.replace("venue_name:", "venu_name:")
    feed = await mw.call(
        "PUT", f"{url}/draft", revision=(await mw.get(url))["revision"], rule_set=broken
    )
    answer = await mw.api.post(f"{url}/publish", json={"revision": feed["revision"]})
    assert answer.status_code == 422
    assert 'did you mean "venue_name"' in answer.json()["detail"]
    assert (await mw.get(url))["version"] == 1


async def test_a_dry_run_foretells_what_the_rerun_corrects_and_a_rollback_undoes_it(mw):
    provider = await mw.provider(RULES)
    url = f"/api/feeds/{provider}/match"
    for goals in range(40):
        await mw.send(provider, game(1, home_goals=goals))
    await mw.push(provider, game(2, town="Quay Park"))
    before = len(await mw.changes(provider))

    trial = await mw.call("POST", f"{url}/dry-run", rule_set=BY_TOWN)
    assert trial["documents"] == 20
    assert trial["tables"][0] == {
        "table": "match",
        **{"created": 0, "updated": 1, "deleted": 0, "unchanged": 1},
        "fields": {"venue_name": 1},
    }
    assert trial["examples"][0]["fields"] == [
        {"field": "venue_name", "before": "Quay Park", "after": "Alder"}
    ]

    job = await mw.finish((await mw.publish(provider, BY_TOWN, rerun=True))["job_id"])
    assert (job["total"], job["done"], job["expired"]) == (41, 41, 0)
    assert [c["changed"] for c in (await mw.changes(provider))[before:]] == [["venue_name"]]
    assert await venues(mw, provider) == ["Alder", "Quay Park"]

    back = await mw.call("POST", f"{url}/rollback", version=1, rerun=True)
    await mw.finish(back["job_id"])
    assert await venues(mw, provider) == ["Quay Park", "Quay Park"]
    versions = (await mw.get(f"{url}/versions"))["items"]
    assert [(v["version"], v["author"]) for v in versions] == [
        (number, "MATCHWIRE_API_KEY") for number in (3, 2, 1)
    ]
    diff = (await mw.api.get(f"{url}/diff?old=1&new=2")).text
    assert [line[0] for line in diff.splitlines() if "venue_name" in line][:1] == ["-"]
    assert "venue_name: town" in diff
    assert (await mw.api.get(f"{url}/diff?old=1&new=3")).text == ""


async def test_a_rerun_under_mended_rules_closes_the_item(mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game(1, [(1, "R", 9)]))
    feed = await mw.get(url := f"/api/feeds/{provider}/match")
    lookup = {"values": {"R": "red_card"}}
    feed = await mw.call(
        "PUT", f"{url}/draft/lookups/incident", revision=feed["revision"], lookup=lookup
    )
    published = await mw.call("POST", f"{url}/publish", revision=feed["revision"], rerun=True)
    await mw.finish(published["job_id"])
    assert await mw.review(provider) == []
    assert [row["type"] for row in await mw.rows("feed.match_events", provider)] == ["red_card"]


async def test_a_changed_key_needs_a_rebuild_which_strands_nothing(mw):
    provider = await mw.provider(RULES)
    await mw.send(provider, game(1, [(1, "G", 12)]))
    await mw.push(provider, game(2, [(1, "Y", 30)]))
    by_minute = RULES.replace("event_id: number", "event_id: minute")
    with pytest.raises(AssertionError, match=r"409.*keys of match_events"):
        await mw.publish(provider, by_minute)

    await mw.finish((await mw.publish(provider, by_minute, rebuild=True))["job_id"])
    rows = await mw.rows("feed.match_events", provider, "match_id")
    assert [(row["match_id"], row["event_id"]) for row in rows] == [("1", "12"), ("2", "30")]
    assert len(await mw.rows("history.match", provider)) == 2


async def test_a_rebuild_of_a_window_sends_the_net_difference_and_keeps_older_rows(mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game(1, [(number, "G", 10 + number) for number in range(20)]))
    since = datetime.now(UTC).isoformat()
    await mw.send(provider, game(2, [(1, "Y", 30), (2, "G", 40)], home_goals=1))
    last = await mw.push(provider, game(2, [(1, "Y", 30)]))
    before = len(await mw.changes(provider))

    by_minute = RULES.replace("event_id: number", "event_id: minute")
    published = await mw.publish(provider, by_minute, rebuild=True, since=since)
    assert (await mw.finish(published["job_id"]))["total"] == 2
    deleted, created = (await mw.changes(provider))[before:]
    assert (deleted["before"]["event_id"], created["after"]["event_id"]) == ("1", "30")
    assert deleted["transaction"]["id"] == created["transaction"]["id"]
    assert created["source"]["document_id"] == last["document_id"]
    assert len(await mw.rows("feed.match_events", provider)) == 21

    url = f"/api/feeds/{provider}/match/rerun"
    backwards = await mw.api.post(url, json={"since": since, "until": "2001-01-01"})
    assert backwards.status_code == 422


def stock_type(name, **more):
    fields = {"sku": {}, "price": {"type": "decimal"}, "unit": {}}
    return {"name": name, "key": ["sku"], "fields": fields | more.pop("fields", {}), **more}


def stock_rules(**more):
    fields = {"sku": "code", "price": "cost"} | more.pop("fields", {})
    return {"layouts": [{"name": "item", "format": "json", "fields": fields, **more}]}


ITEM = b'{"code": "A1", "cost": 0.10, "colour": "red", "bins": [{"id": 4}]}'


async def test_a_dry_run_counts_as_deleted_only_what_a_rerun_deletes(mw):
    provider = await mw.provider(RULES)
    for number in (1, 2, 3):
        await mw.push(provider, game(number, [(1, "Y", 10), (2, "Y", 80)]))
    fewer = RULES.replace("when: $.id", "when: $.id == 1").replace("[*]", "[?@.minute < 45]")
    trial = await mw.call("POST", f"/api/feeds/{provider}/match/dry-run", rule_set=fewer)
    assert [(one["deleted"], one["unchanged"]) for one in trial["tables"][:2]] == [(0, 3), (1, 5)]
    await mw.finish((await mw.publish(provider, fewer, rerun=True))["job_id"])
    assert len(await mw.rows("feed.match", provider)) == 3
    assert len(await mw.rows("feed.match_events", provider)) == 5


async def test_a_field_that_never_had_a_value_can_be_removed(mw):
    url = f"/api/feed-types/{(name := unique('stock'))}"
    await mw.call("POST", "/api/feed-types", definition=stock_type(name, fields={"colur": {}}))
    provider = await mw.provider(stock_rules(), name)
    await mw.push(provider, ITEM, name)
    await mw.call("PUT", url, definition=stock_type(name), version=1)
    await mw.push(provider, ITEM.replace(b"0.10", b"7"), name)
    change = (await mw.changes(provider, name))[-1]
    assert (change["changed"], "colur" in change["before"] | change["after"]) == (["price"], False)

    retyped = stock_type(name, fields={"colur": {"type": "integer"}})
    answer = await mw.api.put(url, json={"definition": retyped, "version": 2})
    assert "choose another name" in answer.json()["detail"]
    built_in = await mw.get("/api/feed-types/match")
    del built_in["definition"]["fields"]["home_formation"]
    body = {name: built_in[name] for name in ("definition", "version")}
    assert "built in" in (await mw.api.put("/api/feed-types/match", json=body)).json()["detail"]


async def test_a_feed_type_grows_while_running_and_loses_nothing(mw):
    url = f"/api/feed-types/{(name := unique('stock'))}"
    await mw.call("POST", "/api/feed-types", definition=stock_type(name))
    provider = await mw.provider(stock_rules(), name)
    await mw.push(provider, ITEM, name)

    bins = {"bins": {"key": ["bin"], "fields": {"bin": {"type": "integer"}}}}
    grown = stock_type(name, fields={"colour": {}}, collections=bins)
    await mw.call("PUT", url, definition=grown, version=1)
    listed = {"bins": {"each": "bins[*]", "fields": {"bin": "id"}}}
    rules = stock_rules(fields={"colour": "colour"}, collections=listed)
    await mw.finish((await mw.publish(provider, rules, name, rerun=True))["job_id"])
    [row] = await mw.rows(f"feed.{name}", provider)
    assert (row["sku"], str(row["price"]), row["colour"]) == ("A1", "0.1", "red")
    assert [row["bin"] for row in await mw.rows(f"feed.{name}_bins", provider)] == [4]

    for shrunk, loss in (
        (stock_type(name, collections=bins), "colour has had values"),
        (grown | {"fields": grown["fields"] | {"price": {"type": "integer"}}}, "price changes"),
        (grown | {"key": ["sku", "colour"]}, "the key of"),
        (grown | {"fields": grown["fields"] | {"size": {"mandatory": True}}}, "as optional"),
    ):
        answer = await mw.api.put(url, json={"definition": shrunk, "version": 2})
        assert answer.status_code == 409
        assert loss in answer.json()["detail"]

    shared = f"{url}/global-rules"
    draft = await mw.call("PUT", f"{shared}/draft", revision=0, rules="fields: {unit: {value: kg}}")
    [trial] = await mw.call("POST", f"{shared}/dry-run")
    assert trial["tables"][0]["fields"] == {"unit": 1}
    [published] = await mw.call("POST", f"{shared}/publish", revision=draft["revision"], rerun=True)
    await mw.finish(published["job_id"])
    assert [row["unit"] for row in await mw.rows(f"feed.{name}", provider)] == ["kg"]
    [back] = await mw.call("POST", f"{shared}/rollback", version=0, rerun=True)
    await mw.finish(back["job_id"])
    assert [row["unit"] for row in await mw.rows(f"feed.{name}", provider)] == [None]


async def test_a_feed_type_from_an_example_previews_at_once_and_streams_with_keys(mw):
    example = {"data": {"sku": "X", "price": {"netAmount": 1.5}}}
    made = await mw.api.post(
        "/api/feed-types/from-example",
        data={"name": (name := unique("shop"))},
        files={"example": json.dumps(example).encode()},
    )
    assert made.json()["partitions"] is None
    fields = {"sku": "code", "price_net_amount": "cost"}
    provider = await mw.provider(
        {"layouts": [{"name": "a", "format": "json", "fields": fields}]}, name
    )
    form = {"provider_name": provider, "feed_type": name}
    shown = await mw.api.post("/api/transform", data=form, files={"input_json": ITEM})
    assert shown.json()["documents"] == [{"data": {"sku": "A1", "price": {"netAmount": 0.1}}}]
    assert (await mw.ingest.post(f"/feeds/{provider}/{name}", content=ITEM)).status_code == 404

    keyed = made.json()["definition"] | {"key": ["sku"]}
    await mw.call("PUT", f"/api/feed-types/{name}", definition=keyed, version=1)
    await mw.push(provider, ITEM, name)
    assert [row["sku"] for row in await mw.rows(f"feed.{name}", provider)] == ["A1"]
    assert provider not in [job["provider"] for job in (await mw.get("/api/jobs"))["items"]]


@pytest.mark.parametrize("name", ["match", "match_events", "match_pkey", "xref"])
async def test_a_feed_type_cannot_take_a_name_that_is_in_use(mw, name):
    answer = await mw.api.post("/api/feed-types", json={"definition": stock_type(name)})
    assert answer.status_code == 409


async def test_global_rules_are_compiled_even_where_no_feed_has_rules(mw):
    url = f"/api/feed-types/{(name := unique('stock'))}"
    await mw.call("POST", "/api/feed-types", definition=stock_type(name) | {"key": []})

    async def published(rules):
        revision = (await mw.get(f"{url}/global-rules"))["revision"]
        draft = await mw.call("PUT", f"{url}/global-rules/draft", revision=revision, rules=rules)
        return await mw.api.post(
            f"{url}/global-rules/publish", json={"revision": draft["revision"]}
        )

    assert 'did you mean "unit"' in (await published("fields: {unot: a}")).json()["detail"]
    assert (await published("fields: {unit: 'a[['}")).status_code == 422
    assert (await mw.api.post(f"{url}/global-rules/dry-run")).status_code == 422
    assert (await published("fields: {unit: $record.sku}")).status_code == 200
    without_unit = {"name": name, "fields": {"sku": {}}}
    assert (
        await mw.api.put(url, json={"definition": without_unit, "version": 1})
    ).status_code == 422

    read = await mw.get(f"{url}/global-rules")
    await mw.call("POST", f"{url}/global-rules/rollback", version=0)
    stale = {"revision": read["revision"], "rules": read["rules"]}
    assert (await mw.api.put(f"{url}/global-rules/draft", json=stale)).status_code == 409


async def test_a_field_named_as_a_system_column_is_refused_once_it_would_get_a_table(mw):
    boxes = {"key": ["id"], "fields": {"id": {}, "xmin": {"type": "integer"}}}
    keyless = {"name": unique("t"), "fields": {"id": {}}, "collections": {"boxes": boxes}}
    url = f"/api/feed-types/{keyless['name']}"
    await mw.call("POST", "/api/feed-types", definition=keyless)
    stored = await mw.get(url)
    answer = await mw.api.put(
        url, json={"definition": keyless | {"key": ["id"]}, "version": stored["version"]}
    )
    assert answer.status_code == 422
    assert 'boxes.xmin: PostgreSQL reserves the column name "xmin"' in answer.json()["detail"]
    assert await mw.get(url) == stored
