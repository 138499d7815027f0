"""Golden odds, which take the id and the home side of their match, in whichever sport."""

from collections import defaultdict
from collections.abc import Mapping

from matchwire.golden.sources import TableRow, Tree, read_trees
from matchwire.postgres.database import Connection
from matchwire_conciliate.backlog import WorkBatch
from matchwire_conciliate.composer import ComposeInput
from matchwire_conciliate.sports import translation
from matchwire_conciliate.sports.appearances import SQL
from matchwire_conciliate.sports.features import SIDES, stored_features
from matchwire_conciliate.sports.match_resolver import MatchResolver
from matchwire_conciliate.sports.sport import Sport, SportComposer
from matchwire_conciliate.sports.translation import GoldenIds


class OddsComposer(SportComposer):
    def _by_sport(self, trees: Mapping[str, Tree]) -> dict[str, dict[str, TableRow]]:
        """The roots, by the kind of their sport's matches."""
        found: dict[str, dict[str, TableRow]] = defaultdict(dict)
        for name, tree in trees.items():
            [root] = tree[self.root.name]
            found[self.sports.of_odds(root["sport"]).kind()][name] = root
        return found

    def _sport(self, kind: str) -> Sport:
        sport = self.sports.of_kind(kind)
        assert sport
        return sport

    async def resolve_ids(
        self, connection: Connection, batch: WorkBatch, trees: dict[str, Tree]
    ) -> dict[str, str]:
        rows = self._by_sport(trees)
        # 1. Odds that are gone, or now of another sport, leave the sport that they were in.
        leaving: dict[str, set[str]] = defaultdict(set)
        for kind, name in await connection.fetch(SQL["odds_members"], list(batch.members)):
            if name not in rows.get(kind, ()):
                leaving[kind].add(name)
        for kind, names in leaving.items():
            await self._resolve(MatchResolver(connection, self._sport(kind)), names, {}, batch)
        # 2. The others are linked within their sport.
        ids: dict[str, str] = {}
        for kind, own in rows.items():
            for former, names in leaving.items():
                await connection.execute(SQL["carry_ids"], former, kind, list(names & own.keys()))
            resolver = MatchResolver(connection, self._sport(kind))
            # Where the provider's match feed has the same id, that says which match it is.
            known = await resolver.matches.get(own)
            if names := own.keys() - {
                n for n, each in known.items() if each.source == each.provider
            }:
                await self._resolve(resolver, names, {name: own[name] for name in names}, batch)
                known = await resolver.matches.get(own)
            ids |= {name: member.golden_id for name, member in known.items() if member.golden_id}
        return ids

    async def _resolve(
        self, resolver: MatchResolver, names: set[str], rows: dict[str, TableRow], batch: WorkBatch
    ) -> None:
        root = resolver.sport.root
        matches = await read_trees(resolver.connection, root, names) if root else {}
        linked = await resolver.resolve_matches(names, matches, rows, batch)
        await resolver.follow_up(self.root.name, linked)

    async def compose(self, connection: Connection, given: ComposeInput) -> dict[str, Tree]:
        trees = {name: tree for each in given.groups.values() for name, tree in each.items()}
        for golden_id, members in given.groups.items():
            for tree in members.values():
                tree[self.root.name][0]["match_id"] = golden_id
        for kind, roots in self._by_sport(trees).items():
            own = {name: trees[name] for name in roots}
            await self._translate(MatchResolver(connection, self._sport(kind)), own)
        return await super().compose(connection, given)

    async def _translate(self, resolver: MatchResolver, trees: Mapping[str, Tree]) -> None:
        """Gives the trees their golden match's team names and home side."""
        odds, prices = self.root.name, self.root.children["prices"].name
        swapped = await translation.swapped_members(resolver, trees)
        # By the match's features, since a provider's odds and matches may name teams differently.
        matches = await resolver.matches.get(trees)
        sides = {name: stored_features(member) for name, member in matches.items()}
        named = (side.team for each in sides.values() for side in each.sides)
        teams = await GoldenIds.of(resolver.sport, resolver.teams, named)
        for name, tree in trees.items():
            own = (sides[name].home, sides[name].away) if name in sides else ()
            for prefix, side in zip(SIDES, own, strict=False):
                if side:
                    tree[odds][0][f"{prefix}_team_name"] = teams.name(teams[side.team])
            if name in swapped:
                tree[odds] = [translation.swap_sides(tree[odds][0])]
                tree[prices] = translation.swap_price_sides(tree[prices])
