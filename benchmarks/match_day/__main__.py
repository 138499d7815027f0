"""Live matches from two providers, each with a full snapshot every two seconds.

It measures each service's CPU, idle and for a snapshot, and the delay to `feed` and `golden` rows.
Then it measures the delay while another feed sends its largest document.
"""

import asyncio
import os
import time
from collections import defaultdict
from collections.abc import Iterator
from statistics import median, quantiles

import aiohttp
import asyncpg
import orjson

from benchmarks import replay
from benchmarks.measure import Meter, arguments_of, print_table, ratio
from benchmarks.servers import kafka_server, postgres_server, processes_of, running, until
from tests.conciliation import SERVICES
from tests.system import User

PARTS = ("idle", "day", "large document")
ARGUMENTS = arguments_of(__doc__, PARTS)
MATCHES = 2 if ARGUMENTS.quick else int(os.environ.get("BENCH_MATCHES", 20))
ROUNDS, IDLE_SECONDS, PRICES = (2, 1, 100) if ARGUMENTS.quick else (12, 15, 148_500)
_INTERVAL_SECONDS = 2
_TRIGGERS = """
    CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        PERFORM pg_notify(TG_TABLE_SCHEMA, NEW.venue_name || ':' || NEW.minute); RETURN NULL;
    END $$;
    CREATE TRIGGER tell AFTER INSERT OR UPDATE ON feed.match FOR EACH ROW EXECUTE FUNCTION tell();
    CREATE TRIGGER tell AFTER INSERT OR UPDATE ON golden.match FOR EACH ROW EXECUTE FUNCTION tell()
"""
_PRICE_RULES = """
layouts:
  - name: prices
    format: json
    each: games[*]
    fields: {match_id: id}
    collections:
      prices:
        each: prices[*]
        fields: {bookmaker: b, market: {value: totals}, line: l, outcome: {value: over}, price: o}
"""


def snapshots(number: int) -> Iterator[bytes]:
    """Of a match with teams and players of its own."""
    word = "".join(chr(ord("a") + int(digit)) * 3 for digit in f"{number:03}")

    def own(value: object, name: str = "") -> object:
        if isinstance(value, list):
            return [own(item, name) for item in value]
        if not isinstance(value, dict):
            return value
        result = {member: own(part, member) for member, part in value.items()}
        if name in ("home", "away", "team", "player", "assist") and result.get("id"):
            label = f"{name[0]}{word}" if name in ("home", "away") else result["name"]
            result |= {"id": result["id"] + number * 10**6, "name": label}
        return result | ({"name": str(number)} if name == "venue" else {})

    return (orjson.dumps(own(orjson.loads(each))) for each in replay.match_snapshots(number))


class MatchDay:
    def __init__(self, http: aiohttp.ClientSession, feeds: list[str]) -> None:
        self._http, self._feeds, self._minute = http, feeds, -1
        self._matches = {number: snapshots(number) for number in range(1, MATCHES + 1)}
        self._due: dict[int, list[float]] = defaultdict(list)
        self._seen: dict[tuple[str, int], int] = defaultdict(lambda: -1)
        self.delays: dict[str, list[float]] = defaultdict(list)

    def committed(self, _: object, __: int, schema: str, mark: str) -> None:
        """A later minute counts for those that it has overtaken."""
        number, minute = map(int, mark.split(":"))
        for each in range(self._seen[schema, number] + 1, minute + 1):
            self.delays[schema].append(1000 * (time.perf_counter() - self._due[number][each]))
            self._seen[schema, number] = each

    async def play(self, rounds: int) -> None:
        """The second provider is half an interval behind the first."""
        self.delays.clear()
        made = [(n, next(each)) for _ in range(rounds) for n, each in self._matches.items()]
        start, step, pushes = time.perf_counter(), _INTERVAL_SECONDS / MATCHES, []
        for place, (number, document) in enumerate(made):
            self._due[number].append(due := start + place * step)
            for lag, url in enumerate(self._feeds):
                pushes.append(self._push(url, document, due + lag * (1 + step / 2)))
        await asyncio.gather(*pushes)
        self._minute += rounds
        async with asyncio.timeout(600):
            while min(self._seen["golden", n] for n in self._matches) < self._minute:  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    async def _push(self, url: str, document: bytes, due: float) -> None:
        await asyncio.sleep(due - time.perf_counter())
        async with self._http.post(url, data=document) as answer:
            assert answer.status == 202, await answer.text()

    def print_delays(self, title: str) -> None:
        rows = (
            [n, median(ms), quantiles(ms, n=100, method="inclusive")[98]]
            for n, ms in self.delays.items()
        )
        print_table(title, ["to rows in", "median, ms", "99th percentile, ms"], rows)


async def measure(user: User, day: MatchDay) -> None:
    processes = processes_of(user)
    await day.play(2)
    await until(user.db, "NOT EXISTS (TABLE matchwire.golden_queue)")
    assert await user.db.fetchval("SELECT count(*) FROM golden.match") == MATCHES
    if "day" in ARGUMENTS.only:
        meter = Meter(processes)
        await day.play(ROUNDS)
        cpu = {name: 500 * seconds / MATCHES / ROUNDS for name, seconds in meter.cpu().items()}
        print_table("CPU ms for a snapshot", cpu, [cpu.values()])
        print(f"conciliate against transform: {ratio(cpu['conciliate'], cpu['transform']):.1f}")
        day.print_delays(f"{MATCHES} matches, {MATCHES} snapshots a second")
    if "large document" in ARGUMENTS.only:
        prices = [{"b": "one", "l": str(line), "o": 1.5} for line in range(99)]
        games = [{"id": number, "prices": prices} for number in range(PRICES // 99)]
        await user.send(await user.provider(_PRICE_RULES, "odds"), {"games": games}, "odds")
        await day.play(ROUNDS)
        day.print_delays(f"Beside a document of {PRICES:,} prices")


async def main(kafka: str, postgres: str) -> None:
    async with running(kafka, postgres, services=SERVICES, session_timeout_seconds=10) as user:
        if "idle" in ARGUMENTS.only:
            await asyncio.sleep(IDLE_SECONDS / 3)
            meter = Meter(processes_of(user))
            await asyncio.sleep(IDLE_SECONDS)
            shares = {name: 100 * cpu / meter.wall() for name, cpu in meter.cpu().items()}
            print_table(
                "Idle, % of a core", [*shares, "all"], [[*shares.values(), sum(shares.values())]]
            )
        if ARGUMENTS.only == ["idle"]:
            return
        await user.db.execute(_TRIGGERS)
        ingest = user.stack.env["MATCHWIRE_INGEST_URL"]
        feeds = [f"{ingest}/feeds/{await user.provider('api-football')}/match" for _ in range(2)]
        key = {"Authorization": user.ingest.headers["Authorization"]}
        listener = await asyncpg.connect(user.stack.env["MATCHWIRE_DATABASE_URL"])
        async with aiohttp.ClientSession(headers=key) as http:
            day = MatchDay(http, feeds)
            for schema in ("feed", "golden"):
                await listener.add_listener(schema, day.committed)
            await measure(user, day)
        listener.terminate()


if __name__ == "__main__":
    with kafka_server() as kafka, postgres_server() as postgres:
        asyncio.run(main(kafka, postgres))
