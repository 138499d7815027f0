"""Creates topics, and checks that those which exist keep Matchwire's promises."""

import logging
from collections.abc import Collection

from aiokafka.admin import AIOKafkaAdminClient, NewPartitions, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import (
    InvalidConfigurationError,
    InvalidReplicationFactorError,
    KafkaError,
    PolicyViolationError,
    TopicAlreadyExistsError,
    for_code,
)

from matchwire.kafka.topic_specs import SIZE, UNCLEAN, Config, TopicSpec, TopicSpecs, corrections
from matchwire.kafka.topics import Topics
from matchwire.service.message_limits import MIN_MESSAGE_BYTES
from matchwire.service.settings import Settings

log = logging.getLogger(__name__)

_REFUSALS = (PolicyViolationError.errno, InvalidConfigurationError.errno)
_USUAL_CAP = 8 * 2**20
_SET_ON_THE_TOPIC = 1
_HINT = "`matchwire doctor --topics` lists what an administrator must set up"

_checked: set[str] = set()
"""The topics that this process has made or found fit."""


class KafkaSetupError(Exception):
    """The cluster refuses for good, so a person must act."""


class TopicAdmin:
    def __init__(self, admin: AIOKafkaAdminClient, settings: Settings) -> None:
        self._admin, self._settings = admin, settings
        self._names, self.specs = Topics(settings.prefix), TopicSpecs(settings)

    async def ensure(self, specs: Collection[TopicSpec]) -> None:
        """Creates what is missing, and mends what is unfit. Raises KafkaSetupError."""
        existing = set(await self._admin.list_topics())
        if missing := [spec for spec in specs if spec.name not in existing]:
            await self.create(missing)
        found = [spec for spec in specs if spec.name in existing and spec.name not in _checked]
        await self._mend([spec for spec in found if spec.required])
        _checked.update(spec.name for spec in specs)

    async def for_feed_type(self, name: str, partitions: int) -> None:
        await self.ensure(self.specs.of_feed_type(name, partitions))
        await self.grow(name, partitions)

    async def grow(self, feed_type: str, partitions: int) -> None:
        """Gives a feed type's topics equally many partitions, and at least that many."""
        listed = await self._admin.list_topics()
        existing = [s.name for s in self.specs.of_feed_type(feed_type, 0) if s.name in listed]
        described = await self._admin.describe_topics(existing) if existing else []
        counts = {topic["topic"]: len(topic["partitions"]) for topic in described}
        wanted = max([partitions, *counts.values()])
        for name in (name for name in existing if 0 < counts[name] < wanted):
            try:
                await self._admin.create_partitions({name: NewPartitions(wanted)})
            except KafkaError as error:
                if error.retriable or "Authorization" not in type(error).__name__:
                    raise
                raise KafkaSetupError(f"{name} needs {wanted} partitions; {_HINT}") from None

    async def message_limit(self) -> int:
        """The largest message that Matchwire may write. Its first topic has settled that."""
        limits = [self._settings.kafka_max_message_bytes]
        if self._names.outcomes in await self._admin.list_topics():
            stated = (await self.configs([self._names.outcomes])).get(self._names.outcomes, {})
        else:
            stated = {SIZE: (await self._broker_config()).get("message.max.bytes", ("0", 0))}
        if (size := int(stated.get(SIZE, ("0", 0))[0])) >= MIN_MESSAGE_BYTES:
            limits.append(size)
        return min(limits)

    async def configs(self, names: list[str]) -> dict[str, dict[str, tuple[str, int]]]:
        """Each value with its source. A topic that this user may not describe is left out."""
        resources = [ConfigResource(ConfigResourceType.TOPIC, name) for name in names]
        return {
            name: {entry[0]: (entry[1], entry[3]) for entry in entries}
            for answer in (await self._admin.describe_configs(resources) if names else ())
            for code, _, _, name, entries in answer.resources
            if not code
        }

    async def create(self, specs: list[TopicSpec], *, only_validate: bool = False) -> None:
        replicas = self._settings.kafka_replicas or await self._usual_replicas()
        in_sync = {"min.insync.replicas": str(replicas // 2 + 1 if replicas > 2 else 1)}
        limit = await self.message_limit()
        # A managed cluster's policy may cap the size, and may not let the election be set at all.
        attempts: list[Config] = [
            in_sync | {SIZE: str(size)} | election
            for size in dict.fromkeys([limit, min(limit, _USUAL_CAP), MIN_MESSAGE_BYTES])
            for election in ({UNCLEAN: "false"}, {})
        ]
        for common in attempts:
            answer = await self._admin.create_topics(
                [
                    NewTopic(s.name, s.partitions, replicas, topic_configs=common | s.config)
                    for s in specs
                ],
                validate_only=only_validate,
            )
            failed = [
                e for e in answer.topic_errors if e[1] not in (0, TopicAlreadyExistsError.errno)
            ]
            if not failed:
                return
            if failed[0][1] not in _REFUSALS:
                break
        name, code, *detail = failed[0]
        reason = " ".join(
            filter(None, [f"cannot create {name}:", for_code(code).__name__, *detail])
        )
        if for_code(code).retriable or code == InvalidReplicationFactorError.errno:
            raise for_code(code)(reason)  # Brokers may be down just now.
        raise KafkaSetupError(f"{reason}; {_HINT}")

    async def _mend(self, specs: list[TopicSpec]) -> None:
        configs = await self.configs([spec.name for spec in specs])
        limit = await self.message_limit() if configs else 0
        for spec in specs:
            if (config := configs.get(spec.name)) is None:
                log.warning("%s is used unchecked; allow DescribeConfigs on it", spec.name)
            elif wanted := corrections(spec, {n: value for n, (value, _) in config.items()}, limit):
                # This request replaces all of a topic's own settings.
                own = {
                    n: value for n, (value, source) in config.items() if source == _SET_ON_THE_TOPIC
                }
                resource = ConfigResource(
                    ConfigResourceType.TOPIC, spec.name, spec.config | own | wanted
                )
                [answer] = await self._admin.alter_configs([resource])
                changes = ", ".join(f"{name}={value}" for name, value in wanted.items())
                if code := answer.resources[0][0]:
                    raise KafkaSetupError(
                        f"{spec.name} needs {changes}, and the cluster refuses that change "
                        f"({for_code(code).__name__}); {_HINT}"
                    )
                log.warning("%s was unfit, and now has %s", spec.name, changes)

    async def _broker_config(self) -> dict[str, tuple[str, int]]:
        """Empty if this user may not read it."""
        broker = (await self._admin.describe_cluster())["brokers"][0]["node_id"]
        names = dict.fromkeys(("offsets.topic.replication.factor", "message.max.bytes"))
        resource = ConfigResource(ConfigResourceType.BROKER, str(broker), names)
        [answer] = await self._admin.describe_configs([resource])
        return {entry[0]: (entry[1], entry[3]) for entry in answer.resources[0][4]}

    async def _usual_replicas(self) -> int:
        """As for Kafka's own offsets. Counting brokers would miss those that are down just now."""
        name = "offsets.topic.replication.factor"
        if name not in (config := await self._broker_config()):
            raise KafkaSetupError(f"cannot read the broker's {name}; set MATCHWIRE_KAFKA_REPLICAS")
        return int(config[name][0])
