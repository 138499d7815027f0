"""When a run is due, and what a replica knows without rules-api."""

import asyncio

import pytest

from matchwire.definitions import parse
from matchwire.plans.model import Schedule
from matchwire.service.catalog import CatalogFollower
from matchwire.service.settings import Settings
from matchwire_ingest.pull.coordination_log import LastRun
from matchwire_ingest.pull.plan_cache import PlanCache
from matchwire_ingest.pull.scheduler import due_claim

SCHEDULE = parse(Schedule, {"every": "10m", "live": {"when": "$list", "every": "15s"}})
ENDED = {"number": 4, "ended": 4, "due": 1000, "edition": 7}
OPEN = ENDED | {"ended": 3, "leased_until": 1020}


@pytest.mark.parametrize(
    ("last", "now", "claim"),
    [
        ({}, 5000, (1, 5000, False)),
        (ENDED, 1599, None),
        (ENDED | {"edition": 6}, 1001, (5, 1001, False)),
        (ENDED, 1600.2, (5, 1600, False)),
        (ENDED, 9000, (5, 9000, False)),
        (ENDED | {"is_live": True}, 1015, (5, 1015, False)),
        (OPEN | {"is_live": True}, 1015, (5, 1015, False)),
        (OPEN | {"is_live": True, "is_queueing": True}, 1015, None),
        (OPEN, 1019, None),
        (OPEN, 1021, (5, 1021, True)),
        (OPEN | {"is_second_try": True}, 1021, None),
    ],
    ids=[
        "a new plan starts at once",
        "not before its time",
        "unless it has been changed",
        "the beat is kept",
        "missed runs are not made up for",
        "quicker while live",
        "a slow item holds nothing back",
        "a queue at a rate limit does",
        "a run in hand is left to its replica",
        "a dead replica's run is made again",
        "but only once",
    ],
)
def test_the_next_claim(last, now, claim):
    found = due_claim("plan", 7, SCHEDULE, LastRun(**last), now)
    assert (found and (found.number, found.due, found.is_second_try)) == claim


async def test_a_replica_that_starts_while_rules_api_is_unavailable_has_its_plans(bench, tmp_path):
    text = "name: p\nschedule: {every: 1m}\ntasks: {a: {call: get}}"
    api = await bench.provider(
        lambda _: {"plans": {"p": {"version": 1, "text": text, "edition": 1}}}
    )
    follower = CatalogFollower(Settings(api_url=api.url, service_key="k" * 20, state_dir=tmp_path))
    async with follower.client:
        await PlanCache(follower, tmp_path, list).refresh()
        api.answer = lambda _: 503
        restarted = PlanCache(follower, tmp_path, list)
        following = asyncio.create_task(restarted.follow())
        await restarted.in_use.wait()
        following.cancel()
    assert list(restarted.plans) == ["p"]
