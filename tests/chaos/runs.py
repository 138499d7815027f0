"""One run: the providers send a match day, the faults come, and the checkers read the results."""

from tests.chaos import checker, golden_checker, notification_checker
from tests.chaos.faults import Faults
from tests.chaos.providers import PROVIDERS
from tests.chaos.reader import Reader


async def run_with_faults(system, plan, at_once):
    """Returns the findings. Each starts with the kind of fault that it shows."""
    for name, kind in PROVIDERS.items():
        await system.add_provider(kind(name, system))
    reader, faults = Reader(system), Faults(system)
    polling = system.run_in_background(reader.poll_forever())
    await faults.run(plan, at_once)
    await system.finish()
    polling.cancel()
    found = [
        *await checker.check(system),
        *golden_checker.findings(system, await golden_checker.gather(system)),
        *notification_checker.findings(notification_checker.gather(system)),
        *reader.findings(),
        *system.findings,
    ]
    documents = sum(len(provider.accepted) + provider.produced for provider in system.providers)
    print(
        f"seed {system.seed}: {faults.done.total()} faults, {documents} documents, "
        f"{len(system.changes('normalized'))} changes, "
        f"{len(system.changes('golden'))} golden changes, "
        f"{len(system.changes('notifications'))} notifications, {len(found)} findings\n"
        f"the webhook's endpoint: {dict(system.endpoint.answers)}\n"
        f"faults: {dict(faults.done)}\n"
        f"matches read meanwhile: {dict(reader.matches_read)}\n"
        f"ended by themselves and restarted: {dict(system.fleet.ended_by_itself)}",
        *(finding[:300] for finding in found[:20]),
        sep="\n",
    )
    return found
