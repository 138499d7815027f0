"""Headless Chromium, logged in to the studio of the shared system."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.async_api import async_playwright

from tests.browser.studio import NO_CALLS_HOME, visitor


@pytest.fixture
async def browser():
    async with async_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        program = program or playwright.chromium.executable_path
        if not Path(program).exists():  # noqa: ASYNC240
            give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            give_up("there is no Chromium: install your system's, or `playwright install chromium`")
        launching = playwright.chromium.launch(executable_path=program, args=NO_CALLS_HOME)
        async with await launching as launched:
            yield launched


@pytest.fixture
async def page(browser, mw):
    """An admin's page. `await visit(page, "/review")` opens one of the studio's."""
    async with visitor(browser, mw) as opened:
        yield opened
