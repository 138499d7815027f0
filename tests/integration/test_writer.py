"""Rows that go by COPY end as those that go one statement at a time."""

from random import Random

import asyncpg
import pytest

from matchwire import database
from matchwire.definitions import parse
from matchwire.feedtypes import FeedType, root_table
from matchwire.table_schema import migrate_tables
from matchwire_sink.writer import PLAN_ONCE, TableWriter
from tests.system import new_database

FIELDS = {
    "id": {},
    "day": {"type": "date"},
    "at": {"type": "timestamp"},
    "sum": {"type": "decimal"},
}


async def writer_of(connection, name):
    table = root_table(parse(FeedType, {"name": name, "key": ["id"], "fields": FIELDS}))
    await migrate_tables(connection, table)
    return TableWriter(table)


def change(number, id_, *, deletes=False, day="2031-02-03"):
    row = {"id": str(id_), "day": day, "at": day and f"{day}T00:00:00Z", "sum": number}
    source = {"provider": "p", "version": f"{number:08}", "previous_version": None}
    source |= {"document_id": "d", "rules_version": 1, "rule": "r", "path": None}
    return {
        "before": row,
        "after": None if deletes else row,
        "ts_ms": number // 50,
        "source": source,
    }


@pytest.fixture
async def connection(postgres):
    connection = await asyncpg.connect(new_database(postgres))
    await database.migrate(connection)
    yield connection
    await connection.close()


async def test_copy_and_single_changes_give_the_same_rows_and_history(connection):
    random, days = Random(1), ["2031-02-03", "1899-12-31", None]
    changes = [
        change(n, random.randrange(350), deletes=random.random() < 0.2, day=random.choice(days))
        for n in range(600)
    ]
    bulk, single = await writer_of(connection, "bulk"), await writer_of(connection, "single")
    async with connection.transaction():
        await connection.execute(PLAN_ONCE)
        for batch in (changes[:300], changes[250:]):  # The second starts with a repeat.
            await bulk.write(connection, batch, copy=True)
        for one in changes:
            await single.write(connection, [one])
    for schema in ("feed", "history"):
        ours, expected = [
            await connection.fetch(f"SELECT * FROM {schema}.{name} ORDER BY _version")
            for name in ("bulk", "single")
        ]
        assert ours == expected
    last = {one["before"]["id"]: one["after"] for one in changes}
    stored = dict(await connection.fetch("SELECT id, sum FROM feed.bulk"))
    assert stored == {id_: row["sum"] for id_, row in last.items() if row}


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
async def test_the_calendars_ends_stay_dates(connection, day):
    writer = await writer_of(connection, "ends")
    await writer.write(connection, [change(n, n, day=day) for n in range(200)], copy=True)
    assert await connection.fetchval("SELECT max(day)::text FROM feed.ends") == day
