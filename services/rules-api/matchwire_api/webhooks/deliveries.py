"""The log of a webhook's deliveries, resending, and the test message."""

import secrets
from datetime import UTC, datetime
from typing import Any, Literal

import orjson
from pydantic import BaseModel, Field

from matchwire.messages.notifications import TEST_TYPE, notification_body
from matchwire.postgres.database import Connection, Pool, queries, transaction
from matchwire.webhooks import queue
from matchwire_api.common import audit
from matchwire_api.common.auth import Caller
from matchwire_api.common.errors import Conflict, NotFound
from matchwire_api.common.paging import Page, Window
from matchwire_api.webhooks import endpoints

SQL = queries(__package__, "deliveries.sql")

DeliveryStatus = Literal["pending", "delivered", "failed"]


class DeliveryAttempt(BaseModel):
    at: datetime
    duration_ms: int
    status_code: int | None
    error: str | None = Field(description="Why there is no status code")


class WebhookDelivery(BaseModel):
    id: int
    notification_id: str = Field(description="The header webhook-id")
    type: str
    match_id: str | None
    status: DeliveryStatus
    created_at: datetime
    next_attempt_at: datetime | None = Field(description="For its match's oldest pending delivery")
    waits_for: int | None = Field(description="An earlier pending delivery of the same match")
    attempt_count: int
    attempts: list[DeliveryAttempt] = Field(description="The last 20, latest first")


class DeliveryWithBody(WebhookDelivery):
    body: dict[str, Any]


async def listed(
    pool: Pool, webhook_id: int, status: DeliveryStatus | None, window: Window
) -> Page[WebhookDelivery]:
    await endpoints.get(pool, webhook_id)
    rows = await pool.fetch(SQL["deliveries"], webhook_id, window.before - 1, window.rows, status)
    return window.page(rows, WebhookDelivery)


async def get(db: Connection | Pool, webhook_id: int, delivery_id: int) -> DeliveryWithBody:
    row = await db.fetchrow(SQL["deliveries"], webhook_id, delivery_id, 1, None)
    if not row or row["id"] != delivery_id:
        raise NotFound(f"webhook {webhook_id} has no delivery {delivery_id}")
    body = await db.fetchval(SQL["body"], row["notification_id"])
    return DeliveryWithBody(**row, body=orjson.loads(body))


async def send_test(pool: Pool, webhook_id: int) -> DeliveryWithBody:
    """Queues a message that passes every filter, and is tried once."""
    id_ = f"msg_{secrets.token_hex(16)}"
    body = notification_body(id_, TEST_TYPE, datetime.now(UTC), {"webhook_id": webhook_id})
    async with transaction(pool) as connection:
        await _lock_enabled(connection, webhook_id)
        await queue.store(connection, [(id_, TEST_TYPE, id_, body)])
        [delivery_id] = await queue.enqueue(connection, [(webhook_id, id_)])
        return await get(connection, webhook_id, delivery_id)


async def resend(pool: Pool, caller: Caller, webhook_id: int, delivery_id: int) -> DeliveryWithBody:
    """Makes it pending again. One that is pending is tried at once."""
    async with transaction(pool) as connection:
        await _lock_enabled(connection, webhook_id)
        if match_id := await connection.fetchval(SQL["reopen"], webhook_id, delivery_id):
            await queue.retry_now(connection, webhook_id, match_id)
        await audit.record(connection, caller, "resend", f"webhook {webhook_id}", str(delivery_id))
        return await get(connection, webhook_id, delivery_id)


async def resend_undelivered(
    pool: Pool, caller: Caller, webhook_id: int
) -> endpoints.StoredWebhook:
    """Makes the failed deliveries pending again, and has all pending ones tried at once."""
    async with transaction(pool) as connection:
        await _lock_enabled(connection, webhook_id)
        await connection.execute(SQL["reopen"], webhook_id, None)
        await queue.retry_now(connection, webhook_id)
        await audit.record(connection, caller, "resend", f"webhook {webhook_id}", "all undelivered")
        return await endpoints.get(connection, webhook_id)


async def _lock_enabled(connection: Connection, webhook_id: int) -> None:
    if not (await endpoints.lock(connection, webhook_id)).is_enabled:
        raise Conflict(f"webhook {webhook_id} is disabled; enable it first")
