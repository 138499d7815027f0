"""What every service's HTTP side shares: problem documents, health checks and metrics."""

import asyncio
from collections.abc import Callable
from http import HTTPStatus
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from matchwire.definitions import plain_reason
from matchwire.rules.problems import printable
from matchwire.service import retry
from matchwire.service.metrics import READY
from matchwire.service.parameters import refuse_unknown_parameters

PROBLEM_JSON = "application/problem+json"


class ProblemDocument(BaseModel):
    """RFC 9457."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem(status: int, detail: str, headers: Any = None) -> JSONResponse:
    body = ProblemDocument(title=HTTPStatus(status).phrase, status=status, detail=printable(detail))
    return JSONResponse(body.model_dump(), status, headers, PROBLEM_JSON)


def unauthorized(detail: str = "send a valid key as Authorization: Bearer") -> HTTPException:
    return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


def unavailable(detail: str) -> HTTPException:
    return HTTPException(503, detail, {"Retry-After": "5"})


def refusing_when_cut_short(app: ASGIApp) -> ASGIApp:
    """uvicorn answers 500 to a request that outlasts the drain, and its sender might give up."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        is_unanswered = scope["type"] == "http"

        async def answer(message: Message) -> None:
            nonlocal is_unanswered
            is_unanswered = False
            await send(message)

        try:
            await app(scope, receive, answer)
        except asyncio.CancelledError:
            if not is_unanswered:
                raise
            refusal = unavailable("this replica is stopping")
            await problem(503, refusal.detail, refusal.headers)(scope, receive, send)

    return serve


async def _bearer(
    sent: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> str:
    if not sent:
        raise unauthorized()
    return sent.credentials


BearerKey = Annotated[str, Depends(_bearer)]


def _described(fault: dict[str, Any]) -> str:
    # The first step says only whether it is in the body, the path or the query.
    steps = [str(step) for step in fault["loc"][1:] if step != "[key]"]
    if fault["type"] == "json_invalid":
        return f"the body is not valid JSON, at character {steps[0]}"
    return f"{'.'.join(steps) or 'the body'}: {plain_reason(fault)}"


def service_app(
    title: str, is_ready: Callable[[], bool], metrics_guard: Callable[..., Any]
) -> FastAPI:
    """`metrics_guard` is the dependency that checks the key of whoever reads the metrics."""
    schema = {"schema": ProblemDocument.model_json_schema()}
    refused: dict[str, Any] = {"description": "Refused", "content": {PROBLEM_JSON: schema}}
    app = FastAPIOffline(
        title=title,
        version=version("matchwire"),
        redoc_url=None,
        dependencies=[Depends(refuse_unknown_parameters)],
        responses={"4XX": refused, 503: refused},
        telemetry=dict.fromkeys(("tracing", "metrics", "logs", "auto_configure"), False),
        swagger_ui_parameters={"validatorUrl": None},
    )

    @app.exception_handler(HTTPException)
    async def refusal(_: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        return problem(422, "; ".join(map(_described, error.errors()[:10])))

    @app.exception_handler(Exception)
    async def failure(_: Request, __: Exception) -> Response:
        return problem(500, "the service failed; its log has the cause")

    @app.get("/healthz", tags=["Health"])
    async def alive() -> dict[str, str]:
        return {"status": "alive"}

    @app.get("/readyz", tags=["Health"])
    async def able_to_work() -> dict[str, str]:
        if retry.unavailable_dependencies:
            raise unavailable(
                f"waiting for {', '.join(sorted(set(retry.unavailable_dependencies.values())))}"
            )
        if not is_ready():
            raise unavailable("starting")
        return {"status": "ready"}

    @app.get(
        "/metrics", tags=["Health"], dependencies=[Depends(metrics_guard)], response_class=Response
    )
    async def metrics() -> Response:
        READY.set(not retry.unavailable_dependencies and is_ready())
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    return app
