"""What `matchwire doctor` checks. Each check yields findings, and changes no setting."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple

import asyncpg

from matchwire.feedtypes import FeedType, built_in_feed_types, on_demand_names
from matchwire.kafka import clients
from matchwire.kafka.fence import prove_fencing
from matchwire.kafka.topic_admin import KafkaSetupError, TopicAdmin
from matchwire.kafka.topic_specs import TopicSpec, TopicSpecs, corrections
from matchwire.kafka.topics import Topics
from matchwire.packs import packed_feeds
from matchwire.postgres import database
from matchwire.postgres.database import queries
from matchwire.postgres.urls import read_url
from matchwire.service.message_limits import document_limit
from matchwire.service.settings import Settings
from matchwire_ingest.pull.coordination_log import coordination_topic

SQL = queries(__package__, "server_checks.sql")

_OLDEST_POSTGRES = 15
_SHOWN = 3


class Finding(NamedTuple):
    is_fine: bool
    text: str


async def needed_topics(settings: Settings) -> list[TopicSpec]:
    """For what the database holds, and for what a first start installs."""
    feed_types = {
        name: (feed_type, settings.partitions)
        for name, feed_type in built_in_feed_types().items()
        if name not in on_demand_names()
    }
    feeds = set(packed_feeds())
    async with database.pool(settings, size=1) as pool:
        with suppress(asyncpg.UndefinedTableError):
            for name, definition, partitions in await pool.fetch(SQL["feed_types"]):
                feed_types[name] = FeedType.model_validate(definition), partitions
            feeds |= {(provider, name) for provider, name in await pool.fetch(SQL["feeds"])}
    specs = TopicSpecs(settings)
    topics = [specs.outcomes(), coordination_topic(settings)]
    for name, (feed_type, partitions) in feed_types.items():
        topics += specs.of_feed_type(name, partitions)
        if feed_type.notifications:
            topics += specs.of_notifications(name, partitions)
        elif feed_type.is_conciliated:
            topics.append(specs.golden(name, partitions))
    return topics + [specs.incoming(*feed) for feed in sorted(feeds)]


async def check_kafka(settings: Settings, specs: list[TopicSpec]) -> AsyncIterator[Finding]:
    async with clients.admin(settings) as admin:
        topics, existing = TopicAdmin(admin, settings), set(await admin.list_topics())
        limit = await topics.message_limit()
        yield Finding(
            True, f"Kafka answers; documents can have {document_limit(limit) / 2**20:.3g} MiB"
        )
        if missing := [spec for spec in specs if spec.name not in existing]:
            try:
                await topics.create(missing, only_validate=True)
                yield Finding(True, f"{len(missing)} topics are missing, and can be created")
            except KafkaSetupError as error:
                yield Finding(False, f"{len(missing)} topics are missing: {error}")
        checked = [spec for spec in specs if spec.name in existing and spec.required]
        configs = await topics.configs([spec.name for spec in checked])
    if unread := [spec.name for spec in checked if spec.name not in configs]:
        yield Finding(False, f"allow DescribeConfigs on {', '.join(unread[:_SHOWN])} and the like")
    for spec in (spec for spec in checked if spec.name in configs):
        actual = {name: value for name, (value, _) in configs[spec.name].items()}
        if wanted := corrections(spec, actual, limit):
            changes = ", ".join(f"{name}={value}" for name, value in wanted.items())
            yield Finding(
                False, f"set {changes} on {spec.name}, or restart with AlterConfigs allowed"
            )
    if Topics(settings.prefix).outcomes not in existing:
        yield Finding(True, "fencing is proved once the topics exist")
        return
    try:
        await prove_fencing(settings)
        yield Finding(True, "the broker refuses a stale producer")
    except KafkaSetupError as error:
        yield Finding(False, str(error))


async def check_postgres(settings: Settings) -> AsyncIterator[Finding]:
    async with (
        database.pool(settings, size=2) as pool,
        pool.acquire() as one,
        pool.acquire() as other,
    ):
        [(version, may_create, is_read_only)] = await one.fetch(SQL["server"])
        sessions = {await each.fetchval("SELECT pg_backend_pid()") for each in (one, other)}
    yield Finding(
        version >= _OLDEST_POSTGRES,
        f"PostgreSQL {version} answers; {_OLDEST_POSTGRES} is the oldest that works",
    )
    if not may_create:
        yield Finding(False, "grant this user CREATE on the database, for Matchwire's schemas")
    if is_read_only:
        yield Finding(False, "this is a standby; give the primary's address")
    if len(sessions) == 1:
        yield Finding(
            False, "two connections share a session; set the pooler's pool_mode to session"
        )
    for name in read_url(settings.need("database_url")).unenforced:
        yield Finding(False, f"the URL's {name} is not enforced; rely on sslmode=verify-full")
