"""Guards are data: another sport gets them from its feed type alone."""

import re
from pathlib import Path

import pytest

import matchwire
from matchwire.definitions import DefinitionError, load_yaml, parse
from matchwire.feedtypes import FeedType

PAGE = (Path(__file__).parents[3] / "docs" / "guards.md").read_text()
[HANDBALL] = re.findall("```yaml\n(name: handball.*?)```", PAGE, re.DOTALL)
RULES = """
layouts:
  - name: game
    format: json
    fields: {id: id, state: state, hosts: hosts, guests: guests, host_goals: "goals[0]",
             guest_goals: "goals[1]", won_by: won_by}
    collections:
      throws: {each: "throws[*]", fields: {id: id, team: team, outcome: outcome}}
"""


def game(state, goals, throws=()):
    throws = [{"id": n, "team": team, "outcome": "goal"} for n, team in enumerate(throws)]
    sides = {"hosts": "Ash", "guests": "Elm", "won_by": None}
    return {"id": 1, "state": state, "goals": goals, "throws": throws, **sides}


def test_the_documented_feed_type_is_guarded(tmp_path):
    (feed_type := tmp_path / "handball.yaml").write_text(HANDBALL)
    (rules := tmp_path / "rules.yaml").write_text(RULES)
    games = [game("over", [1, 2], ["Ash", "Ash"]), game("planned", [None, None])]
    result = matchwire.replay(games, feed_type=feed_type, rules=rules)
    assert [problem.kind for problem in result.open_problems] == ["goals", "lifecycle"]
    [stored] = result.documents
    assert (stored["state"], stored["won_by"], stored["throws"]) == ("over", "away", [])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("status: state", "status: stat", 'lifecycle: there is no field "stat"; did you mean'),
        ("after: [over]", "after: [done]", 'lifecycle: state has no value "done"'),
        ("after: [over]", "after: [over, playing]", 'lifecycle: "playing" stands twice'),
        ("{home: host_goals,", "{home: hosts,", 'scoring: "hosts" must have the type integer'),
        ("collection: throws", "collection: shots", 'goals: there is no collection "shots"'),
        ("winner: won_by", "winner: id", 'scoring: "id" is a key field'),
    ],
)
def test_a_declaration_that_does_not_fit_its_fields_is_refused(old, new, message):
    with pytest.raises(DefinitionError, match=re.escape(f"guards.{message}")):
        parse(FeedType, load_yaml(HANDBALL.replace(old, new)))
