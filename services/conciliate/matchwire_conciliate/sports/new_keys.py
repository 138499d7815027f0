"""Recognizes a match, team, player or competition under a provider's new key. Pure code."""

from collections.abc import Collection, Iterator

import orjson

from matchwire.golden.members import provider_of
from matchwire_conciliate.resolution.clustering import Member
from matchwire_conciliate.sports.appearances import Appearance
from matchwire_conciliate.sports.features import member_of, stored_features
from matchwire_conciliate.sports.names import same_competition, words_of


def is_same_match(old: Member, new: Member) -> bool:
    """For two with one label, which has the teams' names and the day."""
    one, other = stored_features(old), stored_features(new)
    categories = [[side.category for side in each.sides] for each in (one, other)]
    if categories[0] != categories[1] or one.number != other.number or not one.is_close(other):
        return False
    return len(one.sides) == 2 or (
        (one.time, one.stage, one.round) == (other.time, other.stage, other.round)
        and one.may_share_competition(other)
    )


def in_one_match(
    before: Collection[Appearance], after: Collection[Appearance], *, is_rerun: bool
) -> Iterator[tuple[str, str, str]]:
    """The entity, the old member and the new one, wherever an id has changed and its name has not.

    A provider that changes its own id may be correcting a mix-up of two with one name. So it takes
    new rules, or a name that stood in for an id.
    """
    old_ids, new_ids = ({each[:2] for each in side} for side in (before, after))
    for old in (each for each in before if each[:2] not in new_ids and each.name):
        if is_rerun or old.member == member_of(provider_of(old.member), old.name or ""):
            for new in (each for each in after if each[:2] not in old_ids):
                if new.entity == old.entity and _have_one_name(old, new):
                    yield old.entity, old.member, new.member


def _have_one_name(old: Appearance, new: Appearance) -> bool:
    if old.entity == "team":
        words_and_category = [orjson.loads(each.detail)[:2] for each in (old, new)]
        return bool(words_and_category[0] == words_and_category[1])
    if old.entity == "competition":
        return same_competition(old.name or "", new.name or "")
    return words_of(old.name or "") == words_of(new.name or "")
