"""Logging in through an OpenID Connect provider on loopback."""

import httpx
import pytest
from oidc_provider_mock import run_server_in_thread
from playwright.async_api import expect

from tests.browser.studio import connected, logged_in, press
from tests.system import running_system, user_of


@pytest.fixture(scope="module")
def issuer():
    with run_server_in_thread() as server:
        yield f"http://localhost:{server.server_port}"


@pytest.fixture(scope="module")
def system(kafka, postgres, issuer, tmp_path_factory):
    client = {"oidc_issuer": issuer, "oidc_client_id": "studio", "oidc_client_secret": "made-up"}
    folder = tmp_path_factory.mktemp("sign-on")
    with running_system(kafka, postgres, folder, ("rules-api", "ingest"), **client) as stack:
        yield stack


async def sign_on(window, issuer, name, roles):
    async with httpx.AsyncClient(trust_env=False) as client:
        claims = {"email": f"{name}@example.com", "roles": roles}
        (await client.put(f"{issuer}/users/{name}", json=claims)).raise_for_status()
    page = await window.new_page()
    # The provider's form takes its styles from the internet.
    await page.route("https://**", lambda route: route.abort())
    await page.goto("/studio/mapping")
    await page.get_by_role("link", name="Log in with single sign-on").click()
    await page.locator("input[name=sub]").first.fill(name)
    await page.keyboard.press("Enter")
    return page


@pytest.mark.parametrize(
    ("role", "may_edit", "may_manage"),
    [("viewer", False, False), ("editor", True, False), ("admin", True, True)],
)
async def test_each_role_can_do_just_what_it_should(
    browser, system, issuer, role, may_edit, may_manage
):
    async with user_of(system) as mw, logged_in(browser, mw, key="") as window:
        page = await sign_on(
            window, issuer, role, ["staff", "matchwire-viewer", f"matchwire-{role}"]
        )
        await page.wait_for_url("**/studio/mapping")
        await connected(page)
        await expect(page.get_by_role("heading", name="Mapping", exact=True)).to_be_visible()
        adding = page.get_by_role("button", name="Add a provider", disabled=False)
        await expect(adding).to_have_count(int(may_edit))
        for address in ("/studio/access", "/studio/webhooks"):
            assert (await window.request.get(address)).status == (200 if may_manage else 403)
        [entry, *_] = (await mw.get("/api/audit"))["items"]
        assert f"{role}@example.com" in entry.values()
        await press(page, "Log out")
        await page.wait_for_url("**/studio/login*")
        assert (await window.request.get("/studio/mapping", max_redirects=0)).status == 303


async def test_a_person_with_no_role_and_an_answer_from_elsewhere_stay_out(browser, system, issuer):
    async with user_of(system) as mw, logged_in(browser, mw, key="") as window:
        page = await sign_on(window, issuer, "guest", ["staff"])
        await expect(page.get_by_role("alert")).to_contain_text("has no role here")
        await page.goto("/studio/login/oidc/return?code=made-up&state=made-up")
        await expect(page.get_by_role("alert")).to_contain_text("began in another browser")
        assert (await window.request.get("/studio/mapping", max_redirects=0)).status == 303
