"""The rules and documents of the upgrade test. The release must accept all of them."""

import yaml

RULES = yaml.safe_load("""
zone: UTC
layouts:
  - name: games
    format: json
    when: $.format == 1
    each: games[*]
    fields:
      match_id: id
      competition_name: league
      kickoff_time: start
      status: state
      home_team_id: home
      home_team_name: home
      away_team_id: away
      away_team_name: away
      home_score: home_goals
      away_score: away_goals
      venue_name: ground
      attendance: crowd
    collections:
      events:
        each: incidents[*]
        fields:
          event_id: number
          type: {from: code, steps: [lookup: incident]}
          minute: minute
          team_id: side
          player_id: player
          player_name: player
lookups:
  incident:
    values: {G: goal, Y: yellow_card}
""")

TICKET_TYPE = yaml.safe_load("""
name: ticket
key: [ticket_id]
fields:
  ticket_id: {}
  stand: {}
  price: {type: decimal}
""")
TICKET_RULES = {
    "layouts": [
        {"name": "sales", "format": "json", "each": "$[*]", "fields": {"ticket_id": "id"}},
    ]
}
TICKET_GLOBAL_RULES = {"fields": {"stand": "stand", "price": "price"}}
TICKETS = [{"id": "t1", "stand": "North", "price": 12.5}, {"id": "t2", "stand": "East", "price": 9}]

PACK_SAMPLES = {
    ("api-football", "match"): "match-details.json",
    ("api-football", "competition"): "competition-standings.json",
    ("api-football", "odds"): "odds-odds.json",
    ("enetpulse", "match"): "match-with_properties.json",
    ("espn", "match"): "match-scoreboard.json",
    ("football-data-co-uk", "match"): "match-season.csv",
    ("football-data-co-uk", "odds"): "odds-season.csv",
    ("football-data-org", "match"): "match-match.json",
    ("goalserve", "match"): "match-livescore.xml",
    ("openfootball", "match"): "match-matches.json",
    ("openligadb", "match"): "match-rest.json",
    ("opta", "match"): "match-f9.xml",
    ("sportmonks", "match"): "match-v3_full.json",
    ("statsbomb", "match"): "match-matches.json",
    ("the-odds-api", "odds"): "odds-event.json",
}
EDITED_PACK = "enetpulse"
EDITED_VENUE = "Our Own Ground"
PACK_WITH_DRAFT = "statsbomb"


def season(title, home, away, day, score):
    """In openfootball's shape. The release put the title into the keys."""
    match = {"round": "Matchday 1", "date": f"2024-{day}", "time": "20:30", "score": score}
    return {"name": f"{title} 2024/25", "matches": [match | {"team1": home, "team2": away}]}


EXPIRED_SEASON = season("Bundesliga", "Aubach", "Birkental", "08-23", {})
ITS_RESULTS = season("Deutsche Bundesliga", "Aubach", "Birkental", "08-23", {"ft": [2, 3]})
RETAINED_SEASON = season("Belgium First Division A", "Clerval", "Durbeke", "08-24", {"ft": [1, 0]})

PLAN = """\
name: greeting
input:
  word: {default: %s}
tasks:
  said: {transform: {from: $input.word}}
"""


def games(*listed, format=1):
    return {"format": format, "games": list(listed)}


def game(match_id, home, away, day, incidents=(), **fields):
    """A match in play. Each incident is a code, a minute and a player of the home side."""
    return {
        "id": match_id,
        "league": "Moor League",
        "start": f"2019-{day}T15:00:00Z",
        "state": "live",
        "home": home,
        "away": away,
        "home_goals": sum(code == "G" for code, _, _ in incidents),
        "away_goals": 0,
        "ground": f"{home} Park",
        "crowd": 4000,
        "incidents": [
            {"number": minute, "code": code, "minute": minute, "side": home, "player": player}
            for code, minute, player in incidents
        ],
    } | fields


CARD, GOAL = ("Y", 9, "Ansel Roke"), ("G", 31, "Piet Varga")


def derby(*incidents):
    return games(game("derby", "Elsby", "Farrow", "03-02", incidents))


def with_code(code, match_id):
    home, away = f"{match_id} Rovers", f"{match_id[::-1].capitalize()} Wanderers"
    return games(game(match_id, home, away, "04-06", [(code, 40, "Ulf Brenna")]))


def with_renamed(old, new, value, document):
    [listed] = document["games"]
    return games({name: kept for name, kept in listed.items() if name != old} | {new: value})


def fixture(number, **fields):
    day = f"{6 + number // 20:02}-{1 + number % 20:02}"
    unplayed = {"state": "scheduled", "home_goals": None, "away_goals": None}
    return game(f"f{number}", "Garth", "Holloway", day, **unplayed | fields)


LONG_LIST = games(*map(fixture, range(40)))
OUTDATED_LIST = games(fixture(7, crowd=1), fixture(8, crowd=2), fixture(40), format=2)
"""Fits no layout when it is sent, between two repeats of the long list."""


def api_football_match(*, has_goal):
    home, away = {"id": 71, "name": "Ivel Town"}, {"id": 72, "name": "Jessop United"}

    def event(minute, player, kind, detail):
        return {
            "time": {"elapsed": minute, "extra": None},
            "team": home,
            "player": player,
            "assist": {"id": None, "name": None},
            "type": kind,
            "detail": detail,
            "comments": None,
        }

    card = event(9, {"id": 711, "name": "Kit Lowe"}, "Card", "Yellow Card")
    goal = event(31, {"id": 712, "name": "Nils Orme"}, "Goal", "Normal Goal")
    no_score = {"home": None, "away": None}
    match = {
        "fixture": {
            "id": 777,
            "referee": None,
            "date": "2019-05-04T15:00:00+00:00",
            "venue": {"name": "Ivel Road"},
            "status": {"short": "1H", "elapsed": 33},
        },
        "league": {"id": 8, "name": "Fen League", "season": 2018, "round": "Regular Season - 30"},
        "teams": {"home": home | {"winner": None}, "away": away | {"winner": None}},
        "goals": {"home": int(has_goal), "away": 0},
        "score": dict.fromkeys(("halftime", "fulltime", "extratime", "penalty"), no_score),
        "events": [card, goal] if has_goal else [card],
        "lineups": [],
        "statistics": [],
        "players": [],
    }
    answer = {"get": "fixtures", "parameters": {"id": "777"}, "errors": [], "results": 1}
    return answer | {"response": [match]}
