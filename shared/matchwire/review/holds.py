"""Which documents are held, and for which review items."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import msgspec

from matchwire.messages.outcomes import Finding, Outcome
from matchwire.postgres.database import Connection, queries
from matchwire.review import items
from matchwire.rules.problems import GUARD_CAUSES

SQL = queries(__package__, "holds.sql")

_MAX_NEW_FIELD_ITEMS = 50


async def update(connection: Connection, outcomes: list[tuple[Outcome, bytes]]) -> None:
    """Files the findings of outcomes that are new to the journal, and releases what they supersede.

    Each comes with its document if it has findings. Call it in the transaction that stores them.
    """
    snapshots = [
        (outcome.coverage, outcome.envelope.provider, outcome.feed_type, outcome.envelope.arrival)
        for outcome, _ in outcomes
        if outcome.coverage
    ]
    # Good documents must not wait for the lock, which an Accept holds while it compiles.
    is_good = not any(o.findings or o.resolved or o.envelope.attempt for o, _ in outcomes)
    columns = list(zip(*snapshots, strict=True))
    if is_good and not (columns and await connection.fetchval(SQL["would_supersede"], *columns)):
        return
    await items.lock(connection)
    releasable: set[str] = set()
    for outcome, document in outcomes:
        envelope = outcome.envelope
        ignored: list[str] = []
        if envelope.attempt:
            signatures = [finding.signature for finding in outcome.findings]
            replay = envelope.document_id, envelope.attempt
            ignored = await connection.fetchval(SQL["replayed"], *replay) or []
            passed = await connection.fetch(SQL["passed"], envelope.document_id, signatures)
            reason = "its documents went through under newer rules"
            await items.resolve(connection, [item_id for (item_id,) in passed], reason)
        if outcome.resolved:
            releasable.update(await _resolve_corrected(connection, outcome))
        if outcome.findings:
            await _hold(connection, outcome, document, ignored)
        if outcome.findings or envelope.attempt:
            releasable.add(envelope.document_id)
    if columns:
        superseded = await connection.fetch(SQL["supersede"], *columns)
        releasable.update(document_id for (document_id,) in superseded)
    await release(connection, releasable)
    attempts = Counter(o.envelope.attempt for o, _ in outcomes if o.envelope.is_document)
    if done := [(attempt, count) for attempt, count in attempts.items() if attempt]:
        await connection.executemany(SQL["count_done"], done)


async def _resolve_corrected(connection: Connection, outcome: Outcome) -> list[str]:
    """Closes the guards' items that the provider has corrected. Returns what they held."""
    feed = outcome.envelope.provider, outcome.feed_type
    found = await connection.fetch(SQL["open_items"], *feed, outcome.resolved)
    ids = await items.resolve(connection, [i for (i,) in found], "the provider has corrected it")
    dropped = [await connection.fetch(SQL["drop_held"], item_id) for item_id in ids]
    return [document_id for rows in dropped for (document_id,) in rows]


async def _hold(
    connection: Connection, outcome: Outcome, document: bytes, ignored: list[str]
) -> None:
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
        if finding.signature not in ignored:
            await _file(connection, outcome, finding, digest)


async def _file(connection: Connection, outcome: Outcome, finding: Finding, digest: str) -> None:
    envelope, problem = outcome.envelope, finding.problem
    cause = envelope.provider, outcome.feed_type, finding.signature
    if (
        problem.kind == "new_field"
        and await connection.fetchval(SQL["new_fields"], *cause[:2]) >= _MAX_NEW_FIELD_ITEMS
    ):
        reason = f"ever more fields are new, such as {problem.source_path}"
        hint = "nothing is held up; if these names are data, map them with `each` and `~`"
        problem = replace(problem, reason=reason, hint=hint, source_path=None)
        finding = Finding(problem.digest(), problem, holds=False)
    # The document was on its way while a person accepted the fix that it needs.
    if job_id := await connection.fetchval(SQL["later_fix"], *cause, outcome.rules_version):
        if not finding.holds:
            return
        if await connection.fetchval(SQL["add_to_replay"], job_id, envelope.document_id):
            return
    occurrence = items.Occurrence(
        provider=envelope.provider,
        feed_type=outcome.feed_type,
        signature=finding.signature,
        cause=problem.cause,
        message=problem.describe(envelope.provider, outcome.rules_version),
        count=finding.count,
        problem=msgspec.to_builtins(problem),
        rules_version=outcome.rules_version,
        document_id=envelope.document_id,
        content_hash=digest,
        is_replay=bool(envelope.attempt),
    )
    item = await items.file(connection, occurrence)
    if finding.holds and not item.is_standing:
        await connection.execute(SQL["hold"], item.id, envelope.document_id)


async def replay(connection: Connection, item_ids: Sequence[int], job_id: int) -> None:
    """Hands the documents that the items hold to a replay job. Needs the lock."""
    await connection.execute(SQL["replay_held"], job_id, item_ids)


async def overruled_by(connection: Connection, job_id: int) -> list[str]:
    """The signatures of the guards' items whose Accept started this replay."""
    rows = await connection.fetch(SQL["signatures_of_job"], job_id, GUARD_CAUSES)
    return [signature for (signature,) in rows]


async def drop(connection: Connection, item_id: int) -> None:
    """Drops what an ignored item holds. Needs the lock.

    A document that other items still hold will not open this one again when they replay it.
    """
    await connection.execute(SQL["note_ignored"], item_id)
    dropped = await connection.fetch(SQL["drop_held"], item_id)
    await release(connection, (document_id for (document_id,) in dropped))


async def release(connection: Connection, document_ids: Iterable[str]) -> None:
    """Drops those of the documents that nothing holds any more. Needs the lock."""
    if ids := list(document_ids):
        hashes = [digest for (digest,) in await connection.fetch(SQL["release_documents"], ids)]
        await connection.execute(SQL["release_bytes"], hashes)
