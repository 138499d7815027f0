"""Who did what, and when. An entry commits with the change that it tells of."""

from datetime import datetime

from pydantic import BaseModel

from matchwire.postgres.database import Connection, queries
from matchwire_api.common.auth import Caller
from matchwire_api.common.context import Context
from matchwire_api.common.paging import Page, Window

SQL = queries(__package__, "audit.sql")


class AuditEntry(BaseModel):
    id: int
    at: datetime
    actor: str
    action: str
    subject: str
    detail: str


async def record(
    connection: Connection, caller: Caller, action: str, subject: str, detail: str = ""
) -> None:
    await connection.execute(SQL["record"], caller.name, action, subject, detail)


async def entries(context: Context, window: Window) -> Page[AuditEntry]:
    rows = await context.pool.fetch(SQL["audit"], window.before, window.rows)
    return window.page(rows, AuditEntry)
