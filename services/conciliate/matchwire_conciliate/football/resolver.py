"""Entity resolution of football's matches, teams, players and competitions."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain

from matchwire.feedtypes.declarations import FOOTBALL
from matchwire.golden.members import provider_of
from matchwire.golden.sources import TableRow, Tree
from matchwire.postgres.database import Connection
from matchwire_conciliate import backlog, sql
from matchwire_conciliate.backlog import WorkBatch
from matchwire_conciliate.football import (
    appearances,
    evidence,
    match_state,
    matches,
    new_keys,
    players,
    teams,
)
from matchwire_conciliate.football.appearances import SQL, Appearance
from matchwire_conciliate.football.features import as_member, match_features, stored_features
from matchwire_conciliate.football.names import TeamNames
from matchwire_conciliate.resolution import key_changes
from matchwire_conciliate.resolution.clustering import Member
from matchwire_conciliate.resolution.key_changes import KeyChange
from matchwire_conciliate.resolution.member_store import MemberStore


class FootballResolver:
    """One pass, in the caller's transaction. What it cannot finish, it adds to the backlog."""

    def __init__(self, connection: Connection, team_names: TeamNames) -> None:
        self._connection, self._team_names = connection, team_names
        self.matches = MemberStore(connection, "match")
        self.teams = MemberStore(connection, "team", evidence.TEAM_POLICY)
        self.players = MemberStore(connection, "player")
        self.competitions = MemberStore(connection, "competition")
        self._outdated: set[str] = set()
        """Roots that name something whose identity has changed."""

    async def resolve_matches(
        self,
        names: Collection[str],
        trees: dict[str, Tree],
        odds: dict[str, TableRow],
        batch: WorkBatch,
    ) -> set[str]:
        """A name with neither a match nor odds is gone. Returns those that it resolved again."""
        rows = odds | {name: tree["match"][0] for name, tree in trees.items()}
        seen = {n: match_features(provider_of(n), row, self._team_names) for n, row in rows.items()}
        before = await self.matches.get(names)
        gone = before.keys() - seen.keys()
        members = {n: as_member(n, each, is_odds=n not in trees) for n, each in seen.items()}
        arriving = [member for name, member in members.items() if name not in before]
        rekeyed = await self._rekey_matches(arriving, [before[name] for name in gone], batch.reruns)
        await self.matches.remove(gone)
        changed = await self.matches.put(members.values(), matches.index_keys)
        moved = {
            name
            for name in changed
            if name not in before
            or before[name].source != members[name].source
            or stored_features(before[name]).schedule() != seen[name].schedule()
        }
        wanted = {n: appearances.in_match(n, each, trees.get(n)) for n, each in seen.items()}
        wanted |= {name: set() for name in gone}
        stored = await appearances.read(self._connection, {*wanted, *rekeyed.values()})
        await self._rekey_named({n: stored[rekeyed.get(n, n)] for n in seen}, wanted, batch.reruns)
        differing = await appearances.replace(self._connection, stored, wanted)
        thorough = moved | gone | batch.forced.intersection(seen)
        evidenced = await teams.update_pairings(self.matches, self.teams, thorough)
        await self._apply_appearances(chain(*differing.values()), *evidenced)
        relinked = {name: seen[name] for name in (changed | thorough) - gone}
        await matches.relink(self.matches, self.teams, self.competitions, relinked)
        noted = chain(*differing.values(), *(wanted[name] for name in thorough))
        squads = {(a.within, a.day.year) for a in noted if a.kind == "player" and a.within}
        await players.relink(self.players, self.teams, squads)
        await self._mark_outdated(self.players, (await self.players.recluster()).new_id)
        self._outdated |= (await self.matches.recluster()).new_id
        return thorough

    async def resolve_standings(self, names: Collection[str], trees: dict[str, Tree]) -> None:
        wanted = {name: set[Appearance]() for name in names} | {
            name: appearances.in_standings(name, tree, self._team_names)
            for name, tree in trees.items()
        }
        stored = await appearances.read(self._connection, wanted)
        differing = await appearances.replace(self._connection, stored, wanted)
        await self._apply_appearances(chain(*differing.values()), set(), set())

    async def apply_rulings(self, kind: str, names: set[str]) -> None:
        store = {r.kind: r for r in (self.matches, self.teams, self.players, self.competitions)}[
            kind
        ]
        store.dirty |= names
        changes = await store.recluster()
        affected = names | changes.new_id | changes.new_alias_group
        if store is self.matches:
            self._outdated |= affected
        else:
            await self._mark_outdated(store, affected)
        if store is self.teams:
            await self._relink_competitions(affected, set())

    async def follow_up(self, feed_type: str = "", done: Collection[str] = ()) -> None:
        """Queues the outdated roots, but for those of `feed_type` that this pass has linked."""
        others = [name for name in FOOTBALL if name != feed_type]
        await backlog.follow_up(self._connection, others, self._outdated)
        await backlog.follow_up(self._connection, [feed_type], self._outdated.difference(done))

    async def _rekey_matches(
        self, arriving: list[Member], leaving: list[Member], reruns: set[str]
    ) -> dict[str, str]:
        """Returns the old key of each match that has a new one."""
        store = self.matches
        changes = await key_changes.find(store, arriving, leaving, new_keys.is_same_match, reruns)
        await key_changes.apply(store, changes)
        pairs = [(old.name, new) for old, new in changes]
        await sql.for_rows(self._connection, match_state.SQL["inherit_logs"], pairs)
        return {new: old for old, new in pairs}

    async def _rekey_named(
        self,
        before: Mapping[str, set[Appearance]],
        after: Mapping[str, set[Appearance]],
        reruns: set[str],
    ) -> None:
        found = {
            change
            for root, own in before.items()
            for change in new_keys.in_one_match(own, after[root], is_rerun=root in reruns)
        }
        for store in (self.teams, self.players, self.competitions):
            pairs = [(old, new) for kind, old, new in found if kind == store.kind]
            known = await store.get(old for old, _ in pairs)
            changes = (KeyChange(known[old], new) for old, new in pairs if old in known)
            await key_changes.apply(store, key_changes.unambiguous(changes))

    async def _apply_appearances(
        self, differing: Iterable[Appearance], evidenced: set[str], competitions: set[str]
    ) -> None:
        named: dict[str, set[str]] = defaultdict(set)
        for each in differing:
            named[each.kind].add(each.member)
        for store in (self.players, self.competitions):
            await self._update_names(store, named[store.kind])
        await teams.update_profiles(self.teams, named["team"])
        await teams.relink_teams(self.teams, named["team"] | evidenced)
        changes = await self.teams.recluster()
        await self._mark_outdated(self.teams, changes.new_id | changes.new_alias_group)
        await self._relink_competitions(
            changes.new_alias_group, named["competition"] | competitions
        )

    async def _relink_competitions(self, of_teams: set[str], names: set[str]) -> None:
        theirs = (team.profile["in"] for team in (await self.teams.get(of_teams)).values())
        await teams.relink_competitions(self.competitions, names.union(*theirs))
        await self._mark_outdated(self.competitions, (await self.competitions.recluster()).new_id)

    async def _update_names(self, store: MemberStore, names: set[str]) -> None:
        if names:
            rows = await self._connection.fetch(SQL["latest_names"], store.kind, list(names))
            await store.remove(names.difference(name for name, _ in rows))
            await store.put([Member(name, provider_of(name), text, None) for name, text in rows])

    async def _mark_outdated(self, store: MemberStore, names: set[str]) -> None:
        if names:
            rows = await self._connection.fetch(SQL["roots_naming"], store.kind, list(names))
            self._outdated.update(root for (root,) in rows)
