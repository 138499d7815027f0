"""What one change costs, with few and with many matches stored."""

import json
from statistics import median
from typing import Any

import psutil

from benchmarks.identity import made_up
from benchmarks.identity.rig import Rig
from benchmarks.measure import Meter, print_table

_SUFFIXES = {"one": "", "two": " FC", "three": " Town"}
_FACT_VERSIONS = "SELECT golden_id, xmin::text FROM warehouse.fact_match"


def _season(year: int, teams: int, provider: str) -> list[dict[str, Any]]:
    return made_up.season(year, [town + _SUFFIXES[provider] for town in made_up.TOWNS[:teams]])


async def _send(rig: Rig, provider: str, matches: list[dict[str, Any]]) -> None:
    await rig.store(made_up.built_in_mapper("match"), json.dumps(matches).encode(), provider)
    await rig.settle()


async def measure(
    rig: Rig, postgres: psutil.Process, teams: int, repeats: int, seasons: int
) -> None:
    """The same teams play every season, so their own pasts grow tenfold too."""

    async def cost_of_each(provider: str, year: int) -> float:
        scored = [match | {"home_score": 9} for match in _season(year, teams, provider)[:repeats]]
        meter = Meter({"Python": psutil.Process(), "PostgreSQL": postgres})
        for match in scored:
            await _send(rig, provider, [match])
        return 1000 * sum(meter.cpu().values()) / repeats

    async def cost_of_season(year: int) -> float:
        meter = Meter({"Python": psutil.Process(), "PostgreSQL": postgres})
        for provider in _SUFFIXES:
            await _send(rig, provider, _season(year, teams, provider))
        return 1000 * sum(meter.cpu().values()) / (teams * (teams - 1))

    rows, split = [], 1970 + seasons
    for years, coming in ((range(1970, split), 2020), (range(split, 1970 + 10 * seasons), 2021)):
        loading = median([await cost_of_season(year) for year in years][-3:])
        # One provider alone, since a dispute would add a review item.
        await _send(rig, "one", _season(coming, teams, "one")[:repeats])
        # Or autovacuum's work on the bulk load would be counted.
        await rig.pool.execute("VACUUM ANALYZE")
        before = set(map(tuple, await rig.pool.fetch(_FACT_VERSIONS)))
        score = await cost_of_each("one", coming)
        written = set(map(tuple, await rig.pool.fetch(_FACT_VERSIONS))) - before
        joining = await cost_of_each("two", coming)
        rows.append((len(before), loading, score, len(written) / repeats, joining))
    print_table(
        "One change, from document to warehouse: CPU ms of Python and PostgreSQL",
        (
            "golden matches",
            "a season's match",
            "changed score",
            "its fact rows",
            "second provider joins",
        ),
        rows,
    )
