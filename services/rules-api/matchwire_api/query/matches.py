"""Golden matches of every sport: lists by kick-off, and one match whole."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, NamedTuple

import msgspec
from asyncpg import Record

from matchwire.definitions import advice
from matchwire.exact_json import JsonObject
from matchwire.feedtypes import Table
from matchwire.golden.matches import (
    BY_ID,
    KICKOFF,
    NO_KICKOFF,
    entity_kinds,
    has_matches,
    is_two_sided,
    with_role,
)
from matchwire.golden.members import kind_of
from matchwire.golden.position import position_text
from matchwire.postgres.database import quoted
from matchwire_api.common.errors import Invalid, NotFound
from matchwire_api.data.stored import Arguments
from matchwire_api.query import lookup
from matchwire_api.query.parameters import MatchQuery, decode_cursor, encode_cursor
from matchwire_api.query.snapshot import GoldenSnapshot, columns_of

_SIDES = ("home_team_id", "away_team_id")
# A filter with more values than this fits so many matches that reading by kick-off finds them.
_MAX_INDEX_SCANS = 50

_AnyOf = tuple[Sequence[str], Sequence[str]]
"""Columns and values: a match fits if one of the columns has one of the values."""


class _KickoffCursor(NamedTuple):
    kickoff: Annotated[datetime, msgspec.Meta(tz=True)]
    golden_id: str


async def listed(snapshot: GoldenSnapshot, query: MatchQuery) -> JsonObject:
    roots = await _chosen_roots(snapshot, query)
    filters = await _filters(snapshot, query, roots)
    found = [(root, row) for root in roots for row in await _page(snapshot, root, query, filters)]
    found.sort(
        key=lambda each: (each[1]["_kickoff"], each[1]["_id"]), reverse=query.order == "desc"
    )
    last = found[query.limit - 1][1] if len(found) > query.limit else None
    return {
        "items": [
            _identified({name: row[name] for name in root.columns}, root, row["_id"])
            for root, row in found[: query.limit]
        ],
        "next": last and encode_cursor((last["_kickoff"], last["_id"])),
        "position": position_text(snapshot.position),
    }


async def get(snapshot: GoldenSnapshot, match_id: str, as_of: datetime | None) -> JsonObject:
    """With its collections and odds. A retired id gives its survivor. Raises NotFound."""
    position = await snapshot.position_at(as_of) if as_of else snapshot.position
    [survivor] = await snapshot.survivors([match_id])
    # Before a merge, the retired id was a match of its own.
    for golden_id in dict.fromkeys([match_id, survivor] if as_of else [survivor]):
        for root in filter(has_matches, snapshot.roots.values()):
            if match := await snapshot.document(root, golden_id, position):
                prices = with_role(snapshot.roots, "odds")
                odds = prices and await snapshot.document(prices, golden_id, position)
                more = {"odds": odds, "position": position_text(position)}
                return _identified(match, root, golden_id) | more
    when = f" at {as_of.isoformat()}" if as_of else ""
    raise NotFound(
        f'there is no golden match "{match_id}"{when}; to look up a provider\'s own id, '
        "use /api/matches?provider=NAME&provider_id=ID"
    )


def _identified(fields: JsonObject, root: Table, golden_id: str) -> JsonObject:
    return fields | {"match_id": golden_id, "feed_type": root.name}


async def _chosen_roots(snapshot: GoldenSnapshot, query: MatchQuery) -> list[Table]:
    """Races and tournaments are listed only if they are asked for."""
    roots = {name: root for name, root in snapshot.roots.items() if has_matches(root)}
    for name in (name for name in query.feed_type if name not in roots):
        if name not in (sports := await snapshot.sport_names()):
            known = list(dict.fromkeys([*roots, *sports]))
            raise Invalid(f'feed_type: "{name}" has no golden matches; {advice(name, known)}')
    chosen = [
        root
        for name, root in roots.items()
        if (name in query.feed_type if query.feed_type else is_two_sided(root))
    ]
    allowed = [root.columns["status"].values for root in chosen]
    if allowed and all(allowed):
        known = list(dict.fromkeys(value for values in allowed for value in values or ()))
        for status in (status for status in query.status if status not in known):
            raise Invalid(f'status: there is no status "{status}"; {advice(status, known)}')
    return chosen


async def _filters(snapshot: GoldenSnapshot, query: MatchQuery, roots: list[Table]) -> list[_AnyOf]:
    """The one that is likely to fit the fewest matches comes first."""
    connection, filters = snapshot.connection, list[_AnyOf]()
    kinds = [kind_of(root.name) for root in roots]
    if query.provider_id is not None:
        own = await lookup.ids_of_provider(connection, kinds, query.provider, query.provider_id)
        filters.append((["golden_id"], own or []))
    if query.team:
        filters.append((_SIDES, await snapshot.survivors(query.team)))
    if query.q.strip():
        named = [*entity_kinds(roots, "team"), *entity_kinds(roots, "competition")]
        races = [kind_of(root.name) for root in roots if not is_two_sided(root)]
        by_word = await lookup.ids_by_word(connection, named + races, query.q)
        columns = (*_SIDES, "competition_id", *["golden_id"] * bool(races))
        filters += [(columns, ids) for ids in sorted(by_word, key=len)]
    if query.competition:
        filters.append((["competition_id"], await snapshot.survivors(query.competition)))
    if query.status:
        filters.append((["status"], query.status))
    return filters


async def _page(
    snapshot: GoldenSnapshot, root: Table, query: MatchQuery, filters: list[_AnyOf]
) -> list[Record]:
    """One row more than a page. An index gives each value's first rows, which are then merged."""
    arguments = Arguments()
    if not is_two_sided(root):
        filters = [
            ([name for name in columns if name not in _SIDES], ids) for columns, ids in filters
        ]
        if not all(columns for columns, _ in filters):
            return []
    indexed = next((each for each in filters if len(each[1]) <= _MAX_INDEX_SCANS), None)
    tests = _conditions(query, [each for each in filters if each is not indexed], arguments)
    first_rows = f"ORDER BY _kickoff {query.order}, _id {query.order} LIMIT {query.limit + 1}"

    def select(*more: str) -> str:
        return f"""SELECT {KICKOFF} AS _kickoff, {BY_ID} AS _id, {columns_of(root)}
            FROM golden.{quoted(root.name)}
            WHERE {" AND ".join([*more, *tests]) or "true"} {first_rows}"""

    if not indexed:
        return await snapshot.connection.fetch(select(), *arguments)
    columns, values = indexed
    each_value = f"unnest({arguments.add(values)}::text[]) AS wanted (_value)"
    scans = " UNION ALL ".join(
        f"SELECT found.* FROM {each_value}, LATERAL ({select(f'{column} = _value')}) found"
        for column in columns
    )
    merged = f"SELECT DISTINCT ON (_kickoff, _id) * FROM ({scans}) scans {first_rows}"
    return await snapshot.connection.fetch(merged, *arguments)


def _conditions(query: MatchQuery, filters: list[_AnyOf], arguments: Arguments) -> list[str]:
    tests = []
    for columns, values in filters:
        wanted = f"ANY({arguments.add(values)}::text[])"
        tests.append(f"({' OR '.join(f'{column} = {wanted}' for column in columns)})")
    if query.provider is not None and query.provider_id is None:
        members = f"matchwire.member WHERE provider = {arguments.add(query.provider.lower())}"
        tests.append(f"golden_id IN (SELECT golden_id FROM {members})")
    if query.season is not None:
        tests.append(f"season = {arguments.add(query.season)}")
    start, end = query.kickoff_range()
    if start:
        tests.append(f"{KICKOFF} >= {arguments.add(start)}")
    if end:
        tests.append(f"{KICKOFF} <= {arguments.add(end)}")
    if start or end:
        tests.append(f"{KICKOFF} < {NO_KICKOFF}")
    if query.cursor is not None:
        kickoff, golden_id = map(arguments.add, decode_cursor(query.cursor, _KickoffCursor))
        beyond = ">" if query.order == "asc" else "<"
        tests.append(f"({KICKOFF}, {BY_ID}) {beyond} ({kickoff}, {golden_id})")
    return tests
