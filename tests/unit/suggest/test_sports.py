"""Suggestions follow from a feed type's roles and checks, whatever it is called."""

import json
from importlib.resources import files

from matchwire.definitions import parse
from matchwire.engine.documents import preview
from matchwire.feedtypes import FeedType, built_in_feed_types
from matchwire.rules import Bundle, Mapper
from matchwire.suggest import suggest

MATCH, BASKETBALL, TENNIS = map(built_in_feed_types().get, ("match", "basketball", "tennis"))
SIDES = {"home": {"id": "t1", "name": "Wenlow"}, "away": {"id": "t2", "name": "Tarvin"}}
GAME = {"id": 4101, "start": "2031-03-08T15:00:00Z", "status": "finished", **SIDES}


def suggested(document, feed_type=MATCH):
    data = json.dumps(document).encode()
    found = suggest([data], feed_type)
    mapper = Mapper(Bundle(provider="x", rule_set=found.rule_set, feed_type=feed_type))
    return found, preview(mapper, data)


def sure(found):
    return {rule.target for rule in found.rules if rule.sure}


def goal(minute, team, **more):
    return {"type": "goal", "minute": minute, "team_id": team, "player": "Ivo Marr", **more}


def test_a_renamed_feed_type_gets_the_same_rules():
    data = (files("matchwire.packs") / "api-football/samples/match-details.json").read_bytes()
    game = MATCH.model_copy(update={"name": "game"})
    ours, theirs = (suggest([data], each).rule_set.as_written() for each in (game, MATCH))
    assert ours == theirs | {"feed_type": "game"}
    assert "events" in ours["layouts"][0]["collections"]


def test_the_goals_pick_the_score():
    scores = {"score": {"home": 2, "away": 2}, "goals_total": {"home": 0, "away": 2}}
    _, result = suggested(GAME | scores | {"incidents": [goal(16, "t2"), goal(31, "t2")]})
    [match] = result.documents
    assert (match["home_score"], match["away_score"]) == (0, 2)


def test_rules_whose_goals_miss_the_score_are_not_sure():
    game = GAME | {"score": {"home": 1, "away": 1}}
    scoring = {"home_score", "away_score", "events.type", "events.team_id"}
    assert sure(suggested(game | {"incidents": [goal(16, "t1"), goal(31, "t2")]})[0]) >= scoring
    for teams in (["t2"], ["t2", "t2"], ["t1", "t2", "t2"]):
        found, _ = suggested(game | {"incidents": [goal(9 + n, t) for n, t in enumerate(teams)]})
        assert not sure(found) & scoring


def test_a_goal_that_is_listed_twice_counts_once():
    card = {"type": "yellow card", "minute": 50, "team_id": "t1", "player": "Otto Pell"}
    lists = {"incidents": [goal(16, "t2"), card], "goals": [goal(15, "t2")]}
    _, result = suggested(GAME | {"score": {"home": 0, "away": 1}} | lists)
    assert [event["type"] for event in result.documents[0]["events"]] == ["goal", "yellow_card"]


def test_an_unknown_incident_goes_to_review():
    incidents = [goal(16, "t2"), goal(31, "t2"), goal(40, "t1", type="ZQ")]
    _, result = suggested(GAME | {"score": {"home": 0, "away": 2}, "incidents": incidents})
    assert [event["type"] for event in result.documents[0]["events"]] == ["goal", "goal"]
    assert [(one.cause, one.value) for one in result.problems] == [("unknown_lookup_value", "ZQ")]


def test_high_scores_quarters_and_whole_names():
    def side(city, name, quarters):
        periods = [{"points": points} for points in quarters]
        return {
            "id": city[0] + "7",
            "city": city,
            "name": name,
            "score": sum(quarters),
            "periods": periods,
        }

    teams = {
        "home": side("Quay", "Gulls", [27, 22, 30, 25]),
        "away": side("Dune", "Foxes", [24, 29, 21, 27]),
    }
    found, result = suggested(GAME | teams, BASKETBALL)
    [game] = result.documents
    assert (game["home_team_name"], game["home_score"], game["away_score"]) == (
        "Quay Gulls",
        104,
        101,
    )
    assert [tuple(period.values()) for period in game["periods"]] == [
        (1, 27, 24),
        (2, 22, 29),
        (3, 30, 21),
        (4, 25, 27),
    ]
    assert "periods.away_score" in sure(found)


def test_sets_are_counted_where_no_score_is_stated():
    def side(number, name, won):
        return {"id": f"p{number}", "player": {"name": name}, "sets": [{"winner": w} for w in won]}

    sides = {
        "home": side(1, "Ivo Marr", [True, False, True]),
        "away": side(2, "Otto Pell", [False, True, False]),
    }
    [match] = suggested(GAME | sides, TENNIS)[1].documents
    assert (match["home_team_name"], match["home_score"], match["away_score"]) == ("Ivo Marr", 2, 1)


def test_a_list_that_only_has_an_id_and_a_name_is_not_surely_the_line_ups():
    lineups = {"key": ["player_id"], "fields": {"player_id": {}, "player_name": {}, "team_id": {}}}
    own = parse(
        FeedType,
        {"name": "bout", "key": ["id"], "fields": {"id": {}}, "collections": {"lineups": lineups}},
    )
    teams = [{"team_id": f"t{n}", "player_id": f"c{n}"} for n in (1, 2)]
    assert not {name for name in sure(suggested({"id": 7, "teams": teams}, own)[0]) if "." in name}
    assert "lineups.player_id" in sure(suggested({"id": 7, "lineups": teams}, own)[0])
