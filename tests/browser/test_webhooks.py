"""The Webhooks pages. The shared system runs no notify, so deliveries stay pending."""

from playwright.async_api import expect

from tests.browser.mapper import confirm
from tests.browser.studio import connected, press, serious_violations, visit
from tests.webhook_receiver import receiver


async def test_a_webhook_is_added_tested_disabled_and_removed(page, mw):
    async with receiver() as endpoint:
        await visit(page, "/webhooks")
        await press(page, "Add a webhook")
        await page.get_by_label("Address").fill(endpoint.url)
        await page.get_by_label("Teams").fill("Alder")
        await press(page, "Add webhook")
        await expect(page.get_by_role("alert")).to_contain_text("not the golden id of a team")
        await page.get_by_label("Teams").fill("")
        await press(page, "Add webhook")
        await expect(page.locator("code")).to_contain_text("whsec_")
        await page.keyboard.press("Escape")
        await page.get_by_role("link", name=endpoint.url).click()
        await page.wait_for_url("**/webhooks/*")
        await connected(page)
        await press(page, "Send a test")
        await expect(page.get_by_role("row", name="webhook.test pending")).to_be_visible()
        assert await serious_violations(page) == []
        await press(page, "Details")
        await expect(page.get_by_role("dialog")).to_contain_text('"type": "webhook.test"')
        await page.keyboard.press("Escape")
        await press(page, "Disable")
        await expect(page.get_by_role("button", name="Enable")).to_be_visible()
        await press(page, "Remove")
        await confirm(page, "Remove webhook")
        await expect(page.get_by_text("No webhooks yet")).to_be_visible()
