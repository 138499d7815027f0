"""Replays for the benchmarks that run the whole pipeline."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from aiokafka import AIOKafkaProducer

from benchmarks import replay

_IDS_A_STREAM = 10_000
KINDS = {
    "one match": replay.match_snapshots,
    "a list": replay.list_snapshots,
    "a time-stamped list": partial(replay.list_snapshots, time_stamped=True),
}


@dataclass
class Streams:
    """Several matches, or lists of them, that send a snapshot each in turn."""

    kind: str
    count: int
    first_id: int = _IDS_A_STREAM
    minute: int = -1

    def __post_init__(self) -> None:
        self.ids = [self.first_id + number * _IDS_A_STREAM for number in range(self.count)]
        self._snapshots = [KINDS[self.kind](id_) for id_ in self.ids]

    def rounds(self, count: int) -> Iterator[tuple[int, int, bytes]]:
        """Each snapshot with the id and the minute of the match that shows its arrival."""
        for _ in range(count):
            self.minute += 1
            for id_, snapshots in zip(self.ids, self._snapshots, strict=True):
                yield id_, self.minute, next(snapshots)

    def have_arrived(self, table: str, provider: str | None = None) -> str:
        """A condition in SQL."""
        own = f"provider = '{provider}' AND " if provider else ""
        last = f"match_id = '{self.ids[-1]}' AND minute = {self.minute}"
        return f"EXISTS (SELECT FROM {table} WHERE {own}{last})"


async def produce(kafka: str, topic: str, snapshots: Iterable[tuple[int, int, bytes]]) -> None:
    """As a provider would: keyed by match, and compressed."""
    async with AIOKafkaProducer(bootstrap_servers=kafka, compression_type="lz4") as producer:
        for id_, _, document in snapshots:
            await producer.send(topic, document, str(id_).encode())
        await producer.flush()
