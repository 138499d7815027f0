"""Brings football's identities up to date with changed matches, odds and tables."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from matchwire.feedtypes.declarations import FOOTBALL
from matchwire.golden.members import provider_of
from matchwire.golden.sources import Row, Tree
from matchwire.postgres.database import Connection
from matchwire_conciliate import backlog
from matchwire_conciliate.football import appearances, evidence, players, teams
from matchwire_conciliate.football.appearances import SQL, Appearance
from matchwire_conciliate.football.names import TeamNames
from matchwire_conciliate.football.sightings import (
    Sighting,
    as_member,
    name_keys,
    sighted,
    sighting_of,
)
from matchwire_conciliate.identity.grouping import Link, Member
from matchwire_conciliate.identity.registry import Registry

_PERIOD_DAYS = 256


class Linking:
    """One pass, in the caller's transaction. What it cannot finish, it adds to the backlog."""

    def __init__(self, connection: Connection, team_names: TeamNames) -> None:
        self._connection, self._team_names = connection, team_names
        self.matches = Registry(connection, "match")
        self.teams = Registry(connection, "team", evidence.may_be_renamed)
        self.players = Registry(connection, "player")
        self.competitions = Registry(connection, "competition")
        self._outdated: set[str] = set()
        """Roots that name something whose identity has changed."""

    async def see_matches(
        self,
        names: Collection[str],
        trees: dict[str, Tree],
        odds: dict[str, Row],
        forced: Collection[str],
    ) -> set[str]:
        """A name with neither a match nor odds is gone. Returns those that it linked anew."""
        rows = odds | {name: tree["match"][0] for name, tree in trees.items()}
        seen = {n: sighting_of(provider_of(n), row, self._team_names) for n, row in rows.items()}
        before = await self.matches.get(names)
        gone = before.keys() - seen.keys()
        await self.matches.remove(gone)
        members = {n: as_member(n, each, is_odds=n not in trees) for n, each in seen.items()}
        changed = await self.matches.put(members.values(), _match_keys)
        moved = {
            name
            for name in changed
            if name not in before
            or before[name].voice != members[name].voice
            or sighted(before[name]).schedule() != seen[name].schedule()
        }
        wanted = {n: appearances.in_match(n, each, trees.get(n)) for n, each in seen.items()}
        wanted |= {name: set() for name in gone}
        differing = await appearances.replace(self._connection, wanted)
        thorough = moved | gone | set(forced).intersection(seen)
        evidenced = await teams.update_meetings(self.matches, self.teams, thorough)
        await self._see_appearances(chain(*differing.values()), *evidenced)
        await self._relink_matches({name: seen[name] for name in (changed | thorough) - gone})
        noted = chain(*differing.values(), *(wanted[name] for name in thorough))
        squads = {(a.within, a.day.year) for a in noted if a.kind == "player" and a.within}
        await players.relink(self.players, self.teams, squads)
        await self._note(self.players, (await self.players.regroup()).new_id)
        self._outdated |= (await self.matches.regroup()).new_id
        return thorough

    async def see_tables(self, names: Collection[str], trees: dict[str, Tree]) -> None:
        wanted = {name: set[Appearance]() for name in names} | {
            name: appearances.in_table(name, tree, self._team_names) for name, tree in trees.items()
        }
        differing = await appearances.replace(self._connection, wanted)
        await self._see_appearances(chain(*differing.values()), set(), set())

    async def see_rulings(self, kind: str, names: set[str]) -> None:
        registry = {r.kind: r for r in (self.matches, self.teams, self.players, self.competitions)}[
            kind
        ]
        registry.unsettled |= names
        regrouped = await registry.regroup()
        affected = names | regrouped.new_id | regrouped.new_kin
        if registry is self.matches:
            self._outdated |= affected
        else:
            await self._note(registry, affected)
        if registry is self.teams:
            await self._relink_competitions(affected, set())

    async def follow_up(self, feed_type: str = "", done: Collection[str] = ()) -> None:
        """Queues the outdated roots, but for those of `feed_type` that this pass has linked."""
        others = [name for name in FOOTBALL if name != feed_type]
        await backlog.follow_up(self._connection, others, self._outdated)
        await backlog.follow_up(self._connection, [feed_type], self._outdated.difference(done))

    async def _see_appearances(
        self, differing: Iterable[Appearance], evidenced: set[str], competitions: set[str]
    ) -> None:
        named: dict[str, set[str]] = defaultdict(set)
        for each in differing:
            named[each.kind].add(each.member)
        for registry in (self.players, self.competitions):
            await self._update_names(registry, named[registry.kind])
        await teams.update_profiles(self.teams, named["team"])
        await teams.relink_teams(self.teams, named["team"] | evidenced)
        regrouped = await self.teams.regroup()
        await self._note(self.teams, regrouped.new_id | regrouped.new_kin)
        await self._relink_competitions(regrouped.new_kin, named["competition"] | competitions)

    async def _relink_competitions(self, of_teams: set[str], names: set[str]) -> None:
        theirs = (team.profile["in"] for team in (await self.teams.get(of_teams)).values())
        await teams.relink_competitions(self.competitions, names.union(*theirs))
        await self._note(self.competitions, (await self.competitions.regroup()).new_id)

    async def _update_names(self, registry: Registry, names: set[str]) -> None:
        if names:
            rows = await self._connection.fetch(SQL["latest_names"], registry.kind, list(names))
            await registry.remove(names.difference(name for name, _ in rows))
            await registry.put([Member(name, provider_of(name), text, None) for name, text in rows])

    async def _note(self, registry: Registry, names: set[str]) -> None:
        if names:
            rows = await self._connection.fetch(SQL["sources"], registry.kind, list(names))
            self._outdated.update(source for (source,) in rows)

    async def _relink_matches(self, own: dict[str, Sighting]) -> None:
        relatives = await self.teams.with_relatives({s.team for m in own.values() for s in m.sides})
        kin = {name: team.kin for name, team in relatives.items()}
        of_kin: dict[int | None, list[str]] = defaultdict(list)
        for name, label in kin.items():
            of_kin[label].append(name)
        wanted = {name: set(_candidate_keys(each, kin, of_kin)) for name, each in own.items()}
        found = await self.matches.holding(key for keys in wanted.values() for key in keys)
        sightings = {name: sighted(member) for name, member in found.items()}
        # A candidate's other side may be a team that none of these matches has.
        unknown = {side.team for each in sightings.values() for side in each.sides} - kin.keys()
        kin |= {name: team.kin for name, team in (await self.teams.get(unknown)).items()}
        index: dict[str, list[str]] = defaultdict(list)
        for name, sighting in sightings.items():
            for key in _team_keys(sighting):
                index[key].append(name)
        links: list[Link | None] = [
            evidence.link_matches((name, other), own[name], sightings[other], kin)
            for name, keys in wanted.items()
            for other in {other for key in keys for other in index[key]}
            if found[other].voice != found[name].voice
        ]
        await self.matches.replace_links(own, filter(None, links))


def _match_keys(member: Member) -> list[str]:
    sighting = sighted(member)
    return [*name_keys(sighting), *_team_keys(sighting)]


def _team_keys(sighting: Sighting) -> Iterator[str]:
    """A match lies under each team's day, and under its fixture's time of year."""
    if sighting.day:
        day = sighting.day.toordinal()
        yield from (f"{day} {side.team}" for side in sighting.sides)
        if sighting.home and sighting.away:
            yield f"{day // _PERIOD_DAYS} {sighting.home.team} v {sighting.away.team}"


def _candidate_keys(
    sighting: Sighting, kin: dict[str, int | None], of_kin: dict[int | None, list[str]]
) -> Iterator[str]:
    if sighting.day:
        day, reach = sighting.day.toordinal(), evidence.FARTHEST_MOVE.days + 1
        sides = [of_kin[kin[side.team]] for side in sighting.sides]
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
