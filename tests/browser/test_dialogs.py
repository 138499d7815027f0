"""Every dialog closes by Cancel, by its X and by Esc, and a stray click loses nothing."""

from playwright.async_api import expect

from tests.browser.mapper import confirm, pick, use_tool
from tests.browser.studio import leave_each_way, new_key, press, visit
from tests.made_up import RULES, game
from tests.system import unique


async def test_the_dialogs_of_keys_and_users(page, mw):
    key, name = await new_key(mw, "viewer"), unique("ada")
    await mw.call("POST", "/api/users", name=name, role="viewer", password="long enough now")
    await visit(page, "/access")
    user, own = (
        page.get_by_role("row", name=f"{name} viewer"),
        page.get_by_role("row", name=key["name"]),
    )
    await leave_each_way(page, "Glossary", "Add a key", "Add a user")
    await leave_each_way(page, "Change", "Remove", within=user)
    await leave_each_way(page, "Revoke", within=own)
    await press(own, "Revoke")
    await press(page.get_by_role("dialog"), "Revoke")
    await expect(own.get_by_role("button")).to_have_count(0)
    revoked = await mw.api.get("/api/me", headers={"Authorization": f"Bearer {key['key']}"})
    assert revoked.status_code == 401


async def test_the_dialogs_of_the_mapper_lookups_and_review(page, mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game(1, [(1, "?", 10)]))
    await visit(page, f"/mapping/{provider}/match")
    await expect(page.get_by_text("live document of")).to_be_visible()
    await page.get_by_role("checkbox", name="Output attendance").click()
    await expect(page.get_by_text("Draft saved")).to_be_visible()

    async def from_menu(entry):
        await press(page, "More")
        await page.get_by_role("menuitem", name=entry).click()

    await leave_each_way(
        page,
        "Change example",
        "Versions",
        "Publish",
        lambda: from_menu("The rules as YAML"),
        lambda: from_menu("Time zone"),
        lambda: from_menu("Discard the draft"),
        lambda: use_tool(page, "venue_name", "Edit the rule"),
        lambda: use_tool(page, "venue_name", "Delete the rule"),
        lambda: pick(page, "town", "stage"),
    )
    await visit(page, f"/lookups?provider={provider}")
    await leave_each_way(page, "Add a lookup", "Edit", "Discard the draft")
    await visit(page, f"/review?provider={provider}")
    await leave_each_way(page, "Ignore")
    assert len(await mw.review(provider)) == 1


async def test_the_dialogs_of_the_other_pages(page, mw):
    definition = {"name": (name := unique("t")), "fields": {"id": {}}}
    await mw.call("POST", "/api/feed-types", definition=definition)
    for address, *buttons in (
        ("/mapping", "Add a provider"),
        ("/feed-types", "Make one from an example"),
        (f"/feed-types/{name}", "Add a field", "Choose keys", "Delete"),
        ("/golden/priority", "Change", "Add an exception"),
        ("/webhooks", "Add a webhook"),
    ):
        await visit(page, address)
        await leave_each_way(page, *buttons)


async def test_a_plan_keeps_what_was_typed_refuses_a_used_name_and_is_deleted(page, mw):
    name = unique("plan")
    written = f"name: {name}\ntasks: {{list: {{call: live_matches}}}}"
    await mw.call("PUT", url := f"/api/plans/{name}", definition=written)
    await visit(page, "/plans")
    await leave_each_way(page, "New source")
    await press(page, "New plan")
    await page.get_by_label("Definition").fill(written)
    await page.mouse.click(5, 5)
    await press(page, "Save")
    await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("already")

    await visit(page, f"/plans/{name}")
    await leave_each_way(page, "Edit", "Run now", "Delete")
    await press(page, "Delete")
    await confirm(page, "Delete it")
    await page.wait_for_url("**/plans")
    assert (await mw.api.get(url)).status_code == 404
