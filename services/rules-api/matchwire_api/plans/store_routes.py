"""The routes that plans and sources have in common."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query

from matchwire.service.keys import Role
from matchwire_api.common.auth import Caller, Viewer, at_least
from matchwire_api.common.context import Api
from matchwire_api.common.editing import editing
from matchwire_api.common.paging import Page, Paged
from matchwire_api.common.params import AS_YAML, Body, JsonOrYaml, NoteText, Revision, Yaml
from matchwire_api.plans import source_history
from matchwire_api.plans.plan_store import SOURCES, DefinitionStore, SavedVersion, StoredDefinition


class SaveRequest(Body):
    definition: JsonOrYaml
    version: Revision = 0
    """0 for a new one."""
    note: NoteText = ""


class EnabledBody(Body):
    on: bool


class EarlierVersion(Body):
    version: Revision


def add_store_routes(router: APIRouter, store: DefinitionStore, role: Role) -> None:
    """`role` is needed for changes."""
    author, base = Depends(at_least(role)), f"/{store.kind}s"

    def named(action: str) -> dict[str, Any]:
        return {"name": action.format(store.kind)}

    @router.get(base, **named("list_{}s"))
    async def listed(api: Api, _: Viewer) -> list[StoredDefinition]:
        """There are at most 200."""
        return await store.listed(api.pool)

    @router.get(base + "/{name}", **named("read_{}"))
    async def read(api: Api, _: Viewer, name: str) -> StoredDefinition:
        return await store.get(api.pool, name)

    @router.put(base + "/{name}", **named("save_{}"))
    async def save(
        api: Api, caller: Annotated[Caller, author], name: str, body: SaveRequest
    ) -> StoredDefinition:
        """The new version is in force at once. The first one starts switched off."""
        checked = await store.check(body.definition, name)
        async with editing(api, caller) as edit:
            return await store.save(edit, checked, body.version, body.note)

    @router.delete(base + "/{name}", status_code=204, **named("delete_{}"))
    async def delete(api: Api, caller: Annotated[Caller, author], name: str) -> None:
        """With its versions and its history. It must be switched off."""
        async with editing(api, caller) as edit:
            await store.delete(edit, name)
            if store is SOURCES:
                await source_history.forget(edit.connection, name.lower())

    @router.put(base + "/{name}/switch", **named("switch_{}"))
    async def switch(
        api: Api, caller: Annotated[Caller, author], name: str, body: EnabledBody
    ) -> StoredDefinition:
        async with editing(api, caller) as edit:
            return await store.switch(edit, name, on=body.on)

    @router.get(base + "/{name}/definition.yaml", **AS_YAML, **named("export_{}"))
    async def export(
        api: Api, _: Viewer, name: str, version: Annotated[int | None, Query(ge=0, lt=2**31)] = None
    ) -> Yaml:
        return Yaml(await store.text(api.pool, name, version))

    @router.get(base + "/{name}/versions", **named("list_{}_versions"))
    async def versions(api: Api, _: Viewer, name: str, window: Paged) -> Page[SavedVersion]:
        return await store.versions(api.pool, name, window)

    @router.post(base + "/{name}/rollback", **named("roll_{}_back"))
    async def roll_back(
        api: Api, caller: Annotated[Caller, author], name: str, body: EarlierVersion
    ) -> StoredDefinition:
        """The earlier text becomes the next version."""
        async with editing(api, caller) as edit:
            return await store.roll_back(edit, name, body.version)
