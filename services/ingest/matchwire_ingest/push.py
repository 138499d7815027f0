"""HTTP push."""

import asyncio
import logging
import time
import uuid
from contextlib import AsyncExitStack, suppress
from tempfile import SpooledTemporaryFile
from typing import IO

import httpx
from aiokafka.errors import KafkaError
from fastapi import APIRouter, HTTPException, Request
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from matchwire import formats
from matchwire.messages.envelope import Envelope
from matchwire.service import metrics
from matchwire.service.catalog import Catalog, CatalogFeed, CatalogFollower, feed_name
from matchwire.service.keys import key_hash
from matchwire.service.message_limits import too_large
from matchwire.service.parameters import FREE_PARAMETERS
from matchwire.service.settings import Settings
from matchwire.service.web import BearerKey, unauthorized, unavailable
from matchwire_ingest.admission import ByteSemaphore, PushRateLimiter
from matchwire_ingest.raw import MAX_META_TEXT, RawTopics, without_secrets

log = logging.getLogger(__name__)

_DELIVERY_SECONDS = 10
_UPLOAD_SECONDS = 120
_REFRESH_SECONDS = 0.1
_UPLOAD_MEMORY_BYTES = 2**18


class Accepted(BaseModel):
    document_id: str


class PushAuthorizer:
    """Who may push to which feed."""

    def __init__(self, follower: CatalogFollower) -> None:
        self._follower = follower
        self._refresh: asyncio.Task[None] | None = None
        self._refresh_failed = False

    async def feed_for(self, key: str, provider: str, feed_type: str) -> CatalogFeed:
        digest, name = key_hash(key), feed_name(provider, feed_type)
        catalog = self._follower.current
        if not catalog or digest not in catalog.push_keys or name not in catalog.feeds:
            catalog = await self._refreshed()
        feed_types = [*catalog.feed_types, *catalog.on_demand]
        is_known = provider in catalog.providers and feed_type in feed_types
        if self._refresh_failed and not (is_known and digest in catalog.push_keys):
            # After a 401 or a 404 the provider would not send the document again.
            raise unavailable("this key or feed may be new, and rules-api is unavailable")
        if digest not in catalog.push_keys:
            raise unauthorized("this key is not one that can push")
        if catalog.push_keys[digest] not in (None, provider):
            raise HTTPException(403, f"this key can push only for {catalog.push_keys[digest]}")
        if provider not in catalog.providers:
            raise HTTPException(404, f'there is no provider "{provider}"')
        if feed_type not in feed_types:
            known = ", ".join(feed_types)
            raise HTTPException(
                404, f'there is no feed type "{feed_type}" that streams; there is {known}'
            )
        return catalog.feeds.get(name) or await self._open_feed(name)

    async def _refreshed(self) -> Catalog:
        """A key or feed may be newer than the catalog. Requests share one refresh."""
        if not self._refresh:
            self._refresh = asyncio.create_task(self._refresh_soon())
        await asyncio.shield(self._refresh)
        if not self._follower.current:
            raise unavailable("waiting for rules-api")
        return self._follower.current

    async def _refresh_soon(self) -> None:
        await asyncio.sleep(_REFRESH_SECONDS)
        self._refresh = None  # Its answer may be older than a request that comes from here on.
        try:
            await asyncio.wait_for(self._follower.refresh(), _DELIVERY_SECONDS)
        except (httpx.HTTPError, TimeoutError):
            self._refresh_failed = True
        else:
            self._refresh_failed = False

    async def _open_feed(self, name: str) -> CatalogFeed:
        """Documents that come before any rules are kept, and so need a partition."""
        with suppress(httpx.HTTPError, KeyError):
            (await self._follower.client.put(f"/api/catalog/feeds/{name}")).raise_for_status()
            return (await self._refreshed()).feeds[name]
        raise unavailable("this feed is new, and rules-api is unavailable")


class PushProducer:
    """Hands documents to Kafka, and refuses at once while a feed's last one is undelivered."""

    def __init__(self, raw: RawTopics) -> None:
        self._raw = raw
        self._undelivered: dict[CatalogFeed, asyncio.Future[object]] = {}

    async def deliver(
        self, feed: CatalogFeed, envelope: Envelope, document: bytes, key: str | None
    ) -> bool:
        if not self._raw.producer or (
            (undelivered := self._undelivered.get(feed)) and not undelivered.done()
        ):
            return False
        self._undelivered.pop(feed, None)
        sent = None
        try:
            async with asyncio.timeout(_DELIVERY_SECONDS):
                sent = await self._raw.send(feed, envelope, document, key.encode() if key else None)
                await asyncio.shield(sent)
        except (KafkaError, TimeoutError) as error:
            log.warning("not accepted: %r", error, extra={"document_id": envelope.document_id})
            if sent:
                self._undelivered[feed] = sent
            return False
        return True


async def _receive(request: Request, into: IO[bytes], limit: int) -> None:
    if int(request.headers.get("content-length", 0)) > limit:
        raise HTTPException(413, too_large(limit))
    if request.headers.get("content-encoding", "gzip").lower() not in ("gzip", "identity"):
        raise HTTPException(415, "a document can be compressed with gzip only")
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS):
            async for part in request.stream():
                if into.tell() + len(part) > limit:
                    raise HTTPException(413, too_large(limit))
                into.write(part)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(
            408, f"the whole document must come within {_UPLOAD_SECONDS} s"
        ) from None


def _document(upload: IO[bytes]) -> bytes:
    upload.seek(0)
    document = upload.read()
    try:
        formats.unpack(document)
    except formats.DocumentTooLarge:
        reason = f"{too_large(formats.MAX_DOCUMENT_BYTES)}, once unpacked too"
        raise HTTPException(413, reason) from None
    except formats.UnreadableDocumentError:
        pass  # It goes to review, like any other unreadable document.
    return document


def push_routes(follower: CatalogFollower, raw: RawTopics, settings: Settings) -> APIRouter:
    router, authorizer, delivery = APIRouter(), PushAuthorizer(follower), PushProducer(raw)
    limit, semaphore = PushRateLimiter(settings), ByteSemaphore()
    body = {"content": {"*/*": {"schema": {"type": "string", "format": "binary"}}}}

    # Rules can read any query parameter, as the document's metadata.
    described = {"requestBody": body, FREE_PARAMETERS: True}

    @router.post("/feeds/{provider}/{feed_type}", status_code=202, openapi_extra=described)
    async def push(
        provider: str,
        feed_type: str,
        request: Request,
        key: BearerKey,
        filename: str | None = None,
        message_key: str | None = None,
    ) -> Accepted:
        """The body is the document. It is accepted once Kafka has it."""
        feed = await authorizer.feed_for(key, provider.lower(), feed_type)
        if len(feed.partitions) > 1 and not message_key:
            raise HTTPException(422, "this feed is sharded, so each document needs ?message_key=")
        limit.take(feed.provider)
        stated = {"filename": filename, "key": message_key}
        async with AsyncExitStack() as held:
            # An upload waits on disk and counts once it is whole, so a stalled one blocks none.
            upload = held.enter_context(SpooledTemporaryFile(_UPLOAD_MEMORY_BYTES))  # noqa: SIM115
            await _receive(request, upload, follower.max_document_bytes)
            await held.enter_async_context(semaphore.acquire(feed.provider, upload.tell()))
            document = _document(upload)
            envelope = Envelope(
                provider=feed.provider,
                document_id=str(uuid.uuid4()),
                arrival=time.time_ns() // 1000,
                rules_version=feed.version,
                meta={
                    **{name: text[:MAX_META_TEXT] for name, text in stated.items() if text},
                    "headers": without_secrets(request.headers.items()),
                    "query": without_secrets(request.query_params.multi_items()),
                },
            )
            if not await delivery.deliver(feed, envelope, document, message_key):
                metrics.PUSHES_REFUSED.labels(feed.provider, "kafka").inc()
                raise unavailable("Kafka is unavailable")
        log.debug(
            "accepted", extra={"document_id": envelope.document_id, "provider": feed.provider}
        )
        metrics.DOCUMENTS_RECEIVED.labels(feed.provider, feed.feed_type, "http").inc()
        return Accepted(document_id=envelope.document_id)

    return router
