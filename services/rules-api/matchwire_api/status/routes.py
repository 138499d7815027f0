"""How the pipeline is keeping up."""

from fastapi import APIRouter

from matchwire_api.common.auth import Viewer
from matchwire_api.common.context import Api
from matchwire_api.status.review_counts import ReviewCounts, review_counts
from matchwire_api.status.status import PipelineStatus, status

router = APIRouter(prefix="/api", tags=["Pipeline"])


@router.get("/status")
async def read_status(api: Api, _: Viewer) -> PipelineStatus:
    return await status(api)


@router.get("/status/review")
async def count_review_items(api: Api, _: Viewer) -> list[ReviewCounts]:
    """For each feed that has open items. It answers while Kafka is unavailable."""
    return await review_counts(api.pool)
