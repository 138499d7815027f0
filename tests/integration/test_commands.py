"""The commands that manage a running system. They run in this process, which saves their start."""

import asyncio
import json
import os

import pytest
from typer.testing import CliRunner

from matchwire_cli.main import app
from tests.made_up import RULES, game
from tests.system import PIPELINE, unique


@pytest.fixture
def run(system, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("MATCHWIRE_")]:
        monkeypatch.delenv(name)
    for name, value in system.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)

    async def run(line, *, code=0, stdin=None):
        """What it prints, on both streams if it fails."""
        invoke = CliRunner().invoke
        result = await asyncio.to_thread(invoke, app, line, stdin, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.output if code else result.stdout

    return run


async def test_rules_go_from_a_file_to_stored_rows_and_back(mw, run, tmp_path):
    provider = unique("p")
    own = f"--provider {provider}"
    (tmp_path / "rules.yaml").write_text(RULES)
    (tmp_path / "town.yaml").write_text(RULES.replace(": ground", ": town"))
    (tmp_path / "slip.yaml").write_text(RULES.replace("fields:", "feilds:", 1))
    (tmp_path / "game.json").write_text(json.dumps(game()))

    assert 'did you mean "fields"' in await run(f"rules import slip.yaml {own}", code=2)
    assert provider not in await run("rules list")
    assert "Published version 1" in await run(f"rules import rules.yaml {own} --publish")
    pushed = await run(f"push game.json {own} --feed-type match --wait")
    assert pushed == "game.json: in PostgreSQL (1 changed)\n"

    hints = (await run(f"rules import town.yaml {own}")).split("matchwire ")
    assert "venue_name: town" in await run(f"rules diff {own}")
    assert 'venue_name "Quay Park" -> "Alder"' in await run(hints[1])
    assert "again: 1" in await run(f"{hints[2]} --rerun --note 'by town'")
    assert "by town" in await run(f"rules versions {own}")
    assert "Published version 3" in await run(f"rules rollback 1 {own}")
    assert await run(f"rules diff 1 3 {own}") == "They are the same\n"
    await run(f"rules rerun {own}")

    lines = (await run(f"tail {own} --feed-type match --from-start --count 3")).splitlines()
    assert [line.partition(" match 1 ")[2] for line in lines[1:]] == [
        'updated: venue_name "Quay Park" -> "Alder"',
        'updated: venue_name "Alder" -> "Quay Park"',
    ]
    # The shared system runs no conciliation.
    states = [line.split(maxsplit=1) for line in (await run("status", code=1)).splitlines()[1:7]]
    absent = dict.fromkeys(("conciliate", "notify"), "NOT WORKING")
    assert dict(states) == dict.fromkeys(PIPELINE, "working") | absent


async def test_importing_an_export_changes_nothing(mw, run, tmp_path):
    copy = await mw.provider("sportmonks")
    before = await mw.get("/api/feeds")
    for provider, feed_type in [(copy, "match"), ("football-data-co-uk", "odds")]:
        exported = await run(f"rules export --provider {provider} --feed-type {feed_type}")
        assert exported.startswith(f"provider: {provider}\n")
        (tmp_path / "rules.yaml").write_text(exported)
        publish = "--publish" if feed_type == "match" else ""
        assert "published already" in await run(f"rules import rules.yaml {publish}")
    (tmp_path / "global.yaml").write_text(await run("rules export --global"))
    assert "published already" in await run("rules import global.yaml --global --publish")
    assert await mw.get("/api/feeds") == before


async def test_an_import_spares_another_persons_draft(mw, run, tmp_path, monkeypatch):
    name = unique("shop")
    (tmp_path / "example.json").write_text('{"sku": "A1", "unit": "kg"}')
    await run(f"feed-types from-example {name} example.json")
    (tmp_path / "type.yaml").write_text(await run(f"feed-types export {name}"))
    assert "version 1, and will stream once" in await run("feed-types import type.yaml")
    assert "lacks keys" in (await run("feed-types list")).partition(name)[2].splitlines()[0]

    (tmp_path / "global.yaml").write_text("fields: {unit: {value: kg}}")
    await run(line := f"rules import global.yaml --global --feed-type {name}")
    monkeypatch.setenv("MATCHWIRE_API_KEY", (await run("keys create ci --role editor")).strip())
    assert "MATCHWIRE_API_KEY has a draft" in await run(line, code=2)
    await run(f"rules discard --global --feed-type {name}")
    assert "Published the global rules" in await run(f"{line} --publish")


async def test_review_from_the_terminal(mw, run, tmp_path):
    provider = await mw.provider(RULES)
    (tmp_path / "game.json").write_text(json.dumps(game(1, [(1, "PG", 9)], crowd="4k\x1b[2J")))
    pushed = await run(f"push game.json --provider {provider} --feed-type match --wait", code=1)
    ids = {item["cause"]: item["id"] for item in await mw.review(provider)}
    code, crowd = ids["unknown_lookup_value"], ids["bad_value"]
    listed = await run(f"review list --provider {provider}")
    assert "game.json: in review, item" in pushed
    assert len(listed.splitlines()) == 3
    assert "\x1b" not in pushed + listed

    assert "penalty_goal" in await run(f"review show {code}")
    assert await run(f"review show {code} --document") == (tmp_path / "game.json").read_text()
    assert "--value" in await run(f"review accept {crowd}", code=2)
    assert f"Item {code} accepted" in await run(f"review accept {code} --value penalty_goal")
    await run(f"review ignore {crowd} --always")
    assert "bad_value" in await run(f"review list --provider {provider} --standing")
    await run(f"review unignore {crowd}")
    assert await run(f"review list --provider {provider}") == "Nothing waits for review\n"
    assert "accepted by MATCHWIRE_API_KEY" in await run(f"review ignore {code}", code=2)


async def test_keys_and_users(mw, run):
    provider, name = await mw.provider(), unique("ana")
    key = (await run(f"keys create {name} --provider {provider}")).strip()
    [row] = [line.split() for line in (await run("keys list")).splitlines() if name in line]
    assert row[1:4] == [name, "provider", provider]
    await run(f"keys revoke {row[0]}")
    me = await mw.api.get("/api/me", headers={"Authorization": f"Bearer {key}"})
    assert me.status_code == 401

    assert "10 characters" in await run(f"users add {name}", stdin="short\n", code=2)
    await run(f"users add {name}", stdin="a long password \n")
    await run(f"users change {name} --role editor")
    login = await mw.call("POST", "/api/login", name=name, password="a long password ")
    assert login["role"] == "editor"
    await run(f"users remove {name}")
    assert name not in await run("users list")
