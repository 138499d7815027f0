"""Keys for programs, and accounts with passwords for people."""

import asyncio
import secrets
import time
from collections import deque
from datetime import datetime
from typing import Literal

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from pydantic import BaseModel

from matchwire.postgres import database
from matchwire.postgres.database import queries
from matchwire.service.keys import Role, key_hash, new_key
from matchwire.service.web import unauthorized
from matchwire_api.common import audit, auth
from matchwire_api.common.auth import Caller
from matchwire_api.common.context import Context
from matchwire_api.common.editing import Edit
from matchwire_api.common.errors import Conflict, Invalid, NotFound
from matchwire_api.common.paging import Page, Window
from matchwire_api.feeds import providers

SQL = queries(__package__, "accounts.sql")

PersonRole = Literal["admin", "editor", "viewer"]

_RESERVED_NAMES = (auth.MATCHWIRE.name, "matchwire_api_key", "matchwire_service_key")

_hasher = PasswordHasher()
# Each hash takes 64 MiB.
_hashing = asyncio.Semaphore(2)
_waiting = asyncio.Semaphore(2)
_check_seconds = deque([0.3], maxlen=10)


class ApiKey(BaseModel):
    id: int
    name: str
    role: Role
    provider: str | None
    from_settings: bool
    created_at: datetime


class NewApiKey(ApiKey):
    key: str
    """Shown this once."""


class UserAccount(BaseModel):
    name: str
    role: PersonRole
    created_at: datetime


class Login(BaseModel):
    key: str
    role: PersonRole
    expires_at: datetime


class LoginLink(BaseModel):
    token: str
    path: str
    """Where in this service a browser logs in with it."""
    expires_at: datetime


async def keys(context: Context, window: Window) -> Page[ApiKey]:
    return window.page(await context.pool.fetch(SQL["keys"], window.before, window.rows), ApiKey)


async def create_key(edit: Edit, name: str, role: Role, provider: str | None) -> NewApiKey:
    _check_name(name)
    if (role == "provider") != (provider is not None):
        raise Invalid("a key names a provider if, and only if, its role is provider")
    if provider is not None:
        provider = (await providers.get(edit.connection, provider)).name
    key = new_key()
    [row] = await edit.connection.fetch(SQL["add_key"], key_hash(key), name, role, provider)
    await edit.record("create key", name, f"{role} {provider or ''}".strip())
    return NewApiKey(key=key, **row)


async def revoke_key(edit: Edit, key_id: int) -> None:
    row = await edit.connection.fetchrow(SQL["delete_key"], key_id)
    if not row:
        raise NotFound(f"there is no key {key_id}")
    if row["from_settings"]:
        raise Conflict(f"this key is the setting {row['name']}; change that, and restart rules-api")
    await edit.record("revoke key", row["name"])


async def install_configured_keys(edit: Edit) -> None:
    for setting, role in (("api_key", "admin"), ("service_key", "service")):
        digest = key_hash(edit.context.settings.need(setting))
        name = f"MATCHWIRE_{setting.upper()}"
        await edit.connection.execute(SQL["install_key"], digest, name, role)


async def accounts(context: Context, after: str, limit: int) -> list[UserAccount]:
    return [UserAccount(**row) for row in await context.pool.fetch(SQL["accounts"], after, limit)]


async def create_account(
    context: Context, caller: Caller, name: str, role: PersonRole, password: str
) -> UserAccount:
    _check_name(name)
    digest = await _hash(password)
    async with database.transaction(context.pool) as connection:
        row = await connection.fetchrow(SQL["add_account"], name.lower(), role, digest)
        if not row:
            raise Conflict(f'there is a user "{name}" already')
        await audit.record(connection, caller, "create user", row["name"], role)
    return UserAccount(**row)


async def change_account(
    context: Context, caller: Caller, name: str, role: PersonRole | None, password: str | None
) -> UserAccount:
    digest = await _hash(password) if password else None
    async with database.transaction(context.pool) as connection:
        row = await connection.fetchrow(SQL["change_account"], name.lower(), role, digest)
        if not row:
            raise NotFound(f'there is no user "{name}"')
        if role not in (None, "admin"):
            await _check_an_admin_remains(connection, caller, name)
        detail = ", ".join(filter(None, (role, password and "new password")))
        await audit.record(connection, caller, "change user", row["name"], detail)
    return UserAccount(**row)


async def delete_account(context: Context, caller: Caller, name: str) -> None:
    async with database.transaction(context.pool) as connection:
        if not await connection.fetchval(SQL["delete_account"], name.lower()):
            raise NotFound(f'there is no user "{name}"')
        await _check_an_admin_remains(connection, caller, name)
        await audit.record(connection, caller, "delete user", name.lower())


def _check_name(name: str) -> None:
    """The audit log tells callers apart by name alone."""
    if name.strip().lower() in _RESERVED_NAMES:
        raise Invalid(f'"{name}" is a name of the system in the audit log; choose another')


async def _check_an_admin_remains(
    connection: database.Connection, caller: Caller, name: str
) -> None:
    """Call it after the change. An admin's key may remove the last one, and can add another."""
    if caller.name == name.lower():
        await connection.execute(SQL["lock_admins"])
        if not await connection.fetchval(SQL["has_admin"]):
            raise Conflict("you are the last admin; make another user an admin first")


async def log_in(context: Context, name: str, password: str) -> Login:
    name = name.strip().lower()
    row = await context.pool.fetchrow(SQL["attempt_login"], name)
    matches = await _verify(row["password_hash"] if row else None, password)
    if not (row and matches):
        raise unauthorized("wrong name or password; after ten wrong tries, wait half a minute")
    key = new_key()
    async with database.transaction(context.pool) as connection:
        expires_at = await connection.fetchval(SQL["start_login"], key_hash(key), name)
        await audit.record(connection, Caller(name, row["role"]), "log in", name)
    return Login(key=key, role=row["role"], expires_at=expires_at)


async def log_in_as(context: Context, name: str, role: PersonRole) -> Login:
    """For a person whom an identity provider vouches for. They have no account here."""
    _check_name(name)
    key = new_key()
    async with database.transaction(context.pool) as connection:
        expires_at = await connection.fetchval(
            SQL["start_vouched_login"], key_hash(key), name, role
        )
        await audit.record(connection, Caller(name, role), "log in", name, "by single sign-on")
    return Login(key=key, role=role, expires_at=expires_at)


async def create_link(context: Context, caller: Caller, key: str) -> LoginLink:
    token = secrets.token_urlsafe(24)
    async with database.transaction(context.pool) as connection:
        expires_at = await connection.fetchval(SQL["add_link"], key_hash(token), key_hash(key))
        if not expires_at:
            raise unauthorized("this key is revoked")
        await audit.record(connection, caller, "create login link", caller.name)
    return LoginLink(token=token, path=f"/studio/login?link={token}", expires_at=expires_at)


async def log_in_by_link(context: Context, token: str) -> Login:
    key = new_key()
    async with database.transaction(context.pool) as connection:
        expires_at = await connection.fetchval(SQL["use_link"], key_hash(key), key_hash(token))
        if not (row := await connection.fetchrow(auth.SQL["caller"], key_hash(key))):
            raise unauthorized("this link has been used or has expired")
        await audit.record(connection, Caller(**row), "log in", row["name"], "by a link")
    return Login(key=key, role=row["role"], expires_at=expires_at)


async def log_out(context: Context, key: str) -> None:
    await context.pool.execute(SQL["end_login"], key_hash(key))


async def _hash(password: str) -> str:
    async with _hashing:
        return await asyncio.to_thread(_hasher.hash, password)


async def _verify(digest: str | None, password: str) -> bool:
    """An unknown name takes as long as a known one, but no CPU, and waits in a queue of its own."""
    if digest is None:
        async with _waiting:
            await asyncio.sleep(secrets.choice(_check_seconds))
        return False
    async with _hashing:
        started = time.monotonic()
        try:
            return await asyncio.to_thread(_hasher.verify, digest, password)
        except VerificationError:
            return False
        finally:
            _check_seconds.append(time.monotonic() - started)
