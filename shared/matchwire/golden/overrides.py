"""People's corrections of golden records. The API stores them, and conciliate applies them."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal

from matchwire.feedtypes.record_model import FieldType
from matchwire.postgres.database import Connection, queries
from matchwire.rules.casts import to_text

SQL = queries(__package__, "overrides.sql")

OverrideAction = Literal["set", "add", "hide"]
OverrideStatus = Literal["active", "lapsed", "ended", "replaced"]
StoredValues = dict[str, str | int | bool | None]

ADDED_PREFIX = "manual-"
"""Starts the key of an item that a person has added."""


@dataclass
class Override:
    id: int
    golden_id: str
    action: OverrideAction
    collection: str
    item: list[str]
    field_values: StoredValues
    provided: StoredValues | None
    created_by: str
    status: OverrideStatus
    ended_by: str | None
    is_pending: bool

    @property
    def target(self) -> str:
        """As the API's `field` names it."""
        names = list(self.field_values) if self.action == "set" else []
        return ".".join(filter(None, (self.collection, *names)))


def to_stored(value: Any) -> str | int | bool | None:
    return value if value is None or isinstance(value, str | int) else to_text(value)


def from_stored(type_: FieldType, value: Any) -> Any:
    if value is None or type_ in ("text", "integer", "boolean"):
        return value
    if type_ == "decimal":
        return Decimal(value)
    return (date if type_ == "date" else datetime).fromisoformat(value)


async def end(connection: Connection, override_id: int, person: str) -> bool:
    """Queues its record to be composed without it. False unless it was active. Needs the lock."""
    if ended := await connection.fetchrow(SQL["end"], override_id, person):
        await connection.execute(SQL["queue_record"], *ended)
    return ended is not None
