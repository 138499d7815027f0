"""Providers. Their names are kept in small letters, and match in any case."""

from pydantic import BaseModel

from matchwire.postgres.database import Connection, Pool, queries
from matchwire_api.common.editing import Edit
from matchwire_api.common.errors import Conflict, NotFound

SQL = queries(__package__, "providers.sql")


class StoredProvider(BaseModel):
    name: str
    description: str
    feed_types: list[str] = []
    """Those for which it has a feed."""


async def listed(db: Connection | Pool, after: str = "", limit: int = 1000) -> list[StoredProvider]:
    return [StoredProvider(**row) for row in await db.fetch(SQL["providers"], None, after, limit)]


async def get(db: Connection | Pool, name: str) -> StoredProvider:
    row = await db.fetchrow(SQL["providers"], name.strip().lower(), "", 1)
    if not row:
        raise NotFound(f'there is no provider "{name}"')
    return StoredProvider(**row)


async def create(edit: Edit, name: str, description: str = "") -> StoredProvider:
    if not await edit.connection.fetchval(SQL["add"], name.lower(), description):
        raise Conflict(f'there is a provider "{name}" already')
    await edit.record("create provider", name.lower())
    return await get(edit.connection, name)


async def describe(edit: Edit, name: str, description: str) -> StoredProvider:
    name = (await get(edit.connection, name)).name
    await edit.connection.execute(SQL["describe"], name, description)
    await edit.record("describe provider", name)
    return await get(edit.connection, name)


async def delete(edit: Edit, name: str) -> None:
    """Only one that was never used, since stored rows and their lineage name their provider."""
    name = (await get(edit.connection, name)).name
    if await edit.connection.fetchval(SQL["is_used"], name):
        raise Conflict(
            f"{name} has published rules, keys or documents; `matchwire erase` removes it all"
        )
    await edit.connection.execute(SQL["delete"], name)
    await edit.record("delete provider", name)
