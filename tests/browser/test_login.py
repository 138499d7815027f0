"""Logging in: links, passwords, roles, and what stays of the API beside it."""

import asyncio
import re
import ssl
from contextlib import asynccontextmanager, suppress

import httpx
import pytest_asyncio
from playwright.async_api import expect

from matchwire_cli.local.ports import LOOPBACK
from tests.browser.mapper import add_provider
from tests.browser.studio import choose, connected, press, serious_violations, visit, visitor
from tests.secured import certificate
from tests.system import PATIENCE_SECONDS, unique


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


@asynccontextmanager
async def https_proxy(folder, target):
    """Ends TLS on loopback, and tells the studio so in each request, as an ingress does."""

    async def pass_on(reader, writer):
        with suppress(OSError):
            while data := await reader.read(2**16):
                writer.write(data.replace(b"\r\nHost: ", b"\r\nX-Forwarded-Proto: https\r\nHost: "))
        writer.close()

    async def connect(reader, writer):
        from_studio, to_studio = await asyncio.open_connection(target.host, target.port)
        await asyncio.gather(pass_on(reader, to_studio), pass_on(from_studio, writer))

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(*certificate(folder, "studio"))
    async with await asyncio.start_server(connect, LOOPBACK, 0, ssl=context) as server:
        yield f"https://{LOOPBACK}:{server.sockets[0].getsockname()[1]}"


async def test_the_studio_works_behind_an_https_proxy(browser, mw, tmp_path):
    await mw.call(
        "POST", "/api/users", name=(name := unique("b")), role="editor", password=name * 2
    )
    async with (
        https_proxy(tmp_path, mw.api.base_url) as address,
        await browser.new_context(base_url=address, ignore_https_errors=True) as window,
    ):
        page, sockets = await window.new_page(), []
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("websocket", lambda socket: sockets.append(socket.url))
        await page.goto("/studio")
        await page.get_by_label("Name").fill(name)
        await page.get_by_label("Password").fill(name * 2)
        await page.keyboard.press("Enter")
        await connected(page)
        await visit(page, "/mapping")
        await add_provider(page, provider := unique("p"))
        assert page.url == f"{address}/studio/mapping/{provider}/match"
        assert {socket.partition("/studio")[0] for socket in sockets} == {"wss" + address[5:]}
        assert [c["secure"] for c in await window.cookies() if c["path"] == "/studio"] == [True]
