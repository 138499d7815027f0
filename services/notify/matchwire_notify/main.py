"""Puts notify together: an announcer for each feed type that declares roles, and one dispatcher."""

import asyncio
from contextlib import aclosing
from datetime import timedelta
from functools import partial
from typing import NoReturn

from matchwire.feedtypes.notification_model import NotificationRoles
from matchwire.kafka import clients
from matchwire.kafka.topic_admin import TopicAdmin
from matchwire.postgres import database
from matchwire.service.keys import configured_key_guard
from matchwire.service.retry import isolate_sql_errors, retry_forever
from matchwire.service.runner import exit_on_error, run_for_each_new_name, run_service
from matchwire.service.settings import Settings
from matchwire.service.web import service_app
from matchwire_notify import sql
from matchwire_notify.announcer import Announcer
from matchwire_notify.dispatcher import Dispatcher
from matchwire_notify.maintenance import keep_maintaining
from matchwire_notify.sender import WebhookSender


class NotifyService:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._announcers: list[Announcer] = []
        self._roles: dict[str, NotificationRoles] = {}
        self._pool: database.Pool
        self._dispatcher: Dispatcher

    def is_ready(self) -> bool:
        return bool(self._announcers) and all(each.reader.has_joined for each in self._announcers)

    async def work(self) -> None:
        settings, timeout = self._settings, self._settings.webhook_timeout_seconds
        retention = timedelta(days=settings.journal_retention_days)
        async with (
            database.pool(settings) as self._pool,
            aclosing(WebhookSender(settings.webhook_networks, timeout)) as sender,
            asyncio.TaskGroup() as tasks,
        ):
            await database.wait_for_migrations(self._pool)
            self._dispatcher = Dispatcher(self._pool, sender, settings)
            for name, run in (
                ("webhooks", self._dispatcher.run),
                ("webhook_maintenance", partial(keep_maintaining, self._pool, retention)),
            ):
                tasks.create_task(exit_on_error(isolate_sql_errors(run, name)))
            await run_for_each_new_name(self._feed_types_beyond, self._announce)

    async def _feed_types_beyond(self, known: set[str]) -> set[str]:
        """Also takes in edited roles, and gives new feed types their topics."""
        await asyncio.sleep(1 if known else 0.1)
        query = sql.NOTIFICATIONS["feed_types"]
        rows = await retry_forever(lambda: self._pool.fetch(query), "PostgreSQL")
        self._roles = {name: NotificationRoles.model_validate(roles) for name, _, roles in rows}
        if new := {name: partitions for name, partitions, _ in rows if name not in known}:
            await retry_forever(lambda: self._make_topics(new), "Kafka")
        return set(new)

    async def _make_topics(self, partitions: dict[str, int]) -> None:
        async with clients.admin(self._settings) as admin:
            for feed_type, count in partitions.items():
                topics = TopicAdmin(admin, self._settings)
                await topics.ensure(topics.specs.of_notifications(feed_type, count))

    async def _announce(self, feed_type: str) -> None:
        announcer = Announcer(
            self._settings,
            self._pool,
            feed_type,
            roles=lambda: self._roles.get(feed_type),
            on_enqueued=self._dispatcher.has_work.set,
        )
        self._announcers.append(announcer)
        await isolate_sql_errors(announcer.run, f"notify.{feed_type}")


def main(settings: Settings) -> NoReturn:
    service = NotifyService(settings)
    app = service_app("Matchwire notify", service.is_ready, configured_key_guard(settings))
    run_service(app, service.work, settings, default_port=8005)
