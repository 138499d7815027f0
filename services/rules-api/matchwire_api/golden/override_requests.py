"""Checks a request for an override against the feed type. Pure code."""

from typing import Annotated, Any, NamedTuple

from pydantic import Field, StringConstraints

from matchwire.definitions import advice
from matchwire.feedtypes import Table
from matchwire.golden.overrides import ADDED_PREFIX, OverrideAction, StoredValues, to_stored
from matchwire.rules.casts import exact, field_cast, is_blank, to_text
from matchwire.rules.problems import InvalidValueError
from matchwire_api.common.errors import Invalid
from matchwire_api.common.params import Body

_MAX_TEXT = 1000


class NewOverride(Body):
    match_id: str
    """A golden id."""
    field: str
    """Such as `venue_name` or `events.player_name`; a collection alone adds or hides an item."""
    item: str | list[str] | None = None
    """The item's golden id, or all its key's values."""
    value: Any = Field(...)
    """The right one. To add an item, its fields; to hide one, null."""
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]


class CheckedOverride(NamedTuple):
    action: OverrideAction
    table: Table
    key: dict[str, str]
    """The item's own."""
    values: StoredValues


def checked(request: NewOverride, root: Table, override_id: int) -> CheckedOverride:
    """Raises Invalid."""
    collections = {".".join(table.path): table for table in root.walk() if table.path}
    fields = {t.field_path(name): (t, name) for t in root.walk() for name in t.definition.fields}
    if request.field in fields:
        table, name = fields[request.field]
        if name in table.key:
            raise Invalid(f"{request.field} is part of a key, so it cannot be overridden")
        values = {name: _value(root, table, name, request.value)}
        return CheckedOverride("set", table, _item_key(root, table, request.item), values)
    if request.field not in collections:
        known = advice(request.field, [*fields, *collections])
        raise Invalid(f'field: {root.name} has no "{request.field}"; {known}')
    table = collections[request.field]
    if request.item is not None and request.value is None:
        return CheckedOverride("hide", table, _item_key(root, table, request.item), {})
    if request.item is None and isinstance(request.value, dict):
        return _addition(root, table, request.value, override_id)
    raise Invalid(
        f"to add to {request.field}, give an item's fields as the value; "
        "to hide an item, name it and give null"
    )


def _addition(
    root: Table, table: Table, given: dict[str, Any], override_id: int
) -> CheckedOverride:
    key = table.key[len(root.key) :]
    names = list(table.columns)[len(root.key) :]
    for name in (name for name in given if name not in names):
        raise Invalid(f'value: there is no field "{name}"; {advice(name, names)}')
    if len(key) == 1 and table.columns[key[0]].type == "text":
        given = {key[0]: f"{ADDED_PREFIX}{override_id}"} | given
    values = {name: _value(root, table, name, given.get(name)) for name in names}
    stated: StoredValues = {name: value for name, value in values.items() if value is not None}
    return CheckedOverride("add", table, {name: to_text(values[name]) for name in key}, stated)


def _item_key(root: Table, table: Table, item: str | list[str] | None) -> dict[str, str]:
    key = table.key[len(root.key) :]
    texts = [item] if isinstance(item, str) else item or []
    if len(texts) != len(key):
        wanted = f"the item's {', '.join(key)}" if key else f"none for a field of the {root.name}"
        raise Invalid(f"item: expected {wanted}")
    return dict(zip(key, texts, strict=True))


def _value(root: Table, table: Table, name: str, given: Any) -> str | int | bool | None:
    field, place = table.columns[name], table.field_path(name)
    try:
        value = field_cast(field, None, is_key=name in table.key)(
            None if is_blank(given) else exact(given)
        )
    except InvalidValueError as error:
        raise Invalid(f"{place}: {error.reason}") from None
    if value is None and field.mandatory:
        raise Invalid(f"{place}: it is mandatory, so it cannot be empty")
    if isinstance(value, str) and len(value) > _MAX_TEXT:
        raise Invalid(f"{place}: expected at most {_MAX_TEXT:,} characters")
    # Golfers are under par.
    if root.roles and root.roles.record != "field" and isinstance(value, int) and value < 0:
        raise Invalid(f"{place}: it cannot be negative")
    return to_stored(value)
