"""The service: a change consumer for each feed type, one backlog worker and the outbox relay."""

import asyncio
from typing import NoReturn

from matchwire.kafka.topics import Topics
from matchwire.postgres import database
from matchwire.postgres.topic_reader import TopicReader
from matchwire.service.keys import configured_key_guard
from matchwire.service.retry import isolate_sql_errors, retry_forever
from matchwire.service.runner import exit_on_error, run_for_each_new_name, run_service
from matchwire.service.settings import Settings
from matchwire.service.web import service_app
from matchwire_conciliate import outbox
from matchwire_conciliate.change_consumer import ChangeConsumer
from matchwire_conciliate.relay import OutboxRelay, make_topics
from matchwire_conciliate.worker import BacklogWorker


class Conciliate:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._readers: list[TopicReader] = []
        self._pool: database.Pool
        self._worker: BacklogWorker

    def is_ready(self) -> bool:
        return bool(self._readers) and all(
            topic_reader.has_joined for topic_reader in self._readers
        )

    async def work(self) -> None:
        async with database.pool(self._settings) as self._pool:
            await database.wait_for_migrations(self._pool)
            self._worker = BacklogWorker(self._pool)
            relay = OutboxRelay(self._settings, self._pool, self._worker.has_written)
            await asyncio.gather(
                exit_on_error(isolate_sql_errors(self._worker.run, "conciliate")),
                exit_on_error(relay.run()),
                run_for_each_new_name(self._new_feed_types, self._follow),
            )

    async def _new_feed_types(self, known: set[str]) -> set[str]:
        """Returns those whose golden tables exist by now, after creating their topics."""
        await asyncio.sleep(0.5 if known else 0.1)
        rows = await retry_forever(lambda: self._pool.fetch(outbox.SQL["partitions"]), "PostgreSQL")
        if new := {name: count for name, count in rows if name not in known}:
            await retry_forever(lambda: make_topics(self._settings, new), "Kafka")
        return set(new)

    async def _follow(self, feed_type: str) -> None:
        topic, reader = (
            Topics(self._settings.prefix).normalized(feed_type),
            f"conciliate.{feed_type}",
        )
        self._readers.append(topic_reader := TopicReader(self._settings, self._pool, reader, topic))
        await topic_reader.run(
            ChangeConsumer(self._pool, topic_reader, feed_type, self._worker.has_work).load
        )


def main(settings: Settings) -> NoReturn:
    service = Conciliate(settings)
    app = service_app("Matchwire conciliate", service.is_ready, configured_key_guard(settings))
    run_service(app, service.work, settings, default_port=8004)
