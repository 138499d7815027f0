"""What a feed type declares about states that cannot be right."""

from typing import Literal

from pydantic import Field, PositiveInt, StrictInt

from matchwire.definitions import Definition, Name
from matchwire.feedtypes.golden_model import FieldNames

GuardName = Literal[
    "lifecycle", "score", "partial_scores", "tiebreak", "winner", "goals", "substitutions"
]


class SideFields(Definition):
    """A root field for each of two sides."""

    home: Name
    away: Name


class Overtime(Definition):
    """What shows that play has gone on past regular time."""

    period: Name
    periods: list[str] = Field(min_length=1)
    """The values of `period` after regular time."""
    tiebreak_period: str | None = None
    """The one of them that decides a level score."""
    clock: Name | None = None
    regular_length: StrictInt = 0
    """The `clock` at the end of regular time."""
    regular_score: SideFields | None = None
    """The score after regular time, which is empty until then."""


class Lifecycle(Definition):
    status: Name
    before: list[str] = []
    during: list[str] = []
    after: list[str] = []
    """The values of `status` in each phase. Any other value can follow, and lead to, any."""
    start: FieldNames = []
    """The first of these fields with a value says when it starts."""
    overtime: Overtime | None = None


class Scoring(Definition):
    score: SideFields
    final: list[str] = []
    """The values of the lifecycle's status under which the score is the result."""
    partial_scores: list[SideFields] = Field([], max_length=20)
    """The score as it stood earlier, such as at half-time, in order."""
    tiebreak: SideFields | None = None
    """What decides a level score, such as a shoot-out."""
    winner: Name | None = None
    """A field that holds home, away or draw."""


class GoalList(Definition):
    """The items that add up to the score."""

    collection: Name
    type: Name
    points: dict[str, PositiveInt] = Field(min_length=1)
    """The values of `type` that score, and what each is worth."""
    own_goals: list[str] = []
    """Those of them that providers may list under the side that concedes."""
    team: Name
    teams: SideFields
    """The root's fields that `team` refers to."""


class LineupFields(Definition):
    collection: Name
    team: Name
    player: Name
    is_starter: Name


class SubstitutionList(Definition):
    collection: Name
    type: Name
    types: list[str] = Field(min_length=1)
    """The values of `type` that are substitutions."""
    team: Name
    player_on: FieldNames = Field(min_length=1)
    player_off: FieldNames = Field(min_length=1)
    """The fields of each player, in the same order, the id first."""
    order_by: FieldNames = []
    lineup: LineupFields


class Suspension(Definition):
    """What is suspended when a stream is interrupted."""

    collection: Name | None = None
    """One of the root's; by default, the root itself."""
    field: Name
    """A boolean that is true while a record is suspended."""
    settled: Name | None = None
    """A record with a value here is always suspended."""


class Guards(Definition):
    lifecycle: Lifecycle | None = None
    scoring: Scoring | None = None
    goals: GoalList | None = None
    substitutions: SubstitutionList | None = None
    suspension: Suspension | None = None
    switched_off: list[GuardName] = []
