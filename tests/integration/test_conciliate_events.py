"""An event keeps its golden id, on real PostgreSQL."""

import pytest

from matchwire.golden import rulings
from tests.conciliation import goal, live, match
from tests.true_matches import GoalChecker, play

EVENTS = "SELECT event_id, type, minute, player_name FROM golden.match_events ORDER BY minute"


def scored(*events, **fields):
    """Its events' ids are made of their details, as many providers' are."""
    keyed = [e | {"event_id": f"{e['type']} {e['minute']} {e['player_name']}"} for e in events]
    return live(sum(each["type"] == "goal" for each in events), 0, events=keyed, **fields)


def card(minute, player, kind="yellow_card"):
    return goal(0, minute, player, type=kind)


async def test_a_corrected_goal_is_one_create_three_updates_and_one_delete(harness):
    await harness.send("a", scored())
    for minute, player in ((23, None), (23, "Ivo Marrek"), (24, "Ivo Marrek"), (24, "Teo Lund")):
        await harness.send("a", scored(goal(0, minute, player)))
    await harness.send("a", scored())
    changes = await harness.changes("match_events")
    assert "".join(change["op"] for change in changes) == "cuuud"
    assert len({(change["after"] or change["before"])["event_id"] for change in changes}) == 1


async def test_the_id_survives_a_second_provider_a_priority_a_merge_and_a_rerun(harness):
    await harness.send("b", scored(goal(0, 23, "Ivo Marrek"), id="1"))
    await harness.send("c", scored(goal(0, 22, "Marrek"), id="3", at="2030-03-20T15:00"))
    survivor, retiring = [await harness.id_of("match", name) for name in ("b/1", "c/3")]
    query = "SELECT event_id FROM golden.match_events WHERE match_id = $1"
    [original] = await harness.rows(query, survivor)
    await harness.transactions()

    await harness.send("a", scored(goal(0, 24, "I. Marrek"), id="2"))
    await harness.prefer(priority=["a"])
    await harness.rule(rulings.merge, "match", survivor, retiring)
    await harness.send("b", live(1, 0, id="1", events=[goal(77, 23, "Ivo Marrek")]), is_rerun=True)
    await harness.send("b", {"match_id": "1", "deleted": True})
    assert await harness.rows(EVENTS) == [(*original, "goal", 24, "I. Marrek")]
    changes = await harness.changes("match_events")
    assert {c["op"] for c in changes if (c["after"] or c["before"])["match_id"] == survivor} == {
        "u"
    }


async def test_two_goals_a_minute_apart_by_one_player_stay_two(harness):
    first, second = goal(0, 23, "Ivo Marrek"), goal(0, 24, "Ivo Marrek")
    for provider, goals in (("a", 1), ("a", 2), ("b", 1), ("b", 2), ("c", 2)):
        await harness.send(provider, scored(*[first, second][:goals]))
    assert [(c["op"], c["after"]["minute"]) for c in await harness.changes("match_events")] == [
        ("c", 23),
        ("c", 24),
    ]


@pytest.mark.parametrize(
    "corrected",
    [card(31, "Teo Lund"), card(33, "Kai Pell"), card(31, "Kai Pell", "red_card")],
    ids=["player", "minute", "colour"],
)
async def test_a_corrected_card_is_not_a_second_card(harness, corrected):
    for provider in "ba":
        await harness.send(provider, scored(card(31, "Kai Pell")))
    [(event_id, *_)] = await harness.rows(EVENTS)
    for provider in "ba":
        await harness.send(provider, scored(corrected))
        assert await harness.rows(EVENTS) == [
            (event_id, corrected["type"], corrected["minute"], corrected["player_name"])
        ]


async def test_a_rescinded_card_does_not_live_on_with_a_slower_provider(harness):
    booked = scored(card(31, "Kai Pell"))
    for provider, document in (("b", booked), ("a", booked), ("b", scored()), ("c", booked)):
        await harness.send(provider, document)
    assert [change["op"] for change in await harness.changes("match_events")] == ["c", "d"]
    await harness.send("a", scored(card(31, "Kai Pell"), card(70, "Kai Pell")))
    assert [minute for _, _, minute, _ in await harness.rows(EVENTS)] == [70]


async def test_a_true_match_through_three_providers(harness):
    goals, reports = play(28)
    checker = GoalChecker(goals)
    for report in reports:
        await harness.send(report.provider, match("Alder", "Corve") | report.fields)
        [golden] = await harness.db.fetch("TABLE golden.match")
        checker.check(report, golden, events := await harness.db.fetch("TABLE golden.match_events"))
    checker.check_end(golden, events)
    deleted = {c["before"]["info"] for c in await harness.changes("match_events") if not c["after"]}
    assert deleted
    assert deleted <= {goal.name for goal in goals if goal.withdrawn_at}


async def test_a_card_that_all_providers_reinstate_and_move_stands_once(harness):
    steps = ("a", 6), ("b", 6), ("a", None), ("a", 4), ("c", 5), ("c", None), ("b", None)
    for provider, minute in (*steps, ("c", 4), ("b", 4)):
        await harness.send(provider, scored(*[card(minute, "Kai Pell")] * bool(minute)))
    assert [minute for _, _, minute, _ in await harness.rows(EVENTS)] == [4]
    changes = await harness.changes("match_events")
    assert len({(change["after"] or change["before"])["event_id"] for change in changes}) == 1
