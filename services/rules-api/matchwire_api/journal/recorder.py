"""Stores each outcome once, and opens the review items that it calls for."""

import logging
from datetime import timedelta
from typing import Any

import msgspec
from aiokafka import ConsumerRecord

from matchwire.engine.interruptions import HEARTBEAT_CHECK
from matchwire.golden import deliveries
from matchwire.messages.outcomes import Outcome, decode_outcome
from matchwire.postgres import database
from matchwire.postgres.database import queries
from matchwire.postgres.topic_reader import TopicReader
from matchwire.review import holds
from matchwire.rules.dates import EPOCH
from matchwire.service.retry import retry_forever
from matchwire_api.common.context import Context
from matchwire_api.review.renames import guess_new_renames

log = logging.getLogger(__name__)
SQL = queries(__package__, "recorder.sql")


class Journal:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.tail = TopicReader(context.settings, context.pool, "journal", context.topics.outcomes)

    async def run(self) -> None:
        await self.tail.run(self._load)

    async def _load(self, records: list[ConsumerRecord]) -> None:
        outcomes: dict[tuple[str, str], tuple[Outcome, bytes]] = {}
        for record in records:
            try:
                outcome, document = decode_outcome(record.value or b"")
            except msgspec.DecodeError:
                log.warning("offset %d of %s is no outcome; skipped", record.offset, record.topic)
                continue
            name = outcome.envelope.document_id, outcome.envelope.attempt
            outcomes.setdefault(name, (outcome, document))
        await retry_forever(lambda: self._commit(records[-1], outcomes), "PostgreSQL")
        if any(attempt for _, attempt in outcomes):
            self._context.jobs_changed.send()

    async def _commit(
        self, last: ConsumerRecord, outcomes: dict[tuple[str, str], tuple[Outcome, bytes]]
    ) -> None:
        await guess_new_renames(self._context.pool, list(outcomes.values()))
        async with database.transaction(self._context.pool) as connection:
            await self.tail.advance(connection, last)
            if outcomes:
                columns = zip(*(_row(outcome) for outcome, _ in outcomes.values()), strict=True)
                new = {tuple(row) for row in await connection.fetch(SQL["add"], *columns)}
                await holds.update(connection, [outcomes[n] for n in outcomes if n in new])
                await _note_heard(connection, [outcome for outcome, _ in outcomes.values()])
                await deliveries.record(connection, (outcomes[name][0] for name in new))


async def _note_heard(connection: database.Connection, outcomes: list[Outcome]) -> None:
    """What an Accept or a re-run sends again, or the transform itself, is no sign of life."""
    if heard := [
        (each.envelope.provider, each.feed_type, EPOCH + timedelta(milliseconds=each.sent_at))
        for each in outcomes
        if not each.envelope.attempt and HEARTBEAT_CHECK not in each.envelope.meta
    ]:
        await connection.execute(SQL["note_heard"], *zip(*heard, strict=True))


def _row(outcome: Outcome) -> tuple[Any, ...]:
    envelope, counts = outcome.envelope, outcome.counts
    findings = [
        {
            "cause": finding.problem.cause,
            "kind": finding.problem.kind,
            "count": finding.count,
            "holds": finding.holds,
            "message": finding.problem.describe(envelope.provider, outcome.rules_version),
        }
        for finding in outcome.findings
    ]
    return (
        *(envelope.document_id, envelope.attempt, envelope.provider, outcome.feed_type),
        *(not envelope.is_document, msgspec.json.encode(envelope)),
        *(outcome.partition, outcome.offset, outcome.changes_end),
        *(EPOCH + timedelta(milliseconds=ms) for ms in (outcome.sent_at, outcome.finished_at)),
        *(outcome.rules_version, outcome.layout, outcome.status),
        *(counts.changed, counts.unchanged, counts.late, counts.held, counts.deleted),
        *(outcome.orphans, msgspec.json.encode(findings).decode()),
    )
