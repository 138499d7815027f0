"""One headless Chromium and one login for all browser tests, and so one event loop."""

import os
import shutil
from pathlib import Path

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright

from tests.browser.studio import CHROMIUM_OPTIONS, logged_in, watched_page
from tests.system import user_of


def pytest_itemcollected(item):
    if pytest_asyncio.is_async_test(item):
        item.add_marker(pytest.mark.asyncio(loop_scope="session"), append=False)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    async with async_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        program = program or playwright.chromium.executable_path
        if not Path(program).exists():  # noqa: ASYNC240
            give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            give_up("there is no Chromium: install your system's, or `playwright install chromium`")
        launching = playwright.chromium.launch(executable_path=program, args=CHROMIUM_OPTIONS)
        async with await launching as launched:
            yield launched


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def mw(system):
    async with user_of(system) as user:
        yield user


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def admins_window(browser, mw):
    """It keeps the studio's scripts and fonts cached from test to test."""
    async with logged_in(browser, mw) as context:
        yield context


@pytest_asyncio.fixture(loop_scope="session")
async def page(admins_window, mw):
    """An admin's page. `await visit(page, "/review")` opens one of the studio's."""
    async with watched_page(admins_window, mw) as opened:
        yield opened
