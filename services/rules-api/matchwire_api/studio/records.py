"""Takes standard documents apart into their records."""

from collections.abc import Iterator
from typing import Any

from matchwire.exact_json import JsonObject
from matchwire.feedtypes import Table


def records_in(
    root: Table, documents: list[JsonObject]
) -> Iterator[tuple[Table, list[Any], JsonObject]]:
    """Each with its table and its whole key, and with its fields under their own names."""
    return _records(root, [_at(one, root.definition.output or []) for one in documents], [])


def _records(
    table: Table, nested: list[JsonObject], above: list[Any]
) -> Iterator[tuple[Table, list[Any], JsonObject]]:
    fields = table.definition.fields
    for record in nested:
        row = {name: _at(record, own.output or [name]) for name, own in fields.items()}
        key = [*above, *(row[name] for name in table.definition.key)]
        yield table, key, row
        for name, child in table.children.items():
            yield from _records(child, _at(record, child.definition.output or [name]) or [], key)


def _at(document: Any, place: list[str]) -> Any:
    for name in place:
        document = document.get(name) if document else None
    return document
