"""How many stored values go if a drifted path is given up."""

import asyncio
from collections import defaultdict

from pydantic import BaseModel

from matchwire.drift.dependents import readers_of
from matchwire.feedtypes import Table
from matchwire.postgres.database import Connection, Pool, quoted
from matchwire.rules import Mapper, Problem
from matchwire.rules.records import Record, records_in
from matchwire.rules.renames import parse_member_path
from matchwire_api.common.errors import Conflict
from matchwire_api.feeds import feeds
from matchwire_api.review import queue
from matchwire_api.review.fixes import ItemDocument
from matchwire_api.review.queue import ReviewItem
from matchwire_api.rules import bundles

_FieldOrCollection = tuple[Table, str | None]
"""A field, or with None a collection's records."""


class Emptying(BaseModel):
    values: int
    """At most this many go, each when its record is next delivered."""
    fields: dict[str, int]
    """How many of them each field or collection has."""


async def count(db: Connection | Pool, item: ReviewItem) -> Emptying:
    """Raises Conflict for an item that cannot empty anything."""
    if not (item.can_empty and item.problem):
        raise Conflict(f"the review item {item.id} is no open drift that could empty a field")
    mapper = await bundles.published(db, await feeds.get(db, item.provider, item.feed_type))
    sample, counts = await queue.sample_of(db, item.id), {}
    for table, name in await asyncio.to_thread(_targets, mapper, item.problem, sample):
        counts[table.field_path(name) if name else ".".join(table.path)] = await db.fetchval(
            f"SELECT count({quoted(name) if name else '*'}) FROM feed.{quoted(table.name)} "
            "WHERE provider = $1",
            item.provider,
        )
    fields = {name: number for name, number in sorted(counts.items()) if number}
    return Emptying(values=sum(fields.values()), fields=fields)


def _targets(
    mapper: Mapper, problem: Problem, sample: ItemDocument | None
) -> set[_FieldOrCollection]:
    """What the rules make from the path, and leave empty in the item's document."""
    found: set[_FieldOrCollection] = set()
    if problem.kind != "changed_type" and problem.field in mapper.plan.fields:
        found.add(mapper.plan.field(problem.field))
    if not sample or not (compiled := mapper.layouts.get(problem.layout or "")):
        return found
    used = readers_of(compiled.roots, parse_member_path(problem.source_path or ""))
    records: dict[Table, list[Record]] = defaultdict(list)
    for _, record in records_in(mapper.map(sample.content, sample.meta).roots):
        records[record.origin.table].append(record)
    lists = {origin.table for origin, one in used.items() if one.identifies or one.selects}
    found |= {(table, None) for table in lists if table.path and table not in records}
    for table, own in records.items():
        names = {name for record in own for name in used[record.origin].fields}
        found |= {(table, n) for n in names if all(each.values.get(n) is None for each in own)}
    return found
