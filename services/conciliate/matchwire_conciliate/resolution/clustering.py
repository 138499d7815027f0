"""Clusters members by links and rulings, and gives the clusters stable ids. Pure code."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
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

    def says_the_same(self, other: "Member") -> bool:
        return (self.source, self.label, self.profile) == (other.source, other.label, other.profile)

    @property
    def provider(self) -> str:
        return provider_of(self.name)


class MemberLink(NamedTuple):
    a: str
    b: str
    is_sure: bool
    weight: tuple[int, ...]
    """Empty where nothing but a name speaks for it."""
    reason: str
    scope: str | None = None


def link(one: str, other: str, is_sure: bool, weight: tuple[int, ...], reason: str) -> MemberLink:
    return MemberLink(min(one, other), max(one, other), is_sure, weight, reason)


AliasTest = Callable[[Member, Member], bool]


class ClusterPolicy(NamedTuple):
    """What a kind of member allows beyond one id from each source."""

    may_be_one: AliasTest = lambda _, __: False
    """Whether two members of one source may share a golden id."""
    may_be_aliases: AliasTest = lambda _, __: False
    """Whether they may share an alias group."""
    is_known_by_name_only: Callable[[Member], bool] = lambda _: False


ONE_ID_PER_SOURCE = ClusterPolicy()


class Clusters(NamedTuple):
    golden: list[frozenset[str]]
    alias_group: list[frozenset[str]]


def cluster(
    members: Mapping[str, Member],
    links: Iterable[MemberLink],
    rulings: Mapping[MemberPair, bool],
    policy: ClusterPolicy = ONE_ID_PER_SOURCE,
) -> Clusters:
    """Joins by rulings, then by the sure links, the heaviest first, and last by names alone."""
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
    weighted = sorted((each for each in sure if each[2]), key=lambda each: each[2], reverse=True)
    for a, b in _without_ties(members, weighted, policy):
        join(a, b, policy.may_be_one)
    by_name = [(a, b) for a, b, weight in sure if not weight]
    for a, b in _with_one_candidate(members, by_name, of, policy):
        join(a, b, policy.may_be_one)
    golden = sorted(set(of.values()), key=min)
    if policy is not ONE_ID_PER_SOURCE:
        for a, b, _ in weighted:
            join(a, b, policy.may_be_aliases)
    return Clusters(golden, sorted(set(of.values()), key=min))


def _without_ties(
    members: Mapping[str, Member],
    links: list[tuple[str, str, tuple[int, ...]]],
    policy: ClusterPolicy,
) -> list[MemberPair]:
    """Where two ids of one provider have equal evidence, picking one would be a guess."""
    rivals = defaultdict(list)
    for a, b, weight in links:
        for x, y in ((a, b), (b, a)):
            rivals[x, members[y].source, weight].append(members[y])
    tied = {
        at
        for at, each in rivals.items()
        if not all(policy.may_be_one(*pair) for pair in combinations(each, 2))
    }
    return [
        (a, b)
        for a, b, weight in links
        if tied.isdisjoint([(a, members[b].source, weight), (b, members[a].source, weight)])
    ]


def _with_one_candidate(
    members: Mapping[str, Member],
    pairs: list[MemberPair],
    of: Mapping[str, frozenset[str]],
    policy: ClusterPolicy,
) -> list[MemberPair]:
    """A name joins a cluster of which nothing else is known to the one other that has it."""
    neighbours: dict[frozenset[str], set[frozenset[str]]] = defaultdict(set)
    for ends in ((of[a], of[b]) for a, b in pairs):
        if any(all(policy.is_known_by_name_only(members[n]) for n in end) for end in ends):
            for end in ends:
                neighbours[end].update(ends)
    return [
        (a, b) for a, b in pairs if neighbours[of[a]] and neighbours[of[a]] == neighbours[of[b]]
    ]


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
        is_split = not all(rulings.get((x.name, y.name), True) for x, y in pairs)
        if one == other or is_split or not each.weight:
            continue
        # A provider that lists both has all but settled a weak hint from another.
        is_duplicate = members[each.a].source == members[each.b].source
        if each.is_sure or is_duplicate or all(x.source != y.source for x, y in pairs):
            found.setdefault(frozenset((one, other)), each)
    return list(found.values())
