"""Overrides and display names: people's corrections of the golden records."""

import json
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from matchwire.feedtypes import Table
from matchwire.golden import overrides, rulings
from matchwire.golden.matches import golden_roots
from matchwire.golden.members import ENTITIES, entity_of, feed_type_of, kind_of
from matchwire.golden.overrides import OverrideAction, OverrideStatus, StoredValues, to_stored
from matchwire.postgres import database
from matchwire.postgres.database import Connection, Pool, queries, quoted
from matchwire.rules.casts import to_text
from matchwire_api.common import audit
from matchwire_api.common.auth import Caller
from matchwire_api.common.errors import Conflict, Invalid, NotFound
from matchwire_api.common.paging import Page, Window
from matchwire_api.golden import golden_records
from matchwire_api.golden.override_requests import CheckedOverride, NewOverride, checked

SQL = queries(__package__, "overrides.sql")

_ENTITY_BY_FIELD = {f"{entity}_id": entity for entity in ENTITIES} | {"competitor_id": "player"}


class StoredOverride(BaseModel):
    id: int
    feed_type: str
    match_id: str
    match_name: str | None
    is_of_a_sport: bool
    """If so, /api/matches has its record."""
    action: OverrideAction
    field: str
    item: str | list[str] | None
    value: Any
    replaced_value: Any
    """The providers', when it was made or last confirmed in review."""
    reason: str
    created_by: str
    created_at: datetime
    status: OverrideStatus
    """`lapsed` once the providers agree, `ended` by a person, or `replaced` by a later one."""
    ended_by: str | None
    ended_at: datetime | None


class DisplayName(BaseModel):
    kind: str
    golden_id: str
    name: str


def _shown(
    collection: str,
    item: list[str],
    field_values: StoredValues,
    provided: StoredValues | None,
    **row: Any,
) -> StoredOverride:
    row |= {"field": collection, "value": field_values or None, "replaced_value": None}
    if row["action"] == "set":
        [name] = field_values
        row["field"] = ".".join(filter(None, (collection, name)))
        row |= {"value": field_values[name], "replaced_value": (provided or {}).get(name)}
    return StoredOverride(item=item[0] if len(item) == 1 else item or None, **row)


async def listed(
    db: Connection | Pool, window: Window, status: OverrideStatus | None, match_id: str | None
) -> Page[StoredOverride]:
    rows = await db.fetch(SQL["listed"], None, status, match_id, window.before, window.rows)
    return window.page(rows, _shown)


async def get(db: Connection | Pool, override_id: int) -> StoredOverride:
    for row in await db.fetch(SQL["listed"], override_id, None, None, Window().before, 1):
        return _shown(**row)
    raise NotFound(f"there is no override {override_id}")


async def create(pool: Connection | Pool, caller: Caller, request: NewOverride) -> StoredOverride:
    """It replaces an earlier one of the same field."""
    async with database.transaction(pool) as connection:
        await rulings.lock(connection)
        golden_id = await connection.fetchval(SQL["survivor"], request.match_id)
        root = await _root_of(connection, golden_id)
        override_id = await connection.fetchval(SQL["next_id"])
        new = checked(request, root, override_id)
        await _check_against_the_record(connection, root, golden_id, new)
        await connection.execute(
            SQL["add"],
            *(override_id, root.name, golden_id, new.action, ".".join(new.table.path)),
            *(list(new.key.values()), new.values, request.reason, caller.name),
        )
        await connection.execute(overrides.SQL["queue_record"], root.name, golden_id)
        values = json.dumps(new.values, ensure_ascii=False)
        what = " ".join([new.action, request.field, *new.key.values(), values])
        subject = f"{root.name} {golden_id}"
        await audit.record(connection, caller, "override", subject, f"{what}: {request.reason}")
        return await get(connection, override_id)


async def end(pool: Pool, caller: Caller, override_id: int) -> StoredOverride:
    async with database.transaction(pool) as connection:
        await rulings.lock(connection)
        stored = await get(connection, override_id)
        if not await overrides.end(connection, override_id, caller.name):
            raise Conflict(f"the override {override_id} is not active: it is {stored.status}")
        subject = f"{stored.feed_type} {stored.match_id}"
        await audit.record(connection, caller, "end override", subject, f"override {override_id}")
        return await get(connection, override_id)


async def _rows(connection: Connection, table: Table, golden_id: str) -> list[Any]:
    columns = ", ".join(map(quoted, table.columns))
    query = f"SELECT {columns} FROM golden.{quoted(table.name)} WHERE golden_id = $1"
    return await connection.fetch(query, golden_id)


async def _root_of(connection: Connection, golden_id: str) -> Table:
    """Odds have the id of their match."""
    for root in (await golden_roots(connection)).values():
        if not (root.roles and root.roles.record == "odds") and await _rows(
            connection, root, golden_id
        ):
            return root
    raise NotFound(f'there is no golden match "{golden_id}"')


async def _check_against_the_record(
    connection: Connection, root: Table, golden_id: str, new: CheckedOverride
) -> None:
    rows = await _rows(connection, new.table, golden_id)
    row = next((r for r in rows if all(to_text(r[n]) == v for n, v in new.key.items())), None)
    item = f'{".".join(new.table.path)} item "{", ".join(new.key.values())}"'
    if new.action == "add" and row:
        raise Conflict(f"the {root.name} {golden_id} has the {item} already")
    if new.action != "add" and not row:
        raise NotFound(f"the {root.name} {golden_id} has no {item}")
    for name, value in new.values.items():
        place = new.table.field_path(name)
        if row and to_stored(row[name]) == value:
            raise Conflict(f"{place} has this value already")
        kind = entity_kind(root, name)
        if (
            kind
            and value is not None
            and not await connection.fetchval(SQL["is_entity"], kind, value)
        ):
            raise Invalid(f'{place}: there is no golden {entity_of(kind)} "{value}"')


def entity_kind(root: Table, field: str) -> str | None:
    """Of the golden ids that the field holds, if it holds any."""
    entity = next((of for end, of in _ENTITY_BY_FIELD.items() if field.endswith(end)), None)
    return kind_of(root.roles.matches or root.name, entity) if root.roles and entity else None


async def display_names(db: Connection | Pool, after: str, limit: int) -> list[DisplayName]:
    return [DisplayName(**row) for row in await db.fetch(SQL["display_names"], after, limit)]


async def set_display_name(
    pool: Connection | Pool, caller: Caller, kind: str, golden_id: str, name: str | None
) -> str:
    """None returns to the providers' name. Returns the golden id, which may be a survivor's."""
    if not entity_of(kind):
        raise Invalid("only a team, a player or a competition has a display name")
    async with database.transaction(pool) as connection:
        await rulings.lock(connection)
        named = await golden_records.entity(connection, kind, golden_id)
        kind, golden_id = named.kind, named.golden_id
        if name:
            await connection.execute(SQL["set_display_name"], golden_id, name)
        elif not await connection.fetchval(SQL["drop_display_name"], golden_id):
            raise NotFound(f"the {kind} {golden_id} has no display name")
        await connection.execute(SQL["queue_naming"], kind, golden_id, feed_type_of(kind))
        action = "set display name" if name else "remove display name"
        await audit.record(connection, caller, action, f"{kind} {golden_id}", name or "")
    return golden_id
