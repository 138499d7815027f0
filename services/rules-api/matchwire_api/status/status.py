"""How far each stage lags behind the one before it."""

import asyncio
from datetime import UTC, datetime, timedelta

from aiokafka import TopicPartition
from pydantic import BaseModel

from matchwire.kafka import clients
from matchwire.postgres.database import queries
from matchwire_api.common.context import Context
from matchwire_api.rules import feed_types

SQL = queries(__package__, "status.sql")

_KAFKA_SECONDS = 10
_STALLED_AFTER = timedelta(seconds=30)
_SERVICES = ("ingest", "transform", "sink", "conciliate", "notify")


class Lag(BaseModel):
    """In records. Ingest and transform report their place once a second."""

    feed_type: str
    ingest: int
    """On providers' topics."""
    transform: int
    sink: int
    conciliate: int
    """Not yet in the golden records, the warehouse and the golden topic."""
    notify: int
    """On the golden topic."""


class PipelineStatus(BaseModel):
    services: dict[str, int]
    """How many replicas of each are in its Kafka group. A dead one counts for some seconds."""
    stalled: list[str] = []
    """The feed types whose documents have waited half a minute, with none finished meanwhile."""
    lags: list[Lag]
    open_review_items: int
    running_jobs: int


async def status(context: Context) -> PipelineStatus:
    topics, pool = context.topics, context.pool
    positions = {(r, p): offset for r, p, offset in await pool.fetch(SQL["positions"])}
    # After the positions, since a record enters the backlog as the position passes it.
    backlog = dict(await pool.fetch(SQL["backlog"]))
    unannounced = dict(await pool.fetch(SQL["unannounced"]))
    streams = []
    async with asyncio.timeout(_KAFKA_SECONDS):
        services = {
            name: await _members(context, topics.group(name, "match")) for name in _SERVICES
        }
        for kind in await feed_types.listed(pool):
            if not kind.partitions:
                continue
            name, numbers = kind.name, range(kind.partitions)
            relayed = [
                own or topics.incoming(provider, name)
                for provider, own in await pool.fetch(SQL["relayed"], name)
            ]
            incoming = [
                TopicPartition(topic["topic"], partition["partition"])
                for topic in (await context.admin.describe_topics(relayed) if relayed else ())
                for partition in topic["partitions"]
            ]
            raw = [TopicPartition(topics.raw(name), number) for number in numbers]
            changes = [TopicPartition(topics.normalized(name), number) for number in numbers]
            loaded, noted = (
                {at: positions.get((f"{reader}.{name}", at.partition), 0) for at in changes}
                for reader in ("sink", "conciliate")
            )
            stages = {
                "ingest": await _committed(context, "ingest", name, incoming),
                "transform": await _committed(context, "transform", name, raw),
                "sink": loaded,
                "conciliate": noted if kind.parsed().is_conciliated else {},
            }
            streams.append((kind, stages))
        partitions = {at for _, stages in streams for own in stages.values() for at in own}
        held = await clients.offset_ranges(context.offset_reader, partitions)
        waiting = {
            kind.name: {at: n for at, n in stages["transform"].items() if unread(held[at], n)}
            for kind, stages in streams
        }
        stalled = [
            name for name, own in waiting.items() if own and await _is_stalled(context, name, own)
        ]
    lags = []
    for kind, stages in streams:
        behind = {
            stage: sum(len(unread(held[at], offset)) for at, offset in own.items())
            for stage, own in stages.items()
        }
        behind["conciliate"] += backlog.get(kind.name, 0) if stages["conciliate"] else 0
        behind["notify"] = unannounced.get(kind.name, 0) if kind.parsed().notifications else 0
        lags.append(Lag(feed_type=kind.name, **behind))
    [(items, jobs)] = await pool.fetch(SQL["waiting"])
    return PipelineStatus(
        services=services, stalled=stalled, lags=lags, open_review_items=items, running_jobs=jobs
    )


async def _is_stalled(
    context: Context, feed_type: str, positions: dict[TopicPartition, int]
) -> bool:
    """A transform whose event loop is blocked stays in its group, since a thread does that."""
    since = datetime.now(UTC) - _STALLED_AFTER
    if await context.pool.fetchval(SQL["has_finished_since"], feed_type, since):
        return False
    times = dict.fromkeys(positions, int(since.timestamp() * 1000))
    recent = await context.offset_reader.offsets_for_times(times)
    return any(first is None or positions[at] < first.offset for at, first in recent.items())


def unread(held: range, position: int) -> range:
    return range(max(held.start, position), held.stop)


async def _members(context: Context, group: str) -> int:
    [answer] = await context.admin.describe_consumer_groups([group])
    return len(answer.to_object()["groups"][0]["members"])


async def _committed(
    context: Context, service: str, feed_type: str, partitions: list[TopicPartition]
) -> dict[TopicPartition, int]:
    group = context.topics.group(service, feed_type)
    committed = await context.admin.list_consumer_group_offsets(group)
    return {at: committed[at].offset if at in committed else 0 for at in partitions}
