"""Which changes to a feed type its stored records would not survive."""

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
    return found
