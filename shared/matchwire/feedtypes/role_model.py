"""What a feed type declares so that it is treated as a sport, or as a sport's odds or tables."""

from typing import Annotated, Literal

from pydantic import Field, FiniteFloat

from matchwire.definitions import Definition, Name

RecordRole = Literal["two_sided", "field", "odds", "standings"]
_Hours = Annotated[float, Field(ge=0, le=24)]
_WordList = Annotated[list[str], Field(max_length=1000)]


class EventRoles(Definition):
    """How two reports of one incident in `events` are recognized."""

    time: dict[Name, FiniteFloat] = {}
    """Number fields, each with a factor; by default `minute`. Their sum places an incident, and
    1 is how far providers differ by rounding."""
    families: dict[str, list[str]] = {}
    """A type, and those that other providers may call so. Each `goal` adds one to the score."""


class Linking(Definition):
    hours: _Hours = 24
    """How far apart providers' starts of one match can be."""
    swapped_hours: _Hours = 14
    """The same, with home and away swapped. With 0, such matches go to review."""
    series: bool = False
    """The same sides meet again within days, so no match is looked for on another day."""


class Vocabulary(Definition):
    """Words in the names of teams, competitions and meetings, beside those of every sport."""

    women: _WordList = []
    second_side: _WordList = []
    common: _WordList = []
    """Words that say nothing of which one is meant."""


class Roles(Definition):
    """The standard fields of the base play their parts by name. These are the other parts."""

    record: RecordRole
    """What a root is."""
    sport: Name | None = None
    """What odds call this sport, besides the feed type's name."""
    sides: Literal["teams", "people"] = "teams"
    low_scoring: bool = False
    """A side seldom scores more than a few, so suggestions can tell scores by their values."""
    people: dict[Name, list[Name]] = {}
    """By collection: `player` for `player_id` and, if there is one, `player_name`."""
    opponents: list[Name] = []
    """Those of `people` who play against the item's team."""
    events: EventRoles | None = None
    linking: Linking = Linking()
    vocabulary: Vocabulary = Vocabulary()
    matches: Name | None = None
    """Of odds and standings: the feed type of their matches, unless a record names its sport."""

    @property
    def is_sport(self) -> bool:
        return self.record in ("two_sided", "field")
