"""The mapper, from an empty provider to published rules."""

import json
import re
from importlib.resources import files

from playwright.async_api import expect

from matchwire.packs import pack
from tests.browser.mapper import (
    add_provider,
    confirm,
    downloaded,
    open_mapper,
    pair,
    pick,
    row,
    upload,
    use_tool,
)
from tests.browser.studio import (
    choose,
    connected,
    new_key,
    press,
    serious_violations,
    visit,
    visitor,
)
from tests.corpus import corpus
from tests.made_up import RULES, game
from tests.system import eventually, unique

SAMPLE = files("matchwire.packs") / "api-football" / "samples" / "match-fixtures.json"
MARKUP, LONG_ID = "<img src=x onerror=alert(1)>", 9007199254740993123
A_PATH = re.compile(r"\$[.\[a-z]|\[\*\]|\[\?|@\.")


def partner(page, *names):
    return row(page, "standard", *names).locator(".partner")


async def test_the_reference_walkthrough(page, mw):
    kind, provider = unique("fixture"), unique("p")
    source = corpus("enetpulse/made_up_event_with_incidents.json")
    await visit(page, "/feed-types")
    await press(page, "Make one from an example")
    await page.get_by_label("Name").fill(kind)
    await upload(page, corpus("sportmonks/v3_fixture_psg_arsenal_penalties.json"))
    await expect(page.get_by_text("The example is")).to_be_visible()
    await press(page, "Make the feed type")
    await page.get_by_role("link", name="Map a provider").click()
    await add_provider(page, provider)
    await upload(page, source)

    await pick(page, "event", "data")
    await expect(page.get_by_role("dialog")).to_contain_text("pair themselves: id, name.")
    await confirm(page, "Make the rule")
    for name in ("id", "name"):
        await expect(row(page, "standard", name)).to_have_class(re.compile("paired"))
    switched_off = ("id", "season_id", "stage_id", "aggregate_id")
    for name in switched_off:
        await (box := page.get_by_role("checkbox", name=f"Output {name}", exact=True)).click()
        await expect(box).not_to_be_checked()
    await pair(page, "event.event_incident", "events")
    await pair(page, "event.event_incident.elapsed", "events.minute")
    await pair(page, "event.event_incident.elapsed_plus", "events.extra_minute")
    await pair(page, "event.event_incident.comment", "events.info")
    await use_tool(page, "events.extra_minute", "Delete the rule")
    await confirm(page, "Delete the rule")
    await expect(partner(page, "events", "extra_minute")).to_have_count(0)
    await pick(
        page, "event.event_incident.event_incident_detail.participant_id", "events.participant_id"
    )
    await expect(page.get_by_role("dialog")).to_contain_text("Which item of event_incident_detail")
    await confirm(page, "Make the rule")
    await expect(page.locator(".panel mark")).to_have_text(["71", "72", "72", "71"])

    exported = json.loads(await downloaded(page, "Export"))
    events = exported["data"]["events"]
    assert [event["minute"] for event in events] == [12, 45, 67, 90]
    assert [event["participant_id"] for event in events] == [71, 72, 72, 71]
    assert [event["extra_minute"] for event in events] == [None] * 4
    assert events[0]["info"] == "Header from a corner"
    assert exported["data"]["name"] == "Atlético Norte-União do Sul"
    assert exported["data"].keys().isdisjoint(switched_off)

    await press(page, "Publish")
    await confirm(page, "Publish now")
    form = {"provider_name": provider, "feed_type": kind}
    answer = await mw.api.post(
        "/api/transform", data=form, files={"input_json": source.read_bytes()}
    )
    assert answer.json() == {"documents": [exported], "problems": []}


async def test_a_new_provider_is_live_within_twelve_clicks_and_its_text_stays_text(page, mw):
    clicks = []
    await page.expose_function("count", lambda: clicks.append(1))
    await page.add_init_script("addEventListener('pointerdown', () => count(), true)")
    fixture = {
        "match_id": LONG_ID,
        "status": "live",
        "teams": [
            {"side": "home", "name": MARKUP, "score": 2},
            {"side": "away", "name": "Brindle Town", "score": 1},
        ],
    }
    await visit(page, "/")
    await page.get_by_role("link", name="Mapping").click()
    await add_provider(page, provider := unique("p"))
    await upload(page, {"matches": [fixture]})
    await expect(row(page, "source", "matches", "match_id")).to_contain_text(str(LONG_ID))
    await expect(row(page, "source", "matches", "teams", "name")).to_contain_text(MARKUP)
    accept_all = page.get_by_role("button", name="sure ones")
    await expect(accept_all).to_be_visible()
    assert not A_PATH.search(await page.locator(".page").inner_text())
    assert await serious_violations(page) == []
    await accept_all.click()
    await expect(partner(page, "match_id")).not_to_contain_text("auto_awesome")
    await pair(page, "matches.teams.name", "home_team_name")
    await press(page, "Publish")
    await confirm(page, "Publish now")
    await press(page, "Send the example and watch it in Live")

    board = page.locator("a.scoreboard")
    await expect(board.locator(".side")).to_have_text([f"{MARKUP}2", "Brindle Town1"])
    await expect(board).to_contain_text(str(LONG_ID))
    assert 0 < len(clicks) <= 12
    again = await mw.api.post(f"/api/feeds/{provider}/match/example/send")
    assert again.status_code == 409


async def test_a_large_file_is_mapped_by_search_keyboard_and_dragging(page, mw):
    await open_mapper(page, mw, await mw.provider())
    await upload(page, corpus("opta/f24_1009316.xml"))
    await expect(row(page, "source", "Games", "Game", "Event")).to_contain_text(
        re.compile(r"List of 1,\d{3}")
    )
    # The page grows with the number of fields, and not with that of events.
    assert await page.locator("*").count() < 4000

    await page.get_by_label("Search the source").fill("Athletic")
    await expect(page.locator(".source .tree-row.field .name")).to_have_text(["home_team_name"])
    await row(page, "source", "Games", "Game", "home_team_name").drag_to(
        row(page, "standard", "match_id")
    )
    await confirm(page, "Make the rule")
    await expect(row(page, "standard", "match_id")).to_contain_text("Athletic Club")
    await press(page, "Undo")
    await expect(row(page, "standard", "match_id")).not_to_contain_text("Athletic Club")

    await page.get_by_label("Search the standard").fill("events minute added")
    await page.get_by_label("Search the source").fill("Event min")
    for key in ("Tab", "End", "Enter", "End", "Enter"):
        await page.keyboard.press(key)
    await expect(page.get_by_role("button", name="Make the rule")).to_be_focused()
    await page.keyboard.press("Enter")
    await expect(row(page, "standard", "events", "extra_minute")).to_have_class(
        re.compile("paired")
    )
    await expect(page.locator(".panel")).to_contain_text(re.compile(r"first 30 of 1,\d{3} records"))


async def test_forms_for_steps_lookups_and_conditions_then_versions(page, mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game(1, [(1, "G", 10), (2, "Y", 50)]))
    await open_mapper(page, mw, provider)
    await expect(page.get_by_text("live document of")).to_be_visible()

    await use_tool(page, "venue_name", "Edit the rule")
    await choose(page, "Add a step", "Make capitals")
    await expect(page.get_by_text("The example gives: QUAY PARK")).to_be_visible()
    await confirm(page, "Save the rule")
    await use_tool(page, "events.type", "Edit the rule")
    await choose(page, "Becomes", "red_card")
    await expect(page.get_by_text("The example gives: goal, red_card")).to_be_visible()
    assert await serious_violations(page) == []
    await confirm(page, "Save the rule")
    await use_tool(page, "events", "Edit the rule")
    await press(page, "Add a condition")
    await choose(page, "Field", "minute")
    await expect(page.get_by_label("Value", exact=True)).to_have_value("10")
    await choose(page, "Test", "is more than")
    await expect(page.get_by_text("The example gives 1 record.")).to_be_visible()
    await confirm(page, "Save the rule")

    await page.reload()
    await connected(page)
    await expect(page.get_by_text("Draft saved")).to_be_visible()
    await press(page, "Publish")
    await expect(page.get_by_role("row", name="venue_name Quay Park QUAY PARK")).to_be_visible()
    await page.get_by_role("checkbox", name="Also correct what is stored").click()
    await confirm(page, "Publish now")

    async def corrected():
        events = await mw.rows("feed.match_events", provider)
        return [event["type"] for event in events] == ["red_card"]

    await eventually(corrected)
    await press(page, "Versions")
    await expect(page.get_by_role("row", name="ground, in capitals")).to_be_visible()
    await press(page, "Roll back to 1")
    await confirm(page, "Roll back")
    first, third = [await mw.get(f"/api/feeds/{provider}/match/versions/{n}") for n in (1, 3)]
    assert third["rule_set"] == first["rule_set"]


async def test_saving_a_packs_rules_through_the_forms_changes_only_what_was_edited(page, mw):
    written = pack("api-football", "match").rule_set.as_written()
    provider = await mw.provider("api-football")
    await open_mapper(page, mw, provider)
    await upload(page, SAMPLE)
    await expect(partner(page, "home_team_name")).to_contain_text("name")
    for name in ("status", "winner", "referee_name"):
        await use_tool(page, name, "Edit the rule")
        assert not A_PATH.search(await page.get_by_role("dialog").inner_text())
        if name == "referee_name":
            await choose(page, "Add a step", "Trim spaces")
            await expect(page.locator(".step")).to_have_count(3)
        await confirm(page, "Save the rule")
    written["layouts"][0]["fields"]["referee_name"]["steps"].append("trim")
    feed = await mw.get(url := f"/api/feeds/{provider}/match")
    assert feed["draft"] == written

    await mw.call("DELETE", f"{url}/draft?revision={feed['revision']}")
    await page.get_by_role("checkbox", name="Output attendance").click()
    await expect(page.get_by_text("has changed these rules meanwhile")).to_be_visible()
    assert (await mw.get(url))["draft"] is None


async def test_a_viewer_changes_nothing_and_an_editor_stops_when_revoked(browser, mw):
    provider = await mw.provider(RULES)
    viewer, editor = await new_key(mw, "viewer"), await new_key(mw, "editor")
    switch_off = "getElement(document.querySelector('.board')).$emit('act', 'switch', 'tround')"
    async with visitor(browser, mw, viewer["key"]) as page:
        await open_mapper(page, mw, provider)
        await expect(page.get_by_role("checkbox", name="Output round")).to_be_disabled()
        await expect(page.get_by_role("button", name="Publish")).to_have_count(0)
        await page.evaluate(switch_off)
        await expect(page.get_by_text("This needs the role editor")).to_be_visible()
    async with visitor(browser, mw, editor["key"]) as page:
        await open_mapper(page, mw, provider)
        await mw.call("DELETE", f"/api/keys/{editor['id']}")
        await expect(page).to_have_url(re.compile("/studio/login"))
    assert (await mw.get(f"/api/feeds/{provider}/match"))["draft"] is None
