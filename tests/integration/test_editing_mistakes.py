"""The API refuses an editor's mistakes, or says what they lead to, in plain words."""

import pytest

from tests.made_up import RULES
from tests.system import unique

STOCK_RULES = {"layouts": [{"name": "item", "format": "json", "fields": {"sku": "code"}}]}


async def refusal(mw, method, url, key=None, **body):
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    answer = await mw.api.request(method, url, json=body or None, headers=headers)
    assert answer.status_code in (409, 422), answer.text
    return answer.json()["detail"]


async def test_rules_that_lose_a_mandatory_field_are_not_published(mw):
    provider = await mw.provider(RULES)
    with pytest.raises(AssertionError, match=r"422.*mandatory field home_team_name"):
        await mw.publish(provider, RULES.replace("home_team_name: home", ""))
    assert (await mw.get(f"/api/feeds/{provider}/match"))["version"] == 1


async def test_a_field_is_mandatory_only_if_filled_and_a_lookup_in_use_stays(mw):
    stock_definition = {"name": unique("stock"), "fields": {"sku": {}, "unit": {}}}
    url = f"/api/feed-types/{(name := stock_definition['name'])}"
    await mw.call("POST", "/api/feed-types", definition=stock_definition)
    provider = await mw.provider(STOCK_RULES, name)
    strict = stock_definition | {"fields": {"sku": {}, "unit": {"mandatory": True}}}
    said = await refusal(mw, "PUT", url, definition=strict, version=1)
    assert f"{provider}: no rule fills the mandatory field unit" in said

    lookups = {"units": {"values": {"k": "kg"}}, "spare": {"values": {"a": "b"}}}
    shared = f"{url}/global-rules"
    draft = await mw.call("PUT", f"{shared}/draft", revision=0, rules={"lookups": lookups})
    await mw.call("POST", f"{shared}/publish", revision=draft["revision"])
    fields = {"sku": "code", "unit": {"from": "u", "steps": [{"lookup": "units"}]}}
    await mw.publish(provider, {"layouts": [STOCK_RULES["layouts"][0] | {"fields": fields}]}, name)
    await mw.call("PUT", url, definition=strict, version=1)

    revision = (await mw.get(shared))["revision"]
    said = await refusal(mw, "DELETE", f"{shared}/draft/lookups/units?revision={revision}")
    assert f"in use by {provider}" in said
    draft = await mw.call("DELETE", f"{shared}/draft/lookups/spare?revision={revision}")
    assert list(draft["draft"]["lookups"]) == ["units"]

    feed = await mw.get(own := f"/api/feeds/{await mw.provider(RULES)}/match")
    said = await refusal(mw, "DELETE", f"{own}/draft/lookups/incident?revision={feed['revision']}")
    assert "in use" in said


async def test_a_rollback_takes_the_bad_rule_out_of_the_draft_and_keeps_its_edits(mw):
    provider = await mw.provider(RULES)
    url = f"/api/feeds/{provider}/match"
    bad = RULES.replace(": ground", ": town").replace(": crowd", ": seats")
    await mw.publish(provider, bad.replace("minute: minute", "minute: number"))
    edited = bad.replace(": seats", ": gate").replace("minute: minute", "minute: number")
    edited = edited.replace("event_id: number", "event_id: number\n          player_name: who")
    await mw.call("PUT", f"{url}/draft", revision=(await mw.get(url))["revision"], rule_set=edited)

    back = await mw.call("POST", f"{url}/rollback", version=1)
    assert back["notice"].endswith("its own edits of layouts.game.fields.attendance")
    [layout] = (await mw.get(url))["draft"]["layouts"]
    assert (layout["fields"]["venue_name"], layout["fields"]["attendance"]) == ("ground", "gate")
    [events] = layout["collections"]["events"]
    assert (events["fields"]["minute"], events["fields"]["player_name"]) == ("minute", "who")


async def test_the_last_admin_stays_and_nobody_is_named_like_the_system(mw):
    name, password = unique("root"), "a long password"
    await mw.db.execute("UPDATE matchwire.account SET role = 'editor' WHERE role = 'admin'")
    await mw.call("POST", "/api/users", name=name, role="admin", password=password)
    key = (await mw.call("POST", "/api/login", name=name, password=password))["key"]
    assert "last admin" in await refusal(mw, "DELETE", f"/api/users/{name}", key)
    assert "last admin" in await refusal(mw, "PATCH", f"/api/users/{name}", key, role="viewer")
    await mw.call("DELETE", f"/api/users/{name}")

    for url, more in (("/api/users", {"password": password}), ("/api/keys", {})):
        said = await refusal(mw, "POST", url, name="Matchwire", role="viewer", **more)
        assert "audit log" in said


async def test_wrong_input_is_told_in_plain_words(mw):
    said = await refusal(mw, "POST", "/api/users", name="Ana Silva", role="viewer", password="abc")
    assert said == (
        "name: a user's name is one word, such as ana.silva or an e-mail address, with no spaces "
        "or accents; password: it needs at least 10 characters"
    )
    said = await refusal(mw, "PUT", "/api/provider-ranking/valuation", prices={"espn": "0,50"})
    assert (
        said == 'prices.espn: expected a number such as 0.5, with a point and no unit, got "0,50"'
    )


async def test_a_source_warns_of_an_unknown_provider_and_its_name_is_not_taken_twice(mw):
    name, provider = unique("s"), unique("p")
    source = {"name": name, "provider": provider, "url": "https://provider.example"}
    source["offers"] = {"fixtures": {"path": "/fixtures"}}
    saved = await mw.call("PUT", url := f"/api/sources/{name}", definition=source)
    assert [f'no provider "{provider}"' in each for each in saved["warnings"]] == [True]
    assert "already" in await refusal(mw, "PUT", url, definition=source)

    await mw.call("POST", "/api/providers", name=provider)
    assert (await mw.get(url))["warnings"] == []
    await mw.call("DELETE", url)
