"""Topic ids, which tell a recreated topic from its predecessor of the same name.

Brokers give them from version 10 of the Metadata request on, which aiokafka lacks.
"""

import struct
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.client import ConnectionGroup
from aiokafka.errors import KafkaError
from aiokafka.protocol.api import Request, RequestStruct, Response
from aiokafka.protocol.types import (
    Boolean,
    CompactArray,
    CompactString,
    Int16,
    Int32,
    Int64,
    Schema,
    TaggedFields,
)

_METADATA, _VERSION = 3, 10
_TEXT, _NODES = CompactString("utf-8"), CompactArray(Int32)
_TOPIC_ID = (("id_high", Int64), ("id_low", Int64))
_TAGS = ("tags", TaggedFields)


class _MetadataResponse(Response):  # type: ignore[misc]
    API_KEY, API_VERSION = _METADATA, _VERSION
    SCHEMA = Schema(
        ("throttle_time_ms", Int32),
        (
            "brokers",
            CompactArray(("id", Int32), ("host", _TEXT), ("port", Int32), ("rack", _TEXT), _TAGS),
        ),
        ("cluster_id", _TEXT),
        ("controller_id", Int32),
        (
            "topics",
            CompactArray(
                ("error_code", Int16),
                ("name", _TEXT),
                *_TOPIC_ID,
                ("is_internal", Boolean),
                (
                    "partitions",
                    CompactArray(
                        *(("error_code", Int16), ("index", Int32)),
                        *(("leader", Int32), ("leader_epoch", Int32)),
                        *(("replicas", _NODES), ("in_sync", _NODES), ("offline", _NODES)),
                        _TAGS,
                    ),
                ),
                ("topic_operations", Int32),
                _TAGS,
            ),
        ),
        ("cluster_operations", Int32),
        _TAGS,
    )


class _MetadataRequestStruct(RequestStruct):  # type: ignore[misc]
    API_KEY, API_VERSION, FLEXIBLE_VERSION = _METADATA, _VERSION, True
    RESPONSE_TYPE = _MetadataResponse
    SCHEMA = Schema(
        ("topics", CompactArray(*_TOPIC_ID, ("name", _TEXT), _TAGS)),
        ("allow_auto_topic_creation", Boolean),
        ("include_cluster_operations", Boolean),
        ("include_topic_operations", Boolean),
        _TAGS,
    )


class _MetadataRequest(Request[_MetadataRequestStruct]):  # type: ignore[misc]
    API_KEY = _METADATA

    def __init__(self, topics: Iterable[str]) -> None:
        self._topics: list[tuple[object, ...]] = [(0, 0, name, {}) for name in topics]

    def build(self, request_struct_class: Any) -> Any:
        return request_struct_class(self._topics, False, False, False, {})


async def topic_ids(
    consumer: AIOKafkaConsumer, partitions: Iterable[TopicPartition]
) -> dict[TopicPartition, str]:
    """Each partition's topic id, from its leader. It is empty if the broker has no ids.

    A partition is left out while its topic is missing or its leader is unavailable.
    """
    client = consumer._client
    found: dict[TopicPartition, str] = {}
    by_leader: dict[int | None, list[TopicPartition]] = defaultdict(list)
    for at in partitions:
        by_leader[client.cluster.leader_for_partition(at)].append(at)
    for leader, led in by_leader.items():
        if leader is None or client.cluster.broker_metadata(leader) is None:
            continue
        request = _MetadataRequest({at.topic for at in led})
        try:
            # On the usual connection it would wait behind a fetch.
            answer = await client.send(leader, request, group=ConnectionGroup.COORDINATION)
        except NotImplementedError:
            found |= dict.fromkeys(led, "")
        except KafkaError:
            continue
        else:
            ids = {
                name: struct.pack(">qq", high, low).hex()
                for error_code, name, high, low, *_ in answer.topics
                if not error_code
            }
            found |= {at: ids[at.topic] for at in led if at.topic in ids}
    return found
