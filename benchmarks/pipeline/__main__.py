"""Snapshots from a provider's topic into PostgreSQL, with every process's CPU counted.

The other contenders are the released commit, and two baselines: a Quix Streams app and a consumer
that upserts every record. Each works off the same backlog, while the others are paused.
"""

import asyncio
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AsyncExitStack, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import process_time

import orjson
import psutil

from benchmarks import peers, servers
from benchmarks.handwritten import KEYS
from benchmarks.measure import Meter, arguments_of, medians, print_table, ratio
from benchmarks.servers import kafka_server, paused, postgres_server, processes_of, running, until
from benchmarks.streams import KINDS, Streams, produce
from matchwire.feedtypes import built_in_feed_types, root_table
from matchwire.postgres.table_schema import SQL_TYPES
from matchwire.service.gc_settings import tune_gc
from tests.release import RELEASED_COMMIT, ReleaseUnavailableError, released_python
from tests.system import PIPELINE, User, unique

arguments = arguments_of(__doc__, KINDS, against=["release", "baselines"])
QUICK = arguments.quick
BASELINES = ("quix", "upsert") if "baselines" in arguments.against else ()
TODAY, RELEASE = "Matchwire", f"release {RELEASED_COMMIT}"
# How many streams there are, and how many snapshots each sends in a run.
SIZES = {"one match": (50, 20), "a list": (10, 60), "a time-stamped list": (10, 30)}
SIZES, RUNS = ({"one match": (2, 2)}, 1) if QUICK else (SIZES, 3)
TABLES = list(root_table(built_in_feed_types()["match"]).walk())


@dataclass
class Contender:
    user: User
    """Of the system whose database it writes to."""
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
def baseline(name: str, user: User, topic: str) -> Iterator[Contender]:
    requirements = Path(__file__).parent / "requirements.txt"
    where = user.kafka, topic, user.stack.env["MATCHWIRE_DATABASE_URL"]
    with peers.start(requirements, f"{__package__}.baselines", name, *where) as process:
        try:
            yield Contender(user, topic, {name: psutil.Process(process.pid)}, f"{name}.match")
        finally:
            process.terminate()


async def new_feed(user: User) -> Contender:
    """A new provider with API-Football's pack, as that system's own version has it."""
    rule_set = (await user.get("/api/feeds/api-football/match"))["rule_set"]
    provider, processes = await user.provider(rule_set), processes_of(user)
    ingest_first = {name: processes[name] for name in ("ingest", *PIPELINE)}
    topic = f"{user.prefix}.in.{provider}.match"
    return Contender(user, topic, ingest_first, "feed.match", provider)


async def run(
    one: Contender, others: list[Contender], streams: Streams, rounds: int
) -> dict[str, float]:
    """CPU seconds and WAL bytes for a snapshot."""
    user, everything = one.user, processes_of(one.user)
    metered = one.processes | {name: everything[name] for name in ("Kafka", "PostgreSQL")}
    with ExitStack() as pauses:
        for other in others:
            for process in other.processes.values() if other.provider else ():
                pauses.enter_context(paused(process))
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
        pairs = [(f"feed.{table.name}", f"{name}.{table.name}") for name in BASELINES]
        pairs += [(f"history.{table.name}", f"quix.history_{table.name}")] * bool(BASELINES)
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


async def compare(users: dict[str, User], kind: str) -> dict[str, dict[str, float]]:
    """Prints the replay's tables, and returns each contender's costs."""
    (count, rounds), user = SIZES[kind], users[TODAY]
    contenders = {name: await new_feed(each) for name, each in users.items()}
    samples, parses = defaultdict(lambda: defaultdict(list)), []
    with ExitStack() as stack:
        for name in BASELINES:
            await make_tables(user, name)
            await servers.create_topic(user.kafka, topic := unique(name))
            contenders[name] = stack.enter_context(baseline(name, user, topic))
        streams = {name: Streams(kind, count) for name in contenders}
        for number in range(RUNS + 1):  # The first run creates the rows, and is not counted.
            for name, one in contenders.items():
                others = [other for other in contenders.values() if other is not one]
                used = await run(one, others, streams[name], rounds if number else 2)
                for part, amount in used.items() if number else ():
                    samples[name][part].append(amount)
            parses.append(parse_seconds(kind))
        await check_alike(user, contenders[TODAY].provider)
    for name in users:
        held = await users[name].review(contenders[name].provider)
        assert not held, f"{name} held part of the replay: {held[0]['message']}"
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
    print_table(
        "Each service's CPU µs",
        ["", *users, "/ orjson.loads"],
        (
            [part, *(1e6 * costs[name][part] for name in users), costs[TODAY][part] / parse]
            for part in contenders[TODAY].processes
        ),
    )
    return costs


async def main(kafka: str, postgres: str, pythons: dict[str, Path | str]) -> None:
    async with AsyncExitStack() as stack:
        users = {
            name: await stack.enter_async_context(running(kafka, postgres, python=python))
            for name, python in pythons.items()
        }
        costs = {kind: await compare(users, kind) for kind in filter(SIZES.get, arguments.only)}
    if RELEASE in pythons:
        totals = {kind: [each[name]["all"] for name in pythons] for kind, each in costs.items()}
        print_table(
            "CPU µs of all processes for a snapshot, against the release",
            ["", *pythons, "ratio"],
            ([kind, 1e6 * a, 1e6 * b, ratio(a, b)] for kind, (a, b) in totals.items()),
        )


pythons: dict[str, Path | str] = {TODAY: sys.executable}
if "release" in arguments.against:
    try:
        pythons[RELEASE] = released_python()
    except ReleaseUnavailableError as error:
        print(f"The release is not measured: {error}")
tune_gc()  # As in the services; otherwise it would slow the parse that they are held to.
with kafka_server() as kafka, postgres_server() as postgres:
    asyncio.run(main(kafka, postgres, pythons))
