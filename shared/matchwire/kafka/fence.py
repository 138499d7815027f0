"""Makes the brokers refuse whatever a partition's former owner still tries to write.

Each partition has a transactional id. Claiming it gives the same producer id with a higher epoch,
and an empty transaction leaves a marker with that epoch wherever the owner writes. From then on
the broker rejects a lower epoch there. The records themselves travel outside any transaction:
they cost no more than before, and no consumer has to read committed.
"""

import asyncio
import secrets
from collections.abc import Sequence
from typing import Any

from aiokafka import AIOKafkaProducer, TopicPartition
from aiokafka.client import CoordinationType
from aiokafka.errors import (
    ConcurrentTransactions,
    CoordinatorLoadInProgressError,
    CoordinatorNotAvailableError,
    InvalidProducerEpoch,
    KafkaError,
    NotCoordinatorError,
    OperationNotAttempted,
    ProducerFenced,
    UnknownTopicOrPartitionError,
    for_code,
)
from aiokafka.producer.transaction_manager import PidAndEpoch
from aiokafka.protocol.transaction import (
    AddPartitionsToTxnRequest,
    EndTxnRequest,
    InitProducerIdRequest,
)

from matchwire.kafka import clients
from matchwire.kafka.topic_admin import KafkaSetupError
from matchwire.kafka.topics import Topics
from matchwire.service.retry import retry_forever
from matchwire.service.settings import Settings

# By default a broker forgets a producer that has been silent in a partition for a day.
RENEWAL_SECONDS = 3600

_TRANSACTION_MS = 60_000
_NOT_YET = (
    ConcurrentTransactions,
    CoordinatorLoadInProgressError,
    CoordinatorNotAvailableError,
    NotCoordinatorError,
    OperationNotAttempted,
    UnknownTopicOrPartitionError,
)


class FencedError(Exception):
    """Kafka has refused the claim for good, as it does once another worker has made a later one."""


class Fence:
    def __init__(
        self, producer: AIOKafkaProducer, name: str, places: Sequence[TopicPartition]
    ) -> None:
        """`producer` has sent nothing yet. `places` are those that it will write to."""
        self._producer, self._name, self._places = producer, name, places
        self._claim: PidAndEpoch

    async def claim(self) -> None:
        """Once it returns, the places hold all that former owners will ever have written."""
        answer = await self._ask(InitProducerIdRequest(self._name, _TRANSACTION_MS))
        self._claim = PidAndEpoch(answer.producer_id, answer.producer_epoch)
        self._producer._txn_manager._pid_and_epoch = self._claim
        if self._claim.epoch:
            await self.renew()
            # Markers are written after the answer, but before the next transaction can begin.
            await self._mark(self._places[:1])

    async def renew(self) -> None:
        await self._mark(self._places)

    async def _mark(self, places: Sequence[TopicPartition]) -> None:
        topics = [(place.topic, [place.partition]) for place in places]
        await self._ask(AddPartitionsToTxnRequest(self._name, *self._claim, topics))
        await self._ask(EndTxnRequest(self._name, *self._claim, True))

    async def _ask(self, request: Any) -> Any:
        client = self._producer.client

        async def attempt() -> Any:
            while True:
                try:
                    node = await client.coordinator_lookup(CoordinationType.TRANSACTION, self._name)
                    answer = await client.send(node, request)
                    _check(answer)
                except KafkaError as error:
                    if isinstance(error, _NOT_YET):
                        await asyncio.sleep(0.05)
                        continue
                    if not error.retriable:
                        raise FencedError(f"{self._name}: {error}") from error
                    await client.force_metadata_update()
                    raise
                return answer

        return await retry_forever(attempt, "Kafka")


def _check(answer: Any) -> None:
    if hasattr(answer, "errors"):
        codes = {code for _, partitions in answer.errors for _, code in partitions}
    else:
        codes = {answer.error_code}
    # The one partition that is at fault makes the others "not attempted".
    for code in sorted(codes - {0}, key=lambda code: code == OperationNotAttempted.errno):
        raise for_code(code)()


async def prove_fencing(settings: Settings) -> None:
    """Raises KafkaSetupError unless this broker refuses a producer whose claim was overtaken."""
    topics = Topics(settings.prefix)
    name, at = topics.group("fence-check", secrets.token_hex(4)), TopicPartition(topics.outcomes, 0)
    async with clients.producer(settings) as former, clients.producer(settings) as later:
        try:
            for producer in (former, later):
                await Fence(producer, name, [at]).claim()
        except FencedError as error:
            raise KafkaSetupError(f"transactions are not available: {error}") from None
        try:
            await (await clients.send(former, at.topic, b"fence check", partition=at.partition))
        except (InvalidProducerEpoch, ProducerFenced):
            return
    raise KafkaSetupError(
        "this broker takes records from a stale producer epoch, so a frozen transform could "
        "overwrite newer data; use Apache Kafka"
    )
