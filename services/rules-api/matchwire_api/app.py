"""The HTTP application: every module in `routes`, and how errors are answered."""

import logging
import pkgutil
from importlib import import_module

import asyncpg
from fastapi import FastAPI, Request, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from matchwire.definitions import DefinitionError
from matchwire.formats import MAX_DOCUMENT_BYTES
from matchwire.service.retry import TRANSIENT_ERRORS
from matchwire.service.settings import Settings
from matchwire.service.web import problem, service_app
from matchwire_api import routes
from matchwire_api.access import at_least
from matchwire_api.errors import TooLarge

log = logging.getLogger(__name__)

_MAX_BODY_BYTES = MAX_DOCUMENT_BYTES + 2**20


def build_app(settings: Settings) -> FastAPI:
    """Its routes answer 503 until `app.state.context` is set."""
    app = service_app("Matchwire", lambda: bool(app.state.context), at_least("viewer", "service"))
    app.state.context = None
    for module in pkgutil.iter_modules(routes.__path__):
        if router := getattr(import_module(f"{routes.__name__}.{module.name}"), "router", None):
            app.include_router(router)
    app.add_middleware(_LimitBody)
    for kind in (DefinitionError, UnicodeError, *TRANSIENT_ERRORS):
        app.add_exception_handler(kind, _answer)
    return app


async def _answer(_: Request, error: Exception) -> Response:
    if isinstance(error, DefinitionError):
        return problem(422, str(error))
    if isinstance(error, asyncpg.DataError | asyncpg.ProgramLimitExceededError | UnicodeError):
        return problem(422, "a text or number in the request is not one that can be stored")
    if isinstance(error, asyncpg.UniqueViolationError):
        return problem(409, f"this is in use already: {error.detail}")
    log.warning("cannot answer: %s: %s", type(error).__name__, error)
    return problem(503, "PostgreSQL or Kafka is away; try again", {"Retry-After": "5"})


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
