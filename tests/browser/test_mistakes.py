"""The studio refuses an editor's mistakes in plain words, and lets them be undone."""

from playwright.async_api import expect

from tests.browser.mapper import confirm
from tests.browser.studio import press, visit, visitor
from tests.made_up import RULES, game
from tests.system import eventually, unique

BY_TOWN = RULES.replace(": ground", ": town")


async def refused(page, label, words):
    await press(dialog := page.get_by_role("dialog"), label)
    await expect(dialog.get_by_role("alert")).to_contain_text(words)


async def draft(mw, provider, rules):
    revision = (await mw.get(url := f"/api/feeds/{provider}/match"))["revision"]
    await mw.call("PUT", f"{url}/draft", revision=revision, rule_set=rules)


async def test_bad_user_names_are_refused_and_the_last_admin_stays(browser, page, mw):
    await visit(page, "/access")
    await press(page, "Add a user")
    await page.get_by_label("Password").fill(password := "long enough now")
    for name, words in (("Ana Silva", "one word"), ("matchwire", "audit log")):
        await page.get_by_label("Name").fill(name)
        await refused(page, "Add user", words)

    await mw.db.execute("UPDATE matchwire.account SET role = 'editor' WHERE role = 'admin'")
    await mw.call("POST", "/api/users", name=(name := unique("a")), role="admin", password=password)
    key = (await mw.call("POST", "/api/login", name=name, password=password))["key"]
    async with visitor(browser, mw, key) as own:
        await visit(own, "/access")
        await press(own.get_by_role("row", name=f"{name} admin"), "Remove")
        await expect(own.get_by_role("dialog")).to_contain_text("This is your own account")
        await press(own.get_by_role("dialog"), "Remove")
        await expect(own.locator(".toast.bad")).to_contain_text("last admin")


async def test_lookups_publishes_no_draft_that_lacks_a_mandatory_rule(page, mw):
    provider = await mw.provider(RULES)
    await draft(mw, provider, RULES.replace("home_team_name: home", ""))
    await visit(page, f"/lookups?provider={provider}")
    await press(page, "Publish")
    await refused(page, "Publish now", "mandatory field home_team_name")
    assert (await mw.get(f"/api/feeds/{provider}/match"))["version"] == 1


async def test_an_unfilled_field_is_not_mandatory_but_can_go_and_a_used_lookup_stays(page, mw):
    definition = {"name": (kind := unique("t")), "key": ["id"], "fields": {"id": {}, "unit": {}}}
    definition["fields"]["colur"] = {}
    await mw.call("POST", "/api/feed-types", definition=definition)
    url, units = f"/api/feed-types/{kind}/global-rules", {"values": {"k": "kg"}}
    saved = await mw.call("PUT", f"{url}/draft/lookups/units", revision=0, lookup=units)
    await mw.call("POST", f"{url}/publish", revision=saved["revision"])
    fields = {"id": "id", "unit": {"from": "u", "steps": [{"lookup": "units"}]}}
    layout = {"name": "main", "format": "json", "fields": fields}
    provider = await mw.provider({"layouts": [layout]}, kind)

    await visit(page, f"/feed-types/{kind}")
    await press(page, "colur")
    await page.get_by_role("checkbox", name="Mandatory").click()
    await refused(page, "Save", "no rule fills the mandatory field colur")
    await press(page, "Remove this field")
    await confirm(page, "Remove it")
    await expect(page.get_by_role("button", name="colur")).to_have_count(0)

    await visit(page, f"/lookups?feed_type={kind}")
    await press(page, "Delete")
    await press(page.get_by_role("dialog"), "Delete")
    await expect(page.locator(".toast.bad")).to_contain_text(f"in use by {provider}")
    await visit(page, f"/lookups?feed_type={kind}&provider={provider}")
    await press(page, "Add a lookup")
    await page.get_by_label("Name", exact=True).fill("units")
    await expect(page.get_by_role("dialog")).to_contain_text("global")


async def test_a_rollback_says_what_becomes_of_the_draft(page, mw):
    provider = await mw.provider(RULES)
    await mw.publish(provider, BY_TOWN)
    await draft(mw, provider, BY_TOWN.replace(": crowd", ": seats"))
    await mw.push(provider, game())
    await visit(page, f"/mapping/{provider}/match")
    await press(page, "Versions")
    await press(page, "Roll back to 1")
    await press(page, "Roll back")
    await expect(page.get_by_role("dialog", name="About the draft")).to_be_visible()
    [layout] = (await mw.get(f"/api/feeds/{provider}/match"))["draft"]["layouts"]
    assert (layout["fields"]["venue_name"], layout["fields"]["attendance"]) == ("ground", "seats")


async def test_a_mistyped_rename_is_refused(page, mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, renamed := game())
    renamed["stadium"] = renamed.pop("ground")
    await mw.push(provider, renamed)
    await visit(page, f"/review?provider={provider}")
    await page.get_by_label("It means").fill("$.stadum")
    await press(page, "Accept")
    await expect(page.locator(".toast.bad")).to_contain_text("stadum")
    assert len(await mw.review(provider)) == 1


async def test_a_failing_plan_and_a_source_with_no_provider_show_warnings(page, mw):
    name = unique("lost")
    plan = {"name": name, "schedule": {"every": "1h"}, "tasks": {"got": {"call": name}}}
    await mw.call("PUT", url := f"/api/plans/{name}", definition=plan)
    await mw.call("PUT", f"{url}/switch", on=True)
    source = {"name": f"{name}-source", "provider": name, "url": "https://provider.example"}
    offers = {"offers": {"fixtures": {"path": "/fixtures"}}}
    await mw.call("PUT", f"/api/sources/{name}-source", definition=source | offers)

    async def warnings():
        return (await mw.get(url))["warnings"]

    await eventually(warnings, "the plan's first run")
    await visit(page, "/plans")
    rows = page.get_by_role("row", name=name)
    await expect(rows).to_contain_text(["its last run failed", "there is no provider"])
    await press(rows.last, "Delete")
    await confirm(page, "Delete it")
    await expect(rows).to_have_count(1)
    await mw.call("PUT", f"{url}/switch", on=False)
