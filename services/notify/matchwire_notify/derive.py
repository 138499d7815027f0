"""Says what a golden transaction means in the sport's terms. It reads and writes nothing."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from matchwire.exact_json import JsonObject
from matchwire.feedtypes.golden_model import GOLDEN_ID
from matchwire.feedtypes.notification_model import NotificationRoles
from matchwire.messages.notifications import NotificationType, notification_body

_Announcement = tuple[NotificationType, JsonObject]

# The other causes bring what was known before: a re-run, a merge, a provider's joining.
_NEWS_CAUSES = ("document", "override", "timer")
_CORRECTION_CAUSES = (*_NEWS_CAUSES, "rerun")
# A result that comes later than this after the start is history. A date starts at midnight.
_HISTORY_AGE = timedelta(hours=36)
_RECENT_MINUTES = 5


@dataclass(frozen=True)
class DerivedNotification:
    id: str
    sequence: str
    """Rises, as text, within a partition of the golden topic."""
    type: NotificationType
    feed_type: str
    match_id: str
    competition: str | None
    teams: list[str]
    body: bytes


class MatchTransaction:
    """The values of one golden transaction's change records. Its last has the match's `root`."""

    def __init__(self, changes: Sequence[JsonObject], roles: NotificationRoles) -> None:
        self._last, self._roles = changes[-1], roles
        self._feed_type: str = self._last["source"]["feed_type"]
        self._at = datetime.fromtimestamp(self._last["ts_ms"] / 1000, UTC)
        self._after: JsonObject = self._last["root"]
        self.match_id: str = self._after[GOLDEN_ID]
        self._start: str | None = next(filter(None, map(self._after.get, roles.start)), None)

        def of_table(name: str) -> list[JsonObject]:
            return [change for change in changes if change["source"]["table"] == name]

        self._events = of_table(f"{self._feed_type}_{roles.events}") if roles.events else []
        self._root_change = next(iter(of_table(self._feed_type)), None)
        self._before: JsonObject = (
            (self._root_change["before"] or {}) if self._root_change else self._after
        )

    @property
    def is_history(self) -> bool:
        """Whether it tells of a match that was over long ago, as loading an old season does."""
        status = self._roles.status
        if self._after.get(status) not in self._roles.finished:
            return False
        if self._before.get(status) in self._roles.in_play:
            return False
        return self._start is None or self._started_long_ago()

    def _started_long_ago(self) -> bool:
        return self._start is not None and self._at - _in_utc(self._start) > _HISTORY_AGE

    def notifications(self) -> list[DerivedNotification]:
        """In the order in which a reader should learn them. The same changes give the same ids."""
        announcements = self._of_change() if self._before else self._of_first_sight()
        return [self._notification(n, *each) for n, each in enumerate(announcements)]

    def _of_first_sight(self) -> Iterator[_Announcement]:
        """A match that appears in mid-play has a past, of which only the last minutes are news."""
        if self._after.get(self._roles.status) not in self._roles.in_play:
            return
        if not (self._root_change and _cause(self._root_change) in _CORRECTION_CAUSES):
            return
        yield "match.started", {}
        if self._started_long_ago():  # An old file that was saved during the match.
            return
        for change in self._in_order("c"):
            now, then = self._minute(self._after), self._minute(change["after"])
            if _cause(change) in _NEWS_CAUSES and now - _RECENT_MINUTES <= then < math.inf:
                yield "event.created", {"event": change["after"]}

    def _of_change(self) -> Iterator[_Announcement]:
        roles, status = self._roles, self._status_change()
        with_status = {"previous": self._previous([roles.status])}
        if self._is_rescheduled():
            yield "match.rescheduled", {"previous": self._previous(roles.start)}
        if status and status != "match.finished":
            yield status, with_status
        yield from self._of_events()
        if self._is_new_score():
            yield "score.changed", {"previous": self._previous(roles.score)}
        if status == "match.finished":
            yield status, with_status
        if self._after.get("is_stale") and not self._before.get("is_stale"):
            yield "match.stale", {}

    def _status_change(self) -> NotificationType | None:
        roles = self._roles
        old, new = self._before.get(roles.status), self._after.get(roles.status)
        if new is None or new == old or (old is None and new in roles.unplayed):
            return None
        if new in roles.in_play and (old is None or old in roles.unplayed):
            return "match.started"
        if new in roles.finished and old not in roles.finished:
            return "match.finished"
        return "match.status_changed"

    def _is_rescheduled(self) -> bool:
        """Providers also replace the planned start with the real one, which moves nothing."""
        if self._after.get(self._roles.status) not in (None, *self._roles.unplayed):
            return False
        starts = ((self._before.get(name), self._after.get(name)) for name in self._roles.start)
        return any(old and new and old != new for old, new in starts)

    def _is_new_score(self) -> bool:
        scores = [(self._before.get(n) or 0, self._after.get(n) or 0) for n in self._roles.score]
        if not self._root_change or all(old == new for old, new in scores):
            return False
        return _cause(self._root_change) in _NEWS_CAUSES or all(new <= old for old, new in scores)

    def _of_events(self) -> Iterator[_Announcement]:
        created = self._in_order("c")
        # An event that is replaced in silence has not been taken back.
        is_replaced = any(_cause(change) not in _NEWS_CAUSES for change in created)
        for change in self._in_order("d"):
            if _cause(change) in _NEWS_CAUSES or not is_replaced:
                yield "event.retracted", {"event": change["before"]}
        for change in self._in_order("u"):
            if _cause(change) in _CORRECTION_CAUSES:
                previous = {name: change["before"].get(name) for name in change["changed"]}
                yield "event.corrected", {"event": change["after"], "previous": previous}
        for change in created:
            if _cause(change) in _NEWS_CAUSES:
                yield "event.created", {"event": change["after"]}

    def _in_order(self, op: str) -> list[JsonObject]:
        changes = (change for change in self._events if change["op"] == op)
        return sorted(changes, key=lambda change: self._minute(change["after"] or change["before"]))

    def _minute(self, record: JsonObject) -> float:
        """Infinite where it is unknown."""
        minute = record.get(self._roles.clock) if self._roles.clock else None
        return math.inf if minute is None else float(minute)

    def _previous(self, names: list[str]) -> JsonObject:
        return {name: self._before.get(name) for name in names}

    def _notification(
        self, number: int, type_: NotificationType, more: JsonObject
    ) -> DerivedNotification:
        roles, match = self._roles, self._after
        identity = f"{self._feed_type}/{self._last['transaction']['id']}/{number}"
        id_ = "msg_" + hashlib.blake2b(identity.encode(), digest_size=16).hexdigest()
        data = {"feed_type": self._feed_type, "match": match, **more}
        if user := self._last["source"].get("user"):
            data["corrected_by"] = user
        competition = match.get(roles.competition) if roles.competition else None
        return DerivedNotification(
            id=id_,
            sequence=f"{self._last['source']['version']}.{number:06}",
            type=type_,
            feed_type=self._feed_type,
            match_id=self.match_id,
            competition=None if competition is None else str(competition),
            teams=[str(match[name]) for name in roles.teams if match.get(name) is not None],
            body=notification_body(id_, type_, self._at, data),
        )


def _cause(change: JsonObject) -> str | None:
    cause: str | None = change["source"].get("cause")
    return cause


def _in_utc(date_or_timestamp: str) -> datetime:
    moment = datetime.fromisoformat(date_or_timestamp)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
