"""Checks a feed type's conciliation and warehouse against its fields, and gives their types."""

from collections.abc import Collection, Iterable

from matchwire.definitions import advice
from matchwire.feedtypes.golden_model import (
    DATE_DIMENSION,
    GOLDEN_ID,
    Conciliation,
    Dimension,
    Fact,
    Warehouse,
)
from matchwire.feedtypes.notification_model import NotificationRoles
from matchwire.feedtypes.record_model import FieldType, RecordDefinition
from matchwire.feedtypes.role_model import Roles

TEAM_NAMES = "team_name"
"""A sport's lookup that gives teams' other names."""

_TIME_TYPES = ("date", "timestamp")


def records_down_to(root: RecordDefinition, collection: str) -> list[RecordDefinition]:
    """The root, and each collection on the way to one such as `events` or `legs.stops`."""
    records: list[RecordDefinition] = [root]
    for name in collection.split(".") if collection else ():
        _require([name], records[-1].collections, "collection")
        records.append(records[-1].collections[name])
    return records


def fields_in_reach(root: RecordDefinition, collection: str) -> dict[str, FieldType]:
    """An item's own fields, and those of its ancestors that they do not hide."""
    records = records_down_to(root, collection)
    return {name: field.type for record in records for name, field in record.fields.items()}


def attribute_types(root: RecordDefinition, dimension: Dimension) -> dict[str, FieldType]:
    if not dimension.sources:
        _require(dimension.attributes, root.fields, "field")
        return {name: root.fields[name].type for name in dimension.attributes}
    types: dict[str, FieldType] = {}
    for source in dimension.sources:
        fields = fields_in_reach(root, source.collection)
        _require([source.id, *source.attributes.values()], fields, "field")
        _require(source.attributes, dimension.attributes, "attribute")
        for name, field in source.attributes.items():
            if types.setdefault(name, fields[field]) != fields[field]:
                raise ValueError(f'the sources of "{name}" have different types')
    if lacking := dimension.attributes.keys() - types.keys():
        raise ValueError(f'no source gives the attribute "{min(lacking)}"')
    return types


def check_declarations(
    root: RecordDefinition, conciliation: Conciliation, warehouse: Warehouse, roles: Roles | None
) -> None:
    """Raises ValueError, with the place, for the first declaration that does not fit the fields."""
    place = "conciliation"
    try:
        _check_conciliation(root, conciliation, roles)
        for name, dimension in warehouse.dimensions.items():
            place = f"warehouse.dimensions.{name}"
            _check_dimension(root, name, dimension)
        for name, fact in warehouse.facts.items():
            place = f"warehouse.facts.{name}"
            _check_fact(root, fact)
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


def check_notification_roles(root: RecordDefinition, roles: NotificationRoles) -> None:
    """Raises ValueError for the first role that does not fit the fields."""
    named = [roles.status, *roles.score, *roles.teams, roles.competition, roles.clock]
    try:
        _require(filter(None, named), root.fields, "field")
        _require_times(roles.start, fields_in_reach(root, ""))
        if statuses := root.fields[roles.status].values:
            _require([*roles.unplayed, *roles.in_play, *roles.finished], statuses, "status")
        numbers = [(name, root) for name in roles.score]
        records = records_down_to(root, roles.events or "")
        numbers += [(roles.clock, record) for record in records if roles.clock]
        for name, record in numbers:
            _require([name], record.fields, "field")
            if record.fields[name].type not in ("integer", "decimal"):
                raise ValueError(f'"{name}" must be a number')
    except ValueError as error:
        raise ValueError(f"notifications: {error}") from None


def _check_conciliation(
    root: RecordDefinition, declared: Conciliation, roles: Roles | None
) -> None:
    _refuse_reserved_columns(_all_field_names(root), {GOLDEN_ID})
    matching = [name for names in declared.match_on for name in names]
    _require(matching, root.fields, "field")
    if not all(declared.match_on):
        raise ValueError("an entry of match_on names no field")
    if roles and matching:
        raise ValueError("with roles it is linked by teams and schedule, so it has no match_on")
    # A match that was stored before roles were declared has this lookup too.
    with_lookups = matching or [TEAM_NAMES]
    _require(declared.lookups, with_lookups, "matching field")
    grouped: set[str] = set()
    for name, paths in declared.groups.items():
        collections = {path.rpartition(".")[0] for path in paths}
        if len(collections) != 1:
            raise ValueError(f'the group "{name}" needs fields, all of one record')
        record = records_down_to(root, collections.pop())[-1]
        _require([path.rpartition(".")[2] for path in paths], record.fields, "field")
        if name in root.collections or (name in root.fields and name not in paths):
            raise ValueError(f'the group "{name}" has the name of a field or collection')
        if twice := grouped.intersection(paths):
            raise ValueError(f'"{min(twice)}" is in two groups')
        grouped.update(paths)
    parts = [name for name in root.fields if name not in grouped]
    parts += [name for name, paths in declared.groups.items() if "." not in paths[0]]
    _require([*declared.follows, *declared.follows.values()], parts, "field or group")
    for start in declared.follows:
        leader: str | None = start
        for _ in declared.follows:
            if (leader := declared.follows.get(leader or "")) == start:
                raise ValueError(f'"{start}" follows itself')
    for collection, names in declared.whole_lists.items():
        _require(names, records_down_to(root, collection or ".")[-1].key, "key field")


def _check_dimension(root: RecordDefinition, name: str, dimension: Dimension) -> None:
    if name == DATE_DIMENSION:
        raise ValueError("the date dimension is built in")
    attribute_types(root, dimension)
    own = {f"{name}_key", GOLDEN_ID, "valid_from", "valid_to", "is_current", "is_placeholder"}
    _refuse_reserved_columns(dimension.attributes, own)
    _require(dimension.known_by, dimension.attributes, "attribute")
    if bool(dimension.known_by) == bool(dimension.sources):
        raise ValueError("state either known_by, the attributes by which facts name it, or sources")
    for collection in [source.collection for source in dimension.sources] or [""]:
        _require_times(dimension.effective, fields_in_reach(root, collection))
    if dimension.sources and "history" in dimension.attributes.values() and not dimension.effective:
        raise ValueError("history from sources needs effective: the field that holds the time")


def _check_fact(root: RecordDefinition, fact: Fact) -> None:
    fields, references = fields_in_reach(root, fact.collection), fact.references()
    _require([*fact.fields, *(each.by for each in references.values())], fields, "field")
    dates = [each.by for each in references.values() if each.dimension == DATE_DIMENSION]
    _require_times([*fact.time, *dates], fields)
    keys = [name for each in records_down_to(root, fact.collection)[1:] for name in each.key]
    own = {f"{role}_{end}" for role in references for end in ("key", "ref")}
    _refuse_reserved_columns([*fact.fields, *keys], own | {"fact_time"})


def _all_field_names(record: RecordDefinition) -> list[str]:
    below = (name for each in record.collections.values() for name in _all_field_names(each))
    return [*record.fields, *below]


def _require(names: Iterable[str], known: Collection[str], what: str) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f'there is no {what} "{name}"; {advice(name, known)}')


def _require_times(names: list[str], fields: dict[str, FieldType]) -> None:
    _require(names, fields, "field")
    for name in names:
        if fields[name] not in _TIME_TYPES:
            raise ValueError(f'"{name}" must be a date or a timestamp')


def _refuse_reserved_columns(names: Iterable[str], own: set[str]) -> None:
    if taken := own.intersection(names):
        raise ValueError(f'"{min(taken)}" is a column that Matchwire adds; choose another name')
