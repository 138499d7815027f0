"""Entity resolution of football's matches, teams, players and competitions."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from matchwire.feedtypes.declarations import FOOTBALL
from matchwire.golden.members import provider_of
from matchwire.golden.sources import TableRow, Tree
from matchwire.postgres.database import Connection
from matchwire_conciliate import backlog
from matchwire_conciliate.football import appearances, evidence, players, teams
from matchwire_conciliate.football.appearances import SQL, Appearance
from matchwire_conciliate.football.features import (
    MatchFeatures,
    as_member,
    match_features,
    name_keys,
    stored_features,
)
from matchwire_conciliate.football.names import TeamNames
from matchwire_conciliate.resolution.clustering import Member, MemberLink
from matchwire_conciliate.resolution.member_store import MemberStore

_PERIOD_DAYS = 256


class FootballResolver:
    """One pass, in the caller's transaction. What it cannot finish, it adds to the backlog."""

    def __init__(self, connection: Connection, team_names: TeamNames) -> None:
        self._connection, self._team_names = connection, team_names
        self.matches = MemberStore(connection, "match")
        self.teams = MemberStore(connection, "team", evidence.may_be_renamed)
        self.players = MemberStore(connection, "player")
        self.competitions = MemberStore(connection, "competition")
        self._outdated: set[str] = set()
        """Roots that name something whose identity has changed."""

    async def resolve_matches(
        self,
        names: Collection[str],
        trees: dict[str, Tree],
        odds: dict[str, TableRow],
        forced: Collection[str],
    ) -> set[str]:
        """A name with neither a match nor odds is gone. Returns those that it resolved again."""
        rows = odds | {name: tree["match"][0] for name, tree in trees.items()}
        seen = {n: match_features(provider_of(n), row, self._team_names) for n, row in rows.items()}
        before = await self.matches.get(names)
        gone = before.keys() - seen.keys()
        await self.matches.remove(gone)
        members = {n: as_member(n, each, is_odds=n not in trees) for n, each in seen.items()}
        changed = await self.matches.put(members.values(), _match_keys)
        moved = {
            name
            for name in changed
            if name not in before
            or before[name].source != members[name].source
            or stored_features(before[name]).schedule() != seen[name].schedule()
        }
        wanted = {n: appearances.in_match(n, each, trees.get(n)) for n, each in seen.items()}
        wanted |= {name: set() for name in gone}
        differing = await appearances.replace(self._connection, wanted)
        thorough = moved | gone | set(forced).intersection(seen)
        evidenced = await teams.update_pairings(self.matches, self.teams, thorough)
        await self._apply_appearances(chain(*differing.values()), *evidenced)
        await self._relink_matches({name: seen[name] for name in (changed | thorough) - gone})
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
        differing = await appearances.replace(self._connection, wanted)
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

    async def _relink_matches(self, own: dict[str, MatchFeatures]) -> None:
        related = await self.teams.with_cluster_members(
            {s.team for m in own.values() for s in m.sides}
        )
        alias_group = {name: team.alias_group for name, team in related.items()}
        group_members: dict[int | None, list[str]] = defaultdict(list)
        for name, label in alias_group.items():
            group_members[label].append(name)
        wanted = {
            name: set(_candidate_keys(each, alias_group, group_members))
            for name, each in own.items()
        }
        found = await self.matches.with_keys(key for keys in wanted.values() for key in keys)
        features_by_name = {name: stored_features(member) for name, member in found.items()}
        # A candidate's other side may be a team that none of these matches has.
        unknown = {
            side.team for each in features_by_name.values() for side in each.sides
        } - alias_group.keys()
        alias_group |= {
            name: team.alias_group for name, team in (await self.teams.get(unknown)).items()
        }
        index: dict[str, list[str]] = defaultdict(list)
        for name, features in features_by_name.items():
            for key in _team_keys(features):
                index[key].append(name)
        links: list[MemberLink | None] = [
            evidence.link_matches((name, other), own[name], features_by_name[other], alias_group)
            for name, keys in wanted.items()
            for other in {other for key in keys for other in index[key]}
            if found[other].source != found[name].source
        ]
        await self.matches.replace_links(own, filter(None, links))


def _match_keys(member: Member) -> list[str]:
    features = stored_features(member)
    return [*name_keys(features), *_team_keys(features)]


def _team_keys(features: MatchFeatures) -> Iterator[str]:
    """Blocking keys: each team with the day, and both teams with the time of year."""
    if features.day:
        day = features.day.toordinal()
        yield from (f"{day} {side.team}" for side in features.sides)
        if features.home and features.away:
            yield f"{day // _PERIOD_DAYS} {features.home.team} v {features.away.team}"


def _candidate_keys(
    features: MatchFeatures,
    alias_group: dict[str, int | None],
    group_members: dict[int | None, list[str]],
) -> Iterator[str]:
    if features.day:
        day, reach = features.day.toordinal(), evidence.MAX_MOVE.days + 1
        sides = [group_members[alias_group[side.team]] for side in features.sides]
        yield from (f"{d} {team}" for team in chain(*sides) for d in (day - 1, day, day + 1))
        if len(sides) == 2:
            periods = range((day - reach) // _PERIOD_DAYS, (day + reach) // _PERIOD_DAYS + 1)
            fixtures = [
                f"{home} v {away}"
                for home in sides[0]
                for away in sides[1]
                if provider_of(home) == provider_of(away)
            ]
            yield from (f"{period} {fixture}" for period in periods for fixture in fixtures)
