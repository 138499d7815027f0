"""The AsyncAPI document of the topics that consumers read."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from matchwire.feedtypes import Table
from matchwire.messages.change_records import ROOT_HEADER, VERSION_HEADER
from matchwire_api.common.context import Context
from matchwire_api.data.schemas import Schema, change_key, change_value, golden_key
from matchwire_api.rules import feed_types

_HEADERS = {
    "content-type": "application/json",
    "ce_specversion": "1.0",
    "ce_id": "The same each time that this change is delivered",
    "ce_source": "/matchwire/<provider>/<feed type>",
    "ce_type": "matchwire.<table>.created, .updated or .deleted",
    "ce_time": "ts_ms, in RFC 3339",
    VERSION_HEADER: "source.version",
    ROOT_HEADER: "The provider and the root's key, as a JSON array",
}


async def asyncapi_document(context: Context) -> dict[str, Any]:
    settings, topics = context.settings, context.topics
    channels: dict[str, Any] = {}
    messages: dict[str, Any] = {}
    for kind in (kind for kind in await feed_types.listed(context.pool) if kind.partitions):
        root, name = kind.root(), kind.name
        own = {table.name: _message(table, change_key(table)) for table in root.walk()}
        summary = "Each provider's changes"
        channels[f"normalized.{name}"] = _channel(own, topics.normalized(name), summary)
        messages |= own
        if kind.parsed().is_conciliated:
            # With roles, the key fields hold golden ids, so its messages serve both topics.
            if not root.roles:
                own = {f"golden.{t.name}": _message(t, golden_key(root, t)) for t in root.walk()}
                messages |= own
            summary = "Changes of the conciliated data"
            channels[f"golden.{name}"] = _channel(own, topics.golden(name), summary)
    protocol = "kafka" if settings.kafka_protocol == "PLAINTEXT" else "kafka-secure"
    headers = {name: {"type": "string", "description": text} for name, text in _HEADERS.items()}
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "Matchwire change records",
            "version": version("matchwire"),
            "description": "One record for each row that is created, updated or deleted.",
        },
        "defaultContentType": "application/json",
        "servers": {
            f"broker{number}": {"host": host.strip(), "protocol": protocol}
            for number, host in enumerate(settings.need("kafka").split(","), 1)
        },
        "channels": channels,
        "operations": {
            f"send.{name}": {"action": "send", "channel": {"$ref": f"#/channels/{name}"}}
            for name in channels
        },
        "components": {
            "messages": messages,
            "schemas": {"headers": {"type": "object", "properties": headers}},
        },
    }


def _channel(messages: Iterable[str], topic: str, summary: str) -> dict[str, Any]:
    return {
        "address": topic,
        "summary": summary,
        "description": "All records of one document share a partition, and come in order.",
        "messages": {name: {"$ref": f"#/components/messages/{name}"} for name in messages},
        "bindings": {"kafka": {"topicConfiguration": {"cleanup.policy": ["compact"]}}},
    }


def _message(table: Table, key: Schema) -> dict[str, Any]:
    return {
        "name": table.name,
        "summary": table.definition.description,
        "headers": {"$ref": "#/components/schemas/headers"},
        "payload": change_value(table),
        "bindings": {"kafka": {"key": key}},
    }
