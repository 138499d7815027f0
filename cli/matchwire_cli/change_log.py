"""Watching the change records."""

from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime
from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition

from matchwire import exact_json
from matchwire.kafka import clients
from matchwire.messages.change_records import VERSION_HEADER

_VERBS = {"c": "created", "u": "updated", "d": "deleted"}


async def start_reading(
    consumer: AIOKafkaConsumer, partitions: Sequence[TopicPartition], *, from_start: bool
) -> None:
    consumer.assign(partitions)
    await (consumer.seek_to_beginning() if from_start else consumer.seek_to_end())


async def changes(consumer: AIOKafkaConsumer) -> AsyncIterator[tuple[Any, dict[str, Any]]]:
    """Each record's key fields and its value."""
    async for record in consumer:
        if record.value and clients.header(record, VERSION_HEADER):
            yield exact_json.loads(record.key)["key"], exact_json.loads(record.value)


def described(key: dict[str, Any], change: dict[str, Any]) -> str:
    source, before, after = change["source"], change["before"], change["after"]
    time = datetime.fromtimestamp(change["ts_ms"] / 1000, UTC)
    record = " ".join(str(part) for part in key.values())
    line = f"{time:%H:%M:%S} {source['provider']} {source['table']} {record} {_VERBS[change['op']]}"
    if not after:
        return line
    fields = [
        f"{name} {_shown(before[name])} -> {_shown(after[name])}"
        if before
        else f"{name}={_shown(after[name])}"
        for name in change["changed"]
        if name not in key
    ]
    return f"{line}: {', '.join(fields)}"


def _shown(value: object) -> str:
    return exact_json.dumps(value).decode()
