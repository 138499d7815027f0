"""The features of a provider's match that entity resolution compares. Pure code."""

import hashlib
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any

import msgspec

from matchwire.golden.members import provider_of
from matchwire.golden.sources import TableRow
from matchwire_conciliate.resolution.clustering import Member
from matchwire_conciliate.sports import names
from matchwire_conciliate.sports.names import Category, TeamNames, Words

SIDES = ("home", "away")
MAX_NAME_LENGTH = 200

_MAX_ID_BYTES = 300
_CLOSE = timedelta(hours=2)
# Wide enough for a wrong zone, and for midnight in place of an unknown time.
_NEAR = timedelta(hours=24)
# Without a local date, a start this soon after midnight UTC is an American evening's.
_EVENING = timedelta(hours=4)


class MatchSide(msgspec.Struct, frozen=True):
    team: str
    name: str
    words: Words
    category: Category


class MatchFeatures(msgspec.Struct, frozen=True):
    day: date | None
    time: datetime | None
    home: MatchSide | None
    away: MatchSide | None
    """None while it is undecided."""
    competition: str | None
    competition_name: str | None
    season: int | None
    stage: str | None
    round: str | None
    is_off: bool = False
    result: tuple[int, int] | None = None
    has_started: bool | None = None
    """None for odds, and for a match that is cancelled or abandoned."""
    local_day: date | None = None
    number: int | None = None
    """In a doubleheader."""

    @property
    def sides(self) -> list[MatchSide]:
        return [side for side in (self.home, self.away) if side]

    @property
    def game_day(self) -> date | None:
        return self.local_day or ((self.time - _EVENING).date() if self.time else self.day)

    def schedule(self) -> "MatchFeatures":
        return msgspec.structs.replace(self, is_off=False, result=None, has_started=None)

    def gap(self, other: "MatchFeatures") -> timedelta:
        if self.time and other.time:
            return abs(self.time - other.time)
        return abs(self.day - other.day) if self.day and other.day else timedelta.max

    def is_near(self, other: "MatchFeatures") -> bool:
        return self.gap(other) <= _NEAR

    def is_close(self, other: "MatchFeatures") -> bool:
        return self.gap(other) <= _CLOSE

    def may_share_competition(self, other: "MatchFeatures") -> bool:
        own, others = self.competition_name, other.competition_name
        return not own or not others or names.same_competition(own, others)


def member_of(provider: str, own_id: str) -> str:
    """An id that is no key field has no limit of its own, and must still fit in an index."""
    if len(own_id.encode()) > _MAX_ID_BYTES:
        own_id = f"{own_id[:60]}~{hashlib.blake2b(own_id.encode(), digest_size=12).hexdigest()}"
    return f"{provider}/{own_id}"


def player_of(provider: str, team: str | None, own_id: str | None, name: str | None) -> str | None:
    """A name that stands in for an id means one person only within a team."""
    if own_id and own_id != name:
        return member_of(provider, own_id)
    return member_of(provider, f"{name} ({team.partition('/')[2]})") if name and team else None


def side_of(
    provider: str, own_id: str | None, name: str | None, context: Category, team_names: TeamNames
) -> MatchSide | None:
    if not name or names.is_placeholder(name):
        return None
    stated = team_names.team_category(name)
    category = Category(stated.is_women or context.is_women, stated.level or context.level)
    if own_id in (None, name):
        # The bare name may also be this provider's id of the men's senior side.
        own_id = name if category == stated else f"{name} ({category})"
    return MatchSide(
        member_of(provider, own_id or name), name[:MAX_NAME_LENGTH], team_names.core(name), category
    )


def match_features(provider: str, row: TableRow, team_names: TeamNames) -> MatchFeatures:
    """Of a match's root, or of that of odds, which has fewer fields."""
    competition_name = _short(row["competition_name"])
    context = team_names.competition_category(
        competition_name, row.get("gender"), row.get("age_group")
    )
    team_texts = [row[f"{side}_team_name"] for side in SIDES]
    if any(team_names.team_category(text).is_women for text in team_texts if text):
        context = context._replace(is_women=True)
    home, away = (
        side_of(provider, row.get(f"{side}_team_id"), text, context, team_names)
        for side, text in zip(SIDES, team_texts, strict=True)
    )
    competition = row["competition_id"] or competition_name if "competition_id" in row else None
    time, score = row["kickoff_time"], (row.get("home_score"), row.get("away_score"))
    result: Any = score if row.get("status") == "finished" and None not in score else None
    return MatchFeatures(
        day=time.date() if time else row.get("kickoff_date") or row.get("local_date"),
        time=time,
        home=home,
        away=away,
        competition=member_of(provider, competition) if competition else None,
        competition_name=competition_name,
        season=row.get("season"),
        stage=_short(row.get("stage")),
        round=_short(row.get("round")),
        is_off=row.get("status") in ("postponed", "suspended", "abandoned"),
        result=result,
        has_started=_has_started(row),
        local_day=row.get("local_date"),
        number=row.get("game_number"),
    )


def _has_started(row: TableRow) -> bool | None:
    if "status" not in row or row["status"] in ("cancelled", "abandoned"):
        return None
    if row["status"] is None:
        return row["home_score"] is not None
    return row["status"] not in ("scheduled", "postponed")


def _short(text: str | None) -> str | None:
    return text and text[:MAX_NAME_LENGTH]


def source_of(member: str, *, is_odds: bool) -> str:
    """Odds are a source of their own: they name teams that the provider's matches give ids."""
    return provider_of(member) + (" odds" if is_odds else "")


def as_member(name: str, features: MatchFeatures, *, is_odds: bool) -> Member:
    home, away = (side.name if side else "?" for side in (features.home, features.away))
    label = f"{home} v {away}, {features.day or 'no date'}"
    profile = msgspec.json.decode(msgspec.json.encode(features))
    return Member(name, source_of(name, is_odds=is_odds), label, profile)


def stored_features(member: Member) -> MatchFeatures:
    return msgspec.convert(member.profile, MatchFeatures)


def name_keys(features: MatchFeatures, reach: int = 0) -> Iterator[str]:
    """Blocking keys, shared by matches with a similar team name, up to `reach` days away."""
    if features.day:
        starts = {key for side in features.sides for key in names.search_keys(side.words)}
        day = features.day.toordinal()
        yield from (f"{d} {key}" for d in range(day - reach, day + reach + 1) for key in starts)
