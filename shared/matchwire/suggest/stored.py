"""Finds a sample's matches among those that other providers have delivered."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from itertools import permutations
from typing import Any

from pydantic import AwareDatetime, BaseModel, ConfigDict
from rapidfuzz import fuzz, process

from matchwire.suggest.columns import Column
from matchwire.suggest.datetimes import read_date
from matchwire.suggest.drafts import Draft, EvaluatedRule, converted
from matchwire.suggest.roles import FieldRole
from matchwire.suggest.shapes import agreement, looks_like_names
from matchwire.suggest.sides import SIDES
from matchwire.suggest.vocabulary import tokens

_FEWEST = 5
_SAME_TEAM = 78
# Ids and titles are each provider's own.
_COMPARED = frozenset({"team", "score", "kicks", "crowd", "day", "moment", "name", "round"})


class StoredMatch(BaseModel):
    """What a match from a file must have to serve as evidence."""

    model_config = ConfigDict(extra="allow")

    home_team_name: str | None
    away_team_name: str | None
    kickoff_date: date | None
    kickoff_time: AwareDatetime | None = None


def days(draft: Draft) -> list[list[date | None]]:
    """The values of each column that holds dates."""
    role = next(iter(draft.roles.values()))
    readings = (read_date(column, role, draft) for column in draft.columns if column.filled)
    return [reading.values for reading in readings if reading]


def align(draft: Draft) -> None:
    """Sets `stored_rows`, by the two name columns and the date that find most matches."""
    by_teams = defaultdict(list)
    for match in draft.context.stored:
        teams = tuple(_plain(match.get(f"{side}_team_name") or "") for side in SIDES)
        if all(teams) and match.get("kickoff_date"):
            by_teams[teams].append(match)
    known = sorted({team for teams in by_teams for team in teams})
    named = [
        _as_known(column, known) for column in draft.columns if known and looks_like_names(column)
    ]
    named = sorted(named, key=lambda teams: -sum(map(bool, teams)))[:6]
    best: list[Mapping[str, Any] | None] = []
    for on in days(draft)[:6] if named else ():
        for homes, aways in permutations(named, 2):
            rows = [
                _on_day(by_teams.get((home or "", away or ""), []), day)
                for home, away, day in zip(homes, aways, on, strict=True)
            ]
            best = max(best, rows, key=lambda found: sum(map(bool, found)))
    if sum(map(bool, best)) >= _FEWEST:
        draft.stored_rows = best


def _plain(name: str) -> str:
    return " ".join(tokens(name))


def _as_known(column: Column, known: list[str]) -> list[str | None]:
    def closest(text: str) -> str | None:
        found = process.extract(_plain(text), known, scorer=fuzz.WRatio, score_cutoff=_SAME_TEAM)
        best = max(found, key=lambda one: one[1] + fuzz.ratio(_plain(text), one[0]), default=None)
        return best[0] if best else None

    return converted(column, closest) if len(column.texts) <= 500 else [None] * len(column.values)


def _on_day(matches: list[Mapping[str, Any]], day: date | None) -> Mapping[str, Any] | None:
    return next((one for one in matches if _near(one["kickoff_date"], day)), None)


def _near(stored: Any, day: Any) -> bool:
    """A day apart at most, since zones differ."""
    if not day:
        return False
    first, second = (date.fromisoformat(str(one)[:10]) for one in (stored, day))
    return abs((first - second).days) <= 1


def is_compared(role: FieldRole, draft: Draft) -> bool:
    return bool(draft.stored_rows) and role.kind in _COMPARED


def stored_evidence(reading: EvaluatedRule, role: FieldRole, draft: Draft) -> tuple[float, str]:
    """What agreement with the stored matches adds to the log-odds, and why."""
    name = "kickoff_date" if role.kind == "moment" else role.name
    theirs = [row.get(name) if row else None for row in draft.stored_rows]
    ours = reading.values
    if role.kind in ("day", "moment"):
        ours = [t if t and _near(t, o) else o for o, t in zip(ours, theirs, strict=True)]
    elif role.kind in ("team", "name"):
        ours = [
            t if o and t and fuzz.WRatio(_plain(o), _plain(t)) >= _SAME_TEAM else o
            for o, t in zip(ours, theirs, strict=True)
        ]
    equal, count = agreement(ours, theirs)
    if count < _FEWEST or len({str(value) for value in theirs if value is not None}) < 2:
        return 0, ""
    if equal >= 0.9:
        return 8 * equal, f"it agrees with {round(equal * count)} of {count} stored matches"
    return (-6 if equal < 0.7 and role.kind in ("team", "score", "day", "moment") else 0), ""
