"""What suggesting gives back."""

from dataclasses import asdict, dataclass, field
from typing import Any

from matchwire.rules import RuleSet

WrittenRule = str | dict[str, Any]
"""A rule as it stands under `fields:` in a rule set."""


class CannotSuggest(Exception):
    """The samples give nothing to make rules from. The message says why."""


@dataclass(frozen=True)
class Candidate:
    """One way to fill a field."""

    source: str
    """The main path that the rule reads, relative to the list's item; empty if it reads none."""
    rule: WrittenRule
    """The whole rule, with its steps."""
    lookups: dict[str, dict[str, Any]]
    """The lookups that the rule names, as they stand under `lookups:`."""
    confidence: float
    reason: str
    examples: list[str]
    """A few of the values that it gives for the samples."""
    evidence: str
    """The part of `reason` that speaks for the rule."""
    doubt: str | None
    """The part of `reason` that says what a person should check."""


@dataclass(frozen=True)
class SuggestedRule(Candidate):
    target: str
    """Such as `home_score` or `events.minute`."""
    sure: bool
    runners_up: list[Candidate]
    layout: str = ""
    each: list[str] = field(default_factory=list)
    """The list whose items the rule reads. A collection can be fed by several."""


@dataclass(frozen=True)
class Unmapped:
    """A field for which nothing was likely enough."""

    target: str
    candidates: list[Candidate]
    layout: str = ""


@dataclass(frozen=True)
class SuggestedList:
    """A list in the document, and the rules that turn its items into records."""

    target: str
    """Such as `events`; empty for the root."""
    each: list[str]
    block: dict[str, Any]
    """As it stands under `collections:`, with `each`, `fields` and its own collections."""
    lookups: dict[str, dict[str, Any]]
    rules: list[SuggestedRule]
    unmapped: list[Unmapped]


@dataclass(frozen=True)
class Suggestion:
    rule_set: RuleSet
    """Runs as it is."""
    rules: list[SuggestedRule]
    unmapped: list[Unmapped]
    notes: list[str]
    """What a person should check, such as a time zone that is a guess."""
    zone_is_guess: bool = False

    def as_plain(self) -> dict[str, Any]:
        """As plain data, for JSON."""
        return {
            "rule_set": self.rule_set.as_written(),
            "rules": [asdict(rule) for rule in self.rules],
            "unmapped": [asdict(one) for one in self.unmapped],
            "notes": self.notes,
            "zone_is_guess": self.zone_is_guess,
        }
