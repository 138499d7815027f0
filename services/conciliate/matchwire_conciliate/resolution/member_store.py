"""The members of one kind, their links and their golden ids, in the caller's transaction."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

import orjson

from matchwire.golden import rulings
from matchwire.golden.members import entity_of, feed_type_of
from matchwire.postgres.database import Connection
from matchwire_conciliate import questions, sql
from matchwire_conciliate.questions import ConciliationQuestion
from matchwire_conciliate.resolution.clustering import (
    ONE_ID_PER_SOURCE,
    ClusterPolicy,
    Member,
    MemberLink,
    MemberPair,
    cluster,
    doubtful_links,
    inherit_ids,
)

SQL = sql.named("resolution")


@dataclass
class ClusterChanges:
    """The members whose golden id or alias group has changed."""

    new_id: set[str] = field(default_factory=set)
    new_alias_group: set[str] = field(default_factory=set)


class MemberStore:
    """Writes mark members as dirty. Golden ids are up to date only after `recluster`."""

    def __init__(
        self,
        connection: Connection,
        kind: str,
        policy: ClusterPolicy = ONE_ID_PER_SOURCE,
        noun: str | None = None,
    ) -> None:
        """`noun` is what review calls a member."""
        self.connection, self.kind, self._policy = connection, kind, policy
        self._noun = noun or entity_of(kind) or kind
        self.dirty: set[str] = set()
        self.successors: set[str] = set()
        """Stored members that have taken over the golden id of an old key."""

    async def _members(self, query: str, wanted: Iterable[str]) -> dict[str, Member]:
        listed = list(wanted)
        rows = await self.connection.fetch(SQL[query], self.kind, listed) if listed else ()
        return {row[0]: Member(*row) for row in rows}

    async def get(self, names: Iterable[str]) -> dict[str, Member]:
        return await self._members("members", names)

    async def with_cluster_members(self, names: Iterable[str]) -> dict[str, Member]:
        """Also all that share a golden id or an alias group with one of them."""
        return await self._members("cluster_members", names)

    async def with_keys(self, keys: Iterable[str]) -> dict[str, Member]:
        return await self._members("with_keys", set(keys))

    async def with_labels(self, labels: Iterable[str]) -> dict[str, Member]:
        """Also former members, which have no seniority."""
        return await self._members("with_labels", set(labels))

    async def put(
        self,
        members: Collection[Member],
        keys: Callable[[Member], Iterable[str]] = lambda _: (),
    ) -> set[str]:
        """Returns those that are new or changed. `keys` gives a member's entries in the index."""
        stored = await self.get(member.name for member in members)
        changed = [
            member
            for member in members
            if not (old := stored.get(member.name)) or not old.says_the_same(member)
        ]
        rows = ((m.name, m.source, m.label, orjson.dumps(m.profile).decode()) for m in changed)
        await sql.for_rows(self.connection, SQL["put"], rows, self.kind)
        indexed = {m.name: set(keys(m)) for m in changed}
        stale = [n for n in indexed if n in stored and indexed[n] != set(keys(stored[n]))]
        await sql.for_rows(self.connection, SQL["unindex"], zip(stale), self.kind)
        fresh = [*stale, *(name for name in indexed if name not in stored)]
        entries = ((key, name) for name in fresh for key in indexed[name])
        await sql.for_rows(self.connection, SQL["index"], entries, self.kind)
        self.dirty.update(indexed)
        return set(indexed)

    async def remove(self, names: Collection[str]) -> None:
        if related := await self.with_cluster_members(names):
            self.dirty.update(related)
            await self.replace_links(names, [])
            await self.connection.execute(SQL["unindex"], self.kind, list(names))
            await self.connection.execute(SQL["remove"], self.kind, list(names))

    async def replace_links(
        self, owners: Collection[str], links: Iterable[MemberLink], *, by_scope: bool = False
    ) -> None:
        """`links` are all that touch the members named, or all in the scopes named."""
        if not owners:
            return
        query = SQL["links_in_scope" if by_scope else "links"]
        stored = await self._links(query, owners)
        wanted = set(links)
        gone, new = stored.keys() - wanted, wanted - stored.keys()
        await sql.for_rows(self.connection, SQL["unlink"], ((stored[each],) for each in gone))
        rows = (
            (a, b, is_sure, ",".join(f"{part:d}" for part in weight), reason, scope)
            for a, b, is_sure, weight, reason, scope in new
        )
        await sql.for_rows(self.connection, SQL["link"], rows, self.kind)
        self.dirty.update(name for each in gone | new for name in (each.a, each.b))

    async def _links(self, query: str, owners: Collection[str]) -> dict[MemberLink, object]:
        rows = await self.connection.fetch(query, self.kind, list(owners))
        return {
            MemberLink(a, b, sure, tuple(w), why, scope): at
            for a, b, sure, w, why, scope, at in rows
        }

    async def rulings_on(self, names: Collection[str]) -> dict[MemberPair, bool]:
        rows = await self.connection.fetch(SQL["rulings"], self.kind, list(names))
        return {(a, b): is_same for a, b, is_same in rows}

    async def recluster(self) -> ClusterChanges:
        """Assigns golden ids to all that is connected to a dirty member, and updates review."""
        seeds, self.dirty = self.dirty, set()
        if not seeds:
            return ClusterChanges()
        members, links, ruled = await self._connected(seeds)
        result = await self._assign_ids(members, links, ruled)
        # A weak link can lead to a group that needs no reclustering.
        beyond = await self.with_cluster_members(
            {n for each in links for n in each[:2]} - members.keys()
        )
        ruled |= {(b, a): is_same for (a, b), is_same in ruled.items()}
        everyone = beyond | members
        asked = [self._question(each, everyone) for each in doubtful_links(everyone, links, ruled)]
        await questions.keep(self.connection, questions.LINK, self.kind, {*seeds, *members}, asked)
        return result

    async def _connected(
        self, seeds: set[str]
    ) -> tuple[dict[str, Member], set[MemberLink], dict[MemberPair, bool]]:
        members: dict[str, Member] = {}
        links: set[MemberLink] = set()
        ruled: dict[MemberPair, bool] = {}
        frontier = seeds
        while found := {
            n: m for n, m in (await self.with_cluster_members(frontier)).items() if n not in members
        }:
            members |= found
            links.update(await self._links(SQL["links"], found))
            ruled |= await self.rulings_on(found)
            reached = {name for each in links if each.is_sure for name in (each.a, each.b)}
            reached.update(b for (_, b), is_same in ruled.items() if is_same)
            # Members of one golden id can be in different alias groups.
            frontier = (reached - members.keys()) | (found.keys() - frontier)
        return members, links, ruled

    async def _assign_ids(
        self, members: dict[str, Member], links: set[MemberLink], ruled: dict[MemberPair, bool]
    ) -> ClusterChanges:
        groups = cluster(members, links, ruled, self._policy)
        ids, retired = inherit_ids(members, groups.golden)
        unnamed = [names for names in groups.golden if names not in ids]
        ids.update(zip(unnamed, await rulings.new_ids(self.connection, len(unnamed)), strict=True))
        id_of = {name: ids[names] for names in groups.golden for name in names}
        alias_group_of: dict[str, int] = {}
        for names in groups.alias_group:
            alias_group_of.update(
                dict.fromkeys(names, min(members[name].seniority for name in names))
            )
        successors: dict[int | None, set[int]] = defaultdict(set)
        for name, member in members.items():
            successors[member.alias_group].add(alias_group_of[name])
        result, changed = ClusterChanges(), []
        for name, member in members.items():
            if member.golden_id != id_of[name]:
                result.new_id.add(name)
            if successors[member.alias_group] != {member.alias_group}:
                result.new_alias_group.add(name)
            if (member.golden_id, member.alias_group) != (id_of[name], alias_group_of[name]):
                member.golden_id, member.alias_group = id_of[name], alias_group_of[name]
                changed.append((name, member.golden_id, member.alias_group))
        await sql.for_rows(self.connection, SQL["assign"], changed, self.kind)
        if retired:
            await rulings.retire(self.connection, self.kind, retired)
        return result

    def _question(self, doubt: MemberLink, members: dict[str, Member]) -> ConciliationQuestion:
        a, b = members[doubt.a], members[doubt.b]
        obstacle = ", but a provider would then have two ids for it" if doubt.is_sure else ""
        message = (
            f"Are {a} and {b} one {self._noun}? {doubt.reason}{obstacle}. "
            "Accept merges them; Ignore keeps them apart for good."
        )
        sides = [
            {
                "provider": each.provider,
                "provider_id": each.name.partition("/")[2],
                "name": each.label,
                "golden_id": each.golden_id,
            }
            for each in (a, b)
        ]
        evidence = {"kind": self.kind, "reason": doubt.reason, "candidates": sides}
        return ConciliationQuestion(feed_type_of(self.kind), a.name, b.name, message, evidence)
