"""Where names and codes say little, the values decide, and what is guessed is not sure."""

import json

import pytest

from matchwire.suggest import suggest
from tests.unit.suggest.season import MATCH, mapped, season

GAMES = season()
PLAYED = 24


def suggested(document):
    data = json.dumps(document).encode()
    suggestion = suggest([data], MATCH)
    return {rule.target: rule for rule in suggestion.rules}, mapped(suggestion.rule_set, data)


def match(game, **more):
    return {"id": game.id, "start": game.iso, "home": game.home, "away": game.away} | more


def scores(documents):
    return [(one["home_score"], one["away_score"]) for one in documents]


def with_zeros(status):
    return [
        match(
            g, homeScore=g.h * (at < PLAYED), awayScore=g.a * (at < PLAYED), **status(at < PLAYED)
        )
        for at, g in enumerate(GAMES)
    ]


@pytest.mark.parametrize(("over", "to_come"), [(-1, 0), ("complete", "incomplete")])
def test_a_code_of_only_the_last_goalless_matches_means_scheduled(over, to_come):
    rules, documents = suggested(with_zeros(lambda played: {"status": over if played else to_come}))
    assert [one["status"] for one in documents] == ["finished"] * PLAYED + ["scheduled"] * 6
    assert scores(documents) == [(g.h, g.a) for g in GAMES[:PLAYED]] + [(None, None)] * 6
    assert not rules["status"].sure
    assert not rules["home_score"].sure


def test_scores_that_end_in_a_run_of_zeros_are_not_sure():
    rules, _ = suggested(with_zeros(lambda played: {}))
    assert not rules["home_score"].sure
    assert "the last 6 matches are 0-0" in rules["home_score"].reason


def test_the_final_score_is_the_pair_that_has_a_half_time_score():
    def row(g):
        return match(g, HZQ=g.id % 4, AZQ=g.id % 3, HQQ=g.h, AQQ=g.a, HWQ=g.hh, AWQ=g.ha)

    _, documents = suggested([row(g) for g in GAMES])
    assert scores(documents) == [(g.h, g.a) for g in GAMES]


@pytest.mark.parametrize(
    "write",
    [
        lambda g: {"home_scores": [g.h, g.hh, 0, 0, 5], "away_scores": [g.a, g.ha, 0, 0, 7]},
        lambda g: {"results": [{"position": "2", "value": g.a}, {"position": "1", "value": g.h}]},
        lambda g: {"ft": {"v": g.a, "h": g.h}},
    ],
    ids=["first of a list", "by position", "h and v"],
)
def test_scores_without_a_name_of_their_own(write):
    _, documents = suggested([match(g, **write(g)) for g in GAMES[:4]])
    assert scores(documents) == [(g.h, g.a) for g in GAMES[:4]]


def test_a_list_is_known_by_the_type_of_its_items():
    teams = {g.home_id: g.home for g in GAMES}
    _, documents = suggested(
        {
            "data": [match(g, home={"id": g.home_id}, away={"id": g.away_id}) for g in GAMES],
            "included": [{"type": "teams", "id": key, "name": name} for key, name in teams.items()],
        }
    )
    assert [one["away_team_name"] for one in documents] == [g.away for g in GAMES]


def test_an_odd_name_beside_a_usual_one_is_offered_but_not_sure():
    rules, (document,) = suggested([match(GAMES[0], home="<b x=1>", homeScore=1, awayScore=0)])
    assert document["home_team_name"] == "<b x=1>"
    assert not rules["home_team_name"].sure
