"""Puts the sink together: one consumer for each feed type, so that odds never delay a goal."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import NoReturn

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, TopicPartition
from aiokafka.errors import KafkaError

from matchwire import database, kafka
from matchwire.keys import configured_key_guard
from matchwire.service import keep_tasks, run_service
from matchwire.settings import Settings
from matchwire.topics import Topics
from matchwire.waiting import until_it_works
from matchwire.web import service_app
from matchwire_sink.loader import SQL, Loader

log = logging.getLogger(__name__)

_BATCH = 5000
_COMMIT_SECONDS = 2


class _Resume(ConsumerRebalanceListener):  # type: ignore[misc]
    """Starts each partition where the database stands, so a restored backup catches up."""

    def __init__(self, consumer: AIOKafkaConsumer, loader: Loader) -> None:
        self._consumer, self._loader = consumer, loader
        self.has_joined = False

    async def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        pass

    async def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        self._consumer.pause(*assigned)
        positions = await self._loader.positions()
        for partition in assigned:
            self._consumer.seek(partition, positions.get(partition.partition, 0))
        self._consumer.resume(*assigned)
        self.has_joined = True


class Sink:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._listeners: dict[str, _Resume] = {}
        self._pool: database.Pool

    def is_ready(self) -> bool:
        return bool(self._listeners) and all(each.has_joined for each in self._listeners.values())

    async def work(self) -> None:
        async with database.pool(self._settings) as self._pool:
            await keep_tasks(self._feed_types_beyond, self._tail)

    async def _feed_types_beyond(self, known: set[str]) -> set[str]:
        await asyncio.sleep(0.5 if known else 0.1)
        names = await until_it_works(
            lambda: self._pool.fetchval(SQL["streaming_feed_types"]), "PostgreSQL"
        )
        return set(names or ()) - known

    async def _tail(self, feed_type: str) -> None:
        topics, loader = Topics(self._settings.prefix), Loader(self._pool, feed_type)
        async with kafka.consumer(self._settings, topics.group("sink", feed_type)) as consumer:
            self._listeners[feed_type] = _Resume(consumer, loader)
            consumer.subscribe([topics.normalized(feed_type)], listener=self._listeners[feed_type])
            loaded: dict[TopicPartition, int] = {}
            committed_at = 0.0
            while True:
                fetched = await until_it_works(
                    lambda: consumer.getmany(timeout_ms=1000, max_records=_BATCH), "Kafka"
                )
                for partition, records in fetched.items():
                    await loader.load(records)
                    loaded[partition] = records[-1].offset + 1
                if loaded and time.monotonic() > committed_at + _COMMIT_SECONDS:
                    # Only for tools that watch a group's lag.
                    with suppress(KafkaError):
                        await consumer.commit(loaded)
                    loaded, committed_at = {}, time.monotonic()


def main(settings: Settings) -> NoReturn:
    sink = Sink(settings)
    app = service_app("Matchwire sink", sink.is_ready, configured_key_guard(settings))
    run_service(app, sink.work, settings, default_port=8003)
