"""The one way onto the raw topics."""

import asyncio
from typing import Any

from aiokafka import AIOKafkaProducer, TopicPartition

from matchwire.kafka.topics import Topics
from matchwire.messages.envelope import Envelope
from matchwire.messages.raw_records import send_document
from matchwire.service.catalog import CatalogFeed

MAX_META_TEXT = 1000
_MAX_META_ENTRIES = 50
_SECRET_WORDS = (
    "auth",
    "cookie",
    "token",
    "secret",
    "password",
    "signature",
    "apikey",
    "-key",
    "_key",
)


class RawTopics:
    def __init__(self, topics: Topics) -> None:
        self.producer: AIOKafkaProducer | None = None
        self._topics = topics

    async def send(
        self, feed: CatalogFeed, envelope: Envelope, document: bytes, message_key: bytes | None
    ) -> "asyncio.Future[Any]":
        assert self.producer
        at = TopicPartition(self._topics.raw(feed.feed_type), feed.partition_for(message_key))
        return await send_document(self.producer, at, envelope, document)


def without_secrets(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """Headers or query parameters for `$meta`, which is stored and shown in review."""
    kept = [
        (name[:100], value[:MAX_META_TEXT])
        for name, value in pairs
        if name.lower() != "key" and not any(word in name.lower() for word in _SECRET_WORDS)
    ]
    return dict(kept[:_MAX_META_ENTRIES])
