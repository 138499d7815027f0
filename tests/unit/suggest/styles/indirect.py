"""JSON in which teams, scores or dates are found by position, flag or reference."""

from tests.unit.suggest.season import TEAMS
from tests.unit.suggest.styles.writing import LEAGUE, style


@style("match_id *_team_id *_score_halftime status round venue_name")
def teams_keyed_by_id(games):
    def team(number, where, full, half):
        return {
            "scoreET": 0,
            "coachId": 9,
            "side": where,
            "teamId": number,
            "score": full,
            "scoreP": 0,
            "scoreHT": half,
        }

    return [
        {
            "status": "Played",
            "roundId": 4405654,
            "gameweek": g.round,
            "teamsData": {
                str(g.away_id): team(g.away_id, "away", g.a, g.ha),
                str(g.home_id): team(g.home_id, "home", g.h, g.hh),
            },
            "seasonId": 181150,
            "dateutc": f"{g.at:%Y-%m-%d %H:%M:%S}",
            "winner": 0,
            "venue": f"{g.home} Park",
            "wyId": g.id,
            "label": f"{g.home} - {g.away}, {g.h} - {g.a}",
            "date": f"{g.at:%B %d, %Y} at 11:00:00 PM GMT+2",
            "duration": "Regular",
            "competitionId": 364,
        }
        for g in games
    ]


@style("match_id *_team_id status")
def teams_in_another_list(games):
    return {
        "teams": [
            {
                "id": 101 + n,
                "code": 40 + n,
                "name": name,
                "short_name": name[:3].upper(),
                "strength": 3,
            }
            for n, name in enumerate(TEAMS)
        ],
        "fixtures": [
            {
                "code": g.id + 2_000_000,
                "event": g.round,
                "finished": True,
                "finished_provisional": True,
                "id": g.id,
                "kickoff_time": g.iso,
                "minutes": 90,
                "started": True,
                "team_a": g.away_id,
                "team_a_score": g.a,
                "team_h": g.home_id,
                "team_h_score": g.h,
                "team_h_difficulty": 2,
                "team_a_difficulty": 3,
                "pulse_id": g.id + 9,
            }
            for g in games
        ],
    }


@style("match_id *_team_id status competition_name")
def competitors_in_order(games):
    return {
        "competitions": [{"id": 7, "name": LEAGUE, "countryId": 1}],
        "games": [
            {
                "id": g.id,
                "sportId": 1,
                "competitionId": 7,
                "seasonNum": 131,
                "roundNum": g.round,
                "startTime": g.at.isoformat(),
                "statusGroup": 4,
                "statusText": "Ended",
                "gameTime": 90.0,
                "homeCompetitor": {
                    "id": g.home_id,
                    "name": g.home,
                    "score": float(g.h),
                    "isWinner": g.h > g.a,
                },
                "awayCompetitor": {
                    "id": g.away_id,
                    "name": g.away,
                    "score": float(g.a),
                    "isWinner": g.h < g.a,
                },
            }
            for g in games
        ],
    }


@style("match_id *_team_id *_score_halftime status round venue_name attendance")
def two_teams_without_a_flag(games):
    def team(name, number, goals):
        return {
            "team": {
                "name": name,
                "club": {"name": name, "abbr": name[:3].upper(), "id": number},
                "teamType": "FIRST",
                "id": number,
            },
            "score": goals,
        }

    return {
        "pageInfo": {"page": 0, "numPages": 38},
        "content": [
            {
                "gameweek": {"id": 18390, "gameweek": g.round},
                "kickoff": {
                    "completeness": 3,
                    "millis": g.epoch * 1000,
                    "label": f"{g.at:%a %d %b %Y}, 23:00 BST",
                },
                "teams": [team(g.home, g.home_id, g.h), team(g.away, g.away_id, g.a)],
                "halfTimeScore": {"homeScore": g.hh, "awayScore": g.ha},
                "ground": {"name": f"{g.home} Park", "id": 42},
                "status": "COMPLETE",
                "phase": "F",
                "attendance": 12345,
                "clock": {"secs": 5700, "label": "90+5'00"},
                "id": g.id,
                "altIds": {"other": f"g{g.id + 7}"},
            }
            for g in games
        ],
    }


@style("match_id *_team_id")
def one_letter_sides(games):
    return [
        {
            "id": str(g.id),
            "isResult": True,
            "h": {"id": str(g.home_id), "title": g.home, "short_title": g.home[:3].upper()},
            "a": {"id": str(g.away_id), "title": g.away, "short_title": g.away[:3].upper()},
            "goals": {"h": str(g.h), "a": str(g.a)},
            "xG": {"h": "2.04", "a": "0.41"},
            "datetime": f"{g.at:%Y-%m-%d %H:%M:%S}",
            "forecast": {"w": "0.8", "d": "0.1", "l": "0.1"},
        }
        for g in games
    ]


@style("match_id *_team_id competition_name")
def score_as_ss(games):
    return {
        "success": 1,
        "results": [
            {
                "id": str(g.id),
                "sport_id": "1",
                "time": str(g.epoch),
                "time_status": "3",
                "league": {"id": "94", "name": LEAGUE, "cc": "gb"},
                "home": {"id": str(g.home_id), "name": g.home, "image_id": "35", "cc": "gb"},
                "away": {"id": str(g.away_id), "name": g.away, "image_id": "43", "cc": "gb"},
                "ss": f"{g.h}-{g.a}",
                "scores": {
                    "2": {"home": str(g.h), "away": str(g.a)},
                    "1": {"home": str(g.hh), "away": str(g.ha)},
                },
            }
            for g in games
        ],
    }


@style("match_id status round")
def matches_keyed_by_id(games):
    return {
        "meta": {"generated": "2024-12-01T10:11:12Z"},
        "matches": {
            str(g.id): {
                "when": g.iso,
                "round": g.round,
                "state": "FT",
                "teams": [g.home, g.away],
                "score": [g.h, g.a],
            }
            for g in games
        },
    }


@style("match_id status")
def a_list_for_each_day(games):
    days = sorted({g.iso[:10] for g in games})
    return {
        "days": [
            {
                "date": day,
                "games": [
                    {
                        "gameCode": f"{g.id}",
                        "time": g.iso[11:16],
                        "host": g.home,
                        "guest": g.away,
                        "result": f"{g.h}:{g.a}",
                        "gameState": "final",
                    }
                    for g in games
                    if g.iso[:10] == day
                ],
            }
            for day in days
        ]
    }


@style("match_id *_team_id status")
def graph_edges(games):
    return {
        "data": {
            "fixtures": {
                "edges": [
                    {
                        "cursor": f"c{g.id}",
                        "node": {
                            "id": g.id,
                            "startsAt": g.iso,
                            "createdAt": "2024-06-01T08:00:07Z",
                            "state": "COMPLETED",
                            "participants": [
                                {
                                    "isHome": False,
                                    "team": {"id": g.away_id, "name": g.away},
                                    "goals": g.a,
                                },
                                {
                                    "isHome": True,
                                    "team": {"id": g.home_id, "name": g.home},
                                    "goals": g.h,
                                },
                            ],
                        },
                    }
                    for g in games
                ]
            }
        }
    }


@style("match_id status")
def scores_by_team_name(games):
    return [
        {
            "id": g.id,
            "sport_title": LEAGUE,
            "commence_time": g.iso,
            "completed": True,
            "home_team": g.home,
            "away_team": g.away,
            "last_update": "2024-12-01T10:11:12Z",
            "scores": [
                {"name": name, "score": str(goals)}
                for name, goals in sorted([(g.home, g.h), (g.away, g.a)])
            ],
        }
        for g in games
    ]


@style("match_id *_team_id")
def teams_by_reference(games):
    return {
        "clubs": {str(101 + n): {"name": name} for n, name in enumerate(TEAMS)},
        "matches": [
            {
                "match_no": g.id,
                "ko": g.iso,
                "home_id": str(g.home_id),
                "away_id": str(g.away_id),
                "hg": g.h,
                "ag": g.a,
            }
            for g in games
        ],
    }
