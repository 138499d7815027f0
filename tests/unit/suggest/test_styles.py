"""Suggested rules, run on files in styles that no pack knows, give the league as it was made."""

import pytest

from matchwire.suggest import suggest
from tests.unit.suggest.season import MATCH, mapped, season
from tests.unit.suggest.styles import STYLES

TEAMS_AND_SCORE = {"home_team_name", "away_team_name", "home_score", "away_score"}


def goals(document):
    return sorted(
        (event["minute"], event["team_id"] == document["home_team_id"], event["player_name"])
        for event in document["events"]
        if event["type"] == "goal" and event["team_id"]
    )


@pytest.mark.parametrize("name", STYLES)
def test_rules_from_one_file_map_the_next(name):
    write, carried = STYLES[name]
    games = season()
    rule_set = suggest([write(games[:20])], MATCH).rule_set
    documents = mapped(rule_set, write(games[20:]))

    kickoff = set() if "kickoff_date" in carried else {"kickoff_time"}
    fields = (carried | TEAMS_AND_SCORE | kickoff) - {"goals"}
    by_teams = {(one["home_team_name"], one["away_team_name"]): one for one in documents}
    assert len(documents) == 10
    for game in games[20:]:
        document = by_teams[game.home, game.away]
        assert {field: document[field] for field in fields} == {
            field: game.standard()[field] for field in fields
        }
        if "goals" in carried:
            assert goals(document) == [(one.minute, one.is_home, one.player) for one in game.goals]


@pytest.mark.parametrize("name", [name for name in STYLES if name != "no_header"][::3])
def test_one_match_is_enough_for_the_teams_and_the_score(name):
    write, _ = STYLES[name]
    (game,) = season(1)
    (document,) = mapped(suggest([write([game])], MATCH).rule_set, write([game]))
    assert {field: document[field] for field in TEAMS_AND_SCORE} == {
        field: game.standard()[field] for field in TEAMS_AND_SCORE
    }
