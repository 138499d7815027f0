"""From providers' roots to golden ones: the steps that every feed type shares."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from matchwire.feedtypes import FeedType, root_table
from matchwire.golden.members import kind_of
from matchwire.golden.priority_model import PriorityRules
from matchwire.golden.sources import Tree, read_trees
from matchwire.postgres.database import Connection
from matchwire_conciliate import backlog, past
from matchwire_conciliate.backlog import SQL, Batch
from matchwire_conciliate.identity.by_fields import FieldMatching
from matchwire_conciliate.identity.registry import Registry
from matchwire_conciliate.merging import Merger
from matchwire_conciliate.records import GoldenRecords
from matchwire_conciliate.warehouse.star import Star

Groups = Mapping[str, dict[str, Tree]]
"""For each golden id, its members' trees."""


class Composer:
    """As it stands it serves a user's feed type. Football overrides `identify` and `compose`."""

    steady_parts: Collection[str] = ()

    def __init__(self, feed_type: FeedType, version: int, rules: PriorityRules, star: Star) -> None:
        self.feed_type, self.rules, self.root = feed_type, rules, root_table(feed_type)
        self.merger = Merger(feed_type, self.root, rules, self.steady_parts)
        self.records = GoldenRecords(self.root, version)
        self._star = star

    async def conciliate(self, connection: Connection, batch: Batch) -> None:
        """Safe to repeat: the result depends on what is stored, not on what has changed."""
        name = self.root.name
        # 1. Give the changed roots their golden ids.
        trees = await read_trees(connection, self.root, sorted(batch.members))
        ids = await self.identify(connection, batch, trees) if batch.members else {}
        placed = (list(batch.members), list(ids), list(ids.values()))
        former = await connection.fetch(SQL["place_roots"], name, *placed)
        golden_ids = sorted({*ids.values(), *batch.alarms, *(each for (each,) in former)})
        # 2. Read the other members of each golden record that they join or leave.
        members: dict[str, list[str]] = defaultdict(list)
        for member, golden_id in await connection.fetch(SQL["roots"], name, golden_ids):
            members[golden_id].append(member)
        others = {member for names in members.values() for member in names} - batch.members
        trees |= await read_trees(connection, self.root, others)
        groups = {each: {m: trees[m] for m in members[each] if m in trees} for each in golden_ids}
        contested = {
            m: tree for each in groups.values() if len(each) > 1 for m, tree in each.items()
        }
        for table in filter(self.merger.goes_by_time, self.root.walk()):
            await past.stamp(connection, self.root, table, contested)
        # 3. Write what differs: golden records with their outbox, then dimensions, then facts.
        stored = await self.records.read(connection, golden_ids)
        wanted = await self.compose(connection, batch, groups, stored)
        await self.records.write(connection, stored, wanted)
        await self._star.update(connection, self.merger, wanted, members)

    async def identify(
        self, connection: Connection, batch: Batch, trees: dict[str, Tree]
    ) -> dict[str, str]:
        """The golden id of each tree. The batch's other members have been deleted."""
        rows = {member: tree[self.root.name][0] for member, tree in trees.items()}
        found, moved = await FieldMatching(self.feed_type).identify(connection, batch.members, rows)
        await backlog.follow_up(connection, [self.root.name], moved - batch.members)
        return {name: member.golden_id for name, member in found.items() if member.golden_id}

    async def compose(
        self, connection: Connection, batch: Batch, groups: Groups, stored: Mapping[str, Tree]
    ) -> dict[str, Tree]:
        """The golden trees; an empty one where no member is left. It may put some off."""
        return {
            each: self.merger.tree(trees, {}) if trees else {} for each, trees in groups.items()
        }

    async def see_rulings(self, connection: Connection, kind: str, names: set[str]) -> None:
        registry = Registry(connection, kind_of(self.root.name))
        registry.unsettled |= names
        moved = (await registry.regroup()).new_id
        await backlog.follow_up(connection, [self.root.name], names | moved)
