"""Golden transactions straight from their topic. It needs the `kafka` extra."""

from collections import defaultdict
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Any

from aiokafka import AIOKafkaConsumer

from matchwire_client.changes import ChangeRecord, TransactionBuffer
from matchwire_client.models import parse_json


class KafkaSource:
    """A live view's source of transactions. It joins no consumer group."""

    def __init__(self, bootstrap_servers: str, prefix: str = "matchwire", **options: Any) -> None:
        """`prefix` starts the topics' names. `options` go to aiokafka, as for TLS and SASL."""
        self._prefix = prefix
        self._options = {"bootstrap_servers": bootstrap_servers, **options}

    async def follow(
        self, feed_type: str, load: Callable[[], Awaitable[str]]
    ) -> AsyncGenerator[list[ChangeRecord] | None, None]:
        """Raises LookupError without the topic, and KafkaError if no broker answers at first."""
        topic = f"{self._prefix}.golden.{feed_type}"
        # Subscribing to a mistyped topic would create it, on a broker that allows that.
        async with AIOKafkaConsumer(**self._options) as probe:
            if topic not in await probe.topics():
                raise LookupError(f"there is no topic {topic}; check the prefix and the feed type")
        async with AIOKafkaConsumer(topic, auto_offset_reset="earliest", **self._options) as reader:
            # A change is committed before it is on the topic, so `load` sees all before these ends.
            for at, end in (await reader.end_offsets(list(reader.assignment()))).items():
                reader.seek(at, end)
            position = await load()
            buffers = defaultdict[int, TransactionBuffer](TransactionBuffer)
            while True:
                for at, records in (await reader.getmany(timeout_ms=1000)).items():
                    buffer = buffers[at.partition]
                    for record in (record for record in records if record.value):
                        change = ChangeRecord.model_validate(parse_json(record.value))
                        if change.source.version > position:
                            if ended := buffer.end_before(change):
                                yield ended
                            if ended := buffer.add(change):
                                yield ended
                yield None
