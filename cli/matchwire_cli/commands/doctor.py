"""`matchwire doctor`: checks the configured Kafka and PostgreSQL."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Annotated

import asyncpg
import typer

from matchwire.kafka.topic_specs import SIZE, TopicSpec
from matchwire.service.retry import TRANSIENT_ERRORS, last_errors
from matchwire.service.settings import MissingSettingError, Settings
from matchwire_cli.connection import find_settings
from matchwire_cli.failure import fail
from matchwire_cli.output import say
from matchwire_cli.server_checks import Finding, check_kafka, check_postgres, needed_topics

_PATIENCE_SECONDS = 15


def doctor(
    topics: Annotated[
        bool, typer.Option("--topics", help="Print the commands that create the topics and ACLs.")
    ] = False,
) -> None:
    """Check the configured Kafka and PostgreSQL, and say what to change. Exit 1 if anything."""
    settings = find_settings("kafka", "database_url")
    if topics:
        try:
            specs = asyncio.run(asyncio.wait_for(needed_topics(settings), _PATIENCE_SECONDS))
        except TimeoutError:
            fail(f"PostgreSQL lists the feeds, and is silent: {last_errors.get('PostgreSQL')}")
        say("\n".join(_commands(settings, specs)))
        return
    findings = asyncio.run(_examine(settings))
    for finding in findings:
        say(f"{'ok     ' if finding.is_fine else 'CHANGE '}{finding.text}")
    raise typer.Exit(0 if all(finding.is_fine for finding in findings) else 1)


async def _examine(settings: Settings) -> list[Finding]:
    specs: list[TopicSpec] = []

    async def postgres() -> AsyncIterator[Finding]:
        async for finding in check_postgres(settings):
            yield finding
        specs.extend(await needed_topics(settings))

    found = await _findings("PostgreSQL", postgres)
    return found + await _findings("Kafka", lambda: check_kafka(settings, specs))


async def _findings(server: str, check: Callable[[], AsyncIterator[Finding]]) -> list[Finding]:
    found: list[Finding] = []
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            async for finding in check():
                found.append(finding)
    except TimeoutError:
        reason = last_errors.get(server, "it is silent")
        found.append(
            Finding(False, f"{server} cannot be used; check its address and login: {reason}")
        )
    except (*TRANSIENT_ERRORS, asyncpg.PostgresError, MissingSettingError, ImportError) as error:
        found.append(Finding(False, f"{server}: {error}"))
    return found


def _commands(settings: Settings, specs: list[TopicSpec]) -> list[str]:
    start = '--bootstrap-server "$BROKERS"'
    lines = [
        f"kafka-topics.sh {start} --create --if-not-exists --topic {spec.name} "
        f"--partitions {spec.partitions} "
        + " ".join(
            f"--config {name}={value}"
            for name, value in (spec.config | {SIZE: settings.kafka_max_message_bytes}).items()
        )
        for spec in specs
    ]
    grants = {"topic": "Read Write DescribeConfigs", "group": "Read", "transactional-id": "Write"}
    return lines + [
        f'kafka-acls.sh {start} --add --allow-principal "$PRINCIPAL" --resource-pattern-type '
        f"prefixed --{kind} {settings.prefix}. "
        + " ".join(f"--operation {operation}" for operation in operations.split())
        for kind, operations in grants.items()
    ]


COMMAND = doctor
