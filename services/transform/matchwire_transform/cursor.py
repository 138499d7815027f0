"""How far a raw partition has been applied. It is checkpointed last, so it never runs ahead."""

import msgspec

from matchwire.messages.envelope import Envelope, SourceRecord
from matchwire.messages.publications import RulesPublished
from matchwire_transform.state_store import SqliteStateStore

CURSOR_NAME = b"[]"
_PUSHED = ""
# A push that took longer than this to reach Kafka may have been overtaken by a newer one.
_DELAYED_MICROSECONDS = 2_000_000


class InputPosition(msgspec.Struct, array_like=True):
    """The last document of an ordered input: HTTP, or one partition of a provider's topic."""

    arrival: int = 0
    offset: int = -1
    timestamp: int = -1


class Cursor(msgspec.Struct):
    epoch: int = 0
    """The second of the raw partition's first record, so that versions rise even in a new Kafka."""
    offset: int = -1
    timestamp: int = -1
    """The highest so far. No record that was read before can have a higher one."""
    rules_versions: dict[str, int] = {}
    """For each provider, the highest that was used or announced. No owner may use an older one."""
    inputs: dict[str, InputPosition] = msgspec.field(default_factory=dict, name="lanes")

    @property
    def version(self) -> str:
        return f"{self.epoch:04}.{self.offset:015}"

    def has_passed(self, offset: int, timestamp: int) -> bool:
        return offset <= self.offset and timestamp <= self.timestamp

    def advance(self, offset: int, timestamp: int) -> None:
        if offset <= self.offset or not self.epoch:
            self.epoch = max(self.epoch + 1, timestamp // 1000)
        self.offset, self.timestamp = offset, max(self.timestamp, timestamp)

    def require(self, publication: RulesPublished) -> None:
        known = self.rules_versions.get(publication.provider, 0)
        self.rules_versions[publication.provider] = max(known, publication.rules_version)

    def admit(self, envelope: Envelope, timestamp: int) -> bool:
        """False for a record that the relay has sent twice.

        Within an input the order decides, not the senders' clocks, so this may move the arrival on.
        """
        if envelope.attempt:
            return True
        origin = envelope.origin
        last = self._position_in(origin)
        if origin:
            if origin.offset <= last.offset and origin.timestamp <= last.timestamp:
                return False
            last.offset, last.timestamp = origin.offset, max(last.timestamp, origin.timestamp)
        elif timestamp * 1000 - envelope.arrival > _DELAYED_MICROSECONDS:
            last.arrival = max(last.arrival, envelope.arrival)
            return True
        last.arrival = envelope.arrival = max(envelope.arrival, last.arrival + 1)
        return True

    def _position_in(self, origin: SourceRecord | None) -> InputPosition:
        """A recreated topic is a new input: its offsets start again, and its times may be old."""
        if not origin:
            return self.inputs.setdefault(_PUSHED, InputPosition())
        without_id = f"{origin.topic}/{origin.partition}"
        name = f"{without_id}/{origin.topic_id}" if origin.topic_id else without_id
        if name not in self.inputs:
            # Release 0.1.0 stored no topic ids.
            self.inputs[name] = self.inputs.pop(without_id, InputPosition())
        return self.inputs[name]


def stored_cursor(store: SqliteStateStore) -> Cursor:
    stored = next(store.entries(CURSOR_NAME), None)
    return msgspec.json.decode(stored.value, type=Cursor) if stored else Cursor()
