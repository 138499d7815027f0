"""Stored matches, old rules, and what people have accepted or ignored."""

import json
from datetime import date
from zoneinfo import ZoneInfo

from matchwire.definitions import load_yaml, parse
from matchwire.rules import Bundle, RuleSet
from matchwire.suggest import Evidence, Ranker, Verdict, repair, sample_days, suggest
from tests.unit.suggest.season import MATCH, mapped, season
from tests.unit.suggest.styles import table

GAMES = season()
CORE = ("home_team_name", "away_team_name", "home_score", "away_score")


def rule_for(target, data, **evidence):
    rules = suggest([data], MATCH, Evidence(**evidence)).rules
    return next((rule for rule in rules if rule.target == target), None)


def test_stored_matches_explain_scrambled_names_and_the_zone():
    def row(g):
        local = g.at.astimezone(ZoneInfo("Europe/Madrid"))
        return (g.ha, g.a, f"{g.away} FC", f"{local:%Y-%m-%d %H:%M}", g.hh, f"{g.home} FC", g.h)

    data = table("qz,vb,kk,wq,zx,jj,yy", map(row, GAMES)).encode()
    suggestion = suggest([data], MATCH, Evidence(stored=[g.standard() for g in GAMES]))
    sources = {rule.target: rule.source for rule in suggestion.rules if rule.sure}
    assert [sources[name] for name in CORE] == ["jj", "kk", "yy", "vb"]
    assert (sources["home_score_halftime"], sources["away_score_halftime"]) == ("zx", "qz")
    assert not suggestion.zone_is_guess
    assert [d["kickoff_time"] for d in mapped(suggestion.rule_set, data)] == [g.iso for g in GAMES]
    assert sample_days([data], MATCH)[0] == date(2024, 8, 17)


def test_other_matches_are_no_evidence():
    data = table(
        "home,away,date,hg,ag", [(g.home, g.away, g.iso, g.h, g.a) for g in GAMES]
    ).encode()
    last_year = [g.standard() | {"kickoff_date": "2023-05-01", "home_score": 9} for g in GAMES]
    assert suggest([data], MATCH, Evidence(stored=last_year)) == suggest([data], MATCH)


CRYPTIC = table(
    "id,home,away,date,zz,crowd", [(g.id, g.home, g.away, g.iso, 5000 + g.round, 3) for g in GAMES]
).encode()


def test_an_accept_teaches_a_cryptic_name_and_an_ignore_drops_a_rule():
    assert rule_for("attendance", CRYPTIC).source == "crowd"
    ignored = Verdict("attendance", "crowd", accepted=False)
    assert rule_for("attendance", CRYPTIC, ranker=Ranker(verdicts=[ignored])) is None
    taught = Ranker(verdicts=[ignored, Verdict("attendance", "zz", accepted=True)])
    assert rule_for("attendance", CRYPTIC, ranker=taught).source == "zz"


def test_each_accept_raises_the_confidence():
    accept = Verdict("attendance", "crowd", accepted=True)
    rankers = [Ranker(verdicts=[accept] * count) for count in (0, 1, 5)]
    first, second, third = (rule_for("attendance", CRYPTIC, ranker=r).confidence for r in rankers)
    assert first < second < third


OLD = parse(
    RuleSet,
    load_yaml("""
zone: Europe/Rome
layouts:
  - name: first
    format: json
    each: games[*]
    fields:
      match_id: gid
      kickoff_time: ko
      home_team_name: home
      away_team_name: away
      venue_name: vv
      attendance: gate
      status: {from: st, steps: [lookup: status]}
lookups:
  status: {values: {"7": finished, "1": scheduled}}
"""),
)
BUNDLE = Bundle(provider="acme", rule_set=OLD, feed_type=MATCH)


def version(holder="games", **changes):
    def game(g):
        fields = {"gid": g.id, "ko": g.iso[:-1], "home": g.home, "away": g.away}
        fields |= {"vv": "The Dell", "gate": 900, "st": 7} | changes
        return {name: value for name, value in fields.items() if value is not None}

    return json.dumps({holder: [game(g) for g in GAMES[:5]]}).encode()


def test_a_published_rule_set_teaches_its_names():
    assert rule_for("venue_name", version()) is None
    assert rule_for("venue_name", version(), ranker=Ranker([OLD])).source == "vv"


def test_old_rules_give_the_new_version_its_names_codes_and_zone():
    data = version("fixtures")
    suggestion = suggest([data], MATCH, Evidence(previous=OLD))
    first = mapped(suggestion.rule_set, data)[0]
    assert (first["status"], first["venue_name"]) == ("finished", "The Dell")
    assert (first["kickoff_time"], suggestion.zone_is_guess) == ("2024-08-17T12:30:00Z", False)


def test_repair_finds_a_field_that_moved_and_changed_its_form():
    new = version(gate=None, info={"spectators": "1,900"})
    fix = repair(BUNDLE, new)
    assert [(rule.target, rule.source) for rule in fix.rules] == [("attendance", "info.spectators")]
    assert mapped(fix.rule_set, new)[0]["attendance"] == 1900
    assert mapped(fix.rule_set, version()) == mapped(OLD, version())


def test_repair_reads_a_field_whose_type_changed():
    new = version(ko=1723905000)
    assert mapped(repair(BUNDLE, new).rule_set, new)[0]["kickoff_time"] == "2024-08-17T14:30:00Z"


def test_repair_gives_a_new_shape_a_layout():
    fix = repair(BUNDLE, version("fixtures"))
    assert [layout.name for layout in fix.rule_set.layouts] == ["first", "version_2"]
    assert mapped(fix.rule_set, version("fixtures"))[0]["status"] == "finished"
    assert mapped(fix.rule_set, version())[0]["attendance"] == 900


def test_repair_proposes_nothing_where_nothing_is_lost_or_found():
    assert repair(BUNDLE, version()) is None
    assert repair(BUNDLE, version(gate=None)) is None
