"""Change records on Kafka: a JSON key, CloudEvents headers, a Debezium-shaped value."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple

from matchwire import exact_json
from matchwire.cdc.difference import Change, Provenance
from matchwire.feedtypes import Table
from matchwire.messages.transactions import transaction_members
from matchwire.rules import Bundle
from matchwire.rules.records import Key

VERSION_HEADER = "ce_sequence"
ROOT_HEADER = "ce_partitionkey"


class ChangeMessage(NamedTuple):
    root: bytes
    """From `root_name`."""
    key: bytes
    version: str
    value: bytes
    headers: list[tuple[str, bytes]]


def root_name(provider: str, root_key: Key) -> bytes:
    return exact_json.dumps([provider, *root_key])


def change_messages(
    changes: Iterable[Change],
    bundle: Bundle,
    document_id: str,
    ts_ms: int,
    *,
    is_rerun: bool = False,
) -> list[ChangeMessage]:
    """One document's changes, as one transaction for each root. Write them in this order."""
    width = len(bundle.feed_type.key)
    by_root: dict[Key, list[Change]] = defaultdict(list)
    for change in changes:
        by_root[change.key[:width]].append(change)
    messages = []
    for key, own in by_root.items():
        root = root_name(bundle.provider, key)
        # Without the change's position, so that a document resumed after a crash keeps its id.
        document_version = own[0].version.rpartition(".")[0].encode()
        members = transaction_members(
            len(own), bundle.feed_type.name.encode(), root, document_version
        )
        messages += [
            _change_message(change, root, member, bundle, document_id, ts_ms, is_rerun)
            for change, member in zip(own, members, strict=True)
        ]
    return messages


def _change_message(
    change: Change,
    root: bytes,
    transaction: dict[str, object],
    bundle: Bundle,
    document_id: str,
    ts_ms: int,
    is_rerun: bool,
) -> ChangeMessage:
    table = change.table
    provenance = change.provenance or Provenance.of(document_id, change.record)
    key = _record_key(bundle.provider, table, change.key)
    before = change.before
    if before is not None and before.keys() != table.columns.keys():
        before = {name: before.get(name) for name in table.columns}  # The feed type has changed.
    value = {
        "op": change.op,
        "before": before,
        "after": change.after,
        "changed": change.changed,
        "ts_ms": ts_ms,
        "source": {
            "provider": bundle.provider,
            "feed_type": bundle.feed_type.name,
            "table": table.name,
            "document_id": provenance.document_id,
            "rules_version": bundle.version,
            "schema_version": bundle.schema_version,
            "version": change.version,
            "previous_version": change.previous_version,
            "rule": provenance.rule,
            "path": provenance.path,
            **({"is_rerun": True} if is_rerun else {}),
        },
        "transaction": transaction,
    }
    return ChangeMessage(
        root, key, change.version, exact_json.dumps(value), change_headers(root, key, value)
    )


def _record_key(provider: str, table: Table, key: Key) -> bytes:
    fields = dict(zip(table.key, key, strict=True))
    return exact_json.dumps({"provider": provider, "table": table.name, "key": fields})


def tombstone(provider: str, root: Key, table: Table, key: Key, version: str) -> ChangeMessage:
    """Its value is empty here, and null on Kafka. It ends the record's versions below this one."""
    name = root_name(provider, root)
    headers = tombstone_headers(name, version)
    return ChangeMessage(name, _record_key(provider, table, key), version, b"", headers)


def tombstone_headers(root: bytes, version: str) -> list[tuple[str, bytes]]:
    return [(VERSION_HEADER, version.encode()), (ROOT_HEADER, root)]


def change_headers(root: bytes, key: bytes, value: dict[str, Any]) -> list[tuple[str, bytes]]:
    source = value["source"]
    version = source["version"].encode()
    return [
        *_kind_headers(source["provider"], source["feed_type"], source["table"], value["op"]),
        ("ce_id", hashlib.blake2b(key + version, digest_size=16).hexdigest().encode()),
        _time_header(value["ts_ms"]),
        (VERSION_HEADER, version),
        (ROOT_HEADER, root),
    ]


@lru_cache(maxsize=4096)
def _kind_headers(provider: str, feed_type: str, table: str, op: str) -> list[tuple[str, bytes]]:
    verb = {"c": "created", "u": "updated", "d": "deleted"}[op]
    return [
        ("content-type", b"application/json"),
        ("ce_specversion", b"1.0"),
        ("ce_source", f"/matchwire/{provider}/{feed_type}".encode()),
        ("ce_type", f"matchwire.{table}.{verb}".encode()),
    ]


@lru_cache(maxsize=16)
def _time_header(ts_ms: int) -> tuple[str, bytes]:
    time = datetime.fromtimestamp(ts_ms / 1000, UTC).isoformat(timespec="milliseconds")
    return "ce_time", time.replace("+00:00", "Z").encode()
