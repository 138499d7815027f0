"""The rules and lookups that all providers of a feed type share: a draft, and versions."""

from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from matchwire.definitions import parse
from matchwire.postgres import database
from matchwire.postgres.database import Connection, Pool, queries
from matchwire.rules import GlobalRules
from matchwire_api.common import audit
from matchwire_api.common.auth import Caller
from matchwire_api.common.context import Context
from matchwire_api.common.editing import Edit
from matchwire_api.common.errors import Conflict, NotFound
from matchwire_api.common.paging import Page, Window
from matchwire_api.rules import feed_types, publishing
from matchwire_api.rules.bundles import Version
from matchwire_api.rules.draft_merge import rolled_back
from matchwire_api.rules.publishing import Published, PublishOptions
from matchwire_api.rules.requirements import needs_global_lookup, uses_lookup

SQL = queries(__package__, "global_rules.sql")


class StoredGlobalRules(BaseModel):
    feed_type: str
    version: int
    revision: int
    """Send it with an edit of the draft. It rises with each one."""
    rules: dict[str, Any]
    """The published ones."""
    draft: dict[str, Any] | None
    draft_author: str | None

    def latest_rules(self) -> dict[str, Any]:
        return self.rules if self.draft is None else self.draft


async def get(db: Connection | Pool, feed_type: str) -> StoredGlobalRules:
    await feed_types.get(db, feed_type)
    [row] = await db.fetch(SQL["global_rules"], feed_type)
    return StoredGlobalRules(**row)


async def save_draft(
    context: Context, caller: Caller, feed_type: str, rules: GlobalRules | None, revision: int
) -> StoredGlobalRules:
    """None discards the draft."""
    async with database.transaction(context.pool) as connection:
        before = (await get(connection, feed_type)).latest_rules()
        await _put_draft(connection, feed_type, revision, rules, caller.name)
        if rules is not None:
            await _check_removed_lookups(connection, feed_type, before, rules.as_written())
        await audit.record(connection, caller, "edit global draft", feed_type)
        return await get(connection, feed_type)


async def _check_removed_lookups(
    connection: Connection, feed_type: str, before: dict[str, Any], after: dict[str, Any]
) -> None:
    for name in sorted(before.get("lookups", {}).keys() - after.get("lookups", {}).keys()):
        users = ["the global rules"] * uses_lookup(after, name)
        for provider, *rule_sets in await connection.fetch(SQL["rule_sets"], feed_type):
            if any(needs_global_lookup(each, name) for each in rule_sets if each):
                users.append(provider)
        if users:
            raise Conflict(f'the lookup "{name}" is in use by {", ".join(users)}, so it stays')


async def publish_draft(
    edit: Edit, feed_type: str, revision: int, options: PublishOptions
) -> list[Published]:
    stored = await get(edit.connection, feed_type)
    await _put_draft(edit.connection, feed_type, revision, None, edit.caller.name)
    if stored.draft is None:
        raise Conflict(f"the global rules of {feed_type} have no draft to publish")
    return await publish(edit, stored, stored.draft, options)


async def roll_back(
    edit: Edit, feed_type: str, version: int, options: PublishOptions
) -> list[Published]:
    stored = await get(edit.connection, feed_type)
    rules = await of_version(edit.connection, feed_type, version)
    note = options.note or f"rollback to version {version}"
    notice = None
    if stored.draft is not None:
        draft, notice = rolled_back(GlobalRules, stored.draft, stored.rules, rules)
        author = stored.draft_author or edit.caller.name
        await _put_draft(edit.connection, feed_type, stored.revision, draft, author)
    published = await publish(edit, stored, rules, replace(options, note=note))
    return [each.model_copy(update={"notice": notice}) for each in published]


async def of_version(db: Connection | Pool, feed_type: str, version: int) -> dict[str, Any]:
    """Version 0 is the empty one that a feed type starts with."""
    rules: dict[str, Any] | None = await db.fetchval(SQL["global_version"], feed_type, version)
    if rules is None and version:
        raise NotFound(f"the global rules of {feed_type} have no version {version}")
    return rules or {}


async def versions(db: Connection | Pool, feed_type: str, window: Window) -> Page[Version]:
    await feed_types.get(db, feed_type)
    rows = await db.fetch(SQL["global_versions"], feed_type, window.before, window.rows)
    return window.page(rows, Version, key="version")


async def _put_draft(
    connection: Connection, feed_type: str, revision: int, rules: GlobalRules | None, author: str
) -> None:
    draft = (None, None) if rules is None else (rules.as_written(), author)
    if not await connection.fetchval(SQL["put_global_draft"], feed_type, revision, *draft):
        now = (await get(connection, feed_type)).revision
        raise Conflict(
            f"the global rules of {feed_type} were changed since you read them; read them again "
            f"(revision {now}, not {revision})"
        )


async def publish(
    edit: Edit, stored: StoredGlobalRules, rules: dict[str, Any], options: PublishOptions
) -> list[Published]:
    name, version = stored.feed_type, stored.version + 1
    await edit.connection.execute(
        SQL["publish_global_rules"],
        *(name, version, parse(GlobalRules, rules).as_written(), edit.caller.name, options.note),
    )
    await edit.record("publish global rules", name, f"version {version} {options.note}".strip())
    note = f"global rules version {version}"
    return await publishing.republish_all(edit, name, replace(options, note=note))
