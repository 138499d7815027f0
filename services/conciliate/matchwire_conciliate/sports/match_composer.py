"""Golden matches: reads what survivorship needs, and stores what it has learned."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from types import MappingProxyType

from matchwire.golden.accuracy import ErrorCount, error_counts
from matchwire.golden.matches import IS_STALE
from matchwire.golden.members import provider_of
from matchwire.golden.overrides import Override
from matchwire.golden.sources import Slices, Tree, read_rows
from matchwire.postgres.database import Connection
from matchwire_conciliate import backlog, history, questions, sql
from matchwire_conciliate.backlog import NeedsResolutionError, WorkBatch
from matchwire_conciliate.composer import ComposeInput, TreesByGoldenId
from matchwire_conciliate.overrides import batch as override_batch
from matchwire_conciliate.overrides.correction import OverridePolicy
from matchwire_conciliate.slices import ChangedParts
from matchwire_conciliate.sports import final_score, translation
from matchwire_conciliate.sports.appearances import SQL, Squads
from matchwire_conciliate.sports.features import match_features
from matchwire_conciliate.sports.golden_events import team_ids
from matchwire_conciliate.sports.golden_match import (
    UNTIERED_GROUPS,
    GoldenMatch,
    MatchMember,
)
from matchwire_conciliate.sports.match_resolver import MatchResolver
from matchwire_conciliate.sports.match_state import MatchState
from matchwire_conciliate.sports.override_policy import SportOverridePolicy
from matchwire_conciliate.sports.report_log import IN_PLAY
from matchwire_conciliate.sports.sport import Sport, SportComposer
from matchwire_conciliate.sports.translation import GoldenIds, NotResolvedError
from matchwire_conciliate.survivorship import SOURCES, FieldGroup


class MatchComposer(SportComposer):
    untiered_groups = UNTIERED_GROUPS
    is_shared_by_replicas = True
    derived_columns = MappingProxyType({IS_STALE: "boolean"})

    @property
    def sport(self) -> Sport:
        return self.sports[self.root.name]

    async def resolve_ids(
        self, connection: Connection, batch: WorkBatch, trees: dict[str, Tree]
    ) -> dict[str, str]:
        resolver, odds = MatchResolver(connection, self.sport), self.sports.odds
        assert odds
        remaining = await read_rows(connection, odds, odds, batch.members - trees.keys())
        rows = {
            name: row
            for name, [row] in remaining.items()
            if self.sports.of_odds(row["sport"]) is self.sport
        }
        before = await resolver.matches.get(batch.members)
        linked = await resolver.resolve_matches(batch.members, trees, rows, batch)
        await resolver.follow_up(self.root.name, linked)
        after = await resolver.matches.get({*trees, *resolver.matches.successors})
        if ids := [m.golden_id for m in (*before.values(), *after.values()) if m.name in linked]:
            # Odds follow their match's home side.
            attached = await connection.fetch(SQL["odds_of"], odds.name, ids)
            await backlog.follow_up(connection, [odds.name], [name for (name,) in attached])
        return {name: member.golden_id for name, member in after.items() if member.golden_id}

    async def keeps_identities(
        self, connection: Connection, ids: Mapping[str, str], parts: ChangedParts
    ) -> bool:
        trees = {name: parts.trees[name] for name in ids}
        in_part = {name for name, golden_id in ids.items() if golden_id in parts.slices}
        return ids == await MatchResolver(connection, self.sport).unchanged_ids(trees, in_part)

    async def compose(self, connection: Connection, given: ComposeInput) -> dict[str, Tree]:
        # 1. Put the providers' matches in golden terms, and apply survivorship to each match.
        groups, swapped, players = await self.translate(connection, given.groups, given.slices)
        present = {name for members in groups.values() for name in members}
        gone = given.deleted
        now: datetime = await connection.fetchval("SELECT clock_timestamp()")
        state = MatchState(connection, self.root.name)
        await state.read(present | gone, given.updated, now)
        matches = {}
        for golden_id in filter(groups.get, groups):
            members = {}
            for name, tree in groups[golden_id].items():
                state.logs[name].orient(is_swapped=name in swapped)
                members[name] = MatchMember(tree, state.logs[name], state.activity[name])
            stored = given.stored[golden_id]
            matches[golden_id] = GoldenMatch(self.survivorship, self.rules, members, stored, now)
        # 2. Settle the final scores that differ.
        disputed = {i: each for i, each in matches.items() if final_score.is_disputed(each.rows)}
        errors = await error_counts(connection, self.root.name) if disputed else {}
        ruled = await self._review(connection, disputed, errors, present | gone, now)
        composed: dict[str, Tree] = {golden_id: {} for golden_id in groups}
        checks: dict[str, bool | None] = {}
        for golden_id, match in matches.items():
            # With new tiers, the unchanged slices may take other providers' values.
            if match.note_tiers(ruled.get(golden_id)) and golden_id in given.slices:
                raise NeedsResolutionError
            composed[golden_id] = match.tree(errors)
            translation.name_players(self.sport, composed[golden_id], players)
            checks |= final_score.errors(match.rows, ruled.get(golden_id))
        # 3. Store what the next batch needs.
        rows = {name: row for each in matches.values() for name, row in each.rows.items()}
        in_play = {
            name: name in rows and rows[name]["status"] in IN_PLAY for name in present | gone
        }
        renamed = (pair for match in matches.values() for pair in match.renamed_events.items())
        await sql.for_rows(connection, override_batch.SQL["rename_events"], renamed, list(groups))
        await state.save_logs(present)
        await state.save_checks(present | gone, checks)
        await state.watch_deliveries(in_play, self.rules.silence_seconds)
        timers = dict.fromkeys(groups) | {each: match.timer for each, match in matches.items()}
        await backlog.set_timers(connection, self.root.name, timers)
        return composed

    async def override_policy(
        self, connection: Connection, overrides: list[Override]
    ) -> OverridePolicy:
        return await SportOverridePolicy.of(connection, self.sport, overrides)

    async def translate(
        self, connection: Connection, groups: TreesByGoldenId, slices: Mapping[str, Slices]
    ) -> tuple[TreesByGoldenId, set[str], GoldenIds]:
        """The groups that are resolved, the members with their sides swapped, and the players."""
        trees = {name: tree for each in groups.values() for name, tree in each.items()}
        sport, resolver = self.sport, MatchResolver(connection, self.sport)
        seen = {
            name: match_features(provider_of(name), tree[sport.name][0], sport.team_names)
            for name, tree in trees.items()
        }
        squads = {name: Squads(sport, provider_of(name), seen[name], trees[name]) for name in trees}
        for golden_id, own in slices.items():
            unchanged: Tree = {table: [] for table, names in own.items() if not names}
            trees |= {name: trees[name] | unchanged for name in groups[golden_id]}
        named = (side.team for each in seen.values() for side in each.sides)
        teams = await GoldenIds.of(sport, resolver.teams, named)
        leagues = (each.competition for each in seen.values())
        competitions = await GoldenIds.of(sport, resolver.competitions, leagues)
        people = (p for n in trees for p in translation.players_in(sport, squads[n], trees[n]))
        players = await GoldenIds.of(sport, resolver.players, people, self._player_ranking)
        swapped = await translation.swapped_members(resolver, trees)
        translated = {}
        for golden_id, members in groups.items():
            with suppress(NotResolvedError):
                roots, in_golden_terms = {}, {}
                for name, tree in members.items():
                    root = translation.match_root(
                        golden_id, tree[sport.name][0], seen[name], teams, competitions
                    )
                    roots[name] = translation.swap_sides(root) if name in swapped else root
                golden_sides = team_ids(self.survivorship, roots)
                for name in members:
                    tree = trees[name]
                    sides = golden_sides[::-1] if name in swapped else golden_sides
                    items = translation.match_items(sport, name, tree, squads[name], sides, players)
                    if name in swapped:
                        items = translation.swap_item_sides(self.root, items)
                    in_golden_terms[name] = items | {sport.name: [roots[name]]}
                translated[golden_id] = in_golden_terms
        return translated, swapped, players

    @property
    def _player_ranking(self) -> FieldGroup | None:
        lineups = self.root.children.get("lineups")
        if not (lineups and "player_name" in lineups.columns):
            return None
        return self.survivorship.group(lineups, "player_name")

    async def _review(
        self,
        connection: Connection,
        disputed: Mapping[str, GoldenMatch],
        errors: Mapping[str, ErrorCount],
        members: set[str],
        now: datetime,
    ) -> dict[str, str]:
        """Asks about the disputes that last. Returns the members that people chose, by match."""
        names = [name for match in disputed.values() for name in match.rows]
        changed_at = await history.root_change_times(connection, self.root, names)
        asked = {}
        for golden_id, match in disputed.items():
            due = final_score.review_at(match.rows, changed_at, self.rules.dispute_seconds, now)
            if due > now:
                match.timer = min(due, match.timer or due)
            else:
                golden = match.proposed_result(errors)
                winner = golden[SOURCES]["home_score"]
                asked[golden_id] = final_score.question(self.root.name, match.rows, golden, winner)
        answers = await questions.keep(
            connection, questions.SCORE, self.root.name, members, asked.values()
        )
        return {
            golden_id: name
            for golden_id, question in asked.items()
            for name in final_score.results(disputed[golden_id].rows)
            if provider_of(name) == answers.get(question.a)
        }
