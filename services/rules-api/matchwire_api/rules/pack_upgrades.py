"""Installs the packs, and brings their later versions to the feeds that use them."""

import asyncio
from contextlib import suppress

from matchwire.definitions import DefinitionError, parse
from matchwire.packs import pack, packed_feeds
from matchwire.packs.merging import merge_edits
from matchwire.postgres import database
from matchwire.postgres.database import queries
from matchwire.review import items
from matchwire.rules import Mapper, RuleSet
from matchwire_api.common.auth import MATCHWIRE
from matchwire_api.common.background import BackgroundStep
from matchwire_api.common.context import Context
from matchwire_api.common.editing import Edit, editing
from matchwire_api.feeds import feeds, jobs, providers
from matchwire_api.feeds.feeds import Feed
from matchwire_api.rules import bundles, publishing

SQL = queries(__package__, "pack_upgrades.sql")

# The versions that are a pack as it was shipped are known by these notes.
_INSTALLED, _UPGRADED = "the ready pack", "the pack's new version"
_CHECK_SECONDS = 5
_CONFLICTS_SHOWN = 10

FeedNames = list[tuple[str, str]]


async def install_packs(edit: Edit, names: FeedNames | None = None) -> FeedNames:
    """Returns the feeds whose upgrade must wait for a draft or a re-run. Safe to repeat."""
    connection, waiting = edit.connection, []
    known = {(p, t): digest for p, t, digest in await connection.fetch(SQL["digests"])}
    built_in = {name for (name,) in await connection.fetch(SQL["built_in"])}
    for name in packed_feeds() if names is None else names:
        if name[1] not in built_in:
            continue
        shipped = pack(*name).rule_set
        if known.get(name) == shipped.digest():
            continue
        await connection.execute(providers.SQL["add"], name[0], "")
        feed = await feeds.open_feed(edit, *name)
        if await _must_wait(edit.connection, feed):
            waiting.append(name)
            if _has_persons_draft(feed):
                await _notify(edit, feed, f"wait {shipped.digest()}", _waiting_text(feed))
        else:
            await _install(edit, feed, shipped, known.get(name))
            await connection.execute(SQL["set_digest"], *name, shipped.digest())
    return waiting


def follow_up(waiting: FeedNames) -> BackgroundStep:
    """Makes the upgrades that had to wait, and closes the notices of drafts that are gone."""

    async def follow_up_packs(context: Context) -> float:
        pool = context.pool
        ready = [
            name for name in waiting if not await _must_wait(pool, await feeds.get(pool, *name))
        ]
        if ready:
            async with editing(context, MATCHWIRE) as edit:
                done = set(ready).difference(await install_packs(edit, ready))
            waiting[:] = [name for name in waiting if name not in done]
        if settled := [item_id for (item_id,) in await pool.fetch(SQL["settled_notices"])]:
            async with database.transaction(pool) as connection:
                await items.lock(connection)
                await items.resolve(connection, settled, "the draft was published or discarded")
        return _CHECK_SECONDS

    return follow_up_packs


def _has_persons_draft(feed: Feed) -> bool:
    return feed.has_draft and feed.draft_author != MATCHWIRE.name


async def _must_wait(db: database.Connection | database.Pool, feed: Feed) -> bool:
    running = await db.fetchval(jobs.SQL["unfinished_rerun"], feed.provider, feed.feed_type)
    return _has_persons_draft(feed) or running is not None


async def _install(edit: Edit, feed: Feed, shipped: RuleSet, last_digest: str | None) -> None:
    connection, name = edit.connection, (feed.provider, feed.feed_type)
    notes = [_INSTALLED, _UPGRADED]
    written = await connection.fetchval(SQL["last_published_pack"], *name, MATCHWIRE.name, notes)
    old_pack, own = (parse(RuleSet, one) if one else None for one in (written, feed.rule_set))
    if own and own != old_pack and own.digest() != last_digest:
        draft, state = await _with_edits(edit, feed, old_pack, own, shipped)
        await _offer(edit, feed, shipped, draft, f"Its rules have been edited. {state}")
        return
    options = publishing.PublishOptions(_INSTALLED)
    if own:
        has_documents = await connection.fetchval(SQL["has_documents"], *name)
        options = publishing.PublishOptions(_UPGRADED, rebuild=True, moves_all=has_documents)
    try:
        await publishing.publish(edit, feed, shipped, options)
    except DefinitionError as error:
        state = f"It does not fit the feed type or its global rules as they are here: {error}."
        await _offer(edit, feed, shipped, shipped, state)
        return
    if feed.has_draft:
        await feeds.put_draft(connection, feed, None, None)
    await _close_notices(edit, feed, "the pack's new version is published")


async def _with_edits(
    edit: Edit, feed: Feed, old_pack: RuleSet | None, own: RuleSet, shipped: RuleSet
) -> tuple[RuleSet, str]:
    """The draft to offer, and what it holds."""
    with suppress(DefinitionError):
        if old_pack:
            merged = merge_edits(old_pack, own, shipped)
            bundle = await bundles.next_bundle(edit.connection, feed, merged.rule_set)
            await asyncio.to_thread(Mapper, bundle)
            text, places = "The draft is the new pack with those edits.", merged.conflicts
            if places:
                more = len(places) - _CONFLICTS_SHOWN
                text += f" It keeps your version of {', '.join(places[:_CONFLICTS_SHOWN])}"
                text += f"{f' and {more} more' if more > 0 else ''}, which the pack changed too."
            return merged.rule_set, text
    return shipped, "The draft is the new pack alone, so make those edits in it again."


async def _offer(edit: Edit, feed: Feed, shipped: RuleSet, draft: RuleSet, state: str) -> None:
    await feeds.put_draft(edit.connection, feed, draft, MATCHWIRE.name)
    await edit.record("offer pack upgrade", feed.name)
    options = f"--provider {feed.provider} --feed-type {feed.feed_type}"
    text = (
        f"The pack of {feed.name} has a new version, which waits as a draft. {state}\n"
        f"  hint: compare with `matchwire rules diff {options}`, then run "
        f"`matchwire rules publish {options} --rerun --rebuild`; closing this item changes nothing"
    )
    await _notify(edit, feed, f"offer {shipped.digest()}", text)


def _waiting_text(feed: Feed) -> str:
    return (
        f"The pack of {feed.name} has a new version, but {feed.draft_author} has a draft of its "
        "rules.\n  hint: the new version comes once that draft is published or discarded"
    )


async def _notify(edit: Edit, feed: Feed, signature: str, message: str) -> None:
    """Once for each signature, also if a person has closed it. It replaces earlier notices."""
    known = await edit.connection.fetch(SQL["notices"], feed.provider, feed.feed_type)
    if all(notice["signature"] != signature for notice in known):
        await _close_notices(edit, feed, "a newer notice replaces it")
        notice = items.Occurrence(
            provider=feed.provider,
            feed_type=feed.feed_type,
            signature=signature,
            cause="pack_upgrade",
            message=message,
        )
        await items.file(edit.connection, notice)


async def _close_notices(edit: Edit, feed: Feed, reason: str) -> None:
    if known := await edit.connection.fetch(SQL["notices"], feed.provider, feed.feed_type):
        await items.lock(edit.connection)
        await items.resolve(edit.connection, [notice["id"] for notice in known], reason)
