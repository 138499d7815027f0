"""Reading dates, times and zones. The host's own zone plays no part."""

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, available_timezones

from matchwire.definitions import DefinitionError
from matchwire.rules.problems import shown

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

_ISO = re.compile(r"[0-9]{4}(-[0-9]{2}-|[0-9]{2})[0-9]{2}(?P<time>[T ][0-9].*)?")
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([-+])([01]?[0-9])(?::?([0-5][0-9]))?")
_DIRECTIVES = "aAbBdfHIjmMpSyYz%"
_MAX_DATE_LENGTH = 200  # Keeps whole documents out of the cache.

_zone_names = lru_cache(maxsize=1)(lambda: available_timezones() - {"localtime"})


def read_zone(name: str) -> tzinfo | None:
    """An IANA name, or an offset such as UTC-6 or +05:30."""
    if name in ("UTC", "Z"):
        return UTC
    if offset := _OFFSET.fullmatch(name):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(size if offset[1] == "+" else -size)
    return ZoneInfo(name) if name in _zone_names() else None


def stated_zone(name: str | None) -> tzinfo | None:
    if name is None:
        return None
    if zone := read_zone(name):
        return zone
    raise DefinitionError(f"{shown(name)} is not a zone, such as Europe/London, UTC or UTC+2")


def in_zone(moment: datetime, zone: tzinfo | None) -> datetime:
    """An hour that clocks repeat or skip is read with the offset from before the change."""
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def read_iso(text: str) -> date | None:
    # fromisoformat alone would take any character for the T, and so some epochs for dates.
    shape = _ISO.fullmatch(text := text.strip().upper())
    try:
        if shape:
            return datetime.fromisoformat(text) if shape["time"] else date.fromisoformat(text)
    except ValueError:
        pass
    return None


def check_format(format_: str) -> None:
    used = [letter for letter in re.findall("%(.?)", format_, re.DOTALL) if letter != "%"]
    for letter in used:
        if not letter or letter not in _DIRECTIVES:
            raise DefinitionError(f"{shown(format_)}: %{letter} is not a part of a date")
    if len(set(used)) < len(used):
        raise DefinitionError(f"{shown(format_)} names a part twice")
    if not {"y", "Y"} & set(used):
        raise DefinitionError(f"{shown(format_)} has no year; join one to the date first")
    if "I" in used and "p" not in used:
        raise DefinitionError(f"{shown(format_)} has a 12-hour clock (%I) without AM or PM (%p)")


def read_formatted(text: str, format_: str) -> date | None:
    text = text.strip()
    return _read_formatted(text, format_) if len(text) <= _MAX_DATE_LENGTH else None


@lru_cache(maxsize=4096)
def _read_formatted(text: str, format_: str) -> date | None:
    if "%f" in format_:
        text = re.sub(r"([.,][0-9]{6})[0-9]{1,3}\b", r"\1", text)
    try:
        moment = datetime.strptime(text, format_)  # noqa: DTZ007
    except ValueError:
        return None
    return moment if "%H" in format_ or "%I" in format_ else moment.date()


def day_and_month_swapped(format_: str) -> str | None:
    """The format that a spreadsheet in another country might have saved instead."""
    if not re.match(r"%d.%m|%m.%d", format_):
        return None
    return format_[3:5] + format_[2] + format_[:2] + format_[5:]


def rfc3339(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z")


def microseconds(moment: datetime) -> int:
    return (moment - EPOCH) // timedelta(microseconds=1)


def iso_from_microseconds(time: int) -> str:
    return (EPOCH + timedelta(microseconds=time)).isoformat()
