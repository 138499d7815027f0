"""Records that their keys alone do not match with the stored ones."""

import pytest
import yaml

from matchwire.definitions import DefinitionError
from tests.unit.cdc.games import FEED_TYPE, RULES, game, games, started
from tests.unit.rules.support import changes, mapper_of

SAME_HOME = "same_root: [{fields: [home], when: $.new.venue == $.stored.venue}]\n"


def listing(*listed):
    return {"games": list(listed)}


def roots(feed):
    return sorted(key[1] for key in feed.rows() if key[0] == "game")


@pytest.mark.parametrize("restarts", [False, True])
def test_a_root_under_a_new_key_keeps_the_stored_one(restarts):
    feed = started(rules=RULES + SAME_HOME)
    for document, changed in (
        (game("new", score=2), {"score": 2}),
        (game("new", score=2, home="Renamed"), {"home": "Renamed"}),
        (game("g", score=3, home="Renamed"), {"score": 3}),
    ):
        if restarts:
            feed.restart()
        difference = feed.send(listing(document))
        assert (changes(difference), difference.delivered) == ([("u", "g", changed)], [("g",)])


@pytest.mark.parametrize("other", [{"home": "Dune"}, {"ground": {"name": "Dune", "city": "Port"}}])
def test_a_root_that_fails_the_test_is_new(other):
    feed = started(rules=RULES + SAME_HOME)
    feed.send(listing(game("new", **other)))
    assert roots(feed) == ["g", "new"]


def test_a_document_that_lists_both_has_two_roots_even_after_they_were_taken_for_one():
    feed = started(rules=RULES + SAME_HOME)
    feed.send(listing(game("a"), game("b")))
    assert roots(feed) == ["b", "g"]
    feed.send(listing(game("g"), game("a"), game("b")))
    assert roots(feed) == ["a", "b", "g"]


def test_a_root_that_was_stored_under_earlier_rules_is_recognised():
    feed = started()
    feed.mapper = mapper_of(RULES + SAME_HOME, FEED_TYPE)
    assert changes(feed.send(listing(game("new")))) == []


def test_a_late_document_under_the_other_key_is_late():
    feed = started(rules=RULES + SAME_HOME)
    feed.send(listing(game("new", score=2)), at=20)
    assert changes(feed.send(games(), at=10)) == []


def test_a_repeated_list_of_recognised_roots_stays_unchanged_and_then_changes():
    def under(prefix, score=1):
        return listing(*(game(f"{prefix}{n}", home=f"H{n}", score=score) for n in range(5)))

    feed = started(0, RULES + SAME_HOME)
    for prefix in "aaabbbab":
        feed.send(under(prefix))
    assert changes(feed.send(under("b", 2))) == [("u", f"a{n}", {"score": 2}) for n in range(5)]


def test_drift_protects_a_recognised_root():
    feed = started(rules=RULES + SAME_HOME)
    feed.send(listing(game("new")))
    difference = feed.send(listing(game("new", without=["crowd"], spectators=900)))
    assert (changes(difference), [p.kind for p in difference.problems]) == ([], ["renamed"])


def goal(id_, minute, kind="Shot"):
    return {"id": id_, "minute": minute, "kind": kind}


def scoped():
    return started(0, RULES.replace("each: goals[*]", "each: goals[*]\n        scope: minute"))


def test_a_scope_deletes_only_what_has_a_value_that_the_document_has():
    feed = scoped()
    feed.send(games(goals=[goal("a", 1), goal("b", 2), goal("c", 3)]))
    later = listing(game(goals=[goal("a", 1)]), game("h", goals=[goal("x", 2)]))
    assert [change for change in changes(feed.send(later)) if change[0] == "d"] == [("d", "g", "b")]


def test_a_scope_that_widens_reaches_the_roots_that_a_list_repeats():
    feed = scoped()
    feed.send(games(5, goals=[goal("a", 1), goal("b", 2)]))
    for _ in range(4):
        feed.send(narrow := games(5, goals=[goal("a", 1)]))
    narrow["games"][0]["goals"] = [goal("a", 1), goal("b", 2)]
    assert changes(feed.send(narrow)) == [("d", f"g{n}", "b") for n in range(1, 5)]


def test_documents_of_different_scopes_do_not_supersede_each_other():
    feed = scoped()
    first, second, third = (feed.send(games(goals=[goal("a", n)])).coverage for n in (1, 2, 1))
    assert first == third != second


def with_views():
    rules = yaml.safe_load(RULES.replace("{Shot: shot}", "{Shot: shot, Odd: other}"))
    rules["lookups"]["status"]["values"] = {"1": "live"}
    [layout] = rules["layouts"]
    rules["layouts"] = [
        layout | {"name": name, "view": name, "when": f"$.view == '{name}'"} for name in "ab"
    ]
    test = {"fields": ["kind"], "within": {"minute": 2}, "in_every_view": "@.kind == 'shot'"}
    feed = started(
        0, rules | {"layouts": [*rules["layouts"], layout], "same_item": {"goals": test}}
    )

    def send(view, *goals):
        feed.restart()
        return changes(feed.send(games(goals=list(goals)) | {"view": view}))

    return send


def test_views_share_their_items_and_keep_those_that_one_lacks():
    send = with_views()
    first, second = (goal("a1", 10), goal("a2", 30, "Odd")), (goal("b1", 11), goal("b2", 50, "Odd"))
    send("a", *first)
    assert send("b", *second) == [("c", "g", "b2")]
    assert send("a", *first) == send("b", *second) == []


def test_two_items_close_together_stay_two():
    send = with_views()
    send("a", goal("a1", 10))
    assert send("b", goal("b1", 9), goal("b2", 10)) == [("c", "g", "b1")]


def test_the_second_view_can_correct_an_item_and_withdraw_it():
    send = with_views()
    send("a", goal("a1", 10, "Odd"))
    send("b", goal("b1", 11, "Odd"))
    assert send("b", goal("b2", 12, "Odd")) == [("u", "g", "a1", {"minute": 12})]
    assert send("a", goal("a1", 10, "Odd")) == []
    assert send("b") == [("d", "g", "a1")]


def test_any_view_deletes_what_every_view_lists():
    send = with_views()
    send("a", goal("a1", 10), goal("a2", 30, "Odd"))
    assert send("b") == [("d", "g", "a1")]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("same_root: [{fields: [hom]}]", 'same_root: the feed type has no field "hom"'),
        ("same_root: [{fields: [home], when: '@.home'}]", r"write each field as \$.new.name"),
        ("same_item: {gols: {fields: [kind]}}", 'no collection "gols"'),
        ("same_item: {goals: {fields: [id], within: {kind: 1}}}", "within is for numbers"),
    ],
)
def test_mistakes_are_named(setting, message):
    with pytest.raises(DefinitionError, match=message):
        mapper_of(RULES + setting, FEED_TYPE)
