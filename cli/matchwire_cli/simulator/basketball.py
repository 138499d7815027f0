"""A made-up basketball game that runs beside the football, as the NBA's scoreboard shows one."""

from datetime import datetime
from typing import Any

import orjson

from matchwire_cli.simulator.match_day import FULL_TIME

_QUARTER_SECONDS = 720
_HOME = (901, "Quay Town", "Gulls", (27, 22, 30, 25))
_AWAY = (902, "Dune City", "Foxes", (24, 29, 21, 27))


def scoreboard(start: datetime, minute: int) -> bytes:
    """The game has got as far as the football matches have by that minute."""
    played = 4 * _QUARTER_SECONDS * minute // FULL_TIME
    period = min(played // _QUARTER_SECONDS + 1, 4)
    left = period * _QUARTER_SECONDS - played

    def side(team_id: int, city: str, name: str, quarters: tuple[int, ...]) -> dict[str, Any]:
        points = [
            *quarters[: period - 1],
            quarters[period - 1] * (_QUARTER_SECONDS - left) // _QUARTER_SECONDS,
        ]
        return {
            "teamId": team_id,
            "teamCity": city,
            "teamName": name,
            "score": sum(points),
            "periods": [{"period": at, "score": score} for at, score in enumerate(points, 1)],
        }

    game = {
        "gameId": f"002{start:%y}0{start:%m%d}",
        "gameStatus": 3 if minute == FULL_TIME else 2 if minute else 1,
        "period": period,
        "gameClock": f"PT{left // 60:02}M{left % 60:02}.00S",
        "gameTimeUTC": f"{start:%Y-%m-%dT%H:%M:%SZ}",
        "homeTeam": side(*_HOME),
        "awayTeam": side(*_AWAY),
    }
    return orjson.dumps({"scoreboard": {"games": [game]}})
