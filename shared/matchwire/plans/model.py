"""Pull plans as users write them."""

import re
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, Tag, model_validator

from matchwire.definitions import (
    LONG,
    SHORT,
    Definition,
    Name,
    ProviderName,
    ShortOrLong,
    one_or_many,
)
from matchwire.feedtypes import FeedType
from matchwire.rules import RuleSet
from matchwire.rules.rule_model import Rule
from matchwire.rules.step_model import Lookup, Scalar

DAY = 86_400
_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": DAY}


def _seconds(written: object) -> float:
    found = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?(ms|s|m|h|d)", str(written))
    if not found:
        raise ValueError("write a time with its unit, such as 500ms, 15s, 5m, 2h or 1d")
    return float(found[1]) * _UNITS[found[2]]


def _between(least: str, most: str) -> BeforeValidator:
    def seconds(written: object) -> float:
        if not _seconds(least) <= (stated := _seconds(written)) <= _seconds(most):
            raise ValueError(f"this time must lie between {least} and {most}")
        return stated

    return BeforeValidator(seconds, json_schema_input_type=str)


PlanRule = Annotated[Annotated[str, Tag(SHORT)] | Annotated[Rule, Tag(LONG)], ShortOrLong]
Interval = Annotated[float, _between("1s", "31d")]
Timeout = Annotated[float, _between("10ms", "1h")]
Wait = Annotated[float, _between("10ms", "1d")]
Amount = Annotated[float, Field(ge=0, le=1e12)]
NameList = Annotated[list[Name], one_or_many(Name)]


def format_duration(seconds: float) -> str:
    """A time as a plan writes it."""
    unit = next((u for u in "dhms" if seconds >= _UNITS[u] and not seconds % _UNITS[u]), "s")
    return f"{seconds / _UNITS[unit]:g}{unit}"


class Transformation(Definition):
    """Makes one value from another, by at most one of fields, rules, pack and xslt."""

    from_: PlanRule | None = Field(None, alias="from")
    """What it reads, which its paths know as `$`."""
    each: str | None = None
    """With `fields`: gives a list, with an object for each item that this path finds."""
    fields: dict[Name, PlanRule] | None = Field(None, max_length=300)
    lookups: dict[Name, Lookup] = {}
    rules: RuleSet | None = None
    """Gives the list of standard documents that this rule set makes."""
    pack: ProviderName | None = None
    """As `rules`, with this provider's ready pack."""
    feed_type: Annotated[
        Annotated[Name, Tag(SHORT)] | Annotated[FeedType, Tag(LONG)], ShortOrLong
    ] = "match"
    """For `rules` and `pack`: a built-in feed type's name, or a definition."""
    xslt: str | None = None
    """An XSLT 1.0 stylesheet."""

    @model_validator(mode="after")
    def _has_one_method(self) -> Self:
        if sum(way is not None for way in (self.fields, self.rules, self.pack, self.xslt)) > 1:
            raise ValueError("a transformation takes only one of fields, rules, pack, xslt")
        if self.fields is None and (self.each is not None or self.lookups):
            raise ValueError("in a transformation, each and lookups go with fields")
        if "feed_type" in self.model_fields_set and not (self.rules or self.pack):
            raise ValueError("feed_type goes with rules or pack")
        return self


class DeliveryTarget(Definition):
    """The feed that a scheduled run sends a task's result to."""

    feed_type: Name
    provider: ProviderName | None = None
    """For a call, that of the source which answered, unless stated."""
    key: PlanRule | None = None
    """The message key, which a sharded feed needs."""


def _long_delivery(written: object) -> object:
    return {"feed_type": written} if isinstance(written, str) else written


class Task(Definition):
    """Exactly one of call, each and transform."""

    call: Name | None = None
    """An operation."""
    with_: dict[Name, PlanRule] = Field({}, alias="with", max_length=50)
    """The operation's input."""
    each: str | None = None
    """A loop: runs `tasks` for each node that this path finds."""
    as_: Name = Field("item", alias="as")
    label: PlanRule | None = None
    """Names an item in timelines and errors, in place of its position."""
    batch: int | None = Field(None, ge=1, le=1000)
    """Makes each item a list of up to this many nodes."""
    tasks: "dict[Name, Task]" = Field({}, max_length=50)
    result: Name | None = None
    """The task whose result stands for an item. Otherwise the item holds them all."""
    transform: Transformation | None = None
    after: NameList = []
    """Tasks to wait for, beside those that it reads as `$name`."""
    when: str | None = None
    """A condition. Where it does not hold, the task is skipped and has no result."""
    deliver: Annotated[DeliveryTarget | None, BeforeValidator(_long_delivery)] = None
    note: str = ""

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if sum(kind is not None for kind in (self.call, self.each, self.transform)) != 1:
            raise ValueError("a task needs exactly one of call, each, transform")
        if self.with_ and not self.call:
            raise ValueError("with goes with call")
        if self.each is not None and not self.tasks:
            raise ValueError("a loop needs tasks")
        of_loops = {"as_", "label", "batch", "tasks", "result"} & self.model_fields_set
        if of_loops and self.each is None:
            raise ValueError(f"{min(of_loops).rstrip('_')} goes with each")
        if self.deliver and not self.call and not self.deliver.provider:
            raise ValueError("only a call knows its provider; write deliver: {provider, feed_type}")
        return self

    @property
    def kind(self) -> Literal["operation", "loop", "transformation"]:
        return "operation" if self.call else "transformation" if self.transform else "loop"


class OperationSettings(Definition):
    """How a plan chooses among the sources that offer an operation."""

    description: str = ""
    sources: Annotated[list[ProviderName], one_or_many(ProviderName)] = []
    """Only these. Otherwise all that offer it."""
    choose: Literal["cheapest", "in_order", "most_confident", "cheapest_set"] = "cheapest"
    costs: dict[Name, Amount] = Field({}, max_length=20)
    """The unit cost of each attribute."""
    calls: int = Field(1, ge=1, le=10**9)
    """The number of calls that a ranking states its costs for."""
    share_within_percent: float = Field(2, ge=0, le=100)
    """Sources that cost at most this much more than the cheapest take turns with it."""
    needs: NameList = Field([], max_length=12)
    """For `cheapest_set`: the members that the answer must have."""

    @model_validator(mode="after")
    def _settings_agree(self) -> Self:
        if (self.choose == "cheapest_set") != bool(self.needs):
            raise ValueError("needs and choose: cheapest_set go together")
        if self.choose == "in_order" and not self.sources:
            raise ValueError("choose: in_order needs sources, which gives the order")
        return self


class LiveSchedule(Definition):
    when: str
    """A condition on the results of the last run."""
    every: Interval


class Schedule(Definition):
    every: Interval
    live: LiveSchedule | None = None


class PlanInput(Definition):
    description: str = ""
    default: Scalar = None
    """An input without one is required. Null makes it optional."""

    @property
    def is_required(self) -> bool:
        return "default" not in self.model_fields_set


class PullPlan(Definition):
    """Fills one document by its tasks."""

    name: ProviderName
    description: Annotated[str, StringConstraints(max_length=2000)] = ""
    input: dict[Name, PlanInput] = Field({}, max_length=50)
    schedule: Schedule | None = None
    timeout: Timeout = 60
    """Calls that have no answer by then fail, and the run ends with what it has."""
    operations: dict[Name, OperationSettings] = {}
    tasks: dict[Name, Task] = Field(min_length=1, max_length=50)
    result: Name | None = None
    """The task whose result is the document. Otherwise the document holds them all."""

    @model_validator(mode="after")
    def _scheduled_inputs_have_defaults(self) -> Self:
        required = [name for name, given in self.input.items() if given.is_required]
        if self.schedule and required:
            raise ValueError(
                f'a plan with a schedule needs a default for the input "{required[0]}"'
            )
        return self

    def operation(self, name: str) -> OperationSettings:
        return self.operations.get(name) or OperationSettings()
