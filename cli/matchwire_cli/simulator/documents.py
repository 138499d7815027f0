"""The match day in three providers' formats, which the ready packs read."""

import csv
import io
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

import orjson
from lxml import etree
from lxml.builder import E

from matchwire_cli.simulator.match_day import FULL_TIME, HALF_TIME, ScriptedMatch, Team

_LEAGUE = "Coast League"
_SHIRTS = range(1, 12)


def _phase(minute: int) -> int:
    """Before kick-off, first half, break, second half, over."""
    return sum(minute >= start for start in (1, HALF_TIME, HALF_TIME + 1, FULL_TIME))


def json_snapshot(matches: list[ScriptedMatch], minute: int) -> bytes:
    """All matches in one document, as API-Football's live list has them."""
    fixtures = [_fixture(match, minute) for match in matches]
    return orjson.dumps({"get": "fixtures", "parameters": {}, "errors": [], "response": fixtures})


def _fixture(match: ScriptedMatch, minute: int) -> dict[str, Any]:
    def score(at: int) -> dict[str, int | None]:
        sides = {"home": match.home, "away": match.away}
        return {side: match.goals(t, at) if 0 < at <= minute else None for side, t in sides.items()}

    def team(side: Team) -> dict[str, Any]:
        return {"id": side.id, "name": side.name}

    def player(side: Team, shirt: int) -> dict[str, Any]:
        return {"id": side.player_id(shirt), "name": side.player_name(shirt)}

    def with_result(side: Team, other: Team) -> dict[str, Any]:
        lead = match.goals(side, minute) - match.goals(other, minute)
        return team(side) | {"winner": lead > 0 if lead else None}

    state = ("NS", "1H", "HT", "2H", "FT")[_phase(minute)]
    return {
        "fixture": {
            "id": match.id,
            "date": match.kickoff,
            "status": {"short": state, "elapsed": min(minute, 90) or None},
        },
        "league": {"id": 7, "name": _LEAGUE, "season": match.season, "round": "Regular Season - 1"},
        "teams": {
            "home": with_result(match.home, match.away),
            "away": with_result(match.away, match.home),
        },
        "goals": score(minute),
        "score": {"halftime": score(HALF_TIME), "fulltime": score(FULL_TIME)},
        "events": [
            {
                "time": {"elapsed": each.minute, "extra": None},
                "team": team(each.team),
                "player": player(each.team, each.shirt),
                "type": each.kind.capitalize(),
                "detail": "Normal Goal" if each.kind == "goal" else "Yellow Card",
            }
            for each in match.standing(minute)
        ],
        "lineups": [
            {
                "team": team(side),
                "formation": "4-4-2",
                "startXI": [{"player": player(side, n) | {"number": n}} for n in _SHIRTS],
                "substitutes": [],
            }
            for side in (match.home, match.away)
        ],
    }


def xml_snapshot(match: ScriptedMatch, minute: int) -> bytes:
    """One match, as Opta's F7 has it."""
    period = ("PreMatch", "FirstHalf", "HalfTime", "SecondHalf", "FullTime")[_phase(minute)]
    document = E.SoccerDocument(
        E.Competition(E.Name(_LEAGUE), E.Stat(str(match.season), Type="season_id"), uID="c7"),
        E.MatchData(
            E.MatchInfo(E.Date(f"{match.kickoff:%Y%m%dT%H%M%S%z}"), Period=period),
            E.Stat(str(min(minute, 90)), Type="match_time"),
            _team_data(match, match.home, "Home", minute),
            _team_data(match, match.away, "Away", minute),
        ),
        *map(_squad, (match.home, match.away)),
        Type="Result" if minute >= FULL_TIME else "Latest",
        uID=f"f{match.id}",
    )
    feed = E.SoccerFeed(document, TimeStamp=f"{datetime.now(UTC):%Y%m%dT%H%M%S%z}")
    return etree.tostring(feed, encoding="UTF-8", xml_declaration=True)


def _team_data(match: ScriptedMatch, team: Team, side: str, minute: int) -> Any:
    incidents = [
        (E.Goal if each.kind == "goal" else E.Booking)(
            {"Type": "Goal"} if each.kind == "goal" else {"CardType": "Yellow"},
            EventID=f"{match.id}{each.minute}",
            Period="FirstHalf" if each.minute <= HALF_TIME else "SecondHalf",
            PlayerRef=f"p{team.player_id(each.shirt)}",
            Time=str(each.minute),
        )
        for each in match.standing(minute)
        if each.team == team
    ]
    starters = (
        E.MatchPlayer(PlayerRef=f"p{team.player_id(n)}", ShirtNumber=str(n), Status="Start")
        for n in _SHIRTS
    )
    return E.TeamData(
        *incidents,
        E.PlayerLineUp(*starters),
        Formation="442",
        Score=str(match.goals(team, minute)),
        Side=side,
        TeamRef=f"t{team.id}",
    )


def _squad(team: Team) -> Any:
    names = {team.player_id(shirt): team.player_name(shirt).split() for shirt in _SHIRTS}
    players = (
        E.Player(E.PersonName(E.First(first), E.Last(last)), uID=f"p{number}")
        for number, (first, last) in names.items()
    )
    return E.Team(E.Name(f"{team.name} FC"), *players, uID=f"t{team.id}")


def csv_results(matches: list[ScriptedMatch]) -> bytes:
    """The final scores, as Football-Data.co.uk's season files have them."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(
        ["Country", "League", "Season", "Date", "Time", "Home", "Away", "HG", "AG", "Res"]
    )
    for match in matches:
        home, away = (match.goals(team, FULL_TIME) for team in (match.home, match.away))
        kickoff = match.kickoff.astimezone(ZoneInfo("Europe/London"))
        when = (match.season, f"{kickoff:%d/%m/%Y}", f"{kickoff:%H:%M}")
        result = "H" if home > away else "A" if away > home else "D"
        teams = (match.home.short_name, match.away.short_name)
        table.writerow(["Norland", _LEAGUE, *when, *teams, home, away, result])
    return text.getvalue().encode()
