"""Providers that report the same match day, each through another input."""

import asyncio
import json
import random
import time
from contextlib import suppress

import httpx
from aiokafka.admin import NewTopic

from tests.chaos import match_day


class Provider:
    """Sends in order, and goes on only when a document has been accepted."""

    keeps_order = True
    has_clock = False
    is_sharded = False

    def __init__(self, name, system):
        self.name, self.system = name, system
        self.rng = random.Random(f"{system.seed}/{name}")
        self.played = []
        """The documents in the order in which they were written."""
        self.accepted = {}
        """By the id that ingest gave them."""
        self.produced = self.broken = self.version = 0
        self._position = len(system.match_day.documents)
        """One that is added later starts in mid-match."""
        self._lock = asyncio.Lock()

    @property
    def url(self):
        return f"/api/feeds/{self.name}/match"

    async def open(self):
        await self.system.call_api("POST", "/api/providers", allow=409, name=self.name)
        await self.system.call_api("PUT", self.url, sharded=self.is_sharded)
        await self.publish()

    async def publish(self):
        """Publishes the next version, once, however often an answer is lost."""
        wanted = self.version + 1
        rule_set = match_day.rules(wanted, has_clock=self.has_clock)
        while (feed := await self.system.call_api("GET", self.url))["version"] < wanted:
            draft = {"revision": feed["revision"], "rule_set": rule_set}
            feed = await self.system.call_api("PUT", f"{self.url}/draft", allow=409, **draft)
            if feed and feed["version"] < wanted:
                url = f"{self.url}/publish"
                await self.system.call_api("POST", url, allow=409, revision=feed["revision"])
        self.version = wanted

    async def play(self, count=1):
        async with self._lock:
            for _ in range(count):
                self.played.append(document := self.system.match_day.document(self._position))
                self._position += 1
                await self.send(document)

    async def finish(self):
        """Catches up with the quickest provider. Call when no other `play` is under way."""
        await self.play(len(self.system.match_day.documents) - self._position)


class HttpProvider(Provider):
    async def send(self, document):
        query = {"message_key": document["id"]} if self.is_sharded else {}
        while True:
            with suppress(httpx.TransportError):
                url = f"/feeds/{self.name}/match"
                answer = await self.system.ingest.post(url, json=document, params=query)
                if answer.status_code == httpx.codes.ACCEPTED:
                    self.accepted[answer.json()["document_id"]] = document
                    return
                if answer.status_code != 503 or "retry-after" not in answer.headers:
                    self.system.findings.append(f"wrong answer: {answer} {answer.text}")
            await asyncio.sleep(0.3)


class ShardedProvider(HttpProvider):
    is_sharded = True


class KafkaProvider(Provider):
    """Has one partition, and now and then sends a document that is cut short."""

    partitions = 1

    async def open(self):
        self.topic = f"{self.name}.{self.system.prefix}"
        replicas = len(self.system.brokers) or 1
        await self.system.admin.create_topics([NewTopic(self.topic, self.partitions, replicas)])
        await self.system.producer.partitions_for(self.topic)
        await super().open()
        await self.system.call_api("PUT", f"{self.url}/topic", allow=None, topic=self.topic)

    async def send(self, document):
        if self.rng.random() < 0.03:
            self.broken += 1
            await self.produce(json.dumps(document)[:-20])
        await self.produce(json.dumps(document))

    async def produce(self, text, **options):
        self.produced += 1
        partition = self.rng.randrange(self.partitions)
        sent = await self.system.producer.send(
            self.topic, text.encode(), None, partition, **options
        )
        self.system.deliveries.append(sent)


class UnkeyedProvider(KafkaProvider):
    """Spreads documents and their duplicates over partitions. Only the record time orders them."""

    partitions = 3
    keeps_order = False
    _last_ms = 0

    async def send(self, document):
        await asyncio.sleep(0.002)
        self._last_ms = max(self._last_ms + 1, int(time.time() * 1000) - 1)
        for _ in range(1 + (self.rng.random() < 0.15)):
            await self.produce(json.dumps(document), timestamp_ms=self._last_ms)


class ShuffledProvider(KafkaProvider):
    """Sends documents late and twice, in any partition. Only its own clock orders them."""

    partitions = 3
    keeps_order = False
    has_clock = True

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._waiting = []

    async def send(self, document):
        self._waiting += [document] * (1 + (self.rng.random() < 0.15))
        while len(self._waiting) > 8:
            await self._send_any()

    async def finish(self):
        await super().finish()
        while self._waiting:
            await self._send_any()

    async def _send_any(self):
        await self.produce(json.dumps(self._waiting.pop(self.rng.randrange(len(self._waiting)))))


PROVIDERS = {
    "pushing": HttpProvider,
    "sharded": ShardedProvider,
    "producing": KafkaProvider,
    "unkeyed": UnkeyedProvider,
    "shuffled": ShuffledProvider,
}
