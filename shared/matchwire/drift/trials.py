"""Finds what a part of a document means to the rules: maps it again with that part changed."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from matchwire.cdc.state import FeedState, Row, Stored
from matchwire.feedtypes import Table
from matchwire.rules import Mapper, Meta, Problem
from matchwire.rules.problems import InvalidValueError
from matchwire.rules.records import Items, Key, Mapped, Record
from matchwire.rules.tree import MISSING

Edit = Callable[[object], None]
Address = tuple[tuple[Table, Key | None, int], ...]
"""From the root down: the table, the key, and which of the records with that key."""


class Effect(NamedTuple):
    address: Address
    name: str | None
    """The field; None for the whole record or, where the address has no key, its list."""

    @property
    def field(self) -> str:
        table = self.address[-1][0]
        return table.field_path(self.name) if self.name else ".".join(table.path) or table.name


class Reading:
    """A mapped document, with each record and list at an address that another reading shares."""

    def __init__(self, root: Table, mapped: Mapped | None) -> None:
        self.problems = mapped.problems if mapped else []
        self.records: dict[Address, Record] = {}
        self.lists: dict[Address, Items] = {}
        self._index(root, mapped.roots if mapped else Items(), ())

    def _index(self, table: Table, items: Items, above: Address) -> None:
        self.lists[*above, (table, None, 0)] = items
        repeats = Counter[Key]()
        for record in items.records:
            repeats[record.key] += 1
            address = (*above, (table, record.key, repeats[record.key]))
            self.records[address] = record
            for name, below in record.collections.items():
                self._index(table.children[name], below, address)

    def value(self, effect: Effect) -> Any:
        record = self.records.get(effect.address)
        if record is None:
            return MISSING
        return record.key if effect.name is None else record.values.get(effect.name, MISSING)

    def effects(self, other: "Reading") -> list[Effect]:
        """Where the two differ."""
        found = []
        for address in self.records | other.records:
            ours, theirs = self.records.get(address), other.records.get(address)
            if not ours or not theirs or _settings(ours) != _settings(theirs):
                found.append(Effect(address, None))
            elif ours.values != theirs.values:
                found += [
                    Effect(address, name)
                    for name in ours.values | theirs.values
                    if ours.values.get(name, MISSING) != theirs.values.get(name, MISSING)
                ]
        for address, items in self.lists.items():
            if address in other.lists and items.whole != other.lists[address].whole:
                found.append(Effect(address, None))
        return found

    def problems_not_in(self, other: "Reading") -> list[Problem]:
        shared = {problem.signature() for problem in other.problems}
        return [problem for problem in self.problems if problem.signature() not in shared]

    def hold(self, effects: Iterable[Effect]) -> None:
        """Takes these out of the mapped document, so that what is stored stays as it is."""
        unread = Counter[Items]()
        for address, name in dict.fromkeys(effects):
            record, (table, key, _) = self.records.get(address), address[-1]
            if name is not None and record:
                record.values = {n: value for n, value in record.values.items() if n != name}
                record.held |= table.definition.fields[name].mandatory
            elif name is None and (items := self.lists.get((*address[:-1], (table, None, 0)))):
                items.whole = False
                if record:
                    record.held = record.holds_collections = True
                elif key is not None:
                    unread[items] += 1
        for items, count in unread.items():
            # Records under a wrong key, or none, stand for these already.
            held = sum(record.holds_collections for record in items.records)
            items.unidentified = max(items.unidentified, count - held)


def _settings(record: Record) -> tuple[bool, int | None]:
    return record.deletes, record.updated_at


def stored_beside(state: FeedState, address: Address) -> dict[Key, Stored]:
    """The stored records of the list in which this address lies."""
    above = sum((key or () for _, key, _ in address[:-1]), ())
    group = state.root(address[0][1] or ()).groups.get((address[-1][0].name, above))
    return group.records if group else {}


def stored_row(state: FeedState, address: Address) -> Row | None:
    stored = stored_beside(state, address).get(address[-1][1] or ())
    return stored.row if stored else None


class Trials:
    def __init__(self, mapper: Mapper, layout: str, data: bytes, meta: Meta | None) -> None:
        self.mapper, self.compiled = mapper, mapper.layouts[layout]
        self.data, self.meta = data, meta

    def reading(self, edits: Iterable[Edit]) -> Reading:
        tree = self.mapper.read(self.compiled, self.data)
        for edit in edits:
            edit(tree)
        try:
            return Reading(self.mapper.root, self.mapper.map_tree(self.compiled, tree, self.meta))
        except InvalidValueError:  # The layout's own condition cannot be worked out.
            return Reading(self.mapper.root, None)
