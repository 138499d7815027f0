"""Working the mapper as a person does."""

import json

from playwright.async_api import expect

from tests.browser.studio import connected, press, visit

INSIDE = " \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} "


def row(page, side, *names):
    """A row of the tree `source` or `standard`."""
    return page.locator(
        f".{side} [data-label={json.dumps(INSIDE.join(names), ensure_ascii=False)}]"
    )


async def open_mapper(page, mw, provider, feed_type="match"):
    await mw.call("PUT", f"/api/feeds/{provider}/{feed_type}")
    await visit(page, f"/mapping/{provider}/{feed_type}")


async def add_provider(page, name):
    await press(page, "Add a provider")
    await page.get_by_label("Name").fill(name)
    await page.get_by_role("button", name="Add and map").click()
    await page.wait_for_url(f"**/mapping/{name}/*")
    await connected(page)


async def upload(page, file):
    """A path, a table's bytes, or anything else as JSON."""
    if isinstance(file, bytes):
        file = {"name": "example.csv", "mimeType": "text/csv", "buffer": file}
    elif isinstance(file, dict | list):
        content = json.dumps(file).encode()
        file = {"name": "example.json", "mimeType": "application/json", "buffer": content}
    async with page.expect_file_chooser() as opening:
        await press(page, "Choose a file")
    await (await opening.value).set_files(file)


async def pick(page, source, standard):
    """Each is the names down to the field, with dots between."""
    await row(page, "source", *source.split(".")).locator(".name").click()
    await row(page, "standard", *standard.split(".")).locator(".name").click()


async def confirm(page, label):
    await press(page.get_by_role("dialog"), label)
    await expect(page.get_by_role("button", name=label, exact=True)).to_have_count(0)


async def pair(page, source, standard):
    await pick(page, source, standard)
    await confirm(page, "Make the rule")


async def use_tool(page, standard, tool):
    await (own := row(page, "standard", *standard.split("."))).hover()
    await own.get_by_role("button", name=tool).click()


async def downloaded(page, label, within=None):
    async with page.expect_download() as starting:
        await press(within or page, label)
    return (await (await starting.value).path()).read_bytes()
