"""Ranks match providers by what they cost, measured against each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import isclose

from pydantic import BaseModel, Field

from matchwire.definitions import Definition, ProviderName, parse
from matchwire.golden.accuracy import ErrorCount, error_counts
from matchwire.golden.priority_model import PriorityRules
from matchwire.plans.model import Amount
from matchwire.plans.ranking import CostTerm, RankedSource, compared, costed
from matchwire.postgres import database
from matchwire.postgres.database import queries
from matchwire_api.common import audit
from matchwire_api.common.auth import Caller
from matchwire_api.common.context import Context
from matchwire_api.common.errors import Conflict
from matchwire_api.feeds import providers
from matchwire_api.golden import golden_rules
from matchwire_api.golden.golden_rules import StoredPriorityRules

SQL = queries(__package__, "provider_ranking.sql")

_MATCHES = 2000
# Later than this is no longer live, and one late file must not outweigh a season.
_LONGEST_DELAY_SECONDS = 600


class UnitCosts(Definition):
    errors: Amount = 100
    """Of a match with a wrong final or half-time score."""
    delay: Amount = 0.1
    """Of each second by which goals come late, on average."""
    gaps: Amount = 10
    """Of a match whose result it lacks, in a competition and season that it covers."""
    price: Amount = 1


class Valuation(Definition):
    unit_costs: UnitCosts = UnitCosts()
    prices: dict[ProviderName, Amount] = Field({}, max_length=200)
    """What each provider charges for a match."""


class ProviderRanking(BaseModel):
    matches: int
    """The finished golden matches that were looked at: the newest 2,000."""
    providers: list[RankedSource]
    """The costs are for one match. A value that is unknown counts as the worst known one."""
    caveats: list[str]
    """What the ranking cannot tell."""
    priority: list[str]
    """Their names, as the conciliation's priority rules take them."""
    valuation: Valuation


@dataclass(frozen=True)
class _Measures:
    provider: str
    matches: int
    expected: int
    """The matches of the competitions and seasons that it covers."""
    results: int
    goals: int
    delay: float | None


async def ranking(pool: database.Pool) -> ProviderRanking:
    valuation = Valuation.model_validate(await pool.fetchval(SQL["valuation"]) or {})
    measured = []
    if await pool.fetchval(SQL["has_golden_matches"]):
        rows = await pool.fetch(SQL["measures"], _MATCHES, _LONGEST_DELAY_SECONDS)
        measured = [_Measures(**row) for row in rows]
    errors = await error_counts(pool, "match")
    terms = {each.provider: _terms(each, errors.get(each.provider), valuation) for each in measured}
    ranked = _ranked(terms, (await golden_rules.get(pool, "match")).rules.priority)
    return ProviderRanking(
        matches=measured[0].matches if measured else 0,
        providers=ranked,
        caveats=_caveats(ranked),
        priority=[each.name for each in ranked],
        valuation=valuation,
    )


async def set_valuation(pool: database.Pool, caller: Caller, valuation: Valuation) -> None:
    async with database.transaction(pool) as connection:
        for name in valuation.prices:
            await providers.get(connection, name)
        await connection.execute(SQL["set_valuation"], valuation.model_dump())
        await audit.record(connection, caller, "value providers", "match")


async def adopt(context: Context, caller: Caller, shown: list[str] | None) -> StoredPriorityRules:
    """Applies the order that the caller saw, or with None the present one.

    Providers that are not ranked follow in their old order, and rules for fields stay.
    """
    if not (ranked := shown or (await ranking(context.pool)).priority):
        raise Conflict("there are no finished golden matches to rank providers by")
    stored = await golden_rules.get(context.pool, "match")
    priority = list(dict.fromkeys([*ranked, *stored.rules.priority]))
    rules = parse(PriorityRules, stored.rules.as_written() | {"priority": priority})
    return await golden_rules.save(context.pool, caller, "match", rules, stored.revision)


def _terms(own: _Measures, errors: ErrorCount | None, valuation: Valuation) -> list[CostTerm]:
    measures: dict[str, tuple[float | None, str]] = {
        "errors": (None, "cannot tell: no ruling and no two other providers check its results"),
        "delay": (None, "cannot tell: it shares no goal that a provider reported during play"),
        "gaps": (
            1 - own.results / own.expected,
            f"it has the result of {own.results:,} of {own.expected:,} matches in its competitions",
        ),
        "price": (None, "no price is stated"),
    }
    if errors:
        basis = f"{errors.wrong:,} of {errors.compared:,} results differ from the others' consensus"
        measures["errors"] = errors.wrong / errors.compared, f"{basis} or a person's ruling"
    if own.delay is not None:
        basis = f"{own.delay:.1f} s behind the quickest, on average over {own.goals:,} goals"
        measures["delay"] = own.delay, basis
    if own.provider in valuation.prices:
        measures["price"] = valuation.prices[own.provider], "as stated, for a match"
    return [
        CostTerm(
            attribute=name, unit_cost=getattr(valuation.unit_costs, name), value=value, basis=basis
        )
        for name, (value, basis) in measures.items()
    ]


def _ranked(terms: dict[str, list[CostTerm]], priority: Sequence[str]) -> list[RankedSource]:
    """Nobody gains by an unknown value. Equal costs go by what is known, then by the priority."""
    worst: dict[str, float] = {}
    for term in (term for own in terms.values() for term in own):
        worst[term.attribute] = max(worst.get(term.attribute, 0), term.value or 0)

    def assumed(term: CostTerm) -> CostTerm:
        value = worst[term.attribute] if term.value is None else term.value
        return term.model_copy(update={"value": value})

    def order(each: RankedSource) -> tuple[float, int, int]:
        unknown = sum(term.value is None for term in terms[each.name])
        return each.cost or 0, unknown, [*priority, each.name].index(each.name)

    ranked = sorted((costed(n, list(map(assumed, own))) for n, own in terms.items()), key=order)
    for each in ranked[1:]:
        each.reason = compared(each, ranked[0])
    if len(ranked) > 1 and _is_tie(*ranked[:2]):
        ranked[0].reason = compared(ranked[0], ranked[1])
    elif ranked:
        ranked[0].is_chosen, ranked[0].reason = True, "costs least"
    return [each.model_copy(update={"terms": terms[each.name]}) for each in ranked]


def _is_tie(one: RankedSource, other: RankedSource) -> bool:
    return isclose(one.cost or 0, other.cost or 0)


def _caveats(ranked: list[RankedSource]) -> list[str]:
    caveats = []
    for column in zip(*(each.terms for each in ranked), strict=True):
        name = column[0].attribute
        unknown = [r.name for r, term in zip(ranked, column, strict=True) if term.value is None]
        if len(unknown) == len(ranked):
            caveats.append(f"It cannot tell any provider's {name}, and leaves that out.")
        elif unknown:
            whose = ", ".join(unknown)
            caveats.append(f"It cannot tell the {name} of {whose}, and assumes the worst known.")
    ties = (pair for pair in pairwise(ranked) if _is_tie(*pair))
    return caveats + [f"It cannot tell whether {a.name} or {b.name} is better." for a, b in ties]
