"""The delay from a push to its commit, at half of full load, against a bare relay.

A trigger tells of each commit. Pushes keep to their timetable, and the delay counts from it.
"""

import asyncio
import os
import time
from collections import defaultdict
from contextlib import ExitStack
from random import Random
from statistics import median, quantiles

import aiohttp
import asyncpg

from benchmarks import servers
from benchmarks.delay.bare import bare_relay
from benchmarks.measure import arguments_of, print_table
from benchmarks.servers import kafka_server, postgres_server, running
from benchmarks.streams import Streams
from tests.system import User

QUICK = arguments_of(__doc__).quick
MATCHES, ROUNDS, RUNS = (2, 2, 1) if QUICK else (50, 20, 3)
_TRIGGERS = """
    CREATE TABLE relayed (match_id text PRIMARY KEY, minute bigint);
    CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN PERFORM pg_notify(TG_TABLE_NAME, NEW.match_id || ':' || NEW.minute); RETURN NULL; END $$;
    CREATE TRIGGER tell AFTER INSERT OR UPDATE ON relayed FOR EACH ROW EXECUTE FUNCTION tell();
    CREATE TRIGGER tell AFTER INSERT ON history.match FOR EACH ROW EXECUTE FUNCTION tell()"""


class Sender:
    def __init__(self, http: aiohttp.ClientSession, url: str) -> None:
        self._http, self._url, self._streams = http, url, Streams("one match", MATCHES)
        self._commits: dict[str, asyncio.Future[float]] = defaultdict(asyncio.Future)
        self._turns = defaultdict(asyncio.Lock)

    def committed(self, *notification: str) -> None:
        self._commits[notification[-1]].set_result(time.perf_counter())

    async def _push(self, id_: int, minute: int, document: bytes, due: float) -> float:
        mark = f"{id_}:{minute}"
        # A provider sends one match's snapshots in order.
        async with (
            self._turns[id_],
            self._http.post(self._url, data=document, params={"mark": mark}) as answer,
        ):
            assert answer.status == 202, await answer.text()
        return await self._commits[mark] - due

    async def play(self, rounds: int, rate: float | None) -> list[float]:
        """Each snapshot's delay. They come at random moments; without a rate, all at once."""
        snapshots, random, pushes = list(self._streams.rounds(rounds)), Random(0), []
        due = time.perf_counter()
        for snapshot in snapshots:
            if rate:
                due += random.expovariate(rate)
                await asyncio.sleep(due - time.perf_counter())
            pushes.append(asyncio.create_task(self._push(*snapshot, due)))
        async with asyncio.timeout(600):
            return await asyncio.gather(*pushes)


async def compare(user: User, stack: ExitStack, listener: asyncpg.Connection) -> None:
    provider = await user.provider("api-football")
    await user.db.execute(_TRIGGERS)
    key = {"Authorization": user.ingest.headers["Authorization"]}
    async with aiohttp.ClientSession(headers=key, connector=aiohttp.TCPConnector(limit=8)) as http:
        ours = Sender(http, f"{user.stack.env['MATCHWIRE_INGEST_URL']}/feeds/{provider}/match")
        senders = {"Matchwire": ours}
        await listener.add_listener("match", ours.committed)
        if not QUICK:
            for topic in ("first", "second"):
                await servers.create_topic(user.kafka, f"{user.prefix}.{topic}")
            relay = senders["bare relay"] = Sender(http, stack.enter_context(bare_relay(user)))
            await listener.add_listener("relayed", relay.committed)
        for sender in senders.values():
            await sender.play(ROUNDS // 2, None)
        full = MATCHES * ROUNDS / median([max(await ours.play(ROUNDS, None)) for _ in range(RUNS)])
        print(f"Full load is {full:.0f} snapshots a second.")
        for share, rounds in ((0.5, 2 * ROUNDS), (0.1, ROUNDS // 2))[: 1 if QUICK else 2]:
            runs = defaultdict(list)
            for _ in range(RUNS):
                for name, sender in senders.items():
                    cuts = quantiles(await sender.play(rounds, share * full), n=100)
                    runs[name].append((1000 * cuts[49], 1000 * cuts[98]))
            print_table(
                f"At {share * full:.0f} a second, with a load average of {os.getloadavg()[0]:.1f}",
                ["", "median, ms", "99th percentile, ms"],
                ([name, *map(median, zip(*own, strict=True))] for name, own in runs.items()),
            )


async def main(kafka: str, postgres: str) -> None:
    async with running(kafka, postgres) as user:
        listener = await asyncpg.connect(user.stack.env["MATCHWIRE_DATABASE_URL"])
        with ExitStack() as stack:
            stack.callback(listener.terminate)
            await compare(user, stack, listener)


with kafka_server() as kafka, postgres_server() as postgres:
    asyncio.run(main(kafka, postgres))
