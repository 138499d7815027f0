"""Webhooks. All of it is for admins, since an address may hold a token."""

from datetime import timedelta

from fastapi import APIRouter
from pydantic import Field

from matchwire_api.common.auth import Admin
from matchwire_api.common.context import Api
from matchwire_api.common.paging import Page, Paged
from matchwire_api.common.params import Body, PathId
from matchwire_api.webhooks import deliveries, endpoints
from matchwire_api.webhooks.deliveries import DeliveryStatus, DeliveryWithBody, WebhookDelivery
from matchwire_api.webhooks.endpoints import (
    NewWebhook,
    StoredWebhook,
    WebhookChange,
    WebhookWithSecret,
)

router = APIRouter(prefix="/api/webhooks", tags=["Webhooks"])


class SecretRotation(Body):
    overlap_hours: float = Field(24, ge=0, le=720)
    """For how long the former secret signs too."""


@router.get("")
async def list_webhooks(api: Api, _: Admin, window: Paged) -> Page[StoredWebhook]:
    return await endpoints.listed(api.pool, window)


@router.post("", status_code=201)
async def create_webhook(api: Api, caller: Admin, body: NewWebhook) -> WebhookWithSecret:
    """It gets the notifications from now on."""
    return await endpoints.create(api, caller, body)


@router.get("/{webhook_id}")
async def read_webhook(api: Api, _: Admin, webhook_id: PathId) -> StoredWebhook:
    return await endpoints.get(api.pool, webhook_id)


@router.patch("/{webhook_id}")
async def change_webhook(
    api: Api, caller: Admin, webhook_id: PathId, body: WebhookChange
) -> StoredWebhook:
    return await endpoints.change(api, caller, webhook_id, body)


@router.delete("/{webhook_id}", status_code=204)
async def delete_webhook(api: Api, caller: Admin, webhook_id: PathId) -> None:
    """Its log and its pending deliveries go with it."""
    await endpoints.delete(api, caller, webhook_id)


@router.post("/{webhook_id}/rotate-secret")
async def rotate_webhook_secret(
    api: Api, caller: Admin, webhook_id: PathId, body: SecretRotation | None = None
) -> WebhookWithSecret:
    overlap = timedelta(hours=(body or SecretRotation.model_validate({})).overlap_hours)
    return await endpoints.rotate_secret(api, caller, webhook_id, overlap)


@router.post("/{webhook_id}/test", status_code=202)
async def send_test_message(api: Api, _: Admin, webhook_id: PathId) -> DeliveryWithBody:
    """Queues a message of the type `webhook.test`. Read its delivery for the result."""
    return await deliveries.send_test(api.pool, webhook_id)


@router.post("/{webhook_id}/resend", status_code=202)
async def resend_undelivered(api: Api, caller: Admin, webhook_id: PathId) -> StoredWebhook:
    """Tries all failed and pending deliveries at once."""
    return await deliveries.resend_undelivered(api.pool, caller, webhook_id)


@router.get("/{webhook_id}/deliveries")
async def list_deliveries(
    api: Api, _: Admin, webhook_id: PathId, window: Paged, status: DeliveryStatus | None = None
) -> Page[WebhookDelivery]:
    return await deliveries.listed(api.pool, webhook_id, status, window)


@router.get("/{webhook_id}/deliveries/{delivery_id}")
async def read_delivery(
    api: Api, _: Admin, webhook_id: PathId, delivery_id: PathId
) -> DeliveryWithBody:
    return await deliveries.get(api.pool, webhook_id, delivery_id)


@router.post("/{webhook_id}/deliveries/{delivery_id}/resend", status_code=202)
async def resend_delivery(
    api: Api, caller: Admin, webhook_id: PathId, delivery_id: PathId
) -> DeliveryWithBody:
    """It goes with the same `webhook-id`."""
    return await deliveries.resend(api.pool, caller, webhook_id, delivery_id)
