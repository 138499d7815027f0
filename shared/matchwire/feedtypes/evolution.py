"""Whether a new or changed feed type is compatible with what is already stored."""

from collections.abc import Iterable

from matchwire.feedtypes.declarations import attribute_types
from matchwire.feedtypes.model import FeedType
from matchwire.feedtypes.tables import Table


def missing_fields(old: Table, new: Table) -> list[tuple[Table, str]]:
    """The fields that `new` lacks, in the tables that both have."""
    successors = {table.path: table.definition.fields for table in new.walk()}
    return [
        (table, name)
        for table in old.walk()
        for name in table.definition.fields
        if name not in successors.get(table.path, (name,))
    ]


def losses(old: Table, new: Table) -> list[str]:
    """Each change that stored records would not survive, in words, apart from `missing_fields`."""
    found = []
    successors = {table.path: table for table in new.walk()}
    for table in old.walk():
        if not (successor := successors.get(table.path)):
            found.append(f"the collection {'.'.join(table.path)} is gone")
            continue
        if successor.key != table.key:
            found.append(f"the key of {table.name} changes")
        for name, field in table.definition.fields.items():
            path, later = table.field_path(name), successor.definition.fields.get(name)
            if not later:
                continue
            if later.type != field.type:
                found.append(f"{path} changes from {field.type} to {later.type}")
            elif later.values is not None and (
                field.values is None or not set(field.values) <= set(later.values)
            ):
                found.append(f"{path} allows fewer values")
            elif name in table.definition.key and later.default != field.default:
                found.append(f"the default of the key field {path} changes")
    if not found and isinstance(old.definition, FeedType) and isinstance(new.definition, FeedType):
        return _warehouse_losses(old.definition, new.definition)
    return found


def _warehouse_losses(old: FeedType, new: FeedType) -> list[str]:
    found = []
    if old.is_conciliated and not new.is_conciliated:
        found.append("its conciliation is gone")
    for name, dimension in old.warehouse.dimensions.items():
        later = new.warehouse.dimensions.get(name)
        types = attribute_types(new, later) if later else {}
        for attribute, kind in attribute_types(old, dimension).items():
            if types.get(attribute) != kind:
                found.append(f"dim_{name}.{attribute} is gone or changes its type")
    for name, fact in old.warehouse.facts.items():
        successor = new.warehouse.facts.get(name)
        if not successor or successor.collection != fact.collection:
            found.append(f"fact_{name} is gone or has other rows")
            continue
        roles = {role: each.dimension for role, each in successor.references().items()}
        gone = [field for field in fact.fields if field not in successor.fields]
        gone += [r for r, each in fact.references().items() if roles.get(r) != each.dimension]
        found += [f"fact_{name} loses {column}" for column in gone]
    return found


def warehouse_clash(feed_type: FeedType, others: Iterable[FeedType]) -> str | None:
    """Why it cannot stand beside the others: a warehouse table belongs to one feed type."""
    for other in others:
        shared = _warehouse_tables(feed_type) & _warehouse_tables(other)
        if shared and other.name != feed_type.name:
            return f"warehouse.{min(shared)} belongs to the feed type {other.name}"
    return None


def _warehouse_tables(feed_type: FeedType) -> set[str]:
    dimensions, facts = feed_type.warehouse.dimensions, feed_type.warehouse.facts
    return {f"dim_{name}" for name in dimensions} | {f"fact_{name}" for name in facts}
