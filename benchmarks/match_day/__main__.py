"""Live matches from two providers, each with a full snapshot every two seconds.

It measures each service's CPU and the delay to `feed` rows, `golden` rows and a webhook: alone, and
while another feed sends its largest document. BENCH_MATCHES sets the number of matches.
"""

import asyncio
import os
import sys

import aiohttp
import asyncpg

from benchmarks import servers
from benchmarks.delay.bare import bare_relay
from benchmarks.match_day import replicas
from benchmarks.match_day.day import TRIGGERS, MatchDay
from benchmarks.measure import Meter, arguments_of, print_table, ratio
from benchmarks.servers import kafka_server, paused, postgres_server, processes_of, running, until
from tests.conciliation import SERVICES, caught_up
from tests.release import RELEASED_COMMIT, ReleaseUnavailableError, released_python
from tests.system import PIPELINE, User
from tests.webhook_receiver import receiver

PARTS = ("idle", "day", "backlog", "relay", "large document", "replicas")
ARGUMENTS = arguments_of(__doc__, PARTS)
MATCHES = 2 if ARGUMENTS.quick else int(os.environ.get("BENCH_MATCHES", 20))
ROUNDS, IDLE_SECONDS, PRICES, RUNS = (2, 1, 100, 1) if ARGUMENTS.quick else (12, 15, 148_500, 3)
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


async def measure_idle(kafka: str, postgres: str) -> None:
    stacks: dict[str, dict] = {"Matchwire": {"services": SERVICES, "python": sys.executable}}
    try:
        if not ARGUMENTS.quick:
            released = {"services": (*PIPELINE, "conciliate"), "python": released_python()}
            stacks[f"release {RELEASED_COMMIT}"] = released
    except ReleaseUnavailableError as error:
        print(f"The release is not measured: {error}")
    for name, options in stacks.items():
        async with running(kafka, postgres, session_timeout_seconds=10, **options) as user:
            await asyncio.sleep(IDLE_SECONDS / 2)
            meter = Meter(processes_of(user))
            await asyncio.sleep(IDLE_SECONDS)
            shares = {part: 100 * cpu / meter.wall() for part, cpu in meter.cpu().items()}
        shares["all"] = sum(shares.values())
        print_table("Idle, % of a core", ["", *shares], [[name, *shares.values()]])


async def play(day: MatchDay, rounds: int) -> None:
    await day.push(rounds)
    await day.reach("golden")


def print_delays(title: str, delays: dict, against: dict) -> None:
    """`against` has, for each destination, the delays that its ratio is to."""
    rows = (
        [name, *own, ratio(own[1], against[name][1])]
        for name, own in delays.items()
        if name in against
    )
    print_table(title, ["to", "median, ms", "99th percentile, ms", "its ratio"], rows)


def print_cpu(title: str, meter: Meter) -> float:
    cpu = {name: 500 * seconds / MATCHES / ROUNDS for name, seconds in meter.cpu().items()}
    print_table(
        f"CPU ms for a snapshot {title}", [*cpu, "all"], [[*cpu.values(), sum(cpu.values())]]
    )
    print(f"conciliate against transform: {ratio(cpu['conciliate'], cpu['transform']):.1f}")
    return sum(cpu.values())


async def measure(
    user: User, day: MatchDay, http: aiohttp.ClientSession, listener: asyncpg.Connection
) -> None:
    processes, only = processes_of(user), ARGUMENTS.only
    for _ in range(3):  # Linking, and a first whole composition of each match.
        await play(day, 1)
        await asyncio.sleep(1)
        await until(user.db, "NOT EXISTS (TABLE matchwire.golden_queue)")
    assert await user.db.fetchval("SELECT count(*) FROM golden.match") == MATCHES
    meter = Meter(processes)
    await play(day, ROUNDS)
    await caught_up(user)
    live, delays = print_cpu(f"at {MATCHES} a second", meter), day.delays()
    print_delays("Delay, against that to feed rows", delays, dict.fromkeys(delays, delays["feed"]))
    if "backlog" in only:
        with paused(processes["transform"]):
            meter = Meter(processes)
            await day.push(ROUNDS, at_once=True)
        await day.reach("golden")
        await caught_up(user)
        print(f"live against a backlog: {ratio(live, print_cpu('off a backlog', meter)):.1f}")
    if "relay" in only:
        for topic in ("first", "second"):
            await servers.create_topic(user.kafka, f"{user.prefix}.{topic}")
        with bare_relay(user) as url:
            bare = MatchDay(http, [url, url], MATCHES)
            await listener.add_listener("relay", bare.committed)
            for rounds in (1, ROUNDS):
                await bare.push(rounds)
                await bare.reach("relay")
        both = bare.delays() | {"feed": delays["feed"]}
        print_delays("Against a bare relay", both, dict.fromkeys(both, both["relay"]))
    if "replicas" in only:

        async def fill() -> None:
            await day.push(1, at_once=True)
            queued = "(SELECT count(DISTINCT member) FROM matchwire.golden_queue)"
            await until(user.db, f"{queued} = {2 * MATCHES}")

        await replicas.compare(user, fill, RUNS)
    if "large document" in only:
        prices = [{"b": "one", "l": str(line), "o": 1.5} for line in range(99)]
        games = [{"id": number, "prices": prices} for number in range(PRICES // 99)]
        await user.send(await user.provider(_PRICE_RULES, "odds"), {"games": games}, "odds")
        await play(day, ROUNDS)
        print_delays(
            f"Beside a document of {PRICES:,} prices, against without", day.delays(), delays
        )


async def main(kafka: str, postgres: str) -> None:
    if "idle" in ARGUMENTS.only:
        await measure_idle(kafka, postgres)
    if ARGUMENTS.only == ["idle"]:
        return
    async with running(kafka, postgres, services=SERVICES) as user:
        await user.db.execute(TRIGGERS)
        ingest = user.stack.env["MATCHWIRE_INGEST_URL"]
        feeds = [f"{ingest}/feeds/{await user.provider('api-football')}/match" for _ in range(2)]
        key = {"Authorization": user.ingest.headers["Authorization"]}
        listener = await asyncpg.connect(user.stack.env["MATCHWIRE_DATABASE_URL"])
        async with aiohttp.ClientSession(headers=key) as http:
            day = MatchDay(http, feeds, MATCHES)
            for schema in ("feed", "golden"):
                await listener.add_listener(schema, day.committed)
            async with receiver(day.notified) as endpoint:
                webhook = {"url": endpoint.url, "types": ["score.changed"]}
                await user.call("POST", "/api/webhooks", **webhook)
                await measure(user, day, http, listener)
        listener.terminate()


with kafka_server() as kafka, postgres_server() as postgres:
    asyncio.run(main(kafka, postgres))
