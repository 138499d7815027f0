"""One root of a document, as the guards see and amend it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from matchwire.cdc.state import RecordGroup, RootState, Row
from matchwire.feedtypes.guard_model import GuardName, SideFields
from matchwire.rules import Problem
from matchwire.rules.problems import Cause
from matchwire.rules.records import Key, Record
from matchwire.rules.tree import location

Score = tuple[Any, Any]
"""The home side's and the away side's."""


def score_in(row: Row, fields: SideFields | None) -> Score | None:
    """None unless both sides have one."""
    if fields is None:
        return None
    home, away = row.get(fields.home), row.get(fields.away)
    return None if home is None or away is None else (home, away)


def shown_score(score: Score) -> str:
    return f"{score[0]}-{score[1]}"


def problem_of(record: Record, guard: str, reason: str = "", **details: Any) -> Problem:
    """Its signature depends only on the root and the guard."""
    cause: Cause = "step_back" if guard == "lifecycle" else "contradiction"
    return Problem(cause, reason, guard, record=record.label(), **details)


class RootUpdate:
    """Amends copies, since a mapped record may be shared with other documents."""

    def __init__(
        self,
        record: Record,
        state: RootState,
        stored: Row,
        mapped_fields: Collection[str],
        accepted: Collection[str],
    ) -> None:
        self.record, self.stored, self.mapped_fields = record, stored, mapped_fields
        self.row = stored | record.values
        """The root as it would stand."""
        self.problems: list[Problem] = []
        self.checked: list[GuardName] = []
        """The guards whose subject the document states in full."""
        self._state, self._accepted = state, accepted

    def states(self, name: str) -> bool:
        """Whether the document itself gives the field a value, or null."""
        return name in self.record.values and name in self.mapped_fields

    def states_both(self, fields: SideFields) -> bool:
        return self.states(fields.home) and self.states(fields.away)

    def changes(self, names: Iterable[str]) -> bool:
        return any(self.row.get(name) != self.stored.get(name) for name in names)

    def items_of_type(self, collection: str, field: str, types: Collection[str]) -> list[Record]:
        """The document's items that would be written; of successive news, the last."""
        items = self.record.collections[collection]
        records = {i.key: i for i in items.records}.values() if items.in_sequence else items.records
        return [i for i in records if i.values.get(field) in types and not (i.held or i.deletes)]

    def stored_group(self, collection: str) -> RecordGroup:
        table = self.record.origin.table.children[collection]
        return self._state.groups.get((table.name, self.record.key)) or RecordGroup()

    def stored_items(self, collection: str) -> dict[Key, Row]:
        records = self.stored_group(collection).records
        return {key: row for key, (_, row) in records.items() if row is not None}

    def are_stored(self, collection: str, items: Iterable[Record]) -> bool:
        stored = self.stored_items(collection)
        return all(item.values.items() <= stored.get(item.key, {}).items() for item in items)

    def report(self, guard: GuardName, at: Record, field: str, reason: str, hint: str) -> bool:
        """False, with nothing reported, if a person has accepted this. Otherwise hold the part."""
        problem = problem_of(
            self.record,
            guard,
            reason,
            hint=f"{hint}. Accept applies it; this closes by itself if the provider corrects it",
            place=at.place() + field,
            field=at.origin.table.field_path(field),
            source_path=location(at.node),
            layout=at.origin.layout,
        )
        if problem.digest() in self._accepted:
            return False
        self.problems.append(problem)
        return True

    def set(self, values: Row) -> None:
        self.row.update(values)
        self.record = replace(self.record, values=self.record.values | values)

    def hold_whole(self) -> None:
        self.record = replace(self.record, held=True, holds_collections=True)

    def amend_items(self, collection: str, changes: Mapping[Record, Row]) -> None:
        items = self.record.collections[collection]
        records = [
            replace(item, values=item.values | changes[item]) if item in changes else item
            for item in items.records
        ]
        collections = self.record.collections | {collection: replace(items, records=records)}
        self.record = replace(self.record, collections=collections)

    def hold_items(self, collection: str, held: Iterable[Record]) -> None:
        """They count as unidentified: under a wrong key, each may stand for any stored item."""
        items, keys = self.record.collections[collection], {item.key for item in held}
        rest = [item for item in items.records if item.key not in keys]
        unidentified = items.unidentified + len(items.records) - len(rest)
        kept = replace(items, records=rest, unidentified=unidentified)
        self.record = replace(self.record, collections=self.record.collections | {collection: kept})
