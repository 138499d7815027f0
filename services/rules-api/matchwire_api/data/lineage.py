"""Where a stored field's value came from, and what it was before."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from asyncpg import Record

from matchwire.definitions import advice
from matchwire.feedtypes import Table
from matchwire.postgres.database import Pool, quoted
from matchwire.rules import Mapper
from matchwire.rules.dates import microseconds
from matchwire_api.common.errors import Invalid, NotFound
from matchwire_api.common.paging import MAX_ID, Page, Window
from matchwire_api.data.rule_trace import RuleTrace, trace
from matchwire_api.data.stored import Arguments, check_key, moment_of, snapshot
from matchwire_api.feeds import feeds
from matchwire_api.rules import bundles


class FieldValue(RuleTrace):
    value: Any
    valid_from: datetime
    valid_to: datetime | None
    """Null for the present value."""
    document_id: str
    """Of the document that brought the value, not of those that repeated it."""
    rules_version: int


async def lineage(
    pool: Pool, feed_type: str, provider: str, key: Sequence[str], field: str, window: Window
) -> Page[FieldValue]:
    """The values that a field has had, the latest first. `field` is as in `events.minute`."""
    async with snapshot(pool, feed_type) as (connection, root):
        fields = {
            t.field_path(name): (t, name) for t in root.walk() for name in t.definition.fields
        }
        if field not in fields:
            raise Invalid(f'{root.name} has no field "{field}"; {advice(field, fields)}')
        table, name = fields[field]
        check_key(table, key)
        arguments = Arguments()
        query = _values(table, name, arguments.under(table, provider, key))
        rows = await connection.fetch(
            f"""{query} WHERE valid_from < {arguments.add(moment_of(window.before))}
            ORDER BY valid_from DESC LIMIT {window.rows}""",
            *arguments,
        )
    if not rows and window.before == MAX_ID:
        raise NotFound(f"{provider} has never had the {table.name} {' '.join(key)}")
    feed, shown = await feeds.get(pool, provider, feed_type), rows[: window.limit]
    versions = {row["rules_version"] for row in shown}
    mappers = {version: await bundles.published(pool, feed, version) for version in versions}
    return Page(
        items=[_traced(row, mappers[row["rules_version"]], name) for row in shown],
        next=microseconds(shown[-1]["valid_from"]) if len(rows) > window.limit else None,
    )


def _values(table: Table, name: str, record: str) -> str:
    """A record's spans, with those run together over which this field stayed the same."""
    return f"""
        WITH spans AS (
            SELECT {quoted(name)} AS value, valid_from, valid_to, _document_id AS document_id,
                _rules_version AS rules_version, _rule, _path,
                (lag({quoted(name)}) OVER by_time, lag(valid_to) OVER by_time)
                    IS DISTINCT FROM ({quoted(name)}, valid_from) AS is_new
            FROM history.{quoted(table.name)} WHERE {record}
            WINDOW by_time AS (ORDER BY valid_from)
        ), runs AS (
            SELECT *, count(*) FILTER (WHERE is_new) OVER (ORDER BY valid_from) AS run FROM spans
        ), ends AS (
            SELECT DISTINCT ON (run) run, valid_to FROM runs ORDER BY run, valid_from DESC)
        SELECT value, valid_from, ends.valid_to, document_id, rules_version, _rule, _path
        FROM (SELECT * FROM runs WHERE is_new) starts JOIN ends USING (run)"""


def _traced(row: Record, mapper: Mapper, name: str) -> FieldValue:
    return FieldValue(**row, **dict(trace(mapper, row["_rule"], row["_path"], name)))
