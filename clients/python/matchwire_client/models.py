"""The golden data. A field that is not declared here, such as a user's own, is an attribute too."""

import json
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from pydantic import AliasPath, BaseModel, ConfigDict, Field, model_validator

JsonObject = dict[str, Any]


def parse_json(text: str | bytes) -> JsonObject:
    """Keeps prices and other fractions exact."""
    found: JsonObject = json.loads(text, parse_float=Decimal)
    return found


class ClientModel(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True, coerce_numbers_to_str=True)


class Match(ClientModel):
    """A golden match's root fields. Every id is a golden one."""

    match_id: str
    competition_id: str | None = None
    competition_name: str | None = None
    season: int | None = None
    stage: str | None = None
    group_name: str | None = None
    round: str | None = None
    gender: str | None = None
    age_group: str | None = None
    kickoff_date: date | None = None
    kickoff_time: datetime | None = None
    status: str | None = None
    is_stale: bool | None = None
    period: str | None = None
    minute: int | None = None
    venue_name: str | None = None
    referee_name: str | None = None
    attendance: int | None = None
    winner: str | None = None
    home_team_id: str | None = None
    home_team_name: str | None = None
    home_score: int | None = None
    home_score_halftime: int | None = None
    home_score_regular: int | None = None
    home_score_shootout: int | None = None
    home_formation: str | None = None
    home_coach_name: str | None = None
    away_team_id: str | None = None
    away_team_name: str | None = None
    away_score: int | None = None
    away_score_halftime: int | None = None
    away_score_regular: int | None = None
    away_score_shootout: int | None = None
    away_formation: str | None = None
    away_coach_name: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _use_golden_id(cls, fields: Any) -> Any:
        """The topics state the id as `golden_id`, whatever the feed type's key is."""
        if isinstance(fields, dict) and "golden_id" in fields:
            fields = dict(fields)
            fields["match_id"] = fields.pop("golden_id")
        return fields


class MatchEvent(ClientModel):
    event_id: str | None = None
    type: str | None = None
    period: str | None = None
    minute: int | None = None
    extra_minute: int | None = None
    team_id: str | None = None
    player_id: str | None = None
    player_name: str | None = None
    related_player_id: str | None = None
    related_player_name: str | None = None
    info: str | None = None

    @property
    def is_goal(self) -> bool:
        """Whether it counts for the score, which a shoot-out's goal does not."""
        return self.type in ("goal", "own_goal", "penalty_goal")


class LineupEntry(ClientModel):
    team_id: str | None = None
    player_id: str | None = None
    player_name: str | None = None
    jersey_number: int | None = None
    position: str | None = None
    is_starter: bool | None = None


class Statistic(ClientModel):
    team_id: str | None = None
    name: str | None = None
    value: Decimal | None = None


class PlayerStatistic(Statistic):
    player_id: str | None = None


class PeriodScore(ClientModel):
    home_score: int | None = None
    away_score: int | None = None


class Price(ClientModel):
    bookmaker: str
    market: str
    line: str
    phase: str
    outcome: str
    price: Decimal | None = None
    is_suspended: bool | None = None
    result: str | None = None


class Odds(ClientModel):
    prices: list[Price] = Field([])


class WholeMatch(Match):
    """A match with its collections."""

    feed_type: str
    position: str
    """The stream position that it reflects."""
    events: list[MatchEvent] = Field([])
    lineups: list[LineupEntry] = Field([])
    statistics: list[Statistic] = Field([])
    player_statistics: list[PlayerStatistic] = Field([])
    periods: list[PeriodScore] = Field([])
    odds: Odds | None = None


class EntitySource(ClientModel):
    provider: str
    provider_id: str
    name: str | None


class Entity(ClientModel):
    """A team, player or competition."""

    id: str
    name: str | None
    providers: list[EntitySource]


class StandingsRow(ClientModel):
    group_name: str
    team_id: str
    team_name: str | None = None
    position: int | None = None
    played: int | None = None
    won: int | None = None
    drawn: int | None = None
    lost: int | None = None
    goals_for: int | None = None
    goals_against: int | None = None
    points: int | None = None


class StandingsTable(ClientModel):
    competition_id: str
    season: int
    name: str | None = None
    country: str | None = None
    standings: list[StandingsRow]


class Notification(ClientModel):
    """Also reads a webhook's body. The members of its `data` are attributes."""

    model_config = ConfigDict(extra="ignore", validate_by_name=True)

    id: str
    type: str
    timestamp: datetime
    feed_type: str = Field(validation_alias=AliasPath("data", "feed_type"))
    match: Match = Field(validation_alias=AliasPath("data", "match"))
    event: MatchEvent | None = Field(None, validation_alias=AliasPath("data", "event"))
    previous: JsonObject = Field({}, validation_alias=AliasPath("data", "previous"))
    corrected_by: str | None = Field(None, validation_alias=AliasPath("data", "corrected_by"))
    """The editor, if an override has caused it."""
