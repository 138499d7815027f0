"""From parsed rows into PostgreSQL, counting the client's and the server's CPU."""

import csv
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path

import psutil

from benchmarks import star
from benchmarks.loader_driver import check_rows, peer
from benchmarks.measure import Meter, listener, medians
from benchmarks.sink.changes import TABLE, Sales
from matchwire.postgres import database
from matchwire.postgres.table_schema import migrate_tables
from matchwire.service.settings import Settings
from matchwire_sink.values import decode_change
from matchwire_sink.writer import PLAN_ONCE, TableWriter

BATCH = 5000


class Sink:
    def __init__(self, pool: database.Pool, url: str) -> None:
        self.pool, self.sales, self._writer = pool, Sales(), TableWriter(TABLE)
        self._metered = {"client": psutil.Process(), "server": listener(url)}

    async def write(self, rows: list[dict]) -> dict[str, float]:
        changes = [decode_change(message.value) for message in self.sales.messages(rows)]
        meter = Meter(self._metered)
        for start in range(0, len(changes), BATCH):
            async with database.transaction(self.pool) as connection:
                await connection.execute(PLAN_ONCE)
                await self._writer.write(connection, changes[start : start + BATCH])
        return meter.cpu()

    async def copy(self, rows: list[dict]) -> dict[str, float]:
        records = [tuple(row.values()) for row in rows]
        table = f"plain ({star.definition('sale')}, PRIMARY KEY (sale_id))"
        await self.pool.execute(f"DROP TABLE IF EXISTS plain; CREATE TABLE {table}")
        meter = Meter(self._metered)
        for start in range(0, len(records), BATCH):
            await self.pool.copy_records_to_table("plain", records=records[start : start + BATCH])
        return meter.cpu()


@asynccontextmanager
async def empty_sink(url: str) -> AsyncIterator[Sink]:
    async with database.pool(Settings(database_url=url), 1) as pool:
        async with pool.acquire() as connection:
            await database.migrate(connection)
            await migrate_tables(connection, TABLE)
        yield Sink(pool, url)


async def compare(url: str, size: int, rounds: int, tools: Iterable[str], folder: Path):
    """Each contender's median CPU seconds for a load."""
    costs = defaultdict(list)
    async with empty_sink(url) as sink:
        with ExitStack() as stack:
            others = [stack.enter_context(peer(tool, url, "--batch", BATCH)) for tool in tools]
            for number in range(rounds + 1):
                rows = sink.sales.mixed(size) if number else sink.sales.new(size // 2)
                _write_file(folder / "sale.csv", rows)
                ours = await sink.write(rows)
                costs["Matchwire"].append(sum(ours.values()))
                costs["  of which the server"].append(ours["server"])
                costs["COPY, no history"].append(sum((await sink.copy(rows)).values()))
                for other in others:
                    costs[other.tool].append(other.load(folder).cpu)
        await check_rows(sink.pool, "feed.sale", "sale", sink.sales.current)
        for schema in ("history", *(other.schema for other in others)):
            current = f"{schema}.sale WHERE valid_to IS NULL"
            await check_rows(sink.pool, current, "sale", sink.sales.current)
            versions = await sink.pool.fetchval(f"SELECT count(*) FROM {schema}.sale")
            assert versions == size // 2 + rounds * size, f"{schema} has {versions} versions"
    return medians({contender: figures[1:] for contender, figures in costs.items()})


def _write_file(path: Path, rows: list[dict]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
