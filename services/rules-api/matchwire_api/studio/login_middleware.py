"""Keeps all of the studio behind the login, but for the login page and the browser's files."""

import re
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from nicegui import __version__
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from matchwire.service.web import problem
from matchwire_api.studio.addresses import BASE, LOGIN, LOGIN_COOKIE
from matchwire_api.studio.session import Session, UserError

# A socket can only join a page by the page's random id, which only its logged-in user has.
_OPEN = tuple(
    f"{BASE}/{start}" for start in ("static/", f"_nicegui/{__version__}/", "_nicegui_ws/")
)
_UNAVAILABLE = Template((Path(__file__).parent / "unavailable.html").read_text())
_HEADERS = {
    # NiceGUI and Vue need inline scripts and eval.
    "Content-Security-Policy": (
        "default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval'; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def could_be_key(text: str) -> bool:
    """Whether it can stand in a header."""
    return bool(re.fullmatch(r"[!-~]{1,500}", text))


class LoginMiddleware:
    """Gives each request that it lets through its `state.session`."""

    def __init__(self, app: ASGIApp, api: FastAPI) -> None:
        self._app, self._api = app, api

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        rejection = await self._rejection(Request(scope)) if scope["type"] == "http" else None
        await (rejection or self._app)(scope, receive, with_headers)

    async def _rejection(self, request: Request) -> Response | None:
        path = request.scope["path"]
        if path.startswith(_OPEN):
            return None
        if request.method != "GET" and _is_cross_site(request):
            return problem(403, "the studio takes no request from another site")
        if path == LOGIN or path.startswith(f"{LOGIN}/oidc"):
            return None
        if could_be_key(key := request.cookies.get(LOGIN_COOKIE, "")):
            request.state.session = Session(self._api, key)
            try:
                await request.state.session.identify()
            except UserError as error:
                if error.status >= 500:
                    return _unavailable(str(error))
            else:
                return None
        if request.method != "GET":
            return RedirectResponse(LOGIN, 303)
        wanted = f"{path}?{request.url.query}".removesuffix("?")
        return RedirectResponse(f"{LOGIN}?{urlencode({'next': wanted})}", 303)


def _unavailable(reason: str) -> Response:
    page = _UNAVAILABLE.substitute(base=BASE, reason=escape(reason))
    return HTMLResponse(page, 503, {"Retry-After": "5", "Refresh": "5"})


def _is_cross_site(request: Request) -> bool:
    """Browsers send Sec-Fetch-Site only over HTTPS and to loopback."""
    if site := request.headers.get("sec-fetch-site"):
        return site != "same-origin"
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")
