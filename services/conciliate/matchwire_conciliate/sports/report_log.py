"""What one provider has reported of one match so far. It is kept between batches. Pure code."""

from typing import Any

import msgspec

from matchwire.feedtypes.role_model import EventRoles
from matchwire.golden.sources import TableRow
from matchwire_conciliate.sports.features import SIDES

IN_PLAY = ("live", "break")

ScorePair = tuple[int, int]
EventFields = dict[str, Any]
"""An event's values that are not null, with `side` (0 for home, 1 for away) for its team."""

FAMILY = "_family"
"""Among them, where its type is one of a family."""

_MAX_REPORTS = 100
_MAX_VERSIONS = 10


class StateReport(msgspec.Struct, array_like=True):
    at: float
    status: str | None
    score: ScorePair | None
    minute: int | None
    goals: list[str]
    """The golden ids of the goals that it listed."""


class ReportedEvent(msgspec.Struct, array_like=True):
    golden_id: str
    provider_id: str
    versions: list[tuple[float, EventFields]]
    is_listed: bool = True
    withdrawn_at: float | None = None
    """A goal that leaves the list is withdrawn only once it has left the score too."""
    withdrawn_minute: int | None = None
    """On the provider's match clock."""

    @property
    def fields(self) -> EventFields:
        return self.versions[-1][1]

    def was_withdrawn_before(self, event: EventFields) -> bool:
        """If so, that is another incident, however alike they are."""
        if self.withdrawn_at is None or self.withdrawn_minute is None:
            return False
        is_later: bool = event.get("minute", 0) > max(
            self.withdrawn_minute, self.fields.get("minute", 0)
        )
        return is_later

    def report(self, provider_id: str, fields: EventFields, now: float) -> None:
        self.provider_id, self.is_listed, self.withdrawn_at = provider_id, True, None
        if fields != self.fields:
            self.versions.append((now, fields))
            del self.versions[1:-_MAX_VERSIONS]


class ReportLog(msgspec.Struct):
    """Sides are the golden match's."""

    match_id: str = ""
    """The golden match among whose events it last found its own."""
    is_swapped: bool = False
    states: list[StateReport] = []
    events: list[ReportedEvent] = []
    tier: int = 0
    """In survivorship, when its match was last composed."""

    def orient(self, *, is_swapped: bool) -> None:
        """Follows the golden match, whose home side can change with its providers."""
        if is_swapped == self.is_swapped:
            return
        self.is_swapped = is_swapped
        for state in self.states:
            state.score = state.score and (state.score[1], state.score[0])
        for fields in (fields for event in self.events for _, fields in event.versions):
            if "side" in fields:
                fields["side"] = 1 - fields["side"]

    def rename(self, event: ReportedEvent, golden_id: str) -> None:
        for state in self.states:
            state.goals = [golden_id if each == event.golden_id else each for each in state.goals]
        event.golden_id = golden_id

    def report_state(self, root: TableRow, goals: list[str], now: float) -> None:
        state = StateReport(now, root["status"], score_of(root), root.get("minute"), sorted(goals))
        if not any(
            (last.status, last.score, last.goals) == (state.status, state.score, state.goals)
            for last in self.states[-1:]
        ):
            self.states.append(state)
            del self.states[:-_MAX_REPORTS]


def score_of(root: TableRow, name: str = "score") -> ScorePair | None:
    home, away = (root.get(f"{side}_{name}") for side in SIDES)
    return None if home is None or away is None else (home, away)


def event_fields(row: TableRow, team_ids: list[str | None], roles: EventRoles) -> EventFields:
    """`team_ids` are the golden match's home and away teams."""
    fields: EventFields = {
        name: value if isinstance(value, str | int) else str(value)
        for name, value in row.items()
        if value is not None and name not in ("golden_id", "match_id", "event_id")
        if not name.startswith("_")
    }
    if fields.get("team_id", "") in team_ids:
        fields["side"] = team_ids.index(fields.pop("team_id"))
    if family := next((n for n, types in roles.families.items() if row["type"] in types), None):
        fields[FAMILY] = family
    if roles.time:
        # Times are compared in minutes, or in whatever a sport has in their place.
        fields.pop("minute", None)
        if all(row[name] is not None for name in roles.time):
            fields["minute"] = round(sum(float(row[n]) * by for n, by in roles.time.items()))
    return fields
