"""Who may do what. The policy is stated here, apart from the code that enforces it."""

import json
import re
import subprocess
import sys

import pytest

from tests.made_up import RULES, game
from tests.system import eventually, unique, without_settings

ANYONE = "anyone"
VIEWERS = {"viewer", "editor", "admin"}
EDITORS = {"editor", "admin"}
ADMINS = {"admin"}
ROLES = {*VIEWERS, "provider", "service"}
LOGIN = "a login's cookie"

# The first pattern that fits a route decides, so a new route falls under one of the last.
EVERY_SERVICE = [
    (r"GET /(healthz|readyz)", ANYONE),
    (r"(GET|HEAD) /(openapi\.json|docs|docs/oauth2-redirect|static-offline-docs)", ANYONE),
]
POLICY = {
    "rules-api": [
        *EVERY_SERVICE,
        (r"GET /|POST /api/login", ANYONE),
        (r"\w+ /studio/(login(/oidc(/return)?)?|static|_nicegui_ws/?|_nicegui/[\d.]+/.*)", ANYONE),
        (r"\w+ /studio/.*", LOGIN),
        (r"GET /metrics", VIEWERS | {"service"}),
        (r"\w+ /api/catalog.*", ADMINS | {"service"}),
        (r"\w+ /api/(keys|users|audit|erasures|webhooks).*|PUT /api/feeds/.*/topic", ADMINS),
        (r"(PUT|POST|DELETE) /api/(sources|ready-plans)/.*", ADMINS),
        (r"GET /api/documents/\{document_id\}", VIEWERS | {"provider"}),
        (r"POST /api/(logout|login-links|transform|suggest)", VIEWERS),
        (r"GET .*", VIEWERS),
        (r".*", EDITORS),
    ],
    "ingest": [
        *EVERY_SERVICE,
        (r"POST /feeds/.*", ADMINS | {"provider"}),
        (r".*", ADMINS | {"service"}),
    ],
}


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


async def ask(client, method, url, key, **body):
    request = client.build_request(method, url, headers=bearer(key), **body)
    if not key:
        del request.headers["Authorization"]
    return await client.send(request)


@pytest.fixture
def service_key(system):
    return (system.directory / "keys" / "service").read_text().strip()


@pytest.fixture
def routes(system, service_key, tmp_path, pytestconfig):
    settings = {"MATCHWIRE_SERVICE_KEY": service_key, "MATCHWIRE_STATE_DIR": str(tmp_path)}
    printed = subprocess.check_output(
        [sys.executable, "-m", "tests.route_list", "matchwire_api", "matchwire_ingest"],
        env=without_settings() | system.env | settings,
        cwd=pytestconfig.rootpath,
    )
    return dict(zip(POLICY, json.loads(printed).values(), strict=True))


async def new_key(mw, role, provider=None):
    return await mw.call("POST", "/api/keys", name=unique("key"), role=role, provider=provider)


async def test_every_route_refuses_no_key_and_too_low_a_role(mw, routes, service_key):
    keys = {role: (await new_key(mw, role))["key"] for role in ("viewer", "editor")}
    keys["provider"] = (await new_key(mw, "provider", await mw.provider()))["key"]
    keys |= {"service": service_key, "no key": None, "a wrong key": "mw_" + "x" * 43}
    documented = (await mw.get("/openapi.json"))["paths"]
    assert {path for _, path in routes["rules-api"]} > {*documented, "/api/catalog", "/studio/"}
    assert ["POST", "/feeds/{provider}/{feed_type}"] in routes["ingest"]

    wrong = []
    for service, client in (("rules-api", mw.api), ("ingest", mw.ingest)):
        for method, path in routes[service]:
            route, url = f"{method} {path}", re.sub(r"\{.*?\}", "0", path)
            allowed = next(who for pattern, who in POLICY[service] if re.fullmatch(pattern, route))
            if allowed == LOGIN:
                answer = await ask(client, method, url, None)
                if not answer.headers.get("location", "").startswith("/studio/login"):
                    wrong.append((route, "no login", answer.status_code))
            for who in keys.keys() - allowed if isinstance(allowed, set) else ():
                answer = await ask(client, method, url, keys[who])
                # Ingest knows only the keys that can use it.
                refusal = 403 if who in ROLES and service == "rules-api" else 401
                is_problem = answer.headers.get("content-type") == "application/problem+json"
                if (answer.status_code, is_problem) != (refusal, True):
                    wrong.append((route, who, answer.status_code))
    assert wrong == []


async def test_each_role_can_do_its_own_work(mw):
    viewer, editor = [bearer((await new_key(mw, role))["key"]) for role in ("viewer", "editor")]
    made = await mw.api.post("/api/providers", json={"name": unique("p")}, headers=editor)
    assert made.status_code == 201
    for url in ("/api/review", "/api/data/match", f"/api/providers/{made.json()['name']}"):
        assert (await mw.api.get(url, headers=viewer)).status_code == 200


async def test_a_providers_key_is_for_that_provider_alone_until_it_is_revoked(mw):
    own, other = await mw.provider(RULES), await mw.provider(RULES)
    key = await new_key(mw, "provider", own.upper())

    async def push(provider):
        return await mw.ingest.post(f"/feeds/{provider}/match", json=game(), headers=headers)

    async def outcome_status(document_id):
        await mw.outcome(document_id)
        return (await mw.api.get(f"/api/documents/{document_id}", headers=headers)).status_code

    headers = bearer(key["key"])
    assert await outcome_status((await push(own)).json()["document_id"]) == 200
    assert (await push(other)).status_code == 403
    assert await outcome_status(await mw.send(other, game())) == 404
    assert key["key"] not in (await mw.api.get("/api/keys")).text
    assert key["key"] not in str(await mw.db.fetch("TABLE matchwire.api_key"))

    await mw.call("DELETE", f"/api/keys/{key['id']}")
    assert (await mw.api.get("/api/documents/0", headers=headers)).status_code == 401
    accepted = []

    async def refused():
        accepted.append((await push(own)).status_code)
        return accepted[-1] == 401

    await eventually(refused, "ingest's refusal")
    assert len(accepted) < 60, "a push each twentieth of a second, so within seconds"


async def test_a_login_follows_its_account(mw):
    name, password = unique("ana"), "first password"
    await mw.call("POST", "/api/users", name=name.title(), role="editor", password=password)

    async def log_in(password):
        body = {"name": name.upper(), "password": password}
        return await ask(mw.api, "POST", "/api/login", None, json=body)

    async def role_of(login):
        return (await mw.api.get("/api/me", headers=bearer(login.json()["key"]))).json().get("role")

    assert (await log_in("another password")).status_code == 401
    first, second, third = [await log_in(password) for _ in range(3)]
    assert await role_of(first) == "editor"
    await mw.api.post("/api/logout", headers=bearer(first.json()["key"]))
    await mw.call("PATCH", f"/api/users/{name}", role="viewer")
    assert (await role_of(first), await role_of(second)) == (None, "viewer")
    await mw.call("PATCH", f"/api/users/{name}", password="second password")
    assert await role_of(third) is None

    fourth = await log_in("second password")
    await mw.call("DELETE", f"/api/users/{name}")
    assert await role_of(fourth) is None


async def test_the_audit_log_names_who_did_what(mw):
    key = await new_key(mw, "editor")
    provider = await mw.provider()
    await mw.push(provider, game())
    [item] = await mw.review(provider)

    admin = mw.api.headers["Authorization"]
    mw.api.headers.update(bearer(key["key"]))
    await mw.publish(provider, RULES, note="first rules")
    await mw.call("POST", f"/api/review/{item['id']}/ignore")
    assert (await mw.api.post(f"/api/review/{item['id']}/accept")).status_code == 409
    mw.api.headers["Authorization"] = admin
    await mw.call("DELETE", f"/api/keys/{key['id']}")

    log = (await mw.get("/api/audit?limit=50"))["items"][::-1]
    assert [(e["action"], e["subject"], e["detail"]) for e in log if e["actor"] == key["name"]] == [
        ("edit draft", f"{provider}/match", ""),
        ("publish", f"{provider}/match", "version 1 first rules"),
        ("ignore", f"review item {item['id']}", "once"),
    ]
    assert [e["action"] for e in log if e["subject"] == key["name"]] == ["create key", "revoke key"]
    assert key["key"] not in json.dumps(log)
