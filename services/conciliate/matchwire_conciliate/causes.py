"""Why a golden record changed, as its change records say in `source`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import orjson

from matchwire.feedtypes import Table
from matchwire.golden.sources import VERSION, SliceCounts, Tree, read_document_id
from matchwire.postgres.database import Connection
from matchwire_conciliate import sql
from matchwire_conciliate.backlog import SQL, ChangeCause, Trigger, WorkBatch

# Where several coincide, the first names the transaction, so that no live change is hidden.
_PRECEDENCE: tuple[ChangeCause, ...] = ("document", "override", "rerun", "link", "rules", "timer")


class ComposedRoot(NamedTuple):
    """How a provider's root stood when it was last composed."""

    golden_id: str | None
    """None if it has not been, or was deleted then."""
    version: str | None
    """None also if a release that kept no version composed it."""
    counts: SliceCounts | None = None
    """None unless the next change may be composed in slices."""

    def after(
        self, golden_id: str, tree: Tree | None, counts: SliceCounts | None
    ) -> "ComposedRoot":
        """A tree of some slices may lack the root's latest row."""
        if tree is None:
            return ComposedRoot(None, None)
        return ComposedRoot(golden_id, max(latest_version(tree), self.version or ""), counts)


async def note_composed(
    connection: Connection,
    feed_type: str,
    before: Mapping[str, ComposedRoot],
    now: Mapping[str, ComposedRoot],
) -> None:
    rows = (
        (member, each.golden_id, each.version, each.counts and orjson.dumps(each.counts).decode())
        for member, each in now.items()
        if each != before[member]
    )
    await sql.for_rows(connection, SQL["note_composed"], rows, feed_type)


def latest_version(tree: Tree) -> str:
    version: str = max(row[VERSION] for rows in tree.values() for row in rows)
    return version


def _strongest(triggers: Iterable[Trigger]) -> Trigger:
    """Of those with one cause, the latest. With none, a timer is the cause."""
    return max(
        triggers,
        key=lambda each: (-_PRECEDENCE.index(each.cause), each.version),
        default=Trigger("timer"),
    )


async def member_triggers(
    connection: Connection,
    root: Table,
    batch: WorkBatch,
    trees: Mapping[str, Tree],
    composed: Mapping[str, ComposedRoot],
) -> dict[str, list[Trigger]]:
    """What has happened to each member since it was last composed."""
    triggers = {member: list(each) for member, each in batch.triggers.items()}
    for member in trees.keys() & composed.keys():
        taken = triggers.setdefault(member, [])
        taken += await _unqueued(connection, root, member, trees[member], composed[member], taken)
    return triggers


def record_triggers(
    groups: Mapping[str, Collection[str]],
    triggers: Mapping[str, list[Trigger]],
    composed: Mapping[str, ComposedRoot],
) -> dict[str, Trigger]:
    """By golden id. `groups` has each record's members now, and `composed` all that it had too."""
    existing = {member for members in groups.values() for member in members}
    former: dict[str | None, set[str]] = defaultdict(set)
    for member, last in composed.items():
        former[last.golden_id].add(member)
    found = {}
    for golden_id, members in groups.items():
        now, before, own = set(members), former[golden_id], []
        for member in sorted(now | before):
            is_first = not before and not composed[member].golden_id
            is_last = not now and member not in existing
            if member in now ^ before and not (is_first or is_last):
                own.append(_strongest(triggers.get(member, ()))._replace(cause="link"))
            else:
                own += triggers.get(member, ())
        found[golden_id] = _strongest(own)
    return found


def with_user(trigger: Trigger, user: str) -> Trigger:
    """For a record whose overrides have changed, perhaps before that was taken from the queue."""
    return _strongest([trigger, Trigger("override")])._replace(user=user)


async def _unqueued(
    connection: Connection,
    root: Table,
    member: str,
    tree: Tree,
    last: ComposedRoot,
    taken: list[Trigger],
) -> list[Trigger]:
    """The sink commits a change before it is queued, so a tree can be newer than its batch."""
    version, is_unknown = latest_version(tree), last.golden_id and not last.version
    if is_unknown or version <= max([last.version or "", *(each.version for each in taken)]):
        return []
    table = next(t for t in root.walk() if any(row[VERSION] == version for row in tree[t.name]))
    document_id = await read_document_id(connection, root, table, member, version)
    cause = await connection.fetchval(SQL["queued_cause"], root.name, member, document_id)
    return [Trigger(cause or "document", document_id, version)]
