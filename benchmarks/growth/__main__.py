"""What ten times the document, the live matches and the stored rows cost, and a second worker."""

import asyncio
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from statistics import median

from benchmarks import replay
from benchmarks.engine import Engine, running_mapper
from benchmarks.growth import workers
from benchmarks.measure import arguments_of, print_table
from benchmarks.servers import kafka_server, postgres_server
from benchmarks.sink.from_rows import empty_sink
from matchwire.service.gc_settings import tune_gc
from tests.system import new_database

arguments = arguments_of(__doc__, ["documents", "matches", "rows", "workers"])
QUICK = arguments.quick


def timed(work: Callable[[bytes], object], document: bytes) -> float:
    start = time.process_time()
    work(document)
    return 1e6 * (time.process_time() - start)


def peak_megabytes() -> float:
    return getrusage(RUSAGE_SELF).ru_maxrss / 1024


def apart(function: Callable[[int, Path], list], size: int) -> list:
    """In a process of its own, so that the memory is this work's alone."""
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("fork")) as pool,
    ):
        return pool.submit(function, size, Path(folder)).result()


def longer_list(matches: int, folder: Path) -> list:
    snapshots, mapper = replay.list_snapshots(1, matches), running_mapper("api-football")
    mapper.map(replay.read(replay.SEASON))
    engine, document = Engine(mapper, folder), next(snapshots)
    before = peak_megabytes()
    first = timed(engine.process_and_store, document)
    later = median(
        timed(engine.process_and_store, d) for d in islice(snapshots, 2 if QUICK else 15)
    )
    return [
        matches,
        len(document) // 1000,
        first / matches,
        later / matches,
        peak_megabytes() - before,
    ]


def more_matches(matches: int, folder: Path) -> list:
    engine = Engine(running_mapper("api-football"), folder)
    # One replay serves all, so that the replays themselves take no memory.
    snapshots, costs = replay.match_snapshots(999_999_999), []
    engine.process_and_store(replay.read(replay.MATCH))
    before = peak_megabytes()
    for document in islice(snapshots, 2 if QUICK else 4):
        own = (document.replace(b"999999999", b"%d" % id_) for id_ in range(matches))
        costs.append([timed(engine.process_and_store, one) for one in own])
    later = sum(costs[-1]) / matches
    return [matches, 637 * matches, later, peak_megabytes() - before]


async def more_rows(url: str) -> list[list]:
    rows, load, stored = [], 200 if QUICK else 30_000, 0
    async with empty_sink(url) as sink:
        for size in (2 * load, 20 * load):
            while stored < size:
                await sink.write(sink.sales.new(load))
                stored += load
            await sink.pool.execute("VACUUM ANALYZE")
            costs = [await sink.write(sink.sales.scattered(load // 3)) for _ in range(5)]
            disk = await sink.pool.fetchval(
                "SELECT pg_total_relation_size('feed.sale')"
                " + pg_total_relation_size('history.sale')"
            )
            cost = median(sum(cost.values()) for cost in costs)
            rows.append([size, 1e6 * cost / (load // 3), disk / 1e6])
    return rows


tune_gc()
if "documents" in arguments.only:
    print_table(
        "A longer list: CPU µs for each of its matches",
        ["matches", "KB", "first snapshot", "1% changed", "memory, MB"],
        [apart(longer_list, size) for size in ((38,) if QUICK else (380, 3800))],
    )
if "matches" in arguments.only:
    print_table(
        "More live matches, each with snapshots of its own",
        ["matches", "records", "CPU µs a snapshot", "memory, MB"],
        [apart(more_matches, size) for size in ((2,) if QUICK else (100, 1000, 2000))],
    )
if "rows" in arguments.only:
    with postgres_server() as postgres:
        rows = asyncio.run(more_rows(new_database(postgres)))
    print_table("More stored rows", ["rows", "CPU µs an update", "disk, MB"], rows)
if "workers" in arguments.only and not QUICK:
    with kafka_server() as kafka, postgres_server() as postgres:
        rows = asyncio.run(workers.throughput(kafka, postgres))
    print_table("Transform workers", ["workers", "snapshots a second", "CPU µs a snapshot"], rows)
