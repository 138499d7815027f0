"""From one raw record to its changes and its outcome. It does no I/O but for the state's disk."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from matchwire.cdc.clocks import change_version, document_version
from matchwire.cdc.differ import Arrival
from matchwire.cdc.difference import Counts, Difference
from matchwire.cdc.state import RootState
from matchwire.engine import erasure
from matchwire.engine.apply import apply_bytes
from matchwire.engine.rerun import Rerun
from matchwire.messages.change_records import ChangeMessage, change_messages, root_name, tombstone
from matchwire.messages.envelope import Envelope
from matchwire.messages.outcomes import Outcome, delivered_by, findings_of, status_of
from matchwire.rules import Mapper, Problem
from matchwire.rules.records import Items, Mapped
from matchwire_transform.state import FeedView, PartitionState, weigh


class RawRecord(NamedTuple):
    feed_type: str
    partition: int
    offset: int
    timestamp: int
    envelope: Envelope | None
    document: bytes


@dataclass(slots=True)
class Processed:
    changes: list[ChangeMessage]
    outcome: Outcome
    touched: dict[bytes, RootState]
    """The roots whose watermarks may have moved, by name."""


def process(
    raw: RawRecord,
    envelope: Envelope,
    mapper: Mapper | None,
    state: PartitionState,
    epoch: int,
    is_fatal: bool = False,
) -> Processed:
    mapped = _refused(envelope, mapper, is_fatal)
    difference = Difference(problems=mapped.problems)
    changes: list[ChangeMessage] = []
    touched: dict[bytes, RootState] = {}
    if mapper and not mapped.problems:
        feed = FeedView(state, envelope.provider, mapper.root)
        version = document_version(epoch, raw.offset, mapper.bundle.version)
        accepted = frozenset(envelope.accepted)
        arrival = Arrival(envelope.arrival, version, envelope.deletion_confirmed, accepted)
        mapped, difference = _apply(mapper, envelope, raw.document, feed, arrival)
        names = {key: root_name(envelope.provider, key) for key in difference.roots}
        touched = {name: feed.root(key) for key, name in names.items()}
        width = len(mapper.root.key)
        for change in difference.changes:
            name = names[change.key[:width]]
            weigh(touched[name], change.key, change.before, change.after)
        changes = change_messages(
            difference.changes,
            mapper.bundle,
            envelope.document_id,
            raw.timestamp,
            is_rerun=bool(envelope.attempt),
        )
        last = change_version(version, 0)
        changes += [tombstone(envelope.provider, *each, last) for each in difference.forgotten]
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
        findings=findings_of(difference),
        resolved=difference.resolved,
        coverage=difference.coverage,
        delivered=delivered_by(envelope, difference),
    )
    return Processed(changes, outcome, touched)


def _apply(
    mapper: Mapper, envelope: Envelope, data: bytes, feed: FeedView, arrival: Arrival
) -> tuple[Mapped, Difference]:
    reruns, meta = feed.partition.reruns, envelope.meta
    rerun, result = reruns.get(feed.provider), (Mapped(None, Items(), []), Difference())
    if envelope.step in ("erase", "forget"):
        reruns.pop(feed.provider, None)  # Its copy has the roots, so it must start again.
        erased = erasure.decode_erased_roots(data)
        if envelope.step == "erase":
            return result[0], erasure.erase(mapper, erased, feed, arrival)
        return result[0], erasure.forget(mapper.root, erased, feed)
    if step := envelope.step:
        if step == "start" or not rerun or rerun.attempt != envelope.attempt:
            rerun = Rerun(envelope.attempt, envelope.rules_version, is_complete=step == "start")
            reruns[feed.provider] = rerun
        if step == "keys":
            rerun.add_key_moves(data)
        else:
            rerun.move_keys(mapper, feed, arrival)
    if rerun and envelope.is_document:  # A live one too, or the commit would undo it.
        result = rerun.apply(mapper, envelope.document_id, data, meta, feed, arrival)
    if envelope.is_document and not step:
        result = apply_bytes(mapper, data, meta, feed, arrival)
    if rerun:
        rerun.compact(feed)
    if rerun and step == "commit":
        # "Late" has the job start again.
        lost = Difference(counts=Counts(late=1))
        result = result[0], rerun.commit(mapper, feed, arrival) if rerun.is_complete else lost
        if not result[1].changes:
            del reruns[feed.provider]
    return result


def _refused(envelope: Envelope, mapper: Mapper | None, is_fatal: bool) -> Mapped:
    """No records, and the problems that keep the document from being mapped at all."""
    problems = []
    if envelope.refusal:
        problems.append(Problem("unreadable_document", envelope.refusal, "too_large"))
    elif is_fatal and envelope.is_document:
        reason = "the transform has died twice while it worked on this document"
        hint = "give it more memory and Accept this, or send smaller documents"
        problems.append(Problem("unreadable_document", reason, "failure", hint))
    elif not mapper and envelope.is_document:
        hint = "publish rules for it, then Accept this to apply the documents that have come"
        problems.append(Problem("no_rules", "this feed has no published rules yet", hint=hint))
    return Mapped(None, Items(), problems)
