"""Keys, users, logins and the audit log."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import Field

from matchwire.definitions import pattern
from matchwire.service.web import BearerKey
from matchwire_api.access import accounts
from matchwire_api.access.accounts import (
    ApiKey,
    Login,
    LoginLink,
    NewApiKey,
    PersonRole,
    UserAccount,
)
from matchwire_api.common import audit
from matchwire_api.common.audit import AuditEntry
from matchwire_api.common.auth import Admin, Caller, Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.editing import editing
from matchwire_api.common.paging import Page, Paged
from matchwire_api.common.params import AfterQuery, Body, LimitQuery, PathId

router = APIRouter(prefix="/api", tags=["Access"])

_USER_NAME = pattern(
    r"^[A-Za-z0-9][A-Za-z0-9._@+-]*$",
    "a user's name is one word, such as ana.silva or an e-mail address, with no spaces or accents",
)

Password = Annotated[str, Field(min_length=10, max_length=200)]


class KeyRequest(Body):
    name: str = Field(min_length=1, max_length=100)
    role: Literal["admin", "editor", "viewer", "provider"]
    provider: str | None = None
    """For the role `provider`: the one for which the key can push."""


class Credentials(Body):
    name: str = Field(max_length=100)
    password: str = Field(max_length=200)


class NewUser(Body):
    name: str = Field(pattern=_USER_NAME, max_length=100)
    role: PersonRole
    password: Password


class UserEdit(Body):
    role: PersonRole | None = None
    password: Password | None = None
    """A new one ends the user's logins."""


@router.post("/login")
async def log_in(api: Api, body: Credentials) -> Login:
    """Gives a key that lasts 12 hours."""
    return await accounts.log_in(api, body.name, body.password)


@router.post("/login-links", status_code=201)
async def create_login_link(api: Api, caller: Viewer, key: BearerKey) -> LoginLink:
    """It opens the studio once, within an hour, with the caller's name and role."""
    return await accounts.create_link(api, caller, key)


@router.post("/logout", status_code=204)
async def log_out(api: Api, _: Viewer, key: BearerKey) -> None:
    await accounts.log_out(api, key)


@router.get("/me")
async def who_am_i(caller: Viewer) -> Caller:
    return caller


@router.get("/keys")
async def list_keys(api: Api, _: Admin, window: Paged) -> Page[ApiKey]:
    return await accounts.keys(api, window)


@router.post("/keys", status_code=201)
async def create_key(api: Api, caller: Admin, body: KeyRequest) -> NewApiKey:
    async with editing(api, caller) as edit:
        return await accounts.create_key(edit, body.name, body.role, body.provider)


@router.delete("/keys/{key_id}", status_code=204)
async def revoke_key(api: Api, caller: Admin, key_id: PathId) -> None:
    async with editing(api, caller) as edit:
        await accounts.revoke_key(edit, key_id)


@router.get("/users")
async def list_users(
    api: Api, _: Admin, after: AfterQuery = "", limit: LimitQuery = 1000
) -> list[UserAccount]:
    return await accounts.accounts(api, after, limit)


@router.post("/users", status_code=201)
async def create_user(api: Api, caller: Admin, body: NewUser) -> UserAccount:
    return await accounts.create_account(api, caller, body.name, body.role, body.password)


@router.patch("/users/{name}")
async def change_user(api: Api, caller: Admin, name: str, body: UserEdit) -> UserAccount:
    return await accounts.change_account(api, caller, name, body.role, body.password)


@router.delete("/users/{name}", status_code=204)
async def delete_user(api: Api, caller: Admin, name: str) -> None:
    await accounts.delete_account(api, caller, name)


@router.get("/audit")
async def read_audit_log(api: Api, _: Admin, window: Paged) -> Page[AuditEntry]:
    return await audit.entries(api, window)
