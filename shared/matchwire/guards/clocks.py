"""A provider's time that is missing, or ahead of its arrival, says nothing about order."""

from matchwire.cdc.clocks import is_ahead
from matchwire.cdc.state import RootState

# A smaller lead has passed before it could outrank a later document for long.
_REMEMBERED_LEAD = 60 * 10**6
_MAX_REMEMBERED = 8


def is_trusted(stamp: int, arrival: int, root: RootState) -> bool:
    """A stamp that was seen far ahead stays wrong when it is repeated after its time has come."""
    if stamp in root.future_stamps:
        return False
    if stamp > arrival + _REMEMBERED_LEAD:
        root.future_stamps = (*root.future_stamps, stamp)[-_MAX_REMEMBERED:]
    return not is_ahead(stamp, arrival)


def last_trusted_stamp(root: RootState, arrival: int) -> int:
    """With this stamp a document is ordered by its arrival, and makes no later one late."""
    return max(
        (
            watermark.stated
            for group in root.groups.values()
            for watermarks in (group.listed, *group.watermarks.values())
            for watermark in watermarks.values()
            if watermark.arrival <= arrival
        ),
        default=0,
    )
