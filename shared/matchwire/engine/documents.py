"""Standard documents: a root with its collections nested, as previews and exports show them."""

import time
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from typing import Any

from matchwire.cdc.clocks import document_version
from matchwire.cdc.differ import Arrival, apply_document
from matchwire.cdc.difference import Difference
from matchwire.cdc.state import MemoryState, RootState, Row
from matchwire.engine.messages import apply_with_messages
from matchwire.feedtypes import Table
from matchwire.guards import apply_guards
from matchwire.rules import Mapper, Meta, Problem
from matchwire.rules.records import Key, Mapped

RowsUnder = Callable[[Table, Key], Iterable[tuple[Key, Row]]]
"""Gives a table's rows, each with its own key, under the parent that has this whole key."""


@dataclass(frozen=True)
class Preview:
    documents: list[dict[str, Any]]
    problems: list[Problem]


def preview(mapper: Mapper, data: bytes, meta: Meta | None = None) -> Preview:
    """What the pipeline would store for this document, were it the feed's first."""
    state = MemoryState()
    arrival = Arrival(time.time_ns() // 1000, document_version(0, 0, mapper.bundle.version))

    def apply_layouts(document: bytes) -> tuple[Mapped, Difference]:
        guarded = apply_guards(mapper, mapper.map(document, meta), state, arrival)
        guarded.add_to(difference := apply_document(mapper, guarded.mapped, state, arrival))
        return guarded.mapped, difference

    _, difference = apply_with_messages(mapper, data, meta, state, arrival, apply_layouts)
    return Preview(stored_documents(mapper, state), difference.problems)


def stored_documents(mapper: Mapper, state: MemoryState) -> list[dict[str, Any]]:
    return [
        document
        for root in state.roots.values()
        for document in nest(mapper.root, _rows_in(root), mapper.plan.switched_off)
    ]


def nest(
    root: Table, rows: RowsUnder, switched_off: Set[str] = frozenset()
) -> list[dict[str, Any]]:
    def documents(table: Table, above: Key) -> list[dict[str, Any]]:
        made = []
        for key, row in rows(table, above):
            document: dict[str, Any] = {}
            for name, field in table.definition.fields.items():
                if table.field_path(name) not in switched_off:
                    _put(document, field.output or [name], row.get(name))
            for name, child in table.children.items():
                if ".".join(child.path) not in switched_off:
                    _put(document, child.definition.output or [name], documents(child, above + key))
            made.append(document)
        return made

    return [
        _put({}, root.definition.output, d) if root.definition.output else d
        for d in documents(root, ())
    ]


def _put(document: dict[str, Any], path: list[str], value: object) -> dict[str, Any]:
    inner = document
    for name in path[:-1]:
        inner = inner.setdefault(name, {})
    inner[path[-1]] = value
    return document


def _rows_in(state: RootState) -> RowsUnder:
    def rows(table: Table, above: Key) -> list[tuple[Key, Row]]:
        stored = state.group(table.name, above).records
        return [(key, row) for key, (_, row) in stored.items() if row is not None]

    return rows
