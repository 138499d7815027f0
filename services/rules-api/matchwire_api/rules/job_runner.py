"""Carries jobs out, a few documents at a time, so that live ones never wait long behind them."""

from matchwire.postgres import database
from matchwire_api.common.context import Context
from matchwire_api.feeds.jobs import SQL
from matchwire_api.rules.job_steps import JobStep


async def advance_jobs(context: Context) -> float:
    """Takes the next step of each unfinished job that no other replica is working on."""
    unfinished = await context.pool.fetch(SQL["unfinished"])
    for (job_id,) in unfinished:
        async with database.transaction(context.pool) as connection:
            if await connection.fetchval(SQL["claim"], job_id):
                for job in await connection.fetch(SQL["job_with_partitions"], job_id):
                    await JobStep(context, connection, job).take()
    return 0.25 if unfinished else 1
