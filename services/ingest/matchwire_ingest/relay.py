"""The relay from providers' Kafka topics."""

import asyncio
import logging
import time
import uuid
from collections.abc import Iterable
from contextlib import suppress

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaError
from msgspec.structs import astuple

from matchwire.kafka import clients
from matchwire.kafka.topic_ids import topic_ids
from matchwire.kafka.topics import Topics
from matchwire.messages.envelope import Envelope, SourceRecord
from matchwire.service import metrics
from matchwire.service.catalog import CatalogFeed, CatalogFollower
from matchwire.service.settings import Settings
from matchwire_ingest.raw import MAX_META_TEXT, RawTopics, without_secrets

log = logging.getLogger(__name__)

_DOCUMENT_IDS = uuid.UUID("5d1b7c1e-8a4f-4f0b-9d57-6d6174636877")
# With the largest documents, a batch stays in the hundreds of megabytes.
_BATCH = 16
_COMMIT_SECONDS = 0.5
_IDENTIFY_SECONDS = 2


class Relay:
    """Delivers at least once. The transform knows a repeat by its origin, and skips it."""

    def __init__(self, settings: Settings, follower: CatalogFollower, raw: RawTopics) -> None:
        self._settings, self._follower, self._raw = settings, follower, raw
        self._next: dict[TopicPartition, int] = {}
        self._topic_ids: dict[TopicPartition, str] = {}

    async def run(self, feed_type: str) -> None:
        group = Topics(self._settings.prefix).group("ingest", feed_type)
        async with clients.consumer(self._settings, group) as consumer:
            identified_at = 0.0
            while True:
                catalog = await self._follower.when(
                    lambda c: any(f.topic and f.feed_type == feed_type for f in c.feeds.values())
                )
                own = (feed for feed in catalog.feeds.values() if feed.feed_type == feed_type)
                feeds = {feed.topic: feed for feed in own if feed.topic}
                if consumer.subscription() != feeds.keys():
                    consumer.subscribe(list(feeds))
                while self._follower.current is catalog:
                    ends: dict[TopicPartition, int] = {}
                    due = time.monotonic() + _COMMIT_SECONDS
                    while self._follower.current is catalog and time.monotonic() < due:
                        ends |= await self._relay_batch(consumer, feeds)
                    if ends := {at: ends[at] for at in ends.keys() & consumer.assignment()}:
                        # After a rebalance the new owner relays these again.
                        with suppress(KafkaError):
                            await consumer.commit(ends)
                    if time.monotonic() > identified_at + _IDENTIFY_SECONDS:
                        await self._rewind_recreated(consumer, consumer.assignment())
                        identified_at = time.monotonic()

    async def _relay_batch(
        self, consumer: AIOKafkaConsumer, feeds: dict[str, CatalogFeed]
    ) -> dict[TopicPartition, int]:
        """Returns how far each partition has been relayed."""
        try:
            fetched = await consumer.getmany(timeout_ms=250, max_records=_BATCH)
        except KafkaError as error:
            log.warning("cannot read a provider's topic: %r", error)
            await asyncio.sleep(1)
            return {}
        rewound = await self._rewind_recreated(consumer, fetched)
        for at in (fetched.keys() - rewound.keys()) & consumer.assignment():
            consumer.seek(at, fetched[at][0].offset)  # Its origin is unknown, so it comes again.
        fetched = {at: records for at, records in fetched.items() if rewound.get(at) is False}
        for at, records in fetched.items():
            await self._check_start(consumer, at, records[0].offset)
        deliveries = [
            await self._forward(feeds[record.topic], record, self._topic_ids[at])
            for at, records in fetched.items()
            for record in records
            if record.value is not None and record.topic in feeds
        ]
        await asyncio.gather(*deliveries)
        ends: dict[TopicPartition, int] = {at: got[-1].offset + 1 for at, got in fetched.items()}
        self._next |= ends
        return ends

    async def _rewind_recreated(
        self, consumer: AIOKafkaConsumer, partitions: Iterable[TopicPartition]
    ) -> dict[TopicPartition, bool]:
        """For each partition whose topic can be identified, whether it was recreated and rewound.

        A consumer keeps its position when its topic is recreated, and would skip as many records.
        """
        rewound = {}
        for at, topic_id in (await topic_ids(consumer, partitions)).items():
            rewound[at] = self._topic_ids.get(at, topic_id) != topic_id
            self._topic_ids[at] = topic_id
            if rewound[at] and at in consumer.assignment():
                log.warning("%s[%d] was recreated, and is read from its start", *at)
                consumer.seek(at, 0)
        return rewound

    async def _check_start(
        self, consumer: AIOKafkaConsumer, at: TopicPartition, found: int
    ) -> None:
        if self._next.get(at) != found:
            with suppress(KafkaError):
                if (expected := await consumer.committed(at)) is not None:
                    await clients.report_jump(consumer, at, expected, found)

    async def _forward(
        self, feed: CatalogFeed, record: ConsumerRecord, topic_id: str
    ) -> "asyncio.Future[object]":
        origin = SourceRecord(
            record.topic, record.partition, record.offset, record.timestamp, topic_id
        )
        now = time.time_ns() // 1000
        headers = [(n, (v or b"").decode(errors="replace")) for n, v in record.headers or ()]
        envelope = Envelope(
            provider=feed.provider,
            document_id=str(uuid.uuid5(_DOCUMENT_IDS, "/".join(map(str, astuple(origin))))),
            # A record from the future would make all that follows it look late.
            arrival=min(record.timestamp * 1000, now) if record.timestamp > 0 else now,
            origin=origin,
            rules_version=feed.version,
            meta={"headers": without_secrets(headers)},
        )
        if record.key is not None:
            envelope.meta["key"] = record.key.decode(errors="replace")[:MAX_META_TEXT]
        document = record.value
        if len(document) > (limit := self._follower.max_document_bytes):
            document = b""
            envelope.refusal = (
                f"the record at offset {record.offset} of {record.topic}[{record.partition}] has "
                f"{len(record.value):,} bytes; the limit is {limit:,}"
            )
        metrics.DOCUMENTS_RECEIVED.labels(feed.provider, feed.feed_type, "kafka").inc()
        return await self._raw.send(feed, envelope, document, record.key)
