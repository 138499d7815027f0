"""Logging in and out. These are plain forms, so a stranger's visit keeps nothing in memory."""

from html import escape
from pathlib import Path
from string import Template
from typing import Annotated
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.exceptions import HTTPException

from matchwire_api.access import accounts, single_sign_on
from matchwire_api.access.accounts import Login
from matchwire_api.common import auth
from matchwire_api.common.context import Api, Context
from matchwire_api.studio.addresses import BASE, LOGIN, LOGIN_COOKIE

router = APIRouter(include_in_schema=False)

_PAGE = Template((Path(__file__).parent / "login.html").read_text())

_BEGUN_COOKIE, _BEGUN_SECONDS = "matchwire_sign_on", 600

Typed = Annotated[str, Form(max_length=2000)]


@router.get("/login")
async def show_login(
    request: Request, api: Api, link: str = "", wanted: Annotated[str, Query(alias="next")] = ""
) -> Response:
    if not link:
        return _form(api, wanted)
    try:
        return _admit(request, await accounts.log_in_by_link(api, link), wanted)
    except HTTPException:
        pass
    try:
        await auth.identify(api, request.cookies.get(LOGIN_COOKIE, ""))
    except HTTPException:
        reason = "This link has been used or has expired. “matchwire login” prints a new one."
        return _form(api, wanted, reason)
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
        return _form(api, wanted, _sentence(error), name)
    return _admit(request, login, wanted)


@router.get("/login/oidc")
async def begin_single_sign_on(
    request: Request, api: Api, wanted: Annotated[str, Query(alias="next")] = ""
) -> Response:
    if not api.settings.oidc_issuer:
        return _form(api, wanted, "Single sign-on is not set up.")
    try:
        url, begun = await single_sign_on.begin(api.settings, _return_address(request))
    except HTTPException as error:
        return _form(api, wanted, _sentence(error))
    answer, kept = RedirectResponse(url, 303), urlencode(begun | {"wanted": wanted})
    answer.set_cookie(
        _BEGUN_COOKIE, kept, _BEGUN_SECONDS, path=LOGIN, secure=_is_tls(request), httponly=True
    )
    return answer


@router.get("/login/oidc/return")
async def finish_single_sign_on(request: Request, api: Api) -> Response:
    begun = dict(parse_qsl(request.cookies.get(_BEGUN_COOKIE, "")))
    wanted, address = begun.get("wanted", ""), _return_address(request)
    try:
        login = await single_sign_on.finish(api, address, begun, request.query_params)
        answer = _admit(request, login, wanted)
    except HTTPException as error:
        answer = _form(api, wanted, _sentence(error))
    answer.delete_cookie(_BEGUN_COOKIE, LOGIN)
    return answer


def _return_address(request: Request) -> str:
    return f"{'https' if _is_tls(request) else 'http'}://{request.url.netloc}{LOGIN}/oidc/return"


def _is_tls(request: Request) -> bool:
    return "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))


def _sentence(error: HTTPException) -> str:
    return f"{error.detail[0].upper()}{error.detail[1:]}."


@router.post("/logout")
async def log_out(request: Request, api: Api) -> Response:
    await accounts.log_out(api, request.cookies[LOGIN_COOKIE])
    answer = RedirectResponse(LOGIN, 303)
    answer.delete_cookie(LOGIN_COOKIE, BASE)
    return answer


def _form(api: Context, wanted: str, reason: str = "", name: str = "") -> Response:
    texts = {"wanted": wanted, "reason": reason, "name": name, "base": BASE}
    texts |= {
        "next": urlencode({"next": wanted}),
        "hidden": "" if api.settings.oidc_issuer else "hidden",
    }
    page = _PAGE.substitute({place: escape(text) for place, text in texts.items()})
    return HTMLResponse(page, 401 if reason else 200, {"Cache-Control": "no-store"})


def _admit(request: Request, login: Login, wanted: str) -> Response:
    """The API reads no cookie, and this one's path keeps it from even being sent there."""
    answer = RedirectResponse(wanted if wanted.startswith(f"{BASE}/") else f"{BASE}/", 303)
    over_tls = _is_tls(request)
    answer.set_cookie(
        LOGIN_COOKIE, login.key, expires=login.expires_at, path=BASE, secure=over_tls, httponly=True
    )
    return answer
