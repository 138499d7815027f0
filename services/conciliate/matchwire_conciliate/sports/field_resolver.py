"""Entity resolution of races and tournaments, their competitors and their competitions."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from matchwire.golden.members import provider_of
from matchwire.golden.sources import TableRow, Tree
from matchwire_conciliate.backlog import WorkBatch
from matchwire_conciliate.resolution import key_changes
from matchwire_conciliate.resolution.clustering import link
from matchwire_conciliate.sports import appearances, field_evidence, players
from matchwire_conciliate.sports.appearances import NO_DAY, Appearance
from matchwire_conciliate.sports.features import MAX_NAME_LENGTH, member_of
from matchwire_conciliate.sports.field_evidence import (
    FieldFeatures,
    day_keys,
    field_features,
    stored_features,
)
from matchwire_conciliate.sports.resolver import Resolver


class FieldResolver(Resolver):
    def people_in(self, tree: Tree) -> Iterator[tuple[TableRow, str]]:
        """Each row that names someone, with the start of that field's name."""
        for table, columns in self.sport.people.items():
            yield from ((row, c) for row in tree[table] for c in columns if row[f"{c}_id"])

    def features(self, name: str, tree: Tree) -> FieldFeatures:
        named = [text for row, c in self.people_in(tree) if (text := row.get(f"{c}_name"))]
        [root] = tree[self.sport.name]
        return field_features(provider_of(name), root, named, self.sport.team_names)

    async def resolve(self, batch: WorkBatch, trees: dict[str, Tree]) -> set[str]:
        """The batch's members that have no tree are gone. Returns those that it resolved again."""
        sport, store = self.sport, self.matches
        seen = {name: self.features(name, tree) for name, tree in trees.items()}
        before = await store.get(batch.members)
        gone = before.keys() - seen.keys()
        members = [field_evidence.as_member(n, trees[n][sport.name][0], seen[n]) for n in seen]
        arriving = [member for member in members if member.name not in before]
        leaving, is_same = [before[name] for name in gone], field_evidence.is_same_event
        await key_changes.apply(
            store, await key_changes.find(store, arriving, leaving, is_same, batch.reruns)
        )
        await store.remove(gone)
        changed = await store.put(members, lambda member: day_keys(stored_features(member)))
        changed |= batch.forced.intersection(seen)
        wanted = {name: self._appearances(name, seen[name], trees[name]) for name in seen}
        wanted |= {name: set() for name in gone}
        stored = await appearances.read(self.connection, sport, wanted)
        differing = await appearances.replace(self.connection, sport, stored, wanted)
        noted = [*chain(*differing.values(), *(wanted[name] for name in changed))]
        for entity, named in (("player", self.players), ("competition", self.competitions)):
            await self._update_names(named, {a.member for a in noted if a.entity == entity})
        await self._relink({name: seen[name] for name in changed}, gone)
        await self._recluster(self.competitions)
        await players.relink(self.players, self.competitions, appearances.squads_in(noted))
        await self._recluster(self.players)
        self._outdated |= (await store.recluster()).new_id
        return changed | gone

    def _appearances(self, name: str, features: FieldFeatures, tree: Tree) -> set[Appearance]:
        day, league = features.day or NO_DAY, features.competition
        found = {league: Appearance("competition", league, day, features.competition_name)}
        people: dict[str, Appearance] = {}
        for row, column in self.people_in(tree):
            member, label = (
                member_of(provider_of(name), row[f"{column}_id"]),
                row.get(f"{column}_name"),
            )
            if member not in people or (label and not people[member].name):
                people[member] = Appearance(
                    "player", member, day, label and label[:MAX_NAME_LENGTH], league
                )
        return {*found.values(), *people.values()}

    async def _relink(self, changed: dict[str, FieldFeatures], gone: set[str]) -> None:
        """Competitions are linked by the events that they have in common."""
        nearby = await self.matches.with_keys(k for f in changed.values() for k in day_keys(f, 1))
        by_day: dict[str, dict[str, FieldFeatures]] = defaultdict(dict)
        for name, member in nearby.items():
            features = stored_features(member)
            by_day[day_keys(features)[0]][name] = features
        links, league_links, hours = [], [], self.sport.roles.linking.hours
        for name, own in changed.items():
            for other, theirs in chain(*(by_day[key].items() for key in day_keys(own, 1))):
                if provider_of(other) == provider_of(name):
                    continue
                if found := field_evidence.link_of(name, own, other, theirs, hours):
                    links.append(found)
                if found and found.is_sure:
                    reason = "They have events in common"
                    shared = link(own.competition, theirs.competition, True, (1,), reason)
                    league_links.append(shared._replace(scope=name))
        await self.matches.replace_links(changed, links)
        await self.competitions.replace_links({*changed, *gone}, league_links, by_scope=True)
