"""Accept, Ignore, and emptying a field."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress

from pydantic import BaseModel

from matchwire.definitions import DefinitionError, parse
from matchwire.review import holds
from matchwire.review import items as review_items
from matchwire.rules import Bundle, RuleSet
from matchwire.rules.fixes import Fix
from matchwire_api.common.editing import Edit
from matchwire_api.common.errors import Conflict, Invalid, RequestError
from matchwire_api.feeds import feeds, jobs
from matchwire_api.feeds.feeds import Feed
from matchwire_api.review import emptying, queue, shown
from matchwire_api.review.fixes import check_rename, fixed
from matchwire_api.review.queue import ReviewItem
from matchwire_api.rules import bundles, publishing


class RefusedDecision(BaseModel):
    id: int
    status: int
    detail: str


class Decisions(BaseModel):
    decided: list[ReviewItem] = []
    refused: list[RefusedDecision] = []

    def refuse(self, item_id: int, error: RequestError | DefinitionError) -> None:
        error = error if isinstance(error, RequestError) else Invalid(str(error))
        if all(refusal.id != item_id for refusal in self.refused):
            self.refused.append(
                RefusedDecision(id=item_id, status=error.status, detail=error.detail)
            )


class _RulesAndDraft:
    """A feed's published rules and its draft, which change together.

    Otherwise publishing the draft would undo the decision.
    """

    def __init__(self, edit: Edit, feed: Feed, bundle: Bundle) -> None:
        self._edit, self.feed, self._before = edit, feed, bundle.rule_set
        self.bundle = bundle
        self.draft = self._draft_before = parse(RuleSet, feed.draft) if feed.draft else None

    async def fix(self, item: ReviewItem, fix: Fix) -> None:
        is_drift = item.cause == "drift"
        sample = await queue.sample_of(self._edit.connection, item.id) if is_drift else None
        if sample and fix.kind == "rename" and item.fix and fix.value != item.fix.value:
            await asyncio.to_thread(check_rename, self.bundle, fix, sample)
        is_newer = self.feed.version > item.rules_version
        self.bundle = await asyncio.to_thread(fixed, self.bundle, fix, sample if is_newer else None)
        if self.draft:
            drafted = self.bundle.model_copy(update={"rule_set": self.draft})
            # If it is published without the fix, the item opens again and nothing is lost.
            with suppress(DefinitionError):
                self.draft = (await asyncio.to_thread(fixed, drafted, fix, sample)).rule_set

    def watch_again(self, path: str | None) -> None:
        def without(rule_set: RuleSet) -> RuleSet:
            if path not in rule_set.unwatched:
                return rule_set
            written = rule_set.as_written()
            rest = [other for other in written.pop("unwatched") if other != path]
            return parse(RuleSet, written | ({"unwatched": rest} if rest else {}))

        self.bundle = self.bundle.model_copy(update={"rule_set": without(self.bundle.rule_set)})
        self.draft = self.draft and without(self.draft)

    async def publish(self, note: str) -> int:
        """The version in force afterwards."""
        edit, feed = self._edit, self.feed
        if self.draft != self._draft_before:
            await feeds.put_draft(edit.connection, feed, self.draft, feed.draft_author)
        if self.bundle.rule_set == self._before:
            return feed.version
        options = publishing.PublishOptions(note)
        return (await publishing.publish(edit, feed, self.bundle.rule_set, options)).version

    async def publish_and_replay(self, what: str, items: Sequence[ReviewItem]) -> None:
        ids = [item.id for item in items]
        version = await self.publish(f"{what} of review item {', '.join(map(str, ids))}")
        job_id = await jobs.create(self._edit, "replay", self.feed, version)
        await holds.replay(self._edit.connection, ids, job_id)


async def _rules_of(edit: Edit, item: ReviewItem) -> _RulesAndDraft:
    feed = await feeds.get(edit.connection, item.provider, item.feed_type, lock=True)
    if not feed.version:
        raise Conflict(f"publish rules for {feed.name} first, then Accept this")
    return _RulesAndDraft(edit, feed, (await bundles.published(edit.connection, feed)).bundle)


@asynccontextmanager
async def _or_refused(
    edit: Edit, items: Sequence[ReviewItem], result: Decisions
) -> AsyncIterator[None]:
    """A refusal undoes what was done for these items, and leaves the others decided."""
    try:
        async with edit.connection.transaction():
            yield
    except (RequestError, DefinitionError) as error:
        for item in items:
            result.refuse(item.id, error)


def _by_feed(items: Sequence[ReviewItem]) -> list[list[ReviewItem]]:
    groups = defaultdict(list)
    for item in items:
        groups[item.provider, item.feed_type].append(item)
    return list(groups.values())


async def accept(
    edit: Edit, ids: Sequence[int], values: Mapping[int, str], proposals: Mapping[int, str]
) -> Decisions:
    """Publishes one version and starts one replay for each feed.

    `values` replace proposed ones. `proposals` are those that the caller saw.
    """
    result, items = Decisions(), []
    for item in await _open_items(edit, ids, result):
        async with _or_refused(edit, [item], result):
            seen, has_value = proposals.get(item.id), item.id in values
            await shown.check(edit.connection, edit.caller, item, seen, has_value=has_value)
            items.append(item)
    for item in (item for item in items if not item.problem):
        await _decide(edit, item, "accepted", values.get(item.id))
    for group in _by_feed([item for item in items if item.problem]):
        async with _or_refused(edit, group, result):
            rules, accepted = await _rules_of(edit, group[0]), []
            for item in group:
                async with _or_refused(edit, [item], result):
                    await _accept_one(edit, rules, item, values.get(item.id))
                    accepted.append(item)
            if accepted:
                await rules.publish_and_replay("Accept", accepted)
    return await _with_decided(edit, ids, result)


async def _accept_one(
    edit: Edit, rules: _RulesAndDraft, item: ReviewItem, value: str | None
) -> None:
    before, decision = rules.bundle.rule_set, None
    if fix := _fix_for(item, rules.feed, value):
        await rules.fix(item, fix)
        if rules.bundle.rule_set != before:
            decision = ": ".join(filter(None, (fix.description, fix.value)))
    await _decide(edit, item, "accepted", decision)


def _fix_for(item: ReviewItem, feed: Feed, value: str | None) -> Fix | None:
    """None where a replay is all that it takes."""
    assert item.problem
    if value is not None:
        if not (item.fix and item.fix.needs_value):
            raise Invalid("this item takes no value")
        return item.fix.model_copy(update={"value": value})
    has_newer_rules = feed.version > item.rules_version
    if item.fix and (item.fix.value or not item.fix.needs_value or not has_newer_rules):
        return item.fix
    if not item.can_accept:
        raise Conflict(
            "nothing can fix this by itself: change the rules and Accept it, or Ignore it"
        )
    return None


async def ignore(edit: Edit, ids: Sequence[int], *, always: bool) -> Decisions:
    """Drops what is held. It changes no rule and no stored value."""
    result = Decisions()
    for item in await _open_items(edit, ids, result):
        await _decide(edit, item, "ignored", "from now on" if always else "once", standing=always)
        await holds.drop(edit.connection, item.id)
    return await _with_decided(edit, ids, result)


async def empty(edit: Edit, item_id: int, confirmed_values: int) -> ReviewItem:
    """Gives a drifted path up. Raises Conflict if more values would go than were confirmed."""
    await review_items.lock(edit.connection)
    item = await queue.get(edit.connection, item_id)
    loss = await emptying.count(edit.connection, item)
    if loss.values > confirmed_values:
        raise Conflict(f"this would empty {loss.values:,} values, not {confirmed_values:,}")
    assert item.problem
    path, rules = item.problem.source_path or "", await _rules_of(edit, item)
    fix = Fix(
        kind="gone", description=f"{path} is gone; values to empty: {loss.values:,}", source=path
    )
    await rules.fix(item, fix)
    await _decide(edit, item, "accepted", fix.description)
    await rules.publish_and_replay("Emptying", [item])
    return await queue.get(edit.connection, item_id)


async def stop_ignoring(edit: Edit, item_id: int) -> ReviewItem:
    """The cause opens a new item when it is next met."""
    await review_items.lock(edit.connection)
    item = await queue.get(edit.connection, item_id)
    if not await review_items.end_standing(edit.connection, item_id):
        raise Conflict(f"the review item {item_id} is not ignored from now on")
    # Release 0.1.0 ignored a rename by giving its path up, with a replay.
    if item.problem and item.job_id:
        rules = await _rules_of(edit, item)
        rules.watch_again(item.problem.source_path)
        await rules.publish(f"end of the Ignore of review item {item_id}")
    await edit.record("stop ignoring", f"review item {item_id}")
    return await queue.get(edit.connection, item_id)


async def _open_items(edit: Edit, ids: Sequence[int], result: Decisions) -> list[ReviewItem]:
    await review_items.lock(edit.connection)
    found = {item.id: item for item in await queue.several(edit.connection, ids)}
    for item_id in dict.fromkeys(ids):
        if not (item := found.get(item_id)):
            result.refuse(item_id, queue.unknown(item_id))
        elif item.status != "open":
            by = f"{item.status} by {item.decided_by}"
            result.refuse(item_id, Conflict(f"the review item {item_id} was {by}"))
    return [item for item in found.values() if item.status == "open"]


async def _decide(
    edit: Edit,
    item: ReviewItem,
    status: review_items.ItemStatus,
    decision: str | None,
    *,
    standing: bool = False,
) -> None:
    await review_items.decide(
        edit.connection, item.id, status, edit.caller.name, decision, standing=standing
    )
    action = "accept" if status == "accepted" else "ignore"
    await edit.record(action, f"review item {item.id}", decision or "")


async def _with_decided(edit: Edit, ids: Sequence[int], result: Decisions) -> Decisions:
    refused = {refusal.id for refusal in result.refused}
    result.decided = await queue.several(edit.connection, [i for i in ids if i not in refused])
    return result
