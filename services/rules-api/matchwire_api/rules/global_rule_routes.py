"""The rules and lookups that all providers of a feed type share."""

from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi.responses import PlainTextResponse

from matchwire.configuration.folder import global_rules_path
from matchwire.definitions import dump_yaml, parse
from matchwire.rules import GlobalRules
from matchwire_api.common import params
from matchwire_api.common.auth import Editor, Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.editing import editing
from matchwire_api.common.paging import Page, Paged
from matchwire_api.common.params import AS_YAML, JsonOrYaml, Revision, Yaml
from matchwire_api.feeds import feeds
from matchwire_api.rules import bodies, bundles, global_rules, written_files
from matchwire_api.rules.accepted_fixes import ImportedRules
from matchwire_api.rules.bundles import Version
from matchwire_api.rules.dry_run import DryRun, dry_run
from matchwire_api.rules.global_rules import StoredGlobalRules
from matchwire_api.rules.publishing import Published
from matchwire_api.rules.routes import OptionalVersion

router = APIRouter(prefix="/api/feed-types/{feed_type}/global-rules", tags=["Global rules"])


async def _named(api: Api, _: Viewer, feed_type: str) -> StoredGlobalRules:
    return await global_rules.get(api.pool, feed_type)


NamedGlobalRules = Annotated[StoredGlobalRules, Depends(_named)]


class GlobalDraftEdit(params.Body):
    revision: Revision
    rules: JsonOrYaml


@router.get("")
async def read_global_rules(stored: NamedGlobalRules) -> StoredGlobalRules:
    return stored


@router.put("/draft")
async def save_global_draft(
    api: Api, caller: Editor, feed_type: str, body: GlobalDraftEdit
) -> StoredGlobalRules:
    rules = params.definition(GlobalRules, body.rules)
    return await global_rules.save_draft(api, caller, feed_type, rules, body.revision)


@router.delete("/draft")
async def discard_global_draft(
    api: Api, caller: Editor, feed_type: str, revision: Revision
) -> StoredGlobalRules:
    return await global_rules.save_draft(api, caller, feed_type, None, revision)


@router.put("/draft/lookups/{name}")
async def put_global_lookup(
    api: Api, caller: Editor, stored: NamedGlobalRules, name: str, body: bodies.LookupEdit
) -> StoredGlobalRules:
    rules = parse(GlobalRules, bodies.with_lookup(stored.latest_rules(), name, body.lookup))
    return await global_rules.save_draft(api, caller, stored.feed_type, rules, body.revision)


@router.delete("/draft/lookups/{name}")
async def delete_global_lookup(
    api: Api, caller: Editor, stored: NamedGlobalRules, name: str, revision: Revision
) -> StoredGlobalRules:
    rules = parse(GlobalRules, bodies.with_lookup(stored.latest_rules(), name, None))
    return await global_rules.save_draft(api, caller, stored.feed_type, rules, revision)


@router.post("/dry-run")
async def try_global_rules(api: Api, _: Editor, stored: NamedGlobalRules) -> list[DryRun]:
    """Tries the draft on the recent documents of each feed that has published rules."""
    shared, runs = {"global_rules": parse(GlobalRules, stored.latest_rules())}, []
    for (provider,) in await api.pool.fetch(bundles.SQL["providers_of_type"], stored.feed_type):
        if (feed := await feeds.get(api.pool, provider, stored.feed_type)).version:
            bundle = (await bundles.published(api.pool, feed)).bundle
            runs.append(await dry_run(api, feed, bundle.model_copy(update=shared)))
    if not runs:
        await bundles.check_global_rules(api.pool, stored.feed_type, shared["global_rules"])
    return runs


@router.post("/publish")
async def publish_global_rules(
    api: Api, caller: Editor, feed_type: str, body: bodies.DraftPublication
) -> list[Published]:
    """Gives each feed of the type a new version."""
    async with editing(api, caller) as edit:
        return await global_rules.publish_draft(edit, feed_type, body.revision, body.options())


@router.post("/rollback")
async def roll_back_global_rules(
    api: Api, caller: Editor, feed_type: str, body: bodies.Rollback
) -> list[Published]:
    async with editing(api, caller) as edit:
        return await global_rules.roll_back(edit, feed_type, body.version, body.options())


@router.get("/versions")
async def list_global_versions(api: Api, stored: NamedGlobalRules, window: Paged) -> Page[Version]:
    return await global_rules.versions(api.pool, stored.feed_type, window)


@router.get("/rules.yaml", **AS_YAML)
async def export_global_rules(
    api: Api, stored: NamedGlobalRules, version: OptionalVersion = None, draft: bool = False
) -> Yaml:
    name, rules = stored.feed_type, stored.latest_rules() if draft else stored.rules
    if version is not None and not draft:
        return Yaml(dump_yaml(await global_rules.of_version(api.pool, name, version)))
    return Yaml(await written_files.as_text(api.pool, global_rules_path(name), GlobalRules, rules))


@router.post("/import")
async def import_global_rules(
    api: Api, _: Editor, stored: NamedGlobalRules, body: bodies.RulesFile
) -> ImportedRules:
    """Keeps the file's comments. Answers with its rules, to save as the draft."""
    rules = params.definition(GlobalRules, body.text)
    await written_files.keep(api.pool, global_rules_path(stored.feed_type), body.text)
    return ImportedRules(rules=rules.as_written())


@router.get("/diff", response_class=PlainTextResponse)
async def compare_global_versions(
    api: Api, stored: NamedGlobalRules, old: OptionalVersion = None, new: OptionalVersion = None
) -> str:
    """A unified diff. `old` is the published version unless given, and `new` the draft."""
    name, old = stored.feed_type, stored.version if old is None else old
    return bundles.compared(
        await global_rules.of_version(api.pool, name, old),
        stored.latest_rules()
        if new is None
        else await global_rules.of_version(api.pool, name, new),
        old_name=f"version {old}",
        new_name="draft" if new is None else f"version {new}",
    )
