"""Changes that are written together end as those that are written one at a time."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from random import Random

import asyncpg
import msgspec
import pytest

from matchwire.definitions import parse
from matchwire.feedtypes import FeedType, root_table
from matchwire.postgres import database
from matchwire.postgres.table_schema import migrate_tables
from matchwire_sink.values import ChangeSource, ChangeValue, encode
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
    source = ChangeSource("p", "type", "table", "d", 1, 1, f"{number:08}", None, "r", None)
    return ChangeValue(msgspec.Raw(encode(row)), None if deletes else row, number // 50, source)


@pytest.fixture
async def connection(postgres):
    connection = await asyncpg.connect(new_database(postgres))
    await database.migrate(connection)
    yield connection
    await connection.close()


async def test_batches_and_single_changes_give_the_same_rows_and_history(connection):
    random, days = Random(1), ["2031-02-03", "1899-12-31", None]
    changes = [
        change(n, random.randrange(350), deletes=random.random() < 0.2, day=random.choice(days))
        for n in range(600)
    ]
    bulk, single = await writer_of(connection, "bulk"), await writer_of(connection, "single")
    async with connection.transaction():
        await connection.execute(PLAN_ONCE)
        for batch in (changes[:300], changes[250:]):  # The second starts with a repeat.
            await bulk.write(connection, batch)
        for one in changes:
            await single.write(connection, [one])
    for schema in ("feed", "history"):
        ours, expected = [
            await connection.fetch(f"SELECT * FROM {schema}.{name} ORDER BY _version")
            for name in ("bulk", "single")
        ]
        assert ours == expected
    last = {one.row()["id"]: one.after for one in changes}
    stored = dict(await connection.fetch("SELECT id, sum FROM feed.bulk"))
    assert stored == {id_: row["sum"] for id_, row in last.items() if row}


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
async def test_the_calendars_ends_stay_dates(connection, day):
    writer = await writer_of(connection, "ends")
    await writer.write(connection, [change(n, n, day=day) for n in range(200)])
    assert await connection.fetchval("SELECT max(day)::text FROM feed.ends") == day


@pytest.mark.parametrize("figure", ["0.00000001", "123456789012345678901234567890.123456789"])
async def test_a_decimal_keeps_every_digit(connection, figure):
    writer, one = await writer_of(connection, "exact"), change(1, 1)
    one.after["sum"] = Decimal(figure)
    await writer.write(connection, [one])
    assert await connection.fetchval("SELECT sum::text FROM feed.exact") == figure


async def test_spans_follow_each_other_to_the_microsecond(connection):
    writer, noon = await writer_of(connection, "spans"), datetime(2031, 2, 3, 12, tzinfo=UTC)
    # Users may well add this index.
    await connection.execute("CREATE UNIQUE INDEX ON history.spans (id) WHERE valid_to IS NULL")
    for number in range(3):
        one = msgspec.structs.replace(change(number, 1), ts_ms=int(noon.timestamp()) * 1000)
        await writer.write(connection, [one])
    spans = await connection.fetch("SELECT valid_from, valid_to FROM history.spans ORDER BY 1")
    second, third = (noon + timedelta(microseconds=n) for n in (1, 2))
    assert list(map(tuple, spans)) == [(noon, second), (second, third), (third, None)]


@pytest.mark.parametrize("is_analyzed", [False, True])
async def test_a_plan_made_for_a_small_table_does_not_read_all_of_a_large_one(
    connection, is_analyzed
):
    writer = await writer_of(connection, "grown")
    await writer.write(connection, [change(0, 0)])
    if is_analyzed:
        await connection.execute("VACUUM ANALYZE history.grown, feed.grown")
    pages = """SELECT sum(pg_stat_get_xact_blocks_fetched(oid)) FROM pg_class
        WHERE relname LIKE 'grown%'"""
    async with connection.transaction():
        await connection.execute(PLAN_ONCE)
        await writer.write(connection, [change(n, n) for n in range(1, 20_000)])
        before = await connection.fetchval(pages)
        await writer.write(connection, [change(20_000, 5), change(20_001, 6, deletes=True)])
        assert 0 < await connection.fetchval(pages) - before < 60
