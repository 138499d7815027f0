"""The HTTP application: every feature's routes, and how errors are answered."""

import asyncio
import logging

import asyncpg
from fastapi import FastAPI, Request, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from matchwire.definitions import DefinitionError
from matchwire.formats import MAX_DOCUMENT_BYTES
from matchwire.kafka.topic_admin import KafkaSetupError
from matchwire.service.retry import TRANSIENT_ERRORS
from matchwire.service.settings import Settings
from matchwire.service.web import problem, service_app
from matchwire_api.access import routes as access_routes
from matchwire_api.common.auth import at_least
from matchwire_api.common.errors import TooLarge
from matchwire_api.configuration import routes as configuration_routes
from matchwire_api.data import consumer_routes
from matchwire_api.data import routes as data_routes
from matchwire_api.erasure import routes as erasure_routes
from matchwire_api.feeds import example_routes, provider_routes
from matchwire_api.feeds import routes as feeds_routes
from matchwire_api.golden import override_routes, ranking_routes
from matchwire_api.golden import routes as golden_routes
from matchwire_api.journal import document_routes
from matchwire_api.journal import routes as journal_routes
from matchwire_api.plans import routes as plans_routes
from matchwire_api.plans import source_routes
from matchwire_api.query import routes as query_routes
from matchwire_api.review import routes as review_routes
from matchwire_api.rules import (
    catalog_routes,
    feed_routes,
    feed_type_routes,
    global_rule_routes,
    suggest_routes,
    transform_routes,
)
from matchwire_api.rules import routes as rules_routes
from matchwire_api.status import routes as status_routes
from matchwire_api.webhooks import routes as webhook_routes

log = logging.getLogger(__name__)

_MAX_BODY_BYTES = MAX_DOCUMENT_BYTES + 2**20
_STALL_SECONDS = 60
_ROUTES = (
    access_routes,
    configuration_routes,
    consumer_routes,
    data_routes,
    erasure_routes,
    example_routes,
    provider_routes,
    feeds_routes,
    feed_routes,
    override_routes,
    ranking_routes,
    golden_routes,
    document_routes,
    journal_routes,
    plans_routes,
    query_routes,
    source_routes,
    review_routes,
    catalog_routes,
    feed_type_routes,
    global_rule_routes,
    rules_routes,
    suggest_routes,
    transform_routes,
    status_routes,
    webhook_routes,
)


def build_app(settings: Settings) -> FastAPI:
    """Its routes answer 503 until `app.state.context` is set."""
    app = service_app("Matchwire", lambda: bool(app.state.context), at_least("viewer", "service"))
    app.state.context = None
    for module in _ROUTES:
        app.include_router(module.router)
    app.add_middleware(_LimitBody)
    app.add_middleware(_DropStalledClient)
    for kind in (
        DefinitionError,
        KafkaSetupError,
        UnicodeError,
        asyncpg.PostgresError,
        *TRANSIENT_ERRORS,
    ):
        app.add_exception_handler(kind, _answer)
    return app


async def _answer(_: Request, error: Exception) -> Response:
    if isinstance(error, DefinitionError):
        return problem(422, str(error))
    if isinstance(error, asyncpg.DataError | asyncpg.ProgramLimitExceededError | UnicodeError):
        return problem(422, "a text or number in the request is not one that can be stored")
    if isinstance(error, KafkaSetupError):
        return problem(409, str(error))
    if isinstance(error, asyncpg.UniqueViolationError):
        return problem(409, f"this is in use already: {error.detail}")
    if not isinstance(error, TRANSIENT_ERRORS):
        log.error("a request has met a permanent SQL error: %s", error, exc_info=error)
        return problem(500, "the service failed; its log has the cause")
    log.warning("cannot answer: %s: %s", type(error).__name__, error)
    return problem(503, "PostgreSQL or Kafka is unavailable; try again", {"Retry-After": "5"})


class _LimitBody:
    """Starlette's own limit answers in plain text, not with a problem document."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            if (size := size + len(message.get("body", b""))) > _MAX_BODY_BYTES:
                raise TooLarge(f"a document can have at most {MAX_DOCUMENT_BYTES // 2**20} MiB")
            return message

        await self._app(scope, counted, send)


class _DropStalledClient:
    """Ends an answer whose client takes nothing for a minute, which frees its stream."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        deadline, loop = asyncio.timeout(None), asyncio.get_running_loop()

        async def timed(message: Message) -> None:
            # The server's `send` waits while the client's socket is full.
            deadline.reschedule(loop.time() + _STALL_SECONDS)
            await send(message)
            deadline.reschedule(None)

        try:
            async with deadline:
                await self._app(scope, receive, timed if scope["type"] == "http" else send)
        except TimeoutError:
            if not deadline.expired():
                raise
            log.info("dropped a stalled client of %s", scope["path"])
