"""Migrates the golden and warehouse tables to the feed types, and builds their composers."""

import logging

from asyncpg import Record

from matchwire.feedtypes import FeedType, root_table
from matchwire.feedtypes.evolution import losses, warehouse_clash
from matchwire.feedtypes.golden_model import Warehouse
from matchwire.feedtypes.role_model import RecordRole
from matchwire.golden import rulings
from matchwire.golden.priority_model import PriorityRules
from matchwire.postgres.database import Connection
from matchwire_conciliate.backlog import SQL
from matchwire_conciliate.composer import Composer
from matchwire_conciliate.golden_tables import GoldenTables
from matchwire_conciliate.sports.field_composer import FieldComposer
from matchwire_conciliate.sports.match_composer import MatchComposer
from matchwire_conciliate.sports.odds_composer import OddsComposer
from matchwire_conciliate.sports.sport import SportComposer, Sports
from matchwire_conciliate.sports.standings_composer import StandingsComposer
from matchwire_conciliate.warehouse.star import stars_of

log = logging.getLogger(__name__)

_COMPOSERS: dict[RecordRole | None, type[Composer]] = {
    "two_sided": MatchComposer,
    "field": FieldComposer,
    "odds": OddsComposer,
    "standings": StandingsComposer,
    None: Composer,
}


async def load_composers(connection: Connection) -> tuple[dict[str, Composer], Sports]:
    """By feed type. Records that a changed definition affects are queued."""
    stored = await connection.fetch(SQL["definitions"])
    declared = [FeedType.model_validate(row["definition"]) for row in stored]
    rows = {row["name"]: row for row in stored if row["partitions"]}
    kinds = _conciliated([kind for kind in declared if kind.name in rows])
    stars, all_dimensions = stars_of(kinds.values())
    rules = {row["name"]: PriorityRules.model_validate(row["rules"] or {}) for row in stored}
    sports = Sports(declared, rows, rules)
    made = {
        name: _COMPOSERS[kind.record_role](kind, rows[name]["version"], rules[name], stars[name])
        for name, kind in kinds.items()
    }
    for composer in made.values():
        if isinstance(composer, SportComposer):
            composer.sports = sports
    if not (changed := [row for row in rows.values() if row["version"] != row["migrated_version"]]):
        return made, sports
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
    outdated = {row["name"] for row in changed}
    for name in [
        name for name in outdated if name in kinds and kinds[name].record_role == "two_sided"
    ]:
        outdated.update(sports[name].feed_types)
    for name in sorted(outdated):
        await rulings.recompose_all(connection, name)
    return made, sports


def _conciliated(streaming: list[FeedType]) -> dict[str, FeedType]:
    kinds: dict[str, FeedType] = {}
    for kind in streaming:
        if kind.is_conciliated:
            if clash := warehouse_clash(kind, kinds.values()):
                log.error("%s has no part in the warehouse, since %s", kind.name, clash)
                kind = kind.model_copy(update={"warehouse": Warehouse()})
            kinds[kind.name] = kind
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
