"""Golden teams, players and competitions, and a competition's standings."""

from collections.abc import Sequence
from typing import Literal

from matchwire.exact_json import JsonObject
from matchwire.golden.position import position_text
from matchwire.postgres.database import queries
from matchwire_api.common.errors import NotFound
from matchwire_api.query import lookup
from matchwire_api.query.parameters import ListQuery, decode_cursor, encode_cursor
from matchwire_api.query.snapshot import GoldenSnapshot

SQL = queries(__package__, "entities.sql")

# A word in more names than this is tested on each candidate, which then soon fills a page.
_MAX_NAMES = 3000

EntityKind = Literal["team", "player", "competition"]


async def listed(snapshot: GoldenSnapshot, kind: EntityKind, query: ListQuery) -> JsonObject:
    """In the order of their ids."""
    connection, rows = snapshot.connection, query.limit + 1
    after = "" if query.cursor is None else decode_cursor(query.cursor, str)
    own = await lookup.ids_of_provider(connection, [kind], query.provider, query.provider_id)
    words = await lookup.words_of(connection, query.q) if query.q.strip() else []
    found = {w: await lookup.ids_with_word(connection, [kind], w, _MAX_NAMES) for w in words}
    common = [word for word, ids in found.items() if ids is None]
    filters = [set(ids) for ids in (own, *found.values()) if ids is not None]
    statement, arguments = SQL["next_ids"], [kind, after, rows, common]
    if filters:
        statement += " AND golden_id = ANY($5)"
        arguments.append(list(set.intersection(*filters)))
    fitting = await connection.fetch(f"{statement} ORDER BY golden_id LIMIT $3", *arguments)
    ids = [each for (each,) in fitting] if words or not query.q.strip() else []
    return {
        "items": await _described(snapshot, kind, ids[: query.limit]),
        "next": encode_cursor(ids[-2]) if len(ids) == rows else None,
        "position": position_text(snapshot.position),
    }


async def get(snapshot: GoldenSnapshot, kind: EntityKind, golden_id: str) -> JsonObject:
    """A retired id gives its survivor. Raises NotFound."""
    for entity in await _described(snapshot, kind, await snapshot.survivors([golden_id])):
        return entity | {"position": position_text(snapshot.position)}
    raise NotFound(f'there is no golden {kind} "{golden_id}"')


async def standings(snapshot: GoldenSnapshot, golden_id: str, season: int | None) -> JsonObject:
    """The latest season's by default. Raises NotFound."""
    competition = await get(snapshot, "competition", golden_id)
    tables = dict(await snapshot.connection.fetch(SQL["seasons"], competition["id"]))
    if not (table_id := tables.get(max(tables, default=None) if season is None else season)):
        known = f" for {season}, but for {', '.join(map(str, tables))}" if tables else ""
        raise NotFound(f"the competition {competition['id']} has no standings{known}")
    table = await snapshot.document(snapshot.roots["competition"], table_id, snapshot.position)
    return (table or {}) | {"position": position_text(snapshot.position)}


async def _described(
    snapshot: GoldenSnapshot, kind: EntityKind, ids: Sequence[str]
) -> list[JsonObject]:
    return [dict(row) for row in await snapshot.connection.fetch(SQL["described"], kind, ids)]
