"""A document on the raw topic: its bytes, packed with zstd, under its envelope.

Kafka's own compression would make the broker unpack every document again to check its batch.
"""

import asyncio
from typing import Any

import cramjam
from aiokafka import AIOKafkaProducer, TopicPartition

from matchwire.kafka import clients
from matchwire.messages.envelope import Envelope


async def send_document(
    producer: AIOKafkaProducer, at: TopicPartition, envelope: Envelope, document: bytes
) -> "asyncio.Future[Any]":
    packed = bytes(cramjam.zstd.compress(document, level=3))
    return await clients.send_or_exit(
        producer, at.topic, packed, partition=at.partition, headers=envelope.headers()
    )


def document_in(record: Any) -> bytes:
    """For a record that has an envelope."""
    return bytes(cramjam.zstd.decompress(record.value))
