"""Accept and Ignore."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress

from pydantic import BaseModel

from matchwire.definitions import DefinitionError, parse
from matchwire.rules import Bundle, RuleSet
from matchwire.rules.fixes import Fix, apply_fix, dismiss
from matchwire_api import bundles, feeds, holds, jobs, publishing, review
from matchwire_api.editing import Edit
from matchwire_api.errors import Conflict, Invalid, Refused
from matchwire_api.feeds import Feed
from matchwire_api.review import SQL, ReviewItem


class Refusal(BaseModel):
    id: int
    status: int
    detail: str


class Decisions(BaseModel):
    decided: list[ReviewItem] = []
    refused: list[Refusal] = []

    def refuse(self, item_id: int, error: Refused | DefinitionError) -> None:
        error = error if isinstance(error, Refused) else Invalid(str(error))
        self.refused.append(Refusal(id=item_id, status=error.status, detail=error.detail))


async def accept(edit: Edit, ids: Sequence[int], values: Mapping[int, str]) -> Decisions:
    """Publishes one version and starts one replay for each feed. `values` replace proposed ones."""
    result = Decisions()
    by_feed: dict[tuple[str, str], list[ReviewItem]] = defaultdict(list)
    for item in await _open_items(edit, ids, result):
        if item.problem:
            by_feed[item.provider, item.feed_type].append(item)
        else:
            await _decide(edit, item, "accepted", values.get(item.id))
    for name, items in by_feed.items():
        feed = await feeds.get(edit.connection, *name, lock=True)
        await _accept_for_feed(edit, feed, items, values, result)
    return await _with_decided(edit, ids, result)


async def _accept_for_feed(
    edit: Edit, feed: Feed, items: list[ReviewItem], values: Mapping[int, str], result: Decisions
) -> None:
    if not feed.version:
        for item in items:
            result.refuse(
                item.id, Conflict(f"publish rules for {feed.name} first, then Accept this")
            )
        return
    bundle = (await bundles.published(edit.connection, feed)).bundle
    rule_set, fixes = bundle.rule_set, dict[int, Fix | None]()
    for item in items:
        try:
            if fix := _fix_for(item, feed, values.get(item.id)):
                rule_set = apply_fix(rule_set, fix, bundle)
            fixes[item.id] = fix
        except (Refused, DefinitionError) as error:
            result.refuse(item.id, error)
    if not fixes:
        return
    version = feed.version
    if rule_set != bundle.rule_set:
        note = f"Accept of review item {', '.join(map(str, fixes))}"
        version = (await publishing.publish(edit, feed, rule_set, publishing.Options(note))).version
        await _fix_draft(edit, feed, [fix for fix in fixes.values() if fix], bundle)
    job_id = await jobs.create(edit, "replay", feed, version)
    for item in (item for item in items if item.id in fixes):
        fix = fixes[item.id]
        decision = ": ".join(filter(None, (fix.description, fix.value))) if fix else None
        await _decide(edit, item, "accepted", decision, job_id=job_id)
    await edit.connection.execute(SQL["replay_held"], job_id)


def _fix_for(item: ReviewItem, feed: Feed, value: str | None) -> Fix | None:
    """None where a replay is all that it takes."""
    assert item.problem
    if item.fix and value is not None:
        return item.fix.model_copy(update={"value": value})
    if value is not None:
        raise Invalid("this item takes no value")
    has_newer_rules = feed.version > item.rules_version
    if item.fix and (item.fix.value or not item.fix.needs_value or not has_newer_rules):
        return item.fix
    # These depend on what is stored or on Matchwire itself, so they may pass under the same rules.
    may_pass = item.cause in ("mass_deletion", "failed_check") or item.problem.kind == "failure"
    if item.held_documents and not (has_newer_rules or may_pass):
        raise Conflict(
            "nothing can fix this by itself: change the rules and Accept it, or Ignore it"
        )
    return None


async def _fix_draft(edit: Edit, feed: Feed, fixes: list[Fix], bundle: Bundle) -> None:
    """Or publishing the draft would undo the Accept."""
    if feed.draft:
        draft = parse(RuleSet, feed.draft)
        for fix in fixes:
            with suppress(DefinitionError):
                draft = apply_fix(draft, fix, bundle)
        await feeds.put_draft(edit.connection, feed, draft, feed.draft_author)


async def ignore(edit: Edit, ids: Sequence[int], *, always: bool) -> Decisions:
    result, connection = Decisions(), edit.connection
    for item in await _open_items(edit, ids, result):
        if always and item.problem and item.rules_version:
            feed = await feeds.get(connection, item.provider, item.feed_type, lock=True)
            if changed := dismiss(parse(RuleSet, feed.rule_set), item.problem):
                note = f"Ignore of review item {item.id}"
                await publishing.publish(edit, feed, changed, publishing.Options(note))
        await _decide(edit, item, "ignored", "from now on" if always else "once", standing=always)
        dropped = await connection.fetch(SQL["drop_held"], item.id)
        await holds.release(connection, (document_id for (document_id,) in dropped))
    return await _with_decided(edit, ids, result)


async def stop_ignoring(edit: Edit, item_id: int) -> ReviewItem:
    """The cause opens a new item when it is next met."""
    await edit.connection.execute(holds.SQL["lock"])
    await review.get(edit.connection, item_id)
    if not await edit.connection.fetchval(SQL["end_standing"], item_id):
        raise Conflict(f"the review item {item_id} is not ignored from now on")
    await edit.record("stop ignoring", f"review item {item_id}")
    return await review.get(edit.connection, item_id)


async def _open_items(edit: Edit, ids: Sequence[int], result: Decisions) -> list[ReviewItem]:
    await edit.connection.execute(holds.SQL["lock"])
    items = []
    for item_id in dict.fromkeys(ids):
        try:
            item = await review.get(edit.connection, item_id)
            if item.status != "open":
                raise Conflict(f"the review item {item_id} was {item.status} by {item.decided_by}")
            items.append(item)
        except Refused as error:
            result.refuse(item_id, error)
    return items


async def _decide(
    edit: Edit,
    item: ReviewItem,
    status: review.Status,
    decision: str | None,
    *,
    standing: bool = False,
    job_id: int | None = None,
) -> None:
    await edit.connection.execute(
        SQL["decide"], item.id, status, standing, edit.caller.name, decision, job_id
    )
    action = "accept" if status == "accepted" else "ignore"
    await edit.record(action, f"review item {item.id}", decision or "")


async def _with_decided(edit: Edit, ids: Sequence[int], result: Decisions) -> Decisions:
    refused = {refusal.id for refusal in result.refused}
    decided = (item_id for item_id in dict.fromkeys(ids) if item_id not in refused)
    result.decided = [await review.get(edit.connection, item_id) for item_id in decided]
    return result
