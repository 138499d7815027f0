"""Choosing by value: cost = the sum, over attributes, of unit cost * value * coefficient."""

from collections.abc import Collection, Mapping, Sequence

from pydantic import BaseModel

from matchwire.plans.history import Calibration, Calibrations
from matchwire.plans.model import OperationSettings
from matchwire.plans.source_model import HttpSource, Offer


class CostTerm(BaseModel):
    attribute: str
    unit_cost: float
    value: float | None
    """Null where the source states none and history has none."""
    coefficient: float = 1
    basis: str
    """Where the value and the coefficient come from."""

    def product(self) -> str:
        factors = [self.unit_cost, self.value] + [self.coefficient] * (self.coefficient != 1)
        return "unknown" if self.value is None else " x ".join(map(format_number, factors))


class RankedSource(BaseModel):
    name: str
    terms: list[CostTerm]
    cost: float | None
    """Null where a value is unknown."""
    unadjusted_cost: float | None
    reason: str = ""
    is_chosen: bool = False


class OperationRanking(BaseModel):
    operation: str
    choose: str
    calls: int
    """The number of calls that the costs are stated for."""
    sources: list[RankedSource]
    switched_off: list[str]
    """Sources that offer the operation too."""


def format_number(number: float | None) -> str:
    """To four digits, or to the unit where it has more."""
    if number is None:
        return "unknown"
    return f"{number:,.0f}" if number >= 1000 else f"{number:.4g}"


def rankings(
    operations: Mapping[str, OperationSettings],
    sources: Sequence[HttpSource],
    calibrations: Mapping[str, Calibrations],
    switched_off: Collection[str] = (),
) -> list[OperationRanking]:
    found = []
    for name, operation in operations.items():
        allowed = (each for each in sources if each.name in (operation.sources or [each.name]))
        offers = {each.name: each.offers[name] for each in allowed if name in each.offers}
        on = {source: offer for source, offer in offers.items() if source not in switched_off}
        found.append(
            OperationRanking(
                operation=name,
                choose=operation.choose,
                calls=operation.calls,
                sources=rank(operation, on, calibrations.get(name, {})),
                switched_off=sorted(offers.keys() - on.keys()),
            )
        )
    return found


def costed(name: str, terms: list[CostTerm]) -> RankedSource:
    plain = [(t.unit_cost * t.value, t.coefficient) for t in terms if t.value is not None]
    if any(term.value is None and term.unit_cost for term in terms):
        return RankedSource(name=name, terms=terms, cost=None, unadjusted_cost=None)
    return RankedSource(
        name=name,
        terms=terms,
        cost=sum(cost * coefficient for cost, coefficient in plain),
        unadjusted_cost=sum(cost for cost, _ in plain),
    )


def cheapest_first(ranked: list[RankedSource]) -> list[RankedSource]:
    return sorted(ranked, key=lambda each: (each.cost is None, each.cost or 0))


def rank(
    operation: OperationSettings, offers: Mapping[str, Offer], calibrations: Calibrations
) -> list[RankedSource]:
    """The sources in the order in which they are tried. `offers` go by source."""
    names = [name for name in dict.fromkeys(operation.sources or sorted(offers)) if name in offers]
    ranking = [
        costed(name, _terms(operation, offers[name], calibrations.get(name, {}))) for name in names
    ]
    if operation.choose != "in_order":
        ranking = cheapest_first(ranking)
    covers = {name: offer.covered for name, offer in offers.items()}
    chosen = {
        "cheapest": lambda: sharing(ranking, operation),
        "in_order": lambda: names[:1],
        "most_confident": lambda: names,
        "cheapest_set": lambda: cheapest_set(ranking, covers, operation.needs) or [],
    }[operation.choose]()
    for each in ranking:
        each.is_chosen = each.name in chosen
        is_alone = each.is_chosen and len(ranking) == 1
        each.reason = (
            "is the only source" if is_alone else _reason(each, ranking[0], operation, len(chosen))
        )
    return ranking


def sharing(ranking: Sequence[RankedSource], operation: OperationSettings) -> list[str]:
    """The cheapest, and those so near it that they take turns with it."""
    if not ranking or ranking[0].cost is None:
        return [each.name for each in ranking]
    ceiling = ranking[0].cost * (1 + operation.share_within_percent / 100)
    return [each.name for each in ranking if each.cost is not None and each.cost <= ceiling]


def cheapest_set(
    ranking: Sequence[RankedSource], covers: Mapping[str, frozenset[str]], needs: Collection[str]
) -> list[str] | None:
    """Exactly the cheapest, and of those the smallest. None if all together fall short."""
    wanted = frozenset(needs)
    # For each part of the needs, the best set so far: its unknown costs, cost, size and names.
    best: dict[frozenset[str], tuple[int, float, int, list[str]]] = {frozenset(): (0, 0, 0, [])}
    for each in ranking:
        for covered, (unknown, cost, size, names) in list(best.items()):
            wider = covered | (covers[each.name] & wanted)
            rival = (unknown + (each.cost is None), cost + (each.cost or 0), size + 1)
            if wider not in best or rival < best[wider][:3]:
                best[wider] = (*rival, [*names, each.name])
    return best[wanted][3] if wanted in best else None


def _terms(
    operation: OperationSettings, offer: Offer, learned: Mapping[str, Calibration]
) -> list[CostTerm]:
    terms = []
    for attribute, unit_cost in operation.costs.items():
        calibration = learned.get(attribute, Calibration())
        value: float | None = offer.values.get(attribute, calibration.estimate)
        if attribute in offer.values:
            basis = "the value is stated by the source"
        elif value is None:
            basis = "no value is stated, and there is no history"
        else:
            whose = "that all sources estimated" if calibration.is_shared else "of its own"
            basis = f"the value is from its estimates in {calibration.estimates:,} cases {whose}"
        if calibration.outcomes:
            basis += f"; outcomes were {calibration.coefficient:.2f} times its estimates"
            basis += f" in {calibration.outcomes:,} cases"
        terms.append(
            CostTerm(
                attribute=attribute,
                unit_cost=unit_cost,
                value=None if value is None else value * operation.calls,
                coefficient=calibration.coefficient,
                basis=basis,
            )
        )
    return terms


def _reason(
    each: RankedSource, first: RankedSource, operation: OperationSettings, chosen: int
) -> str:
    if operation.choose == "most_confident":
        return "is asked with all others; the most confident answer wins"
    if operation.choose == "in_order":
        return "is listed first" if each is first else "stands by, in the listed order"
    if operation.choose == "cheapest_set":
        return "is in the cheapest set that covers the needs" if each.is_chosen else "stands by"
    if each.is_chosen and chosen > 1:
        return "shares the load with the others of nearly equal cost"
    if each.is_chosen:
        return "is the cheapest"
    return f"stands by: {compared(each, first)}"


def compared(each: RankedSource, cheapest: RankedSource) -> str:
    """Why one costs more than the cheapest."""
    if each.cost is None or cheapest.cost is None:
        unknown = ", ".join(term.attribute for term in each.terms if term.value is None)
        return f"nothing is known of its {unknown}"
    if each.cost <= cheapest.cost:
        return f"costs the same as {cheapest.name}"
    excess = {
        own.attribute: _cost(own) - _cost(other)
        for own, other in zip(each.terms, cheapest.terms, strict=True)
    }
    more = f"{each.cost / cheapest.cost - 1:.1%} more" if cheapest.cost else "more"
    return f"costs {more} than {cheapest.name}, mostly for {max(excess, key=excess.__getitem__)}"


def _cost(term: CostTerm) -> float:
    return term.unit_cost * (term.value or 0) * term.coefficient
