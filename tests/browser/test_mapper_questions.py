"""What the mapper asks and remembers: zones, lookups, examples and ignored suggestions."""

from playwright.async_api import expect

from tests.browser.mapper import confirm, open_mapper, upload, use_tool
from tests.browser.studio import choose, connected, press
from tests.made_up import RULES, game
from tests.system import unique

FIXTURES = b"""Id,Date,Time,HomeTeam,AwayTeam,Referee
1,16/08/2031,15:00,Alder Quay,Brindle Town,A Keel
2,17/08/2031,17:30,Marsh End,Port Vesper,B Rudd
"""


async def test_a_suggested_kickoff_asks_for_its_zone_and_an_ignored_one_stays_away(page, mw):
    await open_mapper(page, mw, provider := await mw.provider())
    await upload(page, FIXTURES)
    await press(page.get_by_role("group", name="Suggestion for kickoff_time"), "Accept")
    await page.get_by_role("combobox", name="Time zone").fill("Europe/Lond")
    await page.get_by_role("option", name="Europe/London").click()
    await confirm(page, "Accept in this zone")
    assert (await mw.get(f"/api/feeds/{provider}/match"))["draft"]["zone"] == "Europe/London"

    referee = page.get_by_role("group", name="Suggestion for referee_name")
    await press(referee, "Ignore")
    await expect(referee).to_have_count(0)
    await page.reload()
    await connected(page)
    await page.get_by_role("button", name="Suggestions (").click()
    await expect(page.get_by_role("group", name="Suggestion for home_team_name")).to_be_visible()
    await expect(referee).to_have_count(0)


async def test_a_lookup_step_offers_the_lookups_and_refuses_half_filled_rows(page, mw):
    definition = {"name": (kind := unique("t")), "fields": {"id": {}, "place": {}}}
    await mw.call("POST", "/api/feed-types", definition=definition)
    url, grounds = f"/api/feed-types/{kind}/global-rules", {"values": {"Quay Park": "The Quay"}}
    saved = await mw.call("PUT", f"{url}/draft/lookups/grounds", revision=0, lookup=grounds)
    await mw.call("POST", f"{url}/publish", revision=saved["revision"])
    layout = {"name": "main", "format": "json", "fields": {"id": "id", "place": "ground"}}
    await open_mapper(page, mw, await mw.provider({"layouts": [layout]}, kind), kind)
    await upload(page, game())
    await expect(page.get_by_text("example.json")).to_be_visible()
    await use_tool(page, "place", "Edit the rule")
    await choose(page, "Add a step", "Translate codes")

    await press(page, "Add a value")
    await expect(codes := page.get_by_label("Provider's value")).to_have_count(2)
    await codes.last.fill("Quay Park ")
    await expect(page.get_by_text("Say what “Quay Park” becomes")).to_be_visible()
    await page.get_by_label("Becomes").last.fill("Own ground")
    await expect(page.get_by_text("The example gives: Own ground")).to_be_visible()
    await codes.last.fill("")
    await expect(page.get_by_text("A row has no provider's value")).to_be_visible()

    await choose(page, "Lookup", "grounds (global)")
    await expect(page.get_by_text("The example gives: The Quay")).to_be_visible()


async def test_each_layout_keeps_its_example_and_publishing_tells_what_is_held(page, mw):
    await open_mapper(page, mw, await mw.provider(RULES))
    await upload(page, game(1, [(1, "?", 10)]))
    await press(page, "Change example")
    await upload(page, FIXTURES)
    await expect(page.get_by_text("None of this feed's rules fit")).to_be_visible()
    await page.reload()
    await connected(page)
    await expect(page.get_by_text("example.json")).to_be_visible()

    await page.get_by_role("checkbox", name="Output attendance").click()
    await expect(page.get_by_text("Draft saved")).to_be_visible()
    await press(page, "Export")
    await expect(page.get_by_text("The export is incomplete")).to_be_visible()
    await press(page, "Publish")
    await expect(page.get_by_role("dialog")).to_contain_text("1 thing in the example would go")
