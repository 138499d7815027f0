"""Survivorship for one match or race. Pure code."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from matchwire.golden.accuracy import ErrorCount
from matchwire.golden.matches import IS_STALE
from matchwire.golden.members import provider_of
from matchwire.golden.priority_model import PriorityRules
from matchwire.golden.sources import TableRow, Tree
from matchwire_conciliate.sports import final_score, freshness, live_score
from matchwire_conciliate.sports.event_matching import is_goal
from matchwire_conciliate.sports.freshness import Activity
from matchwire_conciliate.sports.golden_events import GoldenEvents
from matchwire_conciliate.sports.report_log import (
    IN_PLAY,
    ReportLog,
    score_of,
)
from matchwire_conciliate.survivorship import SourceRow, Survivorship

UNTIERED_GROUPS = (
    *("competition", "home_team", "away_team", "venue_name", "referee_name"),
    *("kickoff_date", "kickoff_time", "local_date", "name"),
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
        self._survivorship, self._now = survivorship, now
        root = survivorship.root
        ruled = "home_score" if "home_score" in root.columns else "status"
        self._score_rule = survivorship.group(root, ruled)
        order = sorted(members, key=lambda m: (provider_of(m), members[m].activity.changed_at))
        self.rows = {name: members[name].tree[root.name][0] for name in order}
        """The members' roots. Of one provider's, the one that it changed last comes last."""
        self._logs = {name: each.log for name, each in members.items()}
        self._trees = {name: each.tree for name, each in members.items()}
        self._events, roles, at = None, survivorship.feed_type.roles, now.timestamp()
        if roles and roles.events:
            self._events = GoldenEvents(
                survivorship, roles.events, self._trees, self._logs, stored, at
            )
        for name, log in self._logs.items():
            goals = [
                each.golden_id for each in log.events if each.is_listed and is_goal(each.fields)
            ]
            log.report_state(self.rows[name], goals, at)
        self.renamed_events = self._events.renamed if self._events else {}
        scores = live_score.ScoreTracker(self._events.reports if self._events else {})
        self._progress = scores.progress(self._logs)
        self._net_scores = {
            name: scores.net(self._logs[name].states[-1], at)[0]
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

    def _is_ranked(self, member: str) -> bool:
        rule = self._score_rule
        return rule.strategy != "priority" or provider_of(member) in rule.order

    def note_tiers(self, ruled: str | None) -> bool:
        """`ruled` is the member whose final score a person chose. True if a tier has changed."""
        self._tiers |= {ruled: -1} if ruled else {}
        before = [log.tier for log in self._logs.values()]
        for name, log in self._logs.items():
            log.tier = self._tiers.get(name, 0)
        return before != [log.tier for log in self._logs.values()]

    def tree(self, errors: Mapping[str, ErrorCount]) -> Tree:
        """`errors` is by provider."""
        tiers = self._tiers
        root = self._root(tiers, errors)
        merged = {self._survivorship.root.name: [root]}
        if self._events:
            merged[self._events.table.name] = self._events.rows(root, tiers, self._net_scores)
        if periods := self._survivorship.root.children.get("periods"):
            # They must add up to the score, so they come from a provider that agrees with it.
            apart = {name: int(score_of(row) != score_of(root)) for name, row in self.rows.items()}
            merged[periods.name] = self._survivorship.collection(periods, self._trees, apart)
        return self._survivorship.tree(self._trees, tiers, merged)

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
        period = self._survivorship.root.columns.get("period")
        periods = list(period.values or ()) if period and period.type == "text" else None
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
