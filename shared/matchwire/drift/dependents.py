"""What in a mapped document is made from one member of the provider's, by the rules' paths."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from matchwire import exact_json
from matchwire.cdc.state import FeedState, Row
from matchwire.feedtypes import Table
from matchwire.rules.compile_layout import CompiledLayout
from matchwire.rules.paths import CURRENT, DOCUMENT
from matchwire.rules.reads import Binding, ListReads, Location, Unnamed, trace_list
from matchwire.rules.records import Items, Key, ListRules, Mapped, Origin, Record, records_in
from matchwire.rules.renames import MemberPath, holders_of
from matchwire.rules.rule_model import Rule
from matchwire.rules.tree import Address, Node, address_of, member

_STARTS: dict[str, tuple[Unnamed, ...]] = {DOCUMENT: (), "header": (Unnamed.ITEM,)}


@lru_cache(maxsize=1024)
def traced(roots: ListRules) -> list[ListReads]:
    return list(trace_list(roots, {CURRENT: Binding({Location(DOCUMENT)})}))


def reads_member(reads: Set[Location], path: MemberPath) -> bool:
    """Whether any of the reads names this member, on its way or at its end."""
    return any(
        _leads_through((*_STARTS[start], *steps), path)
        for start, steps, levels_up in reads
        if start in _STARTS and not levels_up
    )


def _leads_through(steps: Sequence[str | Unnamed], path: MemberPath) -> bool:
    if not steps or not path:
        return not path
    if isinstance(step := steps[0], str):
        return step.removeprefix("@") == path[0] and _leads_through(steps[1:], path[1:])
    # In XML, `[*]` on elements of one name is no step down.
    most = len(path) if step is Unnamed.DESCENDANT else min(2, len(path))
    return any(_leads_through(steps[1:], path[skipped:]) for skipped in range(most))


class MemberReaders(NamedTuple):
    fields: list[str]
    identifies: bool
    """Its key, its action or its time is made from the member."""
    selects: bool


@lru_cache(maxsize=4096)
def readers_of(roots: ListRules, path: MemberPath) -> dict[Origin, MemberReaders]:
    found = {}
    for one in traced(roots):
        fields = [name for name, reads in one.fields.items() if reads_member(reads, path)]
        fields.sort(key=lambda name: len(one.fields[name]))  # The most direct one first.
        is_in_key = not set(fields).isdisjoint(one.rules.origin.table.definition.key)
        identifies = is_in_key or reads_member(one.settings, path)
        found[one.rules.origin] = MemberReaders(
            fields, identifies, reads_member(one.selection, path)
        )
    return found


def evidence_of(table: Table, key: Key, name: str | None = None, value: object = None) -> int:
    """A digest of the fact that a record exists, or that its field has this value."""
    return zlib.crc32(exact_json.dumps([table.name, key, name, value]))


class DependentValue(NamedTuple):
    record: Record
    key: Key
    name: str
    stored: object
    may_stay: bool
    """Its rule expects documents without it, and this is one."""

    @property
    def field(self) -> str:
        return self.record.origin.table.field_path(self.name)

    @property
    def is_null(self) -> bool:
        return self.record.values.get(self.name) is None and not self.may_stay


class DependentList(NamedTuple):
    table: Table
    above: Key
    items: Items
    doubtful: list[Record]
    """Those that may have a wrong key, or should not be there."""
    unlisted: list[Key]
    """The stored records that it lacks."""

    @property
    def field(self) -> str:
        return ".".join(self.table.path) or self.table.name


@dataclass
class Dependents:
    values: list[DependentValue] = field(default_factory=list)
    lists: list[DependentList] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.values or self.lists)

    def losses(self) -> "Dependents":
        """Those that would empty a stored value or delete a stored record."""
        return Dependents(
            [value for value in self.values if value.is_null and value.stored is not None],
            [
                one
                for one in self.lists
                if one.unlisted and one.items.whole and not one.items.unidentified
            ],
        )

    def differing_from(self, other: Items) -> "Dependents":
        """Those that come out differently in another mapping of the document."""
        theirs = {(record.origin.table, key): record.values for key, record in records_in(other)}
        groups: dict[tuple[Table, Key], set[Key]] = {}
        for table, key in theirs:
            width = len(table.parent_key)
            groups.setdefault((table, key[:width]), set()).add(key[width:])
        values = [
            one
            for one in self.values
            if theirs.get((one.record.origin.table, one.key), one.record.values).get(one.name)
            != one.record.values.get(one.name)
        ]
        lists = [
            one._replace(
                doubtful=[record for record in one.items.records if record.key not in keys]
            )
            for one in self.lists
            if (keys := groups.get((one.table, one.above), set()))
            != {r.key for r in one.items.records}
        ]
        return Dependents(values, lists)

    def size(self) -> int:
        """The most values of one field, or unlisted records of one collection."""
        sizes = Counter(value.field for value in self.values)
        sizes.update(one.field for one in self.lists for _ in one.unlisted)
        return max(sizes.values(), default=0)

    def evidence(self) -> Iterator[int]:
        """What is stored, which the member would give again under its new name."""
        for record, key, name, stored, _ in self.values:
            if stored is not None and record.values.get(name) != stored:
                yield evidence_of(record.origin.table, key, name, stored)
        yield from (evidence_of(one.table, key) for one in self.lists for key in one.unlisted)

    def includes(self, field_path: str | None) -> bool:
        return any(value.field == field_path for value in self.values) or any(
            one.table.field_path(name) == field_path
            for one in self.lists
            for name in ("each", *one.table.columns)
        )

    def hold(self) -> None:
        """Takes them out of the mapped document, so that what is stored stays as it is."""
        for record, _, name, *_ in self.values:
            record.values = {n: value for n, value in record.values.items() if n != name}
            record.held |= record.origin.table.definition.fields[name].mandatory
        for one in self.lists:
            one.items.whole = False
            for record in one.doubtful:
                record.held = record.holds_collections = True


class DependentFinder:
    """For one document."""

    def __init__(self, compiled: CompiledLayout, mapped: Mapped, state: FeedState) -> None:
        self._compiled, self._mapped, self._state = compiled, mapped, state

    def find(self, path: MemberPath, *, where_missing: bool) -> Dependents:
        """With `where_missing`, only of the records whose nearest holder lacks the member."""
        self._readers, found = readers_of(self._compiled.roots, path), Dependents()
        self._is_missing_under: dict[Address, bool] = {}
        for holder in holders_of(self._mapped.tree, path) if where_missing else ():
            address, lacks = address_of(holder), not member(holder, str(path[-1]))
            for end in range(len(address) + 1):
                self._is_missing_under[address[:end]] = lacks or self._is_missing_under.get(
                    address[:end], False
                )
        self._walk(self._compiled.roots.origin.table, self._mapped.roots, None, (), found)
        return found

    def _walk(
        self, table: Table, items: Items, parent: Record | None, above: Key, found: Dependents
    ) -> None:
        doubtful = []
        for record in items.records:
            readers, key = self._readers[record.origin], above + record.key
            if any(readers) and self._is_affected(record.node):
                row = self._stored(table, key, above).get(record.key)
                if readers.identifies or (readers.selects and row is None):
                    doubtful.append(record)
                names = (name for name in readers.fields if name not in table.definition.key)
                found.values += [
                    DependentValue(record, key, n, (row or {}).get(n), self._may_stay(record, n))
                    for n in names
                ]
            for name, below in record.collections.items():
                self._walk(table.children[name], below, record, key, found)
        own = (readers for origin, readers in self._readers.items() if origin.table is table)
        if any(one.identifies or one.selects for one in own) and (
            not parent or self._is_affected(parent.node)
        ):
            listed = {record.key for record in items.records}
            unlisted = [
                above + key
                for key, row in (self._stored(table, above, above) if parent else {}).items()
                if key not in listed and self._compiled.covers(table, row, items.absent_lists)
            ]
            found.lists.append(DependentList(table, above, items, doubtful, unlisted))

    def _may_stay(self, record: Record, name: str) -> bool:
        rule = self._compiled.rules[record.origin.pointer].get(name)
        return name not in record.values and isinstance(rule, Rule) and bool(rule.stays_unless)

    def _is_affected(self, node: Node) -> bool:
        address, known = address_of(node), self._is_missing_under
        around = (address[:end] for end in range(len(address), -1, -1))
        return next((known[one] for one in around if one in known), True)

    def _stored(self, table: Table, key: Key, above: Key) -> dict[Key, Row]:
        """The rows of a group, given any whole key in its root."""
        width = len(self._compiled.roots.origin.table.key)
        root = self._state.root(key[:width]).alias_of or key[:width]
        group = self._state.root(root).groups.get((table.name, above and root + above[width:]))
        rows = {own: row for own, (_, row) in group.records.items() if row} if group else {}
        return rows if above or not rows else {key[:width]: rows[root]}
