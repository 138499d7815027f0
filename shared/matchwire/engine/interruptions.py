"""Suspends all that is open when a stream misses its heartbeats, or says that it is out of step."""

from collections.abc import Iterator

from matchwire.cdc.clocks import change_version
from matchwire.cdc.differ import Arrival
from matchwire.cdc.difference import Change, Difference
from matchwire.cdc.state import FeedState, RecordGroup, Stored
from matchwire.cdc.suspension import STREAM, interrupted_at
from matchwire.rules import Mapper
from matchwire.rules.records import Key

HEARTBEAT_CHECK = "heartbeat_check"
"""In `meta`: the document is empty, and comes from the transform when a heartbeat is overdue."""


def next_deadline(mapper: Mapper, state: FeedState) -> int | None:
    """The arrival time from which a heartbeat is overdue."""
    if not (seconds := mapper.bundle.rule_set.heartbeat_seconds):
        return None
    heard = state.root(STREAM).notes.get("heard", {}).values()
    return min((arrival + int(seconds * 10**6) for _, arrival in heard), default=None)


class Interruptions:
    """For one document. Its `difference` comes before that of the document's own records."""

    def __init__(self, mapper: Mapper, state: FeedState, arrival: Arrival) -> None:
        self._mapper, self._state, self._arrival = mapper, state, arrival
        self._patience = int((mapper.bundle.rule_set.heartbeat_seconds or 0) * 10**6)
        self.difference = Difference()

    def check_deadlines(self) -> None:
        heard = self._state.root(STREAM).notes.get("heard", {}) if self._patience else {}
        for sender, (stated, arrival) in list(heard.items()):
            if arrival + self._patience < self._arrival.time:
                del heard[sender]
                self.difference.roots[STREAM] = None
                self.interrupt(stated + self._patience)

    def note_heard(self, sender: str, stated: int | None) -> None:
        """Once heartbeats name their senders, only they count."""
        if not self._patience:
            return
        notes, time = self._state.root(STREAM).notes, self._arrival.time
        heard = notes.setdefault("heard", {})
        is_rerun = time < notes.get("last_arrival", 0)
        if is_rerun or (not sender and heard.keys() - {""}):
            return
        last_stated, _ = heard.pop(sender, None) or heard.pop("", None) or (0, 0)
        heard[sender] = [max(last_stated, min(stated or time, time)), time]
        notes["last_arrival"] = time
        self.difference.roots[STREAM] = None

    def interrupt(self, stated: int | None) -> None:
        stated = min(stated or self._arrival.time, self._arrival.time)
        if stated <= interrupted_at(self._state):
            return
        self._state.root(STREAM).notes["interrupted_at"] = stated
        self.difference.roots[STREAM] = None
        for key in self._state.root_keys():
            if changes := list(self._suspend(key, stated)):
                self.difference.changes += changes
                self.difference.counts.changed += len(changes)
                self.difference.roots[key] = None

    def _suspend(self, root: Key, stated: int) -> Iterator[Change]:
        declared = self._mapper.bundle.feed_type.guards.suspension
        assert declared
        table, above, field = self._mapper.root, Key(), declared.field
        if declared.collection:
            table, above = table.children[declared.collection], root
        own, version = self._state.root(root), change_version(self._arrival.version, 0)
        group = own.groups.get((table.name, above), RecordGroup())
        confirming = [
            name
            for name, layout in self._mapper.layouts.items()
            if field in layout.written.get(table.name, ())
        ]
        for key, (previous, row) in list(group.records.items()):
            # After a crash, a later document may have written it already.
            if row is None or row.get(field) or previous >= version:
                continue
            known = (group.listed, group.watermarks.get(key, {}))
            if not any(by[n].stated > stated for by in known for n in confirming if n in by):
                after = dict.fromkeys(table.columns) | row | {field: True}
                group.records[key] = Stored(version, after)
                own.transients.clear()
                yield Change(table, above + key, row, after, [field], version, previous, None)
