"""A short run of the chaos harness. `make chaos` runs the long one."""

import copy

from tests.chaos import checker, golden_checker, match_day, notification_checker
from tests.chaos.reader import Reader
from tests.chaos.runs import run_with_faults
from tests.chaos.system_under_test import system_under_test

REPLICAS = {"rules-api": 1, "ingest": 1, "transform": 2, "sink": 1, "conciliate": 1, "notify": 2}
PLAN = [
    ("freeze", "transform"),
    ("kill", "sink"),
    ("kill", "ingest"),
    ("kill", "conciliate"),
    ("freeze", "notify"),
    ("kill", "notify"),
    ("refuse_writes", "postgres"),
]


def lose_a_change(results):
    del results.changes[len(results.changes) // 2]


def repeat_a_change(results):
    results.changes.append(results.changes[0])


def invent_a_change(results):
    results.changes[0]["after"]["home_score"] = 99


def spoil_a_row(results):
    results.current["match"][0]["away_score"] += 1


def lose_a_span(results):
    del results.history["match"][0]


def lose_outcomes(results):
    del results.outcomes[::2]


def end_transactions_early(results):
    for change in results.changes:
        change["transaction"]["last"] = True


def renumber_an_event(golden, players):
    key, change = next(
        (key, change)
        for key, change in golden.keyed_changes
        if (change["after"] or {}).get("player_name") in players
    )
    golden.keyed_changes.append((key, change | {"after": change["after"] | {"event_id": "new"}}))


def last_new_event(notifications):
    return max(n for n, each in enumerate(notifications) if each["type"] == "event.created")


def lose_a_notification(told):
    del told.on_topic[last_new_event(told.on_topic)]
    told.received = list(told.on_topic)


def invent_a_notification(told):
    told.on_topic[last_new_event(told.on_topic)]["data"]["event"]["player_name"] = "Nobody"
    told.received = list(told.on_topic)


def repeat_a_notification(told):
    told.on_topic.append(told.on_topic[-1])


def reverse_the_topic(told):
    told.on_topic.reverse()
    told.received = list(told.on_topic)


def lose_a_delivery(told):
    told.received = told.on_topic[1:]


def reverse_the_deliveries(told):
    told.received.reverse()


async def test_faults_in_mid_stream_leave_the_tables_and_history_of_an_undisturbed_run(
    kafka, postgres, tmp_path
):
    async with system_under_test("short", kafka, postgres, tmp_path, REPLICAS) as system:
        found = await run_with_faults(system, PLAN, at_once=6)
        provider = system.providers[0]
        results = await checker.gather(system, provider)
        golden = await golden_checker.gather(system)
        told = notification_checker.gather(system)
        for schema in ("feed", "golden"):
            await system.query(f"DELETE FROM {schema}.match_events WHERE type = 'goal'")
        reader = Reader(system)
        await reader.poll_each()
    assert found == []

    assert [each.partition(":")[0] for each in reader.findings()].count("half-applied") >= 2
    renumber_an_event(golden, match_day.players_never_withdrawn(system.match_day.documents))
    assert any(each.startswith("unstable id") for each in golden_checker.findings(system, golden))
    for tamper, expected in {
        lose_a_change: "wrong history",
        repeat_a_change: "applied twice",
        invent_a_change: "never happened",
        spoil_a_row: "wrong final row",
        end_transactions_early: "half-applied",
        lose_a_span: "wrong history",
        lose_outcomes: "lost",
    }.items():
        tamper(spoilt := copy.deepcopy(results))
        assert any(each.startswith(expected) for each in checker.findings(provider, spoilt))
    for tamper, expected in {
        lose_a_notification: "lost notification",
        invent_a_notification: "invented notification",
        repeat_a_notification: "repeated notification",
        reverse_the_topic: "notifications out of order",
        lose_a_delivery: "lost delivery",
        reverse_the_deliveries: "deliveries out of order",
    }.items():
        tamper(spoilt := copy.deepcopy(told))
        assert any(each.startswith(expected) for each in notification_checker.findings(spoilt))
