"""True matches through three providers with different delays, corrections and withdrawals."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from itertools import islice
from random import Random

import pytest

from matchwire.feedtypes import built_in_feed_types, root_table
from matchwire.golden.priority_model import PriorityRules
from matchwire_conciliate.sports.freshness import Activity
from matchwire_conciliate.sports.golden_match import UNTIERED_GROUPS, GoldenMatch, MatchMember
from matchwire_conciliate.sports.report_log import ReportLog
from matchwire_conciliate.survivorship import Survivorship
from tests.chaos.match_day import snapshots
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


def composed(reports):
    """The golden match and its events after each report."""
    members, golden = {}, {"match": [], "match_events": []}
    for report in reports:
        name, now = f"{report.provider}/1", KICKOFF + timedelta(seconds=report.at)
        log = members[name].log if name in members else ReportLog()
        members[name] = MatchMember(tree_of(report.fields), log, Activity(now, now, []))
        for member in members.values():
            member.activity = member.activity._replace(delivered_at=now)
        golden = GoldenMatch(SURVIVORSHIP, PriorityRules(), members, golden, now).tree({})
        yield golden["match"][0], golden["match_events"]


@pytest.mark.parametrize("seed", [*range(40), 41, 66, 80, 92, 184, 366, 933])
def test_each_true_goal_is_created_once_and_only_withdrawn_ones_are_deleted(seed):
    goals, reports = play(seed)
    checker = GoalChecker(goals)
    for report, golden in zip(reports, composed(reports), strict=True):
        checker.check(report, *golden)
    checker.check_end(*golden)


@pytest.mark.parametrize("seed", [307, 589, 600, 714, 753, 776, 838, 871, 1023])
def test_a_match_in_which_two_goals_pass_for_one_ends_with_the_true_goals(seed):
    goals, reports = play(seed)
    *_, last = composed(reports)
    GoalChecker(goals).check_end(*last)


def one_match(seed):
    """The fault runs' incidents, which are also withdrawn, reinstated and moved."""
    documents = (d for d in islice(snapshots(seed), 200) if d["id"] == "m0")
    return [
        {
            "status": each["state"],
            **{f"{side}_score": each[f"{side}_goals"] for side in ("home", "away")},
            "events": [
                {
                    "event_id": str(one["number"]),
                    "type": {"G": "goal", "Y": "yellow_card"}[one["code"]],
                    "minute": one["minute"],
                    "team_id": SIDES[one["team"] == each["away"]],
                    "player_id": one["player"],
                    "player_name": one["player"],
                }
                for one in each["incidents"]
            ],
        }
        for each in documents
    ]


@pytest.mark.parametrize("seed", [*range(20), 138, 632, 1079])
def test_providers_that_lag_and_skip_states_end_with_the_true_events(seed):
    states, random, now = one_match(seed), Random(seed), KICKOFF
    places = {f"p{number}/1": -1 for number in range(7)}
    paces = {name: random.choice([1, 3, 9]) for name in places}
    members, golden, players = {}, {"match": [], "match_events": []}, defaultdict(set)
    while behind := [name for name, place in places.items() if place < len(states) - 1]:
        now += timedelta(seconds=1)
        for name in random.choices(behind, [paces[name] for name in behind], k=2):
            places[name] = min(places[name] + random.choice([1, 1, 2, 4, 9]), len(states) - 1)
            log = members[name].log if name in members else ReportLog()
            members[name] = MatchMember(tree_of(states[places[name]]), log, Activity(now, now, []))
        members = dict(sorted(members.items()))
        golden = GoldenMatch(SURVIVORSHIP, PriorityRules(), members, golden, now).tree({})
        for event in golden["match_events"]:
            players[event["event_id"]].add(event["player_name"])

    def incidents(events):
        return sorted((each["player_name"], each["type"], each["minute"]) for each in events)

    assert incidents(golden["match_events"]) == incidents(states[-1]["events"])
    assert all(len(names) == 1 for names in players.values())
