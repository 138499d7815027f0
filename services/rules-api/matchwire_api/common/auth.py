"""Who is calling, and whether their role allows it. Each request looks its key up afresh."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends

from matchwire.postgres.database import queries
from matchwire.service.keys import Role, key_hash
from matchwire.service.web import BearerKey, unauthorized
from matchwire_api.common.context import Api, Context
from matchwire_api.common.errors import Forbidden

SQL = queries(__package__, "auth.sql")

_INCLUDES: dict[Role, set[Role]] = {
    "admin": {"admin", "editor", "viewer", "service"},
    "editor": {"editor", "viewer"},
    "viewer": {"viewer"},
    "service": {"service"},
    "provider": {"provider"},
}


@dataclass(frozen=True)
class Caller:
    name: str
    role: Role
    provider: str | None = None

    def may(self, role: Role) -> bool:
        return role in _INCLUDES[self.role]

    def require(self, role: Role) -> None:
        if not self.may(role):
            raise Forbidden(f"this needs the role {role}, and {self.name} has {self.role}")


MATCHWIRE = Caller("matchwire", "admin")


async def identify(context: Context, key: str) -> Caller:
    found = await context.pool.fetchrow(SQL["caller"], key_hash(key))
    if not found:
        raise unauthorized("this key is unknown, revoked or expired")
    return Caller(**found)


def at_least(*any_of: Role) -> Callable[..., Awaitable[Any]]:
    async def check(key: BearerKey, context: Api) -> Caller:
        caller = await identify(context, key)
        if not any(map(caller.may, any_of)):
            caller.require(any_of[0])
        return caller

    return check


Viewer = Annotated[Caller, Depends(at_least("viewer"))]
Sender = Annotated[Caller, Depends(at_least("viewer", "provider"))]
Editor = Annotated[Caller, Depends(at_least("editor"))]
Admin = Annotated[Caller, Depends(at_least("admin"))]
Service = Annotated[Caller, Depends(at_least("service"))]
