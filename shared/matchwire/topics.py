"""The topics: their names, and the configuration that the promises depend on."""

from dataclasses import dataclass

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.errors import TopicAlreadyExistsError, for_code

from matchwire.kafka import MAX_MESSAGE_BYTES
from matchwire.settings import Settings

_DAY_MS = 86_400_000


@dataclass(frozen=True)
class Topics:
    prefix: str

    def incoming(self, provider: str, feed_type: str) -> str:
        return f"{self.prefix}.in.{provider}.{feed_type}"

    def raw(self, feed_type: str) -> str:
        return f"{self.prefix}.raw.{feed_type}"

    def normalized(self, feed_type: str) -> str:
        return f"{self.prefix}.normalized.{feed_type}"

    def golden(self, feed_type: str) -> str:
        return f"{self.prefix}.golden.{feed_type}"

    def checkpoints(self, feed_type: str) -> str:
        return f"{self.prefix}.checkpoints.{feed_type}"

    @property
    def outcomes(self) -> str:
        return f"{self.prefix}.outcomes"

    def group(self, *purpose: str) -> str:
        return ".".join((self.prefix, *purpose))


class TopicMaker:
    """Creates what is missing and leaves the rest as the operator has it."""

    def __init__(self, admin: AIOKafkaAdminClient, settings: Settings) -> None:
        self._admin, self._settings = admin, settings
        self._names = Topics(settings.prefix)
        self._kept = {"retention.ms": str(int(settings.raw_retention_days * _DAY_MS))}
        lag = str(int(settings.compaction_lag_days * _DAY_MS))
        self.compacted = {"cleanup.policy": "compact", "min.compaction.lag.ms": lag}

    async def for_outcomes(self) -> None:
        # An outcome holds a document for review, so it outlasts any outage of rules-api.
        await self.create({self._names.outcomes: {"retention.ms": str(90 * _DAY_MS)}}, 1)

    async def for_feed_type(self, name: str, partitions: int) -> None:
        names = self._names
        state = {
            names.checkpoints(name): {"cleanup.policy": "compact", "segment.bytes": str(2**26)},
            names.normalized(name): self.compacted,
        }
        await self.create(state | {names.raw(name): self._kept}, partitions)

    async def for_feeds(self, topics: list[str]) -> None:
        await self.create(dict.fromkeys(topics, self._kept), 1)

    async def create(self, configs: dict[str, dict[str, str]], partitions: int) -> None:
        existing = set(await self._admin.list_topics())
        if not (missing := {name: c for name, c in configs.items() if name not in existing}):
            return
        replicas = min(3, len((await self._admin.describe_cluster())["brokers"]))
        common = {
            "max.message.bytes": str(MAX_MESSAGE_BYTES),
            "min.insync.replicas": str(max(1, replicas - 1)),
            "unclean.leader.election.enable": "false",
        }
        answer = await self._admin.create_topics(
            [
                NewTopic(name, partitions, replicas, topic_configs=common | config)
                for name, config in missing.items()
            ]
        )
        for name, code, *detail in answer.topic_errors:
            if code not in (0, TopicAlreadyExistsError.errno):
                raise for_code(code)(f"cannot create the topic {name}: {detail}")
