import copy
import json

import pytest

from matchwire.cdc.differ import Arrival
from matchwire.cdc.state import MemoryState
from matchwire.guards import apply_guards
from tests.unit.guards.matches import GuardedFeed, goal, lineup, mapper, match, substitution

RESULT = "status score half regular shootout winner"
SQUAD = lineup(["a", "b"], ["x", "y"])


def finished(score, **fields):
    return match("finished", score, **fields)


@pytest.mark.parametrize(
    ("document", "shootout", "winner"),
    [
        (finished((2, 0), winner="away"), None, "home"),
        (finished((0, 1), winner="draw"), None, "away"),
        (finished((0, 1)), None, "away"),
        (finished((1, 1), shootout=(2, 4), winner="draw"), (2, 4), "away"),
        (finished((2, 1), shootout=(1, 3), winner="away"), (1, 3), "home"),
        (finished((2, 1), shootout=(0, 0), winner="home"), None, "home"),
        (finished((1, 1), shootout=(0, 0), winner="draw"), None, "draw"),
        (finished((1, 1)), None, None),
        (finished((1, 1), period="shootout", winner="away"), None, "away"),
        (match("awarded", (2, 0), winner="away"), None, "away"),
        (match("live", (1, 1), shootout=(3, 3)), (3, 3), None),
    ],
)
def test_the_winner_is_derived_where_the_document_settles_it(document, shootout, winner):
    assert GuardedFeed(document).stored("shootout winner") == (shootout, winner)


LIVE = match("live", (1, 1), half=(1, 0))
TRUE = finished((1, 1), half=(1, 0), shootout=(4, 3), winner="home")
CONTRADICTIONS = {
    "no score": (finished(None), "score", ("live", (1, 1), (1, 0), None, None, None)),
    "half a score": (finished((1, None)), "score", ("live", (1, 1), (1, 0), None, None, None)),
    "negative": (
        match("break", (-1, 1)),
        "score",
        ("break", (1, 1), (1, 0), None, None, None),
    ),
    "below half-time": (
        finished((2, 1), half=(1, 2)),
        "partial_scores",
        ("finished", (2, 1), (1, 0), None, None, "home"),
    ),
    "below the stored half-time too": (
        finished((0, 1), half=(1, 0)),
        "partial_scores",
        ("finished", (0, 1), None, None, None, "away"),
    ),
    "negative half-time": (
        match("live", (1, 1), half=(0, -1)),
        "partial_scores",
        ("live", (1, 1), (1, 0), None, None, None),
    ),
    "below the regular score": (
        finished((2, 2), half=(1, 0), regular=(2, 3)),
        "partial_scores",
        ("finished", (2, 2), (1, 0), None, None, None),
    ),
    "a level shoot-out": (
        finished((1, 1), shootout=(4, 4), winner="draw"),
        "tiebreak",
        ("finished", (1, 1), None, None, None, None),
    ),
    "a winner of a level shoot-out": (
        finished((1, 1), shootout=(4, 4), winner="home"),
        "tiebreak",
        ("finished", (1, 1), None, None, None, None),
    ),
    "a draw after a shoot-out": (
        finished((1, 1), period="shootout", winner="draw"),
        "winner",
        ("finished", (1, 1), None, None, None, None),
    ),
    "a winner of a draw": (
        finished((1, 1), winner="away"),
        "winner",
        ("finished", (1, 1), None, None, None, None),
    ),
}


@pytest.mark.parametrize(("wrong", "guard", "row"), CONTRADICTIONS.values(), ids=CONTRADICTIONS)
def test_a_contradicting_part_is_held_until_the_provider_corrects_it(wrong, guard, row):
    feed = GuardedFeed(LIVE)
    for _ in range(2):
        [problem] = feed.send(wrong | {"venue_name": "Quay Park"}).problems
        assert (problem.cause, problem.kind) == ("contradiction", guard)
        assert feed.stored(f"{RESULT} venue_name") == (*row, "Quay Park")
    feed.send(TRUE)
    assert feed.held == []


WRONG_GOALS = finished((0, 2), winner="away", events=[goal("1", "H"), goal("2", "H")])
STARTER_ON = match("live", (0, 0), events=[substitution(60, "a", "b")], lineups=SQUAD)


@pytest.mark.parametrize(
    "wrong",
    [WRONG_GOALS, STARTER_ON, *(wrong for wrong, _, _ in CONTRADICTIONS.values())],
)
def test_accept_applies_a_contradiction_and_its_repeats_are_quiet(wrong):
    feed = GuardedFeed(LIVE)
    feed.send(wrong, arrives=300, accepted=feed.send(wrong, arrives=300).problems)
    scores = [name for name in wrong if "_score" in name]
    assert feed.stored(" ".join(scores)) == tuple(wrong[name] for name in scores)
    assert wrong["winner"] in (None, *feed.stored("winner"))
    assert len(feed.events()) == len(wrong["events"])
    repeat = feed.send(wrong, arrives=301)
    assert (repeat.changes, repeat.problems) == ([], [])


def test_a_result_is_not_replaced_by_one_that_contradicts_itself():
    feed = GuardedFeed(TRUE)
    assert feed.send(TRUE | {"away_score_shootout": 4, "winner": None}).changes == []
    assert feed.send(finished(None)).changes == []


def test_goals_beyond_the_score_are_held_and_delete_no_stored_one():
    feed = GuardedFeed(match("live", (0, 1), events=[goal("true", "A")]))
    events = [*WRONG_GOALS["events"], goal("3", "A"), goal("card", "H", "red_card")]
    result = feed.send(WRONG_GOALS | {"events": events})
    assert [p.reason for p in result.problems] == [
        "the listed goals give 2-1, but the score is 0-2"
    ]
    assert result.counts.held == 2
    assert (feed.stored("score"), feed.events()) == (((0, 2),), ["3", "card", "true"])
    feed.send(finished((0, 2), events=[goal("true", "A")]))
    assert (feed.held, feed.events()) == ([], ["true"])


def test_goals_of_no_known_side_count_towards_the_total():
    feed = GuardedFeed()
    feed.send(match("live", (1, 0), events=[goal("1", "H"), goal("2", None)]))
    assert (feed.held, feed.events()) == (["goals"], [])


def test_a_score_that_drops_below_its_stored_goals_is_reported():
    feed = GuardedFeed(match("live", (1, 0), events=[goal("1", "H")]))
    feed.send(match("live", (0, 0), events=[goal("1", "H")]))
    assert (feed.stored("score"), feed.held) == (((0, 0),), ["goals"])


def test_an_own_goal_under_the_side_that_conceded_it_is_moved():
    feed = GuardedFeed(finished((0, 2), events=[goal("1", "H", "own_goal"), goal("2", "A")]))
    assert feed.events("event_id team_id") == ["1 A", "2 A"]


def test_an_incomplete_list_and_shoot_out_kicks_are_quiet():
    events = [goal("1", "H"), goal("2", "A", "shootout_goal")]
    assert GuardedFeed(finished((3, 0), events=events)).events() == ["1", "2"]


def test_news_that_comes_in_parts_is_quiet():
    feed = GuardedFeed(match("live", (0, 0)), mode="patch")
    for part in (
        {"events": [goal("1", "H")]},
        {"home_score_halftime": 1, "away_score_halftime": 0},
        {"status": "finished"},
        {"winner": "home"},
        {"home_score": 1},
    ):
        assert not feed.send({"match_id": "m", **part}).problems
    assert feed.stored(RESULT) == ("finished", (1, 0), (1, 0), None, None, "home")


@pytest.mark.parametrize(
    "listed",
    [
        [(60, "x", "a"), (70, "y", "x")],
        [(60, "a", "x"), (70, "x", "y")],
        [(70, "x", "y"), (60, "a", "x")],
        [(60, "x", "a"), (70, "x", "y")],
    ],
)
@pytest.mark.parametrize("layout", ["matches", "incidents"])
def test_the_line_up_shows_who_comes_on(listed, layout):
    feed = GuardedFeed(first := match("live", (0, 0), lineups=SQUAD))
    events = [substitution(*each) for each in listed]
    assert not feed.send(first | {"events": events}, layout=layout).problems
    assert feed.events("minute player_id related_player_id") == ["60 x a", "70 y x"]


def test_a_starter_may_return_and_a_substitute_need_not_be_listed():
    events = [substitution(30, "x", "a"), substitution(60, "a", "x"), substitution(70, "z", "b")]
    feed = GuardedFeed(match("live", (0, 0), events=events, lineups=SQUAD))
    assert feed.events("minute player_id") == ["30 x", "60 a", "70 z"]


def test_a_starter_who_comes_on_for_a_starter_is_held():
    feed = GuardedFeed()
    feed.send(STARTER_ON)
    assert (feed.held, feed.events()) == (["substitutions"], [])


def test_a_fault_in_a_guard_holds_only_its_document(monkeypatch):
    feed = GuardedFeed(LIVE)
    with monkeypatch.context() as patch:
        patch.setattr("matchwire.guards.document.check_scores", lambda *_: 1 / 0)
        result = feed.send(TRUE)
    assert ([problem.kind for problem in result.problems], result.changes) == (["failure"], [])
    feed.send(TRUE)
    assert feed.stored("status") == ("finished",)


def test_guards_leave_the_mapped_records_as_they_are():
    events = [goal("1", "A"), substitution(60, "a", "x")]
    wrong = finished((2, 0), half=(3, 0), winner="away", stamp=999, events=events, lineups=SQUAD)
    mapped = mapper(stamped=True).map(json.dumps({"matches": [wrong]}).encode())

    def contents():
        [root] = mapped.roots.records
        items = root.collections["events"]
        return root.values, root.updated_at, items.unidentified, [e.values for e in items.records]

    before = copy.deepcopy(contents())
    guarded = apply_guards(mapper(stamped=True), mapped, MemoryState(), Arrival(0, "0."))
    assert len(guarded.problems) == 2
    assert contents() == before
