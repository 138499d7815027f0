"""Times a list and 50 detail calls against the longest chain of their delays."""

import argparse
import asyncio
import statistics
import subprocess
import sys
import time

from benchmarks.pull import provider
from matchwire.plans.compile_plan import read_plan
from matchwire.plans.compile_source import read_source
from matchwire_ingest.pull.http import http_client
from matchwire_ingest.pull.runner import Runner

GOAL = 1.5
SOURCE = """
name: NAME
url: http://127.0.0.1:PORT/NAME
offers:
  list: {path: /list}
  details: {path: "/details/{id}", checks: $.id == $input.id}
  odds: {path: "/odds/{id}"}
"""
PLAN = """
name: match-day
operations:
  list: {sources: up}
  details: {choose: in_order, sources: [SOURCES]}
tasks:
  list: {call: list}
  matches:
    each: $list.matches[*]
    tasks:
      details: {call: details, with: {id: $item.id}}
"""
WITH_ODDS = PLAN.replace("tasks:", "  odds: {sources: up}\ntasks:", 1) + (
    "      odds: {call: odds, with: {id: $details.id}}"
)
LONGEST = provider.LIST_SECONDS + max(provider.DETAILS_SECONDS)
BOTH = map(sum, zip(provider.DETAILS_SECONDS, provider.ODDS_SECONDS, strict=True))
CASES = {
    "a list and 50 details": (PLAN.replace("SOURCES", "up"), LONGEST),
    "with the first source failing": (
        PLAN.replace("SOURCES", "down, up"),
        LONGEST + provider.REFUSAL_SECONDS,
    ),
    "with odds after each match's details": (
        WITH_ODDS.replace("SOURCES", "up"),
        provider.LIST_SECONDS + max(BOTH),
    ),
}


async def seconds_of(text, port):
    """With new connections and a new breaker, as a first run has."""
    sources = [read_source(SOURCE.replace("NAME", n).replace("PORT", port)) for n in ("up", "down")]
    plan = read_plan(text)
    async with http_client({}) as http:
        start = time.perf_counter()
        run = await Runner(http, sources).on_demand(plan, {}, {})
        seconds = time.perf_counter() - start
    if run.recorder.status != "complete" or len(run.document["matches"]) != provider.MATCHES:
        sys.exit(f"the result is not complete: {run.recorder.problems[:1]}")
    return seconds


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pull", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one run of each, and no verdict")
    is_quick, medians = parser.parse_args().quick, []
    command = [sys.executable, "-m", provider.__name__]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = server.stdout.readline().strip()
            print(f"{'':38}{'chain':>9}{'median':>9}{'ratio':>7}{'worst':>7}")
            for name, (text, chain) in CASES.items():
                runs = [asyncio.run(seconds_of(text, port)) for _ in range(1 if is_quick else 11)]
                medians.append((median := statistics.median(runs)) / chain)
                times = f"{chain * 1000:6.0f} ms{median * 1000:6.0f} ms"
                print(f"{name:38}{times}{median / chain:7.2f}{max(runs) / chain:7.2f}")
        finally:
            server.terminate()
    if not is_quick and max(medians) > GOAL:
        sys.exit(f"a median is more than {GOAL} times its chain")


main()
