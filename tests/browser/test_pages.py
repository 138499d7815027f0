"""Live, Review, Feeds, Lookups and Feed types."""

from lxml import etree
from playwright.async_api import expect

from tests.browser.mapper import confirm, downloaded
from tests.browser.studio import choose, connected, press, serious_violations, visit
from tests.made_up import RULES, game
from tests.system import unique

MARKUP = "<img src=x onerror=alert(1)>"


async def test_an_unknown_code_is_accepted_and_its_incident_appears(page, mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game(7, [(1, "G", 10), (2, "R", 61)], home=MARKUP))
    await visit(page, f"/review?provider={provider}")
    await expect(page.get_by_role("heading", name="Unknown code")).to_be_visible()
    await expect(page.locator("mark")).to_have_text('"code": "R",')
    await expect(page.locator(".listing")).to_contain_text(MARKUP)
    assert await serious_violations(page) == []
    await choose(page, "It means", "second_yellow_card")
    await press(page, "Accept")
    await expect(page.get_by_text("Nothing to review")).to_be_visible()

    await visit(page, f"/live/match/{provider}?key=7")
    events = page.get_by_role("group", name="events")
    await expect(events.get_by_role("row", name="2 second_yellow_card 61")).to_be_visible()


async def test_a_score_changes_in_live_and_has_a_history(page, mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game(7))
    await page.emulate_media(color_scheme="dark")
    await visit(page, f"/live/match?provider={provider}")
    scores = page.locator(".scoreboard .score")
    await expect(scores).to_have_text(["0", "0"])
    await mw.push(provider, game(7, [(1, "G", 10)], home_goals=1))
    await expect(scores).to_have_text(["1", "0"])
    await page.get_by_role("link", name="Alder Quay").click()
    await page.wait_for_url("**/live/match/**")
    await connected(page)
    timeline = page.get_by_role("group", name="Timeline")
    await expect(timeline.get_by_role("row", name="home_score 0 1")).to_be_visible()
    assert await serious_violations(page) == []
    await press(timeline, "home_score")
    history = page.get_by_role("dialog")
    await expect(history.locator(".entry-card h2")).to_have_text(["1", "0"])
    await expect(history).to_contain_text("Rule: home_goals")
    latest = history.locator(".entry-card").first
    assert b'"home_goals": 1' in await downloaded(page, "Download its document", latest)


async def test_the_diagram_opens_down_to_the_steps_and_exports_as_bpmn(page, mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game(1, [(1, "?", 10)]))
    await visit(page, "/feeds")
    await page.get_by_role("group", name="All feeds").get_by_role("link", name=provider).click()
    await page.wait_for_url(f"**/feeds/{provider}/match")
    await connected(page)
    ingest = page.locator(".stage", has_text="Ingest")
    await expect(ingest).to_contain_text("1 document")
    await mw.push(provider, game(2))
    await expect(ingest).to_contain_text("2 documents")
    assert await serious_violations(page) == []
    bpmn = etree.fromstring(await downloaded(page, "Export as BPMN"))
    assert bpmn.tag == "{http://www.omg.org/spec/BPMN/20100524/MODEL}definitions"
    assert bpmn.find(".//{*}subProcess/{*}serviceTask").get("name") == "Read"
    await page.get_by_role("link", name="Transform").click()
    await expect(page.locator(".stage", has_text="Map the fields")).to_contain_text("1 open error")


async def test_a_lookup_is_edited_and_published(page, mw):
    provider = await mw.provider(RULES)
    await visit(page, f"/lookups?provider={provider}")
    await press(page, "Edit")
    await press(page, "Add a value")
    await expect(codes := page.get_by_label("Provider's value")).to_have_count(3)
    await codes.last.fill("OG")
    await choose(page, "Becomes", "own_goal")
    await confirm(page, "Save to the draft")
    await press(page, "Publish")
    await confirm(page, "Publish now")
    lookup = (await mw.get(f"/api/feeds/{provider}/match"))["rule_set"]["lookups"]["incident"]
    assert lookup == {"values": {"G": "goal", "Y": "yellow_card", "OG": "own_goal"}}


async def test_a_feed_type_gets_a_field_and_keys(page, mw):
    definition = {"name": (name := unique("t")), "fields": {"id": {}}}
    await mw.call("POST", "/api/feed-types", definition=definition)
    await visit(page, f"/feed-types/{name}")
    await press(page, "Add a field")
    await page.get_by_label("Name").fill("Wind speed")
    await choose(page, "Type", "Whole number")
    await confirm(page, "Save")
    await expect(page.get_by_role("row", name="wind_speed Whole number")).to_be_visible()
    assert await serious_violations(page) == []
    await press(page, "Choose keys")
    await confirm(page, "Save the keys")
    assert await mw.rows(f"feed.{name}", "nobody", order="wind_speed") == []
