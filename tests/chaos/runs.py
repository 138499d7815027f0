"""One run: the providers play, the faults come, and the checker looks at what is left."""

from tests.chaos import checker, golden_checker
from tests.chaos.faults import Faults
from tests.chaos.providers import Producing, Pushing, Sharded, Shuffled, Unkeyed


async def play_through(world, seed, plan, at_once):
    """Returns the checker's findings."""
    for kind in (Pushing, Sharded, Producing, Unkeyed, Shuffled):
        await world.admit(kind(kind.__name__.lower(), seed, world))
    faults = Faults(world, seed)
    await faults.run(plan, at_once)
    await world.final_whistle()
    found = await checker.check(world) + await golden_checker.check(world) + world.complaints
    documents = sum(len(provider.accepted) + provider.produced for provider in world.providers)
    print(
        f"seed {seed}: {faults.done.total()} faults, {documents} documents, "
        f"{len(world.changes('normalized'))} changes, "
        f"{len(world.changes('golden'))} golden changes, {len(found)} findings\n"
        f"faults: {dict(faults.done)}\n"
        f"ended by themselves and restarted: {dict(world.fleet.ended_by_itself)}",
        *(finding[:300] for finding in found[:20]),
        sep="\n",
    )
    return found
