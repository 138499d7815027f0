"""A test match and a whole provider go from every place, and consumers are told."""

import json
from datetime import UTC, datetime

from matchwire_transform.state_store import SqliteStateStore, StateEntry, StateTopic
from tests.conciliation import caught_up, command, goal, match, providers


def played(home, away, day, **fields):
    fields = {"events": [goal(1, 9, "Ash", home)]} | fields
    return match(home, away, f"2061-03-{day:02}T15:00", str(day), (1, 0), **fields)


async def golden_id(user, provider, key):
    found = (await user.get(f"/api/matches?provider={provider}&provider_id={key}"))["items"]
    return found[0]["match_id"] if found else None


async def last_two(user, topic, wanted):
    """For each key that has `wanted` in it: the op of its last two records, None if a tombstone."""
    ops = {}
    for record in await user.records(f"{user.prefix}.{topic}.match"):
        if wanted.encode() in record.key:
            ops.setdefault(record.key, []).append(record.value and json.loads(record.value)["op"])
    return [each[-2:] for each in ops.values()]


async def keys(user, table, provider):
    return {row["match_id"] for row in await user.rows(table, provider)}


async def test_a_test_match_goes_everywhere_and_only_its_provider_brings_it_back(gold):
    [provider] = await providers(gold, 1)
    real, trial = played("Ebbw", "Frome", 2), played("Testing", "Dummy", 9)
    for _ in range(3):  # Repeats fill the transform's caches.
        await gold.push(provider, [real, trial])
    await gold.push(provider, [trial | {"attendance": "many"}])
    await caught_up(gold)
    gone = await golden_id(gold, provider, 9)
    erase = "erase", "--provider", provider, "--feed-type", "match", "--key"

    declined = await command(gold, *erase, 9)
    shown = [line.split("  ")[0] + line[-2:] for line in declined.output.splitlines()[3:8]]
    assert (declined.exit_code, shown) == (
        1,
        [
            "Current rows 2",
            "Rows of history 2",
            "Golden records 1",
            "Held documents 1",
            "Review items 1",
        ],
    )
    assert (await command(gold, *erase, 404, "--yes")).exit_code == 2
    assert await keys(gold, "feed.match", provider) == {"2", "9"}

    done = await command(gold, *erase, 9, "--yes")
    assert done.exit_code == 0, done.output
    await gold.finish((await gold.call("POST", f"/api/feeds/{provider}/match/rerun"))["id"])
    await caught_up(gold)
    assert (await gold.cli("rebuild-tables", "--feed-type", "match")).code == 0
    for table in ("feed.match", "feed.match_events", "history.match", "history.match_events"):
        assert await keys(gold, table, provider) == {"2"}
    assert await golden_id(gold, provider, 9) is None
    assert not await gold.db.fetch("SELECT FROM warehouse.fact_match WHERE golden_id = $1", gone)
    past = "SELECT FROM matchwire.golden_history WHERE before::text LIKE '%Dummy%'"
    assert not await gold.db.fetch(past)
    assert not await gold.db.fetch("SELECT FROM matchwire.held_bytes WHERE content LIKE '%Dummy%'")
    own = f'"{provider}","table":"match_events","key":{{"match_id":"9"'
    assert await last_two(gold, "normalized", own) == [["d", None]]
    assert await last_two(gold, "golden", f'"match_id":"{gone}"') == 2 * [["d", None]]
    log = (await gold.get("/api/audit?limit=20"))["items"]
    assert ("erase", f"{provider}/match 9") in [(each["action"], each["subject"]) for each in log]

    assert (await gold.push(provider, [real, trial]))["changed"] == 2
    again = [c for c in await gold.changes(provider) if c["source"]["table"] == "match"][-1]
    assert (again["op"], again["source"]["previous_version"]) == ("c", None)


async def test_a_provider_goes_whole_and_its_name_can_be_used_again(gold):
    going, staying = await providers(gold)
    shared, own = played("Gower", "Hythe", 16), played("Ilkley", "Jarrow", 23)
    await gold.push(going, [shared | {"venue_name": "Secret Park"}, own])
    await gold.push(staying, [shared])
    await gold.push(going, b"{broken")
    await gold.call("PUT", f"/api/feeds/{going}/odds")
    await gold.call("POST", "/api/keys", name="push", role="provider", provider=going)
    rules = await gold.get(url := "/api/feed-types/match/priority-rules")
    await gold.call(
        "PUT", url, revision=rules["revision"], rules=rules["rules"] | {"priority": [going]}
    )
    await caught_up(gold)
    kept, then = await golden_id(gold, staying, 16), datetime.now(UTC).isoformat()
    preview = await gold.get(f"/api/erasures/preview?provider={going}")
    assert (preview["golden_records_removed"], preview["golden_records_changed"]) == (1, 1)
    written = (await gold.get(f"/api/feeds/{going}/match"))["rule_set"]

    done = await command(gold, "erase", "--provider", going, "--yes")
    assert done.exit_code == 0, done.output
    assert (await gold.api.get(f"/api/providers/{going}")).status_code == 404
    assert (await gold.ingest.post(f"/feeds/{going}/match", json=[own])).status_code == 404
    assert (await gold.get(f"/api/matches/{kept}"))["venue_name"] is None
    assert (await gold.api.get(f"/api/matches/{kept}", params={"as_of": then})).status_code == 404
    assert await last_two(gold, "normalized", f'"{going}"') == 4 * [["d", None]]
    tables = await gold.db.fetch(
        """SELECT table_schema || '.' || table_name FROM information_schema.tables
        WHERE table_schema IN ('feed', 'history', 'golden', 'warehouse', 'matchwire')"""
    )

    async def naming_it():
        query = "SELECT EXISTS (SELECT FROM {} t WHERE strpos(t::text, $1) > 0)"
        return {t for (t,) in tables if await gold.db.fetchval(query.format(t), going)}

    await caught_up(gold)
    assert await naming_it() == {"matchwire.audit", "matchwire.erasure"}

    await gold.call("POST", "/api/providers", name=going)
    await gold.publish(going, written)
    assert (await gold.push(going, [own]))["changed"] == 2


def test_a_restored_state_has_no_erased_record_but_one_that_came_again(tmp_path):
    def entry(key, version, value):
        return StateEntry(b"root", StateTopic.CHANGES, key, version, value)

    steps = ("1", b"created"), ("2", b"deleted"), ("3", b"")
    store = SqliteStateStore(tmp_path / "state.sqlite")
    erased = [entry(key, version, value) for key in (b"a", b"b") for version, value in steps]
    store.put([*erased, entry(b"b", "4", b"again")], {})
    assert list(store.entries(b"root")) == [entry(b"b", "4", b"again")]
    store.close()
