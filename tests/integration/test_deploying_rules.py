"""A deploy from files, to a stack in which people go on deciding."""

import pytest

from matchwire_api.feeds import feeds
from tests.made_up import RULES, game
from tests.system import unique

PENALTY = game(incidents=[(1, "P", 9)], home_goals=1)


async def apply(mw, files, **options):
    return await mw.api.post("/api/configuration/apply", json={"files": files, **options})


async def accept_penalties(mw, provider):
    assert (await mw.push(provider, PENALTY))["status"] != "applied"
    [item] = await mw.review(provider)
    await mw.call("POST", f"/api/review/{item['id']}/accept", value="penalty_goal")


async def codes(mw, provider):
    feed = await mw.get(f"/api/feeds/{provider}/match")
    return feed["rule_set"]["lookups"]["incident"]["values"]


async def test_an_older_file_keeps_an_accept_and_a_newer_one_may_drop_it(mw):
    provider, text = unique("p"), RULES.replace("lookups:", "# From the manual.\nlookups:")
    path = f"rules/{provider}/match.yaml"
    assert list((await apply(mw, {path: text})).json()["differences"]) == ["providers.yaml", path]
    await accept_penalties(mw, provider)

    again = (await apply(mw, {path: text})).json()
    assert (again["differences"], len(again["notices"])) == ({}, 1)
    await apply(mw, {path: text.replace("Y: yellow_card", "R: red_card")})
    assert await codes(mw, provider) == {"G": "goal", "R": "red_card", "P": "penalty_goal"}
    refused = await apply(mw, {path: text.replace("G: goal", "G: goal, P: goal")})
    assert (refused.status_code, "--discard-accepted" in refused.text) == (409, True)

    exported = (await mw.api.get(f"/api/feeds/{provider}/match/rules.yaml")).text
    assert "# From the manual.\nlookups:" in exported
    await apply(mw, {path: exported.replace(", P: penalty_goal", "")})
    assert "P" not in await codes(mw, provider)


async def test_an_import_keeps_an_accept_unless_told_otherwise(mw, tmp_path):
    provider, file = await mw.provider(RULES), tmp_path / "rules.yaml"
    file.write_text((await mw.api.get(f"/api/feeds/{provider}/match/rules.yaml")).text)
    await accept_penalties(mw, provider)
    kept = await mw.cli("rules", "import", file, "--publish")
    assert "keeps lookups.incident.values.P: penalty_goal" in kept.out
    assert "P" in await codes(mw, provider)
    await mw.cli("rules", "import", file, "--publish", "--discard-accepted")
    assert "P" not in await codes(mw, provider)


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        (
            "rules/zz/match.yaml",
            RULES.replace("lookup: incident", "lookup: no"),
            'lookup named "no"',
        ),
        ("plans/night.yaml", "name: day", "plans/night.yaml"),
        ("priorities/match.yaml", "priority: [nobody]", 'no provider "nobody"'),
        ("global_rules/match.yaml", "", 'did you mean "global-rules"'),
    ],
    ids=["rules", "plan", "priority", "folder"],
)
async def test_a_folder_that_fails_a_check_changes_nothing(mw, path, text, reason):
    provider = unique("p")
    answer = await apply(mw, {f"rules/{provider}/match.yaml": RULES, path: text})
    assert (answer.status_code, reason in answer.json()["detail"]) == (422, True), answer.text
    assert (await mw.api.get(f"/api/providers/{provider}")).status_code == 404


async def test_a_feed_that_a_restore_has_lost_finds_its_partition_again(mw):
    await mw.push(provider := await mw.provider(RULES), game())
    own = "WHERE provider = $1 AND feed_type = 'match'"
    async with mw.db.acquire() as connection:
        await connection.execute("BEGIN")
        former = await connection.fetchval(f"SELECT partitions FROM matchwire.feed {own}", provider)
        # Its partition is now the fullest, which a new feed would not get.
        await connection.execute("UPDATE matchwire.feed SET partitions = $1", former)
        await connection.execute(f"UPDATE matchwire.feed SET partitions = NULL {own}", provider)
        await feeds.place(connection, provider, "match", sharded=False)
        found = await connection.fetchval(f"SELECT partitions FROM matchwire.feed {own}", provider)
        await connection.execute("ROLLBACK")
    assert found == former
