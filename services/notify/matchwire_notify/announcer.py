"""Follows a golden topic, and announces its transactions on Kafka and in the webhooks' queues."""

import logging
from collections.abc import Callable, Iterator

import msgspec
from aiokafka import ConsumerRecord

from matchwire import exact_json
from matchwire.feedtypes.notification_model import NotificationRoles
from matchwire.kafka.topics import Topics
from matchwire.messages.transactions import TransactionGrouper, transaction_of
from matchwire.postgres import database
from matchwire.postgres.topic_reader import TopicReader
from matchwire.service import metrics
from matchwire.service.retry import retry_forever
from matchwire.service.settings import Settings
from matchwire.webhooks import queue
from matchwire_notify.derive import DerivedNotification, MatchTransaction
from matchwire_notify.publisher import PartitionPublisher
from matchwire_notify.sql import NOTIFICATIONS as SQL
from matchwire_notify.subscription import Subscription

log = logging.getLogger(__name__)

_MALFORMED = (msgspec.DecodeError, AttributeError, LookupError, TypeError, ValueError)


class Announcer:
    def __init__(
        self,
        settings: Settings,
        pool: database.Pool,
        feed_type: str,
        roles: Callable[[], NotificationRoles | None],
        on_enqueued: Callable[[], None],
    ) -> None:
        """`roles` gives what the feed type declares now."""
        topic = Topics(settings.prefix).golden(feed_type)
        self.reader = TopicReader(settings, pool, f"notify.{feed_type}", topic)
        self._settings, self._pool, self._feed_type = settings, pool, feed_type
        self._roles, self._on_enqueued = roles, on_enqueued
        self._publishers: dict[int, PartitionPublisher] = {}

    async def run(self) -> None:
        await self.reader.run(self._load)

    async def _load(self, records: list[ConsumerRecord]) -> None:
        # 1. Derive the notifications. After a crash the same records give the same ones.
        notifications = await self._derive(records)
        # 2. Publish those that the topic lacks.
        if notifications:
            await self._publisher(records[0].partition).publish(notifications)
        # 3. Commit the position together with the webhooks' deliveries.
        await retry_forever(lambda: self._commit(records[-1], notifications), "PostgreSQL")
        for each in notifications:
            metrics.NOTIFICATIONS.labels(self._feed_type, each.type).inc()
        if notifications:
            self._on_enqueued()

    async def _derive(self, records: list[ConsumerRecord]) -> list[DerivedNotification]:
        derived = list(self._transactions(records))
        # A match whose end was announced is not history: its readers need its corrections too.
        followed = await self._announced_as_finished(
            [found[0].match_id for is_history, found in derived if is_history]
        )
        notifications = []
        for is_history, found in derived:
            if not is_history or found[0].match_id in followed:
                notifications += found
                followed.update(each.match_id for each in found if each.type == "match.finished")
        return notifications

    def _transactions(
        self, records: list[ConsumerRecord]
    ) -> Iterator[tuple[bool, list[DerivedNotification]]]:
        """For each that has notifications: whether it is history, and those."""
        if not (roles := self._roles()):
            return
        for group in TransactionGrouper[ConsumerRecord]().add(records):
            # Records from before transactions were marked, or left by compaction, are no news.
            end = transaction_of(group[-1].value)
            if not (end and end.last and end.total_order == len(group)):
                continue
            try:
                changes = [exact_json.loads(record.value) for record in group]
                if changes[-1]["root"] is None:
                    continue
                transaction = MatchTransaction(changes, roles)
                if found := transaction.notifications():
                    yield transaction.is_history, found
            except _MALFORMED:
                last = group[-1]
                place = last.offset, last.topic, last.partition
                log.exception("skipping offset %d of %s[%d], which is no golden change", *place)

    async def _announced_as_finished(self, match_ids: list[str]) -> set[str]:
        if not match_ids:
            return set()
        query = SQL["announced_as_finished"]
        rows = await retry_forever(lambda: self._pool.fetch(query, match_ids), "PostgreSQL")
        return {match_id for (match_id,) in rows}

    def _publisher(self, partition: int) -> PartitionPublisher:
        if partition not in self._publishers:
            publisher = PartitionPublisher(self._settings, self._feed_type, partition)
            self._publishers[partition] = publisher
        return self._publishers[partition]

    async def _commit(self, last: ConsumerRecord, notifications: list[DerivedNotification]) -> None:
        async with database.transaction(self._pool) as connection:
            await self.reader.advance(connection, last)
            rows = [(each.id, each.type, each.match_id, each.body) for each in notifications]
            if not (new := await queue.store(connection, rows)):
                return
            subscriptions = [
                Subscription(**r) for r in await connection.fetch(SQL["subscriptions"])
            ]
            pairs = [
                (subscription.id, each.id)
                for each in notifications
                for subscription in subscriptions
                if each.id in new and subscription.wants(each)
            ]
            await queue.enqueue(connection, pairs)
