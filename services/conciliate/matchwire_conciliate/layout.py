"""Follows the feed types and priority rules: lays out their tables, and makes their composers."""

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
from matchwire_conciliate.composing import Composer
from matchwire_conciliate.football.composers import COMPOSERS, Football, FootballComposer
from matchwire_conciliate.records import GoldenRecords
from matchwire_conciliate.warehouse.star import stars_of

log = logging.getLogger(__name__)


async def composers(connection: Connection) -> dict[str, Composer]:
    """By feed type. Records that a changed definition bears on go into the backlog."""
    rows = {row["name"]: row for row in await connection.fetch(SQL["definitions"])}
    kinds = _conciliated(rows)
    stars, all_dimensions = stars_of(kinds.values())
    rules = {name: PriorityRules.model_validate(rows[name]["rules"] or {}) for name in kinds}
    made = {
        name: COMPOSERS.get(name, Composer)(kind, rows[name]["version"], rules[name], stars[name])
        for name, kind in kinds.items()
    }
    for composer in made.values():
        if isinstance(composer, FootballComposer):
            composer.football = Football(kinds["match"], kinds["odds"], rules["match"])
    if not (changed := [row for row in rows.values() if row["version"] != row["laid_out"]]):
        return made
    for row in changed:
        await _drop_if_outgrown(connection, row)
    for dimension in all_dimensions:
        await dimension.lay_out(connection)
    for name, composer in made.items():
        await composer.records.lay_out(connection)
        for fact in stars[name].facts:
            await fact.lay_out(connection)
    for name, version, definition, partitions, *_ in changed:
        written = definition if name in kinds else None
        await connection.execute(SQL["note_layout"], name, version, partitions, written)
        for each in FOOTBALL if name == "match" else [name]:
            await rulings.compose_all_again(connection, each)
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


async def _drop_if_outgrown(connection: Connection, row: Record) -> None:
    """The API allows such a change only to a feed type that has never had a record."""
    if row["laid_out_as"]:
        old, new = (FeedType.model_validate(row[name]) for name in ("laid_out_as", "definition"))
        if losses(root_table(old), root_table(new)):
            await GoldenRecords(root_table(old), 0).drop(connection)
            [star] = stars_of([old])[0].values()
            for fact in star.facts:
                await fact.rows.drop(connection)
            for dimension in star.dimensions:
                await dimension.drop_attributes(connection)
