"""Tells a feed that its heartbeat is overdue, by a record on the raw topic.

The record takes its place among the documents, so a restart or a backlog gives the same result.
"""

import time
import uuid
from collections.abc import Iterable

from aiokafka import TopicPartition

from matchwire.engine.interruptions import HEARTBEAT_CHECK
from matchwire.kafka import clients
from matchwire.messages.envelope import Envelope
from matchwire.messages.raw_records import send_document
from matchwire.service.settings import Settings


def overdue(deadlines: dict[str, int]) -> list[str]:
    """Takes out the providers whose deadline has passed. Applying a document sets the next."""
    now = time.time_ns() // 1000
    providers = [provider for provider, deadline in deadlines.items() if deadline < now]
    for provider in providers:
        del deadlines[provider]
    return providers


async def send_checks(settings: Settings, raw: TopicPartition, providers: Iterable[str]) -> None:
    async with clients.producer(settings) as producer:
        for provider in providers:
            envelope = Envelope(
                provider=provider,
                document_id=str(uuid.uuid4()),
                arrival=time.time_ns() // 1000,
                meta={HEARTBEAT_CHECK: True},
            )
            await (await send_document(producer, raw, envelope, b""))
