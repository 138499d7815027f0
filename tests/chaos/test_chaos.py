"""The long runs, for `make chaos`. CHAOS_SEED and CHAOS_FAULTS choose another."""

import os
import random

import pytest

from matchwire_cli.local.postgres import LocalPostgres
from tests.chaos.cluster import three_brokers
from tests.chaos.runs import run_with_faults
from tests.chaos.system_under_test import system_under_test
from tests.deployment import SERVICES

pytestmark = [pytest.mark.chaos, pytest.mark.timeout(7200)]

SEEDS = os.environ.get("CHAOS_SEED", "1 2").split()
SEED = SEEDS[0]
FAULTS = int(os.environ.get("CHAOS_FAULTS", 200))

ROUND = [
    *((fault, service) for service in SERVICES for fault in ("kill", "rolling_restart", "freeze")),
    *(("scale", service) for service in SERVICES[1:]),
    *((fault, service) for service in SERVICES[1:] for fault in ("kill", "freeze")),
    ("lose_disk", "transform"),
    ("lose_disk", "ingest"),
    ("all_down", "sink"),
    ("all_down", "rules-api"),
    *[("publish", "rules"), ("kill_broker", "kafka")] * 2,
    *[(name, "postgres") for name in ("restart_postgres", "cut_off_postgres", "refuse_writes")] * 2,
]


def plan(seed, count):
    """Round after round, shuffled. The two slowest faults come twice in all."""
    rng = random.Random(seed)
    faults = [
        fault for _ in range(count // len(ROUND) + 1) for fault in rng.sample(ROUND, len(ROUND))
    ]
    for turn in (1, 2):
        faults.insert(turn * count // 4, ("add_partitions", "rules"))
        faults.insert(turn * count // 3, ("freeze_compact_and_start_cold", "all"))
    return faults[:count]


@pytest.mark.parametrize("seed", SEEDS)
async def test_a_match_day_survives_every_fault(tmp_path, seed):
    with three_brokers(tmp_path) as brokers, LocalPostgres(tmp_path / "postgres") as server:
        kafka = ",".join(broker.bootstrap_servers for broker in brokers)
        replicas = dict.fromkeys(SERVICES, 2)
        async with system_under_test(
            seed, kafka, server.url, tmp_path, replicas, brokers=brokers, server=server
        ) as system:
            assert await run_with_faults(system, plan(seed, FAULTS), at_once=6) == []


@pytest.mark.parametrize(
    ("guard", "fault", "times", "expected_finding"),
    [
        ("fence", "freeze_before_sending", 3, "applied twice"),
        ("watermarks", "rolling_restart", 4, "never happened"),
        ("changelog", "lose_disk", 4, "applied twice"),
    ],
)
async def test_the_checker_fails_without_a_guard(
    kafka, postgres, tmp_path, guard, fault, times, expected_finding
):
    replicas = dict.fromkeys(SERVICES, 1) | {"transform": 2}
    async with system_under_test(
        SEED, kafka, postgres, tmp_path, replicas, without=guard
    ) as system:
        found = await run_with_faults(system, [(fault, "transform")] * times, at_once=1)
    assert any(finding.startswith(expected_finding) for finding in found), found[:10]
