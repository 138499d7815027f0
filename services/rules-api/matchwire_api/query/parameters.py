"""The query API's filters, and its cursors."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Literal, TypeVar
from zoneinfo import ZoneInfo

import msgspec
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from matchwire_api.common.errors import Invalid

T = TypeVar("T")

IdText = Annotated[str, Field(max_length=1000)]
IdList = Annotated[list[IdText], Field(default_factory=list, max_length=50)]
Season = Annotated[int, Field(ge=0, le=9999)]

_MOMENT: TypeAdapter[datetime] = TypeAdapter(AwareDatetime)


class ListQuery(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    feed_type: IdList
    """A sport. Races and tournaments are among the matches only if theirs is named."""
    q: str = Field("", max_length=400)
    """Words or their beginnings, in any order and any provider's spelling."""
    provider: IdText | None = None
    provider_id: IdText | None = None
    """The provider's own id. Give it with `provider`."""
    limit: int = Field(100, ge=1, le=1000)
    cursor: str | None = Field(None, max_length=2000)
    """A page's `next`."""


class MatchQuery(ListQuery):
    """All filters must hold. One that is given several times means any of its values."""

    team: IdList
    """A golden id, home or away."""
    competition: IdList
    """A golden id."""
    season: Season | None = None
    """The year in which it starts."""
    status: IdList
    day: str | None = Field(None, alias="date", max_length=40)
    """The day of kick-off, or `today`."""
    start: str | None = Field(None, alias="from", max_length=40)
    """The earliest kick-off: a day, `today`, or a time with its zone."""
    end: str | None = Field(None, alias="to", max_length=40)
    """The latest kick-off, likewise. A day counts to its end."""
    time_zone: ZoneInfo = Field(default_factory=lambda: ZoneInfo("UTC"))
    """Where days begin and end, such as Europe/Berlin. UTC by default."""
    order: Literal["asc", "desc"] = "asc"
    """By kick-off."""

    def kickoff_range(self) -> tuple[datetime | None, datetime | None]:
        """The earliest and the latest, both included. Raises Invalid."""
        if self.day is not None:
            if self.start or self.end:
                raise Invalid("give either date, or from and to")
            return self._day("date", self.day)
        start = None if self.start is None else self._span("from", self.start)[0]
        end = None if self.end is None else self._span("to", self.end)[1]
        if start and end and start > end:
            raise Invalid("from lies after to")
        return start, end

    def _span(self, name: str, text: str) -> tuple[datetime, datetime]:
        if ":" not in text:
            return self._day(name, text)
        try:
            moment = _MOMENT.validate_python(text).astimezone(UTC)
        except (ValidationError, OverflowError):
            raise Invalid(
                f"{name}: expected a time with its zone, such as 2025-08-16T15:00:00Z, "
                f'got "{text}"; in a URL, write a plus as %2B'
            ) from None
        return moment, moment

    def _day(self, name: str, text: str) -> tuple[datetime, datetime]:
        zone = self.time_zone
        try:
            day = datetime.now(zone).date() if text == "today" else date.fromisoformat(text)
            start, after = (
                datetime.combine(day + timedelta(days), time(), zone).astimezone(UTC)
                for days in (0, 1)
            )
        except (ValueError, OverflowError):
            raise Invalid(
                f'{name}: expected a day such as 2025-08-16, or today, got "{text}"'
            ) from None
        return start, after - timedelta(microseconds=1)


def encode_cursor(key: object) -> str:
    return urlsafe_b64encode(msgspec.json.encode(key)).decode().rstrip("=")


def decode_cursor(cursor: str, kind: type[T]) -> T:
    """Raises Invalid for a text that `encode_cursor` did not make from a value of this type."""
    try:
        return msgspec.json.decode(urlsafe_b64decode(cursor + "=="), type=kind)
    except (ValueError, msgspec.DecodeError):
        raise Invalid("cursor is not the `next` of a page of this list") from None
