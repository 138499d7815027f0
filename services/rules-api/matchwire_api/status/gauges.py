"""Measures each stage's lag, the review queue and feeds' silence, for Prometheus."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import aclosing

from aiokafka import AIOKafkaConsumer, TopicPartition

from matchwire.kafka import clients
from matchwire.kafka.topic_specs import OUTCOME_DAYS
from matchwire.postgres.database import queries
from matchwire.service import metrics
from matchwire_api.common import editing
from matchwire_api.common.context import Context
from matchwire_api.rules import feed_types
from matchwire_api.status import silence, status

SQL = queries(__package__, "gauges.sql")

_PAUSE_SECONDS = 10
_ROUND_SECONDS = 60
_DAY_SECONDS = 86_400

Positions = dict[TopicPartition, int]


async def update_gauges(context: Context) -> float:
    async with asyncio.timeout(_ROUND_SECONDS):
        await _measure_database(context)
        await silence.update_limits(context.pool)
        await _measure_lags(context, context.lag_reader)
    return _PAUSE_SECONDS


async def _measure_database(context: Context) -> None:
    for feed in await context.pool.fetch(editing.SQL["streaming_feeds"]):
        metrics.RULES_PUBLISHED.labels(feed["provider"], feed["feed_type"]).set(feed["version"])
    waiting = await context.pool.fetch(SQL["review"])
    metrics.REVIEW_ITEMS.clear()
    metrics.REVIEW_AGE.clear()
    for provider, feed_type, count, age in waiting:
        metrics.REVIEW_ITEMS.labels(provider, feed_type).set(count)
        metrics.REVIEW_AGE.labels(provider, feed_type).set(age)


async def _measure_lags(context: Context, reader: AIOKafkaConsumer) -> None:
    backlog = dict(map(tuple, await context.pool.fetch(status.SQL["backlog"])))
    async for stage, feed_type, positions, days in _stages(context):
        held = await clients.offset_ranges(context.offset_reader, positions)
        unread = {at: status.unread(held[at], offset) for at, offset in positions.items()}
        ages = [await _age(reader, at, each.start, each.stop) for at, each in unread.items()]
        behind = sum(map(len, unread.values()))
        behind += backlog.get(feed_type, 0) if stage == "conciliate" else 0
        metrics.LAG.labels(stage, feed_type).set(behind)
        metrics.LAG_SECONDS.labels(stage, feed_type).set(max(ages, default=0))
        metrics.LAG_LIMIT.labels(stage, feed_type).set(days * _DAY_SECONDS)
    metrics.LAG_MEASURED.labels("rules-api").set_to_current_time()


async def _age(reader: AIOKafkaConsumer, at: TopicPartition, start: int, end: int) -> float:
    async with aclosing(clients.read_range(reader, at, start, end, batch=1)) as batches:
        async for [record] in batches:
            return max(0.0, time.time() - int(record.timestamp) / 1000)
    return 0


async def _stages(context: Context) -> AsyncIterator[tuple[str, str, Positions, float]]:
    """Each with its feed type, where it stands, and the days for which its records last."""
    topics, settings = context.topics, context.settings
    [outcomes] = await context.admin.describe_topics([topics.outcomes])
    positions = await _stored(context, "journal", topics.outcomes, len(outcomes["partitions"]))
    yield "journal", "all", positions, OUTCOME_DAYS
    feeds = await context.pool.fetch(editing.SQL["streaming_feeds"])
    for kind in await feed_types.listed(context.pool):
        if not kind.partitions:
            continue
        name = kind.name
        relayed = [
            feed["own_topic"] or topics.incoming(feed["provider"], name)
            for feed in feeds
            if feed["feed_type"] == name and (feed["own_topic"] or feed["version"])
        ]
        for stage, read in (("ingest", relayed), ("transform", [topics.raw(name)])):
            positions = await _committed(context, topics.group(stage, name), read)
            yield stage, name, positions, settings.raw_retention_days
        for stage in ("sink", "conciliate") if kind.parsed().is_conciliated else ("sink",):
            changes = topics.normalized(name)
            positions = await _stored(context, f"{stage}.{name}", changes, kind.partitions)
            yield stage, name, positions, settings.compaction_lag_days
        if kind.parsed().notifications:
            # Until conciliate has written to it, the golden topic may not exist.
            written = await context.pool.fetch(SQL["positions"], f"golden.{name}")
            count = max((row["partition"] + 1 for row in written), default=0)
            positions = await _stored(context, f"notify.{name}", topics.golden(name), count)
            yield "notify", name, positions, settings.compaction_lag_days


async def _stored(context: Context, reader: str, topic: str, partitions: int) -> Positions:
    rows = await context.pool.fetch(SQL["positions"], reader)
    stored = {row["partition"]: row["next_offset"] for row in rows}
    return {TopicPartition(topic, number): stored.get(number, 0) for number in range(partitions)}


async def _committed(context: Context, group: str, topics: list[str]) -> Positions:
    committed = await context.admin.list_consumer_group_offsets(group)
    places = (
        TopicPartition(topic["topic"], partition["partition"])
        for topic in (await context.admin.describe_topics(topics) if topics else ())
        for partition in topic["partitions"]
    )
    return {at: committed[at].offset if at in committed else 0 for at in places}
