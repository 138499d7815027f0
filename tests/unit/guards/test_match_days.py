"""True match days, with stale, future-stamped and contradictory documents mixed in."""

import random

import pytest

from tests.unit.guards.matches import GuardedFeed, at, goal, lineup, match, substitution

PERIODS = [(45, "first_half"), (90, "second_half"), (120, "first_half_extratime")]


def true_states(rng, match_id):
    """What an honest provider would send, by the minute at which it is written."""
    common = {"match_id": match_id, "lineups": lineup(["a", "b"], ["x", "y"])}
    states, events, scores = {-5: match("scheduled", stamp=-5, **common)}, [], {}
    is_cup, minute = rng.random() < 0.5, 0
    while True:
        minute += 15
        chance, goals = rng.random(), [event for event in events if event["type"] == "goal"]
        if chance < 0.4:
            events = [*events, goal(f"g{minute}", rng.choice("HA"))]
        elif chance < 0.7 and goals and minute - 15 not in (45, 90):
            events = [event for event in events if event["event_id"] != f"g{minute - 15}"]
        if minute == 60:
            events = [*events, substitution(60, "x", "a")]
        teams = [event["team_id"] for event in events if event["type"] == "goal"]
        score = teams.count("H"), teams.count("A")
        if name := {45: "half", 90: "regular"}.get(minute):
            scores[name] = score
        period = next(name for end, name in PERIODS if minute <= end)
        now = {"events": events, **scores, **common}
        states[minute] = match("live", score, stamp=minute, period=period, **now)
        is_level = score[0] == score[1]
        if minute == 120 or (minute == 90 and not (is_cup and is_level)):
            break
    kicks = rng.choice([(4, 3), (2, 4)]) if is_cup and is_level else None
    home, away = kicks or score
    winner = "home" if home > away else "away" if away > home else "draw"
    end = minute + 2
    states[end] = match("finished", score, stamp=end, shootout=kicks, winner=winner, **now)
    return states


def contradicted(rng, true):
    swapped = [
        event | {"player_id": event["related_player_id"], "related_player_id": event["player_id"]}
        for event in true["events"]
    ]
    faults = [{"events": swapped}]
    if (home := true["home_score"]) is not None:
        faults += [
            {"home_score": -1},
            {"home_score_halftime": home + 1, "away_score_halftime": 0},
            {"events": [goal(f"false{number}", "H") for number in range(home + 1)]},
        ]
    if true["status"] == "finished":
        faults += [
            {"winner": "away" if true["winner"] == "home" else "home"},
            {"home_score": None, "away_score": None},
            {"home_score_shootout": 3, "away_score_shootout": 3},
        ]
    return true | rng.choice(faults)


def garbled(rng, states, minute):
    """The state at this minute, or an older one, with any stamp, and perhaps a contradiction."""
    *older, latest = (state for written, state in states.items() if written <= minute)
    kind = rng.choice(["stale", "restamped", "future", "contradictory"])
    if kind == "contradictory" or not older:
        return contradicted(rng, latest)
    if kind == "future":
        return rng.choice([*older, latest]) | {"stamp": at(minute + rng.choice([90, 10**6]))}
    return rng.choice(older) | ({"stamp": latest["stamp"]} if kind == "restamped" else {})


def assert_possible(row):
    score = row["home_score"], row["away_score"]
    assert row["status"] != "finished" or None not in score
    assert (score[0] or 0) >= (row["home_score_halftime"] or 0) >= 0
    assert not any(event["event_id"].startswith("false") for event in row["events"])
    assert all(e["player_id"] == "x" for e in row["events"] if e["type"] == "substitution")


def summary(row, true):
    fields = {name: row[name] for name in true if name not in ("stamp", "kickoff_time", "lineups")}
    events = sorted((e["event_id"], e["team_id"], e["player_id"]) for e in row["events"])
    return fields | {"events": events}


@pytest.mark.parametrize("seed", range(30))
def test_the_final_rows_are_the_true_ones(seed):
    rng, feed = random.Random(seed), GuardedFeed(stamped=True)
    day = {match_id: true_states(rng, match_id) for match_id in "pqr"}
    results = {match_id: states[max(states)] for match_id, states in day.items()}
    phases = dict.fromkeys(day, 0)

    def send(documents, minute):
        feed.send(*documents, arrives=minute)
        if rng.random() < 0.1:
            feed.restart()
        for row in feed.documents:
            assert_possible(row)
            phase = ["scheduled", "live", "finished"].index(row["status"])
            assert phase >= phases[row["match_id"]]
            phases[row["match_id"]] = phase

    for minute in range(0, 135, 10):
        send([states[max(m for m in states if m <= minute)] for states in day.values()], minute)
        send([garbled(rng, states, minute + 1) for states in day.values()], minute + 1)
    # The provider never sends a true document again.
    for minute in range(140, 260, 15):
        send([garbled(rng, states, minute) for states in day.values()], minute)
    for row in feed.documents:
        true = results[row["match_id"]]
        assert summary(row, true) == summary(true, true)
    send(results.values(), 300)
    assert feed.held == []
