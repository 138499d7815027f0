"""Standard documents: a root with its collections nested, as previews and exports show them."""

import logging
import time
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from typing import Any

from matchwire.cdc.clocks import document_version
from matchwire.cdc.coverage import coverage_of
from matchwire.cdc.differ import Arrival, apply_document
from matchwire.cdc.difference import Difference
from matchwire.cdc.drift import find_drift
from matchwire.cdc.roll_call import RollCall
from matchwire.cdc.snapshots import Recall
from matchwire.cdc.state import FeedState, MemoryState, RootState, Row
from matchwire.feedtypes import Table
from matchwire.rules import Mapper, Meta, Problem
from matchwire.rules.records import Items, Key, Mapped

log = logging.getLogger(__name__)

RowsUnder = Callable[[Table, Key], Iterable[tuple[Key, Row]]]
"""Gives a table's rows, each with its own key, under the parent that has this whole key."""


@dataclass(frozen=True)
class Preview:
    documents: list[dict[str, Any]]
    problems: list[Problem]


class _StorageFailed(Exception):
    def __init__(self, error: Exception) -> None:
        self.error = error


class _Storage:
    """Tells the state's own failures from a document's: an outage must not reach review."""

    def __init__(self, state: FeedState) -> None:
        self._state = state

    def root(self, key: Key) -> RootState:
        try:
            return self._state.root(key)
        except Exception as error:
            raise _StorageFailed(error) from error

    def root_keys(self) -> Iterable[Key]:
        return self._state.root_keys()


def apply_bytes(
    mapper: Mapper, data: bytes, meta: Meta | None, state: FeedState, arrival: Arrival
) -> tuple[Mapped, Difference]:
    """Maps a document, looks for drift, and brings the state up to date.

    No document makes it raise. A failure of the state's storage does, so that the caller can wait.
    What is returned as mapped may lack the records whose bytes are unchanged.
    """
    storage = _Storage(state)
    call, drift, tree = RollCall(mapper, data, meta, storage, arrival), None, None
    recall = Recall(mapper, data, meta, storage, arrival)
    try:
        if changed := call.map_changed() or recall.map_changed():
            mapped, tree = changed
        else:
            mapped, tree = mapper.map_with_tree(data, meta)
            drift = find_drift(mapper, data, meta, mapped, tree, storage)
    except _StorageFailed as failed:
        raise failed.error from None
    except Exception as error:
        # This depends on nothing but the document, so it would fail again on every restart.
        log.exception("mapping failed")
        reason = f"Matchwire failed on this document with {type(error).__name__}"
        problem = Problem("unreadable_document", reason, "failure", "the service's log has more")
        mapped, drift = Mapped(None, Items(), [problem]), None
    call.state = recall.state = state
    call.open(mapped)
    difference = apply_document(mapper, mapped, state, arrival, call.left_out.keys)
    if drift:
        drift.settle(difference)
        if difference.problems:
            difference.settled.clear()
    call.close(mapped, tree, difference)
    if not (drift or call.left_out.keys):
        recall.remember(mapped, tree, difference)
    if not difference.counts.late:
        difference.coverage = coverage_of(mapper, mapped, call.left_out.coverage)
    return mapped, difference


def preview(mapper: Mapper, data: bytes, meta: Meta | None = None) -> Preview:
    """What the pipeline would store for this document, were it the feed's first."""
    state = MemoryState()
    arrival = Arrival(time.time_ns() // 1000, document_version(0, 0, mapper.bundle.version))
    difference = apply_document(mapper, mapper.map(data, meta), state, arrival)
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
