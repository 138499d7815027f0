"""Golden standings. A golden table's id is that of its competition, and its season."""

from contextlib import suppress

from matchwire.golden.members import provider_of
from matchwire.golden.sources import Tree
from matchwire.postgres.database import Connection
from matchwire_conciliate.backlog import WorkBatch
from matchwire_conciliate.composer import ComposeInput
from matchwire_conciliate.sports import appearances
from matchwire_conciliate.sports.appearances import Appearance
from matchwire_conciliate.sports.features import member_of
from matchwire_conciliate.sports.match_resolver import MatchResolver
from matchwire_conciliate.sports.sport import Sport, SportComposer
from matchwire_conciliate.sports.translation import GoldenIds, NotResolvedError


class StandingsComposer(SportComposer):
    @property
    def _sport(self) -> Sport:
        assert self.feed_type.roles
        return self.sports[self.feed_type.roles.matches or ""]

    async def resolve_ids(
        self, connection: Connection, batch: WorkBatch, trees: dict[str, Tree]
    ) -> dict[str, str]:
        sport, standings = self._sport, self.root.children["standings"].name
        rows = {name: tree[self.root.name][0] for name, tree in trees.items()}
        wanted = {name: set[Appearance]() for name in batch.members} | {
            name: appearances.in_standings(sport, name, rows[name], tree[standings])
            for name, tree in trees.items()
        }
        resolver = MatchResolver(connection, sport)
        await resolver.resolve_standings(wanted)
        await resolver.follow_up(self.root.name, batch.members)
        own = {
            name: member_of(provider_of(name), row["competition_id"]) for name, row in rows.items()
        }
        ids = await GoldenIds.of(sport, resolver.competitions, own.values())
        return {name: f"{ids[own[name]]}:{row['season']}" for name, row in rows.items()}

    async def compose(self, connection: Connection, given: ComposeInput) -> dict[str, Tree]:
        sport, standings = self._sport, self.root.children["standings"].name
        trees = {name: tree for each in given.groups.values() for name, tree in each.items()}
        roots = {name: tree[self.root.name][0] for name, tree in trees.items()}
        sides = {
            name: appearances.standing_sides(sport, name, roots[name], tree[standings])
            for name, tree in trees.items()
        }
        resolver = MatchResolver(connection, sport)
        named = (side.team for each in sides.values() for side in each.values())
        teams = await GoldenIds.of(sport, resolver.teams, named)
        leagues = (member_of(provider_of(n), row["competition_id"]) for n, row in roots.items())
        competitions = await GoldenIds.of(sport, resolver.competitions, leagues)
        ready = {}
        for golden_id, members in given.groups.items():
            with suppress(NotResolvedError):
                for name, tree in members.items():
                    root = roots[name]
                    root["competition_id"] = golden_id.rpartition(":")[0]
                    root["name"] = competitions.name(root["competition_id"]) or root["name"]
                    tree[standings] = [
                        row
                        | {"team_id": teams[side.team], "team_name": teams.name(teams[side.team])}
                        for row in tree[standings]
                        if (side := sides[name].get(row["team_id"]))
                    ]
                ready[golden_id] = members
        return await super().compose(connection, given._replace(groups=ready))
