"""Publishing: every change to what maps a feed makes a new bundle, with a higher version."""

import asyncio
import hashlib
from dataclasses import dataclass, replace

from aiokafka import TopicPartition
from pydantic import BaseModel

from matchwire.definitions import DefinitionError, parse
from matchwire.feedtypes import root_table
from matchwire.messages.publications import RulesPublished
from matchwire.packs import pack, packed_feeds
from matchwire.postgres.database import Connection, quoted
from matchwire.rules import Bundle, Mapper, RuleSet
from matchwire.rules.key_changes import key_changes
from matchwire_api.common.editing import Edit
from matchwire_api.common.errors import Conflict, Invalid
from matchwire_api.feeds import feeds, jobs
from matchwire_api.feeds.feeds import Feed
from matchwire_api.rules import bundles
from matchwire_api.rules.draft_merge import rolled_back
from matchwire_api.rules.requirements import check_mandatory_fields


@dataclass(frozen=True)
class PublishOptions:
    note: str = ""
    rerun: bool = False
    rebuild: bool = False
    """A person has confirmed that records move to their changed keys."""
    window: jobs.RerunWindow | None = None
    moves_all: bool = False
    """Rebuilds every table, since a filter or a lookup can also drop records or change keys."""


class Published(BaseModel):
    provider: str
    feed_type: str
    version: int
    job_id: int | None
    """Of the re-run, if there is one."""
    notice: str | None = None
    """What a rollback has done to the draft."""


async def publish(edit: Edit, feed: Feed, rule_set: RuleSet, options: PublishOptions) -> Published:
    """Leaves the draft as it is. Raises DefinitionError for rules that do not compile."""
    connection = edit.connection
    feeds.check_belongs(rule_set, feed)
    bundle = await bundles.next_bundle(connection, feed, rule_set)
    rekeyed: list[str] = []
    old = None
    if feed.version:
        stored = await bundles.stored(connection, feed.provider, feed.feed_type, feed.version)
        old = Bundle.model_validate_json(stored)
    # Compiling all of a feed type's rules takes seconds, in which the journal must go on.
    if old and feed.partitions:
        rekeyed = await asyncio.to_thread(key_changes, old, bundle)
    elif not _is_as_shipped(bundle):
        await asyncio.to_thread(Mapper, bundle)
    check_mandatory_fields(bundle, old)
    if rule_set.heartbeat_seconds and len(feed.partitions or ()) > 1:
        raise Conflict(f"{feed.name} is sharded, so a heartbeat would reach only a part of it")
    if options.moves_all:
        rekeyed = [table.name for table in root_table(bundle.feed_type).walk()]
    if rekeyed and await _has_records(connection, feed):
        await _check_rebuild(connection, feed, ", ".join(rekeyed), options)
    content = bundles.encode(bundle)
    await connection.execute(
        bundles.SQL["publish"],
        *(feed.provider, feed.feed_type, bundle.version, rule_set.as_written(), content),
        *(hashlib.sha256(content).hexdigest(), edit.caller.name, options.note),
    )
    await edit.record("publish", feed.name, f"version {bundle.version} {options.note}".strip())
    edit.needs_topics |= not feed.version
    raw = edit.context.topics.raw(feed.feed_type)
    edit.publications += [
        (TopicPartition(raw, number), RulesPublished(feed.provider, bundle.version))
        for number in feed.partitions or ()
    ]
    job_id = None
    if feed.partitions and (options.rerun or rekeyed):
        job_id = await jobs.create(edit, "rerun", feed, bundle.version, rekeyed, options.window)
    return Published(
        provider=feed.provider, feed_type=feed.feed_type, version=bundle.version, job_id=job_id
    )


def _is_as_shipped(bundle: Bundle) -> bool:
    """Compiling every pack would add seconds to the first start, and the tests have done it."""
    name = bundle.provider, bundle.feed_type.name
    if name not in packed_feeds() or bundle.global_rules.as_written():
        return False
    shipped = pack(*name)
    return (bundle.rule_set, bundle.feed_type) == (shipped.rule_set, shipped.feed_type)


async def _check_rebuild(
    connection: Connection, feed: Feed, tables: str, options: PublishOptions
) -> None:
    change = f"this changes the keys of {tables} for {feed.provider}"
    if not options.rebuild:
        raise Conflict(
            f"{change}, so it needs a confirmed rebuild: consumers see each record that the "
            "retained documents hold deleted under its old key and created under its new one"
        )
    running = await connection.fetchval(jobs.SQL["unfinished_rerun"], feed.provider, feed.feed_type)
    if running:
        raise Conflict(f"{change}; publish it once the re-run of job {running} has finished")


async def _has_records(connection: Connection, feed: Feed) -> bool:
    query = f"SELECT EXISTS (SELECT FROM feed.{quoted(feed.feed_type)} WHERE provider = $1)"
    return bool(await connection.fetchval(query, feed.provider))


async def publish_draft(
    edit: Edit, provider: str, feed_type: str, revision: int, options: PublishOptions
) -> Published:
    feed = await feeds.get(edit.connection, provider, feed_type, lock=True)
    feed.check_revision(revision)
    if not feed.draft:
        raise Conflict(f"{feed.name} has no draft to publish")
    published = await publish(edit, feed, parse(RuleSet, feed.draft), options)
    await feeds.put_draft(edit.connection, feed, None, None)
    return published


async def roll_back(
    edit: Edit, provider: str, feed_type: str, version: int, options: PublishOptions
) -> Published:
    """Publishes an earlier version's rule set again, and makes the same change to the draft."""
    feed = await feeds.get(edit.connection, provider, feed_type, lock=True)
    earlier = (await bundles.published(edit.connection, feed, version)).bundle.rule_set
    note = options.note or f"rollback to version {version}"
    published = await publish(edit, feed, earlier, replace(options, note=note))
    if feed.draft and feed.rule_set:
        draft, published.notice = rolled_back(
            RuleSet, feed.draft, feed.rule_set, earlier.as_written()
        )
        await feeds.put_draft(edit.connection, feed, draft, feed.draft_author)
    return published


async def feeds_of_type(edit: Edit, feed_type: str) -> list[Feed]:
    names = await edit.connection.fetch(bundles.SQL["providers_of_type"], feed_type)
    return [await feeds.get(edit.connection, name, feed_type, lock=True) for (name,) in names]


async def republish_all(edit: Edit, feed_type: str, options: PublishOptions) -> list[Published]:
    """After a change to the feed type or its global rules."""
    if edit.to_republish is not None:
        edit.to_republish.add(feed_type)
        return []
    published = []
    for feed in await feeds_of_type(edit, feed_type):
        if feed.rule_set:
            try:
                published.append(await publish(edit, feed, parse(RuleSet, feed.rule_set), options))
            except DefinitionError as error:
                raise Invalid(f"this would break the rules of {feed.provider}: {error}") from None
    if not published:
        await bundles.check_global_rules(edit.connection, feed_type)
    return published
