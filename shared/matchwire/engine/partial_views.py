"""Keeps a document from deleting or rewriting the stored items that it cannot see."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from matchwire.cdc.state import FeedState, Listings, RootState, Row
from matchwire.rules import Mapper
from matchwire.rules.matching_rules import ItemTest
from matchwire.rules.records import Items, Key, Record


class PartialViews:
    """For one document. It applies a collection's `scope`, and the layout's `view`."""

    def __init__(
        self, mapper: Mapper, layout: str, state: FeedState, roots: Sequence[Record]
    ) -> None:
        """`roots` are all that the document lists."""
        self._table, self._state, self._roots = mapper.root, state, roots
        self._scopes = mapper.matching.scopes[layout]
        self._view = mapper.layouts[layout].layout.view or ""
        self._tests = mapper.matching.items if self._view else {}
        self._seen: dict[tuple[str, str], set[Any]] = {}

    def narrowed(self, record: Record) -> Record:
        """The same root, or a copy in which those items are omitted."""
        for name, mapped in record.collections.items():
            if record.holds_collections or not (name in self._scopes or name in self._tests):
                continue
            root, table = self._state.root(record.key), self._table.children[name].name
            group = root.groups.get((table, record.key))
            stored = {key: row for key, (_, row) in (group.records if group else {}).items() if row}
            items = mapped
            if name in self._tests:
                items = self._in_view(self._tests[name], items, stored, root, name)
            if name in self._scopes:
                items = self._in_scope(name, items, stored)
            if items is not mapped:
                record = replace(record, collections=record.collections | {name: items})
        return record

    def _in_scope(self, name: str, items: Items, stored: dict[Key, Row]) -> Items:
        unseen = {
            key
            for key in stored.keys() - {item.key for item in items.records}
            if any(
                stored[key].get(one) not in self._values(name, one) for one in self._scopes[name]
            )
        }
        return replace(items, omitted=unseen.union(items.omitted)) if unseen else items

    def _values(self, collection: str, field: str) -> set[Any]:
        if (collection, field) not in self._seen:
            lists = (root.collections.get(collection) or Items() for root in self._roots)
            values = {item.values.get(field) for items in lists for item in items.records}
            self._seen[collection, field] = values
        return self._seen[collection, field]

    def _in_view(
        self, test: ItemTest, items: Items, stored: dict[Key, Row], root: RootState, name: str
    ) -> Items:
        """An item keeps the first view's values. Another view fills gaps, and can correct it."""
        view, records = self._view, []
        listings = {key: by for key, by in root.listings.get(name, {}).items() if key in stored}
        pairs = _paired(view, test, items.records, stored, listings)
        for item in items.records:
            key = pairs.get(item.key, item.key)
            by, row, values = listings.get(key, {}), stored.get(key, {}), item.values
            is_repeat = by.get(view, item.key) == item.key and test.agree(values, row)
            if is_repeat and next(iter(by), view) != view:
                listings[key] = by | {view: item.key}
                values = values | {
                    field: value for field, value in row.items() if value is not None
                }
            else:
                listings[key] = {view: item.key} | {n: k for n, k in by.items() if n != view}
            if len(listings[key]) > 1 or key != item.key:
                values = {field: value for field, value in values.items() if value is not None}
                values.update(zip(item.origin.table.definition.key, key, strict=True))
            records.append(item if values is item.values else replace(item, key=key, values=values))
        root.listings[name] = listings
        unseen = {
            key
            for key in listings.keys() - {item.key for item in records}
            if view not in listings[key] and not test.is_in_every_view(stored[key])
        }
        is_own = not unseen and records == items.records
        return items if is_own else replace(items, records=records, omitted=unseen)


def _paired(
    view: str, test: ItemTest, items: list[Record], stored: dict[Key, Row], listings: Listings
) -> dict[Key, Key]:
    """For the items that are stored already, the key that they have there."""
    earlier = {by[view]: key for key, by in listings.items() if view in by}
    pairs = {item.key: earlier[item.key] for item in items if item.key in earlier}
    for item in items:
        if item.key in stored and item.key not in pairs:
            pairs = {own: key for own, key in pairs.items() if key != item.key}
            pairs[item.key] = item.key
    others = [key for key, by in listings.items() if by.keys() - {view}]
    nearest_first = sorted(
        (distance, item.index, item.key, key)
        for item in items
        for key in (others if item.key not in pairs else ())
        if (distance := test.distance(item.values, stored[key])) is not None
    )
    for _, _, own, key in nearest_first:
        if own not in pairs and key not in pairs.values():
            pairs[own] = key
    return pairs
