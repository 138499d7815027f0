"""What each query of the query API costs, with 10,000 and with 100,000 golden matches."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime
from itertools import product
from types import SimpleNamespace

import httpx
import psutil

from benchmarks.identity.rig import new_rig
from benchmarks.measure import Meter, arguments_of, listener, print_table
from benchmarks.servers import postgres_server
from matchwire.postgres.database import Pool, queries
from matchwire.service.keys import key_hash
from matchwire.service.settings import Settings
from matchwire_api.app import build_app

SQL = queries(__package__, "golden_data.sql")

_KEY = "benchmark"
_ADD_KEY = "INSERT INTO matchwire.api_key (hash, name, role) VALUES ($1, 'benchmark', 'viewer')"


class LoadedApi:
    """rules-api's application in this process, on a database of made-up golden matches."""

    def __init__(self, client: httpx.AsyncClient, pool: Pool) -> None:
        self.client, self.pool = client, pool
        self.urls: dict[str, str] = {}

    async def get(self, url: str) -> dict:
        answer = await self.client.get(url)
        assert answer.is_success, f"{url}: {answer.text}"
        return answer.json()


@asynccontextmanager
async def loaded(postgres: str, matches: int, competitions: int) -> AsyncIterator[LoadedApi]:
    async with new_rig(postgres) as rig:
        await rig.pool.execute(SQL["matches"], matches, competitions, timeout=600)
        await rig.pool.execute(SQL["rest"], timeout=600)
        # Or the server's own work on the bulk load would be counted.
        for statement in ("VACUUM ANALYZE", "CHECKPOINT"):
            await rig.pool.execute(statement, timeout=600)
        await rig.pool.execute(_ADD_KEY, key_hash(_KEY))
        app = build_app(Settings())
        app.state.context = SimpleNamespace(pool=rig.pool)
        async with httpx.AsyncClient(
            transport=httpx.ASGITransport(app),
            base_url="http://api/api",
            headers={"Authorization": f"Bearer {_KEY}"},
        ) as client:
            api = LoadedApi(client, rig.pool)
            api.urls = await _urls(api)
            await _check(api)
            yield api


async def _urls(api: LoadedApi) -> dict[str, str]:
    """Lists take 20 items, which both sizes can fill."""
    home, away, player = [
        (await api.get(path))["providers"][0]["name"].split()[0]
        for path in ("/teams/t3", "/teams/t7", "/players/p1t3")
    ]
    cursor = (await api.get("/matches?from=2031-01-01&limit=1"))["next"]
    start = await api.pool.fetchval("SELECT min(version) FROM matchwire.golden_history")
    then = datetime.fromtimestamp((start + 1000) / 1e6, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    lists = {
        "A day's matches": "date=2030-12-21",
        "The live ones": "status=live",
        "A team's fixtures": "team=t3",
        "A competition's season": "competition=c1&season=2030",
        "A late page": f"cursor={cursor}",
        "Search, one team": f"q={home[:6]}",
        "Search, two teams": f"q={away}+{home}",
        "Search, a word in every name": "q=united",
        "A provider's own id": "provider=two&provider_id=m5",
    }
    return {name: f"/matches?{query}&limit=20" for name, query in lists.items()} | {
        "One match, whole": "/matches/m5",
        "The same, at a past time": f"/matches/m5?as_of={then}",
        "The same, by a retired id": "/matches/retired-m5",
        "Teams": "/teams?limit=20",
        "Players": "/players?limit=20",
        "Players, by name": f"/players?q={player}+silva",
        "Players, by a word in every name": "/players?q=silva&limit=20",
        "One competition": "/competitions/c1",
        "Standings": "/competitions/c1/standings",
    }


async def _check(api: LoadedApi) -> None:
    """An empty answer would be quick at any size."""
    for name, url in api.urls.items():
        answer = await api.get(url)
        assert [] not in (answer.get("items"), answer.get("standings")), name
        if "events" in answer:
            assert len(answer["events"]) == (2 if "as_of" in url else 3), name
            assert answer["odds"]["prices"], name


async def run(postgres: str, sizes: dict[int, int], turns: int, calls: int) -> None:
    seconds = Counter[tuple[str, int]]()
    processes = {"rules-api": psutil.Process(), "PostgreSQL": listener(postgres)}
    async with AsyncExitStack() as stack:
        apis = {n: await stack.enter_async_context(loaded(postgres, n, sizes[n])) for n in sizes}
        names = list(apis[min(sizes)].urls)
        for _, name, size in product(range(turns), names, sizes):
            api, meter = apis[size], Meter(processes)
            for _ in range(calls):
                await api.client.get(api.urls[name])
            seconds[name, size] += sum(meter.cpu().values())
    costs = {n: [1000 * seconds[n, size] / (turns * calls) for size in sizes] for n in names}
    print_table(
        "One request: CPU ms of rules-api and PostgreSQL",
        ("query", *(f"{size:,} matches" for size in sizes), "ratio"),
        [(name, few, many, many / few) for name, (few, many) in costs.items()],
    )


if __name__ == "__main__":
    is_quick = arguments_of(__doc__).quick
    # By matches, the competitions: both they and their seasons grow about threefold.
    chosen = ({760: 2, 1520: 2}, 1, 2) if is_quick else ({10_000: 9, 100_000: 27}, 3, 30)
    with postgres_server() as url:
        asyncio.run(run(url, *chosen))
