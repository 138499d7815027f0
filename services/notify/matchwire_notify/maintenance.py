"""Measures the webhooks' backlogs, and drops old notifications with their log of attempts."""

import asyncio
from datetime import timedelta

from matchwire.postgres import database
from matchwire.service import metrics
from matchwire.service.retry import retry_forever
from matchwire_notify import sql

_PAUSE_SECONDS = 10


async def keep_maintaining(pool: database.Pool, retention: timedelta) -> None:
    while True:
        await asyncio.sleep(_PAUSE_SECONDS)
        await retry_forever(lambda: maintain(pool, retention), "PostgreSQL")


async def maintain(pool: database.Pool, retention: timedelta) -> None:
    """A notification stays while a delivery of it is pending. Safe beside other replicas."""
    backlogs = await pool.fetch(sql.DELIVERIES["backlogs"])
    for gauge in (metrics.WEBHOOK_PENDING, metrics.WEBHOOK_AGE, metrics.WEBHOOK_DISABLED):
        gauge.clear()
    for webhook_id, is_given_up, count, age in backlogs:
        metrics.WEBHOOK_PENDING.labels(webhook_id).set(count)
        metrics.WEBHOOK_AGE.labels(webhook_id).set(age or 0)
        metrics.WEBHOOK_DISABLED.labels(webhook_id).set(is_given_up)
    while await pool.execute(sql.NOTIFICATIONS["drop_old"], retention) != "DELETE 0":
        pass
