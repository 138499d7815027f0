import csv
import json
from collections import defaultdict
from importlib.resources import files

import pytest

from matchwire.packs import pack, packed_feeds
from matchwire_api.rules.requirements import uses_lookup
from tests.corpus import corpus
from tests.unit.packs.mapping import documents, mapper, pick, problems, sample

PROVIDERS = [
    "api-football",
    "enetpulse",
    "espn",
    "football-data-co-uk",
    "football-data-org",
    "goalserve",
    "openfootball",
    "openligadb",
    "opta",
    "sportmonks",
    "statsbomb",
    "the-odds-api",
]
OUTSIDE_THE_PACKS = {
    "api-football/epl_2024-25_teams.json",
    "opta/f1_epl_2017-18_packed.json",
    "opta/f24_1009316.xml",
    "statsbomb/events_8656_trimmed.json",
    "statsbomb/wc2022_final_lineups.json",
}
ERROR_REPLY = "the-odds-api/epl_2024-08_series/02_44c42b8.json"
LATIN_1 = "openligadb/rest_bl1_2023-24_md12_latin1.json"


def test_twelve_providers_have_football_packs():
    football = {provider for provider, kind in packed_feeds() if kind in ("match", "odds")}
    assert sorted(football - {"nflverse", "betfair", "sportradar"}) == PROVIDERS


@pytest.mark.parametrize(("provider", "feed_type"), packed_feeds())
def test_a_pack_states_its_feed_and_zone(provider, feed_type):
    rules = pack(provider, feed_type).rule_set
    assert (rules.provider, rules.feed_type) == (provider, feed_type)
    assert rules.zone
    assert rules.description


@pytest.mark.parametrize(("provider", "feed_type"), packed_feeds())
def test_each_layout_has_a_sample_that_maps_through_it(provider, feed_type):
    rules, taken_by = mapper(provider, feed_type), {}
    for path in (files("matchwire.packs") / provider / "samples").iterdir():
        kind, _, layout = path.name.partition(".")[0].partition("-")
        if kind == feed_type:
            documents(provider, feed_type, path, {"filename": path.name})
            taken_by[layout] = rules.map(path.read_bytes()).layout
    assert taken_by == {layout: layout for layout in rules.layouts}


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_corpus_maps_with_nothing_refused(provider):
    with corpus("SOURCES.tsv").open(encoding="utf-8", newline="") as listing:
        rows = list(csv.DictReader(listing, delimiter="\t", quoting=csv.QUOTE_NONE))
    counts = {
        (row["file"], feed_type): len(documents(provider, feed_type, corpus(row["file"])))
        for row in rows
        if row["file"].startswith(f"{provider}/")
        and row["file"] not in {*OUTSIDE_THE_PACKS, ERROR_REPLY, LATIN_1}
        for feed_type in row["feed_type"].split("+")
    }
    assert counts
    assert all(counts.values()), counts


def test_an_error_reply_is_named_as_one():
    (problem,) = problems("the-odds-api", "odds", corpus(ERROR_REPLY))
    assert problem.cause == "no_layout"
    assert "error reply" in problem.describe("the-odds-api")


def test_json_in_latin_1_is_refused_for_its_encoding():
    (problem,) = problems("openligadb", "match", corpus(LATIN_1))
    assert problem.cause == "unreadable_document"
    assert "encoding" in problem.describe("openligadb")


def results_by_fixture(provider, name):
    """Providers spell names differently, so a team is known by the days of its home matches."""
    matches = documents(provider, "match", corpus(f"{provider}/{name}"))
    home_days = defaultdict(set)
    for match in matches:
        home_days[match["home_team_id"]].add(match["kickoff_date"])
    return {
        tuple(frozenset(home_days[team]) for team in pick(match, "home_team_id away_team_id")): (
            pick(match, "home_score away_score")
        )
        for match in matches
    }


def test_three_providers_agree_on_the_premier_league_of_2024_25():
    seasons = [
        results_by_fixture("api-football", "epl_2024-25_fixtures.json"),
        results_by_fixture("football-data-co-uk", "epl_2024-25.csv"),
        results_by_fixture("openfootball", "epl_2024-25.json"),
    ]
    for season in seasons:
        assert (len(season), sum(map(sum, season.values()))) == (380, 1115)
    assert seasons[0] == seasons[1] == seasons[2]


def respelled(value, change):
    if isinstance(value, dict):
        return {name: respelled(inner, change) for name, inner in value.items()}
    return (
        [respelled(inner, change) for inner in value] if isinstance(value, list) else change(value)
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda value: str(value) if type(value) in (int, float) else value,
        lambda value: f"\u00a0{value} " if isinstance(value, str) else value,
    ],
    ids=["numbers as text", "spaces around text"],
)
@pytest.mark.parametrize(("provider", "feed_type"), packed_feeds())
def test_json_reads_the_same_in_other_spellings(provider, feed_type, change):
    for path in (files("matchwire.packs") / provider / "samples").iterdir():
        meta = {"filename": path.name}
        if path.name.startswith(feed_type) and path.name.endswith(".json"):
            given = json.loads(path.read_bytes())
            wanted = documents(provider, feed_type, given, meta)
            assert documents(provider, feed_type, respelled(given, change), meta) == wanted, path


@pytest.mark.parametrize(
    ("provider", "name", "code"),
    [
        ("enetpulse", "match-with_properties.json", "halftime"),
        ("espn", "match-scoreboard.json", "away"),
        ("football-data-org", "competition-standings.json", "TOTAL"),
        ("football-data-org", "match-match.json", "REFEREE"),
        ("football-data-org", "match-matches.json", "REGULAR"),
        ("opta", "match-f7.xml", "Away"),
        ("sportmonks", "match-v3_full.json", "CURRENT"),
        ("sportmonks", "match-v3_full.json", "1ST_HALF"),
        ("sportmonks", "match-v3_full.json", "away"),
    ],
)
def test_a_code_that_a_filter_does_not_know_goes_to_review(provider, name, code):
    document = sample(provider, name).replace(f'"{code}"'.encode(), b'"Unheard"')
    found = problems(provider, name.partition("-")[0], document)
    assert ("unknown_lookup_value", "Unheard") in {(one.cause, one.value) for one in found}


@pytest.mark.parametrize(("provider", "feed_type"), packed_feeds())
def test_every_lookup_counts_as_used_also_where_only_a_filter_calls_it(provider, feed_type):
    written = pack(provider, feed_type).rule_set.as_written()
    assert [name for name in written.get("lookups", ()) if not uses_lookup(written, name)] == []
