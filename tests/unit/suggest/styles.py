"""The made-up league as providers without a pack might write it.

Each style names the fields that it carries beside the kick-off, the teams and the score.
"""

import json

from tests.unit.suggest.season import TEAMS

STYLES = {}
LEAGUE = "Harbour League"


def style(fields):
    def register(write):
        def as_bytes(games):
            written = write(games)
            if isinstance(written, dict | list):
                written = json.dumps(written)
            return written.encode() if isinstance(written, str) else written

        expanded = [
            name.replace("*", side) for name in fields.split() for side in ("home", "away")
        ]
        STYLES[write.__name__] = (as_bytes, set(expanded))

    return register


def table(header, rows, delimiter=","):
    return "\n".join([header, *(delimiter.join(map(str, row)) for row in rows)]) + "\n"


def side(goal, home="home", away="away"):
    return home if goal.is_home else away


# fmt: off
@style("match_id *_team_id *_score_halftime status round venue_name competition_name season goals")
def qualified_competitors(games):
    return {"generated_at": "2024-12-01T10:00:00+00:00", "summaries": [{
        "sport_event": {
            "id": g.id, "start_time": g.at.isoformat(), "start_time_confirmed": True,
            "sport_event_context": {
                "sport": {"id": "sp:1", "name": "Soccer"}, "category": {"id": "c:1", "name": "Isles"},
                "competition": {"id": "comp:17", "name": LEAGUE, "gender": "men"},
                "season": {"id": "s:9", "name": f"{LEAGUE} 24/25", "start_date": "2024-08-16",
                           "year": "24/25"},
                "round": {"number": g.round}},
            "competitors": [
                {"id": g.away_id, "name": g.away, "abbreviation": g.away[:3].upper(), "qualifier": "away"},
                {"id": g.home_id, "name": g.home, "abbreviation": g.home[:3].upper(), "qualifier": "home"}],
            "venue": {"id": "v:1", "name": f"{g.home} Park", "capacity": 30000}},
        "sport_event_status": {
            "status": "closed", "match_status": "ended", "home_score": g.h, "away_score": g.a,
            "period_scores": [
                {"home_score": g.hh, "away_score": g.ha, "type": "regular_period", "number": 1},
                {"home_score": g.h - g.hh, "away_score": g.a - g.ha, "type": "regular_period", "number": 2}]},
        "timeline": [{"id": g.id * 100, "type": "match_started", "time": g.iso}] + [
            {"id": g.id * 100 + n.minute, "type": "score_change", "time": g.iso, "match_time": n.minute,
             "competitor": side(n), "players": [{"id": n.player_id, "name": n.player, "type": "scorer"}]}
            for n in g.goals],
    } for g in games]}


@style("match_id *_team_id *_score_halftime status round competition_name season goals")
def score_objects(games):
    def score(full, half):
        return {"current": full, "display": full, "period1": half, "period2": full - half, "normaltime": full}

    def team(name, number):
        return {"name": name, "slug": name.lower(), "shortName": name[:5], "userCount": 90, "id": number}

    return {"events": [{
        "tournament": {"name": LEAGUE, "category": {"name": "Isles", "id": 1},
                       "uniqueTournament": {"name": LEAGUE, "id": 17}, "id": 1},
        "season": {"name": f"{LEAGUE} 24/25", "year": "24/25", "id": 61627},
        "roundInfo": {"round": g.round}, "customId": f"Kx{g.id}",
        "status": {"code": 100, "description": "Ended", "type": "finished"},
        "winnerCode": 1 if g.h > g.a else 2 if g.h < g.a else 3,
        "homeTeam": team(g.home, g.home_id), "awayTeam": team(g.away, g.away_id),
        "homeScore": score(g.h, g.hh), "awayScore": score(g.a, g.ha),
        "time": {"injuryTime1": 2, "currentPeriodStartTimestamp": g.epoch + 3700},
        "changes": {"changeTimestamp": g.epoch + 7000}, "id": g.id, "startTimestamp": g.epoch,
        "incidents": [{"time": n.minute, "incidentType": "goal", "incidentClass": "regular", "isHome": n.is_home,
                       "player": {"name": n.player, "id": n.player_id}} for n in g.goals],
    } for g in games]}


@style("match_id *_team_id status competition_name")
def leagues_with_flags(games):
    return {"leagues": [{"ccode": "ISL", "id": 47, "primaryId": 47, "name": LEAGUE, "matches": [{
        "id": g.id, "leagueId": 47, "time": f"{g.at:%d.%m.%Y} 23:59",
        "home": {"id": g.home_id, "score": g.h, "name": g.home, "longName": g.home},
        "away": {"id": g.away_id, "score": g.a, "name": g.away, "longName": g.away},
        "statusId": 6, "tournamentStage": str(g.round), "timeTS": g.epoch * 1000,
        "status": {"utcTime": g.iso, "finished": True, "started": True, "cancelled": False,
                   "scoreStr": f"{g.h} - {g.a}", "reason": {"short": "FT", "long": "Full-Time"}},
    } for g in games]}], "date": "20240817"}


@style("match_id *_team_id status round competition_name season venue_name attendance")
def hungarian_notation(games):
    return {"events": [{
        "idEvent": str(g.id), "idAPIfootball": str(g.id + 5000), "strEvent": f"{g.home} vs {g.away}",
        "strSport": "Soccer", "idLeague": "4328", "strLeague": LEAGUE, "strSeason": "2024-2025",
        "strHomeTeam": g.home, "strAwayTeam": g.away, "intHomeScore": str(g.h), "intRound": str(g.round),
        "intAwayScore": str(g.a), "intSpectators": "12345", "strOfficial": "", "strTimestamp": g.iso[:-1],
        "dateEvent": g.iso[:10], "dateEventLocal": g.iso[:10], "strTime": g.iso[11:19],
        "strTimeLocal": "23:00:00", "idHomeTeam": str(g.home_id), "idAwayTeam": str(g.away_id),
        "intScore": None, "strResult": "", "strVenue": f"{g.home} Park", "strStatus": "Match Finished",
        "strPostponed": "no", "strHomeTeamBadge": "https://example.org/a.png",
    } for g in games]}


@style("match_id *_team_id *_score_halftime status round venue_name")
def teams_keyed_by_id(games):
    def team(number, where, full, half):
        return {"scoreET": 0, "coachId": 9, "side": where, "teamId": number, "score": full, "scoreP": 0,
                "scoreHT": half}

    return [{
        "status": "Played", "roundId": 4405654, "gameweek": g.round,
        "teamsData": {str(g.away_id): team(g.away_id, "away", g.a, g.ha),
                      str(g.home_id): team(g.home_id, "home", g.h, g.hh)},
        "seasonId": 181150, "dateutc": f"{g.at:%Y-%m-%d %H:%M:%S}", "winner": 0, "venue": f"{g.home} Park",
        "wyId": g.id, "label": f"{g.home} - {g.away}, {g.h} - {g.a}",
        "date": f"{g.at:%B %d, %Y} at 11:00:00 PM GMT+2", "duration": "Regular", "competitionId": 364,
    } for g in games]


@style("match_id *_team_id competition_name venue_name attendance referee_name")
def localised_names(games):
    def text(words):
        return [{"Locale": "en-GB", "Description": words}]

    def team(name, number, goals):
        return {"Score": goals, "IdTeam": str(number), "IdCountry": "ISL", "Tactics": "4-4-2",
                "TeamName": text(name), "Abbreviation": name[:3].upper()}

    return {"ContinuationToken": None, "Results": [{
        "IdCompetition": "17", "IdSeason": "255711", "IdStage": "285063", "IdMatch": str(g.id),
        "Attendance": "12345", "CompetitionName": text(LEAGUE), "Date": g.iso,
        "LocalDate": g.iso[:11] + "23:00:00Z", "Home": team(g.home, g.home_id, g.h),
        "Away": team(g.away, g.away_id, g.a), "HomeTeamScore": g.h, "AwayTeamScore": g.a,
        "AggregateHomeTeamScore": None, "HomeTeamPenaltyScore": 0, "AwayTeamPenaltyScore": 0,
        "Stadium": {"IdStadium": "4", "Name": text(f"{g.home} Park"), "CityName": text("Port")},
        "Officials": [{"OfficialId": "3", "Name": text("Ida Strand"), "OfficialType": 1}],
        "MatchStatus": 0, "MatchNumber": g.id - 880_000,
    } for g in games]}


@style("match_id *_team_id status round competition_name season")
def international_names(games):
    def team(name, number):
        return {"id": str(number), "internationalName": name, "countryCode": "ISL", "teamCode": name[:3].upper(),
                "translations": {"displayName": {"EN": name, "RU": "Команда"}}}

    return [{
        "id": str(g.id), "awayTeam": team(g.away, g.away_id), "homeTeam": team(g.home, g.home_id),
        "competition": {"id": "1", "metaData": {"name": LEAGUE}}, "fullTimeAt": g.iso[:11] + "23:00:00Z",
        "kickOffTime": {"date": g.iso[:10], "dateTime": g.iso, "utcOffsetInHours": 2},
        "matchday": {"id": "35", "name": f"MD{g.round}", "sequenceNumber": str(g.round)},
        "score": {"aggregate": {"away": g.a + 1, "home": g.h + 1}, "regular": {"away": g.a, "home": g.h},
                  "total": {"away": g.a, "home": g.h}},
        "seasonYear": "2024", "status": "FINISHED", "lineupStatus": "TACTICAL_AVAILABLE",
    } for g in games]


@style("match_id *_team_id status")
def teams_in_another_list(games):
    return {
        "teams": [{"id": 101 + n, "code": 40 + n, "name": name, "short_name": name[:3].upper(), "strength": 3}
                  for n, name in enumerate(TEAMS)],
        "fixtures": [{
            "code": g.id + 2_000_000, "event": g.round, "finished": True, "finished_provisional": True,
            "id": g.id, "kickoff_time": g.iso, "minutes": 90, "started": True, "team_a": g.away_id,
            "team_a_score": g.a, "team_h": g.home_id, "team_h_score": g.h, "team_h_difficulty": 2,
            "team_a_difficulty": 3, "pulse_id": g.id + 9} for g in games]}


@style("match_id *_team_id *_score_halftime status round season attendance")
def flat_pascal_case(games):
    return [{
        "GameId": g.id, "RoundId": 1499, "Season": 2024, "SeasonType": 1, "Group": None,
        "AwayTeamId": g.away_id, "HomeTeamId": g.home_id, "VenueId": 2, "Day": g.iso[:10] + "T00:00:00",
        "DateTime": g.iso[:-1], "Status": "Final", "Week": g.round, "Period": "Regular", "Clock": None,
        "AwayTeamKey": g.away[:3].upper(), "AwayTeamName": g.away, "AwayTeamScore": g.a,
        "AwayTeamScorePeriod1": g.ha, "AwayTeamScorePeriod2": g.a - g.ha, "AwayTeamScoreExtraTime": None,
        "HomeTeamKey": g.home[:3].upper(), "HomeTeamName": g.home, "HomeTeamScore": g.h,
        "HomeTeamScorePeriod1": g.hh, "HomeTeamScorePeriod2": g.h - g.hh, "HomeTeamScoreExtraTime": None,
        "Attendance": 12345, "Updated": "2024-12-01T04:00:00", "GlobalGameId": g.id + 90_000_000,
        "GlobalHomeTeamId": g.home_id + 90_000_000, "GlobalAwayTeamId": g.away_id + 90_000_000,
    } for g in games]


@style("match_id *_team_id *_score_halftime status")
def terse_live_scores(games):
    return {"Stages": [{"Sid": "65", "Snm": LEAGUE, "Cnm": "Isles", "Events": [{
        "Eid": str(g.id), "Tr1": str(g.h), "Tr2": str(g.a), "Trh1": str(g.hh), "Trh2": str(g.ha),
        "T1": [{"Nm": g.home, "ID": str(g.home_id), "Abr": g.home[:3].upper()}],
        "T2": [{"Nm": g.away, "ID": str(g.away_id), "Abr": g.away[:3].upper()}],
        "Eps": "FT", "Esid": 6, "Epr": 2, "Esd": int(f"{g.at:%Y%m%d%H%M%S}"),
    } for g in games]}]}


@style("match_id *_team_id *_score_halftime status competition_name venue_name goals")
def prefixed_with_score_texts(games):
    return {"success": 1, "result": [{
        "event_key": g.id, "event_date": g.iso[:10], "event_time": g.iso[11:16], "event_home_team": g.home,
        "home_team_key": g.home_id, "event_away_team": g.away, "away_team_key": g.away_id,
        "event_halftime_result": f"{g.hh} - {g.ha}", "event_final_result": f"{g.h} - {g.a}",
        "event_penalty_result": "", "event_status": "Finished", "league_name": LEAGUE, "league_key": 152,
        "event_stadium": f"{g.home} Park",
        "goalscorers": [{"time": str(n.minute), "home_scorer": side(n, n.player, ""),
                         "away_scorer": side(n, "", n.player), "score": "1 - 0"} for n in g.goals],
    } for g in games]}


@style("match_id *_team_id *_score_halftime status round competition_name venue_name goals")
def contestants_by_position(games):
    return {"match": [{
        "matchInfo": {
            "id": g.id, "date": g.iso[:10] + "Z", "time": g.iso[11:], "week": str(g.round),
            "lastUpdated": "2024-12-01T04:00:00Z", "description": f"{g.home} vs {g.away}",
            "competition": {"id": "2kw", "name": LEAGUE},
            "contestant": [{"id": g.home_id, "name": g.home, "position": "home"},
                           {"id": g.away_id, "name": g.away, "position": "away"}],
            "venue": {"id": "b2", "longName": f"{g.home} Park"}},
        "liveData": {
            "matchDetails": {"matchStatus": "Played", "scores": {
                "ht": {"home": g.hh, "away": g.ha}, "ft": {"home": g.h, "away": g.a},
                "total": {"home": g.h, "away": g.a}}},
            "goal": [{"contestantId": side(n, g.home_id, g.away_id), "timeMin": n.minute, "type": "G",
                      "scorerId": n.player_id, "scorerName": n.player} for n in g.goals]},
    } for g in games]}


@style("match_id *_team_id status goals")
def xml_with_elements(games):
    return "<feed><games>" + "".join(
        f'<game id="{g.id}" state="FT"><kickoff>{g.at:%a, %d %b %Y %H:%M:%S} +0000</kickoff>'
        f'<team id="{g.home_id}" ha="H"><name>{g.home}</name><goals>{g.h}</goals></team>'
        f'<team id="{g.away_id}" ha="A"><name>{g.away}</name><goals>{g.a}</goals></team><incidents>'
        + "".join(f'<incident kind="goal" min="{n.minute}\'" team="{side(n, g.home_id, g.away_id)}">'
                  f"<player>{n.player}</player></incident>" for n in g.goals)
        + "</incidents></game>" for g in games) + "</games></feed>"


@style("competition_name kickoff_date")
def results_csv(games):
    return table("date,home_team,away_team,home_score,away_score,tournament,city,country,neutral",
                 [(g.iso[:10], g.home, g.away, g.h, g.a, LEAGUE, "Port", "Isles", "FALSE") for g in games])


@style("round venue_name referee_name attendance")
def score_between_the_teams(games):
    return table("Wk,Day,Date,Time,Home,xG,Score,xG,Away,Attendance,Venue,Referee,Notes", [
        (g.round, f"{g.at:%a}", g.iso[:10], g.iso[11:16], g.home, 1.3, f"{g.h}\u2013{g.a}", 0.4, g.away,
         '"12,345"', f"{g.home} Park", "Ida Strand", "") for g in games])


@style("match_id *_team_id season attendance")
def clubs_csv(games):
    return table("game_id,competition_id,season,date,home_club_id,away_club_id,home_club_goals,"
                 "away_club_goals,home_club_position,away_club_position,attendance,home_club_name,away_club_name",
                 [(g.id, "GB1", 2024, f"{g.at:%m/%d/%Y %I:%M %p}", g.home_id, g.away_id, f"{g.h}.0", f"{g.a}.0",
                   3, 4, 12345, g.home, g.away) for g in games])


@style("match_id round status venue_name referee_name *_score_halftime")
def spanish_csv(games):
    return table("id_partido;jornada;fecha;hora;local;visitante;goles_local;goles_visitante;"
                 "goles_local_descanso;goles_visitante_descanso;estado;estadio;árbitro",
                 [(g.id, g.round, f"{g.at:%d/%m/%Y}", g.iso[11:16], g.home, g.away, g.h, g.a, g.hh, g.ha,
                   "Finalizado", f"{g.home} Park", "Ida Strand") for g in games], ";").encode("cp1252")


@style("match_id round attendance *_score_halftime")
def german_csv(games):
    return table("Spiel-Nr.;Spieltag;Datum;Anstoß;Heimmannschaft;Gastmannschaft;Ergebnis;Zuschauer",
                 [(g.id, f"{g.round}. Spieltag", f"Sa, {g.at:%d.%m.%y}", f"{g.iso[11:16]} Uhr", g.home, g.away,
                   f"{g.h}:{g.a} ({g.hh}:{g.ha})", "12.345") for g in games], ";").encode("utf-16")


@style("match_id round status venue_name goals")
def french_xml(games):
    months = {8: "août", 9: "septembre", 10: "octobre"}
    return ('<?xml version="1.0" encoding="ISO-8859-1"?><championnat>' + "".join(
        f'<rencontre numero="{g.id}" journee="{g.round}"><date>samedi {g.at.day} {months[g.at.month]} 2024</date>'
        f"<heure>{g.at:%Hh%M}</heure><statut>Terminé</statut><stade>{g.home} Park</stade>"
        f'<domicile buts="{g.h}">{g.home}</domicile><exterieur buts="{g.a}">{g.away}</exterieur><buts>'
        + "".join(f'<but minute="{n.minute}" equipe="{side(n, g.home, g.away)}" buteur="{n.player}"/>'
                  for n in g.goals)
        + "</buts></rencontre>" for g in games) + "</championnat>").encode("latin-1")


@style("match_id round status competition_name")
def italian_json(games):
    return {"campionato": LEAGUE, "giornate": [{"giornata": number, "partite": [{
        "codice": g.id, "data_ora": f"{g.at:%d-%m-%Y %H:%M}", "squadra_casa": g.home, "squadra_ospite": g.away,
        "reti_casa": g.h, "reti_ospite": g.a, "stato": "terminata"} for g in games if g.round == number]}
        for number in sorted({g.round for g in games})]}


@style("match_id *_team_id status venue_name competition_name")
def portuguese_lines(games):
    return "\n".join(json.dumps({
        "partida_id": g.id, "campeonato": {"campeonato_id": 10, "nome": LEAGUE},
        "placar": f"{g.home} {g.h}x{g.a} {g.away}",
        "time_mandante": {"time_id": g.home_id, "nome_popular": g.home, "sigla": g.home[:3].upper()},
        "time_visitante": {"time_id": g.away_id, "nome_popular": g.away, "sigla": g.away[:3].upper()},
        "placar_mandante": g.h, "placar_visitante": g.a, "status": "finalizado",
        "data_realizacao": f"{g.at:%d/%m/%Y}", "hora_realizacao": g.iso[11:16],
        "estadio": {"estadio_id": 5, "nome_popular": f"{g.home} Park"}}) for g in games)


@style("match_id round referee_name *_score_halftime")
def dutch_tsv(games):
    return table("wedstrijdnummer\tspeelronde\tdatum\taanvang\tthuisploeg\tuitploeg\tuitslag\truststand\tscheidsrechter",
                 [(g.id, g.round, f"{g.at:%d-%m-%Y}", g.iso[11:16], g.home, g.away, f"{g.h}-{g.a}",
                   f"{g.hh}-{g.ha}", "Ida Strand") for g in games], "\t")
# fmt: on
