"""Survivorship for one match's events. Pure code."""

from collections.abc import Collection, Mapping
from functools import partial

from matchwire.feedtypes.role_model import EventRoles
from matchwire.golden.members import provider_of
from matchwire.golden.sources import TableRow, Tree
from matchwire_conciliate.progress import ProgressTracker
from matchwire_conciliate.sports.event_ids import EventIds
from matchwire_conciliate.sports.event_matching import same_player, time_of
from matchwire_conciliate.sports.features import SIDES
from matchwire_conciliate.sports.report_log import EventFields, ReportLog, event_fields
from matchwire_conciliate.survivorship import SOURCES, FieldGroup, SourceRow, Survivorship


class GoldenEvents:
    def __init__(
        self,
        survivorship: Survivorship,
        roles: EventRoles,
        trees: Mapping[str, Tree],
        logs: Mapping[str, ReportLog],
        stored: Tree,
        now: float,
    ) -> None:
        """Adds the events that the members list now to their logs."""
        self._survivorship, self._trees = survivorship, trees
        root, self.table = survivorship.root.name, survivorship.root.children["events"]
        self._roots = {name: tree[root][0] for name, tree in trees.items()}
        self._goal_types = ("goal", *roles.families.get("goal", ()))
        teams = [row[f"{side}_team_id"] for row in stored[root] for side in SIDES]
        published = {r["event_id"]: event_fields(r, teams, roles) for r in stored[self.table.name]}
        ids = EventIds(next(iter(self._roots.values()))["match_id"], logs, published, now)
        teams = team_ids(survivorship, self._roots)
        for name, tree in trees.items():
            listed = {r["event_id"]: event_fields(r, teams, roles) for r in tree[self.table.name]}
            ids.update(name, listed, self._roots[name])
        self.reports, self.renamed, self._published = ids.reports, ids.renamed, published.keys()

    def rows(
        self, root: TableRow, tiers: Mapping[str, int], net_scores: Collection[str]
    ) -> list[TableRow]:
        """`net_scores` are the members whose score is taken without the withdrawn goals."""
        rows = {
            (name, row["event_id"]): row
            for name, tree in self._trees.items()
            for row in tree[self.table.name]
        }
        listed = {
            golden_id: candidates
            for golden_id, reports in self.reports.items()
            if (
                candidates := [
                    SourceRow(name, rows[name, each.provider_id], tiers.get(name, 0))
                    for name, each in reports.items()
                    if each.is_listed
                ]
            )
        }
        events = {each: self._event(each, candidates) for each, candidates in listed.items()}
        dropped = {each for each in events if self._is_withdrawn(each, listed[each], tiers)}
        for side in SIDES:
            team, score = root[f"{side}_team_id"], root[f"{side}_score"]
            goals = {
                each: listed[each]
                for each, row in events.items()
                if row["type"] in self._goal_types and row["team_id"] == team
            }
            if score is not None:
                counted = self._within_score(
                    goals, score, root[SOURCES][f"{side}_score"], net_scores
                )
                dropped = (dropped | goals.keys()) - counted
        return [row for golden_id, row in events.items() if golden_id not in dropped]

    def _event(self, golden_id: str, candidates: list[SourceRow]) -> TableRow:
        """Each field comes from its first provider, until one that agreed with it corrects it."""
        reports, preferred = self.reports[golden_id], {}
        for group in self._survivorship.groups(self.table) if len(candidates) > 1 else ():
            names = ("side", "team_id") if group.fields == ("team_id",) else group.fields
            stated = (
                (at, member, values)
                for member, event in reports.items()
                for at, fields in event.versions
                if (values := {name: fields[name] for name in names if name in fields})
            )
            preferred[group.name] = ProgressTracker(partial(_agree, group)).follow(stated).order
        row = self._survivorship.record(self.table, candidates, preferred)
        return row | {"event_id": golden_id}

    def _is_withdrawn(
        self, golden_id: str, listing: list[SourceRow], tiers: Mapping[str, int]
    ) -> bool:
        """One provider's withdrawal is enough, unless the user trusts one that lists it more."""
        rule = self._survivorship.group(self.table, "type")
        return any(
            not any(
                rule.position(each.member) < rule.position(name) and each.tier <= tiers.get(name, 0)
                for each in listing
            )
            for name, report in self.reports[golden_id].items()
            if report.withdrawn_at is not None
        )

    def _within_score(
        self,
        goals: Mapping[str, list[SourceRow]],
        score: int,
        scorer: str,
        net_scores: Collection[str],
    ) -> set[str]:
        """The goals of one side that the golden score counts. `scorer` is that score's provider."""
        ranks, backed = {}, set()
        for golden_id, listing in goals.items():
            is_withdrawn = any(r.withdrawn_at is not None for r in self.reports[golden_id].values())
            # A provider whose score is taken as it stands still counts a withdrawn goal.
            counting = [c.member for c in listing if not is_withdrawn or c.member not in net_scores]
            is_backed = scorer in map(provider_of, counting)
            if is_backed and not is_withdrawn:
                backed.add(golden_id)
            if (
                is_backed
                or not is_withdrawn
                or any(self._roots[m]["status"] == "finished" for m in counting)
            ):
                ranks[golden_id] = (
                    not is_backed,
                    is_withdrawn,
                    golden_id not in self._published,
                    min(each.tier for each in listing),
                    -len(listing),
                    time_of(self.reports[golden_id][listing[0].member].fields),
                )
        return backed.union(sorted(ranks, key=ranks.__getitem__)[: max(score, 0)])


def team_ids(survivorship: Survivorship, roots: Mapping[str, TableRow]) -> list[str | None]:
    """The golden match's home and away teams. Members differ where a person merged the match."""
    candidates = [SourceRow(member, root) for member, root in roots.items()]
    groups = (
        (survivorship.group(survivorship.root, f"{s}_team_id"), f"{s}_team_id") for s in SIDES
    )
    winners = ((group.winner(candidates, (), by_tier=False), name) for group, name in groups)
    return [winner.row[name] if winner else None for winner, name in winners]


def _agree(group: FieldGroup, one: EventFields, other: EventFields) -> bool:
    """Providers spell one player in different ways."""
    column = group.fields[0].removesuffix("_id")
    return one == other or (column.endswith("player") and bool(same_player(one, other, column)))
