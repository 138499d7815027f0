"""A row with more values than the header is held, and holds up nothing else."""

from pathlib import Path

import matchwire

STRAY_CELLS = Path(__file__).parents[1] / "packs/faults/football-data-co-uk-stray-cells.csv"
EVENTS = """
layouts:
  - name: events
    format: table
    each: "$[*]"
    complete: true
    fields: {match_id: game, home_team_name: home, away_team_name: away}
    collections:
      events:
        fields: {event_id: event, type: {value: yellow_card}, player_name: player}
"""
CARDS = """game,home,away,event,player
1,Ash,Elm,1,Keel
1,Ash,Elm,2,Rudd
2,Oak,Yew,1,Lowe
3,Fir,Bay,1,Moss
"""


def test_the_other_rows_apply_and_the_problem_names_the_line():
    replay = matchwire.replay([STRAY_CELLS], feed_type="match", provider="football-data-co-uk")
    scores = {(d["home_team_name"], d["home_score"], d["away_score"]) for d in replay.documents}
    assert scores == {("Alder Quay", 1, 2), ("Port Vesper", 2, 0)}
    [problem] = replay.problems
    assert problem.reason.startswith("line 3 has 'Stopped' in column 12")
    assert replay.steps[0].status == "held"


def test_what_a_ragged_row_held_before_is_not_deleted(tmp_path):
    (rules := tmp_path / "rules.yaml").write_text(EVENTS)
    ragged = CARDS.replace("Rudd", "Rudd, A.").replace("Lowe", "Lowe, B.").replace("Moss", "Mars")
    first, second = matchwire.replay([CARDS, ragged], feed_type="match", rules=rules).steps
    assert len(first.changes) == 7
    assert [(c["op"], c["after"]["player_name"]) for c in second.changes] == [("u", "Mars")]
    assert [problem.reason[:6] for problem in second.problems] == ["line 3", "line 4"]


def test_a_table_whose_rows_are_all_ragged_is_refused():
    table = "Div,Date,HomeTeam,AwayTeam\nT1,16/03/2007,Ash,Elm,1\n"
    replay = matchwire.replay([table], feed_type="match", provider="football-data-co-uk")
    assert (replay.changes, [p.kind for p in replay.problems]) == ([], ["extra_cells"])
