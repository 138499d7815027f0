"""Carries erasures out. For some roots of one feed at a time:

1. `erase`: the transform deletes them, and the sink and conciliate follow.
2. `forget`: it writes their tombstones, on which the sink drops their history.
3. What is left in the database goes. A feed with no more roots goes too, and last the provider.

Each step is recorded after Kafka has its records, and is safe to take twice.
"""

import asyncio
import time
import uuid
from dataclasses import asdict

from aiokafka import TopicPartition
from asyncpg import Record

from matchwire import exact_json
from matchwire.engine.erasure import ErasedRoots
from matchwire.golden import erasure as golden
from matchwire.golden import rulings
from matchwire.golden.members import member_name
from matchwire.messages.envelope import Envelope, ErasureStep
from matchwire.messages.raw_records import send_document
from matchwire.postgres import database
from matchwire.postgres.database import Connection, queries, quoted
from matchwire_api.common.auth import MATCHWIRE
from matchwire_api.common.context import Context
from matchwire_api.common.editing import editing
from matchwire_api.data.documents import belongs
from matchwire_api.erasure import held
from matchwire_api.feeds import feeds
from matchwire_api.feeds.feeds import Feed
from matchwire_api.golden import golden_rules
from matchwire_api.rules import feed_types

SQL = queries(__package__, "steps.sql")

_ROOTS_AT_A_TIME = 200
_KAFKA_SECONDS = 15


async def advance_erasures(context: Context) -> float:
    """Takes the next step of each erasure that no other replica is working on."""
    unfinished = await context.pool.fetch(SQL["unfinished"])
    for (erasure_id,) in unfinished:
        async with database.transaction(context.pool) as connection:
            for erasure in await connection.fetch(SQL["claim"], erasure_id):
                await _ErasureRunner(context, connection, erasure).take()
    return 0.1 if unfinished else 1


class _ErasureRunner:
    def __init__(self, context: Context, connection: Connection, erasure: Record) -> None:
        self._context, self._connection, self._erasure = context, connection, erasure
        self._provider, self._is_whole = erasure["provider"], erasure["root"] is None
        self._roots = exact_json.loads(erasure["roots"])

    async def take(self) -> None:
        erasure, connection = self._erasure, self._connection
        name = erasure["feed_type"] or await connection.fetchval(SQL["next_feed"], self._provider)
        if not name:
            await self._remove_provider()
            return
        feed = await feeds.get(connection, self._provider, name)
        if erasure["phase"] == "start":
            await self._start(feed)
        elif not (outcomes := await self._outcomes(feed)):
            return
        elif erasure["phase"] == "erase":
            await self._send(feed, "forget")
            if not self._is_whole:
                await held.drop_root(connection, feed, tuple(self._roots[0][1:]))
        elif await self._has_arrived(feed, outcomes) and await self._purge(feed):
            await self._next(feed)

    async def _start(self, feed: Feed) -> None:
        """Also with no roots: the answer shows that the documents before it have been applied."""
        if not feed.partitions:
            await self._remove_feed(feed)
            return
        roots = await self._next_roots(feed) if self._is_whole else [self._erasure["root"]]
        self._roots = list(map(exact_json.loads, roots))
        await self._send(feed, "erase")

    async def _next_roots(self, feed: Feed) -> list[str]:
        wanted = feed.provider, feed.feed_type, _ROOTS_AT_A_TIME
        return [root for (root,) in await self._connection.fetch(SQL["next_roots"], *wanted)]

    async def _send(self, feed: Feed, step: ErasureStep) -> None:
        attempt, topic = str(uuid.uuid4()), self._context.topics.raw(feed.feed_type)
        content = exact_json.dumps(asdict(ErasedRoots(self._roots, self._is_whole)))
        async with asyncio.timeout(_KAFKA_SECONDS):
            for number in feed.partitions or ():
                envelope = Envelope(
                    provider=feed.provider,
                    document_id=f"{attempt}-{number}",
                    arrival=time.time_ns() // 1000,
                    rules_version=feed.version,
                    attempt=attempt,
                    step=step,
                )
                at = TopicPartition(topic, number)
                await asyncio.shield(
                    await send_document(self._context.producer, at, envelope, content)
                )
        roots = exact_json.dumps(self._roots).decode()
        await self._connection.execute(
            SQL["enter_phase"], self._erasure["id"], step, feed.feed_type, roots, attempt
        )

    async def _outcomes(self, feed: Feed) -> list[Record]:
        """Empty until every partition has answered."""
        outcomes = await self._connection.fetch(SQL["outcomes"], self._erasure["attempt"])
        return outcomes if len(outcomes) == len(feed.partitions or ()) else []

    async def _has_arrived(self, feed: Feed, outcomes: list[Record]) -> bool:
        """In the sink's tables, and in conciliate's queue where that has records to change."""
        is_golden = await golden.has_records(self._connection, feed.feed_type, self._members())
        return all(
            [
                await self._connection.fetchval(
                    SQL["has_passed"], f"{reader}.{feed.feed_type}", *at
                )
                for reader in (("sink", "conciliate") if is_golden else ("sink",))
                for at in outcomes
            ]
        )

    def _members(self) -> list[str]:
        return [member_name(provider, key) for provider, *key in self._roots]

    async def _purge(self, feed: Feed) -> bool:
        """False while conciliate is still at work on them. It spares a root that has come again."""
        connection = self._connection
        root = (await feed_types.get(connection, feed.feed_type)).root()
        await rulings.lock(connection)
        if not await golden.is_composed(connection, root.name, self._members()):
            return False
        gone = await connection.fetch(
            f"""SELECT root::text FROM (SELECT $1::text, jsonb_array_elements($2::jsonb))
                AS last (feed_type, root)
            WHERE NOT EXISTS (
                SELECT FROM feed.{quoted(root.name)} stored WHERE {belongs(root, root)})""",
            *(root.name, self._erasure["roots"]),
        )
        await connection.execute(SQL["drop_roots"], root.name, [each for (each,) in gone])
        self._roots = [exact_json.loads(each) for (each,) in gone]
        await golden.purge(connection, root.name, self._members())
        return True

    async def _next(self, feed: Feed) -> None:
        connection, erasure_id = self._connection, self._erasure["id"]
        await connection.execute(SQL["count"], erasure_id, len(self._roots))
        if not self._is_whole:
            await connection.execute(SQL["finish"], erasure_id)
        elif await self._next_roots(feed):
            await connection.execute(
                SQL["enter_phase"], erasure_id, "start", feed.feed_type, "[]", ""
            )
        else:
            await self._remove_feed(feed)

    async def _remove_feed(self, feed: Feed) -> None:
        connection, name = self._connection, (feed.provider, feed.feed_type)
        await held.drop(connection, *name, None)
        for statement in ("drop_journal", "drop_feed"):
            await connection.execute(SQL[statement], *name)
        await connection.execute(SQL["enter_phase"], self._erasure["id"], "start", None, "[]", "")

    async def _remove_provider(self) -> None:
        context, name = self._context, self._provider
        async with editing(context, MATCHWIRE) as edit:
            await rulings.lock(edit.connection)
            await golden.purge_provider(edit.connection, name)
            await golden_rules.forget_provider(edit.connection, name)
            await edit.connection.execute(SQL["drop_provider"], name)
        async with asyncio.timeout(_KAFKA_SECONDS):
            start = context.topics.incoming(name, "")
            if own := [
                each for each in await context.admin.list_topics() if each.startswith(start)
            ]:
                await context.admin.delete_topics(own)
        await self._connection.execute(SQL["finish"], self._erasure["id"])
