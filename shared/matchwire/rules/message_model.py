"""The messages of a stream that hold no records: signs of life, and patches of a kept document."""

from typing import Annotated, Literal, Self

from pydantic import Field, StrictInt, model_validator

from matchwire.definitions import Definition, Name, one_or_many
from matchwire.rules.rule_model import AnyRule

MessageKind = Literal["heartbeat", "out_of_step", "full_document", "json_patch", "merge"]


class Message(Definition):
    name: Name
    kind: MessageKind
    format: Literal["json", "jsonl", "xml"]
    when: str | None = None
    """A condition on the document."""
    each: Annotated[list[AnyRule], one_or_many(AnyRule)] = Field(["@"], min_length=1, max_length=40)
    """The signals, full documents or patches in it."""
    id: AnyRule | None = None
    """Which kept document is meant or, in a heartbeat, which of several senders."""
    updated_at: AnyRule | None = None
    """The provider's own time of it."""
    image: str | None = None
    """For a merge: a condition under which the item replaces the kept document."""
    start: str | None = None
    """For a merge: a condition under which the item begins a document, where none is kept."""
    list_keys: dict[str, list[StrictInt | str]] = {}
    """For a merge: by a list's name, the members or positions that identify its items."""
    note: str = ""

    @model_validator(mode="after")
    def _settings_fit_the_kind(self) -> Self:
        if self.kind != "merge" and (self.image or self.start or self.list_keys):
            raise ValueError("image, start and list_keys go with kind: merge")
        if self.kind in ("full_document", "merge") and self.id is None:
            raise ValueError(f"a {self.kind} needs an id")
        if self.format == "xml" and self.kind not in ("heartbeat", "out_of_step"):
            raise ValueError("only JSON can be patched")
        return self
