"""The overrides of one batch's golden records."""

import json
from collections.abc import Collection, Mapping

from matchwire.golden.overrides import Override, StoredValues
from matchwire.golden.sources import Tree
from matchwire.postgres.database import Connection
from matchwire_conciliate import questions, sql
from matchwire_conciliate.overrides import correction
from matchwire_conciliate.overrides.correction import OverridePolicy
from matchwire_conciliate.questions import ConciliationQuestion
from matchwire_conciliate.survivorship import Survivorship

SQL = sql.named("overrides")


async def read(
    connection: Connection, feed_type: str, golden_ids: Collection[str]
) -> list[Override]:
    """The active and the pending, oldest first. After a merge, they move to the survivor."""
    found = []
    for *columns, survivor in await connection.fetch(SQL["read"], feed_type, list(golden_ids)):
        found.append(override := Override(*columns))
        if survivor in golden_ids:
            override.golden_id = survivor
            await connection.execute(SQL["move"], override.id, survivor)
    return found


async def apply(
    connection: Connection,
    overrides: list[Override],
    survivorship: Survivorship,
    policy: OverridePolicy,
    trees: dict[str, Tree],
    members: Mapping[str, list[str]],
) -> dict[str, str]:
    """Corrects `trees` and keeps the review items. Returns who has just changed each record."""
    tables = {".".join(table.path): table for table in survivorship.root.walk()}
    latest = {
        (e.golden_id, e.target, *e.item, e.action): e for e in overrides if e.status == "active"
    }
    people, asked = {}, []
    for override in overrides:
        golden_id, provided, status = override.golden_id, override.provided, override.status
        if override.is_pending:
            people[golden_id] = override.ended_by or override.created_by
        if status == "active" and override not in latest.values():
            status = "replaced"
        elif status == "active" and trees[golden_id]:
            table = tables[override.collection]
            key = survivorship.own_key(table)
            result = correction.apply(override, table, key, trees[golden_id], policy)
            provided = result.provided if provided is None else provided
            if result.verdict == "agreed":
                status = "lapsed"
            elif result.verdict == "disputed" and result.provided:
                feed_type, member = survivorship.root.name, members[golden_id][0]
                asked.append(_question(override, feed_type, member, result.provided))
        if override.is_pending or (provided, status) != (override.provided, override.status):
            await connection.execute(SQL["note"], override.id, provided, status)
    for golden_id in {each.golden_id for each in overrides if trees[each.golden_id]}:
        # This gives added items their root's key, and drops what is below a hidden one.
        trees[golden_id] = survivorship.tree({}, {}, trees[golden_id])
    subjects = [_subject(each) for each in overrides]
    await questions.keep(connection, questions.OVERRIDE, survivorship.root.name, subjects, asked)
    return people


def _subject(override: Override) -> str:
    return f"override {override.id}"


def _question(
    override: Override, feed_type: str, member: str, provided: StoredValues
) -> ConciliationQuestion:
    def shown(values: StoredValues) -> str:
        is_one = override.action == "set"
        return json.dumps(next(iter(values.values())) if is_one else values, ensure_ascii=False)

    message = (
        f"{override.created_by} set {override.target} of the {feed_type} {override.golden_id} to "
        f"{shown(override.field_values)}, and the providers now say {shown(provided)}. "
        "Accept takes the providers' value; Ignore keeps the override."
    )
    evidence = {
        "kind": feed_type,
        "golden_id": override.golden_id,
        "override_id": override.id,
        "override": override.field_values,
        "provided": provided,
    }
    return ConciliationQuestion(feed_type, _subject(override), member, message, evidence)
