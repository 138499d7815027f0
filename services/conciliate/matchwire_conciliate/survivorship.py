"""Survivorship: which provider's value each golden field takes. Pure code."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

from matchwire.feedtypes import FeedType, Table
from matchwire.golden.members import provider_of
from matchwire.golden.priority_model import PriorityRules, Strategy
from matchwire.golden.sources import TableRow, Tree

SOURCES = "_sources"
"""In a golden row: the provider of each field that has a value."""
CHANGED = "_changed"
"""In a provider's row, where it has been looked up: when each field last changed."""

_NEVER = datetime.min.replace(tzinfo=UTC)


class SourceRow(NamedTuple):
    member: str
    row: TableRow
    tier: int = 0
    """A row loses to any of a lower tier that has a value."""


@dataclass(frozen=True)
class FieldGroup:
    """A field, or fields that come from one provider."""

    name: str
    fields: tuple[str, ...]
    strategy: Strategy
    order: list[str]
    leader: str | None = None

    def position(self, member: str) -> int:
        """In the user's order. Providers that it does not name share the last."""
        return _position(provider_of(member), self.order)

    def rank(self, member: str, preferred: Sequence[str] = ()) -> tuple[int, int, str]:
        return self.position(member), _position(member, preferred), member

    def values(self, candidate: SourceRow) -> tuple[Any, ...]:
        return tuple(candidate.row[name] for name in self.fields)

    def changed_at(self, candidate: SourceRow) -> datetime:
        stamps: dict[str, datetime] = candidate.row.get(CHANGED, {})
        return max(stamps.get(name, _NEVER) for name in self.fields)

    def winner(
        self, candidates: Iterable[SourceRow], preferred: Sequence[str], *, by_tier: bool
    ) -> SourceRow | None:
        stated = [each for each in candidates if any(v is not None for v in self.values(each))]
        if len(stated) < 2:
            return stated[0] if stated else None
        if by_tier:
            best = min(each.tier for each in stated)
            stated = [each for each in stated if each.tier == best]
        stated.sort(key=lambda each: self.rank(each.member, preferred))
        if self.strategy == "recent":
            return max(stated, key=self.changed_at)
        if self.strategy == "majority":
            ballots = {(provider_of(each.member), self.values(each)) for each in stated}
            votes = Counter(values for _, values in ballots)
            return max(stated, key=lambda each: votes[self.values(each)])
        return stated[0]


class Survivorship:
    def __init__(
        self, feed_type: FeedType, root: Table, rules: PriorityRules, untiered: Collection[str] = ()
    ) -> None:
        """`untiered` names the root's field groups in which tiers do not count."""
        self.root, self._declared, self._rules = root, feed_type.conciliation, rules
        self.feed_type, self._untiered = feed_type, untiered
        self._groups = {table.name: self._groups_of(table) for table in root.walk()}

    def own_key(self, table: Table) -> tuple[str, ...]:
        """What tells a table's rows apart within one root."""
        return table.key[len(self.root.key) :]

    def groups(self, table: Table) -> list[FieldGroup]:
        return self._groups[table.name]

    def group(self, table: Table, field: str) -> FieldGroup:
        """The group that holds this field."""
        return next(each for each in self._groups[table.name] if field in each.fields)

    def needs_change_times(self, table: Table) -> bool:
        return any(group.strategy == "recent" for group in self._groups[table.name])

    def _groups_of(self, table: Table) -> list[FieldGroup]:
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
            FieldGroup(name, fields[name], *self._rules.rule_for(name, *holders), leaders.get(name))
            for name in TopologicalSorter(graph).static_order()
        ]

    def record(
        self,
        table: Table,
        candidates: Sequence[SourceRow],
        preferred: Mapping[str, Sequence[str]] = {},
        pools: Mapping[str, Collection[str]] = {},
    ) -> TableRow:
        """The golden row, with its `_sources`.

        By field group, `preferred` orders the members that the user's rules do not, and `pools`
        names those that may supply it, in place of the group's `follows`.
        """
        row = {name: candidates[0].row[name] for name in table.columns}
        if len(candidates) == 1:
            provider, key = provider_of(candidates[0].member), table.key if table.path else ()
            row[SOURCES] = {n: provider for n, v in row.items() if v is not None and n not in key}
            return row
        sources: dict[str, str] = {}
        agreeing: dict[str | None, Sequence[SourceRow]] = {None: candidates}
        for group in self._groups[table.name]:
            eligible = agreeing[group.leader]
            if group.name in pools:
                eligible = [each for each in candidates if each.member in pools[group.name]]
            by_tier = group.name not in self._untiered
            if not (won := group.winner(eligible, preferred.get(group.name, ()), by_tier=by_tier)):
                agreeing[group.name] = eligible
                row |= dict.fromkeys(group.fields)
                continue
            values = group.values(won)
            agreeing[group.name] = [each for each in eligible if group.values(each) == values]
            row.update(zip(group.fields, values, strict=True))
            sources |= {n: provider_of(won.member) for n in group.fields if row[n] is not None}
        return row | {SOURCES: sources}

    def collection(
        self, table: Table, trees: Mapping[str, Tree], tiers: Mapping[str, int]
    ) -> list[TableRow]:
        """Items with one key are one item."""
        key, path = self.own_key(table), ".".join(table.path)
        candidates = [
            SourceRow(member, row, tiers.get(member, 0))
            for member, tree in trees.items()
            for row in tree[table.name]
        ]
        items = _grouped(candidates, key)
        if len(trees) > 1 and (scope := self._declared.whole_lists.get(path)) is not None:
            ranking = FieldGroup(path, (), *self._rules.rule_for(path))
            listed: set[tuple[Any, ...]] = set()
            for rivals in _grouped(
                candidates, (*key[: -len(table.definition.key)], *scope)
            ).values():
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
            candidates = [
                SourceRow(m, each[root.name][0], tiers.get(m, 0)) for m, each in trees.items()
            ]
            tree[root.name] = [self.record(root, candidates)]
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


def _position(name: str, order: Sequence[str]) -> int:
    return order.index(name) if name in order else len(order)


def _grouped(
    candidates: Iterable[SourceRow], by: Sequence[str]
) -> dict[tuple[Any, ...], list[SourceRow]]:
    groups = defaultdict(list)
    for candidate in candidates:
        groups[tuple(candidate.row[name] for name in by)].append(candidate)
    return groups
