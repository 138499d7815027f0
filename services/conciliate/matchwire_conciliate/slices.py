"""Finds the parts of live matches that have changed, so that only those are read and composed.

A slice is the rows of a collection that have one `name`, such as every player's shots, or a whole
collection that has no such key field. Its golden rows depend on no other slice's rows.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from matchwire.feedtypes import FeedType, Table
from matchwire.golden.sources import (
    SLICED_BY,
    SliceCounts,
    Slices,
    SliceStates,
    Tree,
    read_slices,
    read_trees,
)
from matchwire.postgres.database import Connection
from matchwire_conciliate.causes import ComposedRoot, latest_version

# These depend on the score.
_ALWAYS_COMPOSED = ("events", "periods")


class ChangedParts(NamedTuple):
    trees: dict[str, Tree]
    """By member. Of a match in `slices`, they lack the other slices, but have the line-ups."""
    slices: dict[str, Slices]
    """By golden id. A match that is not here is composed whole."""
    counts: dict[str, SliceCounts]
    """By member, to be noted once it is composed."""

    def differs(self, member: str, last: ComposedRoot) -> bool:
        """Whether its provider has changed it since it was last composed."""
        if member not in self.trees:
            return last.golden_id is not None
        is_newer = latest_version(self.trees[member]) > (last.version or "")
        return is_newer or last.counts not in (None, self.counts.get(member))


class SliceFinder:
    def __init__(self, feed_type: FeedType, root: Table) -> None:
        assert feed_type.roles
        self._root, lists = root, feed_type.conciliation.whole_lists
        leaves = {name: table for name, table in root.children.items() if not table.children}
        self._optional = [t.name for name, t in leaves.items() if name not in _ALWAYS_COMPOSED]
        self.by_name = {
            table.name
            for name, table in leaves.items()
            if SLICED_BY in table.definition.key and table.columns[SLICED_BY].type == "text"
            if lists.get(name) is None or SLICED_BY in (lists[name] or ())
        }
        """The tables that have a slice for each name."""
        people = (root.children[n].name for n in feed_type.roles.people if n in root.children)
        self._naming_people = set(people) - self.by_name
        """A change here may take a person out of the match, which only the whole match shows."""

    async def read(
        self,
        connection: Connection,
        members: Mapping[str, Collection[str]],
        composed: Mapping[str, ComposedRoot],
    ) -> ChangedParts:
        """`members` is by golden id."""
        names = [member for each in members.values() for member in each]
        now = await read_slices(connection, self._root, self.by_name, names)
        counts = {
            member: {t: {n: count for n, (count, _) in each.items()} for t, each in own.items()}
            for member, own in now.items()
        }
        slices: dict[str, Slices] = {}
        for golden_id, own in members.items():
            changed = [self._changed(now[member], composed[member]) for member in own]
            if None not in changed:
                slices[golden_id] = {
                    table: sorted({name for each in changed if each for name in each[table]})
                    for table in self._optional
                }
        wanted = {
            member: {t: names for t, names in each.items() if t not in self._naming_people}
            for golden_id, each in slices.items()
            for member in members[golden_id]
        }
        trees = await read_trees(connection, self._root, names, wanted, self.by_name)
        # The sink may have committed a further document between the two statements.
        for golden_id, own in members.items():
            if any(_is_newer(trees.get(member), now[member]) for member in own):
                counts = {member: each for member, each in counts.items() if member not in own}
                if slices.pop(golden_id, None) is not None:
                    # A member that has been deleted since must not stay with its partial tree.
                    trees = {member: each for member, each in trees.items() if member not in own}
                    trees |= await read_trees(connection, self._root, own)
        return ChangedParts(trees, slices, counts)

    def _changed(self, now: SliceStates, last: ComposedRoot) -> dict[str, list[str]] | None:
        """By table. None if the match must be composed whole."""
        if last.golden_id is None and not now[self._root.name]:  # Deleted long ago.
            return {table: [] for table in self._optional}
        if last.counts is None or last.version is None:
            return None
        for table, before in last.counts.items():
            if any(now[table].get(name, (0, ""))[0] < count for name, count in before.items()):
                return None
        changed = {
            table: [name for name, (_, at) in now[table].items() if at > last.version]
            for table in (*self._optional, *self._naming_people)
        }
        return None if any(changed[table] for table in self._naming_people) else changed


def _is_newer(tree: Tree | None, slices: SliceStates) -> bool:
    versions = (version for each in slices.values() for _, version in each.values())
    return tree is not None and latest_version(tree) > max(versions, default="")
