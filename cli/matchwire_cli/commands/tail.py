"""`matchwire tail`: watch the change records."""

import asyncio
from contextlib import suppress
from typing import Annotated

import typer
from aiokafka import TopicPartition

from matchwire import exact_json
from matchwire.feedtypes import on_demand_names
from matchwire.kafka import clients
from matchwire.kafka.topics import Topics
from matchwire.service.settings import Settings
from matchwire_cli.change_log import changes, described, start_reading
from matchwire_cli.connection import find_settings
from matchwire_cli.failure import fail
from matchwire_cli.output import say

_KAFKA_SECONDS = 10


def tail(
    feed_type: Annotated[str | None, typer.Option(help="Only this feed type.")] = None,
    provider: Annotated[str | None, typer.Option(help="Only this provider.")] = None,
    golden: Annotated[bool, typer.Option("--golden", help="The conciliated data.")] = False,
    from_start: Annotated[
        bool, typer.Option("--from-start", help="All that the topics hold, then what comes.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Whole change records.")] = False,
    count: Annotated[int | None, typer.Option(min=1, help="Stop after this many.")] = None,
) -> None:
    """Print each change as it happens, until Ctrl-C."""
    settings = find_settings("kafka")

    async def follow() -> None:
        try:
            async with asyncio.timeout(_KAFKA_SECONDS):
                partitions, shown = await _partitions(settings, feed_type, golden=golden), 0
        except TimeoutError:
            fail(f"Kafka at {settings.kafka} does not answer")
        async with clients.consumer(settings) as consumer:
            await start_reading(consumer, partitions, from_start=from_start)
            say("Watching for changes; Ctrl-C stops", err=True)
            async for key, change in changes(consumer):
                if provider is None or provider.lower() == change["source"]["provider"]:
                    if as_json:
                        typer.echo(exact_json.dumps(change))
                    else:
                        say(described(key, change))
                    if (shown := shown + 1) == count:
                        return

    with suppress(KeyboardInterrupt):
        asyncio.run(follow())


async def _partitions(
    settings: Settings, feed_type: str | None, *, golden: bool
) -> list[TopicPartition]:
    topics = Topics(settings.prefix)
    named = topics.golden if golden else topics.normalized
    async with clients.admin(settings) as admin:
        found = [
            TopicPartition(topic["topic"], partition["partition"])
            for topic in await admin.describe_topics()
            if (
                topic["topic"] == named(feed_type)
                if feed_type
                else topic["topic"].startswith(named(""))
            )
            for partition in topic["partitions"]
        ]
    hint = f"\n  hint: send a document, or run `matchwire feed-types start {feed_type}`"
    missing = f"Kafka has no topic {named(feed_type or '*')}"
    return found or fail(missing + hint * (feed_type in on_demand_names()))


COMMAND = tail
