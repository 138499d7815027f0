"""Doubts, several samples, odd input and the command."""

import json
import random
from importlib.resources import files

import pytest
from typer.testing import CliRunner

from matchwire import exact_json
from matchwire.definitions import load_yaml, parse
from matchwire.packs import pack
from matchwire.rules import RuleSet
from matchwire.suggest import CannotSuggest, as_yaml, suggest
from matchwire_cli.main import app
from tests.unit.suggest.season import COMPETITION, MATCH, ODDS, mapped, season
from tests.unit.suggest.styles import STYLES, table

GAMES = season(12)


def rules(header, rows):
    suggestion = suggest([table(header, rows).encode()], MATCH)
    return suggestion, {rule.target: rule for rule in suggestion.rules}


def test_a_zone_is_said_to_be_a_guess_only_where_it_is_one():
    naive, found = rules("home,away,kickoff", [(g.home, g.away, g.iso[:-1]) for g in GAMES])
    assert (naive.zone_is_guess, found["kickoff_time"].sure) == (True, False)
    assert "UTC is a guess" in as_yaml(naive)
    stated, found = rules("home,away,kickoff_utc", [(g.home, g.away, g.iso[:-1]) for g in GAMES])
    assert (stated.zone_is_guess, found["kickoff_time"].sure) == (False, True)


def test_a_day_that_could_be_a_month_is_not_sure():
    _, found = rules("home,away,date", [("Ashby", "Fenwick", "03/04/2024")])
    assert not found["kickoff_date"].sure
    assert "could also be the month" in found["kickoff_date"].reason


def test_two_likely_columns_make_a_doubt_and_a_runner_up():
    rows = [(g.home, g.away, g.iso, "North Park", "South Park") for g in GAMES]
    venue = rules("home,away,date,stadium,ground", rows)[1]["venue_name"]
    assert not venue.sure
    assert {venue.source, venue.runners_up[0].source} == {"stadium", "ground"}


def test_a_half_time_score_above_the_final_one_is_left_unmapped():
    rows = [(g.home, g.away, g.iso, g.h, g.a, g.h + 1, g.a + 1) for g in GAMES]
    suggestion, found = rules("home,away,date,home_score,away_score,home_ht,away_ht", rows)
    assert "home_score_halftime" not in found
    assert "home_score_halftime" in [field.target for field in suggestion.unmapped]


def test_a_match_that_has_not_started_gets_no_score():
    rows = [(1, "Ashby", "Fenwick", "FT", 0, 0), (2, "Fenwick", "Ashby", "Not started", 0, 0)]
    data = table("id,home,away,status,home_score,away_score", rows).encode()
    assert [d["home_score"] for d in mapped(suggest([data], MATCH).rule_set, data)] == [0, None]


def test_extra_time_counts_and_the_shootout_does_not():
    def game(number, **score):
        return {"id": number, "home": "Ashby", "away": "Fenwick", "score": score}

    games = [game(1, ft=[2, 0]), game(2, ft=[1, 1], et=[2, 2], pens=[4, 5])]
    data = json.dumps(games).encode()
    _, cup = mapped(suggest([data], MATCH).rule_set, data)
    assert (cup["home_score_regular"], cup["home_score"], cup["away_score_shootout"]) == (1, 2, 5)
    assert cup["winner"] == "away"


def test_each_shape_gets_a_layout_and_an_empty_sample_a_note():
    names = ("flat_pascal_case", "teams_keyed_by_id", "spanish_csv", "spaced_headers")
    samples = [STYLES[name][0](GAMES) for name in names]
    suggestion = suggest([*samples, STYLES["spanish_csv"][0](GAMES[:2]), b'{"games": []}'], MATCH)
    assert len(suggestion.rule_set.layouts) == 4
    assert "Sample 6 was left out" in suggestion.notes[0]
    for sample in samples:
        assert [d["home_score"] for d in mapped(suggestion.rule_set, sample)] == [
            g.h for g in GAMES
        ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_sample_keeps_its_names_and_a_code_page_is_pointed_out(encoding):
    games = [{"id": 1, "home": "Brøndby", "away": "Fenwick"}]
    for text in (json.dumps(games, ensure_ascii=False), "id,home,away\n1,Brøndby,Fenwick\n"):
        data = text.encode(encoding)
        suggestion = suggest([data], MATCH)
        assert mapped(suggestion.rule_set, data)[0]["home_team_name"] == "Brøndby"
        assert any("windows-1252" in note for note in suggestion.notes) == (encoding == "cp1252")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b'{"games": [{"id": 1', "truncated|cut"),
        (b'{"error": "quota exceeded"}', "nothing in the samples"),
        (
            b"id,name\n1,Ashby\n2,Fenwick\n",
            "nothing in the",
        ),
        (b"home,away\n", "nothing in the samples"),
        (b"[1, 2, 3]", "nothing in the samples"),
    ],
)
def test_a_useless_sample_is_refused(data, message):
    with pytest.raises(CannotSuggest, match=message):
        suggest([data], MATCH)


def test_a_samples_text_stays_text_in_the_rules():
    odd = "x'\"\\ ]\n\u2028zone: Mars #"
    games = [{"id": 1, "home": "Ashby", "away": "Fenwick", odd: {"venue": "The Dell"}}]
    games += [games[0] | {"id": n, "status": code} for n, code in enumerate(["FT"] * 5 + [odd], 2)]
    games = [{"venue's \\ name": "The Dell"} | game for game in games]
    data = json.dumps(games).encode()
    suggestion = suggest([data], MATCH)
    assert parse(RuleSet, load_yaml(as_yaml(suggestion))) == suggestion.rule_set
    assert mapped(suggestion.rule_set, data)[0]["venue_name"] == "The Dell"


def damaged(value, chance):
    if chance.random() < 0.04:
        return chance.choice(
            [None, [], {}, "", -1, 1.5, True, "x'y", [[1], None], {"1": {}}, 10**30]
        )
    if isinstance(value, dict):
        return {k: damaged(v, chance) for k, v in value.items() if chance.random() > 0.03}
    return [damaged(item, chance) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("seed", range(3))
def test_damaged_files_give_rules_that_load_or_a_refusal(seed):
    chance, made = random.Random(seed), 0
    written = [write(GAMES[:4]) for write, _ in STYLES.values()]
    as_json = [json.loads(one) for one in written if one[:1] in b"[{" and b"\n" not in one]
    for document in chance.sample(as_json, 10):
        data = json.dumps(damaged(document, chance)).encode()
        try:
            suggestion = suggest([data], chance.choice([MATCH, MATCH, ODDS, COMPETITION]))
        except CannotSuggest:
            continue
        assert parse(RuleSet, load_yaml(as_yaml(suggestion))) == suggestion.rule_set
        made += 1
    assert made >= 4


def command(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments), "--feed-type", "match"])


def test_the_command_prints_rules_that_transform_takes(tmp_path):
    sample, rules_file = tmp_path / "liga.csv", tmp_path / "rules.yaml"
    sample.write_bytes(STYLES["spanish_csv"][0](GAMES))
    rules_file.write_text(command("suggest", sample).stdout, encoding="utf-8")
    result = command("transform", sample, "--rules", rules_file)
    assert result.exit_code == 0
    documents = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(d["home_team_name"], d["home_score"]) for d in documents] == [
        (g.home, g.h) for g in GAMES
    ]

    stored, scrambled = tmp_path / "stored.jsonl", tmp_path / "scrambled.csv"
    stored.write_text(result.stdout, encoding="utf-8")
    scrambled.write_text(table("q,r,s", [(g.away, g.home, g.iso) for g in GAMES]), encoding="utf-8")
    found = json.loads(command("suggest", scrambled, "--stored", stored, "--json").stdout)
    assert found["rule_set"]["layouts"][0]["fields"]["home_team_name"] == "r"


def test_the_command_names_the_file_that_it_cannot_use(tmp_path):
    (sample := tmp_path / "reply.json").write_text("{}")
    result = command("suggest", sample)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "reply.json: nothing in the samples" in result.stderr


def test_the_command_repairs_old_rules(tmp_path):
    old, new, rules_file = (tmp_path / name for name in ("old.csv", "new.csv", "rules.yaml"))
    old.write_text("id,home,away,venue\n1,Ashby,Fenwick,The Dell\n")
    new.write_text("id,home,away,stadium\n1,Ashby,Fenwick,The Dell\n")
    rules_file.write_text(command("suggest", old).stdout)
    assert command("suggest", old, "--old-rules", rules_file, "--repair").exit_code == 1
    result = command("suggest", new, "--old-rules", rules_file, "--repair")
    assert "venue_name <- stadium" in result.stderr
    for file in (old, new):
        (match,) = mapped(parse(RuleSet, load_yaml(result.stdout)), file.read_bytes())
        assert match["venue_name"] == "The Dell"


def test_ids_stand_in_where_the_samples_name_no_teams():
    suggestion, found = rules("id,team_h,team_a,kickoff", [(1, 14, 19, GAMES[0].iso)])
    assert (found["home_team_name"].examples, found["home_team_name"].sure) == (["14"], False)
    assert suggestion.notes == ["The samples name no teams, so their ids stand in for the names."]


@pytest.mark.parametrize(
    ("provider", "feed_type", "sample"),
    [
        ("api-football", MATCH, "match-details.json"),
        ("football-data-org", COMPETITION, "competition-standings.json"),
        ("the-odds-api", ODDS, "odds-events.json"),
    ],
)
def test_standard_documents_map_to_themselves(provider, feed_type, sample):
    data = files("matchwire.packs").joinpath(provider, "samples", sample).read_bytes()
    standard = mapped(pack(provider, feed_type.name).rule_set, data, feed_type)
    data = exact_json.dumps(standard)
    assert mapped(suggest([data], feed_type).rule_set, data, feed_type) == standard
