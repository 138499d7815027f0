"""A list with `update_where` updates every stored record that meets a condition.

The root remembers the last update of each selection, since an older message may yet create a
record that the update would have reached.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from matchwire import exact_json
from matchwire.cdc.clocks import AsOf
from matchwire.cdc.state import RecordGroup, RootState, Row, advance
from matchwire.feedtypes import Table
from matchwire.rules.checks import RowView, record_condition
from matchwire.rules.records import Key, Record

_NOTE = "bulk_updates"


class _Update(NamedTuple):
    stated: int
    arrival: int
    layout: str
    condition: str
    selected: Row
    """The key fields that a record must have."""
    values: Row

    def reaches(self, table: Table, row: Row) -> bool:
        is_selected = self.selected.items() <= row.items()
        return is_selected and _test(self.condition, table)(dict.fromkeys(table.columns) | row)


@lru_cache(maxsize=256)
def _test(condition: str, table: Table) -> Callable[[RowView], bool]:
    return record_condition(condition or None, table)


class BulkUpdates:
    """For one collection under one parent, in one document."""

    def __init__(self, table: Table, root: RootState, above: Key, as_of: AsOf) -> None:
        self._table, self._as_of, self._root = table, as_of, root
        self._group: RecordGroup = root.group(table.name, above)
        self._place = exact_json.dumps([table.name, *above]).decode()
        self._indexes: dict[tuple[str, ...], dict[Key, list[Key]]] = {}

    def expanded(self, records: list[Record]) -> Iterator[Record]:
        """One record for each that is reached, but not for those that the document names."""
        named = {record.key for record in records if record.origin.update_where is None}
        updates = map(_Update._make, self._remembered().values())
        newer = [update for update in updates if update.stated >= self._as_of.stated]
        newer.sort(key=lambda update: (update.stated, update.arrival))
        for record in records:
            if record.origin.update_where is None:
                yield from self._overtaken(record, newer)
            elif not record.held:
                update = self._remember(record, record.origin.update_where)
                for key in self._selected(update.selected):
                    row = self._group.records[key].row
                    if key not in named and row and update.reaches(self._table, row):
                        yield replace(record, key=key, values=update.values)

    def _remembered(self) -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = self._root.notes.get(_NOTE, {}).get(self._place, {})
        return found

    def _remember(self, record: Record, condition: str) -> _Update:
        key = self._table.definition.key
        selected = {name: value for name, value in record.values.items() if name in key}
        values = {name: value for name, value in record.values.items() if name not in key}
        update = _Update(*self._as_of, record.origin.layout, condition, selected, values)
        known = self._root.notes.setdefault(_NOTE, {}).setdefault(self._place, {})
        name = f"{record.origin.pointer} {exact_json.dumps(selected).decode()}"
        if name not in known or tuple(known[name][:2]) <= self._as_of:
            known[name] = list(update)
        return update

    def _selected(self, wanted: Row) -> list[Key]:
        names = tuple(wanted)
        if names not in self._indexes:
            index = self._indexes[names] = {}
            places = [self._table.definition.key.index(name) for name in names]
            for key in self._group.records:
                index.setdefault(tuple([key[at] for at in places]), []).append(key)
        return sorted(self._indexes[names].get(tuple(wanted.values()), ()))

    def _overtaken(self, record: Record, newer: list[_Update]) -> Iterator[Record]:
        """A new record, as the updates would have left it had it come in time."""
        stored, values, reaching = self._group.records.get(record.key), record.values, []
        for update in newer if stored is None or stored.row is None else ():
            is_own = (update.stated, update.arrival) == self._as_of
            if not is_own and update.reaches(self._table, values):
                values = values | update.values
                reaching.append(update)
        yield replace(record, values=values) if reaching else record
        # Only now, or the record itself would count as late.
        for update in reaching:
            watermarks = self._group.watermarks.setdefault(record.key, {})
            advance(watermarks, update.layout, AsOf(update.stated, update.arrival))
