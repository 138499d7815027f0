"""Which changes to a feed type its stored records would not survive."""

from matchwire.feedtypes.declarations import attribute_types
from matchwire.feedtypes.model import FeedType
from matchwire.feedtypes.tables import Table


def losses(old: Table, new: Table) -> list[str]:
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
                found.append(f"the field {path} is gone")
            elif later.type != field.type:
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
