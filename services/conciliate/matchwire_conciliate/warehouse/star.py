"""A feed type's part of the warehouse."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from matchwire import exact_json
from matchwire.feedtypes import FeedType, Table, root_table
from matchwire.feedtypes.declarations import attribute_types
from matchwire.feedtypes.golden_model import Dimension
from matchwire.golden.sources import TableRow, Tree, read_rows
from matchwire.postgres.database import Connection
from matchwire_conciliate import backlog, history
from matchwire_conciliate.golden_tables import RowChange
from matchwire_conciliate.survivorship import Survivorship
from matchwire_conciliate.warehouse.dimensions import DimensionTable, EntityObservation, name_of
from matchwire_conciliate.warehouse.facts import FactTable, items_of
from matchwire_conciliate.warehouse.timeline import BEGINNING, moment


class Star:
    def __init__(
        self, root: Table, dimensions: list[DimensionTable], facts: list[FactTable]
    ) -> None:
        self.dimensions, self.facts = dimensions, facts
        self._read: dict[str, set[str]] = {}
        """By table, the fields that it reads."""
        self._reads_history = False
        for fact in (each.declared for each in facts):
            by = (reference.by for reference in fact.references().values())
            self._note_read(root, fact.collection, {*fact.fields, *fact.time, *by})
        for declared in (each.declared for each in dimensions if each.declared):
            self._reads_history |= not declared.sources
            for source in declared.sources:
                names = {source.id, *source.attributes.values(), *declared.effective}
                self._note_read(root, source.collection, names)

    def _note_read(self, root: Table, collection: str, names: set[str]) -> None:
        """A name means the collection's own field, or else that of the nearest record above."""
        tables = [root]
        for step in filter(None, collection.split(".")):
            tables.append(tables[-1].children[step])
        for table in reversed(tables):
            self._read.setdefault(table.name, set()).update(names.intersection(table.columns))
            names = names.difference(table.columns)

    def is_changed_by(self, changes: Iterable[RowChange]) -> bool:
        """Most live changes are of the clock and the statistics, which it does not read."""
        return self._reads_history or any(
            not (before and after) or any(before[n] != after[n] for n in self._read[table.name])
            for table, before, after in changes
            if table.name in self._read
        )

    async def update(
        self,
        connection: Connection,
        survivorship: Survivorship,
        trees: Mapping[str, Tree],
        members: Mapping[str, list[str]],
    ) -> None:
        """Takes golden trees, and for each all the members that it has or had."""
        left: dict[DimensionTable, set[int]] = defaultdict(set)
        histories = None
        for dimension in self.dimensions:
            declared = dimension.declared
            assert declared
            if declared.sources:
                seen = {
                    each: _named_in(declared, survivorship.root, t) for each, t in trees.items()
                }
            else:
                histories = histories or await _histories(
                    connection, survivorship.root, trees, members
                )
                seen = {
                    each: _observed_in_history(declared, each, survivorship, histories[each])
                    for each in trees
                }
            left[dimension] |= await dimension.observe(connection, seen)
        for fact in self.facts:
            for dimension, keys in (await fact.update(connection, trees)).items():
                left[dimension] |= keys
        for dimension, keys in left.items():
            await dimension.sweep(connection, keys)


def stars_of(feed_types: Iterable[FeedType]) -> tuple[dict[str, Star], list[DimensionTable]]:
    """Each feed type's star, and all dimensions. A fact may refer to any feed type's."""
    kinds = list(feed_types)
    dimensions = {
        name: DimensionTable(name, declared, attribute_types(kind, declared))
        for kind in kinds
        for name, declared in kind.warehouse.dimensions.items()
    }
    stars = {
        kind.name: Star(
            root_table(kind),
            [dimensions[name] for name in kind.warehouse.dimensions],
            [
                FactTable(kind, name, fact, dimensions)
                for name, fact in kind.warehouse.facts.items()
            ],
        )
        for kind in kinds
    }
    return stars, list(dimensions.values())


def _named_in(declared: Dimension, root: Table, tree: Tree) -> set[EntityObservation]:
    """A later source's values replace an earlier one's."""
    found: dict[tuple[str, datetime], TableRow] = defaultdict(dict)
    for source in declared.sources:
        for item in items_of(root, tree, source.collection):
            if entity := name_of(item[source.id]):
                stated = {n: item[f] for n, f in source.attributes.items() if item[f] is not None}
                found[entity, moment(item, declared.effective) or BEGINNING] |= stated
    return {EntityObservation(*at, exact_json.dumps(row).decode()) for at, row in found.items()}


async def _histories(
    connection: Connection, root: Table, golden_ids: Iterable[str], members: Mapping[str, list[str]]
) -> dict[str, dict[str, list[TableRow]]]:
    """A retired id has none, since its members' pasts now belong to the survivor."""
    retired = {each for (each,) in await connection.fetch(backlog.SQL["retired"], list(golden_ids))}
    own = {each: [] if each in retired else members[each] for each in golden_ids}
    rows = await read_rows(
        connection, root, root, {m for each in own.values() for m in each}, history=True
    )
    return {each: {member: rows[member] for member in names} for each, names in own.items()}


def _observed_in_history(
    declared: Dimension,
    golden_id: str,
    survivorship: Survivorship,
    histories: Mapping[str, list[TableRow]],
) -> set[EntityObservation]:
    """From the providers' history, so that it has every version however changes were batched."""
    found: dict[datetime, TableRow | None] = {}
    ended = None
    for arrival, candidates in history.replay(survivorship, histories):
        ended = None if candidates else arrival
        if candidates:
            row = survivorship.record(survivorship.root, candidates)
            stated = [at for each in candidates if (at := moment(each.row, declared.effective))]
            found[max(stated, default=arrival)] = {name: row[name] for name in declared.attributes}
    if ended:
        found[max(ended, BEGINNING, *found) + timedelta(microseconds=1)] = None
    return {
        EntityObservation(golden_id, at, exact_json.dumps(r).decode()) for at, r in found.items()
    }
