"""What a feed type declares about its golden records and its part of the warehouse."""

from typing import Annotated, Literal

from pydantic import Field, Tag

from matchwire.definitions import LONG, SHORT, Definition, Name, ShortOrLong, one_or_many

FieldNames = Annotated[list[Name], one_or_many(Name), Field(max_length=300)]

GOLDEN_ID = "golden_id"
DATE_DIMENSION = "date"


class Conciliation(Definition):
    match_on: list[FieldNames] = Field([], max_length=10)
    """Two providers' records are one if they agree on all the fields of any one entry."""
    lookups: dict[Name, dict[str, str]] = {}
    """For a matching field, other spellings and the value that each stands for."""
    groups: dict[Name, list[str]] = {}
    """Fields that come from one provider, such as a score's two sides."""
    follows: dict[Name, Name] = {}
    """A root's field or group, and the one on which its provider must agree with the winner."""
    whole_lists: dict[str, FieldNames] = {}
    """Collections whose items one provider lists, for each value of these key fields."""


class DimensionSource(Definition):
    """A place where records name a dimension's entity."""

    collection: str = ""
    id: Name
    """The field that identifies the entity."""
    attributes: dict[Name, Name] = {}
    """For an attribute, the field that holds it."""


class Dimension(Definition):
    attributes: dict[Name, Literal["overwrite", "history"]] = Field(min_length=1, max_length=300)
    known_by: FieldNames = []
    """The attributes by any of which a fact may name the entity. Sources have their `id`."""
    effective: FieldNames = []
    """The first of these fields with a value says since when the attributes hold."""
    sources: list[DimensionSource] = Field([], max_length=10)
    """Without any, each golden record is one entity, and attributes are its fields."""


class Reference(Definition):
    dimension: Name
    by: Name
    """The field that names the entity."""


class Fact(Definition):
    collection: str = ""
    """It has a row for each item of this collection; by default for each golden record."""
    time: FieldNames = []
    """The first of these fields with a value picks the dimensions' versions."""
    dimensions: dict[
        Name, Annotated[Annotated[Name, Tag(SHORT)] | Annotated[Reference, Tag(LONG)], ShortOrLong]
    ] = Field({}, max_length=30)
    """By role. A bare field refers to the dimension that has the role's name."""
    fields: FieldNames = []
    """Measures, and whatever else the row carries."""

    def references(self) -> dict[str, Reference]:
        return {
            role: Reference(dimension=role, by=stated) if isinstance(stated, str) else stated
            for role, stated in self.dimensions.items()
        }


class Warehouse(Definition):
    dimensions: dict[Name, Dimension] = Field({}, max_length=30)
    facts: dict[Name, Fact] = Field({}, max_length=30)
