"""A feed's rules: the draft, publishing and versions."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import PlainTextResponse

from matchwire.definitions import dump_yaml, parse
from matchwire.rules import RuleSet
from matchwire_api.common import params
from matchwire_api.common.auth import Editor
from matchwire_api.common.context import Api
from matchwire_api.common.editing import editing
from matchwire_api.common.errors import Conflict
from matchwire_api.common.paging import Page, Paged
from matchwire_api.common.params import AS_YAML, JsonOrYaml, Revision, VersionNumber, Yaml
from matchwire_api.feeds import feeds
from matchwire_api.feeds.feeds import Feed
from matchwire_api.feeds.routes import FEED, NamedFeed
from matchwire_api.rules import accepted_fixes, bodies, bundles, global_rules, publishing
from matchwire_api.rules.bundles import Version
from matchwire_api.rules.dry_run import DryRun, dry_run
from matchwire_api.rules.publishing import Published
from matchwire_api.rules.requirements import uses_lookup

router = APIRouter(prefix=f"/api{FEED}", tags=["Rules"])

OptionalVersion = Annotated[int | None, Query(ge=0, lt=2**31)]


class DraftEdit(params.Body):
    revision: Revision
    rule_set: JsonOrYaml


class Trial(params.Body):
    rule_set: JsonOrYaml | None = None
    """Otherwise the draft."""


@router.put("/draft")
async def save_draft(api: Api, caller: Editor, feed: NamedFeed, body: DraftEdit) -> Feed:
    """Answers 409 if someone else has changed the rules since `revision`."""
    rule_set = params.definition(RuleSet, body.rule_set)
    return await feeds.save_draft(
        api, caller, feed.provider, feed.feed_type, rule_set, body.revision
    )


@router.delete("/draft")
async def discard_draft(api: Api, caller: Editor, feed: NamedFeed, revision: Revision) -> Feed:
    return await feeds.save_draft(api, caller, feed.provider, feed.feed_type, None, revision)


@router.put("/draft/lookups/{name}")
async def put_lookup(
    api: Api, caller: Editor, feed: NamedFeed, name: str, body: bodies.LookupEdit
) -> Feed:
    feed.check_revision(body.revision)
    rule_set = parse(RuleSet, bodies.with_lookup(feed.latest_rules(), name, body.lookup))
    return await feeds.save_draft(
        api, caller, feed.provider, feed.feed_type, rule_set, body.revision
    )


@router.delete("/draft/lookups/{name}")
async def delete_lookup(
    api: Api, caller: Editor, feed: NamedFeed, name: str, revision: Revision
) -> Feed:
    feed.check_revision(revision)
    rest = bodies.with_lookup(feed.latest_rules(), name, None)
    shared = (await global_rules.get(api.pool, feed.feed_type)).rules.get("lookups", {})
    if uses_lookup(rest, name) and name not in shared:
        raise Conflict(f'the lookup "{name}" is in use by the rules of {feed.name}, so it stays')
    rule_set = parse(RuleSet, rest)
    return await feeds.save_draft(api, caller, feed.provider, feed.feed_type, rule_set, revision)


@router.post("/dry-run")
async def try_rules(api: Api, _: Editor, feed: NamedFeed, body: Trial | None = None) -> DryRun:
    """Says which records and fields would change, on the feed's recent documents."""
    written = body.rule_set if body and body.rule_set is not None else feed.latest_rules()
    feeds.check_belongs(rule_set := params.definition(RuleSet, written), feed)
    return await dry_run(api, feed, await bundles.next_bundle(api.pool, feed, rule_set))


@router.post("/publish")
async def publish(
    api: Api, caller: Editor, feed: NamedFeed, body: bodies.DraftPublication
) -> Published:
    """Makes the draft the next version."""
    async with editing(api, caller) as edit:
        name = feed.provider, feed.feed_type
        return await publishing.publish_draft(edit, *name, body.revision, body.options())


@router.post("/rollback")
async def roll_back(api: Api, caller: Editor, feed: NamedFeed, body: bodies.Rollback) -> Published:
    """Publishes an earlier version's rules again, under a new number."""
    async with editing(api, caller) as edit:
        name = feed.provider, feed.feed_type
        return await publishing.roll_back(edit, *name, body.version, body.options())


@router.get("/versions")
async def list_versions(api: Api, feed: NamedFeed, window: Paged) -> Page[Version]:
    return await bundles.versions(api.pool, feed, window)


@router.get("/versions/{version}")
async def read_version(api: Api, feed: NamedFeed, version: VersionNumber) -> dict[str, Any]:
    """The whole bundle: rule set, global rules and feed type."""
    return (await bundles.published(api.pool, feed, version)).bundle.as_written()


@router.get("/rules.yaml", **AS_YAML)
async def export_rules(
    api: Api, feed: NamedFeed, version: OptionalVersion = None, draft: bool = False
) -> Yaml:
    """It names this feed, wherever the rules were copied from, so an import brings it back here."""
    if draft:
        written = feed.latest_rules()
    else:
        written = (await bundles.published(api.pool, feed, version)).bundle.rule_set.as_written()
    names = {"provider": feed.provider, "feed_type": feed.feed_type}
    rules = parse(RuleSet, written | names).as_written()
    if version is None:
        return Yaml(await accepted_fixes.exported(api.pool, feed, rules))
    return Yaml(dump_yaml(rules))


@router.post("/import")
async def import_rules(
    api: Api, _: Editor, feed: NamedFeed, body: bodies.RulesFile
) -> accepted_fixes.ImportedRules:
    """Keeps the file's comments. Answers with its rules and later Accepts, to save as the draft."""
    return await accepted_fixes.imported(
        api.pool, feed, body.text, discard_accepted=body.discard_accepted
    )


@router.get("/diff", response_class=PlainTextResponse)
async def compare_versions(
    api: Api, feed: NamedFeed, old: OptionalVersion = None, new: OptionalVersion = None
) -> str:
    """A unified diff. `old` is the published version unless given, and `new` the draft."""
    return await bundles.difference(api.pool, feed, feed.version if old is None else old, new)
