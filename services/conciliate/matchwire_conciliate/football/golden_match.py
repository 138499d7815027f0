"""Survivorship for one football match: its root and its events. Pure code."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from matchwire.golden.accuracy import ErrorCount
from matchwire.golden.matches import IS_STALE
from matchwire.golden.members import provider_of
from matchwire.golden.priority_model import PriorityRules
from matchwire.golden.sources import TableRow, Tree
from matchwire_conciliate.football import final_score, freshness, live_score
from matchwire_conciliate.football.event_ids import EventIds
from matchwire_conciliate.football.event_matching import is_goal, same_player, time_of
from matchwire_conciliate.football.features import SIDES
from matchwire_conciliate.football.freshness import Activity
from matchwire_conciliate.football.report_log import (
    IN_PLAY,
    EventFields,
    ReportLog,
    event_fields,
    score_of,
)
from matchwire_conciliate.progress import ProgressTracker
from matchwire_conciliate.survivorship import SOURCES, FieldGroup, SourceRow, Survivorship

UNTIERED_GROUPS = (
    *("competition", "home_team", "away_team", "venue_name", "referee_name"),
    *("kickoff_date", "kickoff_time"),
)
"""Silence is no reason to take these from another provider."""

_SCORES = ("score", "score_halftime", "score_regular", "score_shootout")


@dataclass
class MatchMember:
    """One provider's match, with golden ids and the golden match's sides."""

    tree: Tree
    log: ReportLog
    activity: Activity


class GoldenMatch:
    def __init__(
        self,
        survivorship: Survivorship,
        rules: PriorityRules,
        members: Mapping[str, MatchMember],
        stored: Tree,
        now: datetime,
    ) -> None:
        """Adds what the members say now to their logs, which the caller must store."""
        self._survivorship, self._members, self._now = survivorship, members, now
        self._events_table = survivorship.root.children["events"]
        self._score_rule = survivorship.group(survivorship.root, "home_score")
        order = sorted(members, key=lambda m: (provider_of(m), members[m].activity.changed_at))
        self.rows = {name: members[name].tree["match"][0] for name in order}
        """The members' roots. Of one provider's, the one that it changed last comes last."""
        self._logs = {name: each.log for name, each in members.items()}
        self._published = {row["event_id"] for row in stored["match_events"]}
        ids = self._update_logs(stored)
        self._events, self.renamed_events = ids.reports, ids.renamed
        scores = live_score.ScoreTracker(self._events)
        self._progress = scores.progress(self._logs)
        self._net_scores = {
            name: scores.net(self._logs[name].states[-1], now.timestamp())[0]
            for name, row in self.rows.items()
            if row["status"] in IN_PLAY and score_of(row) and not self._is_ranked(name)
        }
        activity = {name: each.activity for name, each in members.items()}
        deadlines = freshness.silent_from(self.rows, activity, rules.silence_seconds)
        silent = {name for name, at in deadlines.items() if at <= now}
        self._tiers = freshness.tiers(
            self.rows, activity, silent, self._progress.dissenting, self._is_ranked
        )
        stale = [freshness.stale_at(activity[name], rules.silence_seconds) for name in deadlines]
        self._stale_at = max(stale, default=now)
        timers = [self._stale_at, *(deadlines.values() if len(members) > 1 else ())]
        self.timer = min((at for at in timers if at > now), default=None)
        """When the result may differ though no provider has changed anything."""

    def _update_logs(self, stored: Tree) -> EventIds:
        teams = [root[f"{side}_team_id"] for root in stored["match"] for side in SIDES]
        published = {row["event_id"]: event_fields(row, teams) for row in stored["match_events"]}
        now, match_id = self._now.timestamp(), next(iter(self.rows.values()))["match_id"]
        ids = EventIds(match_id, self._logs, published, now)
        teams = team_ids(self._survivorship, self.rows)
        for name, member in self._members.items():
            row, rows = self.rows[name], member.tree["match_events"]
            listed = {each["event_id"]: event_fields(each, teams) for each in rows}
            ids.update(name, listed, row)
            goals = [e.golden_id for e in member.log.events if e.is_listed and is_goal(e.fields)]
            member.log.report_state(row, goals, now)
        return ids

    def _is_ranked(self, member: str) -> bool:
        rule = self._score_rule
        return rule.strategy != "priority" or provider_of(member) in rule.order

    def tree(self, errors: Mapping[str, ErrorCount], ruled: str | None = None) -> Tree:
        """`errors` is by provider, and `ruled` is the member whose final score a person chose."""
        tiers = self._tiers | ({ruled: -1} if ruled else {})
        root = self._root(tiers, errors)
        trees = {name: each.tree for name, each in self._members.items()}
        merged = {"match": [root], "match_events": self._golden_events(root, tiers)}
        return self._survivorship.tree(trees, tiers, merged)

    def proposed_result(self, errors: Mapping[str, ErrorCount]) -> TableRow:
        """The root as the rules make it of the providers that have a final score."""
        final = final_score.results(self.rows)
        return self._root({name: 1 for name in self.rows if name not in final}, errors)

    def _root(self, tiers: Mapping[str, int], errors: Mapping[str, ErrorCount]) -> TableRow:
        candidates = []
        for name, row in self.rows.items():
            if net := self._net_scores.get(name):
                row = row | {"home_score": net[0], "away_score": net[1]}
            candidates.append(SourceRow(name, row, tiers.get(name, 0)))
        periods = list(self._survivorship.root.columns["period"].values or ())
        preferred = {name: self._by_result(name, errors) for name in _SCORES}
        awarded = [name for name, row in self.rows.items() if row["status"] == "awarded"]
        preferred["score"] = [*awarded, *preferred["score"], *self._progress.order]
        preferred["score_shootout"] += sorted(
            self.rows, key=lambda name: -sum(score_of(self.rows[name], "score_shootout") or ())
        )
        preferred["winner"] = self._by_result("score_shootout", errors)
        preferred["status"] = live_score.status_order(self._logs)
        preferred["clock"] = live_score.clock_order(self.rows, periods)
        pools = {"kickoff_date": started} if (started := self._started()) else {}
        root = self._survivorship.record(self._survivorship.root, candidates, preferred, pools)
        return root | {IS_STALE: root["status"] in IN_PLAY and self._stale_at <= self._now}

    def _by_result(self, name: str, errors: Mapping[str, ErrorCount]) -> list[str]:
        """By majority, then by measured accuracy, then by who reported the end first."""
        scores = final_score.results(self.rows, name)
        votes = final_score.votes(scores)

        def rank(member: str) -> tuple[int, float, float]:
            count = errors.get(provider_of(member), ErrorCount(0, 0))
            states = self._logs[member].states
            finished_at = min(state.at for state in states if state.status == "finished")
            rate = count.smoothed_rate if final_score.is_tied(scores) else 0
            return -votes[scores[member]], rate, finished_at

        return sorted(scores, key=rank)

    def _started(self) -> list[str]:
        """Those that have seen it start. The kick-off must not follow the lead in the score."""
        days = {
            name: row["kickoff_date"]
            for name, row in self.rows.items()
            if row["kickoff_date"] and row["status"] in (*IN_PLAY, "finished")
        }
        return [name for name, day in days.items() if max(days.values()) - day <= timedelta(1)]

    def _golden_events(self, root: TableRow, tiers: Mapping[str, int]) -> list[TableRow]:
        rows = {
            (name, row["event_id"]): row
            for name, member in self._members.items()
            for row in member.tree["match_events"]
        }
        listed = {
            golden_id: candidates
            for golden_id, reports in self._events.items()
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
            goals = {e: listed[e] for e, r in events.items() if is_goal(r) and r["team_id"] == team}
            if score is not None:
                counted = self._within_score(goals, score, root[SOURCES][f"{side}_score"])
                dropped = (dropped | goals.keys()) - counted
        return [row for golden_id, row in events.items() if golden_id not in dropped]

    def _event(self, golden_id: str, candidates: list[SourceRow]) -> TableRow:
        """Each field comes from its first provider, until one that agreed with it corrects it."""
        reports, preferred = self._events[golden_id], {}
        for group in self._survivorship.groups(self._events_table) if len(candidates) > 1 else ():
            names = ("side", "team_id") if group.fields == ("team_id",) else group.fields
            stated = (
                (at, member, values)
                for member, event in reports.items()
                for at, fields in event.versions
                if (values := {name: fields[name] for name in names if name in fields})
            )
            preferred[group.name] = ProgressTracker(partial(_agree, group)).follow(stated).order
        row = self._survivorship.record(self._events_table, candidates, preferred)
        return row | {"event_id": golden_id}

    def _is_withdrawn(
        self, golden_id: str, listing: list[SourceRow], tiers: Mapping[str, int]
    ) -> bool:
        """One provider's withdrawal is enough, unless the user trusts one that lists it more."""
        rule = self._survivorship.group(self._events_table, "type")
        return any(
            not any(
                rule.position(each.member) < rule.position(name) and each.tier <= tiers.get(name, 0)
                for each in listing
            )
            for name, report in self._events[golden_id].items()
            if report.withdrawn_at is not None
        )

    def _within_score(
        self, goals: Mapping[str, list[SourceRow]], score: int, scorer: str
    ) -> set[str]:
        """The goals of one side that the golden score counts. `scorer` is that score's provider."""
        ranks, backed = {}, set()
        for golden_id, listing in goals.items():
            is_withdrawn = any(r.withdrawn_at is not None for r in self._events[golden_id].values())
            # A provider whose score is taken as it stands still counts a withdrawn goal.
            counting = [
                c.member for c in listing if not is_withdrawn or c.member not in self._net_scores
            ]
            is_backed = scorer in map(provider_of, counting)
            if is_backed and not is_withdrawn:
                backed.add(golden_id)
            if (
                is_backed
                or not is_withdrawn
                or any(self.rows[m]["status"] == "finished" for m in counting)
            ):
                ranks[golden_id] = (
                    not is_backed,
                    is_withdrawn,
                    golden_id not in self._published,
                    min(each.tier for each in listing),
                    -len(listing),
                    time_of(self._events[golden_id][listing[0].member].fields),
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
