import pytest

from tests.unit.guards.matches import GuardedFeed, at, goal, match

DAY = 24 * 60
WON = match("finished", (2, 0), regular=(2, 0), winner="home", events=[goal("g", "H")])
DRAWN = match("finished", (1, 1), regular=(1, 1), winner="draw")
AFTER_EXTRA_TIME = match("finished", (2, 1), regular=(1, 1), winner="home")
AFTER_KICKS = match("finished", (1, 1), regular=(1, 1), shootout=(4, 3), winner="home")
LIVE = match("live", (1, 0), period="first_half")
EXTRA = "first_half_extratime"

STEPS_BACK = {
    "finished to scheduled": (WON, match("scheduled")),
    "live to scheduled": (LIVE, match("scheduled")),
    "break to scheduled": (match("break", (0, 0)), match("scheduled")),
    "to no status": (WON, match(None)),
    "an earlier score": (WON, LIVE),
    "the last minutes": (WON, match("live", (2, 0), period="second_half")),
    "the last minutes of a draw": (DRAWN, match("live", (1, 1), period="second_half", minute=94)),
    "half-time of a draw": (DRAWN, match("break", (1, 1))),
    "before a goal was cancelled": (DRAWN, match("live", (2, 1), period="second_half")),
    "extra time that is over": (AFTER_EXTRA_TIME, match("live", (2, 1), period=EXTRA)),
    "a shoot-out that is over": (AFTER_KICKS, match("live", (1, 1), period="shootout")),
    "an earlier kick-off": (WON, match("scheduled", kickoff_time=at(-7 * DAY))),
    "a stand-in time on the same day": (WON, match("scheduled", kickoff_time=at(300))),
    "an old postponement": (WON, match("postponed", kickoff_time=at(-7 * DAY))),
}
REVERSALS = {
    "extra time": (DRAWN, match("live", (1, 1), period=EXTRA)),
    "extra time, by the clock": (DRAWN, match("live", (1, 1), minute=97)),
    "extra time, by the regular score": (DRAWN, match("break", (1, 1), regular=(1, 1))),
    "extra time, by a goal": (DRAWN, match("live", (2, 1))),
    "extra time in a second leg": (WON, match("live", (2, 0), period=EXTRA)),
    "a shoot-out": (
        match("finished", (2, 2), regular=(1, 1)),
        match("live", (2, 2), period="shootout"),
    ),
    "a postponement": (LIVE, match("postponed")),
    "an abandonment": (LIVE, match("abandoned", (1, 0))),
    "an award": (WON, match("awarded", (0, 3), winner="away")),
    "a replay": (WON, match("scheduled", kickoff_time=at(7 * DAY))),
    "a replay in play": (WON, match("live", (0, 0), kickoff_time=at(DAY))),
    "a delayed kick-off": (match("live", (0, 0)), match("scheduled", kickoff_time=at(300))),
    "VAR in play": (LIVE, match("live", (0, 0), period="first_half")),
    "a corrected result": (WON, DRAWN),
}


@pytest.mark.parametrize(("first", "then"), STEPS_BACK.values(), ids=STEPS_BACK)
def test_a_step_back_holds_the_whole_update_until_the_provider_recovers(first, then):
    feed = GuardedFeed(first)
    result = feed.send(then | {"venue_name": "Elsewhere"})
    assert (result.changes, result.counts.held) == ([], 1)
    assert [(p.cause, p.record) for p in result.problems] == [("step_back", "match m")]
    feed.restart()
    assert feed.send(first).changes == []
    assert feed.held == []


@pytest.mark.parametrize(("first", "then"), REVERSALS.values(), ids=REVERSALS)
def test_a_real_reversal_goes_through(first, then):
    feed = GuardedFeed(first, then)
    assert feed.stored("status home_score") == (then["status"], then["home_score"])


def test_a_step_back_moves_no_watermark_and_holds_up_no_other_match():
    feed = GuardedFeed(match("live", (1, 0), stamp=50), stamped=True)
    result = feed.send(match("scheduled", stamp=90), match("scheduled", match_id="other"))
    assert [change.key for change in result.changes] == [("other",)]
    assert len(feed.send(match("live", (2, 0), stamp=60)).changes) == 1


def test_a_document_that_is_late_anyway_needs_no_review():
    feed = GuardedFeed(WON | {"stamp": at(110)}, stamped=True)
    result = feed.send(match("scheduled", stamp=-60))
    assert (result.changes, result.problems, result.counts.late) == ([], [], 1)


def test_each_match_has_its_own_item_and_accept_applies_just_that_one():
    feed = GuardedFeed()
    feed.send(WON, WON | {"match_id": "n"})
    both = match("scheduled"), match("scheduled", match_id="n")
    feed.send(*both)
    first, _ = feed.send(*both).problems
    assert len(feed.open) == 2
    feed.send(*both, arrives=feed.minute, accepted=[first])
    assert [(d["status"], len(d["events"])) for d in feed.documents] == [
        ("scheduled", 0),
        ("finished", 1),
    ]


def test_a_step_back_within_one_stream_of_patches_is_held():
    feed = GuardedFeed(mode="patch")
    feed.send(LIVE, WON, {"match_id": "m", "status": "scheduled"})
    assert (feed.stored("status"), feed.held) == (("finished",), ["lifecycle"])


def test_a_re_run_of_a_step_back_that_is_long_corrected_opens_nothing():
    feed = GuardedFeed(WON, stamped=True)
    feed.send(stale := match("scheduled", stamp=150), arrives=300)
    feed.send(WON, arrives=301)
    result = feed.send(stale, arrives=300)
    assert (result.changes, result.problems, result.counts.late) == ([], [], 1)


def test_documents_that_are_repeated_after_a_crash_open_nothing():
    feed = GuardedFeed(LIVE, WON)
    for root in feed.state.roots.values():
        for group in root.groups.values():
            group.watermarks, group.listed = {}, {}
    again = feed.send(LIVE, arrives=201, offset=1), feed.send(WON, arrives=202, offset=2)
    assert [(result.changes, result.problems) for result in again] == [([], [])] * 2


def test_it_can_be_switched_off():
    feed = GuardedFeed(WON, match("scheduled"), switched_off=("lifecycle",))
    assert feed.stored("status") == ("scheduled",)
