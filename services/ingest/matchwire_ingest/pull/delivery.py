"""Puts what a run has fetched on the raw topic."""

import asyncio
import uuid
from contextlib import suppress
from typing import Any

import httpx
from aiokafka.errors import KafkaError

from matchwire.messages.envelope import Envelope
from matchwire.plans.expressions import TaskError
from matchwire.service import metrics
from matchwire.service.catalog import CatalogFeed, CatalogFollower, feed_name
from matchwire.service.message_limits import too_large
from matchwire_ingest.pull.run import PulledDocument
from matchwire_ingest.raw import MAX_META_TEXT, RawTopics

_DELIVERY_SECONDS = 30


class DocumentPublisher:
    def __init__(self, follower: CatalogFollower, raw: RawTopics) -> None:
        self._follower, self._raw = follower, raw

    async def deliver(self, plan: str, pulled: PulledDocument) -> str:
        if len(pulled.document) > (limit := self._follower.max_document_bytes):
            raise TaskError(too_large(limit))
        feed = await self._feed(feed_name(pulled.provider, pulled.feed_type))
        if len(feed.partitions) > 1 and not pulled.key:
            raise TaskError("this feed is sharded, so deliver needs a key")
        meta: dict[str, Any] = {"plan": plan}
        if pulled.key:
            meta["key"] = pulled.key[:MAX_META_TEXT]
        if pulled.is_partial:
            meta["partial"] = True
        envelope = Envelope(
            provider=feed.provider,
            document_id=str(uuid.uuid4()),
            # When it was asked for, so that a slow answer does not overwrite a newer one.
            arrival=int(pulled.as_of * 10**6),
            rules_version=feed.version,
            meta=meta,
        )
        try:
            async with asyncio.timeout(_DELIVERY_SECONDS):
                key = pulled.key.encode() if pulled.key else None
                await asyncio.shield(await self._raw.send(feed, envelope, pulled.document, key))
        except (KafkaError, TimeoutError):
            raise TaskError("Kafka is unavailable") from None
        metrics.DOCUMENTS_RECEIVED.labels(feed.provider, feed.feed_type, "pull").inc()
        return envelope.document_id

    async def _feed(self, name: str) -> CatalogFeed:
        follower = self._follower
        if not (follower.current and name in follower.current.feeds):
            with suppress(httpx.HTTPError):
                answer = await follower.client.put(f"/api/catalog/feeds/{name}")
                if answer.status_code == httpx.codes.NOT_FOUND:
                    raise TaskError(answer.json()["detail"])
                await follower.refresh()
        if not (follower.current and name in follower.current.feeds):
            raise TaskError(f"the feed {name} does not stream yet")
        return follower.current.feeds[name]
