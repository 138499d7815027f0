"""Brings the database and the topics up to this release. Safe to repeat, also side by side."""

import hashlib
from typing import Any

import orjson

from matchwire.definitions import Definition, parse
from matchwire.feedtypes import FeedType, built_in_feed_types
from matchwire.packs import pack, packed_feeds
from matchwire.postgres import database
from matchwire_api.access import accounts
from matchwire_api.common.auth import MATCHWIRE
from matchwire_api.common.context import Context
from matchwire_api.common.editing import Edit, editing
from matchwire_api.feeds import feeds, providers
from matchwire_api.rules import feed_types, publishing


async def set_up(context: Context) -> None:
    await migrate(context)
    async with editing(context, MATCHWIRE) as edit:
        await accounts.install_configured_keys(edit)


async def migrate(context: Context) -> None:
    async with context.pool.acquire() as connection:
        await database.migrate(connection)
    async with editing(context, MATCHWIRE) as edit:
        await _install_feed_types(edit)
        await _install_packs(edit)
        edit.needs_topics = True


async def _install_feed_types(edit: Edit) -> None:
    rows = await edit.connection.fetch(feed_types.SQL["built_in_digests"])
    installed = {row["name"]: row["built_in_digest"] for row in rows}
    for name, shipped in built_in_feed_types().items():
        if name not in installed:
            await feed_types.create(edit, shipped)
        elif installed[name] != _digest(shipped):
            stored = await feed_types.get(edit.connection, name)
            upgraded = parse(FeedType, _merged(stored.definition, shipped.as_written()))
            await feed_types.change(edit, upgraded, stored.version)
        await edit.connection.execute(feed_types.SQL["set_built_in_digest"], name, _digest(shipped))


def _merged(stored: Any, shipped: Any) -> Any:
    """Keeps the fields, collections and values that users have added."""
    if isinstance(stored, dict) and isinstance(shipped, dict):
        return stored | {name: _merged(stored.get(name), part) for name, part in shipped.items()}
    if isinstance(stored, list) and isinstance(shipped, list):
        return stored + [part for part in shipped if part not in stored]
    return shipped


async def _install_packs(edit: Edit) -> None:
    """A pack is published where its feed has no rules. Otherwise it comes as a draft."""
    connection = edit.connection
    installed = {
        (p, t): digest for p, t, digest in await connection.fetch(feeds.SQL["pack_digests"])
    }
    for provider, feed_type in packed_feeds():
        rule_set = pack(provider, feed_type).rule_set
        if installed.get((provider, feed_type)) == _digest(rule_set):
            continue
        await connection.execute(providers.SQL["add"], provider, "")
        feed = await feeds.open_feed(edit, provider, feed_type)
        if feed.draft and feed.draft_author != MATCHWIRE.name:
            continue  # It comes at a later start, when nobody's work is in the way.
        if feed.version:
            await feeds.put_draft(connection, feed, rule_set, MATCHWIRE.name)
            await edit.record("offer pack upgrade", feed.name)
        else:
            await publishing.publish(edit, feed, rule_set, publishing.Options("the ready pack"))
        digest = _digest(rule_set)
        await connection.execute(feeds.SQL["set_pack_digest"], provider, feed_type, digest)


def _digest(definition: Definition) -> str:
    return hashlib.sha256(orjson.dumps(definition.as_written())).hexdigest()
