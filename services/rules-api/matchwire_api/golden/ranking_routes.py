"""Match providers, ranked by value."""

from fastapi import APIRouter

from matchwire_api.common.auth import Editor, Viewer
from matchwire_api.common.context import Api
from matchwire_api.golden import provider_ranking
from matchwire_api.golden.golden_rules import StoredPriorityRules
from matchwire_api.golden.provider_ranking import ProviderRanking, Valuation

router = APIRouter(prefix="/api/provider-ranking", tags=["Sources"])


@router.get("")
async def rank_providers(api: Api, _: Viewer) -> ProviderRanking:
    """By errors, delay on goals, gaps and price, against the final golden records."""
    return await provider_ranking.ranking(api.pool)


@router.put("/valuation")
async def value_providers(api: Api, caller: Editor, valuation: Valuation) -> ProviderRanking:
    await provider_ranking.set_valuation(api.pool, caller, valuation)
    return await provider_ranking.ranking(api.pool)


@router.post("/adopt")
async def adopt_ranking(api: Api, caller: Editor) -> StoredPriorityRules:
    """Makes the ranking the priority by which matches are conciliated."""
    return await provider_ranking.adopt(api, caller)
