"""What counts as evidence that two teams are one. Pure code."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from matchwire_conciliate.resolution.clustering import (
    ClusterPolicy,
    Member,
    MemberLink,
    MemberPair,
    link,
)
from matchwire_conciliate.sports.features import MatchFeatures, MatchSide
from matchwire_conciliate.sports.names import (
    Category,
    Similarity,
    have_other_legal_forms,
    is_friendly,
    same_competition,
    team_similarity,
)

# An opponent with the same name counts 2, and one with a like name 1.
_MIN_OPPONENTS = 3
_MIN_AGAINST_RIVAL_NAMES = 6


class TeamPairing(NamedTuple):
    """Two teams that have the same place in two providers' matches at about one time."""

    team: str
    other_team: str
    similarity: int
    opponent: str
    other_opponent: str
    """The opponents come in the order of their names, whichever team is first."""
    opponent_similarity: int
    is_convincing: bool
    """The two matches are one, by themselves."""
    support: int
    """A point each for close kick-offs and one competition, and a third for one instant too."""
    fit: int
    day: date

    @property
    def opponents(self) -> MemberPair:
        return self.opponent, self.other_opponent


def pairings(
    one: MatchFeatures, other: MatchFeatures, ruled: Mapping[MemberPair, bool]
) -> list[TeamPairing]:
    """One for each side, or none."""
    if not (one.home and one.away and other.home and other.away and one.is_near(other)):
        return []
    options = []
    for is_straight, partners in ((True, other.sides), (False, other.sides[::-1])):
        pairs = list(zip(one.sides, partners, strict=True))
        grades = [grade for a, b in pairs if (grade := _similarity(a, b, ruled)) is not None]
        if len(grades) == 2 and max(grades) >= Similarity.ALIKE:
            options.append((sum(max(0, grade) for grade in grades), is_straight, grades, pairs))
    if not (options and one.day and other.day):
        return []
    points, is_straight, grades, pairs = max(options, key=lambda option: option[:2])
    support = one.is_close(other) + one.may_share_competition(other)
    support += support == 2 and one.time is not None and one.time == other.time
    is_convincing = min(grades) >= Similarity.NEAR and support >= (1 if min(grades) > 1 else 2)
    shared = (
        is_convincing,
        support,
        8 * points + 2 * support + is_straight,
        max(one.day, other.day),
    )
    return [
        TeamPairing(
            a.team, b.team, grade, min(x.team, y.team), max(x.team, y.team), theirs, *shared
        )
        for (a, b), grade, (x, y), theirs in zip(
            pairs, grades, pairs[::-1], grades[::-1], strict=True
        )
    ]


def _similarity(
    one: MatchSide, other: MatchSide, ruled: Mapping[MemberPair, bool]
) -> Similarity | None:
    if ruled.get((one.team, other.team)):
        return Similarity.SAME
    return team_similarity(one.words, other.words) if one.category.fits(other.category) else None


def link_by_schedule(met: Sequence[TeamPairing]) -> MemberLink | None:
    """From all the pairings of two teams."""
    anchored = [each for each in met if each.opponent_similarity >= Similarity.ALIKE]
    opponents: dict[str, int] = defaultdict(int)
    for each in (each for each in anchored if each.support):
        opponents[each.opponent] = max(opponents[each.opponent], each.opponent_similarity - 1)
    are_rivals = max(each.similarity for each in met) == Similarity.RIVAL
    needed = _MIN_AGAINST_RIVAL_NAMES if are_rivals else _MIN_OPPONENTS
    counted = [each for each in met if each.is_convincing or each in anchored]
    is_sure = any(each.is_convincing for each in met) or sum(opponents.values()) >= needed
    if not is_sure and not any(
        each.support + each.opponent_similarity >= 5
        or each.similarity + each.opponent_similarity == 6
        for each in anchored
    ):
        return None
    last = max(each.day for each in counted)
    # The later of two good links wins, so that after a rename the present name is linked.
    weight = (min(len(counted), 3), last.toordinal(), len(counted), max(m.fit for m in counted))
    when = f"on {len(counted)} days, last on {last}" if len(counted) > 1 else f"on {last}"
    reason = f"They meet the same opponent {when}"
    return link(met[0].team, met[0].other_team, is_sure, weight, reason)


def with_linked_opponents(
    met: Iterable[TeamPairing], known: Collection[MemberPair]
) -> list[TeamPairing]:
    """Opponents that their own schedule links count as if they had one name."""
    return [
        each._replace(opponent_similarity=Similarity.SAME, is_convincing=each.support > 0)
        if each.opponents in known and each.opponent_similarity < Similarity.ALIKE
        else each
        for each in met
    ]


def link_same_name(one: Member, other: Member) -> MemberLink | None:
    """For teams with one name that no schedule links. A name alone is seldom enough."""
    a, b = one.profile, other.profile
    if (one.source == other.source and not is_renamed(one, other)) or not Category(
        *a["category"]
    ).fits(Category(*b["category"])):
        return None
    if any(
        same_competition(ours, theirs) and set(met).intersection(b["met"][theirs])
        for ours, met in a["met"].items()
        for theirs in b["met"]
    ):
        reason = "They have one name, and the same opponents in the same competition"
        return link(one.name, other.name, True, (0,), reason)
    if (
        one.source != other.source
        and (has_only_friendlies(one) or has_only_friendlies(other))
        and not have_other_legal_forms(one.label or "", other.label or "")
    ):
        return link(one.name, other.name, True, (), "They have one name")
    return None


def has_only_friendlies(team: Member) -> bool:
    """Any other competition says where a team is from, and so tells it from others of its name."""
    return bool(team.profile["met"]) and all(map(is_friendly, team.profile["met"]))


def _name_similarity(one: Member, other: Member) -> Similarity:
    return team_similarity(tuple(one.profile["words"]), tuple(other.profile["words"]))


def _follow_each_other(one: Member, other: Member) -> bool:
    a, b = one.profile, other.profile
    return bool(a["last"] < b["first"] or b["last"] < a["first"])


def is_renamed(one: Member, other: Member) -> bool:
    """Whether two ids of one provider are one team, given a link between them."""
    return (
        _follow_each_other(one, other)
        and _name_similarity(one, other) >= Similarity.ALIKE
        and not have_other_legal_forms(one.label or "", other.label or "")
    )


def may_be_renamed(one: Member, other: Member) -> bool:
    """Whether two ids of one provider may be one team, as far as its matches go."""
    return _name_similarity(one, other) == Similarity.SAME or _follow_each_other(one, other)


TEAM_POLICY = ClusterPolicy(is_renamed, may_be_renamed, has_only_friendlies)


def side_alias_groups(
    features: MatchFeatures, alias_group: Mapping[str, int | None]
) -> tuple[int | None, ...]:
    return tuple(
        alias_group.get(side.team) if side else None for side in (features.home, features.away)
    )


def is_swapped(
    one: MatchFeatures, reference: MatchFeatures, alias_group: Mapping[str, int | None]
) -> bool:
    """Whether it has the home team of `reference` as its away team."""

    def fit(partners: tuple[MatchSide | None, MatchSide | None]) -> int:
        return sum(
            10 * (alias_group.get(a.team) == alias_group.get(b.team))
            + max(0, team_similarity(a.words, b.words))
            for a, b in zip((one.home, one.away), partners, strict=True)
            if a and b
        )

    return fit((reference.away, reference.home)) > fit((reference.home, reference.away))
