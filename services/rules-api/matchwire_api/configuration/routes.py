"""The whole configuration as files."""

import difflib
from contextlib import suppress

from fastapi import APIRouter
from pydantic import BaseModel, Field

from matchwire.configuration.folder import Folder
from matchwire.postgres import database
from matchwire_api.common.auth import Admin
from matchwire_api.common.context import Api
from matchwire_api.common.editing import editing
from matchwire_api.configuration.applying import Application
from matchwire_api.configuration.exporting import exported
from matchwire_api.rules.bodies import Publication

router = APIRouter(prefix="/api/configuration", tags=["Configuration"])


class ConfigurationFiles(BaseModel):
    files: dict[str, str] = Field(description="Texts, by their paths in the folder")


class ApplyRequest(Publication):
    files: dict[str, str] = Field(max_length=5000)
    dry_run: bool = False
    discard_accepted: bool = False
    """Drops what was accepted in review since the files were exported."""


class AppliedConfiguration(BaseModel):
    differences: dict[str, str] = Field(description="A unified diff for each file that changes")
    notices: list[str]
    job_ids: list[int] = Field(description="Of the re-runs")


class _RollBack(Exception):
    pass


@router.get("")
async def export_configuration(api: Api, _: Admin, decisions: bool = False) -> ConfigurationFiles:
    """With `decisions`, also people's merges, splits and overrides. It holds no secrets."""
    async with database.read_snapshot(api.pool) as connection:
        return ConfigurationFiles(files=await exported(connection, with_decisions=decisions))


@router.post("/apply")
async def apply_configuration(api: Api, caller: Admin, body: ApplyRequest) -> AppliedConfiguration:
    """All of it or nothing. What the files do not name stays."""
    folder, with_decisions = Folder(body.files), "decisions.yaml" in body.files
    with suppress(_RollBack):
        async with editing(api, caller) as edit:
            before = await exported(edit.connection, with_decisions=with_decisions)
            application = Application(edit, folder, body.options(), body.discard_accepted)
            await application.run()
            after = await exported(edit.connection, with_decisions=with_decisions)
            if body.dry_run:
                raise _RollBack
    return AppliedConfiguration(
        differences={
            path: _difference(path, before.get(path, ""), text)
            for path, text in after.items()
            if before.get(path) != text
        },
        notices=application.notices,
        job_ids=[] if body.dry_run else application.job_ids,
    )


def _difference(path: str, old: str, new: str) -> str:
    names = f"stored/{path}", f"applied/{path}"
    return "\n".join(difflib.unified_diff(old.splitlines(), new.splitlines(), *names, lineterm=""))
