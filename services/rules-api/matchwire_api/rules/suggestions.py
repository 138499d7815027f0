"""Suggesting with all that this installation knows, and learning from people's verdicts."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from matchwire.definitions import advice
from matchwire.feedtypes import FeedType
from matchwire.postgres import database
from matchwire.postgres.database import queries, quoted
from matchwire.rules import RuleSet
from matchwire.suggest import (
    CannotSuggest,
    Evidence,
    Ranker,
    Suggestion,
    Verdict,
    pack_rule_sets,
    sample_days,
    suggest,
)
from matchwire_api.common import audit
from matchwire_api.common.auth import Caller
from matchwire_api.common.errors import Invalid
from matchwire_api.common.heavy_work import heavy_work
from matchwire_api.rules import feed_types

SQL = queries(__package__, "suggestions.sql")

_MAX_STORED = 20_000


async def evidence_for(pool: database.Pool, feed_type: str, provider: str = "") -> Evidence:
    """The packs, every published rule set, every verdict, and the provider's own rules."""
    definition = (await feed_types.get(pool, feed_type)).parsed()
    written = {
        (row["provider"], feed_type): row["rule_set"]
        for row in await pool.fetch(SQL["published"], feed_type)
    }
    verdicts = [Verdict(**row) for row in await pool.fetch(SQL["verdicts"], feed_type)]

    def learn() -> Evidence:
        published = {feed: RuleSet.model_validate(rules) for feed, rules in written.items()}
        ranker = Ranker((pack_rule_sets(definition) | published).values(), verdicts)
        return Evidence(ranker, previous=published.get((provider.lower(), feed_type)))

    return await asyncio.to_thread(learn)


async def suggestion_for(
    pool: database.Pool, samples: Sequence[bytes], feed_type: str, provider: str = ""
) -> Suggestion:
    """Also uses the matches that other providers have delivered for the samples' days."""
    definition = (await feed_types.get(pool, feed_type)).parsed()
    async with heavy_work():
        evidence = await evidence_for(pool, feed_type, provider)
        try:
            evidence = replace(evidence, stored=await _stored(pool, samples, definition, provider))
            return await asyncio.to_thread(suggest, samples, definition, evidence, provider or None)
        except CannotSuggest as error:
            raise Invalid(str(error)) from None


async def ignored_targets(
    pool: database.Pool, found: Suggestion, feed_type: str, provider: str
) -> list[str]:
    """The fields for which a person has ignored the very source that is suggested again."""
    ignored = set(map(tuple, await pool.fetch(SQL["ignored"], feed_type, provider.lower())))
    return [rule.target for rule in found.rules if (rule.target, rule.source) in ignored]


async def _stored(
    pool: database.Pool, samples: Sequence[bytes], feed_type: FeedType, provider: str
) -> list[dict[str, Any]]:
    roles = feed_type.roles
    if not roles or roles.record not in ("two_sided", "odds"):
        return []
    matches = roles.matches or feed_type.name
    if not await pool.fetchval(SQL["has_table"], matches):
        return []
    days = await asyncio.to_thread(sample_days, samples, feed_type)
    near = sorted({day + timedelta(days=step) for day in days for step in (-1, 0, 1)})
    rows = await pool.fetch(
        SQL["stored_matches"].format(table=quoted(matches)), provider.lower(), near, _MAX_STORED
    )
    return [dict(row) for row in rows]


async def decide(
    pool: database.Pool, caller: Caller, feed_type: str, provider: str, verdict: Verdict
) -> None:
    root = (await feed_types.get(pool, feed_type)).root()
    known = [table.field_path(name) for table in root.walk() for name in table.definition.fields]
    if verdict.target not in known:
        raise Invalid(
            f'{feed_type} has no field "{verdict.target}"; {advice(verdict.target, known)}'
        )
    async with database.transaction(pool) as connection:
        decided = (verdict.target, verdict.source, verdict.accepted)
        await connection.execute(SQL["decide"], feed_type, provider.lower(), *decided)
        action = f"{'accept' if verdict.accepted else 'ignore'} suggested rule"
        await audit.record(
            connection, caller, action, f"{feed_type} {verdict.target}", verdict.source
        )
