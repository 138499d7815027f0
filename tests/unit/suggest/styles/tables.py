"""Tables and XML in English."""

import csv
import gzip
import io

from tests.unit.suggest.styles.writing import LEAGUE, side, style, table


@style("match_id *_team_id status goals")
def xml_with_elements(games):
    return (
        "<feed><games>"
        + "".join(
            f'<game id="{g.id}" state="FT"><kickoff>{g.at:%a, %d %b %Y %H:%M:%S} +0000</kickoff>'
            f'<team id="{g.home_id}" ha="H"><name>{g.home}</name><goals>{g.h}</goals></team>'
            f'<team id="{g.away_id}" ha="A"><name>{g.away}</name><goals>{g.a}</goals></team>'
            "<incidents>"
            + "".join(
                f'<incident kind="goal" min="{n.minute}\'" team="{side(n, g.home_id, g.away_id)}">'
                f"<player>{n.player}</player></incident>"
                for n in g.goals
            )
            + "</incidents></game>"
            for g in games
        )
        + "</games></feed>"
    )


@style("competition_name kickoff_date")
def results_csv(games):
    return table(
        "date,home_team,away_team,home_score,away_score,tournament,city,country,neutral",
        [(g.iso[:10], g.home, g.away, g.h, g.a, LEAGUE, "Port", "Isles", "FALSE") for g in games],
    )


@style("round venue_name referee_name attendance")
def score_between_the_teams(games):
    return table(
        "Wk,Day,Date,Time,Home,xG,Score,xG,Away,Attendance,Venue,Referee,Notes",
        [
            (
                g.round,
                f"{g.at:%a}",
                g.iso[:10],
                g.iso[11:16],
                g.home,
                1.3,
                f"{g.h}\u2013{g.a}",
                0.4,
                g.away,
                '"12,345"',
                f"{g.home} Park",
                "Ida Strand",
                "",
            )
            for g in games
        ],
    )


@style("match_id *_team_id season attendance")
def clubs_csv(games):
    return table(
        "game_id,competition_id,season,date,home_club_id,away_club_id,home_club_goals,"
        "away_club_goals,home_club_position,away_club_position,attendance,"
        "home_club_name,away_club_name",
        [
            (
                g.id,
                "GB1",
                2024,
                f"{g.at:%m/%d/%Y %I:%M %p}",
                g.home_id,
                g.away_id,
                f"{g.h}.0",
                f"{g.a}.0",
                3,
                4,
                12345,
                g.home,
                g.away,
            )
            for g in games
        ],
    )


@style("match_id round venue_name")
def spaced_headers(games):
    return table(
        "Match Number,Round Number,Date,Location,Home Team,Away Team,Result",
        [
            (
                g.id,
                g.round,
                f"{g.at:%d/%m/%Y %H:%M}",
                f"{g.home} Park",
                g.home,
                g.away,
                f"{g.h} - {g.a}",
            )
            for g in games
        ],
    )


@style("match_id *_score_halftime attendance referee_name venue_name")
def old_tournaments_csv(games):
    return gzip.compress(
        table(
            "Year,Datetime,Stage,Stadium,City,Home Team Name,Home Team Goals,"
            "Away Team Goals,Away Team Name,"
            "Win conditions,Attendance,Half-time Home Goals,Half-time Away Goals,Referee,"
            "Assistant 1,RoundID,"
            "MatchID,Home Team Initials,Away Team Initials",
            [
                (
                    2024,
                    f"{g.at:%d %b %Y - %H:%M} ",
                    "Group 1",
                    f"{g.home} Park",
                    "Port",
                    g.home,
                    g.h,
                    g.a,
                    g.away,
                    " ",
                    12345,
                    g.hh,
                    g.ha,
                    "Ida Strand",
                    "Jo Berg",
                    201,
                    g.id,
                    g.home[:3].upper(),
                    g.away[:3].upper(),
                )
                for g in games
            ],
        ).encode()
    )


@style("round *_score_halftime kickoff_date")
def numbered_teams_csv(games):
    return table(
        "Round,Date,Team 1,FT,HT,Team 2",
        [
            (g.round, f"{g.at:%a %b %d %Y}", g.home, f"{g.h}-{g.a}", f"{g.hh}-{g.ha}", g.away)
            for g in games
        ],
    )


@style("competition_name season kickoff_date")
def forecasts_csv(games):
    return table(
        "season,date,league_id,league,team1,team2,spi1,spi2,prob1,prob2,proj_score1,"
        "proj_score2,score1,score2",
        [
            (
                2024,
                g.iso[:10],
                2411,
                LEAGUE,
                g.home,
                g.away,
                70.1,
                60.2,
                0.5,
                0.2,
                1.7,
                0.9,
                g.h,
                g.a,
            )
            for g in games
        ],
    )


@style("kickoff_date")
def no_header(games):
    out = io.StringIO()
    csv.writer(out).writerows([(g.iso[:10], g.home, g.away, g.h, g.a) for g in games])
    return out.getvalue()


@style("match_id *_team_id status venue_name")
def xml_with_attributes(games):
    return (
        '<sports-content xmlns="urn:example"><meta date-time="20241201T101112+0000"/>'
        + "".join(
            f'<sports-event><event-metadata event-key="{g.id}" event-status="post-event" '
            f'start-date-time="{g.at:%Y%m%dT%H%M%S}+0000"><site><name full="{g.home} Park"/>'
            "</site></event-metadata>"
            + "".join(
                f'<team><team-metadata team-key="{number}" alignment="{where}">'
                f'<name full="{name}"/>'
                f'</team-metadata><team-stats score="{goals}" score-opposing="{against}"/></team>'
                for number, where, name, goals, against in [
                    (g.away_id, "away", g.away, g.a, g.h),
                    (g.home_id, "home", g.home, g.h, g.a),
                ]
            )
            + "</sports-event>"
            for g in games
        )
        + "</sports-content>"
    )


@style("kickoff_date")
def a_row_for_each_team(games):
    def rows(g):
        day = (g.at.year, g.at.month, g.at.day)
        return [(*day, "Home", g.h, g.a, g.away, g.home), (*day, "Away", g.a, g.h, g.home, g.away)]

    return table("year,month,day,venue,gf,ga,opponent,team", [r for g in games for r in rows(g)])
