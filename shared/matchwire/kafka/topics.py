"""The topics: their names, and the configuration that the promises depend on."""

from dataclasses import dataclass

from aiokafka.admin import AIOKafkaAdminClient, NewPartitions, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import KafkaError, TopicAlreadyExistsError, for_code

from matchwire.kafka.clients import MAX_MESSAGE_BYTES
from matchwire.service.settings import Settings

_DAY_MS = 86_400_000
# An outcome holds a document for review, so it outlasts any outage of rules-api.
OUTCOME_DAYS = 90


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

    def notifications(self, feed_type: str) -> str:
        return f"{self.prefix}.notifications.{feed_type}"

    def checkpoints(self, feed_type: str) -> str:
        return f"{self.prefix}.checkpoints.{feed_type}"

    @property
    def outcomes(self) -> str:
        return f"{self.prefix}.outcomes"

    def group(self, *purpose: str) -> str:
        return ".".join((self.prefix, *purpose))


class TopicAdmin:
    """Creates what is missing and leaves the rest as the operator has it."""

    def __init__(self, admin: AIOKafkaAdminClient, settings: Settings) -> None:
        self._admin, self._settings = admin, settings
        self._names = Topics(settings.prefix)
        self._kept = {"retention.ms": str(int(settings.raw_retention_days * _DAY_MS))}
        lag = str(int(settings.compaction_lag_days * _DAY_MS))
        self.compacted = {"cleanup.policy": "compact", "min.compaction.lag.ms": lag}

    async def for_outcomes(self) -> None:
        await self.create({self._names.outcomes: {"retention.ms": str(OUTCOME_DAYS * _DAY_MS)}}, 1)

    async def for_feed_type(self, name: str, partitions: int) -> None:
        names = self._names
        state = {
            names.checkpoints(name): {"cleanup.policy": "compact", "segment.bytes": str(2**26)},
            names.normalized(name): self.compacted,
        }
        # The broker's clock shows a document that was delayed on its way in.
        raw = self._kept | {"message.timestamp.type": "LogAppendTime"}
        await self.create(state | {names.raw(name): raw}, partitions)
        await self.grow(name, partitions)

    async def for_notifications(self, name: str, partitions: int) -> None:
        """With the golden topic that they come from, which has the same partitions."""
        names = self._names
        configs = {names.golden(name): self.compacted, names.notifications(name): self._kept}
        await self.create(configs, partitions)

    async def for_feeds(self, topics: list[str]) -> None:
        await self.create(dict.fromkeys(topics, self._kept), 1)

    async def create(self, configs: dict[str, dict[str, str]], partitions: int) -> None:
        existing = set(await self._admin.list_topics())
        if not (missing := {name: c for name, c in configs.items() if name not in existing}):
            return
        replicas = self._settings.kafka_replicas or await self._usual_replicas()
        common = {
            "max.message.bytes": str(MAX_MESSAGE_BYTES),
            "min.insync.replicas": str(replicas // 2 + 1 if replicas > 2 else 1),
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

    async def grow(self, feed_type: str, partitions: int) -> None:
        """Gives a feed type's topics equally many partitions, and at least that many."""
        names = self._names
        # The raw topic comes last, since its partitions are what sets the workers off.
        kinds = (names.checkpoints, names.normalized, names.raw)
        listed = await self._admin.list_topics()
        existing = [name for kind in kinds if (name := kind(feed_type)) in listed]
        described = await self._admin.describe_topics(existing) if existing else []
        counts = {topic["topic"]: len(topic["partitions"]) for topic in described}
        wanted = max([partitions, *counts.values()])
        for name in (name for name in existing if 0 < counts[name] < wanted):
            await self._admin.create_partitions({name: NewPartitions(wanted)})

    async def _usual_replicas(self) -> int:
        """As for Kafka's own offsets. Counting brokers would miss those that are down just now."""
        name = "offsets.topic.replication.factor"
        broker = (await self._admin.describe_cluster())["brokers"][0]["node_id"]
        resource = ConfigResource(ConfigResourceType.BROKER, str(broker), {name: None})
        [answer] = await self._admin.describe_configs([resource])
        [(code, _, _, _, entries)] = answer.resources
        if code or not entries:
            raise KafkaError(f"cannot read the broker's {name}; set MATCHWIRE_KAFKA_REPLICAS")
        return int(entries[0][1])
