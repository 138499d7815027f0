"""Whether two reports are of one incident. Pure code."""

from matchwire_conciliate.sports.names import Similarity, person_similarity, words_of
from matchwire_conciliate.sports.report_log import FAMILY, EventFields

Distance = tuple[bool, float]
"""Whether the player is not known to be the same, and the minutes between them."""

_CARDS = {"yellow_card", "red_card"}
_MINUTES_FOR_ONE_PLAYER = 10
_MINUTES_OTHERWISE = 3
_MINUTES_OF_A_CORRECTION = 15
# Providers round differently.
_ROUNDING = 1
# How unlikely each correction is, beside that of moving an event by one minute.
_COST_OF_PLAYER = {True: 0, None: 0.25, False: 1.5}
_COST_OF_ID = 0.5


def _family(event: EventFields) -> str:
    family: str = event.get(FAMILY) or event["type"]
    return family


def is_goal(event: EventFields) -> bool:
    return _family(event) == "goal"


def time_of(event: EventFields) -> int:
    minutes: int = event.get("minute", 0) + event.get("extra_minute", 0)
    return minutes


def essentials(event: EventFields) -> tuple[object, ...]:
    player = event.get("player_name") or event.get("player_id")
    return event["type"], event.get("side"), event.get("minute"), time_of(event), player


def same_player(one: EventFields, other: EventFields, column: str = "player") -> bool | None:
    """None if either does not say."""
    if one.get(f"{column}_id", 0) == other.get(f"{column}_id", 1):
        return True
    names = [words_of(each.get(f"{column}_name", "")) for each in (one, other)]
    return person_similarity(*names) >= Similarity.ALIKE if all(names) else None


def minutes_between(one: EventFields, other: EventFields) -> int | None:
    if "minute" not in one or "minute" not in other:
        return None
    # Added time may be counted on, or left out.
    minutes: int = min(abs(time_of(one) - time_of(other)), abs(one["minute"] - other["minute"]) + 1)
    return minutes


def is_one_side(one: EventFields, other: EventFields) -> bool:
    return len({one.get("side"), other.get("side")} - {None}) < 2


def _within(same: bool | None, minutes: int | None, limit: int) -> Distance | None:
    if minutes is None:
        return not same, _MINUTES_OTHERWISE
    return (not same, minutes if minutes > _ROUNDING else 0) if minutes <= limit else None


def across_providers(one: EventFields, other: EventFields, *, strict: bool) -> Distance | None:
    """None for two incidents. `strict` is for a withdrawn one, which must hide no later one."""
    if _family(one) != _family(other) or not is_one_side(one, other):
        return None
    same = same_player(one, other)
    if not same and one["type"] == "substitution" and same_player(one, other, "related_player"):
        same = True
    # Providers often credit a goal to different players, and a card hardly ever.
    if same is False and not is_goal(one):
        return None
    if strict:
        limit = _ROUNDING if same is False else 2 * _ROUNDING
    else:
        limit = _MINUTES_FOR_ONE_PLAYER if same else _MINUTES_OTHERWISE
    return _within(same, minutes_between(one, other), limit)


def as_reinstated(withdrawn: EventFields, new: EventFields) -> Distance | None:
    """For one provider's reports. The same player's next incident could not be earlier."""
    if not same_player(withdrawn, new) or time_of(new) > time_of(withdrawn):
        return None
    return across_providers(withdrawn, new, strict=False)


def as_correction(old: EventFields, new: EventFields, *, has_one_id: bool) -> float | None:
    """How unlikely it is that an event that a provider adds replaces one that it drops with it.

    Many providers' ids are made of an event's details or of its place in the list, so an equal id
    is only evidence.
    """
    families = {_family(old), _family(new)}
    if len(families) > 1 and families != _CARDS:
        return None
    same, minutes = same_player(old, new), minutes_between(old, new)
    if has_one_id:
        limit = _MINUTES_FOR_ONE_PLAYER if same is False else minutes or 0
    elif not is_one_side(old, new):
        limit = _MINUTES_OTHERWISE if same else _ROUNDING
    elif same is False:
        limit = 2 * _ROUNDING
    elif len(families) > 1:
        limit = _MINUTES_OTHERWISE
    else:
        limit = _MINUTES_OF_A_CORRECTION
    if minutes is not None and minutes > limit:
        return None
    moved = _MINUTES_OTHERWISE if minutes is None else minutes
    return moved + _COST_OF_PLAYER[same] + _COST_OF_ID * (not has_one_id)


def only_adds_to(old: EventFields, new: EventFields) -> bool:
    return all(
        was in (None, now) for was, now in zip(essentials(old), essentials(new), strict=True)
    )
