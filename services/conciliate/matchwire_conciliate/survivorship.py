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
from matchwire.golden.sources import TableRow, Tree, values_of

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
        rows = {member: tree[table.name] for member, tree in trees.items()}
        items = _grouped(rows, tiers, key)
        if len(trees) > 1 and (scope := self._declared.whole_lists.get(path)) is not None:
            ranking = FieldGroup(path, (), *self._rules.rule_for(path))
            scope_of = values_of((*key[: -len(table.definition.key)], *scope))
            key_of, listers, listed = values_of(key), dict[object, str](), set[object]()
            for member in sorted(rows, key=lambda m: (tiers.get(m, 0), ranking.rank(m))):
                own = (r for r in rows[member] if listers.setdefault(scope_of(r), member) == member)
                listed.update(map(key_of, own))
            items = {at: each for at, each in items.items() if at in listed}
        groups = self._groups[table.name]
        if len(trees) == 1 or any(group.strategy != "priority" for group in groups):
            return [self.record(table, each) for each in items.values()]
        ranks = [
            (group.fields, sorted(rows, key=lambda m: (tiers.get(m, 0), group.rank(m))))
            for group in groups
        ]
        providers = {member: provider_of(member) for member in rows}
        return [_by_priority(table, each, ranks, providers) for each in items.values()]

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
            for table in parent.children.values():
                known = set(map(values_of(self.own_key(parent)), tree[parent.name]))
                rows = (
                    tree[table.name] if table.name in tree else self.collection(table, trees, tiers)
                )
                parent_of = values_of(table.parent_key[len(root.key) :])
                inherited = dict(zip(table.key, root_key, strict=False))
                tree[table.name] = [r | inherited for r in rows if parent_of(r) in known]
        return tree


def _position(name: str, order: Sequence[str]) -> int:
    return order.index(name) if name in order else len(order)


def _by_priority(
    table: Table,
    candidates: list[SourceRow],
    ranks: list[tuple[tuple[str, ...], list[str]]],
    providers: Mapping[str, str],
) -> TableRow:
    """`Survivorship.record`, with the members put in order once for a whole collection."""
    rows = {each.member: each.row for each in reversed(candidates)}
    row, sources = {name: candidates[0].row[name] for name in table.columns}, {}
    for fields, members in ranks:
        for member in members:
            own = rows.get(member)
            if own and (stated := [name for name in fields if own[name] is not None]):
                for name in fields:
                    row[name] = own[name]
                for name in stated:
                    sources[name] = providers[member]
                break
    row[SOURCES] = sources
    return row


def _grouped(
    rows: Mapping[str, list[TableRow]], tiers: Mapping[str, int], by: Sequence[str]
) -> dict[tuple[Any, ...], list[SourceRow]]:
    groups, key_of = defaultdict(list), values_of(by)
    for member, own in rows.items():
        tier = tiers.get(member, 0)
        for row in own:
            groups[key_of(row)].append(SourceRow(member, row, tier))
    return groups
