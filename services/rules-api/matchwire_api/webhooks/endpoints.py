"""Adding and changing webhooks."""

import asyncio
import socket
from datetime import datetime, timedelta
from typing import Annotated

from pydantic import BaseModel, Field, HttpUrl

from matchwire.definitions import advice
from matchwire.messages.notifications import NotificationType
from matchwire.postgres.database import Connection, Pool, queries, transaction
from matchwire.webhooks import queue
from matchwire.webhooks.addresses import AddressNotAllowedError, Networks, allowed_addresses
from matchwire.webhooks.signing import new_secret
from matchwire_api.common import audit
from matchwire_api.common.auth import Caller
from matchwire_api.common.context import Context
from matchwire_api.common.errors import Invalid, NotFound
from matchwire_api.common.paging import Page, Window
from matchwire_api.common.params import Body, NoteText

SQL = queries(__package__, "endpoints.sql")

_LOOKUP_SECONDS = 5

FilterValues = Annotated[list[Annotated[str, Field(max_length=200)]], Field(max_length=1000)]
NotificationTypes = Annotated[list[NotificationType], Field(max_length=100)]


class NewWebhook(Body):
    """An empty filter lets everything through."""

    url: HttpUrl
    description: NoteText = ""
    types: NotificationTypes = Field([])
    feed_types: FilterValues = Field([])
    competitions: FilterValues = Field([])
    """Golden ids."""
    teams: FilterValues = Field([])
    """Golden ids. A match passes if either side is among them."""


class WebhookChange(Body):
    """What is left out stays as it is."""

    url: HttpUrl | None = None
    description: NoteText | None = None
    types: NotificationTypes | None = None
    feed_types: FilterValues | None = None
    competitions: FilterValues | None = None
    teams: FilterValues | None = None
    is_enabled: bool | None = None


class StoredWebhook(BaseModel):
    id: int
    url: str
    description: str
    types: list[NotificationType]
    feed_types: list[str]
    competitions: list[str]
    teams: list[str]
    is_enabled: bool
    disabled_reason: str | None = Field(description="Null unless Matchwire disabled it")
    failing_since: datetime | None = Field(description="No attempt has succeeded since then")
    former_secret_until: datetime | None = Field(description="Until then both secrets sign")
    pending: int = Field(description="Deliveries that wait")
    created_at: datetime


class WebhookWithSecret(StoredWebhook):
    secret: str = Field(description="It is shown only this once")


async def listed(pool: Pool, window: Window) -> Page[StoredWebhook]:
    rows = await pool.fetch(SQL["webhooks"], window.before - 1, window.rows, None)
    return window.page(rows, StoredWebhook)


async def get(db: Connection | Pool, webhook_id: int) -> StoredWebhook:
    if not (row := await db.fetchrow(SQL["webhooks"], webhook_id, 1, webhook_id)):
        raise NotFound(f"there is no webhook {webhook_id}")
    return StoredWebhook(**row)


async def lock(connection: Connection, webhook_id: int) -> StoredWebhook:
    """Keeps others from changing or deleting it until the transaction ends."""
    await connection.execute(SQL["lock"], webhook_id)
    return await get(connection, webhook_id)


async def create(context: Context, caller: Caller, new: NewWebhook) -> WebhookWithSecret:
    await check_url(new.url, context.settings.webhook_networks)
    return await add(context.pool, caller, new)


async def add(db: Connection | Pool, caller: Caller, new: NewWebhook) -> WebhookWithSecret:
    filters, secret = (new.types, new.feed_types, new.competitions, new.teams), new_secret()
    async with transaction(db) as connection:
        id_ = await connection.fetchval(SQL["add"], str(new.url), new.description, *filters, secret)
        webhook = await get(connection, id_)
        await _check_filters(connection, webhook)
        # The rest of an address often holds a token.
        await audit.record(connection, caller, "add webhook", str(id_), new.url.host or "")
    return WebhookWithSecret(**dict(webhook), secret=secret)


async def change(
    context: Context, caller: Caller, webhook_id: int, wanted: WebhookChange
) -> StoredWebhook:
    """A new address, or enabling it, has the pending deliveries tried at once."""
    if wanted.url:
        await check_url(wanted.url, context.settings.webhook_networks)
    return await update(context.pool, caller, webhook_id, wanted)


async def update(
    db: Connection | Pool, caller: Caller, webhook_id: int, wanted: WebhookChange
) -> StoredWebhook:
    url = str(wanted.url) if wanted.url else None
    filters = wanted.types, wanted.feed_types, wanted.competitions, wanted.teams
    async with transaction(db) as connection:
        old = await lock(connection, webhook_id)
        await connection.execute(
            SQL["change"], webhook_id, url, wanted.description, *filters, wanted.is_enabled
        )
        if wanted.is_enabled or url not in (None, old.url):
            await connection.execute(SQL["forget_failures"], webhook_id)
            await queue.retry_now(connection, webhook_id)
        webhook = await get(connection, webhook_id)
        if any(each is not None for each in filters):
            await _check_filters(connection, webhook)
        stated = ", ".join(wanted.model_dump(exclude_none=True))
        await audit.record(connection, caller, "change webhook", str(webhook_id), stated)
    return webhook


async def rotate_secret(
    context: Context, caller: Caller, webhook_id: int, overlap: timedelta
) -> WebhookWithSecret:
    async with transaction(context.pool) as connection:
        await connection.execute(SQL["rotate"], webhook_id, secret := new_secret(), overlap)
        webhook = await get(connection, webhook_id)
        await audit.record(connection, caller, "rotate webhook secret", str(webhook_id))
    return WebhookWithSecret(**dict(webhook), secret=secret)


async def delete(context: Context, caller: Caller, webhook_id: int) -> None:
    async with transaction(context.pool) as connection:
        await lock(connection, webhook_id)
        await connection.execute(SQL["delete"], webhook_id)
        await audit.record(connection, caller, "delete webhook", str(webhook_id))


async def check_url(url: HttpUrl, allowed: Networks) -> None:
    """An early answer for the admin. What protects is notify's check of each request."""
    if url.username or url.password:
        raise Invalid("the address cannot hold a user name or password; verify the signature")
    host = (url.host or "").strip("[]")
    try:
        async with asyncio.timeout(_LOOKUP_SECONDS):
            found = await asyncio.to_thread(socket.getaddrinfo, host, None, 0, socket.SOCK_STREAM)
        allowed_addresses([str(each[4][0]) for each in found], allowed)
    except AddressNotAllowedError as error:
        raise Invalid(str(error)) from None
    except (OSError, UnicodeError):
        return  # The name may be set up later, or be known only where notify runs.


async def _check_filters(connection: Connection, webhook: StoredWebhook) -> None:
    """A mistyped value would let nothing through, without a word."""
    is_sport = dict(map(tuple, await connection.fetch(SQL["announced_feed_types"])))
    for name in (name for name in webhook.feed_types if name not in is_sport):
        raise Invalid(f'no feed type "{name}" has notifications; {advice(name, is_sport)}')
    if not all(is_sport[name] for name in webhook.feed_types):
        return  # Outside the sports, any value can stand for a team.
    for kind, ids in (("competition", webhook.competitions), ("team", webhook.teams)):
        if unknown := await connection.fetchval(SQL["unknown_ids"], kind, ids):
            raise Invalid(f'"{unknown}" is not the golden id of a {kind}; see /api/{kind}s')
