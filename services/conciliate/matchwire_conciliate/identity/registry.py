"""The members of one kind, their links and their golden ids, in the caller's transaction."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

import orjson

from matchwire.golden import rulings
from matchwire.golden.members import feed_type_of
from matchwire.postgres.database import Connection
from matchwire_conciliate import questions, sql
from matchwire_conciliate.identity.grouping import (
    Link,
    MayBeKin,
    Member,
    Pair,
    doubts,
    group,
    inherit_ids,
    never,
)
from matchwire_conciliate.questions import Question

SQL = sql.named("identity")


@dataclass
class Regrouped:
    """Members that others' records depend on."""

    new_id: set[str] = field(default_factory=set)
    new_kin: set[str] = field(default_factory=set)


class Registry:
    """Notes what changes, and `regroup` then draws the consequences."""

    def __init__(self, connection: Connection, kind: str, may_be_kin: MayBeKin = never) -> None:
        self.connection, self.kind, self._may_be_kin = connection, kind, may_be_kin
        self.unsettled: set[str] = set()

    async def _members(self, query: str, wanted: Iterable[str]) -> dict[str, Member]:
        listed = list(wanted)
        rows = await self.connection.fetch(SQL[query], self.kind, listed) if listed else ()
        return {row[0]: Member(*row) for row in rows}

    async def get(self, names: Iterable[str]) -> dict[str, Member]:
        return await self._members("members", names)

    async def with_relatives(self, names: Iterable[str]) -> dict[str, Member]:
        """Also all that share a golden id or kin with one of them."""
        return await self._members("relatives", names)

    async def holding(self, keys: Iterable[str]) -> dict[str, Member]:
        return await self._members("holding", set(keys))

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
            if not (old := stored.get(member.name))
            or (old.voice, old.label, old.profile) != (member.voice, member.label, member.profile)
        ]
        rows = ((m.name, m.voice, m.label, orjson.dumps(m.profile).decode()) for m in changed)
        await sql.for_rows(self.connection, SQL["put"], rows, self.kind)
        indexed = {m.name: set(keys(m)) for m in changed}
        stale = [n for n in indexed if n in stored and indexed[n] != set(keys(stored[n]))]
        await sql.for_rows(self.connection, SQL["unindex"], zip(stale), self.kind)
        fresh = [*stale, *(name for name in indexed if name not in stored)]
        entries = ((key, name) for name in fresh for key in indexed[name])
        await sql.for_rows(self.connection, SQL["index"], entries, self.kind)
        self.unsettled.update(indexed)
        return set(indexed)

    async def remove(self, names: Collection[str]) -> None:
        if relatives := await self.with_relatives(names):
            self.unsettled.update(relatives)
            await self.replace_links(names, [])
            await self.connection.execute(SQL["unindex"], self.kind, list(names))
            await self.connection.execute(SQL["remove"], self.kind, list(names))

    async def replace_links(
        self, owners: Collection[str], links: Iterable[Link], *, by_scope: bool = False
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
        self.unsettled.update(name for each in gone | new for name in (each.a, each.b))

    async def _links(self, query: str, owners: Collection[str]) -> dict[Link, object]:
        rows = await self.connection.fetch(query, self.kind, list(owners))
        return {
            Link(a, b, sure, tuple(w), why, scope): at for a, b, sure, w, why, scope, at in rows
        }

    async def rulings_on(self, names: Collection[str]) -> dict[Pair, bool]:
        rows = await self.connection.fetch(SQL["rulings"], self.kind, list(names))
        return {(a, b): is_same for a, b, is_same in rows}

    async def regroup(self) -> Regrouped:
        """Groups anew all that is connected to a changed member, link or ruling."""
        seeds, self.unsettled = self.unsettled, set()
        if not seeds:
            return Regrouped()
        members, links, ruled = await self._connected(seeds)
        result = await self._settle(members, links, ruled)
        # A weak link can lead to a group that needs no regrouping.
        beyond = await self.with_relatives({n for each in links for n in each[:2]} - members.keys())
        ruled |= {(b, a): is_same for (a, b), is_same in ruled.items()}
        everyone = beyond | members
        asked = [self._question(each, everyone) for each in doubts(everyone, links, ruled)]
        await questions.keep(self.connection, questions.LINK, self.kind, {*seeds, *members}, asked)
        return result

    async def _connected(
        self, seeds: set[str]
    ) -> tuple[dict[str, Member], set[Link], dict[Pair, bool]]:
        members: dict[str, Member] = {}
        links: set[Link] = set()
        ruled: dict[Pair, bool] = {}
        frontier = seeds
        while found := {
            n: m for n, m in (await self.with_relatives(frontier)).items() if n not in members
        }:
            members |= found
            links.update(await self._links(SQL["links"], found))
            ruled |= await self.rulings_on(found)
            reached = {name for each in links if each.is_sure for name in (each.a, each.b)}
            reached.update(b for (_, b), is_same in ruled.items() if is_same)
            # A relative by golden id may have other relatives by kin.
            frontier = (reached - members.keys()) | (found.keys() - frontier)
        return members, links, ruled

    async def _settle(
        self, members: dict[str, Member], links: set[Link], ruled: dict[Pair, bool]
    ) -> Regrouped:
        groups = group(members, links, ruled, self._may_be_kin)
        ids, retired = inherit_ids(members, groups.golden)
        unnamed = [names for names in groups.golden if names not in ids]
        ids.update(zip(unnamed, await rulings.new_ids(self.connection, len(unnamed)), strict=True))
        id_of = {name: ids[names] for names in groups.golden for name in names}
        kin_of: dict[str, int] = {}
        for names in groups.kin:
            kin_of.update(dict.fromkeys(names, min(members[name].seniority for name in names)))
        heirs: dict[int | None, set[int]] = defaultdict(set)
        for name, member in members.items():
            heirs[member.kin].add(kin_of[name])
        result, changed = Regrouped(), []
        for name, member in members.items():
            if member.golden_id != id_of[name]:
                result.new_id.add(name)
            if heirs[member.kin] != {member.kin}:
                result.new_kin.add(name)
            if (member.golden_id, member.kin) != (id_of[name], kin_of[name]):
                member.golden_id, member.kin = id_of[name], kin_of[name]
                changed.append((name, member.golden_id, member.kin))
        await sql.for_rows(self.connection, SQL["assign"], changed, self.kind)
        if retired:
            await rulings.retire(self.connection, self.kind, retired)
        return result

    def _question(self, doubt: Link, members: dict[str, Member]) -> Question:
        a, b = members[doubt.a], members[doubt.b]
        obstacle = ", but a provider would then have two ids for it" if doubt.is_sure else ""
        message = (
            f"Are {a} and {b} one {self.kind}? {doubt.reason}{obstacle}. "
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
        return Question(feed_type_of(self.kind), a.name, b.name, message, evidence)
