"""Golden races and tournaments. Their status and silence are composed as a match's are."""

from collections.abc import Mapping
from contextlib import suppress

from matchwire.golden.members import provider_of
from matchwire.golden.sources import Slices, Tree
from matchwire.postgres.database import Connection
from matchwire_conciliate.backlog import WorkBatch
from matchwire_conciliate.composer import TreesByGoldenId
from matchwire_conciliate.sports.features import member_of
from matchwire_conciliate.sports.field_resolver import FieldResolver
from matchwire_conciliate.sports.match_composer import MatchComposer
from matchwire_conciliate.sports.translation import GoldenIds, NotResolvedError


class FieldComposer(MatchComposer):
    is_shared_by_replicas = False

    async def resolve_ids(
        self, connection: Connection, batch: WorkBatch, trees: dict[str, Tree]
    ) -> dict[str, str]:
        resolver = FieldResolver(connection, self.sport)
        await resolver.follow_up(self.root.name, await resolver.resolve(batch, trees))
        after = await resolver.matches.get({*trees, *resolver.matches.successors})
        return {name: member.golden_id for name, member in after.items() if member.golden_id}

    async def translate(
        self, connection: Connection, groups: TreesByGoldenId, slices: Mapping[str, Slices]
    ) -> tuple[TreesByGoldenId, set[str], GoldenIds]:
        sport, resolver = self.sport, FieldResolver(connection, self.sport)
        trees = {name: tree for each in groups.values() for name, tree in each.items()}
        leagues = {name: resolver.features(name, tree).competition for name, tree in trees.items()}
        people = {
            name: [
                (row, f"{column}_id", member_of(provider_of(name), row[f"{column}_id"]))
                for row, column in resolver.people_in(tree)
            ]
            for name, tree in trees.items()
        }
        competitions = await GoldenIds.of(sport, resolver.competitions, leagues.values())
        named = (member for each in people.values() for *_, member in each)
        players = await GoldenIds.of(sport, resolver.players, named)
        translated = {}
        for golden_id, members in groups.items():
            with suppress(NotResolvedError):
                for name, tree in members.items():
                    [root] = tree[sport.name]
                    root["match_id"] = golden_id
                    if root["competition_id"] or root["competition_name"]:
                        root["competition_id"] = league = competitions[leagues[name]]
                        root["competition_name"] = (
                            competitions.name(league) or root["competition_name"]
                        )
                    for row, field, member in people[name]:
                        row[field] = players[member]
                translated[golden_id] = members
        return translated, set(), players
