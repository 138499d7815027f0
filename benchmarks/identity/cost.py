"""What one change costs, with few and with many matches stored."""

import json
import time
from statistics import median
from typing import Any

from benchmarks.identity import made_up
from benchmarks.identity.rig import Rig

_SUFFIXES = {"one": "", "two": " FC", "three": " Town"}
_FACT_VERSIONS = "SELECT golden_id, xmin::text FROM warehouse.fact_match"


def _season(year: int, teams: int, provider: str) -> list[dict[str, Any]]:
    return made_up.season(year, [town + _SUFFIXES[provider] for town in made_up.TOWNS[:teams]])


async def _send(rig: Rig, provider: str, matches: list[dict[str, Any]]) -> float:
    """The milliseconds from the sink's commit to that of golden records, outbox and warehouse."""
    await rig.store(made_up.built_in_mapper("match"), json.dumps(matches).encode(), provider)
    start = time.perf_counter()
    await rig.settle()
    return 1000 * (time.perf_counter() - start)


async def measure(rig: Rig, teams: int, repeats: int) -> None:
    """The same teams play every season, so their own pasts grow tenfold too."""
    print(f"{'matches':>8}{'changed score':>16}{'fact rows':>11}{'new link':>12}")
    for years, coming in ((range(2010, 2011), 2020), (range(2011, 2020), 2021)):
        for year in years:
            for provider in _SUFFIXES:
                await _send(rig, provider, _season(year, teams, provider))
        await _send(rig, "one", _season(coming, teams, "one")[:repeats])
        before = set(map(tuple, await rig.pool.fetch(_FACT_VERSIONS)))
        # One provider alone, since a dispute would add a review item.
        scored = [m | {"home_score": 9} for m in _season(coming, teams, "one")[:repeats]]
        scores = [await _send(rig, "one", [match]) for match in scored]
        written = set(map(tuple, await rig.pool.fetch(_FACT_VERSIONS))) - before
        joining = [m | {"home_score": 9} for m in _season(coming, teams, "two")[:repeats]]
        links = [await _send(rig, "two", [match]) for match in joining]
        print(
            f"{len(before):>8,}{median(scores):>13.1f} ms{len(written) / repeats:>11g}"
            f"{median(links):>9.1f} ms"
        )
