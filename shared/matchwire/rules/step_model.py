"""The steps that a value can take between its source and its field, as users write them."""

from enum import Enum
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    FiniteFloat,
    StrictBool,
    StrictInt,
    StrictStr,
    Tag,
    model_validator,
)

from matchwire.definitions import LONG, SHORT, Definition, Name, ShortOrLong, one_or_many
from matchwire.feedtypes import FieldType

Scalar = StrictBool | StrictInt | FiniteFloat | StrictStr | None
PlainStep = Literal["trim", "lower", "upper", "match_minute", "added_minutes", "seconds"]


class Holds(Enum):
    """Marks the settings that read the document, for the code that walks rules."""

    PATH = "path"
    CONDITION = "condition"
    RULES = "rules"


class Replace(Definition):
    pattern: str
    """A regular expression (RE2)."""
    with_: str = Field("", alias="with")
    """What replaces each match; \\1 stands for its first group."""


class DateFormat(Definition):
    format: Annotated[list[str], one_or_many(str)] = Field([], max_length=20)
    """How the date is written, such as %d/%m/%Y. ISO 8601 is always read."""
    zone: str | None = None
    """The zone of a time that states none; otherwise the rule set's."""
    zone_from: Annotated[str | None, Holds.PATH] = None
    """A path that gives the zone."""


class LocalZone(Definition):
    zone: str | None = None
    """Where the day is counted; otherwise in the rule set's zone."""
    zone_from: Annotated[str | None, Holds.PATH] = None
    """A path that gives the zone. Where it has no value, `zone` holds."""


class Step(Definition):
    """Exactly one of these."""

    lookup: Name | None = None
    """Looks the value up in the table of this name."""
    default: Scalar = None
    """Stands in for a value that is missing or null."""
    null_if: Annotated[list[Scalar], one_or_many(Scalar)] | None = None
    """Values that mean null."""
    replace: Replace | None = None
    extract: str | None = None
    """A regular expression; gives its first group, or the whole match."""
    split: str | None = Field(None, min_length=1)
    """Cuts text into a list at this separator."""
    take: StrictInt | None = None
    """Picks an item from a list: 0 is the first, -1 the last."""
    as_: FieldType | None = Field(None, alias="as")
    """Casts now, rather than at the end."""
    decimal_mark: Literal[".", ","] | None = None
    """Reads a number with this decimal mark; the other mark groups thousands."""
    multiply: StrictInt | FiniteFloat | None = None
    round: StrictInt | None = Field(None, ge=0, le=30)
    """Rounds to this many decimal places, halves away from zero."""
    odds: Literal["fractional", "american"] | None = None
    """Turns these odds into decimal odds."""
    date: DateFormat | None = None
    epoch: Literal["seconds", "milliseconds", "microseconds", "days"] | None = None
    """Reads a count of these since 1970 as a moment."""
    local_date: LocalZone | None = None
    """The day that it is in a zone at this moment."""
    date_part: Literal["year", "month", "day"] | None = None

    @model_validator(mode="after")
    def _is_one_step(self) -> Self:
        if len(self.model_fields_set) != 1 or self.argument is None:
            raise ValueError("write each step as its own item of the list, with its setting")
        return self

    @property
    def name(self) -> str:
        return next(iter(self.model_fields_set))

    @property
    def argument(self) -> Any:
        return getattr(self, self.name)


AnyStep = Annotated[Annotated[PlainStep, Tag(SHORT)] | Annotated[Step, Tag(LONG)], ShortOrLong]


class Lookup(Definition):
    """A table of the provider's values and what each becomes."""

    description: str = ""
    values: dict[str, Scalar | dict[str, Scalar]] = {}
    on_miss: Literal["review", "default", "keep", "drop"] = "review"
    """What becomes of a value that is not in the table; `drop` leaves the record out."""
    default: Scalar | dict[str, Scalar] = None
    ignore_case: bool = False
    extends_global: bool = False
    """Adds its values to the global lookup of the same name, instead of replacing that."""
