"""From what is known of an entity at various times to its versions. Pure code."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from matchwire.golden.sources import TableRow

BEGINNING = datetime(1800, 1, 1, tzinfo=UTC)
"""A first version is valid from here, so that every fact finds one."""


@dataclass
class DimensionVersion:
    valid_from: datetime
    attributes: TableRow
    valid_to: datetime | None = None


def moment(row: TableRow, fields: Iterable[str]) -> datetime | None:
    """The first of these fields that has a value. A date is its first instant in UTC."""
    value: date | None = next((row[name] for name in fields if row[name] is not None), None)
    if value is None:
        return None
    return value if isinstance(value, datetime) else datetime.combine(value, time(), UTC)


def versions(
    observations: Iterable[tuple[datetime, TableRow | None]], tracked: Collection[str]
) -> list[DimensionVersion]:
    """Observations come in order of time, each with the attributes that it knows of.

    None ends the entity. A change to a `tracked` attribute starts a version; others overwrite.
    """
    found: list[DimensionVersion] = []
    latest: TableRow = {}
    for at, seen in observations:
        if seen is None:
            if found:
                found[-1].valid_to = at
            continue
        latest |= seen
        own = {name: value for name, value in seen.items() if name in tracked}
        if not found:
            found.append(DimensionVersion(BEGINNING, own))
        elif at > found[-1].valid_from and any(
            found[-1].attributes.get(name, value) != value for name, value in own.items()
        ):
            found[-1].valid_to = at
            found.append(DimensionVersion(at, found[-1].attributes | own))
        else:
            found[-1].attributes |= own
    for version in found:
        version.attributes |= {n: value for n, value in latest.items() if n not in tracked}
    return found
