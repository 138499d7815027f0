"""The rule for one value, as users write it."""

from typing import Annotated, Self

from pydantic import Field, Tag, model_validator

from matchwire.definitions import (
    LONG,
    SHORT,
    Definition,
    ShortOrLong,
    one_or_many,
)
from matchwire.rules.step_model import AnyStep, Holds, Scalar

_Part = Annotated[Annotated[str, Tag(SHORT)] | Annotated["Rule", Tag(LONG)], ShortOrLong]
Rules = Annotated[list[_Part], Field(min_length=1, max_length=40)]

_SOURCE = object()
"""Marks the settings of which a rule has exactly one."""


class Rule(Definition):
    """Where a value comes from, and the steps that it takes. A bare path is short for `from`."""

    from_: Annotated[str | None, _SOURCE, Holds.PATH] = Field(None, alias="from")
    """A path."""
    value: Annotated[Scalar, _SOURCE] = None
    """A constant."""
    first: Annotated[Rules | None, _SOURCE, Holds.RULES] = None
    """The first option whose `when` holds or, lacking a `when`, that has a value."""
    join: Annotated[Rules | None, _SOURCE, Holds.RULES] = None
    """The parts that have a value, as one text."""
    with_: str = Field(" ", alias="with")
    """What `join` puts between the parts."""
    key: Annotated[Rules | None, _SOURCE, Holds.RULES] = None
    """An id built from parts, which never run together."""
    numbered: bool = False
    """Ends a `key` with 1, 2, 3... for items whose parts are the same."""
    sum: Annotated[Rules | None, _SOURCE, Holds.RULES] = None
    """The parts added up; null if one has no value."""
    count: Annotated[str | None, _SOURCE, Holds.PATH] = None
    """How many items a path finds."""
    last: Annotated[str | None, _SOURCE, Holds.PATH] = None
    """The last of the items that a path finds."""
    order_by: Annotated[list[_Part], one_or_many(_Part), Holds.RULES] = Field([], max_length=40)
    """Sorts the items for `last`, which then gives the greatest."""
    when: Annotated[str | None, Holds.CONDITION] = None
    """A condition; where it does not hold, the value is missing."""
    stays_unless: Annotated[str | None, Holds.CONDITION] = None
    """A condition on a field's own rule; where it does not hold, the field stays as it is."""
    steps: list[AnyStep] = Field([], max_length=20)
    note: str = ""
    """Why the rule is as it is, for its readers."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        stated = SOURCES.keys() & self.model_fields_set
        if len(stated) != 1 or (self.source != "value" and getattr(self, self.source) is None):
            raise ValueError(f"a rule needs exactly one of {', '.join(SOURCES.values())}")
        if self.numbered and not self.key:
            raise ValueError("numbered goes with key")
        if self.order_by and self.last is None:
            raise ValueError("in a rule, order_by goes with last")
        if "with_" in self.model_fields_set and not self.join:
            raise ValueError("with goes with join")
        return self

    @property
    def source(self) -> str:
        return next(iter(SOURCES.keys() & self.model_fields_set))

    @property
    def keeps_places(self) -> bool:
        """As a `let`, it names places in the document, and not just their values."""
        return not self.steps and self.source in ("from_", "first", "last")


AnyRule = Annotated[Annotated[str, Tag(SHORT)] | Annotated[Rule, Tag(LONG)], ShortOrLong]

SOURCES = {
    name: field.alias or name
    for name, field in Rule.model_fields.items()
    if _SOURCE in field.metadata
}
"""Each source's attribute, and its name in a rule set."""


def long_form(rule: str | Rule) -> Rule:
    return Rule.model_validate({"from": rule}) if isinstance(rule, str) else rule
