"""Migrates the golden and warehouse tables to the feed types, and builds their composers."""

import logging

from asyncpg import Record

from matchwire.feedtypes import FeedType, root_table
from matchwire.feedtypes.declarations import FOOTBALL
from matchwire.feedtypes.evolution import losses, warehouse_clash
from matchwire.feedtypes.golden_model import Warehouse
from matchwire.golden import rulings
from matchwire.golden.priority_model import PriorityRules
from matchwire.postgres.database import Connection
from matchwire_conciliate.backlog import SQL
from matchwire_conciliate.composer import Composer
from matchwire_conciliate.football.composers import (
    FootballComposer,
    FootballContext,
    OddsComposer,
    StandingsComposer,
)
from matchwire_conciliate.football.match_composer import MatchComposer
from matchwire_conciliate.golden_tables import GoldenTables
from matchwire_conciliate.warehouse.star import stars_of

log = logging.getLogger(__name__)

_COMPOSERS: dict[str, type[Composer]] = {
    "match": MatchComposer,
    "odds": OddsComposer,
    "competition": StandingsComposer,
}


async def load_composers(connection: Connection) -> dict[str, Composer]:
    """By feed type. Records that a changed definition affects are queued."""
    rows = {row["name"]: row for row in await connection.fetch(SQL["definitions"])}
    kinds = _conciliated(rows)
    stars, all_dimensions = stars_of(kinds.values())
    rules = {name: PriorityRules.model_validate(rows[name]["rules"] or {}) for name in kinds}
    made = {
        name: _COMPOSERS.get(name, Composer)(kind, rows[name]["version"], rules[name], stars[name])
        for name, kind in kinds.items()
    }
    for composer in made.values():
        if isinstance(composer, FootballComposer):
            composer.football = FootballContext(kinds["match"], kinds["odds"], rules["match"])
    if not (changed := [row for row in rows.values() if row["version"] != row["migrated_version"]]):
        return made
    for row in changed:
        await _drop_if_incompatible(connection, row)
    for dimension in all_dimensions:
        await dimension.migrate(connection)
    for name, composer in made.items():
        await composer.tables.migrate(connection)
        for fact in stars[name].facts:
            await fact.migrate(connection)
    for name, version, definition, partitions, *_ in changed:
        written = definition if name in kinds else None
        await connection.execute(SQL["note_layout"], name, version, partitions, written)
        for each in FOOTBALL if name == "match" else [name]:
            await rulings.recompose_all(connection, each)
    return made


def _conciliated(rows: dict[str, Record]) -> dict[str, FeedType]:
    kinds: dict[str, FeedType] = {}
    for name, row in rows.items():
        if (kind := FeedType.model_validate(row["definition"])).is_conciliated:
            if clash := warehouse_clash(kind, kinds.values()):
                log.error("%s has no part in the warehouse, since %s", name, clash)
                kind = kind.model_copy(update={"warehouse": Warehouse()})
            kinds[name] = kind
    return kinds


async def _drop_if_incompatible(connection: Connection, row: Record) -> None:
    """The API allows such a change only to a feed type that has never had a record."""
    if row["migrated_definition"]:
        old, new = (
            FeedType.model_validate(row[name]) for name in ("migrated_definition", "definition")
        )
        if losses(root_table(old), root_table(new)):
            await GoldenTables(root_table(old), 0).drop(connection)
            [star] = stars_of([old])[0].values()
            for fact in star.facts:
                await fact.rows.drop(connection)
            for dimension in star.dimensions:
                await dimension.drop_attributes(connection)
