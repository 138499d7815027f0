"""Entity resolution of a two-sided sport's matches, teams, players and competitions."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain

from matchwire.golden.members import provider_of
from matchwire.golden.sources import TableRow, Tree
from matchwire_conciliate import sql
from matchwire_conciliate.backlog import WorkBatch
from matchwire_conciliate.resolution import key_changes
from matchwire_conciliate.resolution.clustering import Member
from matchwire_conciliate.resolution.key_changes import KeyChange
from matchwire_conciliate.sports import (
    appearances,
    match_state,
    matches,
    new_keys,
    players,
    teams,
)
from matchwire_conciliate.sports.appearances import Appearance
from matchwire_conciliate.sports.features import as_member, match_features, stored_features
from matchwire_conciliate.sports.resolver import Resolver


class MatchResolver(Resolver):
    async def resolve_matches(
        self,
        names: Collection[str],
        trees: dict[str, Tree],
        odds: dict[str, TableRow],
        batch: WorkBatch,
    ) -> set[str]:
        """A name with neither a match nor odds is gone. Returns those that it resolved again."""
        sport = self.sport
        rows = odds | {name: tree[sport.name][0] for name, tree in trees.items()}
        seen = {n: match_features(provider_of(n), row, sport.team_names) for n, row in rows.items()}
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
        wanted = {n: appearances.in_match(sport, n, each, trees.get(n)) for n, each in seen.items()}
        wanted |= {name: set() for name in gone}
        stored = await appearances.read(self.connection, sport, {*wanted, *rekeyed.values()})
        await self._rekey_named({n: stored[rekeyed.get(n, n)] for n in seen}, wanted, batch.reruns)
        differing = await appearances.replace(self.connection, sport, stored, wanted)
        thorough = moved | gone | batch.forced.intersection(seen)
        evidenced = await teams.update_pairings(self.matches, self.teams, thorough)
        await self._apply_appearances(chain(*differing.values()), *evidenced)
        relinked = {name: seen[name] for name in (changed | thorough) - gone}
        stores = self.matches, self.teams, self.competitions
        await matches.relink(*stores, relinked, sport.roles.linking)
        noted = chain(*differing.values(), *(wanted[name] for name in thorough))
        await players.relink(self.players, self.teams, appearances.squads_in(noted))
        await self._recluster(self.players)
        self._outdated |= (await self.matches.recluster()).new_id
        return thorough

    async def unchanged_ids(
        self, trees: dict[str, Tree], in_part: Collection[str]
    ) -> dict[str, str | None]:
        """The golden ids of the matches that say just what they did of who plays, and when.

        The trees of those `in_part` lack some slices, and so may name fewer players.
        """
        sport, ids = self.sport, {}
        stored = await appearances.read(self.connection, sport, trees)
        for name, old in (await self.matches.get(trees)).items():
            seen = match_features(provider_of(name), trees[name][sport.name][0], sport.team_names)
            named = appearances.in_match(sport, name, seen, trees[name])
            is_same = named <= stored[name] if name in in_part else named == stored[name]
            if is_same and old.says_the_same(as_member(name, seen, is_odds=False)):
                ids[name] = old.golden_id
        return ids

    async def resolve_standings(self, wanted: Mapping[str, set[Appearance]]) -> None:
        stored = await appearances.read(self.connection, self.sport, wanted)
        differing = await appearances.replace(self.connection, self.sport, stored, wanted)
        await self._apply_appearances(chain(*differing.values()), set(), set())

    async def apply_rulings(self, kind: str, names: set[str]) -> set[str]:
        affected = await super().apply_rulings(kind, names)
        if kind == self.teams.kind:
            await self._relink_competitions(affected, set())
        return affected

    async def _rekey_matches(
        self, arriving: list[Member], leaving: list[Member], reruns: set[str]
    ) -> dict[str, str]:
        """Returns the old key of each match that has a new one."""
        store = self.matches
        changes = await key_changes.find(store, arriving, leaving, new_keys.is_same_match, reruns)
        await key_changes.apply(store, changes)
        pairs = [(old.name, new) for old, new in changes]
        await sql.for_rows(self.connection, match_state.SQL["inherit_logs"], pairs, self.sport.name)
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
            pairs = [(old, new) for of, old, new in found if self.sport.kind(of) == store.kind]
            known = await store.get(old for old, _ in pairs)
            changes = (KeyChange(known[old], new) for old, new in pairs if old in known)
            await key_changes.apply(store, key_changes.unambiguous(changes))

    async def _apply_appearances(
        self, differing: Iterable[Appearance], evidenced: set[str], competitions: set[str]
    ) -> None:
        named: dict[str, set[str]] = defaultdict(set)
        for each in differing:
            named[each.entity].add(each.member)
        await self._update_names(self.players, named["player"])
        await self._update_names(self.competitions, named["competition"])
        await teams.update_profiles(self.teams, named["team"])
        await teams.relink_teams(self.teams, named["team"] | evidenced)
        changes = await self.teams.recluster()
        await self._mark_outdated(self.teams, changes.new_id | changes.new_alias_group)
        await self._relink_competitions(
            changes.new_alias_group, named["competition"] | competitions
        )

    async def _relink_competitions(self, of_teams: set[str], names: set[str]) -> None:
        theirs = (team.profile["in"] for team in (await self.teams.get(of_teams)).values())
        await teams.relink_competitions(self.competitions, self.teams, names.union(*theirs))
        await self._recluster(self.competitions)
