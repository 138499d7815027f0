"""The priority rules, by which providers' values become golden ones."""

from pydantic import BaseModel

from matchwire.golden import rulings
from matchwire.golden.priority_model import PriorityRules, check_rules, ruled_parts
from matchwire.postgres import database
from matchwire.postgres.database import Connection, Pool, queries
from matchwire_api.common import audit
from matchwire_api.common.auth import Caller
from matchwire_api.common.errors import Conflict, Invalid
from matchwire_api.rules import feed_types

SQL = queries(__package__, "golden_rules.sql")


class StoredPriorityRules(BaseModel):
    feed_type: str
    revision: int
    """Send it with an edit. It rises with each one."""
    rules: PriorityRules
    providers: list[str]
    """Those that have a feed of this type."""
    parts: dict[str, list[str]]
    """What can have a rule of its own, each with its fields."""


async def get(db: Connection | Pool, feed_type: str) -> StoredPriorityRules:
    kind = (await feed_types.get(db, feed_type)).parsed()
    if not kind.is_conciliated:
        raise Conflict(f"{feed_type} has no golden records; add `conciliation` to its definition")
    [row] = await db.fetch(SQL["priority_rules"], feed_type)
    return StoredPriorityRules(feed_type=feed_type, parts=ruled_parts(kind), **row)


async def save(
    db: Connection | Pool, caller: Caller, feed_type: str, rules: PriorityRules, revision: int
) -> StoredPriorityRules:
    """They take effect at once, and the stored golden records are composed again."""
    async with database.transaction(db) as connection:
        await rulings.lock(connection)
        stored = await get(connection, feed_type)
        if revision != stored.revision:
            raise Conflict(
                f"the priority rules of {feed_type} were changed since you read them; read them "
                f"again (revision {stored.revision}, not {revision})"
            )
        check_rules(rules, (await feed_types.get(connection, feed_type)).parsed())
        named = [
            *rules.priority,
            *(name for rule in rules.fields.values() for name in rule.priority),
        ]
        if unknown := await connection.fetchval(SQL["unknown_provider"], named):
            raise Invalid(f'there is no provider "{unknown}"')
        if rules == stored.rules:
            return stored
        await connection.execute(SQL["save_priority_rules"], feed_type, rules.as_written())
        # The first provider of a match also decides which side its odds call home.
        for name in await connection.fetchval(SQL["with_its_odds"], feed_type):
            await rulings.recompose_all(connection, name)
        detail = rules.model_dump_json(exclude_defaults=True)
        await audit.record(connection, caller, "set priority rules", feed_type, detail)
        return await get(connection, feed_type)


async def forget_provider(connection: Connection, provider: str) -> None:
    """Takes it out of every order. Needs the golden lock."""
    for feed_type, written in await connection.fetch(SQL["all_priority_rules"]):
        orders = [
            each.get("priority", []) for each in (written, *written.get("fields", {}).values())
        ]
        if naming := [order for order in orders if provider in order]:
            for order in naming:
                order[:] = [name for name in order if name != provider]
            await connection.execute(SQL["save_priority_rules"], feed_type, written)
