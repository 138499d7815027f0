"""The transform's entry point: one Faust app for each feed type, started as the types appear."""

import asyncio
from pathlib import Path
from typing import NoReturn

from matchwire.kafka.fence import prove_fencing
from matchwire.service.keys import configured_key_guard
from matchwire.service.retry import retry_forever
from matchwire.service.runner import exit_on_error, run_for_each_new_name, run_service
from matchwire.service.settings import Settings
from matchwire.service.web import service_app
from matchwire_transform import state
from matchwire_transform.rules import RulesCache
from matchwire_transform.worker import TransformWorker


def main(settings: Settings) -> NoReturn:
    Path(settings.need("state_dir")).mkdir(mode=0o700, parents=True, exist_ok=True)
    state.bytes_in_memory = settings.state_memory_mb * 10**6
    rules = RulesCache(settings)
    workers: list[TransformWorker] = []

    async def run_worker(feed_type: str) -> None:
        workers.append(TransformWorker(settings, feed_type, rules))
        await workers[-1].run()

    async def check_broker() -> None:
        await rules.follower.when(lambda _: True)  # The topics exist by then.
        await retry_forever(lambda: prove_fencing(settings), "Kafka", affects_readiness=False)

    async def work() -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(rules.follower.follow())
            tasks.create_task(exit_on_error(check_broker()))
            await run_for_each_new_name(rules.follower.feed_types_beyond, run_worker)

    app = service_app(
        "Matchwire transform",
        lambda: bool(workers) and all(worker.is_working for worker in workers),
        configured_key_guard(settings),
    )
    run_service(app, work, settings, default_port=8002)
