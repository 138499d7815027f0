"""The mapper on all the packs' rules and samples, and on what is suggested for them."""

import re
from importlib.resources import files

import pytest

from matchwire.engine.documents import preview
from matchwire.feedtypes import built_in_feed_types
from matchwire.packs import pack, packed_feeds
from matchwire.rules import Bundle, Mapper
from matchwire.suggest import suggest
from matchwire_api.studio.mapping import conditions, edits, offers, rows
from matchwire_api.studio.mapping.comparing import differences
from matchwire_api.studio.mapping.offers import Suggested
from matchwire_api.studio.mapping.source import INSIDE
from matchwire_api.studio.mapping.view import long_form
from tests.made_up import game
from tests.unit.studio.bench import MATCH, bench_with, edit, paired, target

A_PATH = re.compile(r"\$[.\[a-z]|\[\*\]|\[\?|@\.")


def samples_of(provider, feed_type):
    folder = files("matchwire.packs") / provider / "samples"
    return sorted(one for one in folder.iterdir() if one.name.startswith(f"{feed_type}-"))


@pytest.mark.parametrize(("provider", "feed_type"), packed_feeds())
def test_a_pack_opens_in_words_and_previews_what_the_pipeline_gives(provider, feed_type):
    bundle = pack(provider, feed_type)
    written, mapper = bundle.rule_set.as_written(), Mapper(bundle)
    for sample in samples_of(provider, feed_type):
        bench = bench_with(content := sample.read_bytes(), bundle.feed_type, written, sample.name)
        view, real = bench.view, preview(mapper, content, {"filename": sample.name})
        assert view.layout_name == sample.name.split("-")[1].split(".")[0]
        assert view.rules == written
        assert view.lacking() == []
        if not real.problems:
            assert bench.result.documents == real.documents
        standard = rows.standard_rows(view, bench.result, [])
        assert not [row for row in standard if A_PATH.search(row.get("sentence", ""))]
        if real.documents:
            assert any(row["state"] for row in rows.source_rows(view, standard))


def suggested_for(bench):
    found = suggest([bench.example.content], bench.feed_type).as_plain()
    bench.suggestions = [Suggested.of(bench.view, found["rule_set"], found["rules"])]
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
    bench = bench_with(content, built_in_feed_types()[sample.split("-")[0]])
    found = suggested_for(bench)
    assert not [one.reason for one in bench.offers() if A_PATH.search(one.reason + one.words)]
    while waiting := bench.offers():
        edit(bench, lambda view: [offers.accept(view, one) for one in waiting[:-8:-1]])
    whole = Bundle(provider="p", rule_set=found["rule_set"], feed_type=bench.feed_type)
    assert bench.result.documents == preview(Mapper(whole), content).documents != []


def test_an_offer_never_replaces_a_persons_rule_or_lookup():
    bench = bench_with(game(1, [(1, "goal", 10)], status="FT"))
    name = "status"
    assert name in suggested_for(bench)["rule_set"]["lookups"]
    paired(bench, "town", "venue_name")
    edit(bench, lambda view: view.rules.update(lookups={name: {"values": {"FT": "mine"}}}))
    bench.ignored.add("attendance")
    edit(bench, lambda view: [offers.accept(view, one) for one in bench.offers()])
    [match] = bench.result.documents
    assert (match["venue_name"], match["status"], match["attendance"]) == (
        "Alder",
        "finished",
        None,
    )
    assert bench.view.rules["lookups"][name] == {"values": {"FT": "mine"}}


def test_a_list_paired_by_hand_gets_offers_of_its_own():
    bench = bench_with({"id": 1, "zz": [{"id": 4, "elapsed": 12, "type": "goal"}]})
    paired(bench, "", "")
    paired(bench, "zz", "events.")
    bench.suggest_within(target("events.").pointer)
    assert {one.target.path: one.words for one in bench.offers()}["events.minute"] == "elapsed"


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
    bench = bench_with(game(1, [(1, "G", 10), (2, "it's", 20), (3, None, 30)]), MATCH)
    paired(bench, "incidents/minute", "events.minute")
    subjects = conditions.subjects(bench.view, events := target("events."))
    form = conditions.Form([conditions.Test(*test) for test in tests], joiner)
    written = conditions.write(form, subjects)
    edit(bench, lambda view: view.block(events.pointer).update(where=written))
    assert bench.result.values("events.minute") == minutes
    assert conditions.read(written, subjects) == form


@pytest.mark.parametrize(
    "text", ["@.code == 1", "@.code", "match(@.code, 'G')", "$x == 'G'", "@.code == null", "(("]
)
def test_a_condition_that_the_form_would_change_is_not_offered_as_one(text):
    bench = bench_with(game(1, [(1, "G", 10)]))
    paired(bench, "incidents", "events.")
    assert conditions.read(text, conditions.subjects(bench.view, target("events."))) is None


def test_versions_are_compared_in_words():
    bench = bench_with(game())
    paired(bench, "ground", "venue_name")
    old = bench.view.rules
    steps = long_form("town") | {"steps": ["upper"]}
    edit(bench, lambda view: edits.put_rule(view, target("venue_name"), steps))
    edit(bench, lambda view: edits.switch(view, target("round"), on=False))
    assert differences(old, bench.view.rules) == [
        ("venue_name", "ground", "town, in capitals"),
        ("Output of round", "", "switched off"),
    ]


def test_the_sure_offers_bring_no_doubtful_rule_along():
    bench = bench_with(b"Date,Time,HomeTeam,AwayTeam\n16/08/2031,20:00,Alder Quay,Brindle Town\n")
    suggested_for(bench)
    edit(bench, lambda view: [offers.accept(view, one) for one in bench.offers() if one.is_sure])
    assert bench.result.values("home_team_name") == ["Alder Quay"]
    assert "zone" not in bench.view.rules
    waiting = {one.target.path: one for one in bench.offers()}
    assert "also accepts kickoff_time" in waiting["kickoff_date"].reason
    assert "%" not in waiting["kickoff_time"].reason

    edit(bench, lambda view: offers.accept(view, waiting["kickoff_time"]))
    assert next(one for one in bench.offers() if one.target.path == "kickoff_date").is_sure


def test_an_offer_from_outside_the_record_names_its_owner():
    games = [{"id": n, "home": "Alder Quay", "away": "Brindle Town"} for n in (1, 2)]
    bench = bench_with({"leagues": [{"name": "Coast League", "matches": games}]})
    suggested_for(bench)
    words = {one.target.path: one.words for one in bench.offers()}
    assert (words["competition_name"], words["match_id"]) == (f"leagues{INSIDE}name", "id")
