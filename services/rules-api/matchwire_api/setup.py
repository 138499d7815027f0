"""Brings the database and the topics up to this release. Safe to repeat, also side by side."""

import logging
from typing import Any

from matchwire.definitions import parse
from matchwire.feedtypes import FeedType, built_in_feed_types, on_demand_names
from matchwire.postgres import database
from matchwire_api.access import accounts
from matchwire_api.common.auth import MATCHWIRE
from matchwire_api.common.context import Context
from matchwire_api.common.editing import Edit, editing
from matchwire_api.common.errors import Conflict
from matchwire_api.rules import feed_types, pack_upgrades

log = logging.getLogger(__name__)


async def set_up(context: Context) -> pack_upgrades.FeedNames:
    """Returns the feeds whose pack could not be upgraded yet."""
    waiting = await migrate(context)
    async with editing(context, MATCHWIRE) as edit:
        await accounts.install_configured_keys(edit)
    return waiting


async def migrate(context: Context) -> pack_upgrades.FeedNames:
    async with context.pool.acquire() as connection:
        await database.migrate(connection)
    async with editing(context, MATCHWIRE) as edit:
        await _install_feed_types(edit)
        waiting = await pack_upgrades.install_packs(edit)
        edit.needs_topics = True
    return waiting


async def _install_feed_types(edit: Edit) -> None:
    rows = await edit.connection.fetch(feed_types.SQL["built_in_digests"])
    installed = {row["name"]: row["built_in_digest"] for row in rows}
    for name, shipped in built_in_feed_types().items():
        if name not in installed:
            try:
                await feed_types.add(edit, shipped)
            except Conflict as clash:
                log.warning("the built-in %s is left out, since %s", name, clash.detail)
                continue
        elif installed[name] in (None, shipped.digest()):
            continue  # With no digest it is a user's own, from before this name was built in.
        else:
            stored = await feed_types.get(edit.connection, name)
            upgraded = parse(FeedType, _merged(stored.definition, shipped.as_written()))
            await feed_types.change(edit, upgraded, stored.version)
        await edit.connection.execute(feed_types.SQL["set_built_in_digest"], name, shipped.digest())
        if name not in on_demand_names():
            await feed_types.start(edit, name)


def _merged(stored: Any, shipped: Any) -> Any:
    """Keeps the fields, collections and values that users have added."""
    if isinstance(stored, dict) and isinstance(shipped, dict):
        return stored | {name: _merged(stored.get(name), part) for name, part in shipped.items()}
    if isinstance(stored, list) and isinstance(shipped, list):
        return stored + [part for part in shipped if part not in stored]
    return shipped
