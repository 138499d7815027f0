"""Puts the ingest service together."""

import asyncio
from typing import NoReturn

from matchwire.kafka import clients
from matchwire.kafka.topics import Topics
from matchwire.service.catalog import CatalogFollower
from matchwire.service.keys import configured_key_guard
from matchwire.service.runner import run_for_each_new_name, run_service
from matchwire.service.settings import Settings
from matchwire.service.web import service_app
from matchwire_ingest.pull.service import PullService
from matchwire_ingest.push import push_routes
from matchwire_ingest.raw import RawTopics
from matchwire_ingest.relay import Relay


def main(settings: Settings) -> NoReturn:
    follower, raw = CatalogFollower(settings), RawTopics(Topics(settings.prefix))
    app = service_app(
        "Matchwire ingest",
        lambda: bool(follower.current and raw.producer),
        configured_key_guard(settings),
    )
    app.include_router(push_routes(follower, raw, settings))
    pulling = PullService(settings, follower, raw)
    app.include_router(pulling.router)

    async def work() -> None:
        async with (
            clients.producer(settings) as producer,
            asyncio.TaskGroup() as tasks,
        ):
            raw.producer = producer
            tasks.create_task(follower.follow())
            tasks.create_task(pulling.run())
            await run_for_each_new_name(
                follower.feed_types_beyond, Relay(settings, follower, raw).run
            )

    run_service(app, work, settings, default_port=8001)
