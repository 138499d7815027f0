"""Review, and what Feeds says of it."""

import json
import re

from playwright.async_api import expect

from tests.browser.mapper import confirm, downloaded
from tests.browser.studio import choose, fits_a_phone, press, visit
from tests.made_up import RULES, game
from tests.system import eventually


async def test_a_broken_file_is_marked_where_it_breaks_apart_from_an_error_page(page, mw):
    provider = await mw.provider(RULES)
    broken = json.dumps(game(ground="x" * 30_000)).replace('"town": ', '"town" ').encode()
    await mw.push(provider, b"<html><body><h1>Bad gateway</h1><hr></body></html>")
    await mw.push(provider, broken)
    await visit(page, f"/review?provider={provider}")
    await expect(page.locator(".item")).to_contain_text(["Invalid JSON", "an HTML page"])
    await expect(page.locator("mark")).to_contain_text('"Alder", "crowd"')
    await expect(page.get_by_role("button", name="Accept", exact=True)).to_have_count(0)
    assert await downloaded(page, "Download") == broken
    await fits_a_phone(page)


async def test_all_of_many_items_can_be_reached(page, mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game(1, [(number, f"code{number}", 5) for number in range(70)]))
    await visit(page, f"/review?provider={provider}")
    await expect(page.get_by_text("The newest 60 of 70 items")).to_be_visible()
    await press(page, "Show more")
    await expect(page.locator(".item")).to_have_count(70)


async def test_emptying_is_a_choice_of_its_own_with_a_count(page, mw):
    provider = await mw.provider(RULES)
    for number in (1, 2):
        await mw.push(provider, game(number))
    renamed = game(1)
    renamed["stadium"] = renamed.pop("ground")
    await mw.push(provider, renamed)
    await visit(page, f"/review?provider={provider}")
    await press(page, "Always ignore")
    await expect(page.get_by_role("dialog")).to_contain_text("Stored values stay")
    await press(page, "Cancel")
    await press(page, "Empty 2 stored values")
    await confirm(page, "Empty them")

    async def emptied():
        return [r["venue_name"] for r in await mw.rows("feed.match", provider, "match_id")] == [
            None,
            "Quay Park",
        ]

    await eventually(emptied)


async def test_feeds_counts_what_came_by_kafka_and_what_is_held_until_a_double_accept(page, mw):
    provider = await mw.provider(RULES)
    document = json.dumps(game(1, [(1, "R", 10)])).encode()
    await mw.produce(f"{mw.prefix}.in.{provider}.match", document)
    await visit(page, "/feeds")
    cells = page.get_by_role("row", name=provider).get_by_role("cell")
    await expect(cells).to_contain_text(
        [provider, "match", "just now", "1", "1", "0", "1 document"]
    )
    await expect(page.get_by_role("alert")).to_contain_text("Not running: conciliate")
    assert re.search(rb"; [1-9][0-9,]* open error", await downloaded(page, "Export as BPMN"))

    await visit(page, f"/review?provider={provider}")
    await choose(page, "It means", "red_card")
    await page.get_by_role("button", name="Accept", exact=True).dblclick()
    await expect(page.get_by_text("Nothing to review")).to_be_visible()
    await expect(page.locator(".toast.bad")).to_have_count(0)
    assert (await mw.get(f"/api/feeds/{provider}/match"))["version"] == 2
    await visit(page, f"/feeds/{provider}/match")
    await expect(page.locator(".stage", has_text="Review")).to_contain_text("0 documents held")
