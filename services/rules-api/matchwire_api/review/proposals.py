"""Asks the suggester for a rule, for each drift item to which the engine has no new path."""

import asyncio
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
import orjson
from asyncpg import Record

from matchwire.definitions import DefinitionError
from matchwire.feedtypes import Table
from matchwire.postgres.database import Pool, quoted
from matchwire.rules import Mapper, Problem
from matchwire.rules.inputs import source_paths
from matchwire.rules.records import Key, records_in
from matchwire.rules.renames import parse_member_path
from matchwire.rules.rule_model import Rule
from matchwire.suggest import Candidate, CannotSuggest, Evidence, Suggestion, suggest
from matchwire_api.common.context import Context
from matchwire_api.data.stored import Arguments, key_texts
from matchwire_api.feeds import feeds
from matchwire_api.review import queue
from matchwire_api.review.fixes import ItemDocument, RuleFix, fixed
from matchwire_api.rules import bundles

log = logging.getLogger(__name__)

# The suggester takes seconds for a document of this size.
_MAX_BYTES = 2**20
_MAX_COMPARED = 20
_AGREEMENT = 0.8


@dataclass(frozen=True)
class _RuleCandidate:
    fix: RuleFix
    table: Table
    name: str
    is_sure: bool
    values: dict[Key, Any]
    """What it gives for the item's document."""


async def propose_next(context: Context) -> float:
    """Examines the oldest drift item that no replica has taken yet."""
    if not (item := await context.pool.fetchrow(queue.SQL["take_unexamined"])):
        return 1
    try:
        await _examine(context.pool, item)
    except Exception:
        # The item can be decided without it, and no document may end the service.
        log.exception("found no proposal for the review item %d", item["id"])
    return 0


async def _examine(pool: Pool, item: Record) -> None:
    problem = msgspec.convert(item["problem"], Problem)
    sample = None if problem.kind == "renamed" else await queue.sample_of(pool, item["id"])
    if not sample or len(sample.content) > _MAX_BYTES:
        return
    feed = await feeds.get(pool, item["provider"], item["feed_type"])
    mapper = await bundles.published(pool, feed)
    for option in await asyncio.to_thread(lambda: list(_options(mapper, problem, sample))):
        if await _agrees_with_stored(pool, feed.provider, option):
            await pool.execute(queue.SQL["propose"], item["id"], option.fix.model_dump())
            return


def _options(mapper: Mapper, problem: Problem, sample: ItemDocument) -> Iterator[_RuleCandidate]:
    """The suggester's candidates that give values, and refuse none, within the feed's own rules."""
    bundle, compiled = mapper.bundle, mapper.layouts.get(problem.layout or "")
    if not compiled or not problem.source_path:
        return
    try:
        suggestion = suggest([sample.content], bundle.feed_type, Evidence(previous=bundle.rule_set))
    except CannotSuggest:
        return
    before = mapper.map(sample.content, sample.meta)
    origins = {record.origin.pointer: record.origin for _, record in records_in(before.roots)}
    for target, candidate, is_sure in _candidates(suggestion, problem):
        table, name = mapper.plan.field(target)
        for pointer in (pointer for pointer, origin in origins.items() if origin.table is table):
            old = compiled.rules[pointer].get(name)
            if name in table.key or (old is None) != (problem.kind == "new_field"):
                continue
            fix = _as_fix(problem, target, pointer, _rule(old, candidate))
            try:
                after = Mapper(fixed(bundle, fix)).map(sample.content, sample.meta)
            except DefinitionError:
                continue
            values = {
                key: record.values[name]
                for key, record in records_in(after.roots)
                if record.origin.pointer == pointer and record.values.get(name) is not None
            }
            if values and len(after.problems) <= len(before.problems):
                yield _RuleCandidate(fix, table, name, is_sure, values)


def _candidates(suggestion: Suggestion, problem: Problem) -> Iterator[tuple[str, Candidate, bool]]:
    """Each with its target, and whether the suggester is sure of it."""
    if problem.kind == "new_field":
        new = str(parse_member_path(problem.source_path or "")[-1])
        yield from ((r.target, r, True) for r in suggestion.rules if r.sure and new in r.source)
        return
    for rule in (rule for rule in suggestion.rules if rule.target == problem.field):
        yield rule.target, rule, rule.sure
        yield from ((rule.target, other, False) for other in rule.runners_up)
    for field in (field for field in suggestion.unmapped if field.target == problem.field):
        yield from ((field.target, other, False) for other in field.candidates)


def _rule(old: str | Rule | None, candidate: Candidate) -> str | dict[str, Any]:
    """The old rule's steps, such as its lookup, are worth more than guessed ones."""
    if isinstance(old, Rule) and source_paths(old) == [old.from_] and candidate.source:
        return old.as_written() | {"from": candidate.source}
    return candidate.rule


def _as_fix(problem: Problem, target: str, pointer: str, rule: str | dict[str, Any]) -> RuleFix:
    otherwise = "leaves it out" if problem.kind == "new_field" else "keeps the old rule alone"
    return RuleFix(
        kind="rule",
        description=f"Read {target} with this rule (null {otherwise})",
        source=problem.source_path or "",
        value=rule if isinstance(rule, str) else orjson.dumps(rule).decode(),
        field=target,
        pointer=pointer,
    )


async def _agrees_with_stored(pool: Pool, provider: str, option: _RuleCandidate) -> bool:
    """Whether it gives the values that were stored. Where none were, the suggester must be sure."""
    table, column = option.table, quoted(option.name)
    agreeing, compared = [], 0
    for key, value in list(option.values.items())[:_MAX_COMPARED]:
        arguments = Arguments()
        is_same = await pool.fetchval(
            f"""SELECT {column} = {arguments.typed(table, option.name, str(value))}
            FROM history.{quoted(table.name)}
            WHERE {arguments.under(table, provider, key_texts(key))} AND {column} IS NOT NULL
            ORDER BY valid_from DESC LIMIT 1""",
            *arguments,
        )
        compared += is_same is not None
        agreeing += [value] if is_same else []
    # Any two columns of zeros agree.
    is_telling = len(set(agreeing)) >= 3
    return len(agreeing) >= _AGREEMENT * compared and (option.is_sure or is_telling)
