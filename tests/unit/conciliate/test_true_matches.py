"""True matches through three providers with different delays, corrections and withdrawals."""

from datetime import UTC, datetime, timedelta

import pytest

from matchwire.feedtypes import built_in_feed_types, root_table
from matchwire.golden.priority_model import PriorityRules
from matchwire_conciliate.football.freshness import Activity
from matchwire_conciliate.football.golden_match import UNTIERED_GROUPS, GoldenMatch, MatchMember
from matchwire_conciliate.football.report_log import ReportLog
from matchwire_conciliate.survivorship import Survivorship
from tests.true_matches import SIDES, GoalChecker, play

MATCH = built_in_feed_types()["match"]
ROOT = root_table(MATCH)
SURVIVORSHIP = Survivorship(MATCH, ROOT, PriorityRules(), UNTIERED_GROUPS)
KICKOFF = datetime(2030, 3, 2, 15, tzinfo=UTC)


def tree_of(fields):
    def row(table, values):
        return {name: values.get(name) for name in table.columns} | {"match_id": "1"}

    teams = {"home_team_id": SIDES[0], "away_team_id": SIDES[1]}
    return {table.name: [] for table in ROOT.walk()} | {
        "match": [row(ROOT, fields | teams)],
        "match_events": [row(ROOT.children["events"], each) for each in fields["events"]],
    }


@pytest.mark.parametrize("seed", [*range(40), 41, 66, 80, 92, 184, 366])
def test_each_true_goal_is_created_once_and_only_withdrawn_ones_are_deleted(seed):
    goals, reports = play(seed)
    checker, members, golden = GoalChecker(goals), {}, {"match": [], "match_events": []}
    for report in reports:
        name, now = f"{report.provider}/1", KICKOFF + timedelta(seconds=report.at)
        log = members[name].log if name in members else ReportLog()
        members[name] = MatchMember(tree_of(report.fields), log, Activity(now, now, []))
        for member in members.values():
            member.activity = member.activity._replace(delivered_at=now)
        golden = GoldenMatch(SURVIVORSHIP, PriorityRules(), members, golden, now).tree({})
        checker.check(report, golden["match"][0], golden["match_events"])
    checker.check_end(golden["match"][0], golden["match_events"])
