"""Which documents are held, and for which review items."""

import hashlib
from collections import Counter
from collections.abc import Iterable

import msgspec

from matchwire.messages.outcomes import Finding, Outcome
from matchwire.postgres.database import Connection, queries

SQL = queries(__package__, "holds.sql")


async def update(connection: Connection, outcomes: list[tuple[Outcome, bytes]]) -> None:
    """Takes outcomes that are new to the journal, each with its document if it has findings."""
    await connection.execute(SQL["lock"])
    loosened: set[str] = set()
    for outcome, document in outcomes:
        envelope = outcome.envelope
        if envelope.attempt:
            signatures = [finding.signature for finding in outcome.findings]
            await connection.execute(SQL["replayed"], envelope.document_id, envelope.attempt)
            await connection.execute(SQL["resolve"], envelope.document_id, signatures)
        if outcome.findings:
            await _hold(connection, outcome, document)
        if outcome.findings or envelope.attempt:
            loosened.add(envelope.document_id)
    if snapshots := [
        (outcome.coverage, outcome.envelope.provider, outcome.feed_type, outcome.envelope.arrival)
        for outcome, _ in outcomes
        if outcome.coverage
    ]:
        superseded = await connection.fetch(SQL["supersede"], *zip(*snapshots, strict=True))
        loosened.update(document_id for (document_id,) in superseded)
    await release(connection, loosened)
    attempts = Counter(o.envelope.attempt for o, _ in outcomes if o.envelope.clear is None)
    if done := [(attempt, count) for attempt, count in attempts.items() if attempt]:
        await connection.executemany(SQL["count_done"], done)


async def _hold(connection: Connection, outcome: Outcome, document: bytes) -> None:
    envelope, digest = outcome.envelope, hashlib.sha256(document).hexdigest()
    await connection.execute(SQL["put_bytes"], digest, document)
    await connection.execute(
        SQL["put_document"],
        *(
            envelope.document_id,
            envelope.provider,
            outcome.feed_type,
            msgspec.json.encode(envelope),
        ),
        *(envelope.arrival, outcome.partition, digest, outcome.coverage),
    )
    for finding in outcome.findings:
        await _file(connection, outcome, finding, digest)


async def _file(connection: Connection, outcome: Outcome, finding: Finding, digest: str) -> None:
    envelope, problem = outcome.envelope, finding.problem
    cause = envelope.provider, outcome.feed_type, finding.signature
    # The document was on its way while a person accepted the fix that it needs.
    if job_id := await connection.fetchval(SQL["later_fix"], *cause, outcome.rules_version):
        if not finding.holds:
            return
        if await connection.fetchval(SQL["add_to_replay"], job_id, envelope.document_id):
            return
    [(item_id, is_standing)] = await connection.fetch(
        SQL["count"],
        *cause,
        *(problem.cause, problem.describe(envelope.provider, outcome.rules_version)),
        *(msgspec.to_builtins(problem), outcome.rules_version, envelope.document_id, digest),
        *(finding.count, bool(envelope.attempt)),
    )
    if finding.holds and not is_standing:
        await connection.execute(SQL["hold"], item_id, envelope.document_id)


async def release(connection: Connection, document_ids: Iterable[str]) -> None:
    """Drops those of the documents that nothing holds any more. Needs the lock."""
    if ids := list(document_ids):
        hashes = [digest for (digest,) in await connection.fetch(SQL["release_documents"], ids)]
        await connection.execute(SQL["release_bytes"], hashes)
