"""Golden odds and standings, and what they share with golden matches."""

from contextlib import suppress

from matchwire.feedtypes import FeedType, root_table
from matchwire.feedtypes.declarations import TEAM_NAMES
from matchwire.golden.members import provider_of
from matchwire.golden.priority_model import PriorityRules
from matchwire.golden.sources import Tree, read_trees
from matchwire.postgres.database import Connection
from matchwire_conciliate.backlog import WorkBatch
from matchwire_conciliate.composer import ComposeInput, Composer
from matchwire_conciliate.football import translation
from matchwire_conciliate.football.appearances import standing_sides
from matchwire_conciliate.football.features import SIDES, member_of, stored_features
from matchwire_conciliate.football.names import TeamNames
from matchwire_conciliate.football.resolver import FootballResolver
from matchwire_conciliate.football.translation import GoldenIds, NotResolvedError
from matchwire_conciliate.survivorship import FieldGroup


class FootballContext:
    """What the three feed types share."""

    def __init__(self, match: FeedType, odds: FeedType, match_rules: PriorityRules) -> None:
        self.match, self.odds = root_table(match), root_table(odds)
        self.team_names = TeamNames(match.conciliation.lookups.get(TEAM_NAMES, {}))
        self.ranking = FieldGroup("home_team", (), *match_rules.rule_for("home_team"))

    def resolver(self, connection: Connection) -> FootballResolver:
        return FootballResolver(connection, self.team_names)


class FootballComposer(Composer):
    football: FootballContext

    async def apply_rulings(self, connection: Connection, kind: str, names: set[str]) -> None:
        resolver = self.football.resolver(connection)
        await resolver.apply_rulings(kind, names)
        await resolver.follow_up()


class OddsComposer(FootballComposer):
    async def resolve_ids(
        self, connection: Connection, batch: WorkBatch, trees: dict[str, Tree]
    ) -> dict[str, str]:
        resolver = self.football.resolver(connection)
        # Where the provider's match feed has the same id, that says which match it is.
        known = await resolver.matches.get(batch.members)
        names = batch.members - {
            name for name, each in known.items() if each.source == each.provider
        }
        if names:
            matches = await read_trees(connection, self.football.match, names)
            rows = {name: trees[name]["odds"][0] for name in names.intersection(trees)}
            await resolver.follow_up(
                "odds", await resolver.resolve_matches(names, matches, rows, batch)
            )
            known = await resolver.matches.get(trees)
        return {name: m.golden_id for name, m in known.items() if name in trees and m.golden_id}

    async def compose(self, connection: Connection, given: ComposeInput) -> dict[str, Tree]:
        groups = given.groups
        names = [name for members in groups.values() for name in members]
        resolver = self.football.resolver(connection)
        swapped = await translation.swapped_members(resolver, names, self.football.ranking)
        # By the match's features, since a provider's odds and matches may name teams differently.
        matches = await resolver.matches.get(names)
        sides = {name: stored_features(member) for name, member in matches.items()}
        named = (side.team for each in sides.values() for side in each.sides)
        teams = await GoldenIds.of(resolver.teams, named, self.football.ranking)
        for golden_id, members in groups.items():
            for name, tree in members.items():
                [root] = tree["odds"]
                root["match_id"] = golden_id
                own = (sides[name].home, sides[name].away) if name in sides else ()
                for prefix, side in zip(SIDES, own, strict=False):
                    if side:
                        root[f"{prefix}_team_name"] = teams.name(teams[side.team])
                if name in swapped:
                    tree["odds"] = [translation.swap_sides(tree["odds"][0])]
                    tree["odds_prices"] = translation.swap_price_sides(tree["odds_prices"])
        return await super().compose(connection, given)


class StandingsComposer(FootballComposer):
    """A golden table's id is that of its competition, and its season."""

    async def resolve_ids(
        self, connection: Connection, batch: WorkBatch, trees: dict[str, Tree]
    ) -> dict[str, str]:
        resolver = self.football.resolver(connection)
        await resolver.resolve_standings(batch.members, trees)
        await resolver.follow_up("competition", batch.members)
        rows = {name: tree["competition"][0] for name, tree in trees.items()}
        own = {
            name: member_of(provider_of(name), row["competition_id"]) for name, row in rows.items()
        }
        ids = await GoldenIds.of(resolver.competitions, own.values(), self.football.ranking)
        return {name: f"{ids[own[name]]}:{row['season']}" for name, row in rows.items()}

    async def compose(self, connection: Connection, given: ComposeInput) -> dict[str, Tree]:
        groups = given.groups
        sides = {
            name: standing_sides(name, tree, self.football.team_names)
            for members in groups.values()
            for name, tree in members.items()
        }
        named = (side.team for each in sides.values() for side in each.values())
        resolver, ranking = self.football.resolver(connection), self.football.ranking
        teams = await GoldenIds.of(resolver.teams, named, ranking)
        leagues = {
            name: member_of(provider_of(name), tree["competition"][0]["competition_id"])
            for members in groups.values()
            for name, tree in members.items()
        }
        competitions = await GoldenIds.of(resolver.competitions, leagues.values(), ranking)
        ready = {}
        for golden_id, members in groups.items():
            with suppress(NotResolvedError):
                for name, tree in members.items():
                    [root] = tree["competition"]
                    root["competition_id"] = golden_id.rpartition(":")[0]
                    root["name"] = competitions.name(root["competition_id"]) or root["name"]
                    tree["competition_standings"] = [
                        row
                        | {"team_id": teams[side.team], "team_name": teams.name(teams[side.team])}
                        for row in tree["competition_standings"]
                        if (side := sides[name].get(row["team_id"]))
                    ]
                ready[golden_id] = members
        return await super().compose(connection, given._replace(groups=ready))
