"""From one raw record to its changes and its outcome. It does no I/O but for the state's disk."""

import hashlib
import logging
import time
from dataclasses import dataclass
from typing import NamedTuple

from matchwire.change_records import Message, change_message, root_name
from matchwire.changes.clocks import document_version
from matchwire.changes.differ import Arrival, apply_document
from matchwire.changes.difference import Difference
from matchwire.changes.state import RootState
from matchwire.envelope import Envelope
from matchwire.outcomes import Outcome, findings_of, status_of
from matchwire.rules import Mapper, Problem
from matchwire.rules.records import Items, Mapped
from matchwire_transform.state import FeedView, PartitionState

log = logging.getLogger(__name__)


class RawRecord(NamedTuple):
    feed_type: str
    partition: int
    offset: int
    timestamp: int
    envelope: Envelope | None
    document: bytes


@dataclass(slots=True)
class Processed:
    changes: list[Message]
    outcome: Outcome
    touched: dict[bytes, RootState]
    """The roots whose watermarks may have moved, by name."""


def process(
    raw: RawRecord, envelope: Envelope, mapper: Mapper | None, state: PartitionState, epoch: int
) -> Processed:
    mapped = _map(raw, envelope, mapper)
    difference = Difference(problems=mapped.problems)
    changes: list[Message] = []
    touched: dict[bytes, RootState] = {}
    if mapper:
        feed = FeedView(state, envelope.provider, mapper.root)
        version = document_version(epoch, raw.offset, mapper.bundle.version)
        arrival = Arrival(envelope.arrival, version, envelope.deletion_confirmed)
        difference = apply_document(mapper, mapped, feed, arrival)
        names = {key: root_name(envelope.provider, key) for key in difference.roots}
        touched = {name: feed.root(key) for key, name in names.items()}
        width = len(mapper.root.key)
        changes = [
            change_message(
                change, names[change.key[:width]], mapper.bundle, envelope.document_id, raw.timestamp
            )
            for change in difference.changes
        ]
    outcome = Outcome(
        envelope=envelope,
        feed_type=raw.feed_type,
        partition=raw.partition,
        offset=raw.offset,
        sent_at=raw.timestamp,
        finished_at=time.time_ns() // 10**6,
        rules_version=mapper.bundle.version if mapper else 0,
        layout=mapped.layout,
        status=status_of(difference),
        counts=difference.counts,
        orphans=difference.orphans,
        findings=findings_of(difference.problems),
        coverage=_coverage(mapper, mapped) if mapper and not difference.counts.late else None,
    )
    return Processed(changes, outcome, touched)


def _map(raw: RawRecord, envelope: Envelope, mapper: Mapper | None) -> Mapped:
    if envelope.refusal:
        problem = Problem("unreadable_document", envelope.refusal, "too_large")
    elif not mapper:
        hint = "publish rules for it, then Accept this to apply the documents that have come"
        problem = Problem("no_rules", "this feed has no published rules yet", hint=hint)
    else:
        try:
            return mapper.map(raw.document, envelope.meta)
        except Exception as error:
            # Mapping depends on nothing but the document, so it would fail again on every restart.
            log.exception("mapping failed", extra={"document_id": envelope.document_id})
            reason = f"Matchwire failed on this document with {type(error).__name__}"
            problem = Problem("unreadable_document", reason, "failure", "the transform's log has more")
    return Mapped(None, Items(), [problem])


def _coverage(mapper: Mapper, mapped: Mapped) -> str | None:
    """What a snapshot speaks of. A newer one with the same coverage wholly supersedes it."""
    if mapped.layout is None or mapped.roots.unidentified:
        return None
    layout = mapper.layouts[mapped.layout].layout
    if layout.mode != "snapshot" or layout.action is not None:
        return None
    spoken_of = []
    for root in mapped.roots.records:
        for name, items in root.collections.items():
            is_flat = not mapper.root.children[name].children
            if (items.records or items.unidentified) and not (items.whole and is_flat):
                return None
        spoken_of.append(repr((root.key, [n for n, items in root.collections.items() if items.whole])))
    text = "".join([layout.name, *sorted(spoken_of)])
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
