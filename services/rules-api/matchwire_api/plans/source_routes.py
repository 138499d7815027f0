"""The sources that plans call, and their history."""

from fastapi import APIRouter
from pydantic import Field

from matchwire.plans.history import Observation
from matchwire_api.common.auth import Editor
from matchwire_api.common.context import Api
from matchwire_api.common.params import Body
from matchwire_api.plans import source_history
from matchwire_api.plans.plan_store import SOURCES
from matchwire_api.plans.store_routes import add_store_routes

router = APIRouter(prefix="/api", tags=["Sources"])
add_store_routes(router, SOURCES, "admin")


class SourceHistoryBody(Body):
    observations: list[Observation] = Field(min_length=1, max_length=10_000)


@router.post("/source-history", status_code=204)
async def add_history(api: Api, caller: Editor, body: SourceHistoryBody) -> None:
    """What sources estimated, and what came of it. A case that is sent again is corrected."""
    await source_history.add(api.pool, caller, body.observations)
