"""Moves stored records to the keys that new rules give them, with their watermarks."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from matchwire.cdc.clocks import rules_version_of
from matchwire.cdc.state import FeedState, RootState, Row, Stored, Watermarks, advance
from matchwire.feedtypes import Table
from matchwire.rules import Mapper
from matchwire.rules.records import Key, Mapped, Record, records_in
from matchwire.rules.tree import address_of

KeyMoves = dict[tuple[str, Key], list[Key]]
"""By table and whole old key, the whole new keys. With none, the new rules drop the record."""


def paired_records(
    old: Mapped, new: Mapped, rekeyed: Collection[str]
) -> Iterator[tuple[Table, Key, tuple[Key, Record] | None]]:
    """For one document, each old key with the record that the new rules make from the same place.

    It covers the tables whose key rules have changed, and those below them.
    """
    counterparts = dict(_by_place(new))
    is_clean = new.layout is not None and not new.problems
    affected: set[Table] = set()
    for place, (key, record) in _by_place(old):
        table = record.origin.table
        if table.name in rekeyed:
            affected.update(table.walk())
        if table in affected and (found := counterparts.get(place)):
            yield table, key, found
        elif table.name in rekeyed and is_clean:
            yield table, key, None


def _by_place(mapped: Mapped) -> Iterator[tuple[object, tuple[Key, Record]]]:
    made = Counter[object]()
    for key, record in records_in(mapped.roots):
        made[place := (record.origin.table.name, address_of(record.node))] += 1
        yield (place, made[place]), (key, record)


class _Moving(NamedTuple):
    table: Table
    key: Key
    """The new one."""
    stored: Stored
    watermarks: Watermarks
    listed: dict[Table, Watermarks]
    """The watermarks of its collections."""


def move_records(mapper: Mapper, moves: KeyMoves, rules_version: int, state: FeedState) -> None:
    """A record that `moves` does not name keeps its own key, and follows its parent.

    So does one that was written under `rules_version`, the first with the new keys, or later.
    """
    mover, width = _Mover(mapper, moves, rules_version), len(mapper.root.key)
    # All are taken out first, since one's new key may be another's old one.
    moving = [
        one
        for key in dict.fromkeys(old[:width] for _, old in moves)
        for one in mover.take(mapper.root, state.root(key), (), ())
    ]
    for one in moving:
        mover.put(one, state.root(one.key[:width]))
    for one in moving:
        for child, listed in one.listed.items():
            _advance_all(state.root(one.key[:width]).group(child.name, one.key).listed, listed)


@dataclass
class _Mover:
    mapper: Mapper
    moves: KeyMoves
    rules_version: int

    def take(self, table: Table, root: RootState, above: Key, to: Key | None) -> Iterator[_Moving]:
        """`to` is the parent's new key; None if it is dropped."""
        group = root.group(table.name, above)
        for key, stored in group.records.items():
            if stored.row is None:
                continue
            targets = self.moves.get((table.name, above + key))
            if targets is None or rules_version_of(stored.version) >= self.rules_version:
                targets = [] if to is None else [to + key]
            target = targets[-1] if targets else None
            if targets != [above + key]:
                group.records[key], own = (
                    Stored(stored.version, None),
                    group.watermarks.pop(key, {}),
                )
                _advance_all(own, group.listed)
                listed = {}
                for child in table.children.values():
                    below = root.group(child.name, above + key)
                    listed[child] = dict(below.listed)
                # One that becomes several is a mix of them. With no watermarks, it is rewritten.
                if target and len(targets) > 1:
                    yield _Moving(table, target, stored, {}, {})
                elif target:
                    yield _Moving(table, target, stored, own, listed)
            for child in table.children.values():
                yield from self.take(child, root, above + key, target)
                if targets != [above + key]:
                    root.group(child.name, above + key).listed.clear()

    def put(self, moving: _Moving, root: RootState) -> None:
        """Where the new key is taken already, the newer record wins and the older fills it in."""
        table, width = moving.table, len(moving.table.parent_key)
        group, key = root.group(table.name, moving.key[:width]), moving.key[width:]
        row = (moving.stored.row or {}) | dict(zip(table.key, moving.key, strict=True))
        there, theirs = group.records.get(key), dict(group.watermarks.get(key, {}))
        _advance_all(theirs, group.listed)
        is_older = sorted(theirs.values())[-1:] > sorted(moving.watermarks.values())[-1:]
        if there and there.row is not None and is_older:
            row = self._filled(table, there.row, theirs, row)
        elif there and there.row is not None:
            row = self._filled(table, row, moving.watermarks, there.row)
        elif is_older and moving.watermarks and self._is_unlisted(table, row, theirs):
            return
        group.records[key] = Stored(moving.stored.version, row)
        _advance_all(group.watermarks.setdefault(key, {}), moving.watermarks)

    def _filled(self, table: Table, newer: Row, watermarks: Watermarks, older: Row) -> Row:
        layouts = (self.mapper.layouts[name] for name in watermarks if name in self.mapper.layouts)
        snapshots = (one for one in layouts if one.layout.mode == "snapshot")
        stated = {name for one in snapshots for name in one.written.get(table.name, ())}
        return older | {n: v for n, v in newer.items() if v is not None or n in stated}

    def _is_unlisted(self, table: Table, row: Row, watermarks: Watermarks) -> bool:
        newest = self.mapper.layouts.get(max(watermarks, key=watermarks.__getitem__))
        return newest is None or newest.covers(table, row)


def _advance_all(watermarks: Watermarks, others: Watermarks) -> None:
    for layout, as_of in others.items():
        advance(watermarks, layout, as_of)
