"""Providers."""

from fastapi import APIRouter

from matchwire.definitions import ProviderName
from matchwire_api.common.auth import Editor, Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.editing import editing
from matchwire_api.common.params import AfterQuery, Body, LimitQuery, NoteText
from matchwire_api.feeds import providers
from matchwire_api.feeds.providers import StoredProvider

router = APIRouter(prefix="/api/providers", tags=["Providers"])


class Description(Body):
    description: NoteText = ""


class NewProvider(Description):
    name: ProviderName


@router.get("")
async def list_providers(
    api: Api, _: Viewer, after: AfterQuery = "", limit: LimitQuery = 1000
) -> list[StoredProvider]:
    return await providers.listed(api.pool, after, limit)


@router.post("", status_code=201)
async def create_provider(api: Api, caller: Editor, body: NewProvider) -> StoredProvider:
    async with editing(api, caller) as edit:
        return await providers.create(edit, body.name, body.description)


@router.get("/{provider}")
async def read_provider(api: Api, _: Viewer, provider: str) -> StoredProvider:
    return await providers.get(api.pool, provider)


@router.put("/{provider}")
async def describe_provider(
    api: Api, caller: Editor, provider: str, body: Description
) -> StoredProvider:
    async with editing(api, caller) as edit:
        return await providers.describe(edit, provider, body.description)


@router.delete("/{provider}", status_code=204)
async def delete_provider(api: Api, caller: Editor, provider: str) -> None:
    """Only one that has no published rules, keys or documents."""
    async with editing(api, caller) as edit:
        await providers.delete(edit, provider)
