"""Loads a book store's star, then complete snapshots with ever more of it changed.

It compares Matchwire with its own full reload, TRUNCATE and COPY, dlt, pygrametl and petl.
"""

import asyncio
import json
import subprocess
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks import peers, star
from benchmarks.loader_driver import Cost, check_rows, peer
from benchmarks.measure import Meter, arguments_of, print_table
from benchmarks.servers import kafka_server, postgres_server, processes_of, running, wal_position
from examples.bookstore.snapshots import Bookstore
from matchwire.definitions import load_yaml
from tests.system import User

QUICK = arguments_of(__doc__).quick
ROWS, STEPS, REPEATS = (600, [5], 1) if QUICK else (60_000, [1, 5, 10, 20, 25, 30, 40, 45], 3)
TABLES = ["sale"] if QUICK else list(star.COLUMNS)
TOOLS = () if QUICK else ("dlt", "pygrametl", "petl")
RELOAD, COPY = "Matchwire's full reload", "TRUNCATE and COPY"
PLOT = peers.ROOT / "docs" / "images" / "incremental-loading.png"


def example(part: str, table: str) -> dict:
    return load_yaml((star.EXAMPLE / part / f"{table}.yaml").read_bytes())


async def new_provider(user: User) -> str:
    name = await user.provider()
    for table in TABLES:
        await user.publish(name, example("rules", table) | {"provider": name}, table)
    return name


async def push(user: User, provider: str, folder: Path) -> Cost:
    """Counts the four services, Kafka and PostgreSQL."""
    files = {table: (folder / f"{table}.csv").read_bytes() for table in TABLES}
    meter = Meter(processes_of(user))
    for sent in [await user.send(provider, data, table) for table, data in files.items()]:
        assert (await user.outcome(sent))["status"] != "held"
    return Cost(sum(meter.cpu().values()), meter.wall())


async def truncate_and_copy(user: User, folder: Path) -> Cost:
    meter = Meter({"client": psutil.Process(), "server": processes_of(user)["PostgreSQL"]})
    async with user.db.acquire() as connection, connection.transaction():
        for table in TABLES:
            await connection.execute(f"TRUNCATE plain.{table}")
            options = {"schema_name": "plain", "format": "csv", "header": True}
            await connection.copy_to_table(table, source=folder / f"{table}.csv", **options)
    return Cost(sum(meter.cpu().values()), meter.wall())


async def with_wal(user: User, load) -> Cost:
    before = await wal_position(user.db)
    cost = await load()
    return cost._replace(wal=await wal_position(user.db) - before)


async def measure(user: User, folder: Path, stack: ExitStack) -> dict[str, dict[int, list[Cost]]]:
    await user.db.execute("CREATE SCHEMA plain")
    for table in TABLES:
        await user.call("POST", "/api/feed-types", definition=example("feed-types", table))
        key = f"PRIMARY KEY ({table}_id)"
        await user.db.execute(f"CREATE TABLE plain.{table} ({star.definition(table)}, {key})")
    provider, url = await new_provider(user), user.stack.env["MATCHWIRE_DATABASE_URL"]
    contenders = {
        "Matchwire": partial(push, user, provider, folder),
        COPY: partial(truncate_and_copy, user, folder),
    }
    sources = {"Matchwire": f"feed.{{}} WHERE provider = '{provider}'", COPY: "plain.{}"}
    for tool in (stack.enter_context(peer(name, url)) for name in TOOLS):
        contenders[tool.tool] = partial(asyncio.to_thread, tool.load, folder)
        sources[tool.tool] = f"{tool.schema}.{{}} WHERE valid_to IS NULL"

    store, costs = Bookstore(ROWS), defaultdict(lambda: defaultdict(list))
    for step in [0, *STEPS]:
        for _ in range(REPEATS if step else 1):
            store.change(step)
            store.write(folder)
            for contender, load in contenders.items():
                costs[contender][step].append(await with_wal(user, load))
        for contender, table in ((contender, table) for contender in sources for table in TABLES):
            await check_rows(user.db, sources[contender].format(table), table, store.tables[table])
    # A reload does the same work whatever has changed. Emptying the tables is not counted.
    for _ in range(REPEATS):
        cost = await with_wal(user, partial(push, user, await new_provider(user), folder))
        for step in STEPS:
            costs[RELOAD][step].append(cost)
    return costs


async def main(kafka: str, postgres: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with running(kafka, postgres) as user:
            with ExitStack() as stack:
                costs = await measure(user, Path(folder), stack)
    units = {"CPU seconds": ("cpu", 1), "Seconds": ("wall", 1), "WAL, MB": ("wal", 1e-6)}
    panels = {
        label: {
            contender: [
                scale * median(getattr(cost, name) for cost in by_step[step]) for step in STEPS
            ]
            for contender, by_step in costs.items()
        }
        for label, (name, scale) in units.items()
    }
    for label, contenders in panels.items():
        rows = ([contender, *map(float, figures)] for contender, figures in contenders.items())
        print_table(f"{label}, for {ROWS:,} rows", ["changed", *(f"{s}%" for s in STEPS)], rows)
    if not QUICK:
        requirements = Path(__file__).parent / "requirements.txt"
        with peers.start(requirements, f"{__package__}.plot", PLOT, stdin=subprocess.PIPE) as plot:
            del panels["Seconds"]
            plot.communicate(json.dumps([STEPS, panels]).encode())


with kafka_server() as kafka, postgres_server() as postgres:
    asyncio.run(main(kafka, postgres))
