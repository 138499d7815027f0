import copy

from matchwire.definitions import parse
from matchwire.packs.merging import merge_edits
from matchwire.rules import RuleSet

OLD = {
    "layouts": [
        {
            "name": "list",
            "format": "json",
            "fields": {"id": "id", "venue": "ground", "crowd": "crowd", "score": {"from": "goals"}},
            "collections": {"goals": [{"each": ["goals[*]"], "fields": {"id": "id"}}]},
        },
        {"name": "one", "format": "json", "fields": {"id": "id"}},
    ],
    "lookups": {"status": {"values": {"FT": "finished"}}},
}


def merged(own, new):
    result = merge_edits(*(parse(RuleSet, one) for one in (OLD, own, new)))
    return result.rule_set.as_written(), result.conflicts


def versions():
    return copy.deepcopy(OLD), copy.deepcopy(OLD)


def test_both_sides_changes_are_kept():
    own, new = versions()
    own["layouts"][0]["fields"]["venue"] = "city"
    del own["layouts"][0]["fields"]["crowd"]
    own["layouts"][0]["collections"]["goals"][0]["fields"]["minute"] = "clock"
    own["lookups"]["status"]["values"]["AET"] = "finished"
    own["unwatched"] = ["$.crowd"]
    new["layouts"][0]["fields"]["score"] = "result"
    new["layouts"][0]["collections"]["goals"][0]["where"] = "@.id"
    new["lookups"]["status"]["values"]["HT"] = "break"

    rules, conflicts = merged(own, new)
    assert rules["layouts"][0]["fields"] == {"id": "id", "venue": "city", "score": "result"}
    assert rules["layouts"][0]["collections"]["goals"] == [
        {"each": ["goals[*]"], "where": "@.id", "fields": {"id": "id", "minute": "clock"}}
    ]
    assert set(rules["lookups"]["status"]["values"]) == {"FT", "AET", "HT"}
    assert (rules["unwatched"], conflicts) == (["$.crowd"], [])


def test_a_rule_that_both_have_changed_stays_the_users_and_is_named():
    own, new = versions()
    own["layouts"][0]["fields"]["score"]["steps"] = ["trim"]
    new["layouts"][0]["fields"]["score"]["from"] = "result"
    rules, conflicts = merged(own, new)
    assert rules["layouts"][0]["fields"]["score"] == {"from": "goals", "steps": ["trim"]}
    assert conflicts == ["layouts.list.fields.score"]


def test_added_layouts_keep_their_places():
    own, new = versions()
    own["layouts"].insert(1, OLD["layouts"][1] | {"name": "mine"})
    new["layouts"].insert(0, OLD["layouts"][1] | {"name": "newer"})
    names = [layout["name"] for layout in merged(own, new)[0]["layouts"]]
    assert names == ["newer", "list", "mine", "one"]
