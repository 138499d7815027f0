"""What one document changes."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from matchwire.cdc.state import Row
from matchwire.feedtypes import Table
from matchwire.rules import Problem
from matchwire.rules.records import Key, Record
from matchwire.rules.tree import location


class Provenance(NamedTuple):
    """Where a change came from. The rule and path are None for a record that was left out."""

    document_id: str
    rule: str | None
    path: str | None

    @classmethod
    def of(cls, document_id: str, record: Record | None) -> "Provenance":
        if record is None:
            return cls(document_id, None, None)
        return cls(document_id, record.origin.pointer, location(record.node)[:1000])


class Change(NamedTuple):
    table: Table
    key: Key
    """The parents' keys, then the record's own."""
    before: Row | None
    after: Row | None
    changed: list[str]
    version: str
    previous_version: str | None
    record: Record | None
    """Where it stood in the document; None for a record that the document left out."""
    provenance: Provenance | None = None
    """In place of `record`, for a change that a re-run has collected."""

    @property
    def op(self) -> Literal["c", "u", "d"]:
        return "c" if self.before is None else "d" if self.after is None else "u"


@dataclass(slots=True)
class Counts:
    """Each record read is counted once, as one of the first four."""

    changed: int = 0
    unchanged: int = 0
    late: int = 0
    held: int = 0
    deleted: int = 0
    """Records that went because the document left them out, or deleted their parent."""

    @property
    def read(self) -> int:
        return self.changed + self.unchanged + self.late + self.held


@dataclass(slots=True)
class Difference:
    changes: list[Change] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notices: list[Problem] = field(default_factory=list)
    """Drift that holds nothing up. Each is raised once."""
    resolved: list[str] = field(default_factory=list)
    """The digests of guards' earlier problems that the document has corrected."""
    counts: Counts = field(default_factory=Counts)
    orphans: int = 0
    """Records that came before their parent, and updates that came before their record."""
    roots: dict[Key, None] = field(default_factory=dict)
    """The roots whose state was touched, in order."""
    delivered: list[Key] = field(default_factory=list)
    """Every root that the document lists, whatever became of it."""
    forgotten: list[tuple[Key, Table, Key]] = field(default_factory=list)
    """Deleted records that an erasure has taken out of the state: root, table and whole key."""
    coverage: str | None = None
