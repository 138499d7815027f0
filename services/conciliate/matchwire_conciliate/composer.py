"""From providers' roots to golden ones: the steps that every feed type shares."""

from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import NamedTuple

from matchwire.feedtypes import FeedType, root_table
from matchwire.golden.members import kind_of
from matchwire.golden.overrides import Override
from matchwire.golden.priority_model import PriorityRules
from matchwire.golden.sources import Slices, Tree, read_trees
from matchwire.postgres.database import Connection
from matchwire_conciliate import backlog, causes, history
from matchwire_conciliate.backlog import SQL, NeedsResolutionError, WorkBatch
from matchwire_conciliate.causes import ComposedRoot
from matchwire_conciliate.golden_tables import GoldenTables
from matchwire_conciliate.overrides import batch as override_batch
from matchwire_conciliate.overrides.correction import OverridePolicy
from matchwire_conciliate.resolution.field_matching import FieldMatching
from matchwire_conciliate.resolution.member_store import MemberStore
from matchwire_conciliate.slices import ChangedParts, SliceFinder
from matchwire_conciliate.survivorship import Survivorship
from matchwire_conciliate.warehouse.star import Star

TreesByGoldenId = Mapping[str, dict[str, Tree]]
"""For each golden id, its members' trees."""


class ComposeInput(NamedTuple):
    groups: TreesByGoldenId
    stored: Mapping[str, Tree]
    """The golden records as they are."""
    updated: set[str]
    """The members that a new document has changed."""
    deleted: set[str]
    """The batch's members that their providers have deleted."""
    slices: Mapping[str, Slices]
    """Of the golden records that are composed only in part."""


class _BatchMembers(NamedTuple):
    members: dict[str, list[str]]
    """By golden id."""
    composed: dict[str, ComposedRoot]
    parts: ChangedParts


class Composer:
    """Serves a user's feed type. Those of `sports` override `resolve_ids` and `compose`."""

    untiered_groups: Collection[str] = ()
    is_shared_by_replicas = False
    """It has `keeps_identities`."""
    derived_columns: Mapping[str, str] = MappingProxyType({})
    """The SQL types of the golden root's columns that no provider supplies."""

    def __init__(self, feed_type: FeedType, version: int, rules: PriorityRules, star: Star) -> None:
        self.feed_type, self.rules, self.root = feed_type, rules, root_table(feed_type)
        self.survivorship = Survivorship(feed_type, self.root, rules, self.untiered_groups)
        self.tables = GoldenTables(self.root, version, self.derived_columns)
        self._star = star
        self._slices = SliceFinder(feed_type, self.root) if self.is_shared_by_replicas else None

    async def conciliate(self, connection: Connection, batch: WorkBatch) -> None:
        """Brings the batch's golden records and outbox up to date, and the warehouse or its queue.

        Idempotent. Call it under the golden lock, and roll back if it raises.
        """
        name = self.root.name
        # 1. Give the changed roots their golden ids, and read all members of those records.
        read = self._read_resolving if batch.claimed is None else self._read_claimed
        members, composed, (trees, slices, counts) = await read(connection, batch)
        groups = {each: {m: trees[m] for m in own if m in trees} for each, own in members.items()}
        contested = {
            m: tree for each in groups.values() if len(each) > 1 for m, tree in each.items()
        }
        for table in filter(self.survivorship.needs_change_times, self.root.walk()):
            await history.add_change_times(connection, self.root, table, contested)
        # 2. Compose, and apply overrides.
        by_name = self._slices.by_name if self._slices else ()
        stored = await self.tables.read(connection, members, slices, by_name)
        by_member = await causes.member_triggers(connection, self.root, batch, trees, composed)
        updated = {m for m, each in by_member.items() if any(t.cause == "document" for t in each)}
        given = ComposeInput(groups, stored, updated, batch.members - trees.keys(), slices)
        wanted = await self.compose(connection, given)
        triggers = causes.record_triggers(groups, by_member, composed)
        if overrides := await override_batch.read(connection, name, wanted.keys()):
            corrected = {each.golden_id for each in overrides}
            if corrected & slices.keys():
                raise NeedsResolutionError
            counts = {
                m: each for m, each in counts.items() if composed[m].golden_id not in corrected
            }
            policy = await self.override_policy(connection, overrides)
            users = await override_batch.apply(
                connection, overrides, self.survivorship, policy, wanted, members
            )
            triggers |= {each: causes.with_user(triggers[each], users[each]) for each in users}
        # 3. Note what has been composed, from which the next change and its cause are told.
        now = {
            member: composed[member].after(golden_id, trees.get(member), counts.get(member))
            for golden_id in wanted
            for member in members[golden_id]
        }
        await causes.note_composed(connection, name, composed, now)
        # 4. Write what differs. Versions must rise in commit order.
        await connection.execute(SQL["lock_writing"])
        changes = await self.tables.write(connection, stored, wanted, triggers)
        if batch.claimed is None:
            await self._star.update(connection, self.survivorship, wanted, members)
        elif due := [members[i][0] for i in wanted if self._star.is_changed_by(changes[i])]:
            await connection.execute(SQL["add_for_warehouse"], name, due)

    async def update_warehouse(self, connection: Connection, golden_ids: list[str]) -> None:
        """From the stored golden records. Hold the warehouse's lock."""
        members, _ = await self._members_of(connection, golden_ids)
        stored = await self.tables.read(connection, golden_ids)
        trees = {each: tree if tree[self.root.name] else {} for each, tree in stored.items()}
        await self._star.update(connection, self.survivorship, trees, members)

    async def _read_resolving(self, connection: Connection, batch: WorkBatch) -> _BatchMembers:
        """Of each golden record that a changed root joins or leaves."""
        trees = await read_trees(connection, self.root, sorted(batch.members))
        ids = await self.resolve_ids(connection, batch, trees) if batch.members else {}
        placed = ([*batch.members, *ids], list(ids), list(ids.values()))
        former = await connection.fetch(SQL["place_roots"], self.root.name, *placed)
        golden_ids = {*ids.values(), *batch.timers, *(each for (each,) in former)}
        members, composed = await self._members_of(connection, golden_ids)
        trees |= await read_trees(connection, self.root, composed.keys() - batch.members)
        return _BatchMembers(members, composed, ChangedParts(trees, {}, {}))

    async def _read_claimed(self, connection: Connection, batch: WorkBatch) -> _BatchMembers:
        assert self._slices
        if batch.forced:
            raise NeedsResolutionError
        members, composed = await self._members_of(connection, batch.claimed or ())
        parts = await self._slices.read(connection, members, composed)
        # The sink commits a change before it is queued, so others may have changed too.
        changed = batch.members | {m for m, last in composed.items() if parts.differs(m, last)}
        ids = {m: each for each, own in members.items() for m in own if m in changed}
        if changed - parts.trees.keys() or not await self.keeps_identities(connection, ids, parts):
            raise NeedsResolutionError
        return _BatchMembers(members, composed, parts)

    async def _members_of(
        self, connection: Connection, golden_ids: Collection[str]
    ) -> tuple[dict[str, list[str]], dict[str, ComposedRoot]]:
        members: dict[str, list[str]] = {each: [] for each in sorted(golden_ids)}
        composed = {}
        for member, each, *last in await connection.fetch(SQL["roots"], self.root.name, [*members]):
            members[each].append(member)
            composed[member] = ComposedRoot(*last)
        return members, composed

    async def resolve_ids(
        self, connection: Connection, batch: WorkBatch, trees: dict[str, Tree]
    ) -> dict[str, str]:
        """The golden id of each tree, and of any member that must move with them.

        The batch's members that have no tree have been deleted.
        """
        rows = {member: tree[self.root.name][0] for member, tree in trees.items()}
        found, moved = await FieldMatching(self.feed_type).resolve_ids(connection, batch, rows)
        await backlog.follow_up(connection, [self.root.name], moved - batch.members)
        return {name: member.golden_id for name, member in found.items() if member.golden_id}

    async def keeps_identities(
        self, connection: Connection, ids: Mapping[str, str], parts: ChangedParts
    ) -> bool:
        """Whether `resolve_ids` would give these members these golden ids, and change nothing."""
        return False

    async def compose(self, connection: Connection, given: ComposeInput) -> dict[str, Tree]:
        """The golden trees; an empty one where no member is left, and none for those deferred."""
        return {
            each: self.survivorship.tree(trees, {}) if trees else {}
            for each, trees in given.groups.items()
        }

    async def override_policy(
        self, connection: Connection, overrides: list[Override]
    ) -> OverridePolicy:
        return OverridePolicy()

    async def apply_rulings(self, connection: Connection, kind: str, names: set[str]) -> None:
        store = MemberStore(connection, kind_of(self.root.name))
        store.dirty |= names
        moved = (await store.recluster()).new_id
        await backlog.follow_up(connection, [self.root.name], names | moved)
