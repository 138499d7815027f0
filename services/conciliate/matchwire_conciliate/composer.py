"""From providers' roots to golden ones: the steps that every feed type shares."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import NamedTuple

from matchwire.feedtypes import FeedType, root_table
from matchwire.golden.members import kind_of
from matchwire.golden.overrides import Override
from matchwire.golden.priority_model import PriorityRules
from matchwire.golden.sources import Tree, read_trees
from matchwire.postgres.database import Connection
from matchwire_conciliate import backlog, causes, history, sql
from matchwire_conciliate.backlog import SQL, NeedsResolutionError, WorkBatch
from matchwire_conciliate.causes import ComposedRoot
from matchwire_conciliate.golden_tables import GoldenTables
from matchwire_conciliate.overrides import batch as override_batch
from matchwire_conciliate.overrides.correction import OverridePolicy
from matchwire_conciliate.resolution.field_matching import FieldMatching
from matchwire_conciliate.resolution.member_store import MemberStore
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


class Composer:
    """Serves a user's feed type. Those of `sports` override `resolve_ids` and `compose`."""

    untiered_groups: Collection[str] = ()
    is_shared_by_replicas = False
    """It has `unchanged_ids`."""
    derived_columns: Mapping[str, str] = MappingProxyType({})
    """The SQL types of the golden root's columns that no provider supplies."""

    def __init__(self, feed_type: FeedType, version: int, rules: PriorityRules, star: Star) -> None:
        self.feed_type, self.rules, self.root = feed_type, rules, root_table(feed_type)
        self.survivorship = Survivorship(feed_type, self.root, rules, self.untiered_groups)
        self.tables = GoldenTables(self.root, version, self.derived_columns)
        self._star = star

    async def conciliate(self, connection: Connection, batch: WorkBatch) -> None:
        """Brings the batch's golden records, outbox and warehouse rows up to date.

        Idempotent. Call it under the golden lock, and roll back if it raises.
        """
        name = self.root.name
        # 1. Give the changed roots their golden ids.
        trees = await read_trees(connection, self.root, sorted(batch.members))
        if not batch.members:
            ids = {}
        elif batch.claimed is None:
            ids = await self.resolve_ids(connection, batch, trees)
        else:
            ids = await self.unchanged_ids(connection, batch, trees)
        placed = ([*batch.members, *ids], list(ids), list(ids.values()))
        former = await connection.fetch(SQL["place_roots"], name, *placed)
        golden_ids = sorted({*ids.values(), *batch.timers, *(each for (each,) in former)})
        # 2. Read the other members of each golden record that they join or leave.
        members: dict[str, list[str]] = defaultdict(list)
        composed: dict[str, ComposedRoot] = {}
        for member, golden_id, *last in await connection.fetch(SQL["roots"], name, golden_ids):
            members[golden_id].append(member)
            composed[member] = ComposedRoot(*last)
        others = {member for names in members.values() for member in names} - batch.members
        trees |= await read_trees(connection, self.root, others)
        groups = {each: {m: trees[m] for m in members[each] if m in trees} for each in golden_ids}
        contested = {
            m: tree for each in groups.values() if len(each) > 1 for m, tree in each.items()
        }
        for table in filter(self.survivorship.needs_change_times, self.root.walk()):
            await history.add_change_times(connection, self.root, table, contested)
        # 3. Compose, apply overrides, and write what differs: golden records, then the warehouse.
        stored = await self.tables.read(connection, golden_ids)
        by_member = await causes.member_triggers(connection, self.root, batch, trees, composed)
        updated = {m for m, each in by_member.items() if any(t.cause == "document" for t in each)}
        given = ComposeInput(groups, stored, updated, batch.members - trees.keys())
        wanted = await self.compose(connection, given)
        triggers = causes.record_triggers(groups, by_member, composed)
        if overrides := await override_batch.read(connection, name, wanted.keys()):
            policy = await self.override_policy(connection, overrides)
            users = await override_batch.apply(
                connection, overrides, self.survivorship, policy, wanted, members
            )
            triggers |= {each: causes.with_user(triggers[each], users[each]) for each in users}
        # Versions must rise in commit order, and matches share the warehouse's dimensions.
        await connection.execute(SQL["lock_writing"])
        changes = await self.tables.write(connection, stored, wanted, triggers)
        if concerned := {
            each: tree
            for each, tree in wanted.items()
            if batch.claimed is None or self._star.is_changed_by(changes[each])
        }:
            await self._star.update(connection, self.survivorship, concerned, members)
        # 4. Note what has been composed, from which the next change's cause is told.
        now = {
            member: ComposedRoot(golden_id, causes.latest_version(trees[member]))
            if member in trees
            else ComposedRoot(None, None)
            for golden_id in wanted
            for member in members[golden_id]
        }
        changed = ((member, *each) for member, each in now.items() if each != composed[member])
        await sql.for_rows(connection, SQL["note_composed"], changed, name)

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

    async def unchanged_ids(
        self, connection: Connection, batch: WorkBatch, trees: dict[str, Tree]
    ) -> dict[str, str]:
        """As `resolve_ids`, where that would change nothing. Else raises NeedsResolutionError."""
        raise NeedsResolutionError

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
