"""The record on a raw topic that announces a feed's newly published rules.

Publishing answers only once Kafka has it. Every later document therefore lies behind it, and the
transform knows to wait for those rules, however old its own cache or ingest's is.
"""

import asyncio
from typing import Any

import msgspec
from aiokafka import AIOKafkaProducer, TopicPartition

from matchwire.kafka import clients

_HEADER = "matchwire-publication"


class RulesPublished(msgspec.Struct, frozen=True):
    provider: str
    rules_version: int


async def send_publication(
    producer: AIOKafkaProducer, at: TopicPartition, publication: RulesPublished
) -> "asyncio.Future[Any]":
    """Queues the record. The result is its delivery."""
    headers = [(_HEADER, msgspec.json.encode(publication))]
    return await clients.send_or_exit(
        producer, at.topic, b"", partition=at.partition, headers=headers
    )


def read_publication(record: Any) -> RulesPublished | None:
    """None for any other record."""
    try:
        return msgspec.json.decode(clients.header(record, _HEADER) or b"", type=RulesPublished)
    except msgspec.DecodeError:
        return None
