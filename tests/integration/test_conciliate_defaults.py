"""What golden matches say where no priority is set, on real PostgreSQL."""

from matchwire.golden.accuracy import error_counts
from tests.conciliation import goal, let_time_pass, live, match

STATE = "SELECT status, home_score, away_score FROM golden.match"


def result(day, home, away):
    return match("Alder", "Corve", f"2020-03-{day:02}T15:00", score=(home, away))


async def test_the_first_provider_with_a_goal_or_a_retraction_leads_without_flapping(harness):
    """These providers send scores only."""
    for provider, goals in zip("amzzazmammza", "000110100111", strict=True):
        await harness.send(provider, live(int(goals), 0))
    assert [c["after"]["home_score"] for c in await harness.changes("match")] == [0, 1, 0, 1]


async def test_a_priority_that_is_set_holds_back_the_others_goals(harness):
    await harness.prefer(priority=["z"])
    await harness.send("z", live(0, 0))
    await harness.send("a", live(1, 0, events=[goal(1, 9, "Keel")]))
    assert await harness.rows(STATE) == [("live", 0, 0)]
    assert await harness.rows("TABLE golden.match_events") == []


async def test_a_stale_live_never_beats_finished(harness):
    await harness.send("a", live(2, 0))
    await harness.send("z", live(1, 0, status="finished"))
    assert await harness.rows(STATE) == [("finished", 1, 0)]
    await harness.prefer(priority=["a"])
    assert await harness.rows(STATE) == [("live", 2, 0)]
    await let_time_pass(harness.db, 121)
    await harness.settle()
    assert await harness.rows(STATE) == [("finished", 1, 0)]


async def test_a_result_goes_by_majority_then_by_measured_accuracy(harness):
    query = "SELECT home_score FROM golden.match ORDER BY kickoff_date"
    await harness.send("a", result(1, 9, 0))
    await harness.send("m", result(1, 1, 0))
    assert (await harness.rows(query), await error_counts(harness.db, "match")) == ([(9,)], {})
    for provider, wrong in (("a", 7), ("m", 2), ("z", 2)):
        await harness.send(provider, result(10, wrong, 0), result(20, 3, 0))
    assert await harness.rows(query) == [(1,), (2,), (3,)]
    # Where the other two differ, there is nothing to check a provider against.
    assert await error_counts(harness.db, "match") == {"a": (2, 1), "m": (1, 0), "z": (1, 0)}


async def test_a_persons_ruling_counts_in_the_accuracy(harness):
    await harness.send("a", result(1, 9, 0))
    await harness.send("m", result(1, 1, 0))
    [item] = await harness.review()
    await harness.decide(item, "accepted", "m")
    assert await error_counts(harness.db, "match") == {"a": (1, 1), "m": (1, 0)}


async def test_a_match_is_stale_only_once_all_its_providers_are_silent(harness):
    async def is_stale_after(seconds):
        await let_time_pass(harness.db, seconds)
        await harness.settle()
        return await harness.db.fetchval("SELECT is_stale FROM golden.match")

    await harness.send("a", live(0, 0))
    assert not await is_stale_after(80)
    await harness.send("b", live(0, 0))
    assert not await is_stale_after(80)
    assert await is_stale_after(80)
    await harness.send("b", live(0, 0, status="finished"))
    assert not await is_stale_after(6000)


async def test_a_slow_feed_is_stale_only_well_after_its_usual_interval(harness):
    await harness.send("a", live(0, 0))
    await harness.db.execute("UPDATE matchwire.live_delivery SET intervals = '{300, 290, 5, 310}'")
    for seconds, is_stale in ((900, False), (900, True)):
        await let_time_pass(harness.db, seconds)
        await harness.settle()
        assert await harness.rows("SELECT is_stale FROM golden.match") == [(is_stale,)]


async def test_each_team_and_player_has_one_name(harness):
    def game(team, day, player):
        events = [goal(1, 5, player, team, player_id="9")]
        return match(team, "Corve", f"2030-03-{day:02}T15:00", score=(1, 0), events=events)

    await harness.send("a", game("Mar United", 2, "I. Marrek"), game("Mar United", 9, "I. Marrek"))
    await harness.send("b", game("Marram United FC", 9, "Ivo Marrek"))
    names = """SELECT home_team_name, player_name FROM golden.match
        JOIN golden.match_events USING (match_id)"""
    assert await harness.rows(names) == [("Marram United FC", "Ivo Marrek")] * 2
    assert await harness.rows("SELECT name FROM warehouse.dim_player") == [("Ivo Marrek",)]
    await harness.prefer(priority=["a"])
    assert await harness.rows(names) == [("Mar United", "I. Marrek")] * 2
