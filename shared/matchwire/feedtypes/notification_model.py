"""What a feed type declares so that its golden changes become notifications."""

from matchwire.definitions import Definition, Name
from matchwire.feedtypes.golden_model import FieldNames


class NotificationRoles(Definition):
    """The part that each field plays. All but `events` name fields of the root."""

    status: Name
    unplayed: list[str] = []
    """The statuses from which a match starts."""
    in_play: list[str]
    finished: list[str]
    start: FieldNames = []
    """Dates or timestamps, the most exact first."""
    score: FieldNames = []
    teams: FieldNames = []
    competition: Name | None = None
    events: Name | None = None
    """The collection of incidents."""
    clock: Name | None = None
    """The minute of play, a field of both the root and the events."""
