"""Makes one record of several providers' by the priority rules. Pure code."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

from matchwire.feedtypes import FeedType, Table
from matchwire.golden.members import provider_of
from matchwire.golden.priority_model import PriorityRules, Strategy
from matchwire.golden.sources import Row, Tree

SOURCES = "_sources"
"""In a golden row: the provider of each field that has a value."""
CHANGED = "_changed"
"""In a provider's row, where it has been looked up: when each field last changed."""

_NEVER = datetime.min.replace(tzinfo=UTC)


class Claim(NamedTuple):
    member: str
    row: Row
    tier: int = 0
    """A claim gives way to any of a lower tier that has a value."""


@dataclass(frozen=True)
class Part:
    """A field, or fields that come from one provider."""

    name: str
    fields: tuple[str, ...]
    strategy: Strategy
    order: list[str]
    leader: str | None = None

    def rank(self, member: str) -> tuple[int, str]:
        provider = provider_of(member)
        return self.order.index(provider) if provider in self.order else len(self.order), member

    def values(self, claim: Claim) -> tuple[Any, ...]:
        return tuple(claim.row[name] for name in self.fields)

    def changed_at(self, claim: Claim) -> datetime:
        stamps: dict[str, datetime] = claim.row.get(CHANGED, {})
        return max(stamps.get(name, _NEVER) for name in self.fields)

    def winner(self, claims: Iterable[Claim], *, by_tier: bool) -> Claim | None:
        stated = [each for each in claims if any(v is not None for v in self.values(each))]
        if len(stated) < 2:
            return stated[0] if stated else None
        if by_tier:
            best = min(each.tier for each in stated)
            stated = [each for each in stated if each.tier == best]
        stated.sort(key=lambda each: self.rank(each.member))
        if self.strategy == "recent":
            return max(stated, key=self.changed_at)
        if self.strategy == "majority":
            ballots = {(provider_of(each.member), self.values(each)) for each in stated}
            votes = Counter(values for _, values in ballots)
            return max(stated, key=lambda each: votes[self.values(each)])
        return stated[0]


class Merger:
    def __init__(
        self, feed_type: FeedType, root: Table, rules: PriorityRules, steady: Collection[str] = ()
    ) -> None:
        """`steady` names the root's parts in which tiers do not count."""
        self.root, self._declared, self._rules = root, feed_type.conciliation, rules
        self._steady = steady
        self._parts = {table.name: self._parts_of(table) for table in root.walk()}

    def own_key(self, table: Table) -> tuple[str, ...]:
        """What tells a table's rows apart within one root."""
        return table.key[len(self.root.key) :]

    def goes_by_time(self, table: Table) -> bool:
        return any(part.strategy == "recent" for part in self._parts[table.name])

    def _parts_of(self, table: Table) -> list[Part]:
        holders = [".".join(table.path[:depth]) for depth in range(len(table.path), 0, -1)]
        free = {table.field_path(name): name for name in table.definition.fields}
        fields = {}
        for name, paths in self._declared.groups.items():
            if paths[0] in free:
                fields[name] = tuple(free.pop(path) for path in paths)
        key = tuple(name for name in table.definition.key if free.pop(table.field_path(name), None))
        fields |= {path: (name,) for path, name in free.items()}
        if key and not table.path:
            fields[""] = key
        follows = {} if table.path else self._declared.follows
        leaders = {name: follows[name] for name in fields if follows.get(name) in fields}
        graph = {name: [leaders[name]] if name in leaders else [] for name in fields}
        return [
            Part(name, fields[name], *self._rules.rule_for(name, *holders), leaders.get(name))
            for name in TopologicalSorter(graph).static_order()
        ]

    def record(self, table: Table, claims: Sequence[Claim]) -> Row:
        row = {name: claims[0].row[name] for name in table.columns}
        if len(claims) == 1:
            provider, key = provider_of(claims[0].member), table.key if table.path else ()
            row[SOURCES] = {n: provider for n, v in row.items() if v is not None and n not in key}
            return row
        sources: dict[str, str] = {}
        agreeing: dict[str | None, Sequence[Claim]] = {None: claims}
        for part in self._parts[table.name]:
            eligible = agreeing[part.leader]
            if not (won := part.winner(eligible, by_tier=part.name not in self._steady)):
                agreeing[part.name] = eligible
                row |= dict.fromkeys(part.fields)
                continue
            values = part.values(won)
            agreeing[part.name] = [each for each in eligible if part.values(each) == values]
            row.update(zip(part.fields, values, strict=True))
            sources |= {n: provider_of(won.member) for n in part.fields if row[n] is not None}
        return row | {SOURCES: sources}

    def collection(
        self, table: Table, trees: Mapping[str, Tree], tiers: Mapping[str, int]
    ) -> list[Row]:
        """Items with one key are one item."""
        key, path = self.own_key(table), ".".join(table.path)
        claims = [
            Claim(member, row, tiers.get(member, 0))
            for member, tree in trees.items()
            for row in tree[table.name]
        ]
        items = _grouped(claims, key)
        if len(trees) > 1 and (scope := self._declared.whole_lists.get(path)) is not None:
            ranking = Part(path, (), *self._rules.rule_for(path))
            listed: set[tuple[Any, ...]] = set()
            for rivals in _grouped(claims, (*key[: -len(table.definition.key)], *scope)).values():
                lister = min(rivals, key=lambda each: (each.tier, ranking.rank(each.member))).member
                listed.update(_grouped((each for each in rivals if each.member == lister), key))
            items = {at: each for at, each in items.items() if at in listed}
        return [self.record(table, each) for each in items.values()]

    def tree(
        self, trees: Mapping[str, Tree], tiers: Mapping[str, int], merged: Tree | None = None
    ) -> Tree:
        """`merged` has the tables that the caller has merged in its own way."""
        tree, root = dict(merged or {}), self.root
        if root.name not in tree:
            claims = [Claim(m, each[root.name][0], tiers.get(m, 0)) for m, each in trees.items()]
            tree[root.name] = [self.record(root, claims)]
        root_key = [tree[root.name][0][name] for name in root.key]
        for parent in root.walk():
            known = {tuple(row[n] for n in self.own_key(parent)) for row in tree[parent.name]}
            for table in parent.children.values():
                rows = (
                    tree[table.name] if table.name in tree else self.collection(table, trees, tiers)
                )
                above = table.parent_key[len(root.key) :]
                inherited = dict(zip(table.key, root_key, strict=False))
                tree[table.name] = [
                    r | inherited for r in rows if tuple(r[n] for n in above) in known
                ]
        return tree


def _grouped(claims: Iterable[Claim], by: Sequence[str]) -> dict[tuple[Any, ...], list[Claim]]:
    groups = defaultdict(list)
    for claim in claims:
        groups[tuple(claim.row[name] for name in by)].append(claim)
    return groups
