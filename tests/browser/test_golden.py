"""A match's providers side by side, the priority rules, and a split that is merged again."""

from playwright.async_api import expect

from tests.browser.studio import (
    choose,
    connected,
    logged_in,
    press,
    serious_violations,
    visit,
    watched_page,
)
from tests.conciliation import caught_up, match, providers
from tests.system import user_of

MARKUP = "<img src=x onerror=alert(1)>"


async def test_a_match_is_compared_prioritised_split_and_merged(browser, golden_system):
    async with (
        user_of(golden_system) as mw,
        logged_in(browser, mw) as window,
        watched_page(window, mw) as page,
    ):
        first, second = await providers(mw)
        await mw.push(first, [match("Quarle", "Rushock", id="1", referee_name="Keel")])
        await mw.push(second, [match("Quarle Town", "Rushock", id="2", referee_name=MARKUP)])
        await caught_up(mw)
        referee = page.get_by_role("row", name="Referee name").get_by_role("cell")

        await visit(page, "/golden?search=quarle")
        await page.get_by_role("link", name="Quarle Town v Rushock").click()
        await expect(referee).to_contain_text(["Referee name", "Keel", "(chosen)", MARKUP])
        await connected(page)
        assert not await serious_violations(page)
        original = page.url

        await visit(page, "/golden/priority")
        await press(page, "Add an exception")
        await choose(page, "Field", "referee_name")
        await choose(page, "Trusted first", second)
        await page.keyboard.press("Tab")
        await press(page, "Save")
        await expect(page.get_by_role("row", name="referee_name")).to_contain_text(second)
        await press(page, "Change")
        await page.get_by_label("gives way after").fill("soon")
        await press(page, "Save")
        await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("in seconds")
        await page.get_by_label("gives way after").fill("180")
        await press(page, "Save")
        await expect(page.get_by_text("gives way after 3 min")).to_be_visible()

        await caught_up(mw)
        await page.goto(original)
        await expect(referee).to_contain_text(["Referee name", MARKUP, "(differs)", "(chosen)"])
        await connected(page)
        await press(page, "Split")
        await page.get_by_role("checkbox", name=second).click()
        await press(page, "Split off")
        await page.wait_for_url(lambda url: url != original)
        await caught_up(mw)
        await page.reload()
        await expect(referee).to_contain_text(["Referee name", MARKUP, MARKUP])
        await expect(referee).to_have_count(3)
        await connected(page)

        await press(page, "Merge")
        await page.get_by_label("Name or id").fill("Quarle")
        await page.get_by_role("radio", name="Quarle v Rushock").click()
        await expect(page.get_by_role("dialog")).to_contain_text("The other")
        async with page.expect_navigation():
            await press(page, "Merge them")
        await page.goto(original)
        await expect(page.get_by_text("has been merged into this one")).to_be_visible()
        await expect(referee).to_have_count(4)
