"""The mapper on all the packs' rules and samples, and on what is suggested for them."""

import re
from importlib.resources import files

import pytest

from matchwire.engine.documents import preview
from matchwire.feedtypes import built_in_feed_types
from matchwire.packs import pack, packed_feeds
from matchwire.rules import Bundle, Mapper
from matchwire.suggest import suggest
from matchwire_api.studio.mapping import conditions, edits, rows, suggestions
from matchwire_api.studio.mapping.comparing import differences
from matchwire_api.studio.mapping.source import INSIDE
from matchwire_api.studio.mapping.suggestions import SuggestionSet
from matchwire_api.studio.mapping.view import long_form
from tests.made_up import game
from tests.unit.studio.support import MATCH, edit, editor_with, paired, target

A_PATH = re.compile(r"\$[.\[a-z]|\[\*\]|\[\?|@\.")


def samples_of(provider, feed_type):
    folder = files("matchwire.packs") / provider / "samples"
    return sorted(one for one in folder.iterdir() if one.name.startswith(f"{feed_type}-"))


@pytest.mark.parametrize(("provider", "feed_type"), packed_feeds())
def test_a_pack_opens_in_words_and_previews_what_the_pipeline_gives(provider, feed_type):
    bundle = pack(provider, feed_type)
    written, mapper = bundle.rule_set.as_written(), Mapper(bundle)
    for sample in samples_of(provider, feed_type):
        editor = editor_with(content := sample.read_bytes(), bundle.feed_type, written, sample.name)
        view, real = editor.view, preview(mapper, content, {"filename": sample.name})
        assert view.layout_name == sample.name.split("-")[1].split(".")[0]
        assert view.rules == written
        assert view.missing() == []
        if not real.problems:
            assert editor.result.documents == real.documents
        standard = rows.standard_rows(view, editor.result, [])
        assert not [row for row in standard if A_PATH.search(row.get("sentence", ""))]
        if real.documents:
            assert any(row["state"] for row in rows.source_rows(view, standard))


def suggested_for(editor):
    found = suggest([editor.example.content], editor.feed_type).as_plain()
    editor.suggestions = [SuggestionSet.of(editor.view, found["rule_set"], found["rules"])]
    return found


@pytest.mark.parametrize(
    ("provider", "sample"),
    [
        ("api-football", "match-details.json"),
        ("opta", "match-f7.xml"),
        ("football-data-co-uk", "odds-season.csv"),
        ("football-data-org", "competition-standings.json"),
    ],
)
def test_accepting_every_offer_backwards_gives_what_the_whole_suggestion_gives(provider, sample):
    content = (files("matchwire.packs") / provider / "samples" / sample).read_bytes()
    editor = editor_with(content, built_in_feed_types()[sample.split("-")[0]])
    found = suggested_for(editor)
    assert not [one.reason for one in editor.pending() if A_PATH.search(one.reason + one.words)]
    while waiting := editor.pending():
        edit(editor, lambda view: [suggestions.accept(view, one) for one in waiting[:-8:-1]])
    whole = Bundle(provider="p", rule_set=found["rule_set"], feed_type=editor.feed_type)
    assert editor.result.documents == preview(Mapper(whole), content).documents != []


def test_an_offer_never_replaces_a_persons_rule_or_lookup():
    editor = editor_with(game(1, [(1, "goal", 10)], status="FT"))
    name = "status"
    assert name in suggested_for(editor)["rule_set"]["lookups"]
    paired(editor, "town", "venue_name")
    edit(editor, lambda view: view.rules.update(lookups={name: {"values": {"FT": "mine"}}}))
    editor.ignored.add("attendance")
    edit(editor, lambda view: [suggestions.accept(view, one) for one in editor.pending()])
    [match] = editor.result.documents
    assert (match["venue_name"], match["status"], match["attendance"]) == (
        "Alder",
        "finished",
        None,
    )
    assert editor.view.rules["lookups"][name] == {"values": {"FT": "mine"}}


def test_a_list_paired_by_hand_gets_offers_of_its_own():
    editor = editor_with({"id": 1, "zz": [{"id": 4, "elapsed": 12, "type": "goal"}]})
    paired(editor, "", "")
    paired(editor, "zz", "events.")
    editor.suggest_within(target("events.").pointer)
    assert {one.target.path: one.words for one in editor.pending()}["events.minute"] == "elapsed"


@pytest.mark.parametrize(
    ("tests", "joiner", "minutes"),
    [
        ([("@.code", "==", "it's")], "&&", [20]),
        ([("@.minute", ">", "10"), ("@.code", "filled", "")], "&&", [20]),
        ([("@.code", "blank", ""), ("@.minute", "<=", "10")], "||", [10, 30]),
        ([("@.code", "filled", ""), ("@.number", "filled", "")], "&&", [10, 20]),
    ],
)
def test_a_condition_from_the_form_picks_items_and_reads_back(tests, joiner, minutes):
    editor = editor_with(game(1, [(1, "G", 10), (2, "it's", 20), (3, None, 30)]), MATCH)
    paired(editor, "incidents/minute", "events.minute")
    subjects = conditions.subjects(editor.view, events := target("events."))
    form = conditions.ConditionFields([conditions.ConditionTest(*test) for test in tests], joiner)
    written = conditions.write(form, subjects)
    edit(editor, lambda view: view.block(events.pointer).update(where=written))
    assert editor.result.values("events.minute") == minutes
    assert conditions.read(written, subjects) == form


@pytest.mark.parametrize(
    "text", ["@.code == 1", "@.code", "match(@.code, 'G')", "$x == 'G'", "@.code == null", "(("]
)
def test_a_condition_that_the_form_would_change_is_not_offered_as_one(text):
    editor = editor_with(game(1, [(1, "G", 10)]))
    paired(editor, "incidents", "events.")
    assert conditions.read(text, conditions.subjects(editor.view, target("events."))) is None


def test_versions_are_compared_in_words():
    editor = editor_with(game())
    paired(editor, "ground", "venue_name")
    old = editor.view.rules
    steps = long_form("town") | {"steps": ["upper"]}
    edit(editor, lambda view: edits.put_rule(view, target("venue_name"), steps))
    edit(editor, lambda view: edits.switch(view, target("round"), on=False))
    assert differences(old, editor.view.rules) == [
        ("venue_name", "ground", "town, in capitals"),
        ("Output of round", "", "switched off"),
    ]


def test_the_sure_offers_bring_no_doubtful_rule_along():
    editor = editor_with(b"Date,Time,HomeTeam,AwayTeam\n16/08/2031,20:00,Alder Quay,Brindle Town\n")
    suggested_for(editor)
    edit(
        editor,
        lambda view: [suggestions.accept(view, one) for one in editor.pending() if one.is_sure],
    )
    assert editor.result.values("home_team_name") == ["Alder Quay"]
    assert "zone" not in editor.view.rules
    waiting = {one.target.path: one for one in editor.pending()}
    assert "also accepts kickoff_time" in waiting["kickoff_date"].reason
    assert "%" not in waiting["kickoff_time"].reason

    edit(editor, lambda view: suggestions.accept(view, waiting["kickoff_time"]))
    assert next(one for one in editor.pending() if one.target.path == "kickoff_date").is_sure


def test_an_offer_from_outside_the_record_names_its_owner():
    games = [{"id": n, "home": "Alder Quay", "away": "Brindle Town"} for n in (1, 2)]
    editor = editor_with({"leagues": [{"name": "Coast League", "matches": games}]})
    suggested_for(editor)
    words = {one.target.path: one.words for one in editor.pending()}
    assert (words["competition_name"], words["match_id"]) == (f"leagues{INSIDE}name", "id")
