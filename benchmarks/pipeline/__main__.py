"""Snapshots from a provider's topic into PostgreSQL, with every process's CPU counted.

The rivals are a Quix Streams app and a consumer that upserts every record; see rivals.py.
Each works off the same backlog, while the others are paused.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import process_time

import orjson
import psutil

from benchmarks import peers, servers
from benchmarks.by_hand import KEYS
from benchmarks.feeding import KINDS, Streams, produce
from benchmarks.measure import Meter, arguments_of, medians, print_table, ratio
from benchmarks.servers import kafka_server, paused, postgres_server, processes_of, running, until
from matchwire.feedtypes import built_in_feed_types, root_table
from matchwire.postgres.table_schema import SQL_TYPES
from matchwire.service.gc_settings import tune_gc
from tests.system import User

arguments = arguments_of(__doc__, [*KINDS, "rivals"])
QUICK = arguments.quick
RIVALS = ("quix", "upsert") if "rivals" in arguments.only and not QUICK else ()
# How many streams there are, and how many snapshots each sends in a run.
SIZES = {"one match": (50, 20), "a list": (10, 60), "a restless list": (10, 30)}
SIZES, RUNS = ({"one match": (2, 2)}, 1) if QUICK else (SIZES, 3)
TABLES = list(root_table(built_in_feed_types()["match"]).walk())


@dataclass
class Contender:
    topic: str
    processes: dict[str, psutil.Process]
    """The first reads the topic."""
    table: str
    provider: str | None = None


async def make_tables(user: User, schema: str) -> None:
    await user.db.execute(f"DROP SCHEMA IF EXISTS {schema} CASCADE; CREATE SCHEMA {schema}")
    for table in TABLES:
        columns = ", ".join(f"{n} {SQL_TYPES[field.type]}" for n, field in table.columns.items())
        key = ", ".join(KEYS[table.name])
        await user.db.execute(
            f"""CREATE TABLE {schema}.{table.name} ({columns}, PRIMARY KEY ({key}));
            CREATE TABLE {schema}.history_{table.name} ({columns},
                valid_from timestamptz, valid_to timestamptz, PRIMARY KEY ({key}, valid_from))"""
        )


@contextmanager
def rival(name: str, user: User, topic: str) -> Iterator[Contender]:
    requirements = Path(__file__).parent / "requirements.txt"
    where = user.kafka, topic, user.stack.env["MATCHWIRE_DATABASE_URL"]
    with peers.start(requirements, f"{__package__}.rivals", name, *where) as process:
        try:
            yield Contender(topic, {name: psutil.Process(process.pid)}, f"{name}.match")
        finally:
            process.terminate()


async def run(user: User, one: Contender, streams: Streams, rounds: int) -> dict[str, float]:
    """CPU seconds and WAL bytes for a snapshot."""
    everything = processes_of(user)
    metered = one.processes | {name: everything[name] for name in ("Kafka", "PostgreSQL")}
    with ExitStack() as others:
        for name in () if one.provider else user.stack.services:
            others.enter_context(paused(everything[name]))
        with paused(next(iter(one.processes.values()))):
            await produce(user.kafka, one.topic, streams.rounds(rounds))
            wal, meter = await servers.wal_position(user.db), Meter(metered)
        await until(user.db, streams.have_arrived(one.table, one.provider))
        await asyncio.sleep(0.2)  # For the checkpoints and the journal.
        used = meter.cpu()
    used |= {"all": sum(used.values()), "WAL": await servers.wal_position(user.db) - wal}
    return {name: total / (rounds * streams.count) for name, total in used.items()}


async def check_alike(user: User, provider: str) -> None:
    for table in TABLES:
        columns, own = ", ".join(table.columns), f"WHERE provider = '{provider}'"
        pairs = [(f"feed.{table.name}", f"{name}.{table.name}") for name in RIVALS]
        pairs += [(f"history.{table.name}", f"quix.history_{table.name}")] * bool(RIVALS)
        for ours, theirs in pairs:
            a, b = f"SELECT {columns} FROM {ours} {own}", f"SELECT {columns} FROM {theirs}"
            odd = await user.db.fetch(
                f"({a} EXCEPT ALL {b}) UNION ALL ({b} EXCEPT ALL {a}) LIMIT 2"
            )
            assert not odd, f"{ours} and {theirs} differ: {odd}"


def parse_seconds(kind: str) -> float:
    documents = [document for *_, document in Streams(kind, 1).rounds(5 if QUICK else 50)]
    start = process_time()
    for document in documents:
        orjson.loads(document)
    return (process_time() - start) / len(documents)


async def compare(user: User, kind: str) -> None:
    count, rounds = SIZES[kind]
    provider, services = await user.provider("api-football"), processes_of(user)
    ours = {name: services[name] for name in ("ingest", "transform", "sink", "rules-api")}
    topic = f"{user.prefix}.in.{provider}.match"
    contenders = {"Matchwire": Contender(topic, ours, "feed.match", provider)}
    samples, parses = defaultdict(lambda: defaultdict(list)), []
    with ExitStack() as stack:
        for name in RIVALS:
            await make_tables(user, name)
            await servers.create_topic(user.kafka, topic := f"{provider}.{name}")
            contenders[name] = stack.enter_context(rival(name, user, topic))
        streams = {name: Streams(kind, count) for name in contenders}
        for number in range(RUNS + 1):  # The first run creates the rows, and is not counted.
            for name, one in contenders.items():
                used = await run(user, one, streams[name], rounds if number else 2)
                for part, amount in used.items() if number else ():
                    samples[name][part].append(amount)
            parses.append(parse_seconds(kind))
        await check_alike(user, provider)
    costs = {name: medians(parts) for name, parts in samples.items()}
    print_table(
        f"{kind}: {count} streams, for each snapshot",
        ["", "own CPU µs", "Kafka", "PostgreSQL", "snapshots a CPU second", "WAL bytes"],
        (
            [
                name,
                1e6 * sum(cost[part] for part in contenders[name].processes),
                *(1e6 * cost[part] for part in ("Kafka", "PostgreSQL")),
                ratio(1, cost["all"]),
                round(cost["WAL"]),
            ]
            for name, cost in costs.items()
        ),
    )
    parse = medians({"parse": parses})["parse"]
    rows = [[name, 1e6 * (cpu := costs["Matchwire"][name]), cpu / parse] for name in ours]
    print_table("Of Matchwire's own", ["", "CPU µs", "/ orjson.loads"], rows)


async def main(kafka: str, postgres: str) -> None:
    async with running(kafka, postgres) as user:
        for kind in filter(SIZES.get, arguments.only):
            await compare(user, kind)


tune_gc()  # As in the services; otherwise it would slow the parse that they are held to.
with kafka_server() as kafka, postgres_server() as postgres:
    asyncio.run(main(kafka, postgres))
