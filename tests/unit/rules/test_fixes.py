import pytest

from matchwire.definitions import DefinitionError, load_yaml
from matchwire.rules import Problem
from matchwire.rules.fixes import propose
from tests.unit.cdc.games import FEED_TYPE, RULES, games, started
from tests.unit.rules.support import Feed, changes, mapper_of


def goal_of_kind(kind):
    return games(goals=[{"id": "a", "minute": 10, "kind": kind}])


@pytest.mark.parametrize(
    ("document", "proposed"),
    [
        (goal_of_kind("Own Goal"), "own_goal"),
        (goal_of_kind("Shots"), "shot"),
        (goal_of_kind("Header"), "other"),
        (games(state=3), None),
        (games(state="unfinished"), None),
    ],
)
def test_only_a_really_close_value_is_proposed(document, proposed):
    feed = Feed(mapper_of(RULES, FEED_TYPE))
    (problem,) = feed.send(document).problems
    fix = propose(problem, feed.mapper.bundle)
    assert fix.value == proposed
    assert fix.choices in (["shot", "own_goal", "other"], ["scheduled", "live", "finished"])


def test_a_lookup_entry_needs_an_allowed_value():
    feed = started()
    (problem,) = feed.send(games(state=3)).problems
    with pytest.raises(DefinitionError, match="needs a value; give one of scheduled, live"):
        feed.accept(problem)
    with pytest.raises(DefinitionError, match='"over" is not allowed'):
        feed.accept(problem, "over")
    feed.accept(problem, "finished")
    assert changes(feed.send(games(state=3))) == [("u", "g", {"status": "finished"})]


def test_a_global_lookup_is_extended_for_this_provider_alone():
    rules = load_yaml(RULES)
    shared = {"lookups": {"kind": rules["lookups"].pop("kind") | {"ignore_case": True}}}
    feed = Feed(mapper_of(rules, FEED_TYPE, shared))
    feed.accept(*feed.send(goal_of_kind("Header")).problems)
    bundle = feed.mapper.bundle
    assert bundle.global_rules.as_written() == shared
    assert bundle.rule_set.lookups["kind"].values == {"Header": "other"}
    assert changes(feed.send(goal_of_kind("HEADER"))) == [("u", "g", "a", {"kind": "other"})]
    assert changes(feed.send(goal_of_kind("shot"))) == [("u", "g", "a", {"kind": "shot"})]


def test_an_entry_of_several_values_takes_what_its_like_have_in_common():
    rules = load_yaml(RULES)
    rules["lookups"]["status"]["values"] = {"1": {"is": "live"}, "2": {"is": "finished", "x": 5}}
    rules["layouts"][0]["let"]["code"] = {"from": "state", "steps": [{"lookup": "status"}]}
    rules["layouts"][0]["fields"] |= {"status": "$code.is", "crowd": "$code.x"}
    feed = started(rules=rules)
    feed.accept(feed.send(games(state=3)).problems[0], "finished")
    assert feed.mapper.lookups["status"].values["3"] == {"is": "finished", "x": 5}


@pytest.mark.parametrize("bad", ["9OO", 9000000])
def test_a_corrected_value_stands_for_that_exact_value(bad):
    feed = started()
    (problem,) = feed.send(games(crowd=bad)).problems
    for wrong, message in (("many", "expected a whole number"), ("300000", "at most 200000")):
        with pytest.raises(DefinitionError, match=message):
            feed.accept(problem, wrong)
    feed.accept(problem, "901")
    result = feed.send(games(crowd=bad))
    assert (result.problems, changes(result)) == ([], [("u", "g", {"crowd": 901})])
    assert feed.send(games(crowd=bad * 2)).problems


def test_a_bad_value_can_be_corrected_to_null():
    feed = started()
    feed.accept(feed.send(games(crowd="n/a")).problems[0], "null")
    assert changes(feed.send(games(crowd="n/a"))) == [("u", "g", {"crowd": None})]


def test_a_person_can_name_another_new_path_beside_the_old_one():
    feed, document = started(), games(without=["crowd"], crowds=1, gate=950)
    (problem,) = feed.send(document).problems
    with pytest.raises(DefinitionError, match="is not another name beside"):
        feed.accept(problem, "$.totals.gate")
    feed.accept(problem, "gate")
    assert changes(feed.send(document)) == [("u", "g", {"crowd": 950})]


@pytest.mark.parametrize(
    "problem",
    [
        Problem("no_layout", ""),
        Problem("drift", "", "new_field", source_path="$.a"),
        Problem("failed_check", "", "required", field="home"),
        Problem("bad_value", "", field="updated_at", value="x"),
    ],
)
def test_problems_that_no_rule_change_settles(problem):
    bundle = started().mapper.bundle
    assert propose(problem, bundle) is None
