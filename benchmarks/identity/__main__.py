"""Links' precision and recall beside glass-onion's, and the cost of one change."""

import argparse
import asyncio

from benchmarks.identity import accuracy, cost
from benchmarks.identity.rig import new_rig
from benchmarks.measure import listener
from benchmarks.servers import postgres_server
from benchmarks.suggest.cases import CORPUS


async def link_the_corpus(postgres: str, *, quick: bool, verbose: bool) -> None:
    async with new_rig(postgres) as rig:
        matches = await accuracy.load(rig, CORPUS, "wc2018*" if quick else "*.*")
        links = await accuracy.own_links(rig, matches)
        items = await rig.pool.fetch(
            "SELECT message FROM matchwire.review_item WHERE status = 'open'"
        )
    print(f"{len(matches):,} providers' matches; {len(items)} review items\n")
    print(f"{'':<43}{'pairs':>6}{'right':>7}{'wrong':>7}{'precision':>11}{'recall':>8}")
    accuracy.report("Matchwire", links, matches, verbose=verbose)
    for (message,) in items if verbose else ():
        print("   ", message)
    peers = {
        "all of two providers": accuracy.by_provider,
        "a season at a time": accuracy.by_shared_season,
    }
    for name, inputs in {} if quick else peers.items():
        accuracy.report(f"glass-onion, {name}", accuracy.glass_onion(inputs(matches)), matches)


async def run(postgres: str, arguments: argparse.Namespace) -> None:
    if not CORPUS.is_dir():
        print("Links are skipped: the provider corpus is not at ../shared/corpus.")
    elif arguments.only != "cost":
        await link_the_corpus(postgres, quick=arguments.quick, verbose=arguments.verbose)
    if arguments.only != "links":
        async with new_rig(postgres) as rig:
            await cost.measure(
                rig, listener(postgres), *((4, 3, 1) if arguments.quick else (10, 40, 5))
            )


parser = argparse.ArgumentParser(prog="python -m benchmarks.identity", description=__doc__)
parser.add_argument("--quick", action="store_true", help="small inputs and no peer")
parser.add_argument("--verbose", action="store_true", help="name each wrong or missed link")
parser.add_argument("--only", choices=("links", "cost"))
parsed = parser.parse_args()
with postgres_server() as url:
    asyncio.run(run(url, parsed))
