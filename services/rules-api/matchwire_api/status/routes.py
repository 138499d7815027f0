"""How the pipeline is keeping up."""

from fastapi import APIRouter

from matchwire_api.common.auth import Viewer
from matchwire_api.common.context import Api
from matchwire_api.status.status import Status, status

router = APIRouter(prefix="/api", tags=["Pipeline"])


@router.get("/status")
async def read_status(api: Api, _: Viewer) -> Status:
    return await status(api)
