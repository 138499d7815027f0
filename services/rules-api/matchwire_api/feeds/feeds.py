"""A feed: where its documents travel, and the draft of its rules."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel

from matchwire.postgres import database
from matchwire.postgres.database import Connection, Pool, queries
from matchwire.rules import RuleSet
from matchwire.service.catalog import feed_name
from matchwire_api.common import audit
from matchwire_api.common.auth import Caller
from matchwire_api.common.context import Context
from matchwire_api.common.editing import Edit
from matchwire_api.common.errors import Conflict, Invalid, NotFound
from matchwire_api.feeds import providers

SQL = queries(__package__, "feeds.sql")


class FeedSummary(BaseModel):
    provider: str
    feed_type: str
    version: int
    """Of the published rules; 0 where there are none."""
    revision: int
    """Send it with an edit of the draft. It rises with each one."""
    has_draft: bool
    draft_author: str | None
    partitions: list[int] | None
    """Null until the feed type has keys."""
    own_topic: str | None
    last_heard_at: datetime | None = None
    """When its last document came, whether that changed anything or not."""
    is_silent: bool = False
    """It has sent nothing for much longer than it usually does."""

    needs_full_document: bool = False
    """Patches are held, since one had no document to apply to, or did not fit."""

    @property
    def name(self) -> str:
        return feed_name(self.provider, self.feed_type)


class Feed(FeedSummary):
    rule_set: dict[str, Any] | None
    """The published one."""
    draft: dict[str, Any] | None

    def check_revision(self, revision: int) -> None:
        if revision != self.revision:
            by = f" by {self.draft_author}" if self.draft_author else ""
            raise Conflict(
                f"the rules of {self.name} were changed{by} since you read them; read them again "
                f"(revision {self.revision}, not {revision})"
            )

    def latest_rules(self) -> dict[str, Any]:
        """The draft, or else the published rules."""
        if not (rules := self.draft or self.rule_set):
            raise NotFound(f"{self.name} has no rules yet")
        return rules


async def listed(db: Connection | Pool, after: str = "", limit: int = 1000) -> list[FeedSummary]:
    return [FeedSummary(**row) for row in await db.fetch(SQL["feeds"], after, limit)]


async def get(db: Connection | Pool, provider: str, feed_type: str, *, lock: bool = False) -> Feed:
    """`lock` keeps the draft as it is until the transaction ends."""
    query = SQL["feed"] + (" FOR NO KEY UPDATE OF feed" if lock else "")
    row = await db.fetchrow(query, provider.strip().lower(), feed_type)
    if not row:
        await providers.get(db, provider)
        raise NotFound(f'{provider} has no feed of the type "{feed_type}"')
    return Feed(**row)


async def open_feed(edit: Edit, provider: str, feed_type: str, *, sharded: bool = False) -> Feed:
    """Creates the feed unless it exists."""
    connection = edit.connection
    provider = (await providers.get(connection, provider)).name
    if not (kind := await connection.fetchrow(SQL["partitions_of_type"], feed_type)):
        raise NotFound(f'there is no feed type "{feed_type}"')
    if sharded and not kind["partitions"]:
        raise Invalid(f"{feed_type} has no keys yet, so its feeds cannot be sharded")
    if await connection.fetchval(SQL["add"], provider, feed_type):
        await place(connection, provider, feed_type, sharded=sharded)
        await edit.record("create feed", feed_name(provider, feed_type))
    return await get(connection, provider, feed_type, lock=True)


async def place(connection: Connection, provider: str, feed_type: str, *, sharded: bool) -> None:
    """Gives the feed its former partition, or the one with the fewest feeds, or all of them."""
    await connection.execute(SQL["place"], provider, feed_type, None if sharded else 1)


async def read_from(edit: Edit, feed: Feed, topic: str | None) -> None:
    """Names an existing topic to relay, or with None goes back to the usual one."""
    if topic is not None:
        if topic.startswith(("__", f"{edit.context.settings.prefix}.")):
            raise Invalid(f"{topic} belongs to Kafka or to Matchwire, so it cannot be a feed's own")
        if topic not in await edit.context.admin.list_topics():
            raise Invalid(f'Kafka has no topic "{topic}"')
    await edit.connection.execute(SQL["set_topic"], feed.provider, feed.feed_type, topic)
    await edit.record("set topic", feed.name, topic or "the usual one")
    edit.needs_topics = True


def check_belongs(rule_set: RuleSet, feed: FeedSummary) -> None:
    if rule_set.feed_type not in (None, feed.feed_type):
        raise Invalid(f"these rules are for {rule_set.feed_type}, not {feed.feed_type}")


async def save_draft(
    context: Context,
    caller: Caller,
    provider: str,
    feed_type: str,
    rule_set: RuleSet | None,
    revision: int,
) -> Feed:
    """None discards the draft. A draft need not compile yet."""
    async with database.transaction(context.pool) as connection:
        feed = await get(connection, provider, feed_type, lock=True)
        feed.check_revision(revision)
        if rule_set:
            check_belongs(rule_set, feed)
        await put_draft(connection, feed, rule_set, caller.name)
        # The studio saves after every click, so only a change of hands is news.
        if not rule_set or feed.draft_author != caller.name:
            action = "edit draft" if rule_set else "discard draft"
            await audit.record(connection, caller, action, feed.name)
        return await get(connection, provider, feed_type)


async def put_draft(
    connection: Connection, feed: FeedSummary, rule_set: RuleSet | None, author: str | None
) -> None:
    draft = (rule_set.as_written(), author) if rule_set else (None, None)
    await connection.execute(SQL["put_draft"], feed.provider, feed.feed_type, *draft)
