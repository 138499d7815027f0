"""API-Football's matches, mapped by hand to its pack's rows, as fast as plain code goes.

It trusts the document: nothing is checked, and no row knows where it came from.
"""

import re
from datetime import UTC, datetime
from decimal import Decimal

import orjson

KEYS = {
    "match": ("match_id",),
    "match_events": ("match_id", "event_id"),
    "match_lineups": ("match_id", "team_id", "player_id"),
    "match_statistics": ("match_id", "team_id", "name"),
    "match_player_statistics": ("match_id", "team_id", "player_id", "name"),
}
STATUS = {
    code: status
    for status, codes in {
        "scheduled": "TBD NS",
        "live": "1H 2H ET P LIVE",
        "break": "HT BT",
        "finished": "FT AET PEN",
        "postponed": "PST",
        "suspended": "SUSP INT",
        "abandoned": "ABD",
        "cancelled": "CANC",
        "awarded": "AWD WO",
    }.items()
    for code in codes.split()
}
PERIOD = {"1H": "first_half", "2H": "second_half", "ET": "first_half_extratime", "P": "shootout"}
EVENT = {
    "Normal Goal": "goal",
    "Own Goal": "own_goal",
    "Penalty": "penalty_goal",
    "Missed Penalty": "penalty_missed",
    "Yellow Card": "yellow_card",
    "Second Yellow Card": "second_yellow_card",
    "Red Card": "red_card",
}
POSITION = {"G": "goalkeeper", "D": "defender", "M": "midfielder", "F": "forward"}
STATISTIC = {
    "Ball Possession": "possession",
    "Total Shots": "shots",
    "Shots on Goal": "shots_on_target",
    "Shots off Goal": "shots_off_target",
    "Blocked Shots": "shots_blocked",
    "Corner Kicks": "corners",
    "Fouls": "fouls",
    "Offsides": "offsides",
    "Yellow Cards": "yellow_cards",
    "Red Cards": "red_cards",
    "Goalkeeper Saves": "saves",
    "Total passes": "passes",
    "Passes accurate": "passes_accurate",
    "Passes %": "pass_accuracy",
    "games.minutes": "minutes_played",
    "games.rating": "rating",
    "goals.total": "goals",
    "goals.assists": "assists",
    "goals.saves": "saves",
    "shots.total": "shots",
    "shots.on": "shots_on_target",
    "passes.total": "passes",
    "passes.accuracy": "passes_accurate",
    "tackles.total": "tackles",
    "fouls.committed": "fouls",
    "cards.yellow": "yellow_cards",
    "cards.red": "red_cards",
}
_NO_FIGURES = {"number", "position", "captain", "substitute"}
_GROUP, _AGE = re.compile(r"Group [A-Z0-9]{1,2}"), re.compile(r"U[12]\d")


def map_document(data: bytes) -> dict[str, list[dict]]:
    tables: dict[str, list[dict]] = {name: [] for name in KEYS}
    for item in orjson.loads(data)["response"]:
        tables["match"].append(match := _match(item))
        if "lineups" in item:
            match_id = match["match_id"]
            tables["match_events"] += _events(match_id, item)
            tables["match_lineups"] += _lineups(match, item)
            tables["match_statistics"] += _statistics(match_id, item)
            tables["match_player_statistics"] += _player_statistics(match_id, item)
    return tables


def _match(item: dict) -> dict:
    fixture, league, goals, score = item["fixture"], item["league"], item["goals"], item["score"]
    home, away = item["teams"]["home"], item["teams"]["away"]
    state, elapsed = fixture["status"]["short"], fixture["status"]["elapsed"]
    started = state not in ("TBD", "NS", "PST", "CANC")
    past_half = started and state != "1H"
    stage, dash, round_ = league["round"].rpartition(" - ")
    kickoff = datetime.fromisoformat(fixture["date"]).astimezone(UTC).isoformat()
    period, winner, age = PERIOD.get(state), None, _AGE.search(league["name"])
    if state in ("FT", "AET", "PEN", "AWD", "WO"):
        draw = "draw" if goals["home"] == goals["away"] and state != "PEN" else None
        winner = "home" if home["winner"] else "away" if away["winner"] else draw
    return {
        "match_id": str(fixture["id"]),
        "competition_id": str(league["id"]),
        "competition_name": league["name"],
        "season": league["season"],
        "stage": stage if dash else round_,
        "group_name": stage if _GROUP.fullmatch(stage) else None,
        "round": round_,
        "gender": "female" if home["name"].endswith(" W") or "Women" in league["name"] else None,
        "age_group": age and age[0],
        "kickoff_date": kickoff[:10],
        "kickoff_time": None if state == "TBD" else kickoff[:-6] + "Z",
        "status": STATUS[state],
        "period": "second_half_extratime" if state == "ET" and elapsed > 105 else period,
        "minute": elapsed if state in ("1H", "2H", "ET", "LIVE") else None,
        "venue_name": fixture["venue"]["name"],
        "referee_name": fixture["referee"] and fixture["referee"].partition(",")[0].strip(),
        "winner": winner,
        "home_team_id": str(home["id"]),
        "home_team_name": home["name"],
        "home_score": goals["home"] if started else None,
        "home_score_halftime": score["halftime"]["home"] if past_half else None,
        "home_score_regular": score["fulltime"]["home"] if past_half else None,
        "home_score_shootout": score["penalty"]["home"],
        "away_team_id": str(away["id"]),
        "away_team_name": away["name"],
        "away_score": goals["away"] if started else None,
        "away_score_halftime": score["halftime"]["away"] if past_half else None,
        "away_score_regular": score["fulltime"]["away"] if past_half else None,
        "away_score_shootout": score["penalty"]["away"],
    }


def _events(match_id: str, item: dict) -> list[dict]:
    rows, seen = [], {}
    for event in item["events"]:
        kind, detail, team_id = event["type"], event["detail"], str(event["team"]["id"])
        minute, extra = event["time"]["elapsed"], event["time"]["extra"]
        player, related = event["player"], event["assist"]
        who, what = player["id"] or player["name"], detail.rstrip("0123456789 ")
        key = f"{kind}:{what}:{team_id}:{who}:{minute}:{'' if extra is None else extra}"
        seen[key] = seen.get(key, 0) + 1
        if kind == "subst":
            player, related = related, player
        if minute > 90 and item["fixture"]["status"]["short"] in ("2H", "FT"):
            minute, extra = 90, minute - 90
        period = "first_half" if minute <= 45 else "second_half"
        if minute > 90:
            period = "first_half_extratime" if minute <= 105 else "second_half_extratime"
        other = "substitution" if kind == "subst" else "var"
        rows.append(
            {
                "match_id": match_id,
                "event_id": f"{key}:{seen[key]}",
                "type": EVENT.get(detail, other),
                "period": period,
                "minute": minute,
                "extra_minute": extra or None,
                "team_id": team_id,
                "player_id": str(player["id"]) if player["id"] else player["name"],
                "player_name": player["name"],
                "related_player_id": str(related["id"]) if related["id"] else related["name"],
                "related_player_name": related["name"],
                "info": detail if kind == "Var" else event["comments"],
            }
        )
    return rows


def _lineups(match: dict, item: dict) -> list[dict]:
    rows, match_id = [], match["match_id"]
    for lineup in item["lineups"]:
        team_id = str(lineup["team"]["id"])
        side = "home" if team_id == match["home_team_id"] else "away"
        match[f"{side}_formation"] = lineup["formation"]
        match[f"{side}_coach_name"] = lineup["coach"]["name"]
        for part, is_starter in (("startXI", True), ("substitutes", False)):
            for entry in lineup[part]:
                player = entry["player"]
                rows.append(
                    {
                        "match_id": match_id,
                        "team_id": team_id,
                        "player_id": str(player["id"] or player["name"]),
                        "player_name": player["name"],
                        "jersey_number": player["number"],
                        "position": POSITION.get(player["pos"]),
                        "is_starter": is_starter,
                    }
                )
    return rows


def _statistics(match_id: str, item: dict) -> list[dict]:
    return [
        {
            "match_id": match_id,
            "team_id": team_id,
            "name": STATISTIC.get(figure["type"], figure["type"]),
            "value": Decimal(value.rstrip("%")) if type(value) is str else value,
        }
        for team in item["statistics"]
        for team_id in [str(team["team"]["id"])]
        for figure in team["statistics"]
        if (value := figure["value"]) is not None
    ]


def _player_statistics(match_id: str, item: dict) -> list[dict]:
    rows = []
    for team in item["players"]:
        team_id = str(team["team"]["id"])
        for entry in team["players"]:
            player_id = str(entry["player"]["id"] or entry["player"]["name"])
            for group, figures in entry["statistics"][0].items():
                is_group = type(figures) is dict
                for name, value in figures.items() if is_group else [(group, figures)]:
                    if value is None or name in _NO_FIGURES:
                        continue
                    whole = f"{group}.{name}" if is_group else name
                    rows.append(
                        {
                            "match_id": match_id,
                            "team_id": team_id,
                            "player_id": player_id,
                            "name": STATISTIC.get(whole, whole),
                            "value": Decimal(value.rstrip("%")) if type(value) is str else value,
                        }
                    )
    return rows
