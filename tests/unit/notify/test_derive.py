"""From a golden transaction to notifications."""

import json
from datetime import UTC, datetime

import pytest

from matchwire.definitions import DefinitionError, parse
from matchwire.feedtypes import FeedType, built_in_feed_types
from matchwire_notify.derive import MatchTransaction
from matchwire_notify.subscription import Subscription

FOOTBALL = built_in_feed_types()["match"]
NOW = datetime(2030, 3, 2, 15, 31, tzinfo=UTC)
FIXTURE = {
    "golden_id": "7",
    "competition_id": "1",
    "home_team_id": "2",
    "away_team_id": "3",
    "kickoff_date": "2030-03-02",
    "kickoff_time": "2030-03-02T15:00:00Z",
    "status": "scheduled",
    "home_score": None,
    "away_score": None,
}
LIVE = FIXTURE | {"status": "live", "home_score": 0, "away_score": 0, "minute": 30}
LEADING = LIVE | {"home_score": 1}
GOAL = {"event_id": "g", "type": "goal", "minute": 30, "player_name": None}
LAST_YEAR = {"kickoff_date": "2029-03-02", "kickoff_time": "2029-03-02T15:00:00Z"}


def transaction(before, after, *events, cause="document", kind=FOOTBALL, id="t", user=None):
    """Each event is its state before and after."""
    rows = [(kind.name, before, after)] if before != after else []
    rows += [(f"{kind.name}_{kind.notifications.events}", *event) for event in events]
    changes = [
        {
            "op": "u" if old and new else "c" if new else "d",
            "before": old,
            "after": new,
            "changed": [
                name for name in new or old if (old or {}).get(name) != (new or {}).get(name)
            ],
            "ts_ms": int(NOW.timestamp() * 1000),
            "source": {"feed_type": kind.name, "table": table, "cause": cause, "version": "1"},
            "transaction": {"id": id},
        }
        for table, old, new in rows
    ]
    changes[-1]["root"] = after
    changes[-1]["source"]["user"] = user
    return MatchTransaction(changes, kind.notifications)


def types(*arguments, **options):
    return [each.type for each in transaction(*arguments, **options).notifications()]


def test_a_goal_comes_with_its_match_and_then_its_score():
    goal, score = transaction(LIVE, LEADING, (None, GOAL)).notifications()
    assert json.loads(goal.body) == {
        "id": goal.id,
        "type": "event.created",
        "timestamp": "2030-03-02T15:31:00Z",
        "data": {"feed_type": "match", "match": LEADING, "event": GOAL},
    }
    assert score.type == "score.changed"
    assert json.loads(score.body)["data"]["previous"]["home_score"] == 0
    assert goal.sequence < score.sequence


def test_ids_are_stable_and_distinct():
    def ids(id):
        return [n.id for n in transaction(LIVE, LEADING, (None, GOAL), id=id).notifications()]

    assert ids("a") == ids("a")
    assert len({*ids("a"), *ids("b")}) == 4


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (None, FIXTURE, []),
        (FIXTURE, LIVE, ["match.started"]),
        (FIXTURE | {"status": "postponed"}, LIVE, ["match.started"]),
        (FIXTURE | {"status": None}, FIXTURE, []),
        (LIVE, LIVE | {"minute": 31}, []),
        (LIVE, LIVE | {"status": "break"}, ["match.status_changed"]),
        (LIVE | {"status": "suspended"}, LIVE, ["match.status_changed"]),
        (LIVE, LEADING | {"status": "finished"}, ["score.changed", "match.finished"]),
        (LIVE | {"status": "finished"}, LIVE | {"status": "awarded"}, ["match.status_changed"]),
        (LIVE, LIVE | {"away_score_shootout": 1}, ["score.changed"]),
        (LIVE, LIVE | {"is_stale": True}, ["match.stale"]),
        (LIVE | {"is_stale": True}, LIVE | {"is_stale": True, "minute": 31}, []),
        (FIXTURE, FIXTURE | {"kickoff_time": "2030-03-02T17:00:00Z"}, ["match.rescheduled"]),
        (FIXTURE | {"kickoff_time": None}, FIXTURE, []),
        (FIXTURE, LIVE | {"kickoff_time": "2030-03-02T15:01:07Z"}, ["match.started"]),
        (
            FIXTURE,
            FIXTURE | {"status": "postponed", "kickoff_date": "2030-04-01", "kickoff_time": None},
            ["match.rescheduled", "match.status_changed"],
        ),
    ],
)
def test_a_change_of_the_root(before, after, expected):
    assert types(before, after) == expected


def test_a_scorer_is_named_and_then_the_goal_is_cancelled():
    named = GOAL | {"player_name": "Ivo Marr"}
    [corrected] = transaction(LEADING, LEADING, (GOAL, named)).notifications()
    assert corrected.type == "event.corrected"
    assert json.loads(corrected.body)["data"]["previous"] == {"player_name": None}
    retracted, score = transaction(LEADING, LIVE, (named, None)).notifications()
    assert (retracted.type, score.type) == ("event.retracted", "score.changed")
    assert json.loads(retracted.body)["data"]["event"] == named


def test_an_editors_override_is_news_and_names_the_editor():
    [created] = transaction(LIVE, LIVE, (None, GOAL), cause="override", user="ada").notifications()
    assert (created.type, json.loads(created.body)["data"]["corrected_by"]) == (
        "event.created",
        "ada",
    )


def test_events_of_one_change_come_by_minute():
    events = [(None, GOAL | {"minute": minute}) for minute in (None, 28, 0, 9)]
    found = transaction(LIVE, LIVE, *events).notifications()
    assert [json.loads(n.body)["data"]["event"]["minute"] for n in found] == [0, 9, 28, None]


@pytest.mark.parametrize("cause", ["link", "rerun", "rules"])
def test_what_was_known_before_announces_no_goal_but_does_take_one_back(cause):
    assert types(LIVE, LEADING, (None, GOAL), cause=cause) == []
    assert types(FIXTURE, LEADING, (None, GOAL), cause=cause) == ["match.started"]
    assert types(LEADING, LIVE, (GOAL, None), cause=cause) == ["event.retracted", "score.changed"]
    replaced = (GOAL, None), (None, GOAL | {"event_id": "h"})
    assert types(LEADING, LEADING, *replaced, cause=cause) == []


def test_a_match_that_appears_in_play_announces_only_its_last_minutes():
    events = (None, GOAL | {"event_id": "early", "minute": 4}), (None, GOAL)
    started, created = transaction(None, LEADING, *events).notifications()
    assert (started.type, json.loads(created.body)["data"]["event"]) == ("match.started", GOAL)
    assert types(None, LEADING, *events, cause="link") == []  # A split.


def test_an_old_season_is_silent():
    result = LEADING | {"status": "finished"}
    assert types(None, result, (None, GOAL)) == []
    assert "event.created" not in types(None, LEADING | LAST_YEAR, (None, GOAL))
    assert transaction(FIXTURE | LAST_YEAR, result | LAST_YEAR, (None, GOAL)).is_history
    assert not transaction(FIXTURE, result).is_history
    assert not transaction(LIVE | LAST_YEAR, result | LAST_YEAR).is_history


def regatta(**roles):
    definition = {
        "name": "regatta",
        "key": ["id"],
        "fields": {"id": {}, "phase": {"values": ["due", "on", "over"]}},
        "collections": {"protests": {"key": ["n"], "fields": {"n": {}}}},
        "conciliation": {"match_on": ["id"]},
        "notifications": {"status": "phase", "in_play": ["on"], "finished": ["over"], **roles},
    }
    return parse(FeedType, definition)


def test_a_users_feed_type_is_announced_by_its_roles():
    due, on = ({"golden_id": "9", "phase": phase} for phase in ("due", "on"))
    kind = regatta(unplayed=["due"], events="protests")
    assert types(due, on, (None, {"n": "1"}), kind=kind) == ["match.started", "event.created"]


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ({"status": "faze"}, 'no field "faze"'),
        ({"in_play": ["live"]}, 'no status "live"'),
        ({"events": "protest"}, 'no collection "protest"'),
        ({"score": ["id"]}, '"id" must be a number'),
        ({"start": ["id"]}, '"id" must be a date'),
    ],
)
def test_roles_must_fit_the_fields(roles, message):
    with pytest.raises(DefinitionError, match=f"notifications: .*{message}"):
        regatta(**roles)


@pytest.mark.parametrize(
    ("filters", "is_wanted"),
    [
        ({}, True),
        ({"types": ["match.started"], "feed_types": ["match"], "competitions": ["1"]}, True),
        ({"teams": ["3", "99"]}, True),
        ({"teams": ["2"], "types": ["event.created"]}, False),
        ({"teams": ["1"]}, False),
        ({"competitions": ["2"]}, False),
        ({"feed_types": ["tennis"]}, False),
    ],
)
def test_a_webhooks_filters(filters, is_wanted):
    [started] = transaction(FIXTURE, LIVE).notifications()
    assert Subscription(1, **filters).wants(started) == is_wanted
