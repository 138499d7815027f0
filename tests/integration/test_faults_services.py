"""Faults and repairs that an operator meets, on the services of the Compose file."""

import asyncio
import itertools
import json
import re
import subprocess
import threading
import time
from pathlib import Path

import httpx
import jsonpatch
import pytest
from aiokafka import TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewTopic, RecordsToDelete

from matchwire.feedtypes import built_in_feed_types, root_table
from matchwire_cli.local.postgres_install import postgres_programs
from tests.catalog_proxy import CatalogProxy
from tests.chaos import match_day
from tests.corpus import sports_corpus
from tests.made_up import RULES, game
from tests.system import eventually, user_of
from tests.unsupervised import KEYS, compose_system, logged


@pytest.fixture(scope="module")
def catalog_proxy():
    with CatalogProxy() as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield proxy
        proxy.shutdown()


@pytest.fixture(scope="module")
def system(kafka, postgres, tmp_path_factory, catalog_proxy):
    folder = tmp_path_factory.mktemp("faults")
    more = {"partitions": 1, "session_timeout_seconds": 4, "push_rates": '{"Hasty": 0.01}'}
    with compose_system(kafka, postgres, folder, catalog_proxy.insert, **more) as running:
        yield running


@pytest.fixture
async def mw(system):
    async with user_of(system) as user:
        yield user


async def up(*services):
    for service in services:
        await service.bring_up()
    for service in services:
        await service.ready()


async def scores(mw, provider, schema="feed"):
    return [row["home_score"] for row in await mw.rows(f"{schema}.match", provider, "_version")]


async def reaches(mw, provider, expected):
    async def has():
        return await scores(mw, provider) == expected

    await eventually(has, f"the scores {expected}")


async def tables(mw, provider):
    """Without the columns that say when and by which document."""
    found = {}
    for schema, (table, key) in itertools.product(("feed", "history"), match_day.KEYS.items()):
        rows = await mw.rows(f"{schema}.{table}", provider, ", ".join([*key, "_version"]))
        found[schema, table] = [
            {n: v for n, v in row.items() if not re.match("_|valid_|provider", n)}
            | {"is_open": not row.get("valid_to")}
            for row in rows
        ]
    return found


async def test_the_services_of_the_compose_file_work_together(mw, system):
    provider = await mw.provider(RULES)
    await mw.push(provider, game(home_goals=1))
    assert await scores(mw, provider) == [1]
    await eventually(lambda: mw.db.fetch("TABLE golden.match"), "the golden record")
    # No later test needs it, and it would slow them.
    assert await system.services["conciliate"].drain() == 0


async def test_a_document_sent_after_publishing_gets_those_rules_though_caches_lag(
    mw, catalog_proxy
):
    by_town = RULES.replace("venue_name: ground", "venue_name: town")
    new, old = await mw.provider(), await mw.provider(RULES)
    await mw.call("PUT", f"/api/feeds/{new}/match")
    await mw.push(old, game(1))

    async def venues():
        rows = await mw.rows("feed.match", old, "match_id")
        return len(rows) == 3 and [row["venue_name"] for row in rows]

    with catalog_proxy.withholding_updates():
        await mw.publish(new, RULES)
        assert (await mw.push(new, game()))["status"] == "applied"
        await mw.publish(old, by_town)
        await mw.push(old, game(2))
        await mw.publish(old, RULES)
        await mw.produce(f"{mw.prefix}.in.{old}.match", json.dumps(game(3)).encode())
        assert await eventually(venues) == ["Quay Park", "Alder", "Quay Park"]


async def test_a_recreated_topic_is_read_from_its_start_and_its_old_times_count(mw):
    provider, yesterday = await mw.provider(RULES), int(time.time() - 86_400) * 1000
    topic = f"{mw.prefix}.in.{provider}.match"

    def documents(*ids_and_goals):
        return [json.dumps(game(id_, home_goals=goals)).encode() for id_, goals in ids_and_goals]

    await mw.produce(topic, *documents((1, 1), (2, 2)))
    await reaches(mw, provider, [1, 2])
    # Frozen, the relay never sees the topic shorter than its position.
    (ingest := mw.stack.services["ingest"]).freeze()
    admin = AIOKafkaAdminClient(bootstrap_servers=mw.kafka)
    try:
        await admin.start()
        await admin.delete_topics([topic])
        await admin.create_topics([NewTopic(topic, 1, 1)])
        await mw.produce(topic, *documents((3, 3), (1, 0), (3, 4)), timestamp_ms=yesterday)
    finally:
        ingest.freeze(False)
        await admin.close()

    async def statuses():
        query = "SELECT status FROM matchwire.outcome WHERE provider = $1 ORDER BY id"
        found = [status for (status,) in await mw.db.fetch(query, provider)]
        return len(found) == 5 and found

    assert (await eventually(statuses))[2:] == ["applied", "late", "applied"]
    await reaches(mw, provider, [1, 2, 4])


async def test_killing_transform_and_sink_in_mid_stream_changes_nothing(mw, system):
    documents = list(itertools.islice(match_day.snapshots(7), 240))
    calm, disturbed = [await mw.provider(match_day.rules(1, has_clock=False)) for _ in range(2)]
    await mw.outcome([await mw.send(calm, document) for document in documents][-1])

    victims = {80: system.services["sink"], 160: system.services["transform"]}
    for number, document in enumerate(documents):
        last = await mw.send(disturbed, document)
        if number in victims:
            victims[number].kill()
            await victims[number].bring_up()
    await mw.outcome(last)

    expected = await tables(mw, calm)
    assert len(expected["history", "match"]) > 50
    assert await tables(mw, disturbed) == expected


async def test_without_rules_api_the_cache_serves_and_with_no_cache_transform_waits(mw, system):
    api, transform = system.services["rules-api"], system.services["transform"]
    provider = await mw.provider(RULES)
    await mw.push(provider, game(home_goals=1))
    await api.crash()
    assert await transform.drain() == 0
    await up(transform)
    await mw.send(provider, game(home_goals=2))
    await reaches(mw, provider, [2])
    assert (await mw.ingest.post("/feeds/maybe-new/match", json=game())).status_code == 503
    new_key = {"Authorization": "Bearer mw_maybe_new"}
    pushed = await mw.ingest.post(f"/feeds/{provider}/match", json=game(), headers=new_key)
    assert pushed.status_code == 503

    assert await transform.drain() == 0
    transform.lose_disk()
    waiting = await mw.send(provider, game(home_goals=3))
    await transform.bring_up()

    async def has_found_no_cache():
        return "no cached rules" in transform._output() and "does not answer" in transform._output()

    await eventually(has_found_no_cache)
    assert not transform.is_ready()
    assert await scores(mw, provider) == [2]
    await up(api)
    assert (await mw.outcome(waiting))["status"] == "applied"
    assert await scores(mw, provider, "history") == [1, 2, 3]
    assert await mw.review(provider) == []
    assert (await mw.ingest.post("/feeds/maybe-new/match", json=game())).status_code == 404


async def baseball_rows(user, provider):
    tables = root_table(built_in_feed_types()["baseball"]).walk()
    return {
        table.name: sorted(
            repr([row[name] for name in table.columns])
            for row in await user.rows(f"feed.{table.name}", provider)
        )
        for table in tables
    }


async def test_a_patch_applies_after_the_transform_has_lost_its_disk(mw, system):
    full = sports_corpus("mlb-statsapi/gumbo_746139_041248.json").read_bytes()
    patch = sports_corpus("mlb-statsapi/diffpatch_746139_041248_to_041302.json").read_bytes()
    patched, whole = [await mw.provider("mlb-statsapi", "baseball") for _ in range(2)]
    assert (await mw.push(patched, patch, "baseball"))["status"] == "held"
    assert (await mw.get(f"/api/feeds/{patched}/baseball"))["needs_full_document"]
    await mw.push(patched, full, "baseball")
    assert not (await mw.get(f"/api/feeds/{patched}/baseball"))["needs_full_document"]
    before = await baseball_rows(mw, patched)

    transform = system.services["transform"]
    transform.kill()
    transform.lose_disk()
    await transform.bring_up()
    assert (await mw.push(patched, patch, "baseball"))["status"] == "applied"

    expected = jsonpatch.apply_patch(json.loads(full), json.loads(patch)[0]["diff"])
    await mw.push(whole, expected, "baseball")
    assert await baseball_rows(mw, patched) == await baseball_rows(mw, whole) != before


def peak_megabytes(service):
    status = Path(f"/proc/{service.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="reads memory from /proc")
async def test_a_backlog_of_large_documents_fills_no_memory_and_a_lost_offset_is_loud(mw, system):
    ingest, transform = system.services["ingest"], system.services["transform"]
    provider = await mw.provider(RULES)
    await mw.push(provider, game())
    usual = {service: peak_megabytes(service) for service in (ingest, transform)}
    assert await transform.drain() == 0

    raw = TopicPartition(f"{mw.prefix}.raw.match", 0)
    for _ in range(3):
        await mw.send(provider, game(home_goals=9))
    admin = AIOKafkaAdminClient(bootstrap_servers=mw.kafka)
    await admin.start()
    await admin.delete_records({raw: RecordsToDelete(before_offset=-1)})
    await admin.close()

    large = json.dumps(game(town="x" * 2**21)).encode()
    await asyncio.gather(*(mw.send(provider, large) for _ in range(200)))
    await transform.bring_up()
    await mw.push(provider, game(home_goals=1))

    assert await scores(mw, provider, "history") == [0, 1]
    # The backlog has 400 MB.
    assert all(peak_megabytes(service) < before + 200 for service, before in usual.items())
    [gone] = [e["message"] for e in logged(transform, "ERROR") if "is gone" in e["message"]]
    assert gone.endswith(f"of {raw.topic}[0] is gone: 3 records expired unread")


async def test_a_provider_past_its_rate_gets_429_and_holds_up_no_other(mw):
    await mw.call("POST", "/api/providers", name="hasty")
    await mw.publish("hasty", RULES)
    await mw.send("hasty", game())
    answer = await mw.ingest.post("/feeds/hasty/match", json=game())
    assert answer.status_code == httpx.codes.TOO_MANY_REQUESTS
    assert 0 < int(answer.headers["retry-after"]) <= 100
    assert (await mw.push(await mw.provider(RULES), game()))["status"] == "applied"


async def test_a_row_that_postgresql_refuses_goes_to_review_and_holds_up_nothing(mw, system):
    provider = await mw.provider(RULES)
    await mw.db.execute("ALTER TABLE feed.match ADD CONSTRAINT sane CHECK (home_score < 50)")
    refused = await mw.send(provider, game(1, home_goals=77))
    await mw.push(provider, game(2, home_goals=2))
    assert await scores(mw, provider) == await scores(mw, provider, "history") == [2]
    [item] = await mw.review(provider)
    assert item["cause"] == "refused_row"
    assert '"sane"' in item["message"]
    outcome = await mw.get(f"/api/documents/{refused}")
    assert (outcome["status"], outcome["is_stored"]) == ("held", False)
    assert outcome["review_items"] == [item["id"]]
    assert refused in [
        entry.get("document_id") for entry in logged(system.services["sink"], "ERROR")
    ]

    await mw.db.execute("ALTER TABLE feed.match DROP CONSTRAINT sane")
    await mw.call("POST", f"/api/review/{item['id']}/accept")
    await reaches(mw, provider, [77, 2])
    assert (await mw.outcome(refused))["status"] == "applied"


async def test_a_permanent_sql_error_is_no_outage_to_the_api(mw, system):
    await mw.db.execute("ALTER TABLE matchwire.job RENAME TO lost")
    try:
        assert (await mw.api.get("/api/jobs")).status_code == 500

        async def job_runner_reports():
            errors = logged(system.services["rules-api"], "ERROR")
            return [e for e in errors if "advance_jobs has stopped" in e["message"]]

        assert "UndefinedTableError" in (await eventually(job_runner_reports))[0]["exception"]
        assert (await mw.push(await mw.provider(RULES), game()))["status"] == "applied"
    finally:
        await mw.db.execute("ALTER TABLE matchwire.lost RENAME TO job")


async def test_one_command_rebuilds_the_feed_tables_from_the_change_log(mw):
    provider = await mw.provider(match_day.rules(1, has_clock=False))
    documents = list(itertools.islice(match_day.snapshots(8), 60))
    await mw.outcome([await mw.send(provider, document) for document in documents[:-1]][-1])
    expected = await tables(mw, provider)
    await mw.db.execute("UPDATE feed.match SET home_score = 40; DROP TABLE feed.match_events")
    await mw.db.execute(
        "INSERT INTO feed.match (provider, match_id, _version) VALUES ($1, 'x', '9')", provider
    )

    done = await mw.cli("rebuild-tables")
    assert done.code == 0, done.err
    assert await tables(mw, provider) == expected
    await mw.push(provider, documents[-1] | {"id": "later"})
    assert "later" in [row["match_id"] for row in await mw.rows("feed.match", provider)]


@pytest.mark.chaos
async def test_added_partitions_serve_new_feeds_and_move_no_old_one(mw):
    old = await mw.provider(RULES)
    await mw.push(old, game(home_goals=1))
    assert (await mw.cli("partitions", "match", 2)).code == 0
    new = await mw.provider(RULES)
    for provider, partition in ((old, 0), (new, 1)):
        await mw.push(provider, game(home_goals=2))
        assert (await mw.get(f"/api/feeds/{provider}/match"))["partitions"] == [partition]
    assert [await scores(mw, p, "history") for p in (old, new)] == [[1, 2], [2]]


@pytest.mark.chaos
async def test_a_restored_backup_catches_up_though_it_lacks_the_latest_rules(mw, system, tmp_path):
    url, dump = system.env["MATCHWIRE_DATABASE_URL"], tmp_path / "backup"

    def run(program, *arguments):
        subprocess.run([postgres_programs() / program, f"--dbname={url}", *arguments], check=True)

    provider = await mw.provider(RULES)
    await mw.push(provider, game(home_goals=1))
    run("pg_dump", "--format=custom", f"--file={dump}")
    await mw.publish(provider, RULES.replace("venue_name: ground", "venue_name: town"))
    await mw.push(provider, game(home_goals=2))

    stopped = [system.services[name] for name in ("rules-api", "sink")]
    await asyncio.gather(*(service.drain() for service in stopped))
    run("pg_restore", "--clean", "--single-transaction", dump)
    await up(*stopped)
    await mw.db.expire_connections()

    async def uses_the_restored_rules():
        """The transform keeps its cached ones until it has reached rules-api again."""
        key = {"Authorization": f"Bearer {KEYS['MATCHWIRE_SERVICE_KEY']}"}
        answer = await mw.api.get(f"{system.services['transform'].url}/metrics", headers=key)
        line = f'matchwire_rules_version{{feed_type="match",provider="{provider}"}} 1.0'
        return line in answer.raise_for_status().text.splitlines()

    await eventually(uses_the_restored_rules, "the restored rules")
    await mw.push(provider, game(home_goals=3))

    history = await mw.rows("history.match", provider, "valid_from")
    assert [(row["home_score"], row["venue_name"]) for row in history] == [
        (1, "Quay Park"),
        (2, "Alder"),
        (3, "Quay Park"),
    ]


async def test_sigterm_ends_each_service_cleanly(system):
    """It leaves nothing running, so it comes last."""
    codes = await asyncio.gather(*(service.drain() for service in system.services.values()))
    assert codes == [0] * 6
