"""Logging in: links, passwords, roles, and what stays of the API beside it."""

import re

import httpx
import pytest_asyncio
from playwright.async_api import expect

from tests.browser.studio import choose, connected, press, serious_violations, visit, visitor
from tests.system import unique


@pytest_asyncio.fixture(loop_scope="session")
async def stranger(mw):
    async with httpx.AsyncClient(base_url=mw.api.base_url, trust_env=False) as client:
        yield client


async def test_every_page_is_behind_the_login_and_the_api_is_as_it_was(stranger):
    for address in ("/", "/studio", "/studio/access", "/studio/no-such-page"):
        answer = await stranger.get(address, follow_redirects=True)
        assert answer.url.path == "/studio/login"
    for address in ("/docs", "/healthz", "/readyz"):
        assert (await stranger.get(address)).status_code == 200
    for address, status in (("/api/nothing", 404), ("/nothing", 404), ("/api/login", 405)):
        answer = await stranger.get(address)
        assert answer.headers["content-type"] == "application/problem+json"
        assert answer.json()["status"] == status


async def test_a_link_logs_in_once_and_its_cookie_opens_only_the_studio(mw, stranger):
    link = (await mw.cli("login")).out.strip()
    assert mw.stack.env["MATCHWIRE_API_KEY"] not in link
    cookie = (await stranger.get(link)).headers["set-cookie"]
    assert {"HttpOnly", "Path=/studio", "SameSite=lax"} <= set(cookie.split("; "))
    assert (await stranger.get("/studio/access")).status_code == 200
    with_cookie = {"Cookie": cookie.split(";")[0]}
    assert (await stranger.get("/api/me", headers=with_cookie)).status_code == 401
    for foreign in ({"Sec-Fetch-Site": "same-site"}, {"Origin": "http://other.example"}):
        assert (await stranger.post("/studio/logout", headers=foreign)).status_code == 403

    await stranger.post("/studio/logout")
    assert (await stranger.get("/studio/access", headers=with_cookie)).status_code == 303
    assert "has been used or has expired" in (await stranger.get(link)).text


async def test_a_link_expires(mw, stranger):
    link = await mw.call("POST", "/api/login-links")
    await mw.db.execute("UPDATE matchwire.login_link SET expires_at = expires_at - interval '1 h'")
    assert (await stranger.get(link["path"])).status_code == 401


async def test_a_login_by_key_ends_with_the_key(mw, stranger):
    key = await mw.call("POST", "/api/keys", name=unique("k"), role="viewer")
    form = {"key": key["key"], "wanted": "//other.example/"}
    assert (await stranger.post("/studio/login", data=form)).headers["location"] == "/studio/"
    assert (await stranger.get("/studio/access")).status_code == 403
    await mw.call("DELETE", f"/api/keys/{key['id']}")
    assert (await stranger.get("/studio/access")).status_code == 303


async def test_a_new_user_logs_in_and_is_put_out_when_removed(browser, page, mw):
    name = unique("ada")
    await visit(page, "/access")
    await press(page, "Add a user")
    await page.get_by_label("Name").fill(name)
    await choose(page, "Role", "Admin")
    await page.get_by_label("Password").fill("short")
    await press(page, "Add user")
    await expect(page.get_by_role("alert")).to_contain_text("at least 10 characters")
    assert await serious_violations(page) == []
    await page.get_by_label("Password").fill("long enough now")
    await page.keyboard.press("Enter")
    row = page.get_by_role("row", name=f"{name} admin")
    await expect(row).to_be_visible()

    async with visitor(browser, mw, key="") as theirs:
        await theirs.goto("/studio/access")
        for password in ("not this one", "long enough now"):
            await theirs.get_by_label("Name").fill(name)
            await theirs.get_by_label("Password").fill(password)
            await press(theirs, "Log in")
        await connected(theirs)
        await expect(theirs.get_by_role("heading", name="Keys and users")).to_be_visible()
        await press(row, "Remove")
        await press(page.get_by_role("dialog"), "Remove")
        await expect(theirs).to_have_url(re.compile("/studio/login"))
