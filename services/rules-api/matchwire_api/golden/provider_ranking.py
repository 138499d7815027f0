"""Ranks match providers by what they cost, measured against the final golden records."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from pydantic import BaseModel, Field

from matchwire.definitions import Definition, ProviderName, parse
from matchwire.golden.priority_model import PriorityRules
from matchwire.plans.model import Amount
from matchwire.plans.ranking import CostTerm, RankedSource, cheapest_first, compared, costed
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
    """Of a match whose result it lacks."""
    price: Amount = 1


class Valuation(Definition):
    unit_costs: UnitCosts = UnitCosts()
    prices: dict[ProviderName, Amount] = Field({}, max_length=200)
    """What each provider charges for a match."""


class ProviderRanking(BaseModel):
    matches: int
    """The finished golden matches that were looked at: the newest 2,000."""
    providers: list[RankedSource]
    """The costs are for one match."""
    priority: list[str]
    """Their names, as the conciliation's priority rules take them."""
    valuation: Valuation


@dataclass(frozen=True)
class _Measures:
    provider: str
    matches: int
    covered: int
    compared: int
    wrong: int
    goals: int
    delay: float | None

    @property
    def error_rate(self) -> float | None:
        return self.wrong / self.compared if self.compared else None


async def ranking(pool: database.Pool) -> ProviderRanking:
    valuation = Valuation.model_validate(await pool.fetchval(SQL["valuation"]) or {})
    measured = []
    if await pool.fetchval(SQL["has_golden_matches"]):
        rows = await pool.fetch(SQL["measures"], _MATCHES, _LONGEST_DELAY_SECONDS)
        measured = [_Measures(**row) for row in rows]
    ranked = cheapest_first([costed(m.provider, _terms(m, measured, valuation)) for m in measured])
    for each in ranked:
        each.is_chosen = each is ranked[0]
        each.reason = "costs least" if each.is_chosen else compared(each, ranked[0])
    return ProviderRanking(
        matches=measured[0].matches if measured else 0,
        providers=ranked,
        priority=[each.name for each in ranked],
        valuation=valuation,
    )


async def set_valuation(pool: database.Pool, caller: Caller, valuation: Valuation) -> None:
    async with database.transaction(pool) as connection:
        for name in valuation.prices:
            await providers.get(connection, name)
        await connection.execute(SQL["set_valuation"], valuation.model_dump())
        await audit.record(connection, caller, "value providers", "match")


async def adopt(context: Context, caller: Caller) -> StoredPriorityRules:
    """Providers that are not ranked follow in their old order, and rules for fields stay."""
    if not (ranked := (await ranking(context.pool)).priority):
        raise Conflict("there are no finished golden matches to rank providers by")
    stored = await golden_rules.get(context.pool, "match")
    priority = list(dict.fromkeys([*ranked, *stored.rules.priority]))
    rules = parse(PriorityRules, stored.rules.as_written() | {"priority": priority})
    return await golden_rules.save(context, caller, "match", rules, stored.revision)


def _terms(own: _Measures, everyone: Sequence[_Measures], valuation: Valuation) -> list[CostTerm]:
    def or_average(measure: Callable[[_Measures], float | None], basis: str) -> tuple[float, str]:
        """A provider that nothing checks must not come out as the best for that."""
        if (found := measure(own)) is not None:
            return found, basis
        if others := [each for each in map(measure, everyone) if each is not None]:
            return fmean(others), "nothing to compare it with, so it has the others' average"
        return 0, "nothing to compare yet"

    price = valuation.prices.get(own.provider)
    measures = {
        "errors": or_average(
            lambda each: each.error_rate,
            f"a score differs from the golden one in {own.wrong:,} of {own.compared:,} matches",
        ),
        "delay": or_average(
            lambda each: each.delay,
            f"{own.delay or 0:.1f} s behind the quickest, on average over {own.goals:,} goals",
        ),
        "gaps": (
            1 - own.covered / own.matches,
            f"it has the result of {own.covered:,} of {own.matches:,} matches",
        ),
        "price": (price or 0, "no price is stated" if price is None else "as stated, for a match"),
    }
    return [
        CostTerm(
            attribute=name, unit_cost=getattr(valuation.unit_costs, name), value=value, basis=basis
        )
        for name, (value, basis) in measures.items()
    ]
