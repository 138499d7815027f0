"""The API under generated requests, a long queue and a stalled client: on a system of its own."""

import asyncio
import json
import re
import subprocess
import sys
from contextlib import aclosing
from pathlib import Path

import psutil
import pytest
from aiokafka import AIOKafkaProducer

from matchwire.postgres import database
from matchwire.service.settings import Settings
from matchwire_api.common.paging import Window
from matchwire_api.review import queue
from tests.events import events
from tests.made_up import RULES, game
from tests.system import eventually, running_system, without_settings

pytestmark = pytest.mark.chaos

# Under these paths calls to other hosts are defined and run, so they are only read.
CALLS_OUT = re.compile(r"plan|source(?!-history)|pull|webhook")

# Without real names, few requests would get past a 404.
FUZZING = """
seed = 20250816
suppress-health-check = ["all"]
max-redirects = 0
max-stream-events = 1
warnings = false
request-timeout = 90
headers = {Authorization = "Bearer ${KEY}"}

[phases]
stateful.enabled = false
coverage.unexpected-methods = []
# Names from answers would lead it to the packs, which take seconds to publish again.
coverage.extra-data-sources.responses = false
fuzzing.extra-data-sources.responses = false

[generation]
max-examples = 6
no-shrink = true
database = "none"
with-security-parameters = false

[checks]
enabled = false
not_a_server_error.enabled = true
status_code_conformance.enabled = true
content_type_conformance.enabled = true
response_headers_conformance.enabled = true
response_schema_conformance.enabled = true

[dictionaries]
providers.values = ["acme"]
feed_types.values = ["game"]
small.values = [1, 2]
fields.values = ["home_score", "events.type"]
documents.values = ["DOCUMENT"]

[parameters]
"path.provider" = {dictionary = "providers", probability = 0.9}
"path.feed_type" = {dictionary = "feed_types", probability = 0.9}
"path.document_id" = {dictionary = "documents", probability = 0.7}
"path.item_id" = {dictionary = "small", probability = 0.7}
"path.job_id" = {dictionary = "small", probability = 0.7}
"path.version" = {dictionary = "small", probability = 0.7}
"query.field" = {dictionary = "fields", probability = 0.7}

[[operations]]
include-path-regex = "^/api/data/.*/(document|timeline|lineage)"
parameters = {key = "1"}
"""


@pytest.fixture(scope="module")
def system(kafka, postgres, tmp_path_factory):
    with running_system(kafka, postgres, tmp_path_factory.mktemp("own")) as stack:
        yield stack


def parts_reached(part, document, seen):
    """All that an operation's description holds or refers to."""
    if isinstance(part, dict) and isinstance(target := part.get("$ref"), str):
        if target not in seen:
            schema = document["components"]["schemas"][target.rpartition("/")[2]]
            yield from parts_reached(schema, document, seen | {target})
    elif isinstance(part, dict | list):
        yield part
        for inner in part.values() if isinstance(part, dict) else part:
            yield from parts_reached(inner, document, seen)


def harmless(document):
    paths = {
        path: {"get": item["get"]} if CALLS_OUT.search(path) else item
        for path, item in document["paths"].items()
        if "get" in item or not CALLS_OUT.search(path)
    }
    for path, item in paths.items():
        inputs = [[each.get("parameters"), each.get("requestBody")] for each in item.values()]
        for part in (p for p in parts_reached(inputs, document, set()) if isinstance(p, dict)):
            names = " ".join([str(part.get("name")), *part.get("properties", ())])
            assert not re.search("url|host|address", names), f"{path} may call out; see CALLS_OUT"
    return document | {"paths": paths}


async def test_schemathesis_finds_no_failure_and_no_mismatch(mw, tmp_path):
    await mw.call("POST", "/api/providers", name="acme")
    match = (await mw.get("/api/feed-types/match"))["definition"]
    copy = {part: match[part] for part in ("key", "fields", "collections")}
    await mw.call("POST", "/api/feed-types", definition=copy | {"name": "game"})
    await mw.publish("acme", RULES, "game")
    await mw.send("acme", game(1, [(1, "G", 5), (2, "PG", 9)], crowd="4k"), "game")
    held = await mw.push("acme", game(1, [(1, "G", 5)], home_goals=1), "game")
    await mw.finish((await mw.call("POST", "/api/feeds/acme/game/rerun"))["id"])
    (tmp_path / "schemathesis.toml").write_text(FUZZING.replace("DOCUMENT", held["document_id"]))

    for client in (mw.api, mw.ingest):
        document = harmless((await client.get("/openapi.json")).json())
        (tmp_path / "openapi.json").write_text(json.dumps(document))
        report = tmp_path / f"report-{client.base_url.port}.txt"
        program = Path(sys.executable).with_name("schemathesis")
        run = await asyncio.to_thread(
            subprocess.run,
            [program, "run", "openapi.json", "--url", str(client.base_url), "--no-color"],
            cwd=tmp_path,
            env=without_settings() | {"KEY": mw.stack.env["MATCHWIRE_API_KEY"], "NO_PROXY": "*"},
            stdout=report.open("w"),
        )
        assert run.returncode == 0, report.read_text()
        assert f"Tested: {sum(map(len, document['paths'].values()))}\n" in report.read_text()
    assert (await mw.get("/api/plans"), await mw.get("/api/sources")) == ([], [])


class Explaining:
    """A connection that notes how many of the database's pages each query touches."""

    def __init__(self, connection):
        self.connection, self.pages = connection, []

    def __getattr__(self, method):
        async def explained(query, *arguments):
            explain = f"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) {query}"
            [run] = await self.connection.fetchval(explain, *arguments)
            self.pages.append(run["Plan"]["Shared Hit Blocks"] + run["Plan"]["Shared Read Blocks"])
            return await getattr(self.connection, method)(query, *arguments)

        return explained


async def test_a_page_of_100_000_review_items_reads_little_of_them(mw):
    provider = await mw.provider(RULES)
    await mw.push(provider, game(1, [(1, "PG", 1)]))
    [item] = await mw.review(provider)
    await mw.db.execute(
        """INSERT INTO matchwire.review_item (
            provider, feed_type, signature, cause, message, problem, rules_version)
        SELECT provider, feed_type, number, CASE WHEN number < 4 THEN 'rare' ELSE cause END,
            message, problem, rules_version
        FROM matchwire.review_item, generate_series(1, 99999) number WHERE id = $1""",
        item["id"],
    )

    async def is_vacuumed():
        """VACUUM passes over rows that a transaction still open elsewhere cannot see yet."""
        await mw.db.execute("VACUUM ANALYZE matchwire.review_item")
        return await mw.db.fetchval(
            """SELECT relallvisible > 0.99 * relpages FROM pg_class
            WHERE oid = 'matchwire.review_item'::regclass"""
        )

    await eventually(is_vacuumed, "a vacuumed table")
    size = await mw.db.fetchval("SELECT pg_relation_size('matchwire.review_item') / 8192")

    first = await mw.get(f"/api/review?provider={provider}")
    second = await mw.get(f"/api/review?provider={provider}&before={first['next']}")
    assert (first["total"], len(first["items"])) == (100_000, 100)
    assert second["items"][0]["id"] == first["items"][-1]["id"] - 1

    async with database.pool(Settings(database_url=mw.stack.env["MATCHWIRE_DATABASE_URL"])) as pool:
        for window, wanted in (
            (Window(), {}),
            (Window(before=item["id"] + 500), {"provider": provider}),
            (Window(), {"provider": "nobody"}),
            (Window(), {"cause": "rare"}),
            (Window(), {"status": "accepted"}),
            (Window(), {"standing": True}),
        ):
            await queue.listed(explaining := Explaining(pool), window, **wanted)
            assert sum(explaining.pages) < size / 5, (wanted, explaining.pages)


async def test_a_stalled_stream_fills_no_memory_and_a_shutdown_ends_streams_cleanly(mw):
    """The backlog lies on the golden topic, which no service of this system reads."""
    topic, service = f"{mw.prefix}.golden.match", mw.stack.services["rules-api"]
    key = b'{"provider": "golden", "table": "match"}'
    async with AIOKafkaProducer(bootstrap_servers=mw.kafka, max_batch_size=2**19) as producer:
        for number in range(4000):
            value = json.dumps([number, "x" * 25_000]).encode()
            await producer.send(topic, value, key, headers=[("ce_sequence", b"1")])

    before = psutil.Process(pid := service.pid).memory_info().rss
    async with aclosing(events(mw.api, golden=True, from_start=True)) as stalled:
        await anext(stalled)
        reading = events(mw.api, golden=True, from_start=True)
        while not (await anext(reading))["data"].startswith("[3999,"):
            pass
        assert psutil.Process(pid).memory_info().rss - before < 50e6, "half of the backlog"
        assert [json.loads((await anext(stalled))["data"])[0] for _ in range(500)] == [*range(500)]

    service.ask_to_stop()
    # A stream that the server had to cut would raise here.
    assert {event["event"] async for event in reading} <= {"position"}

    async def has_ended():
        return service.pid != pid

    await eventually(has_ended, "the end of rules-api")
