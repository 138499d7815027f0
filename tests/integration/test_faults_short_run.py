"""A short run of the chaos harness. `make chaos` runs the long one."""

import copy

from tests.chaos import checker
from tests.chaos.runs import play_through
from tests.chaos.world import running_world

REPLICAS = {"rules-api": 1, "ingest": 1, "transform": 2, "sink": 1, "conciliate": 1}
PLAN = [
    ("freeze", "transform"),
    ("kill", "sink"),
    ("kill", "ingest"),
    ("kill", "conciliate"),
    ("refuse_writes", "postgres"),
]


def lose_a_change(evidence):
    del evidence.changes[len(evidence.changes) // 2]


def repeat_a_change(evidence):
    evidence.changes.append(evidence.changes[0])


def invent_a_change(evidence):
    evidence.changes[0]["after"]["home_score"] = 99


def spoil_a_row(evidence):
    evidence.current["match"][0]["away_score"] += 1


def lose_a_span(evidence):
    del evidence.history["match"][0]


def lose_outcomes(evidence):
    del evidence.outcomes[::2]


async def test_faults_in_mid_stream_leave_the_tables_and_history_of_an_undisturbed_run(
    kafka, postgres, tmp_path
):
    async with running_world(kafka, postgres, tmp_path, REPLICAS) as world:
        found = await play_through(world, "short", PLAN, at_once=6)
        provider = world.providers[0]
        evidence = await checker.gather(world, provider)
    assert found == []

    for tamper, broken_promise in {
        lose_a_change: "wrong history",
        repeat_a_change: "applied twice",
        invent_a_change: "never happened",
        spoil_a_row: "wrong final row",
        lose_a_span: "wrong history",
        lose_outcomes: "lost",
    }.items():
        tamper(spoilt := copy.deepcopy(evidence))
        assert any(each.startswith(broken_promise) for each in checker.findings(provider, spoilt))
