"""A document's changes, read back from the spans in history."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from operator import itemgetter
from typing import Any, Literal

from asyncpg import Record
from pydantic import BaseModel

from matchwire.feedtypes import Table
from matchwire.postgres.database import Connection, Pool, quoted
from matchwire.rules.dates import microseconds
from matchwire_api.common.errors import NotFound
from matchwire_api.common.paging import MAX_ID, Page, Window
from matchwire_api.data.stored import Arguments, check_key, key_of, key_texts, moment_of, snapshot


class PastChange(BaseModel):
    table: str
    key: list[str]
    op: Literal["c", "u", "d"]
    before: dict[str, Any] | None
    after: dict[str, Any] | None
    changed: list[str]
    document_id: str | None
    """Null for a deletion, like `rules_version`."""
    rules_version: int | None


class Moment(BaseModel):
    at: datetime
    """As `as_of`, it gives the document with these changes."""
    changes: list[PastChange]


async def timeline(
    pool: Pool, feed_type: str, provider: str, key: Sequence[str], window: Window
) -> Page[Moment]:
    async with snapshot(pool, feed_type) as (connection, root):
        check_key(root, key)
        times = await _times(connection, root, provider, key, window)
        if not times and window.before == MAX_ID:
            raise NotFound(f"{provider} has never had the {root.name} {' '.join(key)}")
        moments = {at: Moment(at=at, changes=[]) for at in times[: window.limit]}
        for table in root.walk():
            arguments = Arguments()
            shown = f"ANY({arguments.add(list(moments))}::timestamptz[])"
            spans = await connection.fetch(
                f"""SELECT * FROM history.{quoted(table.name)}
                WHERE {arguments.under(table, provider, key)}
                    AND ({_moment("valid_from")} = {shown} OR {_moment("valid_to")} = {shown})
                ORDER BY _version""",
                *arguments,
            )
            for at, change in _changes(table, spans):
                if moment := moments.get(at.replace(microsecond=at.microsecond // 1000 * 1000)):
                    moment.changes.append(change)
    following = microseconds(min(moments)) if len(times) > window.limit else None
    return Page(items=list(moments.values()), next=following)


def _moment(column: str) -> str:
    """A transaction's records share their millisecond, but not always their microsecond."""
    return f"date_trunc('milliseconds', {column})"


async def _times(
    connection: Connection, root: Table, provider: str, key: Sequence[str], window: Window
) -> list[datetime]:
    arguments = Arguments()
    edges = " UNION ".join(
        f"""SELECT unnest(ARRAY[valid_from, valid_to]) FROM history.{quoted(table.name)}
        WHERE {arguments.under(table, provider, key)}"""
        for table in root.walk()
    )
    rows = await connection.fetch(
        f"""SELECT DISTINCT at FROM ({edges}) edges (edge), {_moment("edge")} AS at
        WHERE at < {arguments.add(moment_of(window.before))}
        ORDER BY at DESC LIMIT {window.rows}""",
        *arguments,
    )
    return [at for (at,) in rows]


def _changes(table: Table, spans: Sequence[Record]) -> Iterator[tuple[datetime, PastChange]]:
    """An update ends one span and starts the next at the same time."""
    started = {(span["valid_from"], key_of(table, span)): span for span in spans}
    ended = {(span["valid_to"], key_of(table, span)): span for span in spans if span["valid_to"]}
    for at, key in sorted(started | ended, key=itemgetter(0)):
        old, new = ended.get((at, key)), started.get((at, key))
        before, after = ({n: s[n] for n in table.columns} if s else None for s in (old, new))
        change = PastChange(
            table=table.name,
            key=key_texts(key),
            op="u" if old and new else "c" if new else "d",
            before=before,
            after=after,
            changed=[n for n, value in (after or {}).items() if value != (before or {}).get(n)],
            document_id=new["_document_id"] if new else None,
            rules_version=new["_rules_version"] if new else None,
        )
        yield at, change
