"""Schedules and rate limits with two replicas of ingest, and without rules-api."""

import asyncio
import json
import sys
from contextlib import ExitStack, asynccontextmanager, contextmanager
from itertools import pairwise

import psutil

from matchwire.service.settings import Settings
from matchwire_cli.local.service import LocalService
from matchwire_ingest.pull.coordination_log import CoordinationLog, RunClaim
from tests.mock_providers import until
from tests.pulling import ended_runs, polling, switch, tidy_mocks
from tests.system import eventually, unique


async def test_of_rival_claims_one_wins_and_turns_are_shared(kafka):
    settings = Settings(kafka=kafka, prefix=unique("mw"))
    replicas = [CoordinationLog(settings), CoordinationLog(settings)]
    async with asyncio.TaskGroup() as tasks:
        following = [tasks.create_task(coordination.follow()) for coordination in replicas]
        for coordination in replicas:
            await coordination.caught_up.wait()
        for number in range(1, 11):
            claim = RunClaim("plan", number, 0, 0, False, 0)
            results = await asyncio.gather(
                *(coordination.append(claim) for coordination in replicas)
            )
            assert results.count(True) == 1
        asked = (coordination.reserve("source", [(3, 60)], 0, 60) for coordination in replicas * 4)
        turns = await asyncio.gather(*asked)
        assert [turns.count(turn) for turn in (0, 60, None)] == [3, 3, 2]
        for task in following:
            task.cancel()


@asynccontextmanager
async def second_ingest(stack, folder):
    command = (sys.executable, "-m", "matchwire_cli", "run")
    replica = LocalService("ingest", folder, command, port=None)
    replica.settings = stack.services["ingest"].settings
    with ExitStack() as cleanup:
        cleanup.callback(replica.stop)
        await asyncio.to_thread(replica.start)
        yield


@contextmanager
def frozen(stack, service):
    process = psutil.Process(stack.services[service].pid)
    process.suspend()
    try:
        yield
    finally:
        process.resume()


async def stop_and_count(mw, plan, mock):
    """When each run was due. Each has made one request and left one record."""
    await switch(mw, "plans", plan, on=False)

    async def look():
        entries = [json.loads(record.value) for record in await mw.records(f"{mw.prefix}.pull")]
        claims = [entry for entry in entries if (entry["type"], entry["name"]) == ("Claim", plan)]
        due = sorted({claim["number"]: claim["due"] for claim in reversed(claims)}.values())
        return len(await ended_runs(mw, plan)) == len(due) == len(mock.requests) and due

    return await eventually(look, "one request and one record for each run")


async def test_replicas_share_runs_and_limits_and_outlast_rules_api(mw, tmp_path):
    async with tidy_mocks(mw) as start:
        polled, limited = await start(lambda _: {}), await start(lambda _: {})
        scarce = await polling(mw, limited, "1h", limits={"requests": 1, "per": "1h"})
        await ended_runs(mw, scarce)
        await switch(mw, "plans", scarce, on=False)
        async with second_ingest(mw.stack, tmp_path):
            plan = await polling(mw, polled, timeout="1m")
            await ended_runs(mw, plan, 3)
            due = await stop_and_count(mw, plan, polled)
            assert all(later - earlier > 0.999 for earlier, later in pairwise(due))

            with frozen(mw.stack, "ingest"):
                for name in (plan, scarce):
                    await switch(mw, "plans", name)
                assert "rate limit" in (await ended_runs(mw, scarce, 2))[1]["problem"]
                assert len(limited.requests) == 1
                with frozen(mw.stack, "rules-api"):
                    seen = len(polled.requests)
                    await until(lambda: len(polled.requests) >= seen + 2)
                await stop_and_count(mw, plan, polled)


async def test_a_slow_item_does_not_hold_the_next_run_back(mw):
    gate = asyncio.Event()

    async def answer(_):
        if len(mock.requests) == 1:
            await gate.wait()
        return {}

    async with tidy_mocks(mw) as start:
        mock = await start(answer)
        plan = await polling(mw, mock, timeout="1m")
        await ended_runs(mw, plan)
        oldest = (await mw.get(f"/api/plans/{plan}/runs"))["items"][-1]
        [step] = (await mw.get(f"/api/plans/{plan}/runs/{oldest['id']}"))["steps"]
        gate.set()
        assert (oldest["status"], step["state"]) == ("running", "sent")
