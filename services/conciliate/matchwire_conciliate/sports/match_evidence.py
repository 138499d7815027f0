"""What counts as evidence that two matches are one. Pure code."""

from collections.abc import Collection, Iterator
from datetime import date, timedelta
from typing import NamedTuple

from matchwire.feedtypes.role_model import Linking
from matchwire_conciliate.resolution.clustering import MemberLink, link
from matchwire_conciliate.sports.features import MatchFeatures
from matchwire_conciliate.sports.names import words_of

MAX_MOVE = timedelta(days=300)

# In some leagues the same home and away sides meet twice in a season, further apart than this.
_MAX_BROUGHT_FORWARD = timedelta(days=90)
# More records of one fixture are a provider's placeholders, and nobody's mistake.
_MAX_DUPLICATES = 2
# The two games of a doubleheader start further apart than twice this.
_SAME_GAME = timedelta(hours=1)


class MatchCandidate(NamedTuple):
    name: str
    source: str
    features: MatchFeatures
    sides: tuple[int | None, ...]
    """The alias groups of its home and away teams."""
    competition_id: str | None
    """The golden one."""


def links_of(
    own: MatchCandidate, others: Collection[MatchCandidate], linking: Linking
) -> Iterator[MemberLink]:
    """`others` have a team in common with it, and include its own provider's."""
    meetings = [each for each in others if each.sides == own.sides and None not in own.sides]
    for other in (each for each in others if each.source != own.source):
        if linking.series and None not in (*own.sides, *other.sides):
            found = _in_series(own, other, [own, *others], linking)
        else:
            found = _by_schedule(own, other, linking)
            if not (found and found.is_sure) and other in meetings:
                found = _as_only_meeting(own, other, meetings) or found
        if found:
            yield found
    duplicates = [
        each
        for each in meetings
        if each.source == own.source and each.features.is_close(own.features)
        if not linking.series or _have_one_place(each.features, own.features)
    ]
    for other in duplicates if len(duplicates) <= _MAX_DUPLICATES else ():
        reason = "The provider has the same teams meet twice at about the same time"
        yield link(own.name, other.name, False, (0,), reason)


def _have_one_place(one: MatchFeatures, other: MatchFeatures) -> bool:
    return (one.game_day, one.number) == (other.game_day, other.number)


def _in_series(
    own: MatchCandidate,
    candidate: MatchCandidate,
    nearby: Collection[MatchCandidate],
    linking: Linking,
) -> MemberLink | None:
    """Where the same teams meet day after day, or twice a day, they and a day are no identity."""
    one, other = own.features, candidate.features
    is_straight = own.sides == candidate.sides
    numbers = {_game_number(each, nearby) for each in (own, candidate)}
    if not (is_straight or own.sides == candidate.sides[::-1]) or len(numbers - {None}) > 1:
        return None
    gap = one.gap(other) if one.time and other.time else None
    is_near = gap is not None and gap <= timedelta(hours=linking.hours)
    if not (is_near or one.game_day == other.game_day):
        return None
    if None not in numbers:
        is_sure = True
    elif len(numbers) > 1:  # Only one of them knows of two games.
        is_sure = gap is not None and gap <= _SAME_GAME
    else:
        is_sure = is_near or gap is None
    if not is_straight:
        limit = timedelta(hours=linking.swapped_hours)
        is_sure = is_sure and bool(limit) and (gap or timedelta()) <= limit
    reason = "The same teams meet on that day" + ", with home and away swapped" * (not is_straight)
    nearness = -int((gap if gap is not None else timedelta(days=1)).total_seconds() // 60)
    return link(own.name, candidate.name, is_sure, (3 + is_straight, nearness), reason)


def _game_number(own: MatchCandidate, nearby: Collection[MatchCandidate]) -> int | None:
    """As stated, or by the order of its provider's games of that day."""
    if own.features.number:
        return own.features.number
    times = [
        each.features.time
        for each in nearby
        if (each.source, each.sides) == (own.source, own.sides)
        if each.features.game_day == own.features.game_day and not each.features.is_off
    ]
    known = sorted(set(filter(None, times)))
    if len(times) > 1 and len(known) == len(times) and own.features.time in known:
        return known.index(own.features.time) + 1
    return None


def _by_schedule(
    own: MatchCandidate, candidate: MatchCandidate, linking: Linking
) -> MemberLink | None:
    (a, _, one, ours, _), (b, _, other, theirs, _) = own, candidate
    if (gap := one.gap(other)) > MAX_MOVE:
        return None
    nearness = -int(gap.total_seconds() // 60)
    if None in (*ours, *theirs):
        sides = [x == y for x, y in zip(ours, theirs, strict=True) if x and y]
        if sides == [True] and one.is_close(other) and one.may_share_competition(other):
            return link(a, b, True, (2, nearness), "Its one decided team plays at that time")
    elif ours == theirs and gap <= timedelta(hours=linking.hours):
        return link(a, b, True, (4, nearness), "The same teams meet at about the same time")
    # A second leg may follow on the next day.
    elif ours == theirs[::-1] and gap <= timedelta(hours=linking.swapped_hours or linking.hours):
        reason = "The same teams meet, with home and away swapped"
        return link(a, b, linking.swapped_hours > 0, (3, nearness), reason)
    elif ours == theirs and (is_sure := _is_moved(one, other)) is not None:
        return link(a, b, is_sure, (1, nearness), f"The same teams meet {gap.days} days apart")
    return None


def _is_moved(one: MatchFeatures, other: MatchFeatures) -> bool | None:
    """True where one provider has an old or wrong date, and False where it may have."""
    earlier, later = sorted((one, other), key=lambda each: each.day or date.min)
    days, rounds = one.gap(other).days, _rounds(one, other)
    if not (_is_one_season(one, other) and one.may_share_competition(other)):
        return None
    if len(set(rounds)) == 2:
        return None
    if len(rounds) == 2 and _is_one_stage(one, other) and (not earlier.result or days <= 7):
        return True
    if earlier.result and later.result:
        return (earlier.result == later.result and days <= 3) or (False if days <= 3 else None)
    return False if days <= 3 or earlier.is_off else None


def _as_only_meeting(
    one: MatchCandidate, other: MatchCandidate, meetings: Collection[MatchCandidate]
) -> MemberLink | None:
    """An unplayed fixture, and the only played meeting of its sides in that season."""
    if {one.features.has_started, other.features.has_started} != {False, True}:
        return None
    fixture, played = (other, one) if one.features.has_started else (one, other)
    if not _may_be_one(fixture, played):
        return None
    rivals = [
        (each.features, partner.features)
        for each in meetings
        for own, partner in ((fixture, played), (played, fixture))
        if each.source == own.source and each.name != own.name and _may_be_one(each, partner)
    ]
    if any(rival.is_near(partner) or rival.has_started for rival, partner in rivals):
        return None
    gap = fixture.features.gap(played.features)
    is_earlier = (played.features.day or date.min) < (fixture.features.day or date.min)
    is_sure = not rivals and not (is_earlier and gap > _MAX_BROUGHT_FORWARD)
    reason = f"One is unplayed, and the same teams have met {gap.days} days from its date"
    return link(fixture.name, played.name, is_sure, (0,), reason)


def _may_be_one(own: MatchCandidate, candidate: MatchCandidate) -> bool:
    """Whether nothing but the day tells two meetings of the same teams apart."""
    one, other = own.features, candidate.features
    is_linked = own.competition_id and own.competition_id == candidate.competition_id
    is_named = one.competition_name and other.competition_name
    return bool(
        (is_linked or (is_named and one.may_share_competition(other)))
        and one.gap(other) <= MAX_MOVE
        and _is_one_season(one, other)
        and _is_one_stage(one, other)
        and len(set(_rounds(one, other))) < 2
    )


def _is_one_season(one: MatchFeatures, other: MatchFeatures) -> bool:
    return one.season == other.season if one.season and other.season else one.gap(other).days <= 150


def _is_one_stage(one: MatchFeatures, other: MatchFeatures) -> bool:
    return len({words_of(each.stage) for each in (one, other) if each.stage}) < 2


def _rounds(one: MatchFeatures, other: MatchFeatures) -> list[str]:
    return [each.round for each in (one, other) if each.round and each.round.isdecimal()]
