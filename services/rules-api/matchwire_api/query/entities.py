"""Golden teams, players and competitions, and a competition's standings."""

from collections.abc import Sequence
from typing import Literal

from matchwire.exact_json import JsonObject
from matchwire.golden.matches import entity_kinds, with_role
from matchwire.golden.members import feed_type_of
from matchwire.golden.position import position_text
from matchwire.postgres.database import queries, quoted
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
    roots = (root for name, root in snapshot.roots.items() if name in (query.feed_type or [name]))
    kinds = entity_kinds(roots, kind)
    after = "" if query.cursor is None else decode_cursor(query.cursor, str)
    own = await lookup.ids_of_provider(connection, kinds, query.provider, query.provider_id)
    words = await lookup.words_of(connection, query.q) if query.q.strip() else []
    found = {w: await lookup.ids_with_word(connection, kinds, w, _MAX_NAMES) for w in words}
    common = [word for word, ids in found.items() if ids is None]
    filters = [set(ids) for ids in (own, *found.values()) if ids is not None]
    statement, arguments = SQL["next_ids"], [kinds, after, rows, common]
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
    root, tables = with_role(snapshot.roots, "standings"), {}
    if root:
        seasons = (
            f"SELECT season, golden_id FROM golden.{quoted(root.name)} WHERE competition_id = $1"
        )
        tables = dict(
            sorted(map(tuple, await snapshot.connection.fetch(seasons, competition["id"])))
        )
    table_id = tables.get(max(tables, default=None) if season is None else season)
    if not (root and table_id):
        known = f" for {season}, but for {', '.join(map(str, tables))}" if tables else ""
        raise NotFound(f"the competition {competition['id']} has no standings{known}")
    table = await snapshot.document(root, table_id, snapshot.position)
    return (table or {}) | {"position": position_text(snapshot.position)}


async def _described(
    snapshot: GoldenSnapshot, kind: EntityKind, ids: Sequence[str]
) -> list[JsonObject]:
    kinds = entity_kinds(snapshot.roots.values(), kind)
    return [
        {"id": golden_id, "name": name, "feed_type": feed_type_of(own), "providers": providers}
        for golden_id, name, own, providers in await snapshot.connection.fetch(
            SQL["described"], kinds, ids
        )
    ]
