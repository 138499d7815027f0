"""Feed types, and their tables and topics."""

from typing import Any

import asyncpg
from pydantic import BaseModel, computed_field

from matchwire.definitions import parse
from matchwire.feedtypes import FeedType, Table, built_in_feed_types, can_stream, root_table
from matchwire.feedtypes.evolution import losses, missing_fields, warehouse_clash
from matchwire.feedtypes.tables import check_column_names
from matchwire.postgres.database import Connection, Pool, queries, quoted
from matchwire.postgres.table_schema import SQL_TYPES, drop_tables, migrate_tables
from matchwire.service.web import unavailable
from matchwire_api.common.auth import MATCHWIRE
from matchwire_api.common.editing import Edit
from matchwire_api.common.errors import Conflict, Invalid, NotFound
from matchwire_api.feeds import feeds
from matchwire_api.rules import publishing

SQL = queries(__package__, "feed_types.sql")

# Each streaming feed type has its own Kafka clients in every service.
MAX_FEED_TYPES = 100


class StoredFeedType(BaseModel):
    name: str
    version: int
    """Send it with an edit. It rises with each one."""
    partitions: int | None
    """Null until it streams, for which the root and every collection need a key."""
    is_built_in: bool
    definition: dict[str, Any]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def awaits_first_use(self) -> bool:
        """A built-in sport streams from its first document or feed on."""
        return self.is_built_in and not self.partitions

    def parsed(self) -> FeedType:
        return FeedType.model_validate(self.definition)

    def root(self) -> Table:
        return root_table(self.parsed())


async def listed(db: Connection | Pool) -> list[StoredFeedType]:
    return [StoredFeedType(**row) for row in await db.fetch(SQL["feed_types"], None)]


async def get(db: Connection | Pool, name: str) -> StoredFeedType:
    if not (row := await db.fetchrow(SQL["feed_types"], name)):
        known = ", ".join(each.name for each in await listed(db))
        raise NotFound(f'there is no feed type "{name}"; there is {known}')
    return StoredFeedType(**row)


async def create(edit: Edit, feed_type: FeedType) -> StoredFeedType:
    """It takes the place of a built-in sport of that name that nobody has used."""
    stored = await listed(edit.connection)
    if sum(not each.awaits_first_use for each in stored) >= MAX_FEED_TYPES:
        raise Conflict(f"there can be at most {MAX_FEED_TYPES} feed types")
    if any(each.name == feed_type.name and each.awaits_first_use for each in stored):
        if await edit.connection.fetchval(SQL["has_persons_rules"], feed_type.name, MATCHWIRE.name):
            raise Conflict(f"{feed_type.name} is built in, and someone has edited its rules")
        await edit.connection.execute(SQL["delete_bundles"], feed_type.name)
        await edit.connection.execute(SQL["delete"], feed_type.name)
    await add(edit, feed_type)
    await _lay_out(edit, feed_type)
    return await get(edit.connection, feed_type.name)


async def add(edit: Edit, feed_type: FeedType) -> None:
    """Without tables or topics. Raises Conflict if it cannot stand beside the others."""
    await _check_beside_others(edit.connection, feed_type)
    written = feed_type.as_written(), feed_type.record_role
    if not await edit.connection.fetchval(SQL["add"], feed_type.name, *written):
        raise Conflict(f'there is a feed type "{feed_type.name}" already')
    await edit.record("create feed type", feed_type.name)


async def start(edit: Edit, name: str) -> None:
    """Gives a built-in feed type its tables and topics, unless it has them. Raises NotFound."""
    if (stored := await get(edit.connection, name)).awaits_first_use:
        await _lay_out(edit, feed_type := stored.parsed())
        await edit.record("start feed type", name)
        edit.announced += [name] * bool(feed_type.notifications)


async def change(edit: Edit, feed_type: FeedType, version: int) -> StoredFeedType:
    """Migrates the tables, then publishes each feed's rules again with the new definition."""
    old = await get(edit.connection, feed_type.name)
    if version != old.version:
        raise Conflict(f"{old.name} was changed since you read it; it has version {old.version}")
    if old.awaits_first_use and not feed_type.roles:
        return await create(edit, feed_type)
    if old.is_built_in and not feed_type.roles and "roles" in old.definition:
        # A file that was exported before there were roles.
        feed_type = parse(FeedType, feed_type.as_written() | {"roles": old.definition["roles"]})
    if feed_type.as_written() == old.definition:
        return old
    await _check_beside_others(edit.connection, feed_type)
    if old.partitions:
        if not can_stream(root := root_table(feed_type)):
            raise Invalid(f"{old.name} streams, so its root and every collection need a key")
        if await edit.connection.fetchval(SQL["was_published"], old.name):
            await _check_removed_fields(edit.connection, old, root)
            if lost := losses(old.root(), root):
                raise Conflict(f"this would lose stored data: {'; '.join(lost)}")
            _check_added_are_optional(old.root(), root)
            _check_record_role(old, feed_type)
        elif losses(old.root(), root) or missing_fields(old.root(), root):
            await drop_tables(edit.connection, old.root())
        await _check_former_columns(edit.connection, old.root(), root)
    written = feed_type.as_written(), feed_type.record_role
    await edit.connection.execute(SQL["change"], old.name, *written)
    if not old.awaits_first_use:
        await _lay_out(edit, feed_type)
    note = f"feed type version {old.version + 1}"
    await publishing.republish_all(edit, old.name, publishing.PublishOptions(note))
    await edit.record("change feed type", old.name, note)
    return await get(edit.connection, old.name)


async def _check_removed_fields(connection: Connection, old: StoredFeedType, new: Table) -> None:
    """A field that has never had a value can go. Its column stays, for the changes under way."""
    if old.is_built_in:
        for table, name in missing_fields(root_table(built_in_feed_types()[old.name]), new):
            raise Conflict(f"{table.field_path(name)} is built in, so it stays")
    for table, name in missing_fields(old.root(), new):
        stored = f"SELECT FROM history.{quoted(table.name)} WHERE {quoted(name)} IS NOT NULL"
        place = old.name, ".".join(table.path), name
        if await connection.fetchval(f"SELECT EXISTS ({stored})") or await connection.fetchval(
            SQL["is_overridden"], *place
        ):
            path = table.field_path(name)
            raise Conflict(f"this would lose stored data: the field {path} has had values")


async def _check_former_columns(connection: Connection, old: Table, new: Table) -> None:
    for table, name in missing_fields(new, old):
        wanted = SQL_TYPES[table.columns[name].type]
        if await connection.fetchval(SQL["has_other_column"], table.name, name, wanted):
            raise Conflict(
                f"a removed field {table.field_path(name)} had another type, and its column is "
                "still there; choose another name"
            )


def _check_added_are_optional(old: Table, new: Table) -> None:
    for table, name in missing_fields(new, old):
        if table.columns[name].mandatory:
            raise Conflict(
                f"no rule fills {table.field_path(name)} yet, so every record would be held; "
                "add it as optional, give it rules, and then make it mandatory"
            )


def _check_record_role(stored: StoredFeedType, new: FeedType) -> None:
    old = stored.parsed()
    is_upgrade = stored.is_built_in and not old.roles
    if old.is_conciliated and old.record_role != new.record_role and not is_upgrade:
        raise Conflict(
            f"{old.name} has golden records, which another base or record role would link anew; "
            "create it under another name"
        )


async def delete(edit: Edit, name: str) -> None:
    old = await get(edit.connection, name)
    if old.partitions or await edit.connection.fetchval(SQL["was_published"], name):
        raise Conflict(f"{name} has tables or published rules, so it stays")
    await edit.connection.execute(SQL["delete"], name)
    await edit.record("delete feed type", name)


async def _check_beside_others(connection: Connection, feed_type: FeedType) -> None:
    own = {table.name for table in root_table(feed_type).walk()}
    others = [each.parsed() for each in await listed(connection) if each.name != feed_type.name]
    for other in others:
        if shared := own & {table.name for table in root_table(other).walk()}:
            raise Conflict(f'the table "{min(shared)}" belongs to the feed type {other.name}')
        if (
            feed_type.roles
            and not feed_type.is_sport
            and feed_type.record_role == other.record_role
        ):
            raise Conflict(
                f"only {other.name} can have the role {other.record_role}; remove `roles`"
            )
    two_sided = [each.name for each in others if each.record_role == "two_sided"]
    if feed_type.roles and feed_type.roles.matches not in (None, *two_sided):
        raise Conflict(f'roles.matches: there is no two-sided sport "{feed_type.roles.matches}"')
    if clash := warehouse_clash(feed_type, others):
        raise Conflict(clash)
    if taken := await connection.fetchval(SQL["taken_names"], list(own)):
        raise Conflict(f'the name "{taken}" is in use in the database; choose another')


async def _lay_out(edit: Edit, feed_type: FeedType) -> None:
    connection, root = edit.connection, root_table(feed_type)
    if not can_stream(root):
        return
    check_column_names(feed_type)
    try:
        # The sink queues behind a change that waits, so it must not wait long.
        await connection.execute("SET LOCAL lock_timeout = '5s'")
        await migrate_tables(connection, root)
        await connection.execute("SET LOCAL lock_timeout TO DEFAULT")
    except asyncpg.LockNotAvailableError:
        raise unavailable(f"a long query is using the tables of {root.name}; try again") from None
    if await connection.fetchval(SQL["stream"], root.name, edit.context.settings.partitions):
        edit.needs_topics = True
        for feed in await publishing.feeds_of_type(edit, root.name):
            await feeds.place(connection, feed.provider, root.name, sharded=False)
