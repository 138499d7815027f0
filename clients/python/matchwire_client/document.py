"""One match as a nested document, to which golden change records are applied."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from matchwire_client.changes import ChangeRecord
from matchwire_client.models import JsonObject, WholeMatch

# As the API sorts a collection: by those of these that are whole numbers or keys, then by key.
_SORTED_BY = ("group_name", "minute", "extra_minute", "position")


@dataclass(frozen=True)
class TableLayout:
    """Where a table's rows lie in the document."""

    name: str
    collection: str
    definition: JsonObject
    parent: "TableLayout | None"
    parent_columns: tuple[str, ...]
    """Those of its columns that hold the ancestors' keys."""

    @property
    def key_columns(self) -> tuple[str, ...]:
        return (*self.parent_columns, *self.definition["key"])

    def walk(self) -> "Iterator[TableLayout]":
        yield self
        for name, definition in self.definition.get("collections", {}).items():
            columns: list[str] = []
            for column in self.key_columns:
                while column in definition["fields"] or column in columns:
                    column = f"{self.collection}_{column}"
                columns.append(column)
            child = TableLayout(f"{self.name}_{name}", name, definition, self, tuple(columns))
            yield from child.walk()

    def has_key(self, item: JsonObject, key: list[Any]) -> bool:
        """`key` is a whole key, of this table or of one below it."""
        own = key[len(self.parent_columns) : len(self.key_columns)]
        return [item[name] for name in self.definition["key"]] == own

    def sort_key(self, item: JsonObject) -> list[Any]:
        fields, key = self.definition["fields"], self.definition["key"]
        values = [
            item.get(name) or 0 if name == "extra_minute" else item.get(name)
            for name in _SORTED_BY
            if name in key or (fields.get(name) or {}).get("type") == "integer"
        ]
        return [*((value is None, value) for value in values), *(item[name] for name in key)]


def table_layouts(feed_type: JsonObject) -> dict[str, TableLayout]:
    """By table name, from a feed type's definition."""
    root = TableLayout(feed_type["name"], feed_type["name"], feed_type, None, ())
    return {table.name: table for table in root.walk()}


class MatchDocument:
    def __init__(self, fields: JsonObject) -> None:
        """`fields` is the API's answer, or only `feed_type` and `position` before its creation."""
        self._fields = fields

    def match(self) -> WholeMatch | None:
        """None once it is deleted. Later changes leave the returned match as it is."""
        if "match_id" not in self._fields:
            return None
        return WholeMatch.model_validate(self._fields)

    def apply(self, change: ChangeRecord, tables: Mapping[str, TableLayout]) -> None:
        """Skips a change that the document reflects already."""
        if change.source.version <= self._fields["position"]:
            return
        table = tables.get(change.source.table)
        if table and table.parent:
            self._apply_to_item(change, table)
        elif table and change.after:
            self._fields = _empty_collections(table) | self._fields | change.after
            self._fields["match_id"] = self._fields.pop("golden_id")
        elif table:
            self._fields = {"feed_type": table.name}
        self._fields["position"] = change.source.version

    def _apply_to_item(self, change: ChangeRecord, table: TableLayout) -> None:
        key = [change.row[name] for name in table.key_columns]
        item = None
        if change.after:
            inherited = ("golden_id", *table.parent_columns)
            own = {name: value for name, value in change.after.items() if name not in inherited}
            item = _empty_collections(table) | (self._find(table, key) or {}) | own
        self._put(table, key, item)

    def _put(self, table: TableLayout, key: list[Any], item: JsonObject | None) -> None:
        """Replaces the record and its ancestors, since matches given out may share the old ones."""
        if not table.parent:
            self._fields = item or {}
        elif owner := self._find(table.parent, key):
            items = [old for old in owner.get(table.collection, ()) if not table.has_key(old, key)]
            items = sorted([*items, item] if item else items, key=table.sort_key)
            self._put(table.parent, key, owner | {table.collection: items})

    def _find(self, table: TableLayout, key: list[Any]) -> JsonObject | None:
        if not table.parent:
            return self._fields
        items = (self._find(table.parent, key) or {}).get(table.collection, ())
        return next((item for item in items if table.has_key(item, key)), None)


def _empty_collections(table: TableLayout) -> JsonObject:
    return {name: [] for name in table.definition.get("collections", ())}
