"""The sink's entry point: one consumer for each feed type, so that odds never delay a goal."""

import asyncio
from typing import NoReturn

from matchwire.kafka.topics import Topics
from matchwire.postgres import database
from matchwire.postgres.topic_reader import TopicReader
from matchwire.service.keys import configured_key_guard
from matchwire.service.retry import isolate_sql_errors, retry_forever
from matchwire.service.runner import run_for_each_new_name, run_service
from matchwire.service.settings import Settings
from matchwire.service.web import service_app
from matchwire_sink.loader import Loader

_STREAMING = "SELECT array_agg(name) FROM matchwire.feed_type WHERE partitions IS NOT NULL"


class Sink:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._readers: list[TopicReader] = []
        self._pool: database.Pool

    def is_ready(self) -> bool:
        return bool(self._readers) and all(reader.has_joined for reader in self._readers)

    async def work(self) -> None:
        async with database.pool(self._settings) as self._pool:
            await database.wait_for_migrations(self._pool)
            await run_for_each_new_name(self._feed_types_beyond, self._follow)

    async def _feed_types_beyond(self, known: set[str]) -> set[str]:
        await asyncio.sleep(0.5 if known else 0.1)
        names = await retry_forever(lambda: self._pool.fetchval(_STREAMING), "PostgreSQL")
        return set(names or ()) - known

    async def _follow(self, feed_type: str) -> None:
        topic = Topics(self._settings.prefix).normalized(feed_type)
        reader = TopicReader(self._settings, self._pool, f"sink.{feed_type}", topic)
        self._readers.append(reader)
        await isolate_sql_errors(Loader(self._pool, reader, feed_type).run, f"sink.{feed_type}")


def main(settings: Settings) -> NoReturn:
    sink = Sink(settings)
    app = service_app("Matchwire sink", sink.is_ready, configured_key_guard(settings))
    run_service(app, sink.work, settings, default_port=8003)
