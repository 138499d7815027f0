"""Matchwire's real services on the tests' real servers, and a user's view of them."""

import asyncio
import json
import os
import secrets
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, contextmanager
from decimal import Decimal
from types import SimpleNamespace
from urllib.parse import urlsplit

import asyncpg
import httpx
import pytest
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition

from matchwire.packs import pack
from matchwire_cli.local.stack import Stack

PIPELINE = ("rules-api", "ingest", "transform", "sink")
PATIENCE_SECONDS = 90
RUNNING_SYSTEM = pytest.StashKey()


def unique(stem):
    """Without digits: in a team's name, a number would count as a founding year."""
    return stem + "".join(secrets.choice("bcdfghjkmnpqrstvwxz") for _ in range(7))


async def eventually(look, what="the expected state"):
    """The first true result of an async function."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (seen := await look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        await asyncio.sleep(0.05)
    return seen


def new_database(postgres):
    async def create():
        connection = await asyncpg.connect(postgres)
        await connection.execute(f"CREATE DATABASE {name}")
        await connection.close()

    name = unique("test_")
    with ThreadPoolExecutor() as thread:  # The caller may be inside an event loop.
        thread.submit(asyncio.run, create()).result()
    return urlsplit(postgres)._replace(path=f"/{name}").geturl()


def without_settings():
    return {name: text for name, text in os.environ.items() if not name.startswith("MATCHWIRE_")}


@contextmanager
def running_system(
    kafka, postgres, directory, services=PIPELINE, python=sys.executable, **settings
):
    """A stack with a database and a topic prefix of its own. Starting one takes ten seconds."""
    own = {
        "kafka": kafka,
        "database_url": new_database(postgres),
        "prefix": unique("mw"),
        "session_timeout_seconds": 6,
    }
    environ = without_settings() | {
        f"MATCHWIRE_{name.upper()}": str(value) for name, value in (own | settings).items()
    }
    command = (str(python), "-m", "matchwire_cli", "run")
    with Stack(directory, environ=environ, services=services, service_command=command) as stack:
        yield stack


@pytest.fixture(scope="session")
def system(kafka, postgres, tmp_path_factory, pytestconfig):
    """Shared by all tests, so each uses providers of its own. It runs no conciliation."""
    with pytestconfig.stash.setdefault(RUNNING_SYSTEM, ExitStack()) as running:
        folder = tmp_path_factory.mktemp("system")
        yield running.enter_context(running_system(kafka, postgres, folder))


@pytest.fixture
async def mw(system):
    async with user_of(system) as user:
        yield user


@asynccontextmanager
async def user_of(stack):
    headers = {"Authorization": f"Bearer {stack.env['MATCHWIRE_API_KEY']}"}
    options = {"headers": headers, "timeout": PATIENCE_SECONDS, "trust_env": False}
    async with (
        httpx.AsyncClient(base_url=stack.env["MATCHWIRE_API_URL"], **options) as api,
        httpx.AsyncClient(base_url=stack.env["MATCHWIRE_INGEST_URL"], **options) as ingest,
        asyncpg.create_pool(stack.env["MATCHWIRE_DATABASE_URL"], min_size=0, max_size=2) as db,
    ):
        yield User(stack, api, ingest, db)


class User:
    """Has the admin key, and uses only what the docs offer: HTTP, Kafka, SQL and the commands."""

    def __init__(self, stack, api, ingest, db):
        self.stack, self.api, self.ingest, self.db = stack, api, ingest, db
        self.kafka = stack.env["MATCHWIRE_KAFKA"]
        self.prefix = stack.env.get("MATCHWIRE_PREFIX", "matchwire")

    async def call(self, method, url, /, **body):
        answer = await self.api.request(method, url, json=body or None)
        assert answer.is_success, f"{method} {url}: {answer.status_code} {answer.text}"
        return answer.json() if answer.content else None

    async def get(self, url):
        return await self.call("GET", url)

    async def provider(self, rules=None, feed_type="match"):
        """A new provider's name. `rules` is a pack's name, or a rule set as a dict or YAML."""
        name = (await self.call("POST", "/api/providers", name=unique("p")))["name"]
        if isinstance(rules, str) and "\n" not in rules:
            rules = pack(rules, feed_type).rule_set.as_written()
        if rules:
            await self.publish(name, rules, feed_type)
        return name

    async def publish(self, provider, rules, feed_type="match", **options):
        feed = await self.call("PUT", url := f"/api/feeds/{provider}/{feed_type}")
        feed = await self.call("PUT", f"{url}/draft", revision=feed["revision"], rule_set=rules)
        return await self.call("POST", f"{url}/publish", revision=feed["revision"], **options)

    async def send(self, provider, document, feed_type="match", **query):
        """Pushes bytes, or anything else as JSON, and returns the document's id."""
        content = document if isinstance(document, bytes) else json.dumps(document).encode()
        url = f"/feeds/{provider}/{feed_type}"
        answer = await self.ingest.post(url, content=content, params=query)
        assert answer.status_code == 202, answer.text
        return answer.json()["document_id"]

    async def outcome(self, document_id):
        """Waits until the document's changes are in PostgreSQL."""

        async def stored():
            answer = (await self.api.get(f"/api/documents/{document_id}")).json()
            return answer.get("is_stored") and answer

        return await eventually(stored, f"the document {document_id}")

    async def push(self, provider, document, feed_type="match", **query):
        return await self.outcome(await self.send(provider, document, feed_type, **query))

    async def produce(self, topic, *documents, **options):
        async with AIOKafkaProducer(bootstrap_servers=self.kafka, max_request_size=2**25) as client:
            for document in documents:
                await client.send_and_wait(topic, document, **options)

    async def finish(self, job_id):
        """Waits for a replay or a re-run, and for the sink."""

        async def finished():
            job = await self.get(f"/api/jobs/{job_id}")
            return job["finished_at"] and job

        async def sink_is_idle():
            return not any(lag["sink"] for lag in (await self.get("/api/status"))["lags"])

        job = await eventually(finished, f"the job {job_id}")
        await eventually(sink_is_idle, "the sink")
        return job

    async def review(self, provider):
        return (await self.get(f"/api/review?provider={provider}"))["items"]

    async def rows(self, table, provider, order="1"):
        query = f"SELECT * FROM {table} WHERE provider = $1 ORDER BY {order}"
        return [dict(row) for row in await self.db.fetch(query, provider)]

    async def records(self, topic):
        """All that a topic holds now, partition by partition."""
        found = []
        async with AIOKafkaConsumer(bootstrap_servers=self.kafka, fetch_max_wait_ms=20) as client:
            numbers = (await client._client.fetch_all_metadata()).partitions_for_topic(topic)
            client.assign(partitions := [TopicPartition(topic, number) for number in numbers])
            await client.seek_to_beginning()
            for at, end in sorted((await client.end_offsets(partitions)).items()):
                while await client.position(at) < end:
                    found += (await client.getmany(at, timeout_ms=500)).get(at, [])
        return found

    async def changes(self, provider, feed_type="match"):
        """The values of the provider's change records."""
        records = await self.records(f"{self.prefix}.normalized.{feed_type}")
        own = (r for r in records if r.value and json.loads(r.key)["provider"] == provider)
        return [json.loads(record.value, parse_float=Decimal) for record in own]

    async def cli(self, *arguments, stdin=None):
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "matchwire_cli", *map(str, arguments)),
            env=without_settings() | self.stack.env,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        out, err = await process.communicate(stdin)
        return SimpleNamespace(code=process.returncode, out=out.decode(), err=err.decode())
