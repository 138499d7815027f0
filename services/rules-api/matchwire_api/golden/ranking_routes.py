"""Match providers, ranked by value."""

from fastapi import APIRouter
from pydantic import Field

from matchwire.definitions import ProviderName
from matchwire_api.common.auth import Editor, Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.params import Body
from matchwire_api.golden import provider_ranking
from matchwire_api.golden.golden_rules import StoredPriorityRules
from matchwire_api.golden.provider_ranking import ProviderRanking, Valuation

router = APIRouter(prefix="/api/provider-ranking", tags=["Sources"])


class ShownRanking(Body):
    priority: list[ProviderName] = Field(min_length=1, max_length=200)
    """As the person saw it. The ranking may have changed since."""


@router.get("")
async def rank_providers(api: Api, _: Viewer) -> ProviderRanking:
    """By errors, delay on goals, gaps and price, each measured against the other providers."""
    return await provider_ranking.ranking(api.pool)


@router.put("/valuation")
async def value_providers(api: Api, caller: Editor, valuation: Valuation) -> ProviderRanking:
    await provider_ranking.set_valuation(api.pool, caller, valuation)
    return await provider_ranking.ranking(api.pool)


@router.post("/adopt")
async def adopt_ranking(
    api: Api, caller: Editor, body: ShownRanking | None = None
) -> StoredPriorityRules:
    """Makes this order, or else the present ranking, the priority by which matches are made."""
    return await provider_ranking.adopt(api, caller, body.priority if body else None)
