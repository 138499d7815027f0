"""Rule sets as users write them."""

from typing import Annotated, Literal, Self

from pydantic import Field, FiniteFloat, StrictInt, model_validator

from matchwire.definitions import (
    Definition,
    Name,
    ProviderName,
    one_or_many,
)
from matchwire.feedtypes import FeedType
from matchwire.formats import Format, ReadOptions
from matchwire.rules.message_model import Message
from matchwire.rules.rule_model import AnyRule
from matchwire.rules.step_model import Lookup, Scalar


class Block(Definition):
    """Turns a list in the document into records."""

    each: Annotated[list[AnyRule], one_or_many(AnyRule)] = Field(["@"], min_length=1, max_length=40)
    """The items: one or more paths, or a rule that gives a list."""
    container: str | None = None
    """The path whose presence means "this is the whole list", if not what `each` implies."""
    complete: bool | None = None
    """Whether the items that a document leaves out are deleted. Unless stated, they are only in
    the collections of a snapshot layout, and there only if the list has no `action`."""
    covers: str | None = None
    """For a collection's list that has only some kinds of item: a condition on the standard
    record. Stored records that do not meet it are never deleted for being left out."""
    scope: Annotated[list[str], one_or_many(str)] = []
    """For a collection of the root that a request can narrow: fields, such as the bookmaker.
    A stored record is deleted only if, for each, some record of the document has its value."""
    where: str | None = None
    """A condition that an item must meet."""
    order_by: Annotated[list[AnyRule], one_or_many(AnyRule)] = []
    """Sorts the items, smallest first; `$previous` follows this order."""
    let: dict[Name, AnyRule] = {}
    """Names for values or places, used as `$name` here and in the collections below."""
    action: AnyRule | None = None
    """Gives create, update, replace, delete or read."""
    update_where: Literal[True] | str | None = None
    """Each item updates all stored records that have the key fields which it gives, and that meet
    this condition on the standard record."""
    fields: dict[str, AnyRule] = {}
    collections: "dict[str, Annotated[list[Block], one_or_many(Block)]]" = {}


class Layout(Block):
    """One shape of document that the provider sends."""

    name: Name
    format: Format
    read: ReadOptions = ReadOptions()
    when: str | None = None
    """A condition on the document. The first layout that fits is used."""
    mode: Literal["snapshot", "patch"] = "snapshot"
    unchanged_if: Annotated[
        list[Literal["null", "empty"] | None], one_or_many(Literal["null", "empty"] | None)
    ] = []
    """In a patch, the values that leave a field as it is."""
    nulls: list[str] = []
    """Texts that mean null in every rule of the layout. Conditions see them as they are."""
    ignore_case: bool = False
    """Matches JSON names in any letter case. Table headers always are."""
    lenient: bool = False
    """Reads JSON as XML and tables are read: text is trimmed, and conditions take "1" for 1."""
    view: Name | None = None
    """Layouts of different views describe the same items in their own ways; see `same_item`."""
    updated_at: AnyRule | None = None
    """The provider's own time of a root's last change, which then decides what is late."""

    @model_validator(mode="after")
    def _settings_agree(self) -> Self:
        if self.covers is not None or self.scope or self.update_where:
            raise ValueError("covers, scope and update_where go with a collection")
        if self.unchanged_if and self.mode != "patch":
            raise ValueError("unchanged_if goes with mode: patch")
        return self

    @property
    def is_typed(self) -> bool:
        """In the other formats all is text, and an empty cell or element reads as null."""
        return self.format in ("json", "jsonl")

    def unchanged_values(self) -> list[str | None]:
        values = ["" if kind == "empty" else None for kind in self.unchanged_if]
        return [*values, None] if "" in values and not self.is_typed else values


class Check(Definition):
    """A demand on the standard record, as it stands once the document is applied."""

    field: str
    """Such as `home_score` or `events.minute`."""
    when: str | None = None
    """A condition on the record; elsewhere the check is skipped."""
    required: bool = False
    min: StrictInt | FiniteFloat | None = None
    max: StrictInt | FiniteFloat | None = None
    pattern: str | None = None
    """A regular expression that the whole value must match."""
    must: str | None = None
    """A condition on the record that must hold."""
    message: str | None = None

    @model_validator(mode="after")
    def _demands_something(self) -> Self:
        if not self.required and {self.min, self.max, self.pattern, self.must} == {None}:
            raise ValueError("a check needs one of required, min, max, pattern, must")
        return self


class SameRoot(Definition):
    """When a root that comes under a new key is one that is stored already."""

    fields: list[str] = Field(min_length=1)
    """Both must have the same value, not null, in each."""
    when: str | None = None
    """A condition on the two standard records, `$.new` and `$.stored`."""
    note: str = ""


class SameItem(Definition):
    """When an item of one view is one that another view has listed under another key."""

    fields: list[str] = Field(min_length=1)
    """Both must have the same value in each."""
    within: dict[str, StrictInt] = {}
    """For number fields, how far apart the two may be. The nearest is taken."""
    in_every_view: str | None = None
    """A condition on the standard record. Any view deletes such an item by leaving it out."""


class RuleSet(Definition):
    """How one provider's documents of one feed type map to the standard."""

    provider: ProviderName | None = None
    feed_type: Name | None = None
    description: str = ""
    zone: str | None = None
    """The zone of times that state none, such as Europe/London."""
    layouts: list[Layout] = Field(min_length=1, max_length=40)
    messages: list[Message] = Field([], max_length=20)
    """Heartbeats, and patches of a kept document. They are looked for before the layouts."""
    heartbeat_seconds: FiniteFloat | None = Field(None, ge=1, le=86_400)
    """For a stream: after this long without a message, all that is open is suspended."""
    lookups: dict[Name, Lookup] = {}
    checks: list[Check] = []
    same_root: list[SameRoot] = Field([], max_length=10)
    """For keys that do not last. A root that any of these recognises keeps its stored key."""
    same_item: dict[str, SameItem] = {}
    """By collection of the root, for layouts that have a `view`."""
    switched_off: list[str] = []
    """Fields and collections to leave out, such as `attendance` or `events.info`."""
    corrections: dict[str, dict[str, Scalar]] = {}
    """For a field, values that would be refused and what to store instead."""
    renamed: dict[str, Annotated[list[str], one_or_many(str)]] = {}
    """For a path that the rules read, where to find its value in documents that lack it."""
    unwatched: list[str] = []
    """Paths that may vanish or change their type without going to review."""

    @model_validator(mode="after")
    def _layouts_have_distinct_names(self) -> Self:
        if len({layout.name for layout in self.layouts}) < len(self.layouts):
            raise ValueError("two layouts have the same name")
        if len({message.name for message in self.messages}) < len(self.messages):
            raise ValueError("two messages have the same name")
        return self


class GlobalRules(Definition):
    """What applies to every provider of a feed type."""

    fields: dict[str, AnyRule] = {}
    """By field, such as `events.period`; used unless the provider has its own rule for it."""
    lookups: dict[Name, Lookup] = {}
    """Open to every rule set that has no lookup of the same name."""
    checks: list[Check] = []


class Bundle(Definition):
    """All that decides a document's result. A published one never changes."""

    provider: str
    version: int = 0
    rule_set: RuleSet
    global_rules: GlobalRules = GlobalRules()
    feed_type: FeedType
    schema_version: int = 1

    def lookups(self) -> dict[str, Lookup]:
        """The global lookups, as the provider's own replace or extend them."""
        found = dict(self.global_rules.lookups)
        for name, own in self.rule_set.lookups.items():
            if own.extends_global and name in found:
                stated = {setting: getattr(own, setting) for setting in own.model_fields_set}
                stated["values"] = found[name].values | own.values
                own = found[name].model_copy(update=stated)
            found[name] = own
        return found
