"""The same incident from several providers is one event. Pure code."""

import hashlib
from collections.abc import Collection, Mapping, Sequence

from matchwire.golden.members import provider_of
from matchwire.golden.sources import TableRow
from matchwire_conciliate.football.names import Similarity, person_similarity, words_of
from matchwire_conciliate.survivorship import SourceRow

Event = list[SourceRow]

_FAMILIES = {"own_goal": "goal", "penalty_goal": "goal", "second_yellow_card": "red_card"}
_MINUTES_FOR_ONE_PLAYER = 10
_MINUTES_OTHERWISE = 3


def _family(row: TableRow) -> str:
    kind: str = row["type"]
    return _FAMILIES.get(kind, kind)


def _time(row: TableRow) -> int | None:
    return None if row["minute"] is None else row["minute"] + (row["extra_minute"] or 0)


def _same_player(one: TableRow, other: TableRow, column: str) -> bool | None:
    """None if either does not say."""
    if one[f"{column}_id"] and one[f"{column}_id"] == other[f"{column}_id"]:
        return True
    names = [words_of(row[f"{column}_name"] or "") for row in (one, other)]
    return person_similarity(*names) >= Similarity.ALIKE if all(names) else None


def _distance(one: TableRow, other: TableRow) -> tuple[bool, int] | None:
    """None for two incidents."""
    teams = {one["team_id"], other["team_id"]} - {None}
    if _family(one) != _family(other) or len(teams) > 1:
        return None
    same = _same_player(one, other, "player")
    if not same and one["type"] == "substitution" and _same_player(one, other, "related_player"):
        same = True
    ours, theirs = _time(one), _time(other)
    # Added time may be counted on, or left out.
    minutes = (
        _MINUTES_OTHERWISE
        if ours is None or theirs is None
        else min(abs(ours - theirs), abs(one["minute"] - other["minute"]) + 1)
    )
    # Providers often credit a goal to different players, and a card hardly ever.
    if same is False and _family(one) != "goal":
        return None
    return (
        (not same, minutes)
        if minutes <= (_MINUTES_FOR_ONE_PLAYER if same else _MINUTES_OTHERWISE)
        else None
    )


def align(lists: Sequence[Sequence[SourceRow]]) -> list[Event]:
    """Each list is one provider's. The nearest incidents pair up first."""
    events: list[Event] = []
    for candidates in lists:
        options = sorted(
            (distance, place, number)
            for place, event in enumerate(events)
            for known in event
            for number, candidate in enumerate(candidates)
            if (distance := _distance(known.row, candidate.row)) is not None
        )
        paired: dict[int, int] = {}
        for _, place, number in options:
            if number not in paired and place not in paired.values():
                paired[number] = place
        for number, candidate in enumerate(candidates):
            if number in paired:
                events[paired[number]].append(candidate)
            else:
                events.append([candidate])
    return events


def within_score(
    events: list[Event], scores: Mapping[str, int | None], scorer: str | None
) -> list[Event]:
    """Drops goals beyond a team's score, such as one that VAR has cancelled and a provider kept.

    `scorer` is the provider of the score, whose own goals all stay.
    """

    def is_backed(event: Event) -> bool:
        return any(provider_of(candidate.member) == scorer for candidate in event)

    dropped: list[Event] = []
    for team, score in scores.items():
        goals = [
            e
            for e in events
            if _family(e[0].row) == "goal" and any(c.row["team_id"] == team for c in e)
        ]
        goals.sort(
            key=lambda e: (not is_backed(e), min(c.tier for c in e), -len(e), _time(e[0].row) or 0)
        )
        dropped += [] if score is None else [e for e in goals[score:] if not is_backed(e)]
    return [event for event in events if event not in dropped]


def event_id(event: Event, in_use: Collection[str]) -> str:
    """It stays as further providers report the incident."""
    ids = [
        hashlib.blake2b(f"{c.member} {c.row['event_id']}".encode(), digest_size=8).hexdigest()
        for c in event
    ]
    return min(ids, key=lambda each: (each not in in_use, each))
