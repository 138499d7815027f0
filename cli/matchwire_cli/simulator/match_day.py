"""What happens in the made-up matches, minute by minute."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Literal

FULL_TIME = 91
"""The minute after the last. Minute 0 is before kick-off."""
HALF_TIME = 45

_GIVEN = ("Ivo", "Teo", "Rafe", "Milo", "Anso", "Bren", "Dario", "Emil", "Falk", "Joss", "Kai")
_STEMS = ("Marr", "Lund", "Osk", "Pell", "Quill", "Varn", "Tess", "Holl", "Dunm", "Brev", "Cald")
_ENDINGS = ("ek", "ato", "insk", "ery", "owen", "avic")


@dataclass(frozen=True)
class Team:
    id: int
    name: str
    short_name: str

    def player_id(self, shirt: int) -> int:
        return 100 * self.id + shirt

    def player_name(self, shirt: int) -> str:
        return f"{_GIVEN[(shirt + self.id) % 11]} {_STEMS[shirt - 1]}{_ENDINGS[self.id % 6]}"


@dataclass(frozen=True)
class Incident:
    minute: int
    kind: Literal["goal", "card"]
    team: Team
    shirt: int
    cancelled_in: int = FULL_TIME + 1
    """The minute in which VAR takes it back."""


@dataclass(frozen=True)
class ScriptedMatch:
    id: int
    kickoff: datetime
    home: Team
    away: Team
    incidents: tuple[Incident, ...]

    @property
    def season(self) -> int:
        return self.kickoff.year - (self.kickoff.month < 7)

    def standing(self, minute: int) -> list[Incident]:
        """The incidents that count in this minute."""
        return [each for each in self.incidents if each.minute <= minute < each.cancelled_in]

    def goals(self, team: Team, minute: int) -> int:
        return sum(each.kind == "goal" and each.team == team for each in self.standing(minute))


def match_day(day: date) -> list[ScriptedMatch]:
    alder, brindle = Team(11, "Alder Quay", "Alder Quay"), Team(12, "Brindle Town", "Brindle")
    corve, dunmere = Team(13, "Corve Rovers", "Corve"), Team(14, "Dunmere United", "Dunmere Utd")
    elsby, farrow = Team(15, "Elsby Athletic", "Elsby"), Team(16, "Farrow City", "Farrow City")
    scripts = {
        (alder, brindle): (
            Incident(12, "goal", alder, 9),
            Incident(31, "goal", brindle, 10, cancelled_in=34),
            Incident(57, "card", brindle, 5),
            Incident(66, "goal", brindle, 7),
            Incident(88, "goal", alder, 11),
        ),
        (corve, dunmere): (Incident(23, "goal", dunmere, 9), Incident(71, "goal", corve, 8)),
        (elsby, farrow): (
            Incident(5, "goal", farrow, 10),
            Incident(40, "card", elsby, 4),
            Incident(52, "goal", farrow, 10),
            Incident(79, "goal", farrow, 6),
        ),
    }
    kickoff, first_id = datetime.combine(day, time(15), UTC), int(f"{day:%Y%m%d}0")
    return [
        ScriptedMatch(first_id + number, kickoff, home, away, incidents)
        for number, ((home, away), incidents) in enumerate(scripts.items())
    ]
