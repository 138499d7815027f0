import csv
from decimal import Decimal

import pytest

from matchwire import replay
from tests.corpus import corpus
from tests.unit.packs.mapping import changes, documents, fault, final, pick, problems, sample

PROVIDER = "football-data-co-uk"


def rows_of(path):
    rows = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
    return [row for row in rows if row["Div"]]


def results(*lines):
    return "\n".join(["Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR", *lines]).encode()


def ids(document):
    return [match["match_id"] for match in documents(PROVIDER, "match", document)]


@pytest.mark.parametrize("season", ["1993-94", "2015-16", "2023-24", "2024-25"])
def test_results_and_statistics(season):
    path = corpus(f"{PROVIDER}/epl_{season}.csv")
    found = {match["match_id"]: match for match in documents(PROVIDER, "match", path)}
    for row in rows_of(path):
        match = found.pop(f"E0:{season[:4]}:{row['HomeTeam']}:{row['AwayTeam']}:1")
        assert pick(match, "home_score away_score") == (int(row["FTHG"]), int(row["FTAG"]))
        assert (match["kickoff_time"] is None) == ("Time" not in row)
        figures = {pick(s, "team_id name"): str(int(s["value"])) for s in match["statistics"]}
        assert figures.get((row["AwayTeam"], "corners")) == row.get("AC")
    assert not found


@pytest.mark.parametrize("season", ["2015-16", "2023-24", "2024-25"])
def test_every_filled_price_cell_is_a_price(season):
    path = corpus(f"{PROVIDER}/epl_{season}.csv")
    found = {match["match_id"]: match for match in documents(PROVIDER, "odds", path)}
    rows = rows_of(path)
    names = list(rows[0])
    columns = set(names[names.index("B365H") :]) - {"Bb1X2", "BbOU", "BbAH", "BbAHh", "AHh", "AHCh"}
    for row in rows:
        prices = found[f"E0:{season[:4]}:{row['HomeTeam']}:{row['AwayTeam']}:1"]["prices"]
        cells = [Decimal(row[column]) for column in columns if row[column]]
        assert sorted(price["price"] for price in prices) == sorted(filter(None, cells))


@pytest.mark.parametrize("spell", [bytes, bytes.lower])
def test_a_column_names_bookmaker_market_phase_and_outcome(spell):
    (match,) = documents(PROVIDER, "odds", spell(sample(PROVIDER, "odds-season.csv")))
    assert [pick(p, "bookmaker market line phase outcome") for p in match["prices"]] == [
        ("VC", "1x2", "", "", "home"),
        ("VC", "1x2", "", "", "draw"),
        ("VC", "1x2", "", "", "away"),
        ("PS", "totals", "2.5", "", "over"),
        ("PS", "totals", "2.5", "", "under"),
        ("PS", "handicap", "-0.5", "", "home"),
        ("VC", "1x2", "", "closing", "home"),
        ("PS", "handicap", "-0.75", "closing", "home"),
    ]


@pytest.mark.parametrize(
    ("division", "day", "season"),
    [
        ("B1", "26/07/24", 2024),
        ("E0", "01/02/00", 1999),
        ("SP2", "02/06/2024", 2023),
        ("E0", "26/07/2020", 2019),
        ("I1", "02/08/2020", 2019),
        ("SC0", "01/08/2020", 2020),
        ("F1", "21/08/2020", 2020),
        ("E0", "12/09/2020", 2020),
    ],
)
def test_a_row_alone_tells_its_season(division, day, season):
    assert ids(results(f"{division},{day},Ash,Elm,1,0,H")) == [f"{division}:{season}:Ash:Elm:1"]


def test_meetings_are_numbered_by_date_and_a_repeated_row_is_one():
    first, second = "SC0,10/08/2023,Ash,Elm,1,0,H", "SC0,08/03/2024,Ash,Elm,2,2,D"
    matches = documents(PROVIDER, "match", results(second, first, second))
    assert [pick(match, "match_id winner") for match in matches] == [
        ("SC0:2023:Ash:Elm:1", "home"),
        ("SC0:2023:Ash:Elm:2", "draw"),
    ]


def test_a_moved_match_keeps_its_id():
    moved = results("E3,15/04/2024,Alder Quay,Brindle Town,2,0,H")
    (created,), (played,) = changes(
        PROVIDER, "match", sample(PROVIDER, "match-fixtures.csv"), moved
    )
    assert (created.after["status"], played.op, played.key) == ("scheduled", "u", created.key)


def test_times_are_uk_time():
    summer, winter = documents(PROVIDER, "match", sample(PROVIDER, "match-season.csv"))
    assert summer["kickoff_time"] == "2023-08-10T14:00:00Z"
    assert winter["kickoff_time"] == "2024-03-08T15:00:00Z"


@pytest.mark.parametrize("feed_type", ["match", "odds"])
def test_a_file_of_all_seasons_states_the_season(feed_type):
    (match,) = documents(PROVIDER, feed_type, sample(PROVIDER, f"{feed_type}-all_seasons.csv"))
    assert match["match_id"] == "Norland Coast League:2024:Alder Quay:Brindle Town:1"


@pytest.mark.parametrize("feed_type", ["match", "odds"])
def test_errors_and_empty_files(feed_type):
    assert documents(PROVIDER, feed_type, results()) == []
    page = b"<html><body>Not found</body></html>"
    assert [problem.cause for problem in problems(PROVIDER, feed_type, page)] == ["no_layout"]


@pytest.mark.parametrize("feed_type", ["match", "odds"])
def test_a_line_of_text_is_no_empty_season(feed_type):
    for text in (b"Service temporarily unavailable", b"Error,Date\n"):
        assert [p.cause for p in problems("football-data-co-uk", feed_type, text)] == ["no_layout"]
    assert documents("football-data-co-uk", feed_type, b"Div,Date,HomeTeam,AwayTeam,FTHG\n") == []


@pytest.mark.parametrize("feed_type", ["match", "odds"])
def test_a_teams_column_may_be_spelled_in_words_but_not_missing(feed_type):
    clean = sample("football-data-co-uk", f"{feed_type}-season.csv")
    in_words = clean.replace(b"HomeTeam,AwayTeam", b"Home Team,away_team")
    assert documents("football-data-co-uk", feed_type, in_words) == documents(
        "football-data-co-uk", feed_type, clean
    )
    found = problems("football-data-co-uk", feed_type, clean.replace(b"HomeTeam", b"Club"))
    assert found
    assert all("HomeTeam" in problem.hint for problem in found)


def test_the_list_of_fixtures_deletes_no_closing_price():
    files = (fault(f"{PROVIDER}-played-{name}.csv") for name in ("1-season", "2-fixtures"))
    (match,) = final(PROVIDER, "odds", *files)
    assert [pick(price, "phase price") for price in match["prices"]] == [
        ("", Decimal("1.9")),
        ("closing", Decimal("1.75")),
    ]


def test_the_list_of_fixtures_drops_a_handicap_whose_line_has_moved():
    fixtures = "Div,Date,HomeTeam,AwayTeam,AHh,B365AHH\nE1,04/03/2023,Ash,Elm,{},1.9\n"
    (match,) = final(PROVIDER, "odds", fixtures.format("-0.5"), fixtures.format("-0.75"))
    assert [price["line"] for price in match["prices"]] == ["-0.75"]


def test_a_result_with_an_empty_cell_is_not_taken_for_a_fixture():
    rows = fault("football-data-co-uk-played-1-season.csv").read_bytes().replace(b",2,0,", b",,0,")
    result = replay([rows], feed_type="match", provider="football-data-co-uk")
    assert [problem.cause for problem in result.problems] == ["contradiction"]
