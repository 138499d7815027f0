"""Clusters members by links and rulings, and gives the clusters stable ids. Pure code."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from matchwire.golden.members import provider_of

MemberPair = tuple[str, str]


@dataclass(slots=True)
class Member:
    """One provider's team, match or other thing."""

    name: str
    source: str
    """The id space: a provider, or its odds. Two ids of one source are normally two entities."""
    label: str | None
    profile: Any
    golden_id: str | None = None
    alias_group: int | None = None
    """Shared by all members that evidence joins, even those of one source, as after a rename."""
    seniority: int = 0

    def __str__(self) -> str:
        provider, _, own = self.name.partition("/")
        named = f'"{self.label}" ' if self.label and self.label != own else ""
        return f"{provider}'s {named}({own})" if named else f'{provider}\'s "{own}"'

    @property
    def provider(self) -> str:
        return provider_of(self.name)


class MemberLink(NamedTuple):
    a: str
    b: str
    is_sure: bool
    weight: tuple[int, ...]
    reason: str
    scope: str | None = None


def link(one: str, other: str, is_sure: bool, weight: tuple[int, ...], reason: str) -> MemberLink:
    return MemberLink(min(one, other), max(one, other), is_sure, weight, reason)


AliasTest = Callable[[Member, Member], bool]
"""Whether two members of one source may be the same entity."""


def never(_: Member, __: Member) -> bool:
    return False


class Clusters(NamedTuple):
    golden: list[frozenset[str]]
    alias_group: list[frozenset[str]]


def cluster(
    members: Mapping[str, Member],
    links: Iterable[MemberLink],
    rulings: Mapping[MemberPair, bool],
    may_be_aliases: AliasTest = never,
) -> Clusters:
    """Joins by rulings and then by the sure links, the heaviest first."""
    of = {name: frozenset([name]) for name in members}

    def join(a: str, b: str, may_share_source: AliasTest) -> None:
        if b not in of[a] and all(
            rulings.get((x, y), True)
            and (members[x].source != members[y].source or may_share_source(members[x], members[y]))
            for x in of[a]
            for y in of[b]
        ):
            joined = of[a] | of[b]
            of.update(dict.fromkeys(joined, joined))

    for a, b in sorted(pair for pair, is_same in rulings.items() if is_same):
        if a in members and b in members:
            join(a, b, lambda *_: True)
    sure = sorted({(each.a, each.b, each.weight) for each in links if each.is_sure})
    sure.sort(key=lambda each: each[2], reverse=True)
    # Where two ids of one provider have equal evidence, picking one would be a guess.
    ties = Counter(
        (x, members[y].source, weight) for a, b, weight in sure for x, y in ((a, b), (b, a))
    )
    for a, b, weight in sure:
        if ties[a, members[b].source, weight] == ties[b, members[a].source, weight] == 1:
            join(a, b, never)
    golden = sorted(set(of.values()), key=min)
    if may_be_aliases is not never:
        for a, b, _ in sure:
            join(a, b, may_be_aliases)
    return Clusters(golden, sorted(set(of.values()), key=min))


def inherit_ids(
    members: Mapping[str, Member], groups: Collection[frozenset[str]]
) -> tuple[dict[frozenset[str], str], dict[str, str]]:
    """The id that each group keeps, if any, and the survivor of each id that retires.

    An id goes with most of its members, and a group that inherits several keeps the oldest.
    """
    bids: dict[str, list[tuple[int, int, frozenset[str]]]] = defaultdict(list)
    for names in groups:
        holders: dict[str, list[int]] = defaultdict(list)
        for member in (members[name] for name in names):
            if member.golden_id:
                holders[member.golden_id].append(member.seniority)
        for golden_id, seniorities in holders.items():
            bids[golden_id].append((-len(seniorities), min(seniorities), names))
    kept: dict[frozenset[str], str] = {}
    retired: dict[str, str] = {}
    for golden_id in sorted(bids, key=int):
        if (survivor := kept.setdefault(min(bids[golden_id])[2], golden_id)) != golden_id:
            retired[golden_id] = survivor
    return kept, retired


def doubtful_links(
    members: Mapping[str, Member], links: Iterable[MemberLink], rulings: Mapping[MemberPair, bool]
) -> list[MemberLink]:
    """One link for each two golden records that may be one, and on which nobody has ruled."""
    groups: dict[str | None, list[Member]] = defaultdict(list)
    for member in members.values():
        groups[member.golden_id].append(member)
    found: dict[frozenset[str | None], MemberLink] = {}
    for each in sorted(links, key=lambda each: (not each.is_sure, each.a, each.b, each.reason)):
        one, other = members[each.a].golden_id, members[each.b].golden_id
        pairs = [(x, y) for x in groups[one] for y in groups[other]]
        if one == other or not all(rulings.get((x.name, y.name), True) for x, y in pairs):
            continue
        # A provider that lists both has all but settled a weak hint.
        if each.is_sure or all(x.source != y.source for x, y in pairs):
            found.setdefault(frozenset((one, other)), each)
    return list(found.values())
