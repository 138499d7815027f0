"""Puts rules-api together."""

import asyncio
from typing import NoReturn

from matchwire.service.retry import isolate_sql_errors, retry_forever
from matchwire.service.runner import run_service
from matchwire.service.settings import Settings
from matchwire_api.app import build_app
from matchwire_api.common.background import repeat
from matchwire_api.common.context import connected
from matchwire_api.erasure.steps import advance_erasures
from matchwire_api.journal.recorder import Journal
from matchwire_api.journal.retention import apply_retention
from matchwire_api.review.proposals import propose_next
from matchwire_api.rules import pack_upgrades
from matchwire_api.rules.job_runner import advance_jobs
from matchwire_api.rules.on_demand import start_those_with_traffic
from matchwire_api.setup import set_up
from matchwire_api.status.gauges import update_gauges
from matchwire_api.studio.mounting import mount_studio


def main(settings: Settings) -> NoReturn:
    for name in ("kafka", "database_url", "api_key", "service_key"):
        settings.need(name)
    app = build_app(settings)
    mount_studio(app)

    async def work() -> None:
        async with connected(settings) as context, asyncio.TaskGroup() as tasks:
            waiting = await retry_forever(lambda: set_up(context), "PostgreSQL and Kafka")
            app.state.context = context
            # All stop when the service cancels this group, or when one of them fails.
            tasks.create_task(isolate_sql_errors(Journal(context).run, "journal"))
            for job in (advance_jobs, advance_erasures):
                tasks.create_task(repeat(job, context, wake=context.jobs_changed))
            tasks.create_task(repeat(pack_upgrades.follow_up(waiting), context))
            for step in (propose_next, start_those_with_traffic, update_gauges, apply_retention):
                tasks.create_task(repeat(step, context))

    run_service(app, work, settings, default_port=8000)
