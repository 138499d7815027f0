import pytest

from tests.unit.rules.support import Feed, causes, changes, mapper_of

FEED_TYPE = """
name: game
key: [id]
fields: {id: {}, score: {type: integer}, venue: {}, referee: {}}
collections:
  goals:
    key: [id]
    fields: {id: {}, minute: {type: integer}, kind: {mandatory: true}}
"""
GOALS = {"each": "goals[*]", "fields": {"id": "id", "minute": "minute", "kind": "kind"}}
LIVE = {
    "name": "live",
    "format": "json",
    "each": "games[*]",
    "fields": {"id": "id", "score": "score", "venue": "venue"},
    "collections": {"goals": GOALS},
}
FIXTURES = {
    "name": "fixtures",
    "format": "json",
    "each": "fixtures[*]",
    "fields": {"id": "id", "score": "score", "referee": "referee"},
}
PROVIDERS_TIME = {"from": "at", "steps": [{"epoch": "seconds"}]}
both_modes = pytest.mark.parametrize("mode", ["snapshot", "patch"])


def goal(id_, minute=10, kind="shot"):
    return {"id": id_, "minute": minute, "kind": kind}


def game(*without, **values):
    whole = {"id": "g", "score": 1, "venue": "Quay", "goals": [goal("a")]} | values
    return {"games": [{name: value for name, value in whole.items() if name not in without}]}


def empty_feed(rules=None, **settings):
    return Feed(mapper_of({"layouts": [LIVE | settings, FIXTURES], **(rules or {})}, FEED_TYPE))


def started(rules=None, **settings):
    feed = empty_feed(rules, **settings)
    assert changes(feed.send(game(at=100, do="create"))) == [("c", "g"), ("c", "g", "a")]
    return feed


@both_modes
def test_a_null_field_becomes_null(mode):
    assert changes(started(mode=mode).send(game(venue=None))) == [("u", "g", {"venue": None})]


@pytest.mark.parametrize(("kind", "value"), [("null", None), (None, None), ("empty", "")])
def test_a_patch_can_declare_a_value_unchanged_whatever_its_steps(kind, value):
    fields = LIVE["fields"] | {"score": {"from": "score", "steps": ["match_minute"]}}
    feed = started(mode="patch", unchanged_if=[kind], fields=fields)
    assert changes(feed.send(game(venue=value, score=value))) == []


@pytest.mark.parametrize(
    ("format_", "each", "document"),
    [("table", "[*]", "id,venue\ng,%s"), ("xml", "game", "<game id='g'><venue>%s</venue></game>")],
)
def test_an_empty_cell_or_element_can_mean_unchanged(format_, each, document):
    feed = empty_feed(format=format_, each=each, mode="patch", unchanged_if="empty")
    assert feed.send(document % "Quay").changes[0].after["venue"] == "Quay"
    assert changes(feed.send(document % "")) == []


@pytest.mark.parametrize("venue", ["venue", {"join": ["venue", "town"]}, {"key": ["venue"]}])
def test_a_missing_field_becomes_null_in_a_snapshot_and_stays_in_a_patch(venue):
    fields = {"id": "id", "venue": venue, "score": {"sum": ["score", {"value": 1}]}}
    bare = game("venue", "score")
    assert changes(started(fields=fields).send(bare)) == [
        ("u", "g", {"score": None, "venue": None})
    ]
    assert changes(started(fields=fields, mode="patch").send(bare)) == []


@both_modes
def test_what_a_layout_does_not_map_stays(mode):
    feed = started(mode=mode)
    listed = feed.send({"fixtures": [{"id": "g", "score": 1, "referee": "Oduya"}]})
    assert changes(listed) == [("u", "g", {"referee": "Oduya"})]
    assert changes(feed.send(game())) == []


def test_a_container_deletes_unlisted_items_only_in_a_snapshot():
    assert changes(started().send(game(goals=[]))) == [("d", "g", "a")]
    assert changes(started(mode="patch").send(game(goals=[goal("b")]))) == [("c", "g", "b")]


@both_modes
@pytest.mark.parametrize("document", [game("goals"), game(goals=None), {"games": []}])
def test_a_missing_container_or_root_deletes_nothing(mode, document):
    result = started(mode=mode).send(document)
    assert (changes(result), causes(result)) == ([], [])


@pytest.mark.parametrize("value", ["n/a", 0, 1.5, False])
def test_a_single_value_in_a_lists_place_is_no_empty_list(value):
    assert causes(empty_feed().send(game(goals=value))) == ["bad_value"]
    result = started().send(game(goals=value))
    assert (changes(result), [p.kind for p in result.problems]) == ([], ["changed_type"])


def test_an_xml_container_empties_its_list_unless_it_is_missing_or_nil():
    feed = empty_feed(format="xml", each="game", collections={"goals": GOALS | {"each": "goals.g"}})
    document = '<game id="g" xmlns:i="http://www.w3.org/2001/XMLSchema-instance">%s</game>'
    feed.send(document % '<goals><g id="a" kind="shot"/></goals>')
    assert changes(feed.send(document % "")) == []
    assert changes(feed.send(document % '<goals i:nil="true"/>')) == []
    assert changes(feed.send(document % "<goals/>")) == [("d", "g", "a")]


@both_modes
@pytest.mark.parametrize(
    ("document", "cause"),
    [({"error": "quota"}, "no_layout"), ('{"games": [', "unreadable_document")],
)
def test_a_document_that_fits_no_layout_changes_nothing(mode, document, cause):
    result = started(mode=mode, complete=True).send(document)
    assert (changes(result), causes(result)) == ([], [cause])


def games(ids, **more):
    return {"games": [{"id": id_} for id_ in ids], **more}


def test_a_complete_set_deletes_missing_roots_but_most_only_once_confirmed():
    feed = empty_feed(complete=True)
    feed.send(games("1234"))
    assert changes(feed.send(games("123"))) == [("d", "4")]
    guarded = feed.send(games("15"), at=9)
    assert (changes(guarded), causes(guarded), guarded.counts.held) == ([], ["mass_deletion"], 2)
    assert changes(feed.send(games("15"), at=9, confirmed=True)) == [
        ("c", "5"),
        ("d", "2"),
        ("d", "3"),
    ]


def test_a_set_is_not_complete_without_one_of_its_lists_or_with_an_unreadable_key():
    feed = empty_feed(complete=True, each=["games[*]", "cup[*]"])
    feed.send(games("12", cup=[{"id": "3"}]))
    assert changes(feed.send(games("12"))) == []
    assert changes(feed.send(games(["1", "2", None], cup=[]))) == []
    assert changes(feed.send(games("12", cup=[]))) == [("d", "3")]


def test_a_late_complete_set_does_not_delete_what_a_newer_one_listed_but_held():
    feed = empty_feed({"checks": [{"field": "score", "must": "@.score != 9"}]}, complete=True)
    feed.send(games("123"), at=1)
    feed.send({"games": [{"id": "1"}, {"id": "2"}, {"id": "3", "score": 9}]}, at=3)
    assert changes(feed.send(games("12"), at=2)) == []


def test_a_deleted_record_goes_after_its_children_and_can_return():
    feed = started(action="do")
    assert changes(feed.send(game(do="delete"))) == [("d", "g", "a"), ("d", "g")]
    assert changes(feed.send(game(do="create"))) == [("c", "g"), ("c", "g", "a")]


def test_actions_on_one_item_of_a_snapshot_apply_in_order():
    feed = empty_feed(collections={"goals": GOALS | {"action": "do"}})
    result = feed.send(game(goals=[goal("a") | {"do": "create"}, {"id": "a", "do": "delete"}]))
    assert changes(result) == [("c", "g"), ("c", "g", "a"), ("d", "g", "a")]


def test_a_late_document_leaves_confirmed_records_alone_and_delivers_the_rest():
    feed = started()
    assert changes(feed.send(game(), at=9)) == []
    late = game(score=0, goals=[goal("cancelled")])
    late["games"].append({"id": "h"})
    result = feed.send(late, at=5)
    assert (changes(result), result.counts.late) == ([("c", "h")], 2)


def test_a_newer_fixture_list_does_not_make_incidents_late():
    feed = empty_feed()
    feed.send({"fixtures": [{"id": "g", "score": 2}]}, at=9)
    assert changes(feed.send(game(), at=5)) == [("u", "g", {"venue": "Quay"}), ("c", "g", "a")]


def test_the_providers_time_decides_over_arrival_and_an_equal_one_may_rewrite():
    feed = started(updated_at=PROVIDERS_TIME)
    assert changes(feed.send(game(at=99, score=0))) == []
    assert changes(feed.send(game(at=100, score=2))) == [("u", "g", {"score": 2})]


@pytest.mark.parametrize("bad", [{"at": "soon"}, {"do": "explode"}])
def test_nothing_of_a_root_applies_without_a_sound_time_and_action(bad):
    feed = started(updated_at=PROVIDERS_TIME, action="do")
    result = feed.send(game(**{"at": 101, "do": "update", "score": 5, "goals": [goal("b")]} | bad))
    assert (changes(result), len(result.problems), result.counts.held) == ([], 1, 2)


def test_watermarks_outlive_a_restart():
    feed = started()
    feed.send(game(goals=[]), at=9)
    for root in feed.state.roots.values():
        saved = root.watermarks()
        for group in root.groups.values():
            group.watermarks, group.listed = {}, {}
        root.restore_watermarks(saved)
    assert changes(feed.send(game(score=0), at=5)) == []


@pytest.mark.parametrize("bad", [goal("a", kind=None), goal("a", kind="\0"), goal(None)])
def test_a_bad_record_is_not_taken_for_deleted_and_its_siblings_go_on(bad):
    result = started().send(game(goals=[bad, goal("b")]))
    assert (changes(result), len(result.problems)) == ([("c", "g", "b")], 1)


@pytest.mark.parametrize("bad", ["two", 2**63, 1.5, 100])
def test_a_bad_optional_value_leaves_its_field_as_it_was(bad):
    result = started({"checks": [{"field": "score", "max": 99}]}).send(
        game(score=bad, venue="Hill")
    )
    assert changes(result) == [("u", "g", {"venue": "Hill"})]
    assert [(problem.field, problem.value) for problem in result.problems] == [("score", str(bad))]


@pytest.mark.parametrize("text", ["a\0b", "a\ud800b", "x" * 1_000_001], ids=["NUL", "half", "huge"])
def test_text_that_cannot_be_stored_holds_only_itself(text):
    result = started().send(game(venue=text, goals=[goal("a", 11)]))
    assert changes(result) == [("u", "g", "a", {"minute": 11})]
    (problem,) = result.problems
    assert problem.describe("acme").startswith("acme, game g, venue: ")


def test_a_failed_check_is_reported_again_when_a_crash_repeats_its_document():
    feed = started({"checks": [{"field": "score", "max": 99}]})
    feed.send(game(score=100, venue="Hill"))
    feed.offset -= 1
    again = feed.send(game(score=100, venue="Hill"))
    assert (changes(again), causes(again)) == ([], ["failed_check"])


def test_the_same_key_twice_is_one_record_or_a_problem():
    same = started().send(game(goals=[goal("a"), goal("a")]))
    different = started().send(game(goals=[goal("a"), goal("a", 11)]))
    assert (changes(same), causes(same)) == ([], [])
    assert (changes(different), causes(different)) == ([], ["duplicate_key"])


def test_an_update_that_comes_before_its_record_is_an_orphan():
    result = empty_feed(mode="patch").send(game(goals=[{"id": "a", "minute": 3}]))
    assert (changes(result), result.orphans) == ([("c", "g")], 1)


def test_what_no_layout_maps_any_more_is_emptied():
    feed = started()
    feed.mapper = mapper_of({"layouts": [FIXTURES]}, FEED_TYPE)
    result = feed.send({"fixtures": [{"id": "g", "score": 1}]})
    assert changes(result) == [("u", "g", {"venue": None}), ("d", "g", "a")]


def test_finished_is_not_final():
    fields = {"match_id": "id", "status": {"value": "finished"}, "home_score": "score"}
    fields |= {"home_team_name": "venue", "away_team_name": "venue"}
    feed = Feed(mapper_of({"layouts": [FIXTURES | {"each": "games[*]", "fields": fields}]}))
    feed.send(game())
    assert changes(feed.send(game(score=3))) == [("u", "g", {"home_score": 3})]
