"""Each topic's configuration, and the part of it that the promises depend on."""

from typing import NamedTuple

from matchwire.kafka.topics import Topics
from matchwire.service.settings import Settings

Config = dict[str, str]

SIZE, UNCLEAN, POLICY = "max.message.bytes", "unclean.leader.election.enable", "cleanup.policy"
_TIMESTAMP = "message.timestamp.type"
_DAY_MS = 86_400_000
# An outcome holds a document for review, so it outlasts any outage of rules-api.
OUTCOME_DAYS = 90


class TopicSpec(NamedTuple):
    name: str
    partitions: int
    config: Config
    required: tuple[str, ...] = (POLICY,)
    """The rest is the operator's to change. With none, the topic is not checked at all."""


def corrections(spec: TopicSpec, actual: Config, message_limit: int) -> Config:
    """What an existing topic must be set to."""
    wanted = {name: spec.config[name] for name in spec.required} | {UNCLEAN: "false"}
    wrong = {name: value for name, value in wanted.items() if actual.get(name, value) != value}
    is_too_small = int(actual.get(SIZE, message_limit)) < message_limit
    return wrong | ({SIZE: str(message_limit)} if is_too_small else {})


def _kept_for(days: float) -> Config:
    return {POLICY: "delete", "retention.ms": str(int(days * _DAY_MS))}


class TopicSpecs:
    def __init__(self, settings: Settings) -> None:
        self._names, self._kept = Topics(settings.prefix), _kept_for(settings.raw_retention_days)
        self._partitions = settings.partitions
        lag = str(int(settings.compaction_lag_days * _DAY_MS))
        self._compacted = {POLICY: "compact", "min.compaction.lag.ms": lag}

    def outcomes(self) -> TopicSpec:
        return TopicSpec(self._names.outcomes, self._partitions, _kept_for(OUTCOME_DAYS))

    def of_feed_type(self, name: str, partitions: int) -> list[TopicSpec]:
        """The raw topic comes last, since its partitions are what sets the workers off."""
        names, checkpoints = self._names, {POLICY: "compact", "segment.bytes": str(2**26)}
        # The broker's clock shows a document that was delayed on its way in.
        raw = self._kept | {_TIMESTAMP: "LogAppendTime"}
        return [
            TopicSpec(names.checkpoints(name), partitions, checkpoints),
            TopicSpec(names.normalized(name), partitions, self._compacted),
            TopicSpec(names.raw(name), partitions, raw, (POLICY, _TIMESTAMP)),
        ]

    def golden(self, name: str, partitions: int) -> TopicSpec:
        return TopicSpec(self._names.golden(name), partitions, self._compacted)

    def of_notifications(self, name: str, partitions: int) -> list[TopicSpec]:
        """With the golden topic that they come from, which has the same partitions."""
        own = TopicSpec(self._names.notifications(name), partitions, self._kept)
        return [self.golden(name, partitions), own]

    def incoming(self, provider: str, feed_type: str) -> TopicSpec:
        return TopicSpec(self._names.incoming(provider, feed_type), 1, self._kept, ())
