"""Golden matches, odds and tables."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from matchwire.feedtypes import FeedType, root_table
from matchwire.feedtypes.declarations import TEAM_NAMES
from matchwire.golden.members import provider_of
from matchwire.golden.priority_model import PriorityRules
from matchwire.golden.sources import TableRow, Tree, read_rows, read_trees
from matchwire.postgres.database import Connection
from matchwire_conciliate import backlog, history, questions
from matchwire_conciliate.backlog import WorkBatch
from matchwire_conciliate.composer import Composer, TreesByGoldenId
from matchwire_conciliate.football import events, translation, trust
from matchwire_conciliate.football.appearances import SQL, Squads, standing_sides
from matchwire_conciliate.football.features import SIDES, match_features, member_of
from matchwire_conciliate.football.names import TeamNames
from matchwire_conciliate.football.resolver import FootballResolver
from matchwire_conciliate.football.translation import GoldenIds, NotResolvedError
from matchwire_conciliate.survivorship import CHANGED, SOURCES, FieldGroup, SourceRow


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


class MatchComposer(FootballComposer):
    untiered_groups = ("competition", "home_team", "away_team", "venue_name", "referee_name")

    async def resolve_ids(
        self, connection: Connection, batch: WorkBatch, trees: dict[str, Tree]
    ) -> dict[str, str]:
        resolver, odds = self.football.resolver(connection), self.football.odds
        remaining = await read_rows(connection, odds, odds, batch.members - trees.keys())
        rows = {name: row for name, [row] in remaining.items()}
        before = await resolver.matches.get(batch.members)
        linked = await resolver.resolve_matches(batch.members, trees, rows, batch.forced)
        await resolver.follow_up("match", linked)
        after = await resolver.matches.get(trees)
        if ids := [m.golden_id for m in (*before.values(), *after.values()) if m.name in linked]:
            # Odds follow their match's home side.
            attached = await connection.fetch(SQL["odds_of"], ids)
            await backlog.follow_up(connection, ["odds"], [name for (name,) in attached])
        return {name: member.golden_id for name, member in after.items() if member.golden_id}

    async def compose(
        self,
        connection: Connection,
        batch: WorkBatch,
        groups: TreesByGoldenId,
        stored: Mapping[str, Tree],
    ) -> dict[str, Tree]:
        trees = {name: tree for each in groups.values() for name, tree in each.items()}
        resolver, names = self.football.resolver(connection), self.football.team_names
        seen = {
            n: match_features(provider_of(n), tree["match"][0], names) for n, tree in trees.items()
        }
        squads = {n: Squads(provider_of(n), seen[n], tree) for n, tree in trees.items()}
        teams = await GoldenIds.of(
            resolver.teams, (s.team for each in seen.values() for s in each.sides)
        )
        competitions = await GoldenIds.of(
            resolver.competitions, (s.competition for s in seen.values())
        )
        named = (p for n, tree in trees.items() for p in translation.players_in(squads[n], tree))
        players = await GoldenIds.of(resolver.players, named)
        swapped = await translation.swapped_members(resolver, trees, self.football.ranking)

        roots: dict[str, dict[str, TableRow]] = {}
        for golden_id, members in groups.items():
            with suppress(NotResolvedError):
                rows = {
                    n: translation.match_root(
                        golden_id, tree["match"][0], seen[n], teams, competitions
                    )
                    for n, tree in members.items()
                }
                roots[golden_id] = rows
        await self._add_times_and_orient(connection, roots, trees, swapped)
        tiers = await self._tiers(connection, roots, batch.members - trees.keys())

        composed: dict[str, Tree] = {golden_id: {} for golden_id, rows in roots.items() if not rows}
        for golden_id in roots.keys() - composed.keys():
            root = self._root(roots[golden_id], tiers)
            sides = [root[f"{side}_team_id"] for side in SIDES]
            with suppress(NotResolvedError):
                items = {
                    n: translation.match_items(
                        n, tree, squads[n], sides[::-1] if n in swapped else sides, players
                    )
                    for n, tree in groups[golden_id].items()
                }
                merged = self._events(root, items, tiers, stored[golden_id])
                composed[golden_id] = self.survivorship.tree(
                    items, tiers, {"match": [root], "match_events": merged}
                )
        return dict(sorted(composed.items()))

    async def _add_times_and_orient(
        self,
        connection: Connection,
        roots: dict[str, dict[str, TableRow]],
        trees: dict[str, Tree],
        swapped: set[str],
    ) -> None:
        for rows in roots.values():
            rows |= {
                name: translation.swap_sides(rows[name]) for name in swapped.intersection(rows)
            }
        timed = {
            name: rows[name]
            for rows in roots.values()
            if trust.needs_change_times(rows)
            for name in rows
        }
        await history.add_change_times(
            connection, self.root, self.root, {name: trees[name] for name in timed}
        )
        for name, row in timed.items():
            stamps = trees[name]["match"][0].get(CHANGED, {})
            row[CHANGED] = translation.swap_sides(stamps) if name in swapped else stamps

    def _root(self, rows: dict[str, TableRow], tiers: Mapping[str, int]) -> TableRow:
        return self.survivorship.record(
            self.root, [SourceRow(n, r, tiers.get(n, 0)) for n, r in rows.items()]
        )

    async def _tiers(
        self, connection: Connection, roots: dict[str, dict[str, TableRow]], gone: set[str]
    ) -> dict[str, int]:
        """Also sets the timers, and keeps the questions on disputed scores."""
        timed = [name for rows in roots.values() if trust.needs_change_times(rows) for name in rows]
        providers = list(set(map(provider_of, timed)))
        heard = dict(await connection.fetch(SQL["last_heard"], providers)) if timed else {}
        now: datetime = await connection.fetchval("SELECT clock_timestamp()")
        tiers: dict[str, int] = {}
        timers: dict[str, datetime | None] = dict.fromkeys(roots)
        asked = {}
        for golden_id, rows in ((each, rows) for each, rows in roots.items() if len(rows) > 1):
            own, timers[golden_id] = trust.standing(rows, heard, self.rules, now)
            tiers |= own
            if scores := trust.final_scores(rows):
                due = trust.lasting_from({name: rows[name] for name in scores}, self.rules, now)
                if due > now:
                    timers[golden_id] = min(due, timers[golden_id] or due)
                    continue
                golden = self._root({name: rows[name] for name in scores}, own)
                question = trust.score_question(
                    golden_id, golden, scores, golden[SOURCES]["home_score"]
                )
                asked[question.a] = question, scores
        await backlog.set_timers(connection, "match", timers)
        subjects = gone.union(*roots.values())
        wanted = (question for question, _ in asked.values())
        for first, chosen in (
            await questions.keep(connection, questions.SCORE, "match", subjects, wanted)
        ).items():
            tiers |= {name: -1 for name in asked[first][1] if provider_of(name) == chosen}
        return tiers

    def _events(
        self, root: TableRow, trees: dict[str, Tree], tiers: Mapping[str, int], stored: Tree
    ) -> list[TableRow]:
        lists = [
            [SourceRow(n, row, tiers.get(n, 0)) for row in t["match_events"]]
            for n, t in trees.items()
        ]
        scores = {root[f"{side}_team_id"]: root[f"{side}_score"] for side in SIDES}
        found = events.within_score(events.align(lists), scores, root[SOURCES].get("home_score"))
        in_use, table = (
            {row["event_id"] for row in stored["match_events"]},
            self.root.children["events"],
        )
        return [
            self.survivorship.record(table, e) | {"event_id": events.event_id(e, in_use)}
            for e in found
        ]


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
                "odds", await resolver.resolve_matches(names, matches, rows, batch.forced)
            )
            known = await resolver.matches.get(trees)
        return {name: m.golden_id for name, m in known.items() if name in trees and m.golden_id}

    async def compose(
        self,
        connection: Connection,
        batch: WorkBatch,
        groups: TreesByGoldenId,
        stored: Mapping[str, Tree],
    ) -> dict[str, Tree]:
        names = [name for members in groups.values() for name in members]
        resolver = self.football.resolver(connection)
        swapped = await translation.swapped_members(resolver, names, self.football.ranking)
        for golden_id, members in groups.items():
            for name, tree in members.items():
                tree["odds"][0]["match_id"] = golden_id
                if name in swapped:
                    tree["odds"] = [translation.swap_sides(tree["odds"][0])]
                    tree["odds_prices"] = translation.swap_price_sides(tree["odds_prices"])
        return await super().compose(connection, batch, groups, stored)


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
        ids = await GoldenIds.of(resolver.competitions, own.values())
        return {name: f"{ids[own[name]]}:{row['season']}" for name, row in rows.items()}

    async def compose(
        self,
        connection: Connection,
        batch: WorkBatch,
        groups: TreesByGoldenId,
        stored: Mapping[str, Tree],
    ) -> dict[str, Tree]:
        sides = {
            name: standing_sides(name, tree, self.football.team_names)
            for members in groups.values()
            for name, tree in members.items()
        }
        named = (side.team for each in sides.values() for side in each.values())
        teams = await GoldenIds.of(self.football.resolver(connection).teams, named)
        ready = {}
        for golden_id, members in groups.items():
            with suppress(NotResolvedError):
                for name, tree in members.items():
                    tree["competition"][0]["competition_id"] = golden_id.rpartition(":")[0]
                    tree["competition_standings"] = [
                        row | {"team_id": teams[side.team]}
                        for row in tree["competition_standings"]
                        if (side := sides[name].get(row["team_id"]))
                    ]
                ready[golden_id] = members
        return await super().compose(connection, batch, ready, stored)


COMPOSERS: dict[str, type[FootballComposer]] = {
    "match": MatchComposer,
    "odds": OddsComposer,
    "competition": StandingsComposer,
}
