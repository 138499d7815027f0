"""The records of a feed type: their fields, keys and nested collections."""

from itertools import pairwise
from typing import Literal, Self

from pydantic import Field, StrictBool, StrictInt, StrictStr, model_validator

from matchwire.definitions import Definition, Name

FieldType = Literal["text", "integer", "decimal", "boolean", "date", "timestamp"]

# Columns that every table has beside its fields.
RESERVED_NAMES = frozenset({"provider", "valid_from", "valid_to"})
# PostgreSQL's own columns. Only a feed type that has tables is kept from using them.
SYSTEM_COLUMNS = frozenset({"cmax", "cmin", "ctid", "tableoid", "xmax", "xmin"})
# With this many, the widest row still fits in one PostgreSQL page.
MAX_FIELDS = 300


class FieldDefinition(Definition):
    type: FieldType = "text"
    description: str = ""
    values: list[str] | None = None
    """The only texts that the field may hold."""
    mandatory: bool = False
    """A record without it is held for review."""
    unless: str | None = None
    """A condition on the record under which a mandatory field may be empty."""
    default: StrictBool | StrictInt | StrictStr | None = None
    """For a key field: its value where a provider gives none."""
    output: list[str] | None = Field(None, min_length=1)
    """Where the field stands in an exported document, if not under its own name."""

    @model_validator(mode="after")
    def _values_are_for_text(self) -> Self:
        if self.values is not None and self.type != "text":
            raise ValueError("only a text field can list its values")
        return self

    @model_validator(mode="after")
    def _default_has_the_type(self) -> Self:
        wanted = {"text": str, "integer": int, "boolean": bool}.get(self.type)
        if self.default is not None and type(self.default) is not wanted:
            raise ValueError(f"this default does not fit a field of type {self.type}")
        return self


class RecordDefinition(Definition):
    description: str = ""
    key: list[Name] = []
    """The fields that identify a record within its parent. Streaming needs one."""
    fields: dict[Name, FieldDefinition] = Field(max_length=MAX_FIELDS)
    collections: "dict[Name, RecordDefinition]" = {}
    output: list[str] | None = Field(None, min_length=1)
    """Where the records stand in an exported document, if not under their own name."""

    @model_validator(mode="after")
    def _names_are_usable(self) -> Self:
        for name in self.key:
            if name not in self.fields:
                raise ValueError(f'the key names "{name}", which is not a field')
            if self.fields[name].type == "decimal":
                raise ValueError(f'the key field "{name}" cannot be a decimal; make it text')
        if len(set(self.key)) < len(self.key):
            raise ValueError("the key names a field twice")
        for name in self.fields:
            if name in RESERVED_NAMES:
                raise ValueError(
                    f'"{name}" is a column of every table; give the field another name'
                )
            if name in self.collections:
                raise ValueError(f'"{name}" is both a field and a collection')
        return self

    @model_validator(mode="after")
    def _outputs_are_apart(self) -> Self:
        places = [(part.output or [name], name) for name, part in self.fields.items()]
        places += [(part.output or [name], name) for name, part in self.collections.items()]
        for (place, name), (following, other) in pairwise(sorted(places)):
            if following[: len(place)] == place:
                raise ValueError(f'the output of "{other}" would overwrite that of "{name}"')
        return self
