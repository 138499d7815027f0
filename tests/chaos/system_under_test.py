"""The system under test, with its providers and a consumer that records the change logs."""

import asyncio
import json
import secrets
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from urllib.parse import urlsplit

import asyncpg
import httpx
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaError

from tests.chaos.flaky_endpoint import TIMEOUT_SECONDS, FlakyEndpoint
from tests.chaos.fleet import Fleet, until
from tests.chaos.match_day import MatchDay
from tests.chaos.proxy import Proxy
from tests.system import new_database, unique, without_settings
from tests.webhook_receiver import receiver

SESSION_SECONDS = 5
_PAUSE_SECONDS = 1
_GOLDEN_BACKLOG = "SELECT FROM matchwire.golden_queue UNION SELECT FROM matchwire.golden_outbox"
_WEBHOOK_BACKLOG = "SELECT FROM matchwire.webhook_delivery WHERE status = 'pending' LIMIT 1"


class SystemUnderTest:
    def __init__(self, seed, kafka, postgres, fleet, brokers, postgres_server):
        self.seed, self.match_day = seed, MatchDay(seed)
        self.kafka, self.brokers, self.fleet = kafka, brokers, fleet
        self.postgres_url, self.postgres_server = postgres, postgres_server
        self.database_url, self.prefix = new_database(postgres), unique("mw")
        self.providers, self.deliveries = [], []
        self.findings = []
        """Findings from during the run, which goes on."""
        self.recorded = defaultdict(list)
        """By topic: every record, as a consumer saw it before any compaction."""
        self.playing = asyncio.Event()
        self._tasks = asyncio.TaskGroup()
        self._background, self._senders, self._is_over = [], [], False

    def topic(self, kind):
        return f"{self.prefix}.{kind}.match"

    async def start(self, stack, replicas):
        fleet, key = self.fleet, secrets.token_urlsafe()
        address = urlsplit(self.database_url)
        stack.callback(fleet.end)
        for service, count in replicas.items():
            for _ in range(count):
                fleet.add(service)
        enter = stack.enter_async_context
        self.network = await enter(Proxy(lambda: [address.port]))
        api = await enter(Proxy(lambda: fleet.ports("rules-api")))
        ingest = await enter(Proxy(lambda: fleet.ports("ingest")))
        self.endpoint = FlakyEndpoint(self.seed)
        self.receiver = await enter(receiver(self.endpoint.answer))
        settings = {
            "kafka": self.kafka,
            "database_url": self.database_url.replace(
                f":{address.port}/", f":{self.network.port}/"
            ),
            "api_url": f"http://127.0.0.1:{api.port}",
            "ingest_url": f"http://127.0.0.1:{ingest.port}",
            "api_key": key,
            "service_key": secrets.token_urlsafe(),
            "prefix": self.prefix,
            "partitions": 2,
            "session_timeout_seconds": SESSION_SECONDS,
            "webhook_networks": "127.0.0.0/8",
            "webhook_timeout_seconds": TIMEOUT_SECONDS,
            "webhook_max_retry_seconds": 0.2,
        }
        fleet.settings |= without_settings()
        fleet.settings |= {f"MATCHWIRE_{name.upper()}": str(v) for name, v in settings.items()}
        options = {"headers": {"Authorization": f"Bearer {key}"}, "trust_env": False}
        self.api = await enter(
            httpx.AsyncClient(base_url=settings["api_url"], timeout=30, **options)
        )
        # A provider that gave up on a frozen ingest could not know the order of its documents.
        self.ingest = await enter(
            httpx.AsyncClient(base_url=settings["ingest_url"], timeout=None, **options)
        )
        servers = {"bootstrap_servers": self.kafka, "metadata_max_age_ms": 3000}
        self.admin = AIOKafkaAdminClient(**servers)
        await self.admin.start()
        stack.push_async_callback(self.admin.close)
        self.producer = await enter(
            AIOKafkaProducer(enable_idempotence=True, request_timeout_ms=200_000, **servers)
        )
        self.recorder = await enter(AIOKafkaConsumer(auto_offset_reset="earliest", **servers))
        await enter(self._tasks)
        stack.callback(lambda: [task.cancel() for task in self._background + self._senders])
        self.run_in_background(fleet.supervise())
        for replica in fleet.all():
            await replica.bring_up()
        for replica in fleet.all():
            await replica.ready()
        webhook = await self.call_api("POST", "/api/webhooks", url=self.receiver.url)
        self.receiver.secret = webhook["secret"]
        self.recorder.subscribe(list(map(self.topic, ("normalized", "golden", "notifications"))))
        self.run_in_background(self._record())
        self.playing.set()

    def run_in_background(self, coroutine):
        """Until the system stops. If it raises, the test fails."""
        self._background.append(task := self._tasks.create_task(coroutine))
        return task

    def start_sending(self, coroutine):
        """`finish` waits for it."""
        self._senders.append(self._tasks.create_task(coroutine))

    async def call_api(self, method, url, /, allow=(), **body):
        """Calls rules-api until it answers. None for the refusal that `allow` names."""

        async def answered():
            with suppress(httpx.TransportError):
                answer = await self.api.request(method, url, json=body or None)
                if answer.is_server_error and answer.status_code != 503:
                    self.findings.append(f"wrong answer: {method} {url}: {answer}")
                return not answer.is_server_error and answer

        answer = await until(answered, f"{method} {url}")
        if answer.status_code == allow:
            return None
        assert answer.is_success, f"{method} {url}: {answer.status_code} {answer.text}"
        return answer.json()

    async def query(self, statement, *arguments, url=None):
        """Goes past the proxy, and waits for a server that is restarting."""

        async def answered():
            with suppress(
                OSError, asyncpg.OperatorInterventionError, asyncpg.PostgresConnectionError
            ):
                connection = await asyncpg.connect(url or self.database_url)
                try:
                    return [await connection.fetch(statement, *arguments)]
                finally:
                    connection.terminate()

        return (await until(answered, "PostgreSQL"))[0]

    async def add_provider(self, provider):
        await provider.open()
        self.providers.append(provider)
        self.start_sending(self._play(provider))

    async def _play(self, provider):
        while await self.playing.wait() and not self._is_over:
            await provider.play()
            await asyncio.sleep(_PAUSE_SECONDS)

    async def _record(self):
        seen = {}
        while True:
            with suppress(KafkaError):
                for at, records in (await self.recorder.getmany(timeout_ms=500)).items():
                    # Added partitions make a consumer without a group start over.
                    fresh = [record for record in records if record.offset > seen.get(at, -1)]
                    seen[at] = max(seen.get(at, -1), records[-1].offset)
                    self.recorded[at.topic] += fresh

    async def finish(self):
        """Ends the match day at the same document for all providers."""
        self._is_over = True
        self.playing.set()
        await asyncio.gather(*self._senders)
        await asyncio.gather(*(provider.finish() for provider in self.providers))
        await self.caught_up()

    async def ends(self, topic):
        [described] = await self.admin.describe_topics([topic])
        places = [TopicPartition(topic, each["partition"]) for each in described["partitions"]]
        return await self.recorder.end_offsets(places)

    async def caught_up(self):
        """Waits until all that has been sent has gone through every stage."""
        for provider in self.providers:
            await provider.play(0)
        await asyncio.gather(*self.deliveries)
        self.deliveries.clear()
        await until(self._has_caught_up, "the pipeline to catch up", pause=0.5)

    async def _has_caught_up(self):
        with suppress(KafkaError):
            for provider in self.providers:
                if provider.produced and not await self._has_read("ingest", provider.topic):
                    return False
            return (
                await self._has_read("transform", self.topic("raw"))
                and await self._has_stored("journal", f"{self.prefix}.outcomes")
                and await self._has_stored("sink.match", self.topic("normalized"))
                and await self._has_recorded(self.topic("normalized"))
                and await self._has_stored("conciliate.match", self.topic("normalized"))
                and not await self.query(_GOLDEN_BACKLOG)
                and await self._has_recorded(self.topic("golden"))
                and await self._has_stored("notify.match", self.topic("golden"))
                and await self._has_recorded(self.topic("notifications"))
                and not await self.query(_WEBHOOK_BACKLOG)
            )

    async def _has_read(self, service, topic):
        ends = await self.ends(topic)
        read = await self.admin.list_consumer_group_offsets(f"{self.prefix}.{service}.match")
        return all(end <= (read[at].offset if at in read else 0) for at, end in ends.items())

    async def _has_stored(self, reader, topic):
        ends = await self.ends(topic)
        query = "SELECT partition, next_offset FROM matchwire.position WHERE reader = $1"
        stored = dict(map(tuple, await self.query(query, reader)))
        return all(end <= stored.get(at.partition, 0) for at, end in ends.items())

    async def _has_recorded(self, topic):
        return all(
            [
                end <= await self.recorder.position(at)
                for at, end in (await self.ends(topic)).items()
            ]
        )

    def changes(self, kind):
        return [json.loads(record.value) for record in self.recorded[self.topic(kind)]]


@asynccontextmanager
async def system_under_test(
    seed, kafka, postgres, directory, replicas, *, brokers=(), server=None, without=None
):
    """`brokers` and `server` are Kafka's and PostgreSQL's processes, where faults may hit them."""
    system = SystemUnderTest(seed, kafka, postgres, Fleet(directory, without), brokers, server)
    async with AsyncExitStack() as stack:
        await system.start(stack, replicas)
        yield system
