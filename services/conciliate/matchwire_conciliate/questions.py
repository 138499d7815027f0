"""The service's review items. One stays open only for as long as its cause does."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from matchwire.golden.members import provider_of
from matchwire.postgres.database import Connection
from matchwire.review import items
from matchwire_conciliate import sql

SQL = sql.named("questions")

LINK = "doubtful_link"
SCORE = "disputed_score"
OVERRIDE = "disputed_override"
FAILURE = "conciliation_failed"


@dataclass(frozen=True)
class ConciliationQuestion:
    feed_type: str
    a: str
    b: str
    """The members that it is about."""
    message: str
    evidence: dict[str, Any]
    facts: str = ""
    """When these change, it is another question."""


async def keep(
    connection: Connection,
    cause: str,
    kind: str,
    subjects: Collection[str],
    wanted: Iterable[ConciliationQuestion],
) -> dict[str, str | None]:
    """Makes `wanted` the only questions on these members. Returns answers, by the member `a`."""
    asked = {_signature(cause, kind, question): question for question in wanted}
    stored = {
        row["signature"]: row
        for row in await connection.fetch(SQL["about"], cause, kind, list(subjects))
    }
    if settled := list(stored.keys() - asked.keys()):
        await items.lock(connection)
        ids = [item_id for signature in settled if (item_id := stored[signature]["item_id"])]
        resolved = await items.resolve(connection, ids, "newer data or another decision settled it")
        await connection.execute(SQL["withdraw"], settled, resolved)
    answers = {}
    for signature, question in asked.items():
        text = (question.message, question.evidence)
        if not (row := stored.get(signature)):
            occurrence = items.Occurrence(
                provider=provider_of(question.b),
                feed_type=question.feed_type,
                signature=signature,
                cause=cause,
                message=question.message,
                evidence=question.evidence,
            )
            # An item that is ignored from now on stays so, and is answered at once.
            item = await items.file(connection, occurrence)
            await connection.execute(
                SQL["ask"], signature, item.id, cause, kind, question.a, question.b
            )
        elif row["is_answered"]:
            answers[question.a] = row["answer"]
        elif (row["message"], row["evidence"]) != text:
            await items.reword(connection, row["item_id"], *text)
    return answers


def _signature(cause: str, kind: str, question: ConciliationQuestion) -> str:
    parts = (cause, kind, question.a, question.b, question.facts)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
