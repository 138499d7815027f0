import json

import pytest

from matchwire import exact_json
from matchwire.cdc.clocks import document_version
from matchwire.cdc.differ import Arrival
from matchwire.cdc.state import FEED
from matchwire.drift import detection, shapes
from matchwire.engine.apply import apply_bytes
from matchwire.packs import pack
from matchwire.rules import Mapper
from matchwire.rules.fixes import Fix, apply_fix
from matchwire.rules.problems import GUARD_CAUSES
from tests.corpus import corpus
from tests.unit.cdc.games import FEED_TYPE, RULES, game, games, started
from tests.unit.rules.support import NOON, Feed, as_bytes, changes, mapper_of

GOAL = {"id": "a", "minute": 10, "kind": "Shot"}


def found(problems):
    return [(problem.kind, problem.source_path) for problem in problems]


def test_a_new_field_is_noticed_once_and_holds_nothing_up():
    feed = started()
    result = feed.send(games(weather="rain", score=2))
    assert found(result.notices) == [("new_field", "$.games[*].weather")]
    assert (result.problems, changes(result)) == ([], [("u", "g", {"score": 2})])
    assert FEED in result.roots
    feed.restart()
    again = feed.send(games(weather="sun"))
    assert not again.notices
    assert FEED not in again.roots


def test_many_new_fields_at_once_make_one_notice():
    (notice,) = started().send(games(a=1, b=1, c=1, d=1)).notices
    assert "4 fields are new" in notice.reason


def test_nulls_that_become_values_and_lists_that_fill_are_no_drift():
    feed = Feed(mapper_of(RULES, FEED_TYPE))
    feed.send(games(state=0, score=None, crowd="", ground=None, goals=[]))
    result = feed.send(games())
    assert (result.problems, result.notices) == ([], [])


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        ("crowd", {"spectators": 950}, "crowd"),
        ("crowd", {"crowd_size": 950, "sponsor": "Acme"}, "crowd"),
        ("home", {"host": "Quay City"}, "home"),
        ("ground", {"stadium": {"name": "Dock"}}, "venue"),
        ("state", {"phase": 2}, "status"),
        ("goals", {"incidents": [GOAL, GOAL | {"id": "b"}]}, "goals"),
        ("id", {"game_id": "g"}, "game"),
    ],
)
def test_a_renamed_field_stays_until_its_fix_is_accepted(old, new, field):
    feed, document = started(), games(without=[old], **new)
    for _ in range(2):
        result = feed.send(document)
        (problem,) = result.problems
        assert (problem.cause, problem.kind) == ("drift", "renamed")
        assert problem.field in (field, "score")
        assert problem.source_path == f"$.games[*].{old}"
        assert problem.renamed_to == f"$.games[*].{next(iter(new))}"
        assert not result.changes
        feed.restart()

    feed.accept(problem)
    expected = started()
    expected.send(games(**{old: next(iter(new.values()))}))
    assert not feed.send(document).problems
    assert feed.rows() == expected.rows()
    assert not feed.send(games()).problems
    assert feed.rows() == started().rows()


def test_a_rename_holds_up_only_its_own_field():
    result = started().send(games(without=["crowd"], spectators=950, score=2))
    assert changes(result) == [("u", "g", {"score": 2})]


def test_a_rename_in_a_patch_is_found_too():
    feed = started(rules=RULES.replace("format: json", "format: json\n    mode: patch"))
    assert not feed.send({"games": [{"id": "g", "state": 1}]}).notices
    result = feed.send({"games": [{"id": "g", "spectators": 5}]})
    assert found(result.problems) == [("renamed", "$.games[*].crowd")]


def test_a_renamed_key_deletes_no_item():
    result = started().send(games(goals=[{"ref": "a", "minute": 10, "kind": "Shot"}]))
    assert (found(result.problems), result.changes) == ([("renamed", "$.games[*].goals[*].id")], [])
    assert result.counts.held == 1


def test_stored_values_tell_which_new_name_is_which():
    result = started().send(games(without=["score", "crowd"], x=900, y=1))
    assert {problem.field: problem.renamed_to for problem in result.problems} == {
        "crowd": "$.games[*].x",
        "score": "$.games[*].y",
    }


def test_names_count_for_more_than_one_chance_agreement():
    def match(goals):
        teams = {"home": {"name": "Alder"}, "away": {"name": "Brindle"}}
        return {"response": [{"fixture": {"id": 7}, "teams": teams, "goals": goals}]}

    rules = {"match_id": "fixture.id", "home_score": "goals.home", "away_score": "goals.away"}
    rules |= {"home_team_name": "teams.home.name", "away_team_name": "teams.away.name"}
    layout = {"name": "all", "format": "json", "each": "response[*]", "fields": rules}
    feed, renamed = Feed(mapper_of({"layouts": [layout]})), match({"homeGoals": 2, "awayGoals": 1})
    feed.send(match({"home": 1, "away": 0}))
    for problem in feed.send(renamed).problems:
        feed.accept(problem)
    assert changes(feed.send(renamed)) == [("u", "7", {"home_score": 2, "away_score": 1})]


def test_the_stream_maps_a_document_once_however_many_renames_are_open(monkeypatch):
    feed, calls, map_tree = started(), [], Mapper.map_tree
    monkeypatch.setattr(Mapper, "map_tree", lambda *given: calls.append(1) or map_tree(*given))
    document = games(without=["score", "crowd", "home"], Score=1, Crowd=900, Home="Quay Town")
    arrival = Arrival(NOON * 2, document_version(0, 9, 1))
    _, result = apply_bytes(
        feed.mapper, as_bytes(document), None, feed.state, arrival, uses_cache=False
    )
    assert (len(result.problems), result.changes, len(calls)) == (3, [], 1)


def test_a_rename_in_one_root_holds_nothing_of_the_others():
    document = {"games": [game("g", without=["crowd"], crowds=5), game("g1", crowd=7)]}
    result = started(2).send(document)
    assert found(result.problems) == [("renamed", "$.games[*].crowd")]
    assert changes(result) == [("u", "g1", {"crowd": 7})]


SEASON = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR\nE0,10/08/2024,Alder,Brindle,2,0,H\n"


@pytest.mark.parametrize("name", ["HomeGoals", "FullTimeHome", "HG"])
def test_a_document_that_a_rename_keeps_from_its_layout_is_held(name):
    feed = Feed(Mapper(pack("football-data-co-uk", "match")))
    feed.send(SEASON)
    document = SEASON.replace("FTHG", name) + "E0,11/08/2024,Quay,Dock,3,1,H\n"
    result = feed.send(document)
    assert (found(result.problems), result.changes) == ([("renamed", "$[*].FTHG")], [])
    feed.accept(result.problems[0])
    [created] = feed.send(document).changes
    assert (created.after["status"], created.after["home_score"]) == ("finished", 3)


def test_a_document_of_another_layout_is_no_rename():
    feed = Feed(Mapper(pack("football-data-co-uk", "match")))
    feed.send(SEASON)
    result = feed.send("Div,Date,HomeTeam,AwayTeam,PSH,PSD,PSA\nE0,17/08/2024,Quay,Dock,2,3,4\n")
    assert (result.problems, result.changes[0].after["status"]) == ([], "scheduled")


def test_a_renamed_list_of_roots_is_drift_and_an_error_reply_is_not():
    feed = started()
    assert found(feed.send({"matches": [game()]}).problems) == [("renamed", "$.games")]
    for reply in ({"errors": [{"id": 1, "text": "quota"}]}, {"errors": []}):
        assert [problem.cause for problem in feed.send(reply).problems] == ["no_layout"]


def test_a_rename_that_another_hides_is_found():
    result = started().send(games(without=["state", "score"], State=1, Score=1))
    assert len(result.problems) == 2
    assert not result.changes


def test_a_value_that_moved_into_a_new_group_is_a_rename():
    feed, document = started(), games(without=["crowd"], figures={"crowd": 950})
    (problem,) = feed.send(document).problems
    assert problem.renamed_to == "$.games[*].figures.crowd"
    feed.accept(problem)
    assert changes(feed.send(document)) == [("u", "g", {"crowd": 950})]


def test_a_new_name_that_is_null_at_first_is_not_learnt():
    feed = started()
    for value in (None, 950):
        result = feed.send(games(without=["crowd"], spectators=value))
        assert (found(result.problems), result.changes) == ([("renamed", "$.games[*].crowd")], [])


def test_a_guess_that_the_rules_refuse_is_not_proposed():
    result = started().send(games(without=["state"], pitch=77))
    assert (found(result.problems), result.changes) == ([("vanished", "$.games[*].state")], [])


def test_giving_a_renamed_path_up_makes_the_field_null():
    feed, document = started(), games(without=["crowd"], pitch=77)
    (problem,) = feed.send(document).problems
    bundle, gone = feed.mapper.bundle, Fix(kind="gone", description="", source=problem.source_path)
    feed.publish(apply_fix(bundle.rule_set, gone, bundle))
    result = feed.send(document)
    assert (result.problems, changes(result)) == ([], [("u", "g", {"crowd": None})])


@pytest.mark.parametrize(
    "document",
    [
        games(without=["crowd"], note="rain"),
        games(ground={"name": "Quay", "town": "Port"}),
        {"games": [game("g", without=["crowd"], pitch=1), game("h", pitch=2)]},
    ],
    ids=["another type", "not mapped", "stands beside the old name"],
)
def test_what_is_no_rename(document):
    assert not started().send(document).problems


def test_a_field_that_one_root_loses_becomes_null_with_one_notice():
    feed = started()
    result = feed.send(games(without=["crowd"]))
    assert (result.problems, changes(result)) == ([], [("u", "g", {"crowd": None})])
    assert found(result.notices) == [("vanished", "$.games[*].crowd")]
    assert not feed.send(games(without=["crowd"])).notices


@pytest.mark.parametrize(("count", "optional"), [(5, False), (25, True)])
def test_a_field_that_vanishes_everywhere_stays_until_that_is_confirmed(count, optional):
    feed, document = started(count), games(count, without=["crowd"])
    if optional:
        feed.send({"games": [game("g"), game("other", without=["crowd"])]})
    for _ in range(2):
        result = feed.send(document)
        assert (found(result.problems), result.changes) == ([("vanished", "$.games[*].crowd")], [])
    feed.accept(result.problems[0])
    result = feed.send(document)
    assert (result.problems, result.notices, len(result.changes)) == ([], [], count)


def test_a_changed_type_that_still_maps_is_noticed_once():
    feed = started()
    result = feed.send(games(crowd="950"))
    assert found(result.notices) == [("changed_type", "$.games[*].crowd")]
    assert (result.problems, changes(result)) == ([], [("u", "g", {"crowd": 950})])
    assert not feed.send(games(crowd="951")).notices


@pytest.mark.parametrize(
    "values", [{"ground": "Quay"}, {"state": "1"}, {"crowd": {"paid": 900}}, {"crowd": "many"}]
)
def test_a_changed_type_that_does_not_map_is_one_problem_and_empties_nothing(values):
    feed = started(2)
    for _ in range(2):
        result = feed.send(games(2, **values))
        assert found(result.problems) == [("changed_type", f"$.games[*].{next(iter(values))}")]
        assert (result.notices, result.changes) == ([], [])


def test_a_key_that_changes_its_type_replaces_no_item():
    rules = RULES.replace("{id: id, minute", "{id: {key: [kind, by.id]}, minute")
    feed = Feed(mapper_of(rules, FEED_TYPE))
    feed.send(games(goals=[GOAL | {"by": {"id": 5}}]))
    result = feed.send(games(goals=[GOAL | {"by": "Keel"}]))
    assert (found(result.problems), result.changes) == (
        [("changed_type", "$.games[*].goals[*].by")],
        [],
    )


def test_one_bad_value_is_not_called_drift():
    result = started().send(games(crowd="many"))
    assert ([problem.cause for problem in result.problems], result.notices) == (["bad_value"], [])


@pytest.mark.parametrize(
    ("format_", "each", "template"),
    [
        ("xml", "games.game", '<games><game id="g" home="Q" {0}="{1}"/></games>'),
        ("xml", "games.game", '<games><game id="g" home="Q"><{0}>{1}</{0}></game></games>'),
        ("table", "$[*]", "id,home,{0}\ng,Q,{1}\n"),
    ],
)
def test_renames_in_xml_and_tables(format_, each, template):
    fields = {"id": "id", "home": "home", "crowd": "crowd"}
    layout = {"name": "all", "format": format_, "each": each, "fields": fields}
    feed = Feed(mapper_of({"layouts": [layout]}, FEED_TYPE))
    feed.send(template.format("crowd", 900))
    result = feed.send(template.format("gate", 950))
    assert ([problem.kind for problem in result.problems], result.changes) == (["renamed"], [])
    feed.accept(result.problems[0])
    assert changes(feed.send(template.format("gate", 950))) == [("u", "g", {"crowd": 950})]


def test_keys_that_are_data_do_not_grow_the_shape():
    feed, sizes = Feed(mapper_of(RULES, FEED_TYPE)), set()
    for number, name in enumerate(["quay", "dock", "hill"]):
        result = feed.send({"games": {name: game(name, odds={f"{number}007": 1.5})}})
        assert not result.notices
        sizes.add(len(json.dumps(feed.state.root(FEED).watermarks())))
    assert len(sizes) == 1
    result = feed.send({"games": {"quay": game("quay", without=["crowd"], gate=1, odds={})}})
    assert found(result.problems) == [("renamed", "$.games[*].crowd")]


def test_the_stored_shape_has_a_limit(monkeypatch):
    monkeypatch.setattr(detection, "MAX_SHAPE_BYTES", 2000)
    feed = started()
    for number in range(40):
        feed.send(games(**{f"x{number}_{inner}": 1 for inner in range(9)}))
    assert len(json.dumps(feed.state.root(FEED).watermarks(), separators=",:")) < 2000


def test_the_deepest_document_has_a_shape_that_can_be_stored():
    feed, deep = started(), json.loads('{"a":' * 96 + "1" + "}" * 96)
    assert len(feed.send(games(deep=deep)).notices) == 1
    assert exact_json.dumps(feed.state.root(FEED).watermarks())
    assert not feed.send(games(deep=deep)).notices


@pytest.mark.parametrize("name", ['a"b\\', "\0", "\ud800", "x" * 5000, "__class__"])
def test_any_name_can_be_met(name):
    feed = started()
    for _ in range(2):
        assert not feed.send(games(**{name: 1})).problems
        feed.restart()


@pytest.mark.parametrize(
    ("provider", "pattern"),
    [
        ("api-football", "*fixture*"),
        ("enetpulse", "*"),
        ("espn", "*"),
        ("football-data-org", "live_ned_mar/[01][15]*"),
        ("goalserve", "*"),
        ("openfootball", "wc*"),
        ("opta", "f[79]*"),
        ("sportmonks", "v2*"),
    ],
)
def test_real_documents_hold_nothing_up_and_are_walked_once(provider, pattern, monkeypatch):
    feed = Feed(Mapper(pack(provider, "match")))
    documents = [path.read_bytes() for path in sorted(corpus(provider).glob(pattern))]
    results = [feed.send(document, at=10**8) for document in documents]
    assert results
    assert {problem.cause for result in results for problem in result.problems} <= {*GUARD_CAUSES}
    assert sum(len(result.notices) for result in results) <= 2
    monkeypatch.delattr(shapes.Survey, "shape")
    assert not feed.send(documents[-1], at=10**8).problems
