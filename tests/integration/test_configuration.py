"""`export` and `apply`: one stack's configuration is promoted to a fresh one."""

import pytest

from tests.conciliation import SERVICES
from tests.made_up import RULES, game
from tests.system import eventually, running_system, user_of

pytestmark = pytest.mark.chaos

COMMENTED = "# Agreed with the provider.\n" + RULES.replace("ground", "ground  # Not the town.")
SHARED = "lookups:\n  surface:  # For all providers.\n    values: {g: grass}\n"
GUESTS = {
    "name": "guest",
    "key": ["number"],
    "fields": {"number": {"type": "text"}, "seat": {"type": "integer"}},
}
GUEST_RULES = {"layouts": [{"name": "a", "format": "json", "fields": {"number": "n", "seat": "s"}}]}
OTHER_NAMES = {"home": "Quayside Rovers", "away": "The Brindlers"}


def texts(folder):
    return {str(file.relative_to(folder)): file.read_text() for file in folder.rglob("*.yaml")}


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


async def run(mw, *arguments):
    done = await mw.cli(*arguments)
    assert done.code == 0, done.err
    return done.out


async def deliver(mw):
    await mw.push("north", game(incidents=[(1, "G", 9)], home_goals=1))
    await mw.push("south", game(7, home_goals=1, **OTHER_NAMES))
    await mw.push("north", {"n": "1", "s": 14}, "guest")
    await has_golden(mw, [("Alder Quay", "Quay Park"), ("Quayside Rovers", "Quay Park")])
    queries = (
        "SELECT provider, match_id, home_team_name, home_score FROM feed.match ORDER BY 1",
        "SELECT provider, event_id, type, minute FROM feed.match_events",
        "SELECT provider, number, seat FROM feed.guest",
    )
    return [[tuple(row) for row in await mw.db.fetch(query)] for query in queries]


async def has_golden(mw, expected):
    async def is_so():
        rows = await mw.db.fetch("SELECT home_team_name, venue_name FROM golden.match ORDER BY 1")
        return [tuple(row) for row in rows] == expected

    await eventually(is_so, f"the golden matches {expected}")


async def set_up_staging(mw, scratch):
    await mw.call("POST", "/api/feed-types", definition=GUESTS)
    write(scratch, {"north.yaml": COMMENTED, "shared.yaml": SHARED})
    await run(mw, "rules", "import", scratch / "north.yaml", "--provider", "north", "--publish")
    await run(mw, "rules", "import", scratch / "shared.yaml", "--global", "--publish")
    await mw.call("POST", "/api/providers", name="south", description="The second source")
    await mw.publish("south", RULES)
    await mw.publish("north", GUEST_RULES, "guest")
    order = {"priority": ["north", "south"]}
    await mw.call("PUT", "/api/feed-types/match/priority-rules", revision=0, rules=order)
    await mw.call("POST", "/api/ready-plans/api-football")
    await mw.call("PUT", "/api/sources/api-football/switch", on=True)
    hook = {"url": "http://127.0.0.1:9/goals?token=hush", "types": ["match.stale"]}
    return (await mw.call("POST", "/api/webhooks", **hook))["secret"]


async def decide(mw):
    ours, theirs = [
        row[0]
        for row in await mw.db.fetch("SELECT match_id FROM golden.match ORDER BY home_team_name")
    ]
    await mw.call("POST", f"/api/golden/match/{ours}/merge", other=theirs)
    await has_golden(mw, [("Alder Quay", "Quay Park")])
    await mw.call(
        "POST", "/api/overrides", match_id=ours, field="venue_name", value="Dock", reason="Moved"
    )
    team = await mw.db.fetchval("SELECT home_team_id FROM golden.match")
    await run(mw, "golden", "name", "team", team, "Alder")
    await has_golden(mw, [("Alder", "Dock")])


async def test_an_export_makes_a_fresh_stack_the_same(kafka, postgres, tmp_path):
    first, second, services = tmp_path / "first", tmp_path / "second", set(SERVICES) - {"notify"}
    with running_system(kafka, postgres, tmp_path / "staging", services) as stack:
        async with user_of(stack) as mw:
            secret = await set_up_staging(mw, tmp_path)
            rows = await deliver(mw)
            await decide(mw)
            await run(mw, "export", first, "--decisions")
    assert texts(first)["rules/north/match.yaml"].endswith(COMMENTED)
    assert "rules/espn/match.yaml" not in texts(first)
    assert texts(first)["global-rules/match.yaml"] == SHARED
    assert not [path for path, text in texts(first).items() if secret in text or "hush" in text]

    with running_system(kafka, postgres, tmp_path / "production", services) as stack:
        async with user_of(stack) as mw:
            untouched = await mw.get("/api/audit")
            assert "+      home_score: home_goals" in await run(mw, "apply", first, "--dry-run")
            assert await mw.get("/api/audit") == untouched
            assert "north/1 has not arrived" in await run(mw, "apply", first)
            assert await deliver(mw) == rows
            await run(mw, "apply", first)
            await has_golden(mw, [("Alder", "Dock")])
            applied = await mw.get("/api/audit")
            assert "Nothing to change" in await run(mw, "apply", first)
            assert await mw.get("/api/audit") == applied
            await run(mw, "export", second, "--decisions")
    assert texts(second) == texts(first)
