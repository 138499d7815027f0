"""How many snapshots a second one transform worker takes off a backlog, and how many two do."""

import asyncio
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import psutil
from aiokafka import AIOKafkaConsumer, TopicPartition

from benchmarks.measure import Meter, listener
from benchmarks.servers import paused, processes_of, running
from benchmarks.streams import Streams, produce
from matchwire_cli.local.server import wait_until_ready
from matchwire_cli.local.service import LocalService
from tests.system import User

FEEDS, MATCHES, ROUNDS, RUNS = 4, 15, 40, 3


async def _until_holds(user: User, topic: str, records: int, partitions: int) -> None:
    places = [TopicPartition(f"{user.prefix}.{topic}", number) for number in range(partitions)]
    async with asyncio.timeout(600), AIOKafkaConsumer(bootstrap_servers=user.kafka) as consumer:
        while sum((await consumer.end_offsets(places)).values()) < records:  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def _held_by(user: User, topic: str) -> int:
    async with AIOKafkaConsumer(bootstrap_servers=user.kafka) as consumer:
        at = TopicPartition(f"{user.prefix}.{topic}", 0)
        return (await consumer.end_offsets([at]))[at]


async def _work_off(user: User, feeds: dict[str, Streams], workers: list[psutil.Process], rounds):
    """Snapshots a second, and the workers' CPU seconds for each. The other services are paused."""
    processes, snapshots = processes_of(user), FEEDS * MATCHES * rounds
    with paused(processes["sink"]), paused(processes["rules-api"]):
        with ExitStack() as waiting:
            for worker in workers:
                waiting.enter_context(paused(worker))
            for provider, streams in feeds.items():
                topic = f"{user.prefix}.in.{provider}.match"
                await produce(user.kafka, topic, streams.rounds(rounds))
            sent = sum((streams.minute + 1) * MATCHES for streams in feeds.values())
            await _until_holds(user, "raw.match", sent, FEEDS)
            outcomes = await _held_by(user, "outcomes")
            meter = Meter({str(worker.pid): worker for worker in workers})
        await _until_holds(user, "outcomes", outcomes + snapshots, 1)
        return snapshots / meter.wall(), sum(meter.cpu().values()) / snapshots


async def throughput(kafka: str, postgres: str) -> list[list]:
    rows = []
    async with running(kafka, postgres, partitions=FEEDS) as user:
        providers = [await user.provider("api-football") for _ in range(FEEDS)]
        feeds = {provider: Streams("one match", MATCHES) for provider in providers}
        for provider, streams in feeds.items():
            for *_, document in streams.rounds(1):
                await user.push(provider, document)
        first = user.stack.services["transform"]
        workers = [listener(first.url)]
        with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
            for count in (1, 2):
                if count == 2:
                    second = LocalService("transform", Path(folder), first._command, 0)
                    second.settings = first.settings
                    stack.callback(second.stop)
                    second.reserve_port()
                    second.launch()
                    wait_until_ready([second, first])
                    workers.append(listener(second.url))
                await _work_off(user, feeds, workers, 5)
                runs = [await _work_off(user, feeds, workers, ROUNDS) for _ in range(RUNS)]
                rate, cpu = map(median, zip(*runs, strict=True))
                rows.append([count, rate, 1e6 * cpu])
    return rows
