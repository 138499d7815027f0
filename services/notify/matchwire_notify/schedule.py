"""When a delivery that failed is tried again."""

import random
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

GIVE_UP_AFTER = timedelta(days=3)

# The first retries come soon, since later notifications of the match wait behind this one.
_DELAY_SECONDS = (1, 2, 5, 15, 60, 300, 1800, 3600, 7200, 18_000)
_JITTER = 0.2
_LONGEST_RETRY_AFTER = timedelta(days=1)


def retry_delay(failures: int, max_seconds: float) -> timedelta:
    """The wait after that many failed attempts, from 1."""
    step = _DELAY_SECONDS[failures - 1] if failures <= len(_DELAY_SECONDS) else max_seconds
    return timedelta(seconds=min(step, max_seconds) * random.uniform(1 - _JITTER, 1))


def retry_after(header: str | None, now: datetime) -> timedelta | None:
    """The wait that a Retry-After header asks for, up to a day. None if it states none."""
    text = (header or "").strip()
    try:
        if text.isdecimal():
            wait = timedelta(seconds=min(int(text), _LONGEST_RETRY_AFTER.total_seconds()))
        else:
            moment = parsedate_to_datetime(text)
            wait = moment.replace(tzinfo=moment.tzinfo or UTC) - now
    except (ValueError, OverflowError):
        return None
    return max(timedelta(0), min(wait, _LONGEST_RETRY_AFTER))
