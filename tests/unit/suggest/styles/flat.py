"""Flat JSON."""

from tests.unit.suggest.styles.writing import LEAGUE, side, style


@style("match_id *_team_id status round competition_name season venue_name attendance")
def hungarian_notation(games):
    return {
        "events": [
            {
                "idEvent": str(g.id),
                "idAPIfootball": str(g.id + 5000),
                "strEvent": f"{g.home} vs {g.away}",
                "strSport": "Soccer",
                "idLeague": "4328",
                "strLeague": LEAGUE,
                "strSeason": "2024-2025",
                "strHomeTeam": g.home,
                "strAwayTeam": g.away,
                "intHomeScore": str(g.h),
                "intRound": str(g.round),
                "intAwayScore": str(g.a),
                "intSpectators": "12345",
                "strOfficial": "",
                "strTimestamp": g.iso[:-1],
                "dateEvent": g.iso[:10],
                "dateEventLocal": g.iso[:10],
                "strTime": g.iso[11:19],
                "strTimeLocal": "23:00:00",
                "idHomeTeam": str(g.home_id),
                "idAwayTeam": str(g.away_id),
                "intScore": None,
                "strResult": "",
                "strVenue": f"{g.home} Park",
                "strStatus": "Match Finished",
                "strPostponed": "no",
                "strHomeTeamBadge": "https://example.org/a.png",
            }
            for g in games
        ]
    }


@style("match_id *_team_id *_score_halftime status round season attendance")
def flat_pascal_case(games):
    return [
        {
            "GameId": g.id,
            "RoundId": 1499,
            "Season": 2024,
            "SeasonType": 1,
            "Group": None,
            "AwayTeamId": g.away_id,
            "HomeTeamId": g.home_id,
            "VenueId": 2,
            "Day": g.iso[:10] + "T00:00:00",
            "DateTime": g.iso[:-1],
            "Status": "Final",
            "Week": g.round,
            "Period": "Regular",
            "Clock": None,
            "AwayTeamKey": g.away[:3].upper(),
            "AwayTeamName": g.away,
            "AwayTeamScore": g.a,
            "AwayTeamScorePeriod1": g.ha,
            "AwayTeamScorePeriod2": g.a - g.ha,
            "AwayTeamScoreExtraTime": None,
            "HomeTeamKey": g.home[:3].upper(),
            "HomeTeamName": g.home,
            "HomeTeamScore": g.h,
            "HomeTeamScorePeriod1": g.hh,
            "HomeTeamScorePeriod2": g.h - g.hh,
            "HomeTeamScoreExtraTime": None,
            "Attendance": 12345,
            "Updated": "2024-12-01T04:00:00",
            "GlobalGameId": g.id + 90_000_000,
            "GlobalHomeTeamId": g.home_id + 90_000_000,
            "GlobalAwayTeamId": g.away_id + 90_000_000,
        }
        for g in games
    ]


@style("match_id *_team_id *_score_halftime status")
def terse_live_scores(games):
    return {
        "Stages": [
            {
                "Sid": "65",
                "Snm": LEAGUE,
                "Cnm": "Isles",
                "Events": [
                    {
                        "Eid": str(g.id),
                        "Tr1": str(g.h),
                        "Tr2": str(g.a),
                        "Trh1": str(g.hh),
                        "Trh2": str(g.ha),
                        "T1": [{"Nm": g.home, "ID": str(g.home_id), "Abr": g.home[:3].upper()}],
                        "T2": [{"Nm": g.away, "ID": str(g.away_id), "Abr": g.away[:3].upper()}],
                        "Eps": "FT",
                        "Esid": 6,
                        "Epr": 2,
                        "Esd": int(f"{g.at:%Y%m%d%H%M%S}"),
                    }
                    for g in games
                ],
            }
        ]
    }


@style("match_id *_team_id *_score_halftime status competition_name venue_name goals")
def prefixed_with_score_texts(games):
    return {
        "success": 1,
        "result": [
            {
                "event_key": g.id,
                "event_date": g.iso[:10],
                "event_time": g.iso[11:16],
                "event_home_team": g.home,
                "home_team_key": g.home_id,
                "event_away_team": g.away,
                "away_team_key": g.away_id,
                "event_halftime_result": f"{g.hh} - {g.ha}",
                "event_final_result": f"{g.h} - {g.a}",
                "event_penalty_result": "",
                "event_status": "Finished",
                "league_name": LEAGUE,
                "league_key": 152,
                "event_stadium": f"{g.home} Park",
                "goalscorers": [
                    {
                        "time": str(n.minute),
                        "home_scorer": side(n, n.player, ""),
                        "away_scorer": side(n, "", n.player),
                        "score": "1 - 0",
                    }
                    for n in g.goals
                ],
            }
            for g in games
        ],
    }


@style("match_id *_team_id *_score_halftime status round attendance venue_name")
def goal_counts(games):
    return {
        "success": True,
        "data": [
            {
                "id": g.id,
                "homeID": g.home_id,
                "awayID": g.away_id,
                "season": "2024/2025",
                "status": "complete",
                "roundID": 50055,
                "game_week": g.round,
                "homeGoals": [str(n.minute) for n in g.goals if n.is_home],
                "awayGoals": [str(n.minute) for n in g.goals if not n.is_home],
                "homeGoalCount": g.h,
                "awayGoalCount": g.a,
                "totalGoalCount": g.h + g.a,
                "team_a_corners": 5,
                "team_b_corners": 2,
                "team_a_yellow_cards": g.round % 3,
                "team_b_yellow_cards": 1,
                "ht_goals_team_a": g.hh,
                "ht_goals_team_b": g.ha,
                "date_unix": g.epoch,
                "attendance": 12345,
                "stadium_name": f"{g.home} Park",
                "home_name": g.home,
                "away_name": g.away,
            }
            for g in games
        ],
    }
