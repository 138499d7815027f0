"""What goes wrong with a document, in words for the person who must settle it."""

import hashlib
import re
from dataclasses import dataclass
from typing import Literal

import orjson

_MAX_NAMED_VALUE = 2000

Cause = Literal[
    "unreadable_document",
    "no_rules",
    "no_layout",
    "unknown_lookup_value",
    "bad_value",
    "duplicate_key",
    "failed_check",
    "mass_deletion",
    "drift",
    "step_back",
    "contradiction",
    "needs_full_document",
]
GUARD_CAUSES = ("step_back", "contradiction")
"""Each is about one root, and Accept overrules the guard."""


@dataclass(frozen=True, slots=True)
class RenameClues:
    """What the stream knows of a likely rename, for the guess that is made off it."""

    candidates: tuple[str, ...]
    evidence: tuple[int, ...]
    """Digests of the stored values that the right candidate may give again."""
    rivals: "tuple[Problem, ...]" = ()
    """Further missing members, where fewer have come than gone. One may take this one's place."""


@dataclass(frozen=True, slots=True)
class Problem:
    cause: Cause
    reason: str
    kind: str = ""
    """Tells apart the problems that share a cause and a field."""
    hint: str | None = None
    record: str | None = None
    """The root, as in `match 1208021`."""
    place: str | None = None
    """As in `events[3].minute`."""
    field: str | None = None
    """As in `events.minute`."""
    source_path: str | None = None
    layout: str | None = None
    value: str | None = None
    """The offending value as text, where a lookup entry or a correction can name it."""
    lookup: str | None = None
    renamed_to: str | None = None
    """For a likely rename: the field's path with the new name in it."""
    clues: RenameClues | None = None

    def signature(self) -> tuple[str | None, ...]:
        """Equal for the repeats of one cause."""
        if self.lookup:
            return (self.cause, self.lookup, self.value)
        if self.cause == "drift":
            return (self.cause, self.kind, self.source_path, self.renamed_to)
        if self.cause in (*GUARD_CAUSES, "needs_full_document"):
            return (self.cause, self.kind, self.record)
        return (self.cause, self.field, self.kind)

    def digest(self) -> str:
        """The signature, as review items store it."""
        return hashlib.sha256(ascii(self.signature()).encode()).hexdigest()[:32]

    def describe(self, provider: str, rules_version: int = 0) -> str:
        where = ", ".join(part for part in (provider, self.record, self.place) if part)
        lines = [f"{where}: {self.reason}"]
        if self.source_path:
            version = f" (rules v{rules_version})" if rules_version else ""
            lines.append(f"  from {self.source_path}{version}")
        if self.hint:
            lines.append(f"  hint: {self.hint}")
        return printable("\n".join(lines))


def _can_be_named(value: str) -> bool:
    """Whether a lookup entry or a correction could hold it, and a review item carry it."""
    return len(value) <= _MAX_NAMED_VALUE and not re.search("[\ud800-\udfff]", value)


class InvalidValueError(Exception):
    """One value cannot be used. Its field or record is held; the rest goes on."""

    def __init__(
        self,
        reason: str,
        kind: str,
        hint: str | None = None,
        *,
        value: str | None = None,
        lookup: str | None = None,
    ) -> None:
        super().__init__(reason)
        self.reason, self.kind, self.hint = reason, kind, hint
        self.value, self.lookup = value if value is None or _can_be_named(value) else None, lookup


class HeldDependencyError(InvalidValueError):
    """A value is made from one that was refused, and reported, already."""

    def __init__(self) -> None:
        super().__init__("it is made from a value that was refused", "dependent")


class DropRecord(Exception):
    """A lookup's policy leaves this record out."""


class DocumentRejectedError(Exception):
    """No part of the document can be trusted."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.reason)
        self.problem = problem


def printable(text: str) -> str:
    """Spells out control characters and half surrogates, which terminals and PostgreSQL mind."""
    return "".join(
        char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text
    )


def shown(value: object, limit: int = 120) -> str:
    """A value as a message quotes it."""
    if isinstance(value, str):
        cut = value[:limit] + ("…" if len(value) > limit else "")
        return '"' + printable(cut).replace("\n", "\\n") + '"'
    if isinstance(value, list):
        return "a list"
    if isinstance(value, dict) or hasattr(value, "tag"):
        return "a group of values"
    if value is None or isinstance(value, bool):
        return orjson.dumps(value).decode()
    return str(value)[:limit]
