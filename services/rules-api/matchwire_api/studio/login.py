"""Logging in and out. These are plain forms, so a stranger's visit keeps nothing in memory."""

from html import escape
from pathlib import Path
from string import Template
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.exceptions import HTTPException

from matchwire_api.access import accounts
from matchwire_api.access.accounts import Login
from matchwire_api.common import auth
from matchwire_api.common.context import Api
from matchwire_api.studio.addresses import BASE, LOGIN, LOGIN_COOKIE

router = APIRouter(include_in_schema=False)

_PAGE = Template((Path(__file__).parent / "login.html").read_text())

Typed = Annotated[str, Form(max_length=2000)]


@router.get("/login")
async def show_login(
    request: Request, api: Api, link: str = "", wanted: Annotated[str, Query(alias="next")] = ""
) -> Response:
    if not link:
        return _form(wanted)
    try:
        return _admit(request, await accounts.log_in_by_link(api, link), wanted)
    except HTTPException:
        pass
    try:
        await auth.identify(api, request.cookies.get(LOGIN_COOKIE, ""))
    except HTTPException:
        reason = "This link has been used or has expired. “matchwire login” prints a new one."
        return _form(wanted, reason)
    return RedirectResponse(f"{BASE}/", 303)


@router.post("/login")
async def log_in(
    request: Request,
    api: Api,
    name: Typed = "",
    password: Typed = "",
    key: Typed = "",
    wanted: Typed = "",
) -> Response:
    try:
        if key := key.strip():
            caller = await auth.identify(api, key)
            caller.require("viewer")
            link = await accounts.create_link(api, caller, key)
            login = await accounts.log_in_by_link(api, link.token)
        else:
            login = await accounts.log_in(api, name.replace("\0", " "), password)
    except HTTPException as error:
        return _form(wanted, f"{error.detail[0].upper()}{error.detail[1:]}.", name)
    return _admit(request, login, wanted)


@router.post("/logout")
async def log_out(request: Request, api: Api) -> Response:
    await accounts.log_out(api, request.cookies[LOGIN_COOKIE])
    answer = RedirectResponse(LOGIN, 303)
    answer.delete_cookie(LOGIN_COOKIE, BASE)
    return answer


def _form(wanted: str, reason: str = "", name: str = "") -> Response:
    texts = {"wanted": wanted, "reason": reason, "name": name, "base": BASE}
    page = _PAGE.substitute({place: escape(text) for place, text in texts.items()})
    return HTMLResponse(page, 401 if reason else 200, {"Cache-Control": "no-store"})


def _admit(request: Request, login: Login, wanted: str) -> Response:
    """The API reads no cookie, and this one's path keeps it from even being sent there."""
    answer = RedirectResponse(wanted if wanted.startswith(f"{BASE}/") else f"{BASE}/", 303)
    over_tls = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    answer.set_cookie(
        LOGIN_COOKIE, login.key, expires=login.expires_at, path=BASE, secure=over_tls, httponly=True
    )
    return answer
