"""What counts as evidence that two races or tournaments are one. Pure code."""

from collections.abc import Collection
from datetime import date, datetime, timedelta

import msgspec

from matchwire.golden.members import provider_of
from matchwire.golden.sources import TableRow
from matchwire_conciliate.resolution.clustering import Member, MemberLink, link
from matchwire_conciliate.sports.features import MAX_NAME_LENGTH, member_of
from matchwire_conciliate.sports.names import TeamNames, same_competition, words_of

_MIN_COMPETITORS = 5
_SAME_FIELD, _OTHER_FIELD = 0.6, 0.2


class FieldFeatures(msgspec.Struct, frozen=True):
    day: date | None
    time: datetime | None
    competition: str
    """Competitors link within it, so a provider that names none has one for all."""
    competition_name: str | None
    session: str | None
    words: list[str]
    """Those of its name and venue that tell it from others."""
    surnames: list[str]


def field_features(
    provider: str, row: TableRow, competitors: Collection[str], names: TeamNames
) -> FieldFeatures:
    time, league = row["kickoff_time"], row["competition_name"]
    texts = filter(None, (row["name"], row.get("venue_name")))
    return FieldFeatures(
        day=time.date() if time else row["kickoff_date"],
        time=time,
        competition=member_of(provider, row["competition_id"] or league or ""),
        competition_name=league and league[:MAX_NAME_LENGTH],
        session=" ".join(words_of(row.get("session") or "")) or None,
        words=sorted({word for text in texts for word in names.telling_words(text)}),
        surnames=sorted({words[-1] for n in competitors if (words := words_of(n.split(",")[0]))}),
    )


def as_member(name: str, row: TableRow, features: FieldFeatures) -> Member:
    title = row["name"] or row.get("venue_name") or row["competition_name"] or "?"
    parts = (title[:MAX_NAME_LENGTH], features.session, str(features.day or "no date"))
    profile = msgspec.json.decode(msgspec.json.encode(features))
    return Member(name, provider_of(name), ", ".join(filter(None, parts)), profile)


def stored_features(member: Member) -> FieldFeatures:
    return msgspec.convert(member.profile, FieldFeatures)


def day_keys(features: FieldFeatures, reach: int = 0) -> list[str]:
    day = features.day.toordinal() if features.day else None
    return [] if day is None else [str(each) for each in range(day - reach, day + reach + 1)]


def link_of(
    a: str, one: FieldFeatures, b: str, other: FieldFeatures, hours: float
) -> MemberLink | None:
    if not (one.day and other.day) or len({one.session, other.session} - {None}) > 1:
        return None
    is_timed = bool(one.time and other.time)
    gap = abs(one.time - other.time) if one.time and other.time else abs(one.day - other.day)
    shared = _share_of_competitors(one, other)
    if gap > timedelta(hours=hours if is_timed else 24):
        return None
    if shared is not None and shared < _OTHER_FIELD:
        return None
    ours, theirs = one.competition_name, other.competition_name
    is_one_league = same_competition(ours, theirs) if ours and theirs else None
    is_named_alike = not set(one.words).isdisjoint(other.words)
    has_one_session = bool(one.session and other.session)
    is_simultaneous = is_timed and not gap
    # The sessions of a meeting have one name and one field, and follow each other within hours.
    is_placed = has_one_session or is_simultaneous or not (one.session or other.session)
    if shared is not None and shared >= _SAME_FIELD:
        is_sure, reason = is_placed, "They have the same competitors at about the same time"
    elif is_one_league and (is_named_alike or has_one_session or is_simultaneous):
        is_sure, reason = is_placed, "They are of one competition at about the same time"
    elif is_named_alike and is_one_league is None:
        is_sure, reason = is_placed, "They have a like name or venue at about the same time"
    elif is_named_alike or is_simultaneous:
        is_sure, reason = False, "They start at about the same time"
    else:
        return None
    weight = (round(10 * (shared or 0)), is_named_alike, -int(gap.total_seconds() // 60))
    return link(a, b, is_sure, weight, reason)


def is_same_event(old: Member, new: Member) -> bool:
    """For two of one provider with one label, which has the name, the session and the day."""
    return stored_features(old).time == stored_features(new).time


def _share_of_competitors(one: FieldFeatures, other: FieldFeatures) -> float | None:
    """Of the smaller field. None if either is too small to tell."""
    fewest = min(len(one.surnames), len(other.surnames))
    shared = len(set(one.surnames).intersection(other.surnames))
    return shared / fewest if fewest >= _MIN_COMPETITORS else None
