"""More ways to write the made-up league, with odder shapes than those in `styles`."""

import csv
import gzip
import io

from tests.unit.suggest.season import TEAMS
from tests.unit.suggest.styles import LEAGUE, side, style, table


# fmt: off
@style("match_id *_team_id status competition_name")
def competitors_in_order(games):
    return {"competitions": [{"id": 7, "name": LEAGUE, "countryId": 1}], "games": [{
        "id": g.id, "sportId": 1, "competitionId": 7, "seasonNum": 131, "roundNum": g.round,
        "startTime": g.at.isoformat(), "statusGroup": 4, "statusText": "Ended", "gameTime": 90.0,
        "homeCompetitor": {"id": g.home_id, "name": g.home, "score": float(g.h), "isWinner": g.h > g.a},
        "awayCompetitor": {"id": g.away_id, "name": g.away, "score": float(g.a), "isWinner": g.h < g.a},
    } for g in games]}


@style("match_id *_team_id *_score_halftime status round venue_name attendance")
def two_teams_without_a_flag(games):
    def team(name, number, goals):
        return {"team": {"name": name, "club": {"name": name, "abbr": name[:3].upper(), "id": number},
                         "teamType": "FIRST", "id": number}, "score": goals}

    return {"pageInfo": {"page": 0, "numPages": 38}, "content": [{
        "gameweek": {"id": 18390, "gameweek": g.round},
        "kickoff": {"completeness": 3, "millis": g.epoch * 1000, "label": f"{g.at:%a %d %b %Y}, 23:00 BST"},
        "teams": [team(g.home, g.home_id, g.h), team(g.away, g.away_id, g.a)],
        "halfTimeScore": {"homeScore": g.hh, "awayScore": g.ha}, "ground": {"name": f"{g.home} Park", "id": 42},
        "status": "COMPLETE", "phase": "F", "attendance": 12345, "clock": {"secs": 5700, "label": "90+5'00"},
        "id": g.id, "altIds": {"other": f"g{g.id + 7}"},
    } for g in games]}


@style("match_id *_team_id")
def one_letter_sides(games):
    return [{"id": str(g.id), "isResult": True,
             "h": {"id": str(g.home_id), "title": g.home, "short_title": g.home[:3].upper()},
             "a": {"id": str(g.away_id), "title": g.away, "short_title": g.away[:3].upper()},
             "goals": {"h": str(g.h), "a": str(g.a)}, "xG": {"h": "2.04", "a": "0.41"},
             "datetime": f"{g.at:%Y-%m-%d %H:%M:%S}", "forecast": {"w": "0.8", "d": "0.1", "l": "0.1"}}
            for g in games]


@style("match_id *_team_id *_score_halftime status round attendance venue_name")
def goal_counts(games):
    return {"success": True, "data": [{
        "id": g.id, "homeID": g.home_id, "awayID": g.away_id, "season": "2024/2025", "status": "complete",
        "roundID": 50055, "game_week": g.round, "homeGoals": [str(n.minute) for n in g.goals if n.is_home],
        "awayGoals": [str(n.minute) for n in g.goals if not n.is_home], "homeGoalCount": g.h,
        "awayGoalCount": g.a, "totalGoalCount": g.h + g.a, "team_a_corners": 5, "team_b_corners": 2,
        "team_a_yellow_cards": g.round % 3, "team_b_yellow_cards": 1, "ht_goals_team_a": g.hh,
        "ht_goals_team_b": g.ha, "date_unix": g.epoch, "attendance": 12345, "stadium_name": f"{g.home} Park",
        "home_name": g.home, "away_name": g.away,
    } for g in games]}


@style("match_id *_team_id competition_name")
def score_as_ss(games):
    return {"success": 1, "results": [{
        "id": str(g.id), "sport_id": "1", "time": str(g.epoch), "time_status": "3",
        "league": {"id": "94", "name": LEAGUE, "cc": "gb"},
        "home": {"id": str(g.home_id), "name": g.home, "image_id": "35", "cc": "gb"},
        "away": {"id": str(g.away_id), "name": g.away, "image_id": "43", "cc": "gb"}, "ss": f"{g.h}-{g.a}",
        "scores": {"2": {"home": str(g.h), "away": str(g.a)}, "1": {"home": str(g.hh), "away": str(g.ha)}},
    } for g in games]}


@style("match_id status round")
def matches_keyed_by_id(games):
    return {"meta": {"generated": "2024-12-01T10:11:12Z"}, "matches": {str(g.id): {
        "when": g.iso, "round": g.round, "state": "FT", "teams": [g.home, g.away], "score": [g.h, g.a],
    } for g in games}}


@style("match_id status")
def a_list_for_each_day(games):
    days = sorted({g.iso[:10] for g in games})
    return {"days": [{"date": day, "games": [{
        "gameCode": f"{g.id}", "time": g.iso[11:16], "host": g.home, "guest": g.away, "result": f"{g.h}:{g.a}",
        "gameState": "final"} for g in games if g.iso[:10] == day]} for day in days]}


@style("match_id round venue_name")
def spaced_headers(games):
    return table("Match Number,Round Number,Date,Location,Home Team,Away Team,Result",
                 [(g.id, g.round, f"{g.at:%d/%m/%Y %H:%M}", f"{g.home} Park", g.home, g.away, f"{g.h} - {g.a}")
                  for g in games])


@style("match_id *_score_halftime attendance referee_name venue_name")
def old_tournaments_csv(games):
    return gzip.compress(table(
        "Year,Datetime,Stage,Stadium,City,Home Team Name,Home Team Goals,Away Team Goals,Away Team Name,"
        "Win conditions,Attendance,Half-time Home Goals,Half-time Away Goals,Referee,Assistant 1,RoundID,"
        "MatchID,Home Team Initials,Away Team Initials",
        [(2024, f"{g.at:%d %b %Y - %H:%M} ", "Group 1", f"{g.home} Park", "Port", g.home, g.h, g.a, g.away, " ",
          12345, g.hh, g.ha, "Ida Strand", "Jo Berg", 201, g.id, g.home[:3].upper(), g.away[:3].upper())
         for g in games]).encode())


@style("round *_score_halftime kickoff_date")
def numbered_teams_csv(games):
    return table("Round,Date,Team 1,FT,HT,Team 2", [
        (g.round, f"{g.at:%a %b %d %Y}", g.home, f"{g.h}-{g.a}", f"{g.hh}-{g.ha}", g.away) for g in games])


@style("competition_name season kickoff_date")
def forecasts_csv(games):
    return table("season,date,league_id,league,team1,team2,spi1,spi2,prob1,prob2,proj_score1,proj_score2,score1,score2",
                 [(2024, g.iso[:10], 2411, LEAGUE, g.home, g.away, 70.1, 60.2, 0.5, 0.2, 1.7, 0.9, g.h, g.a)
                  for g in games])


@style("kickoff_date")
def no_header(games):
    out = io.StringIO()
    csv.writer(out).writerows([(g.iso[:10], g.home, g.away, g.h, g.a) for g in games])
    return out.getvalue()


@style("kickoff_date")
def polish_and_finnish(games):
    return table("Päivä|Koti|Vieras|Maalit koti|Maalit vieras",
                 [(f"{g.at.day}.{g.at.month}.2024", g.home, g.away, g.h, g.a) for g in games], "|")


@style("match_id round venue_name status *_score_halftime goals")
def german_json(games):
    return {"spiele": [{
        "spielId": g.id, "spieltag": g.round, "anstoss": g.at.isoformat(), "heim": {"name": g.home, "tore": g.h},
        "gast": {"name": g.away, "tore": g.a}, "halbzeitstand": f"{g.hh}:{g.ha}", "stadion": f"{g.home} Park",
        "spielstatus": "beendet",
        "ereignisse": [{"art": "Tor", "minute": n.minute, "mannschaft": side(n, "heim", "gast"), "spieler": n.player}
                       for n in g.goals]} for g in games]}


@style("match_id round status competition_name goals")
def spanish_json(games):
    return {"torneo": {"nombre": LEAGUE}, "partidos": [{
        "idPartido": g.id, "fecha": g.iso[:10], "horaInicio": g.iso[11:19], "numeroJornada": g.round,
        "equipoLocal": {"nombre": g.home}, "equipoVisitante": {"nombre": g.away},
        "marcador": {"local": g.h, "visitante": g.a}, "estado": "FINALIZADO",
        "goles": [{"minuto": f"{n.minute}'", "jugador": n.player, "equipo": side(n, "local", "visitante")}
                  for n in g.goals]} for g in games]}


@style("match_id *_team_id status venue_name")
def xml_with_attributes(games):
    return '<sports-content xmlns="urn:example"><meta date-time="20241201T101112+0000"/>' + "".join(
        f'<sports-event><event-metadata event-key="{g.id}" event-status="post-event" '
        f'start-date-time="{g.at:%Y%m%dT%H%M%S}+0000"><site><name full="{g.home} Park"/></site></event-metadata>'
        + "".join(f'<team><team-metadata team-key="{number}" alignment="{where}"><name full="{name}"/>'
                  f'</team-metadata><team-stats score="{goals}" score-opposing="{against}"/></team>'
                  for number, where, name, goals, against in
                  [(g.away_id, "away", g.away, g.a, g.h), (g.home_id, "home", g.home, g.h, g.a)])
        + "</sports-event>" for g in games) + "</sports-content>"


@style("match_id *_team_id status")
def graph_edges(games):
    return {"data": {"fixtures": {"edges": [{"cursor": f"c{g.id}", "node": {
        "id": g.id, "startsAt": g.iso, "createdAt": "2024-06-01T08:00:07Z", "state": "COMPLETED",
        "participants": [{"isHome": False, "team": {"id": g.away_id, "name": g.away}, "goals": g.a},
                         {"isHome": True, "team": {"id": g.home_id, "name": g.home}, "goals": g.h}]}}
        for g in games]}}}


@style("match_id status")
def scores_by_team_name(games):
    return [{"id": g.id, "sport_title": LEAGUE, "commence_time": g.iso, "completed": True, "home_team": g.home,
             "away_team": g.away, "last_update": "2024-12-01T10:11:12Z",
             "scores": [{"name": name, "score": str(goals)} for name, goals in sorted([(g.home, g.h), (g.away, g.a)])]}
            for g in games]


@style("match_id *_team_id")
def teams_by_reference(games):
    return {"clubs": {str(101 + n): {"name": name} for n, name in enumerate(TEAMS)}, "matches": [
        {"match_no": g.id, "ko": g.iso, "home_id": str(g.home_id), "away_id": str(g.away_id), "hg": g.h, "ag": g.a}
        for g in games]}
# fmt: on
