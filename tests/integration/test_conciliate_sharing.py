"""Replicas share the matches, a backfill gives way to them, and stored ones cost nothing."""

import pytest

from matchwire.postgres import database
from matchwire_conciliate import backlog, sql
from tests.conciliation import match

SCORES = "SELECT home_team_name, home_score FROM golden.match WHERE status = 'live' ORDER BY 1"


def playing(home, away, score):
    return match(home, away, score=score, status="live")


async def test_a_replica_composes_one_match_while_another_has_a_second_in_hand(harness):
    await harness.send(
        "a", playing("Alder", "Brindle", score=(0, 0)), playing("Cray", "Dunn", score=(0, 0))
    )
    await harness.store("a", playing("Alder", "Brindle", score=(1, 0)))
    async with harness.db.acquire() as other_replica:
        await other_replica.execute("BEGIN")
        await other_replica.execute(backlog.SQL["lock"], True)
        assert len((await backlog.claim(other_replica, "match")).members) == 1
        await harness.store("a", playing("Cray", "Dunn", score=(2, 0)))
        await harness.settle()
        assert await harness.rows(SCORES) == [("Alder", 0), ("Cray", 2)]
        await other_replica.execute("ROLLBACK")
    await harness.settle()
    assert await harness.rows(SCORES) == [("Alder", 1), ("Cray", 2)]
    assert await harness.rows("SELECT sum(home_score) FROM warehouse.fact_match") == [(3,)]


async def test_a_goal_passes_a_backfill(harness):
    await harness.send("a", playing("Alder", "Brindle", score=(0, 0)))
    season = [match("Cray", "Dunn", f"{1850 + year}-03-02T15:00", id=year) for year in range(80)]
    await harness.store("b", *season)
    await harness.store("a", playing("Alder", "Brindle", score=(1, 0)))
    await harness.rig.worker.process_batch()
    assert await harness.rows("SELECT home_score FROM golden.match") == [(1,)]
    await harness.settle()
    assert await harness.rows("SELECT count(*) FROM golden.match") == [(81,)]


@pytest.mark.parametrize("area", ["sports", "resolution", "match", "questions", "warehouse"])
async def test_no_statement_of_a_batch_has_to_read_a_whole_table(harness, area):
    async with database.transaction(harness.db) as connection:
        await connection.execute(backlog.SQL["lock"], False)
        await connection.execute(
            """CREATE FUNCTION plan_of(statement text) RETURNS SETOF text LANGUAGE plpgsql AS $$
            BEGIN RETURN QUERY EXECUTE 'EXPLAIN (GENERIC_PLAN) ' || statement; END $$"""
        )
        scanning = [
            name
            for name, statement in sql.named(area).items()
            if "{fact}" not in statement
            for (line,) in await connection.fetch("SELECT plan_of($1)", statement)
            if "Seq Scan" in line
        ]
    assert scanning == []
