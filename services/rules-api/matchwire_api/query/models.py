"""The query API's answers, as OpenAPI describes them. The built-in feed types give the fields."""

from datetime import date, datetime
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, create_model

from matchwire.feedtypes import FieldType, Table, built_in_feed_types, root_table
from matchwire.golden.matches import IS_STALE

_PYTHON_TYPES: dict[FieldType, Any] = {
    "text": str,
    "integer": int,
    "decimal": float,
    "boolean": bool,
    "date": date,
    "timestamp": datetime,
}

StreamPosition = Annotated[
    str, Field(description="The event stream's `position` from which later changes follow")
]
NextCursor = Annotated[
    str | None, Field(description="Pass it as `cursor` for the next page. Null on the last")
]


def _model(name: str, table: Table, *, nested: bool = True, **more: Any) -> Any:
    """Other sports and users' own fields add members, and leave some of these out."""
    fields: dict[str, Any] = {}
    for column, field in table.definition.fields.items():
        kind = _PYTHON_TYPES[field.type]
        text = field.description.replace("The provider's id", "The golden id")
        text += f". One of: {', '.join(field.values)}" if field.values else ""
        if column in table.key:
            fields[column] = (kind, Field(description=text))
        else:
            fields[column] = (kind | None, Field(None, description=text))
    for collection, child in table.children.items() if nested else ():
        item = _model(child.name.title().replace("_", "") + "Item", child)
        fields[collection] = (list[item], Field([], description=child.definition.description))  # type: ignore[valid-type]
    return create_model(name, __config__=ConfigDict(extra="allow"), **fields | more)


_ROOTS = {name: root_table(kind) for name, kind in built_in_feed_types().items()}
_OF_EVERY_MATCH: dict[str, Any] = {
    "feed_type": str,
    IS_STALE: (
        bool | None,
        Field(None, description="In play, and its providers have fallen silent"),
    ),
}

MatchSummary = _model("MatchSummary", _ROOTS["match"], nested=False, **_OF_EVERY_MATCH)
MatchDetail = _model(
    "MatchDetail",
    _ROOTS["match"],
    odds=_model("MatchOdds", _ROOTS["odds"]) | None,
    position=StreamPosition,
    **_OF_EVERY_MATCH,
)
MatchPage = create_model(
    "MatchPage",
    items=list[MatchSummary],  # type: ignore[valid-type]
    next=NextCursor,
    position=StreamPosition,
)
Standings = _model("Standings", _ROOTS["competition"], position=StreamPosition)


class PriceMove(BaseModel):
    at: datetime
    price: float | None = Field(description="Null while it was suspended")


class BookmakerPrice(BaseModel):
    model_config = ConfigDict(extra="allow")

    bookmaker: str
    price: float | None
    is_suspended: bool | None
    result: str | None
    is_stale: bool = Field(description="It is open, but its provider has fallen silent")
    is_best: bool = Field(description="No open price of this outcome is higher")
    movement: list[PriceMove] = Field(description="The oldest first")


class MarketOutcome(BaseModel):
    outcome: str
    prices: list[BookmakerPrice]


class Market(BaseModel):
    market: str
    line: str
    phase: str
    outcomes: list[MarketOutcome]


class MatchMarkets(BaseModel):
    match_id: str
    markets: list[Market]
    position: StreamPosition


class ProviderReference(BaseModel):
    provider: str
    provider_id: str
    name: str | None


class NamedEntity(BaseModel):
    id: str = Field(description="The golden id")
    name: str | None
    feed_type: str = Field(description="Its sport")
    providers: list[ProviderReference]


class EntityDetail(NamedEntity):
    position: StreamPosition


class EntityPage(BaseModel):
    items: list[NamedEntity]
    next: NextCursor
    position: StreamPosition
