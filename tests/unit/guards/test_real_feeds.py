"""The guards under the packs: on real files, and on made-up ones with the same faults."""

import csv
import json
from datetime import timedelta

from matchwire import replay
from matchwire.engine.documents import preview
from matchwire.packs import pack, packed_feeds
from matchwire.recordings import read_recording
from matchwire.rules import Mapper
from matchwire.rules.problems import GUARD_CAUSES
from tests.corpus import corpus
from tests.unit.packs.mapping import fault, pick

RESULT = "status home_score away_score"
REAL_FAULTS = {
    ("football-data-org", "match 537418", "tiebreak"): "finished, while its shoot-out was level",
    ("goalserve", "match 1463750", "goals"): "a 2-2 with five goals, one of them by nobody",
    ("sportmonks", "match 17183138", "partial_scores"): "a 2-2 that stood 2-3 at full time",
}


def replayed(provider, *names):
    documents = [fault(f"{provider}-{name}") for name in names]
    return replay(documents, feed_type="match", provider=provider)


def test_a_relapse_under_a_newer_stamp_is_held_and_the_result_is_not_late():
    result = replayed("football-data-org", "relapse-1.json", "relapse-2.json", "relapse-1.json")
    assert [step.status for step in result.steps] == ["applied", "held", "unchanged"]
    assert [pick(match, RESULT) for match in result.documents] == [("finished", 2, 0)]
    assert result.open_problems == []


def test_a_fixture_list_does_not_unplay_a_match():
    result = replayed("football-data-co-uk", "played-1-season.csv", "played-2-fixtures.csv")
    assert [pick(match, RESULT) for match in result.documents] == [("finished", 2, 0)]


def test_goals_on_the_wrong_side_go_to_review_and_the_score_applies():
    result = replayed("openfootball", "goals-on-wrong-side.json")
    assert [pick(m, f"{RESULT} events") for m in result.documents] == [("finished", 0, 2, [])]
    assert [problem.kind for problem in result.problems] == ["goals"]


def test_a_reversed_substitution_follows_the_line_up():
    result = replayed("api-football", "substitution-reversed.json")
    [event] = result.documents[0]["events"]
    assert pick(event, "player_name related_player_name") == ("Player B", "Player A")
    assert result.problems == []


def sent_result(match):
    """The goals outside a shoot-out and the winner, by the provider's own fields."""
    score = match["score"]
    if match["status"] != "FINISHED" or score["fullTime"]["home"] is None:
        return None
    is_shootout = score["duration"] == "PENALTY_SHOOTOUT"
    parts = [score["regularTime"], score["extraTime"]] if is_shootout else [score["fullTime"]]
    home, away = (sum(part[side] for part in parts) for side in ("home", "away"))
    winner = {"HOME_TEAM": "home", "AWAY_TEAM": "away", "DRAW": "draw"}.get(score["winner"])
    return "finished", home, away, winner


def test_a_world_cups_polls():
    polls = list(read_recording(corpus("../recordings/football-data-org_wc2026.jsonl.gz")))
    first_sent, results = {}, {}
    for poll in polls:
        for match in json.loads(poll.content)["matches"]:
            if sent := sent_result(match):
                results[str(match["id"])] = sent
                first_sent.setdefault((str(match["id"]), sent), poll.at)

    result, applied = replay(polls, feed_type="match", provider="football-data-org"), {}
    for step in result.steps:
        for before, after in (pick(change, "before after") for change in step.changes):
            applied.setdefault((after["match_id"], pick(after, f"{RESULT} winner")), step.at)
            if before and before["status"] != "scheduled":
                assert after["status"] != "scheduled"
            if before and before["status"] == "finished" and after["status"] != "finished":
                assert before["home_score"] == before["away_score"], "only a draw can go on"
                assert all(after[name] >= before[name] for name in ("home_score", "away_score"))
                assert after["period"] not in ("first_half", "second_half")

    assert {m["match_id"]: pick(m, f"{RESULT} winner") for m in result.documents} == results
    assert (len(results), sum(home + away for _, home, away, _ in results.values())) == (52, 148)
    assert max(applied[one] - first_sent[one] for one in results.items()) <= timedelta(minutes=30)
    assert result.open_problems == []


def test_in_the_corpus_only_real_faults_are_held():
    with corpus("SOURCES.tsv").open(encoding="utf-8", newline="") as listing:
        rows = list(csv.DictReader(listing, delimiter="\t", quoting=csv.QUOTE_NONE))
    matches, held = set(), set()
    mappers = {name: Mapper(pack(name, kind)) for name, kind in packed_feeds() if kind == "match"}
    for row in rows:
        provider = row["file"].partition("/")[0]
        if provider in mappers and "match" in row["feed_type"].split("+"):
            result = preview(mappers[provider], corpus(row["file"]).read_bytes())
            matches |= {(provider, match["match_id"]) for match in result.documents}
            guards = (problem for problem in result.problems if problem.cause in GUARD_CAUSES)
            held |= {(provider, problem.record, problem.kind) for problem in guards}
    assert held == REAL_FAULTS.keys()
    assert len(held) <= 0.005 * len(matches)
