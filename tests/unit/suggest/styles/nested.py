"""JSON with deep objects."""

from tests.unit.suggest.styles.writing import LEAGUE, side, style


@style("match_id *_team_id *_score_halftime status round venue_name competition_name season goals")
def qualified_competitors(games):
    return {
        "generated_at": "2024-12-01T10:00:00+00:00",
        "summaries": [
            {
                "sport_event": {
                    "id": g.id,
                    "start_time": g.at.isoformat(),
                    "start_time_confirmed": True,
                    "sport_event_context": {
                        "sport": {"id": "sp:1", "name": "Soccer"},
                        "category": {"id": "c:1", "name": "Isles"},
                        "competition": {"id": "comp:17", "name": LEAGUE, "gender": "men"},
                        "season": {
                            "id": "s:9",
                            "name": f"{LEAGUE} 24/25",
                            "start_date": "2024-08-16",
                            "year": "24/25",
                        },
                        "round": {"number": g.round},
                    },
                    "competitors": [
                        {
                            "id": g.away_id,
                            "name": g.away,
                            "abbreviation": g.away[:3].upper(),
                            "qualifier": "away",
                        },
                        {
                            "id": g.home_id,
                            "name": g.home,
                            "abbreviation": g.home[:3].upper(),
                            "qualifier": "home",
                        },
                    ],
                    "venue": {"id": "v:1", "name": f"{g.home} Park", "capacity": 30000},
                },
                "sport_event_status": {
                    "status": "closed",
                    "match_status": "ended",
                    "home_score": g.h,
                    "away_score": g.a,
                    "period_scores": [
                        {
                            "home_score": g.hh,
                            "away_score": g.ha,
                            "type": "regular_period",
                            "number": 1,
                        },
                        {
                            "home_score": g.h - g.hh,
                            "away_score": g.a - g.ha,
                            "type": "regular_period",
                            "number": 2,
                        },
                    ],
                },
                "timeline": [{"id": g.id * 100, "type": "match_started", "time": g.iso}]
                + [
                    {
                        "id": g.id * 100 + n.minute,
                        "type": "score_change",
                        "time": g.iso,
                        "match_time": n.minute,
                        "competitor": side(n),
                        "players": [{"id": n.player_id, "name": n.player, "type": "scorer"}],
                    }
                    for n in g.goals
                ],
            }
            for g in games
        ],
    }


@style("match_id *_team_id *_score_halftime status round competition_name season goals")
def score_objects(games):
    def score(full, half):
        return {
            "current": full,
            "display": full,
            "period1": half,
            "period2": full - half,
            "normaltime": full,
        }

    def team(name, number):
        return {
            "name": name,
            "slug": name.lower(),
            "shortName": name[:5],
            "userCount": 90,
            "id": number,
        }

    return {
        "events": [
            {
                "tournament": {
                    "name": LEAGUE,
                    "category": {"name": "Isles", "id": 1},
                    "uniqueTournament": {"name": LEAGUE, "id": 17},
                    "id": 1,
                },
                "season": {"name": f"{LEAGUE} 24/25", "year": "24/25", "id": 61627},
                "roundInfo": {"round": g.round},
                "customId": f"Kx{g.id}",
                "status": {"code": 100, "description": "Ended", "type": "finished"},
                "winnerCode": 1 if g.h > g.a else 2 if g.h < g.a else 3,
                "homeTeam": team(g.home, g.home_id),
                "awayTeam": team(g.away, g.away_id),
                "homeScore": score(g.h, g.hh),
                "awayScore": score(g.a, g.ha),
                "time": {"injuryTime1": 2, "currentPeriodStartTimestamp": g.epoch + 3700},
                "changes": {"changeTimestamp": g.epoch + 7000},
                "id": g.id,
                "startTimestamp": g.epoch,
                "incidents": [
                    {
                        "time": n.minute,
                        "incidentType": "goal",
                        "incidentClass": "regular",
                        "isHome": n.is_home,
                        "player": {"name": n.player, "id": n.player_id},
                    }
                    for n in g.goals
                ],
            }
            for g in games
        ]
    }


@style("match_id *_team_id status competition_name")
def leagues_with_flags(games):
    return {
        "leagues": [
            {
                "ccode": "ISL",
                "id": 47,
                "primaryId": 47,
                "name": LEAGUE,
                "matches": [
                    {
                        "id": g.id,
                        "leagueId": 47,
                        "time": f"{g.at:%d.%m.%Y} 23:59",
                        "home": {"id": g.home_id, "score": g.h, "name": g.home, "longName": g.home},
                        "away": {"id": g.away_id, "score": g.a, "name": g.away, "longName": g.away},
                        "statusId": 6,
                        "tournamentStage": str(g.round),
                        "timeTS": g.epoch * 1000,
                        "status": {
                            "utcTime": g.iso,
                            "finished": True,
                            "started": True,
                            "cancelled": False,
                            "scoreStr": f"{g.h} - {g.a}",
                            "reason": {"short": "FT", "long": "Full-Time"},
                        },
                    }
                    for g in games
                ],
            }
        ],
        "date": "20240817",
    }


@style("match_id *_team_id competition_name venue_name attendance referee_name")
def localised_names(games):
    def text(words):
        return [{"Locale": "en-GB", "Description": words}]

    def team(name, number, goals):
        return {
            "Score": goals,
            "IdTeam": str(number),
            "IdCountry": "ISL",
            "Tactics": "4-4-2",
            "TeamName": text(name),
            "Abbreviation": name[:3].upper(),
        }

    return {
        "ContinuationToken": None,
        "Results": [
            {
                "IdCompetition": "17",
                "IdSeason": "255711",
                "IdStage": "285063",
                "IdMatch": str(g.id),
                "Attendance": "12345",
                "CompetitionName": text(LEAGUE),
                "Date": g.iso,
                "LocalDate": g.iso[:11] + "23:00:00Z",
                "Home": team(g.home, g.home_id, g.h),
                "Away": team(g.away, g.away_id, g.a),
                "HomeTeamScore": g.h,
                "AwayTeamScore": g.a,
                "AggregateHomeTeamScore": None,
                "HomeTeamPenaltyScore": 0,
                "AwayTeamPenaltyScore": 0,
                "Stadium": {
                    "IdStadium": "4",
                    "Name": text(f"{g.home} Park"),
                    "CityName": text("Port"),
                },
                "Officials": [{"OfficialId": "3", "Name": text("Ida Strand"), "OfficialType": 1}],
                "MatchStatus": 0,
                "MatchNumber": g.id - 880_000,
            }
            for g in games
        ],
    }


@style("match_id *_team_id status round competition_name season")
def international_names(games):
    def team(name, number):
        return {
            "id": str(number),
            "internationalName": name,
            "countryCode": "ISL",
            "teamCode": name[:3].upper(),
            "translations": {"displayName": {"EN": name, "RU": "Команда"}},
        }

    return [
        {
            "id": str(g.id),
            "awayTeam": team(g.away, g.away_id),
            "homeTeam": team(g.home, g.home_id),
            "competition": {"id": "1", "metaData": {"name": LEAGUE}},
            "fullTimeAt": g.iso[:11] + "23:00:00Z",
            "kickOffTime": {"date": g.iso[:10], "dateTime": g.iso, "utcOffsetInHours": 2},
            "matchday": {"id": "35", "name": f"MD{g.round}", "sequenceNumber": str(g.round)},
            "score": {
                "aggregate": {"away": g.a + 1, "home": g.h + 1},
                "regular": {"away": g.a, "home": g.h},
                "total": {"away": g.a, "home": g.h},
            },
            "seasonYear": "2024",
            "status": "FINISHED",
            "lineupStatus": "TACTICAL_AVAILABLE",
        }
        for g in games
    ]


@style("match_id *_team_id *_score_halftime status round competition_name venue_name goals")
def contestants_by_position(games):
    return {
        "match": [
            {
                "matchInfo": {
                    "id": g.id,
                    "date": g.iso[:10] + "Z",
                    "time": g.iso[11:],
                    "week": str(g.round),
                    "lastUpdated": "2024-12-01T04:00:00Z",
                    "description": f"{g.home} vs {g.away}",
                    "competition": {"id": "2kw", "name": LEAGUE},
                    "contestant": [
                        {"id": g.home_id, "name": g.home, "position": "home"},
                        {"id": g.away_id, "name": g.away, "position": "away"},
                    ],
                    "venue": {"id": "b2", "longName": f"{g.home} Park"},
                },
                "liveData": {
                    "matchDetails": {
                        "matchStatus": "Played",
                        "scores": {
                            "ht": {"home": g.hh, "away": g.ha},
                            "ft": {"home": g.h, "away": g.a},
                            "total": {"home": g.h, "away": g.a},
                        },
                    },
                    "goal": [
                        {
                            "contestantId": side(n, g.home_id, g.away_id),
                            "timeMin": n.minute,
                            "type": "G",
                            "scorerId": n.player_id,
                            "scorerName": n.player,
                        }
                        for n in g.goals
                    ],
                },
            }
            for g in games
        ]
    }
