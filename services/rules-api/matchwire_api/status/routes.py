"""How the pipeline is keeping up."""

from fastapi import APIRouter

from matchwire_api.common.auth import Viewer
from matchwire_api.common.context import Api
from matchwire_api.status.status import PipelineStatus, status

router = APIRouter(prefix="/api", tags=["Pipeline"])


@router.get("/status")
async def read_status(api: Api, _: Viewer) -> PipelineStatus:
    return await status(api)
