"""The record of what became of one document in one attempt."""

from dataclasses import replace
from typing import Any, Literal

import msgspec

from matchwire.cdc.difference import Counts, Difference
from matchwire.messages.envelope import Envelope
from matchwire.rules.patterns import is_text
from matchwire.rules.problems import Problem, printable

Status = Literal["applied", "unchanged", "late", "held"]

# One more stands for the rest, which show when these are settled and the document is replayed.
_MAX_CAUSES = 100
_MAX_VALUE = 1000
_MAX_TEXT = 2000
# A longer list is no report of matches in play.
_MAX_DELIVERED = 5000


class Finding(msgspec.Struct):
    """The first of a document's problems that share a cause, and how many they are."""

    signature: str
    problem: Problem
    count: int = 1
    holds: bool = True
    """False for a notice: all of the document was applied."""


class Outcome(msgspec.Struct, kw_only=True):
    envelope: Envelope
    """With the arrival that was used, so that a replay is as old as the original."""
    feed_type: str
    partition: int
    offset: int
    """In the raw topic."""
    sent_at: int
    """When this attempt was put on the raw topic, in milliseconds since 1970."""
    finished_at: int
    rules_version: int
    layout: str | None
    status: Status
    counts: Counts
    orphans: int = 0
    findings: list[Finding] = []
    resolved: list[str] = []
    """The signatures of guards' earlier findings that this document has corrected."""
    coverage: str | None = None
    """Equal for snapshots that cover just the same roots and collections."""
    changes_end: int = 0
    """The offset in the normalized topic before which all of its changes lie."""
    delivered: list[tuple[Any, ...]] = []
    """The keys of the roots of which it shows that their provider is not silent."""


def status_of(difference: Difference) -> Status:
    if difference.problems:
        return "held"
    counts = difference.counts
    return "applied" if counts.changed or counts.deleted else "late" if counts.late else "unchanged"


def delivered_by(envelope: Envelope, difference: Difference) -> list[tuple[Any, ...]]:
    """A re-run and a late document say nothing of the present."""
    is_old = envelope.attempt or status_of(difference) == "late"
    return [] if is_old or len(difference.delivered) > _MAX_DELIVERED else difference.delivered


def findings_of(difference: Difference) -> list[Finding]:
    return _grouped(difference.problems, holds=True) + _grouped(difference.notices, holds=False)


def _grouped(problems: list[Problem], *, holds: bool) -> list[Finding]:
    found: dict[tuple[str | None, ...], Finding] = {}
    rest: dict[tuple[str | None, ...], Problem] = {}
    for problem in problems:
        if known := found.get(problem.signature()):
            known.count += 1
        elif len(found) < _MAX_CAUSES:
            found[problem.signature()] = Finding(problem.digest(), storable(problem), holds=holds)
        else:
            rest.setdefault(problem.signature(), problem)
    summary = [_summary(list(rest.values()))] if rest and holds else []
    return [*found.values(), *(Finding(one.digest(), one, len(rest)) for one in summary)]


def _summary(problems: list[Problem]) -> Problem:
    named = "; ".join(problem.value or problem.reason for problem in problems[:_MAX_TEXT])
    reason = f"{len(problems):,} more causes are not listed one by one: {named}"
    hint = "Accept the others, and the next ones are listed. Ignoring this drops them all"
    return storable(Problem(problems[0].cause, reason, "more causes", hint))


def storable(problem: Problem) -> Problem:
    """With no text that JSON or PostgreSQL would refuse."""
    texts = {
        name: printable(text[:_MAX_TEXT])
        for name in ("reason", "kind", "hint", "record", "place", "source_path")
        if (text := getattr(problem, name))
    }
    value = problem.value
    # A fix must name the exact value, so one that cannot be kept exactly is not kept at all.
    if value is not None and (len(value) > _MAX_VALUE or not is_text(value)):
        value = None
    return replace(problem, value=value, **texts)  # type: ignore[arg-type]


_decoder = msgspec.json.Decoder(Outcome)


def encode_outcome(outcome: Outcome, document: bytes) -> bytes:
    """One line of JSON, and after it the document's bytes if it is held."""
    return msgspec.json.encode(outcome) + b"\n" + (document if outcome.findings else b"")


def decode_outcome(value: bytes) -> tuple[Outcome, bytes]:
    line, _, document = value.partition(b"\n")
    return _decoder.decode(line), document
