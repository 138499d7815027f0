"""What browser tests share."""

from contextlib import asynccontextmanager

from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect

from tests.system import PATIENCE_SECONDS, unique

CHROMIUM_OPTIONS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-gpu",  # Emulating one costs more than drawing without.
]

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@asynccontextmanager
async def logged_in(browser, mw, key=None, **options):
    """A window that is logged in with `key`, or as admin, or with `key=""` not at all."""
    home = mw.stack.env["MATCHWIRE_API_URL"]
    laptop = {"viewport": {"width": 1366, "height": 768}, "reduced_motion": "reduce"}
    async with await browser.new_context(base_url=home, **laptop | options) as context:
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        if key != "":
            headers = {"Authorization": f"Bearer {key}"} if key else {}
            link = (await mw.api.post("/api/login-links", headers=headers)).json()
            await context.request.get(link["path"], max_redirects=0)
        yield context


@asynccontextmanager
async def watched_page(context, mw):
    """The test fails if it has a script error, shows an alert or asks another host for anything."""
    home, faults = mw.stack.env["MATCHWIRE_API_URL"], []

    def check_address(request):
        if not request.url.startswith((f"{home}/", f"blob:{home}/", "data:")):
            faults.append(f"asked for {request.url}")

    def check_message(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    async with await context.new_page() as page:
        page.on("request", check_address)
        page.on("console", check_message)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda alert: faults.append(f"alert: {alert.message}") or alert.dismiss())
        yield page
    assert not faults


@asynccontextmanager
async def visitor(browser, mw, key=None, **options):
    """A watched page in a window of its own."""
    async with (
        logged_in(browser, mw, key, **options) as context,
        watched_page(context, mw) as page,
    ):
        yield page


async def new_key(mw, role):
    return await mw.call("POST", "/api/keys", name=unique(role), role=role)


async def visit(page, path):
    await page.goto(f"/studio{path}")
    await connected(page)


async def connected(page):
    await page.wait_for_function("window.did_handshake")


async def press(within, name):
    await within.get_by_role("button", name=name, exact=True).click()


async def choose(page, label, option):
    await page.get_by_role("combobox", name=label).last.click()
    await page.get_by_role("option", name=option).first.click()


async def leave_each_way(page, *openers, within=None):
    """Opens dialogs, each by a button's name or a function, and leaves by X, Esc and Cancel."""
    dialog = page.get_by_role("dialog")
    for opener in openers:
        for way in ("Close", "Escape", "Cancel"):
            await (opener() if callable(opener) else press(within or page, opener))
            await expect(dialog.get_by_role("button", name="Close")).to_be_visible()
            is_form = await dialog.locator("[data-submit]").count()
            if way == "Escape" or (way == "Cancel" and not is_form):
                await page.keyboard.press("Escape")
            else:
                await press(dialog, way)
            await expect(dialog).to_have_count(0)


async def fits_a_phone(page):
    """Narrows the window, and checks that nothing lies beside it."""
    await page.set_viewport_size({"width": 390, "height": 800})
    await page.wait_for_function("document.documentElement.scrollWidth <= 390")


async def serious_violations(page):
    """What axe finds, each with the first element that has it."""
    found = (await Axe().run(page)).response["violations"]
    serious = (each for each in found if each["impact"] in ("serious", "critical"))
    return [(v["id"], v["nodes"][0]["html"], v["nodes"][0]["failureSummary"]) for v in serious]
