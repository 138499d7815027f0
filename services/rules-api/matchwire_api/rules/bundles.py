"""Rules versions: making a bundle, reading a published one, and comparing two."""

import asyncio
import difflib
from datetime import datetime
from functools import lru_cache
from typing import Any

import orjson
from pydantic import BaseModel

from matchwire.definitions import DefinitionError, dump_yaml, parse
from matchwire.feedtypes import FeedType, Table, root_table
from matchwire.postgres.database import Connection, Pool, queries
from matchwire.rules import Bundle, GlobalRules, Mapper, RuleSet
from matchwire_api.common.errors import Invalid, NotFound
from matchwire_api.common.paging import Page, Window
from matchwire_api.feeds.feeds import Feed, FeedSummary

SQL = queries(__package__, "bundles.sql")


class Version(BaseModel):
    version: int
    author: str
    note: str
    published_at: datetime


async def next_bundle(db: Connection | Pool, feed: FeedSummary, rule_set: RuleSet) -> Bundle:
    """What publishing these rules would make, with today's global rules and feed type."""
    [(definition, schema_version, shared)] = await db.fetch(
        SQL["feed_type_and_global_rules"], feed.feed_type
    )
    return Bundle(
        provider=feed.provider,
        version=feed.version + 1,
        rule_set=rule_set,
        global_rules=GlobalRules.model_validate(shared),
        feed_type=FeedType.model_validate(definition),
        schema_version=schema_version,
    )


async def check_global_rules(
    db: Connection | Pool, feed_type: str, rules: GlobalRules | None = None
) -> None:
    """Compiles them, by default the published ones, for a provider that leaves all to them."""
    [(definition, _, published)] = await db.fetch(SQL["feed_type_and_global_rules"], feed_type)
    kind, shared = FeedType.model_validate(definition), rules or parse(GlobalRules, published)

    def block(table: Table) -> dict[str, Any]:
        own = (n for n in table.definition.fields if table.field_path(n) not in shared.fields)
        collections = {name: block(child) for name, child in table.children.items()}
        return {"fields": dict.fromkeys(own, "any"), "collections": collections}

    layout = {"name": "global", "format": "table", **block(root_table(kind))}
    rule_set = RuleSet.model_validate({"layouts": [layout]})
    try:
        Mapper(Bundle(provider="", rule_set=rule_set, global_rules=shared, feed_type=kind))
    except DefinitionError as error:
        raise Invalid(str(error).replace("layout global", "global rules", 1)) from None


def encode(bundle: Bundle) -> bytes:
    return orjson.dumps(bundle.as_written())


async def stored(db: Connection | Pool, provider: str, feed_type: str, version: int) -> bytes:
    content: bytes | None = await db.fetchval(SQL["bundle"], provider.lower(), feed_type, version)
    if content is None:
        which = f"rules of version {version}" if version else "published rules"
        raise NotFound(f"{provider}/{feed_type} has no {which}")
    return content


async def published(db: Connection | Pool, feed: FeedSummary, version: int | None = None) -> Mapper:
    """The rules in force, or those of `version`."""
    wanted = feed.version if version is None else version
    content = await stored(db, feed.provider, feed.feed_type, wanted)
    return await asyncio.to_thread(_compiled, content)


@lru_cache(maxsize=64)
def _compiled(content: bytes) -> Mapper:
    return Mapper(Bundle.model_validate_json(content))


async def versions(db: Connection | Pool, feed: FeedSummary, window: Window) -> Page[Version]:
    rows = await db.fetch(
        SQL["versions"], feed.provider, feed.feed_type, window.before, window.rows
    )
    return window.page(rows, Version, key="version")


def compared(old: object, new: object, *, old_name: str, new_name: str) -> str:
    """A unified diff of two definitions, as YAML."""
    before, after = (dump_yaml(each).splitlines(keepends=True) for each in (old, new))
    return "".join(difflib.unified_diff(before, after, old_name, new_name))


async def difference(db: Connection | Pool, feed: Feed, old: int, new: int | None) -> str:
    """From version `old`, where 0 is no rules, to version `new`, or with None to the draft."""
    before = (await published(db, feed, old)).bundle.as_written() if old else {}
    if new is None:
        after = await next_bundle(db, feed, parse(RuleSet, feed.latest_rules()))
    else:
        after = (await published(db, feed, new)).bundle
    parts = ("rule_set", "global_rules", "feed_type")
    return compared(
        *({part: each.get(part) for part in parts} for each in (before, after.as_written())),
        old_name=f"version {old}",
        new_name="draft" if new is None else f"version {new}",
    )
