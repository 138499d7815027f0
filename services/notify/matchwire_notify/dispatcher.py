"""Works off the webhooks' queues. Replicas share them by leases. No endpoint delays another."""

import asyncio
import logging
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from http import HTTPStatus
from uuid import UUID

from matchwire.messages.notifications import TEST_TYPE
from matchwire.postgres import database
from matchwire.service import metrics
from matchwire.service.retry import isolate_sql_errors, retry_forever
from matchwire.service.runner import exit_on_error, wait_at_most
from matchwire.service.settings import Settings
from matchwire.webhooks import queue
from matchwire_notify.schedule import GIVE_UP_AFTER, retry_delay
from matchwire_notify.sender import SendResult, WebhookSender
from matchwire_notify.sql import DELIVERIES as SQL

log = logging.getLogger(__name__)

_REQUESTS_PER_WEBHOOK = 8
_POLL_SECONDS = 0.5
_DRAIN_SECONDS = 5
_LEASE_MARGIN_SECONDS = 5
_OVERLOADED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)
_LONGEST_THROTTLE = timedelta(minutes=1)
_OUTAGE = timedelta(minutes=1)


@dataclass(frozen=True)
class LeasedDelivery:
    """The oldest pending delivery of one webhook and match."""

    id: int
    webhook_id: int
    match_id: str
    lease: UUID
    notification_id: str
    type: str
    body: bytes
    url: str
    secrets: list[str]
    failures: int
    failing_for: timedelta
    webhook_failing_for: timedelta | None
    """None if the webhook's last attempt, for any match, succeeded."""


class Dispatcher:
    """Delivers at least once: an attempt whose result was not stored is made again."""

    def __init__(self, pool: database.Pool, sender: WebhookSender, settings: Settings) -> None:
        self.has_work = asyncio.Event()
        self._pool, self._sender = pool, sender
        self._lease_time = timedelta(
            seconds=settings.webhook_timeout_seconds + _LEASE_MARGIN_SECONDS
        )
        self._max_retry_seconds = settings.webhook_max_retry_seconds
        self._in_flight: dict[asyncio.Task[None], int] = {}

    async def run(self) -> None:
        """Runs until it is cancelled, and then gives the requests in flight a moment to end."""
        try:
            while True:
                self.has_work.clear()
                for delivery in await retry_forever(self._lease, "PostgreSQL"):
                    task = asyncio.create_task(exit_on_error(self._deliver(delivery)))
                    self._in_flight[task] = delivery.webhook_id
                    task.add_done_callback(self._on_done)
                await wait_at_most(self.has_work, _POLL_SECONDS)
        finally:
            if self._in_flight:
                await asyncio.wait(self._in_flight, timeout=_DRAIN_SECONDS)
            for task in self._in_flight:
                task.cancel()

    def _on_done(self, task: asyncio.Task[None]) -> None:
        del self._in_flight[task]
        self.has_work.set()

    async def _lease(self) -> list[LeasedDelivery]:
        busy = list(self._in_flight.values())
        rows = await self._pool.fetch(SQL["lease"], busy, _REQUESTS_PER_WEBHOOK, self._lease_time)
        return [LeasedDelivery(**row) for row in rows]

    async def _deliver(self, delivery: LeasedDelivery) -> None:
        result = await self._sender.send(
            delivery.url, delivery.notification_id, delivery.body, delivery.secrets
        )
        outcome = "delivered" if result.is_success else "failed"
        metrics.WEBHOOK_ATTEMPTS.labels(delivery.webhook_id, outcome).inc()
        settle = self._settle_success if result.is_success else self._settle_failure
        store = partial(retry_forever, partial(settle, delivery, result), "PostgreSQL")
        await isolate_sql_errors(store, "webhooks")

    async def _settle_success(self, delivery: LeasedDelivery, result: SendResult) -> None:
        if delivery.webhook_failing_for is not None:
            await self._pool.execute(SQL["note_success"], delivery.webhook_id)
            if delivery.webhook_failing_for > _OUTAGE:
                await queue.retry_now(self._pool, delivery.webhook_id)
        await self._release(delivery, result, "delivered")

    async def _settle_failure(self, delivery: LeasedDelivery, result: SendResult) -> None:
        if delivery.type == TEST_TYPE:
            return await self._release(delivery, result, "failed")
        delay = retry_delay(delivery.failures + 1, self._max_retry_seconds)
        pause = result.retry_after
        if pause is None and result.status_code in _OVERLOADED:
            pause = min(delay, _LONGEST_THROTTLE)
        await self._pool.execute(SQL["note_failure"], delivery.webhook_id, pause)
        if reason := _reason_to_disable(delivery, result):
            log.warning("disabling webhook %d: %s", delivery.webhook_id, reason)
            await self._pool.execute(SQL["disable"], delivery.webhook_id, reason)
        elif delivery.failing_for > GIVE_UP_AFTER:
            # The endpoint takes other messages, so this one must not block its match for ever.
            log.warning("giving up delivery %d of webhook %d", delivery.id, delivery.webhook_id)
            return await self._release(delivery, result, "failed")
        await self._release(delivery, result, "pending", delay)

    async def _release(
        self,
        delivery: LeasedDelivery,
        result: SendResult,
        status: str,
        retry_in: timedelta | None = None,
    ) -> None:
        """Stores nothing if the lease has passed to another replica."""
        place = delivery.webhook_id, delivery.match_id
        attempt = result.at, result.duration_ms, result.status_code, result.error
        async with database.transaction(self._pool) as connection:
            if await connection.fetchval(SQL["release"], *place, delivery.lease, retry_in):
                await connection.execute(SQL["log_attempt"], delivery.id, status, *attempt)
                await connection.execute(SQL["drop_if_empty"], *place)


def _reason_to_disable(delivery: LeasedDelivery, result: SendResult) -> str | None:
    if result.status_code == HTTPStatus.GONE:
        return "the endpoint answered 410 Gone"
    if (delivery.webhook_failing_for or timedelta(0)) > GIVE_UP_AFTER:
        return f"every attempt has failed for {GIVE_UP_AFTER.days} days"
    return None
