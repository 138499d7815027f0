import pytest

from matchwire.cdc.clocks import AsOf
from tests.unit.guards.matches import GuardedFeed, goal, match


def live(goals, stamp):
    events = [goal(str(number), "H") for number in range(goals)]
    return match("live", (goals, 0), stamp=stamp, events=events)


def scores_after_each(*sent):
    """Each is a number of goals, a stamp and an arrival, in minutes."""
    feed, scores = GuardedFeed(stamped=True), []
    for goals, stamp, arrives in sent:
        assert not feed.send(live(goals, stamp), arrives=arrives).problems
        feed.restart()
        scores += feed.stored("home_score")
        assert len(feed.events()) == scores[-1]
    return scores


@pytest.mark.parametrize("ahead", [20.1, 140, 10**7])
def test_a_time_from_the_future_applies_and_makes_no_later_document_late(ahead):
    # The third was written before the second arrived, so a cap at the arrival would make it late.
    assert scores_after_each((0, 5, 6), (1, ahead, 20), (2, 15, 25)) == [0, 1, 2]
    assert scores_after_each((1, ahead, 20), (2, 15, 25)) == [1, 2]


def test_older_stamps_are_still_late_around_a_future_one():
    assert scores_after_each((1, 10, 11), (2, 140, 20), (0, 5, 25)) == [1, 2, 2]


def test_a_clock_that_is_slightly_fast_still_orders_documents():
    assert scores_after_each((2, 20.02, 20), (1, 20.015, 20.01), (0, 5, 21)) == [2, 2, 2]


def test_a_missing_time_applies_and_makes_no_later_document_late():
    feed = GuardedFeed(live(0, 10), live(1, 0) | {"stamp": None}, stamped=True)
    assert [len(feed.send(live(2, stamp)).changes) for stamp in (5, 15)] == [0, 2]


def test_a_future_time_stays_untrusted_once_it_has_passed():
    assert scores_after_each((1, 140, 20), (1, 140, 150), (2, 30, 155)) == [1, 1, 2]


def test_a_re_run_of_a_future_stamped_document_is_as_old_as_its_arrival():
    assert scores_after_each((1, 140, 20), (2, 25, 26), (1, 140, 20)) == [1, 2, 2]


def test_a_future_time_follows_the_news_before_it_in_its_document():
    feed = GuardedFeed(stamped=True, mode="patch")
    feed.send(live(0, 10), live(1, 500), arrives=20)
    assert feed.stored("score") == ((1, 0),)


def test_a_stored_watermark_from_the_future_is_discounted():
    feed = GuardedFeed(live(1, 10), stamped=True)
    for group in feed.state.root(("m",)).groups.values():
        for marks in (group.listed, *group.watermarks.values()):
            marks |= {
                name: AsOf(mark.arrival + 10**10, mark.arrival) for name, mark in marks.items()
            }
    feed.restart()
    feed.send(live(2, 15))
    assert (feed.stored("score"), feed.events()) == (((2, 0),), ["0", "1"])
