"""What new rules would change, tried on a feed's recent documents."""

import asyncio
from collections import Counter
from typing import Literal

from pydantic import BaseModel

from matchwire import exact_json
from matchwire.cdc.clocks import document_version
from matchwire.cdc.differ import Arrival
from matchwire.cdc.state import MemoryState, Row
from matchwire.engine.apply import apply_bytes
from matchwire.rules import Bundle, Mapper, Problem
from matchwire.rules.key_changes import key_changes
from matchwire.rules.records import Key
from matchwire_api.common.context import Context
from matchwire_api.common.heavy_work import heavy_work
from matchwire_api.feeds import retained
from matchwire_api.feeds.feeds import FeedSummary
from matchwire_api.rules import bundles

_DOCUMENTS = 20
_EXAMPLES = 50


class FieldChange(BaseModel):
    field: str
    before: str | None
    after: str | None


class RecordChange(BaseModel):
    table: str
    key: list[str]
    effect: Literal["created", "updated", "deleted"]
    fields: list[FieldChange]


class TableChanges(BaseModel):
    table: str
    created: int = 0
    updated: int = 0
    deleted: int = 0
    unchanged: int = 0
    fields: dict[str, int] = {}
    """For each field, in how many of the updated records it changes."""


class DryRun(BaseModel):
    provider: str
    documents: int
    """How many recent documents were tried: at most 20."""
    tables: list[TableChanges]
    examples: list[RecordChange]
    """The first 50 records that would change."""
    new_problems: list[str]
    solved_problems: list[str]
    rebuilds: list[str]
    """The tables whose keys change. Publishing then needs `rebuild`."""


RowsByKey = dict[tuple[str, Key], Row]
ProblemCounts = dict[object, Problem]


async def dry_run(context: Context, feed: FeedSummary, proposed: Bundle) -> DryRun:
    """Raises DefinitionError for rules that do not compile."""
    new = await asyncio.to_thread(Mapper, proposed)
    old = await bundles.published(context.pool, feed) if feed.version else None
    async with heavy_work():
        documents = await retained.latest(context, feed, _DOCUMENTS)
        return await asyncio.to_thread(_compare, old, new, documents)


def _compare(old: Mapper | None, new: Mapper, documents: list[retained.RetainedDocument]) -> DryRun:
    stored, rebuilds = MemoryState(), key_changes(old.bundle, new.bundle) if old else []
    before, old_problems = _apply_all(old, documents, stored) if old else ({}, {})
    after, new_problems = _apply_all(new, documents, MemoryState())
    if not rebuilds and before.keys() - after.keys():
        # What the new rules hold or pass over stays stored, since absence is not deletion.
        after = _apply_all(new, documents, stored, epoch=1)[0] | after
    tables = {table.name: TableChanges(table=table.name) for table in new.root.walk()}
    fields: dict[str, Counter[str]] = {name: Counter() for name in tables}
    examples: list[RecordChange] = []
    for name, key in before | after:
        was, now = before.get((name, key), {}), after.get((name, key), {})
        changed = [field for field in was | now if was.get(field) != now.get(field)]
        effect = "created" if not was else "deleted" if not now else changed and "updated"
        counted = effect or "unchanged"
        setattr(tables[name], counted, getattr(tables[name], counted) + 1)
        if effect == "updated":
            fields[name].update(changed)
        if effect and len(examples) < _EXAMPLES:
            shown = [
                FieldChange(field=field, before=_text(was.get(field)), after=_text(now.get(field)))
                for field in changed
            ]
            example = {"table": name, "key": list(map(str, key)), "effect": effect, "fields": shown}
            examples.append(RecordChange.model_validate(example))
    for name, table in tables.items():
        table.fields = dict(fields[name].most_common())
    provider = new.bundle.provider
    return DryRun(
        provider=provider,
        documents=len(documents),
        tables=list(tables.values()),
        examples=examples,
        new_problems=_only(new_problems, old_problems, provider),
        solved_problems=_only(old_problems, new_problems, provider),
        rebuilds=rebuilds,
    )


def _apply_all(
    mapper: Mapper, documents: list[retained.RetainedDocument], state: MemoryState, epoch: int = 0
) -> tuple[RowsByKey, ProblemCounts]:
    problems = ProblemCounts()
    for number, document in enumerate(documents):
        envelope = document.envelope
        arrival = Arrival(envelope.arrival, document_version(epoch, number, 0))
        _, difference = apply_bytes(mapper, document.content, envelope.meta, state, arrival)
        for problem in difference.problems:
            problems.setdefault(problem.signature(), problem)
    rows = {
        (table, above + key): stored.row
        for root in state.roots.values()
        for (table, above), group in root.groups.items()
        for key, stored in group.records.items()
        if stored.row is not None
    }
    return rows, problems


def _only(these: ProblemCounts, others: ProblemCounts, provider: str) -> list[str]:
    return [p.describe(provider) for cause, p in these.items() if cause not in others][:_EXAMPLES]


def _text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else exact_json.dumps(value).decode()
