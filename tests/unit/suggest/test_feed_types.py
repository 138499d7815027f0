"""Standings, odds, a match's collections and users' own feed types."""

import json
from decimal import Decimal

import pytest

from matchwire.definitions import load_yaml, parse
from matchwire.feedtypes import FeedType
from matchwire.suggest import suggest
from tests.unit.suggest.season import COMPETITION, MATCH, ODDS, TEAMS, mapped, season
from tests.unit.suggest.styles import table


def run(data, feed_type):
    data = (data if isinstance(data, str) else json.dumps(data)).encode()
    return mapped(suggest([data], feed_type).rule_set, data, feed_type)


def picked(records, *names):
    return sorted(tuple(record[name] for name in names) for record in records)


FIGURES = ("position", "team_name", "played", "won", "drawn", "lost", "goals_for")
FIGURES += ("goals_against", "points")
ROWS = [
    (n + 1, team, 10, 7 - n, 2, 1 + n, 20 - n, 8 + n, 23 - 3 * n) for n, team in enumerate(TEAMS)
]


def named(*names):
    return [dict(zip(names, row, strict=True)) for row in ROWS]


def split_by_venue(row):
    def part(divisor):
        figures = dict(zip(("played", "win", "draw", "lose"), row[2:6], strict=True))
        goals = {"for": row[6] // divisor, "against": row[7] // divisor}
        return {name: count // divisor for name, count in figures.items()} | {"goals": goals}

    team = {"id": 100 + row[0], "name": row[1]}
    return {"rank": row[0], "team": team, "points": row[8], "home": part(2), "all": part(1)}


TABLES = {
    "english": table("Pos,Team,P,W,D,L,GF,GA,Pts", ROWS),
    "spanish": table("Puesto;Equipo;PJ;PG;PE;PP;GF;GC;Puntos", ROWS, ";"),
    "german": table("Platz;Verein;Spiele;S;U;N;Tore;Gegentore;Punkte", ROWS, ";"),
    "rows that repeat the league": {
        "table": [
            row
            | {
                "idStanding": str(9000 + n),
                "idTeam": str(100 + n),
                "idLeague": "4328",
                "strLeague": "Harbour League",
                "strSeason": "2024-2025",
            }
            for n, row in enumerate(
                named(
                    "intRank",
                    "strTeam",
                    "intPlayed",
                    "intWin",
                    "intDraw",
                    "intLoss",
                    "intGoalsFor",
                    "intGoalsAgainst",
                    "intPoints",
                )
            )
        ]
    },
    "lists within lists": {
        "response": [
            {
                "league": {
                    "id": 39,
                    "name": "Harbour League",
                    "season": 2024,
                    "standings": [[split_by_venue(row) for row in ROWS]],
                }
            }
        ]
    },
    "a table for each venue": {
        "tournament": {"id": 5, "name": "Harbour League"},
        "season": {"year": "24/25"},
        "standings": [
            {
                "type": "home",
                "rows": [
                    row | {"points": 1}
                    for row in named(
                        "position",
                        "team",
                        "matches",
                        "wins",
                        "draws",
                        "losses",
                        "scoresFor",
                        "scoresAgainst",
                        "points",
                    )
                ],
            },
            {
                "type": "total",
                "rows": named(
                    "position",
                    "team",
                    "matches",
                    "wins",
                    "draws",
                    "losses",
                    "scoresFor",
                    "scoresAgainst",
                    "points",
                ),
            },
        ],
    },
}

GAMES = season(4)
PRICES = {"home": "2.1", "draw": "3.4", "away": "3.75"}
PRICE_LISTS = {
    "a row for each price": table(
        "match_id,home,away,start,bookmaker,market,selection,odds",
        [
            (g.id, g.home, g.away, g.iso, "Acme", "Match Winner", outcome, price)
            for g in GAMES
            for outcome, price in zip("1X2", PRICES.values(), strict=True)
        ],
    ),
    "a column for each outcome": table(
        "match_id;home;away;start;Acme_H;Acme_D;Acme_A",
        [(g.id, g.home, g.away, g.iso, "2,1", "3,4", "3,75") for g in GAMES],
        ";",
    ),
    "an item for each bookmaker": [
        {
            "id": g.id,
            "home": g.home,
            "away": g.away,
            "odds": [{"bookmaker": "Acme", "home": 2.1, "draw": 3.4, "away": 3.75}],
        }
        for g in GAMES
    ],
    "a row for each bookmaker": table(
        "match_id,home_team,away_team,bookmaker,odd_1,odd_x,odd_2",
        [(g.id, g.home, g.away, "Acme", *PRICES.values()) for g in GAMES],
    ),
    "nested, with fractions": {
        "events": [
            {
                "id": g.id,
                "name": f"{g.home} v {g.away}",
                "bookmakers": [
                    {
                        "name": "Acme",
                        "bets": [
                            {
                                "name": "Full Time Result",
                                "values": [
                                    {"value": name, "odd": odd}
                                    for name, odd in [
                                        (g.home, "11/10"),
                                        ("Draw", "12/5"),
                                        (g.away, "11/4"),
                                    ]
                                ],
                            }
                        ],
                    }
                ],
            }
            for g in GAMES
        ]
    },
}


@pytest.mark.parametrize("name", TABLES)
def test_a_league_table(name):
    (competition,) = run(TABLES[name], COMPETITION)
    assert picked(competition["standings"], *FIGURES) == ROWS
    if not isinstance(TABLES[name], str):
        assert (competition["name"], competition["season"]) == ("Harbour League", 2024)


@pytest.mark.parametrize("name", PRICE_LISTS)
def test_prices(name):
    documents = run(PRICE_LISTS[name], ODDS)
    assert picked(documents, "match_id", "home_team_name") == [(str(g.id), g.home) for g in GAMES]
    expected = sorted(("Acme", "1x2", outcome, Decimal(price)) for outcome, price in PRICES.items())
    for document in documents:
        assert picked(document["prices"], "bookmaker", "market", "outcome", "price") == expected


def detailed_match(**more):
    def side(name, first):
        players = [
            {"id": first + n, "name": f"Player {chr(65 + n)}", "shirtNumber": n + 1}
            | {"position": "D" if n else "G"}
            for n in range(13)
        ]
        return {"id": first, "name": name, "starters": players[:11], "bench": players[11:]}

    teams = {"homeTeam": side("Brackwater", 100), "awayTeam": side("Fenwick City", 200)}
    return {"id": 5, "start": "2024-08-17T14:30:00Z", "status": "FT", "score": "1-0"} | teams | more


def test_line_ups_under_each_side():
    (match,) = run(detailed_match(), MATCH)
    lineups = picked(match["lineups"], "team_id", "player_id", "jersey_number", "is_starter")
    assert lineups == [
        (str(first), str(first + n), n + 1, n < 11) for first in (100, 200) for n in range(13)
    ]
    assert {player["position"] for player in match["lineups"]} == {"goalkeeper", "defender"}


@pytest.mark.parametrize(
    "statistics",
    [
        [
            {"name": "Ball possession", "home": "61%", "away": "39%"},
            {"name": "Corner kicks", "home": "7", "away": "2"},
            {"name": "Big chances", "home": "3", "away": "0"},
        ],
        {
            "home": {"possession": 61, "cornerKicks": 7, "Big chances": 3},
            "away": {"possession": 39, "cornerKicks": 2, "Big chances": 0},
        },
        {
            "possession": {"home": 61, "away": 39},
            "corners": {"home": 7, "away": 2},
            "Big chances": {"home": 3, "away": 0},
        },
    ],
)
def test_statistics(statistics):
    (match,) = run(detailed_match(stats=statistics), MATCH)
    assert picked(match["statistics"], "team_id", "name", "value") == [
        ("100", "Big chances", 3),
        ("100", "corners", 7),
        ("100", "possession", 61),
        ("200", "Big chances", 0),
        ("200", "corners", 2),
        ("200", "possession", 39),
    ]


def test_incidents_in_three_lists():
    data = detailed_match(
        goals=[
            {"time": "45+2'", "teamId": 100, "scorerId": 103, "ownGoal": False, "penalty": True}
        ],
        cards=[{"time": "60'", "teamId": 200, "playerId": 204, "card": "YELLOW"}],
        substitutions=[{"time": "71'", "teamId": 200, "playerOutId": 204, "playerInId": 212}],
    )
    (match,) = run(data, MATCH)
    fields = ("minute", "extra_minute", "type", "team_id", "player_id", "related_player_id")
    assert picked(match["events"], *fields) == [
        (45, 2, "penalty_goal", "100", "103", None),
        (60, None, "yellow_card", "200", "204", None),
        (71, None, "substitution", "200", "212", "204"),
    ]


def test_a_starter_who_is_substituted_goes_off():
    incidents = [
        {"type": "Goal", "minute": 20, "teamId": 100, "playerId": 103, "assistId": 104},
        {"type": "Substitution", "minute": 70, "teamId": 200, "playerId": 204, "assistId": 212},
    ]
    (match,) = run(detailed_match(events=incidents), MATCH)
    assert picked(match["events"], "player_id", "related_player_id") == [
        ("103", "104"),
        ("212", "204"),
    ]


RACE = parse(
    FeedType,
    load_yaml("""
name: race
key: [race_id]
fields:
  race_id: {}
  course: {}
  off_time: {type: timestamp}
  prize_money: {type: decimal}
  going: {values: [soft, good, firm]}
  is_handicap: {type: boolean}
  steward: {}
collections:
  runners:
    key: [cloth]
    fields: {cloth: {type: integer}, horse_name: {}, draw: {type: integer}}
"""),
)


def test_a_users_own_feed_type():
    races = [
        {"id": f"00{n}", "Course": "Ashby", "OFF TIME": 1723905000 + n, "prizeMoney": "1.250,50"}
        | {"conditions": {"going": "GOOD"}, "handicap": "Y", "steward": None}
        | {"field": [{"cloth": 4, "horse": {"name": "Tin Hat"}, "draw": "2"}]}
        for n in (1, 2)
    ]
    data = json.dumps({"meeting": {"races": races}}).encode()
    suggestion = suggest([data], RACE)
    assert mapped(suggestion.rule_set, data, RACE)[0] == {
        "race_id": "001",
        "course": "Ashby",
        "off_time": "2024-08-17T14:30:01Z",
        "prize_money": Decimal("1250.5"),
        "going": "good",
        "is_handicap": True,
        "steward": None,
        "runners": [{"cloth": 4, "horse_name": "Tin Hat", "draw": 2}],
    }
    assert "steward" in {rule.target for rule in suggestion.rules}


def test_an_equal_name_maps_even_where_its_values_do_not_fit():
    suggestion = suggest([b"race_id,prize_money\n1,a cup\n2,a plate\n"], RACE)
    (rule,) = (rule for rule in suggestion.rules if rule.target == "prize_money")
    assert (rule.source, rule.sure) == ("prize_money", False)
    assert "2 values go to review" in suggestion.notes[0]


def test_rows_that_repeat_their_parent_become_its_collection():
    rows = [(7, "Ashby", 1, "Tin Hat"), (7, "Ashby", 2, "Low Tide"), (8, "Ashby", 1, "Moss")]
    documents = run(table("race_id,course,cloth,horse_name", rows), RACE)
    assert [(d["race_id"], picked(d["runners"], "cloth", "horse_name")) for d in documents] == [
        ("7", [(1, "Tin Hat"), (2, "Low Tide")]),
        ("8", [(1, "Moss")]),
    ]
