"""Definitions as people wrote them, kept for their comments."""

import asyncio
from contextlib import suppress
from typing import Any

from matchwire.configuration.comments import rewritten
from matchwire.definitions import Definition, DefinitionError, dump_yaml, load_yaml, parse
from matchwire.postgres.database import Connection, Pool, queries

SQL = queries(__package__, "written_files.sql")


async def keep(db: Connection | Pool, path: str, text: str) -> None:
    await db.execute(SQL["keep"], path, text)


async def is_kept(db: Connection | Pool, path: str) -> bool:
    return await db.fetchval(SQL["text"], path) is not None


async def as_text(
    db: Connection | Pool, path: str, kind: type[Definition], definition: dict[str, Any]
) -> str:
    if (text := await db.fetchval(SQL["text"], path)) is None:
        return dump_yaml(definition)
    return await asyncio.to_thread(_with_comments, text, kind, definition)


def _with_comments(text: str, kind: type[Definition], definition: dict[str, Any]) -> str:
    with suppress(DefinitionError):  # An earlier release may have taken what this one does not.
        return rewritten(text, parse(kind, load_yaml(text) or {}).as_written(), definition)
    return dump_yaml(definition)
