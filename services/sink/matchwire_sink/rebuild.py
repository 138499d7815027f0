"""Builds a feed type's `feed` tables anew from the change log."""

from collections import defaultdict

from aiokafka import AIOKafkaConsumer, TopicPartition

from matchwire.feedtypes import FeedType, root_table
from matchwire.kafka import clients
from matchwire.postgres import database
from matchwire.postgres.table_schema import migrate_tables
from matchwire_sink.loader import ByTable, read_change
from matchwire_sink.refusals import SQL
from matchwire_sink.writer import TableWriter

_SET_POSITION = """
    INSERT INTO matchwire.position (reader, partition, next_offset) VALUES ('sink.' || $1, $2, $3)
    ON CONFLICT (reader, partition) DO UPDATE SET next_offset = excluded.next_offset"""
# The lock keeps the definition as it is meanwhile.
_FEED_TYPE = "SELECT definition, partitions FROM matchwire.feed_type WHERE name = $1 FOR SHARE"
_LONGEST_SECONDS = 86_400


class LogIsIncomplete(Exception):
    """The change log lacks what the tables were made from."""


async def rebuild(
    pool: database.Pool, reader: AIOKafkaConsumer, topic: str, feed_type: str
) -> dict[str, int]:
    """Returns each table's rows. It is one transaction, for which the sink waits and readers don't.

    History is kept, and gets the changes that it lacks at its end.
    """
    async with database.transaction(pool) as connection:
        await connection.execute("SET LOCAL idle_in_transaction_session_timeout = '10min'")
        [(definition, partitions)] = await connection.fetch(_FEED_TYPE, feed_type)
        root = root_table(FeedType.model_validate(definition))
        await connection.execute(SQL["stop_sink"], feed_type)
        await migrate_tables(connection, root)
        writers = {table.name: TableWriter(table) for table in root.walk()}
        places = [TopicPartition(topic, number) for number in range(partitions)]
        await _check_log(connection, reader, places, feed_type)
        for name in reversed(writers):
            delete = f"DELETE FROM feed.{database.quoted(name)}"
            await connection.execute(delete, timeout=_LONGEST_SECONDS)
        for at in places:
            end = await clients.end_offset(reader, at)
            await connection.execute(_SET_POSITION, feed_type, at.partition, end)
            async for records in clients.read_range(reader, at, 0, end):
                by_table: ByTable = defaultdict(list)
                for change in filter(None, map(read_change, records)):
                    by_table[change.source.table].append(change)
                for name in (name for name in writers if name in by_table):
                    await writers[name].write(connection, by_table[name])
                    await writers[name].write_current(connection, by_table[name])
        return {
            name: await connection.fetchval(
                f"SELECT count(*) FROM feed.{database.quoted(name)}", timeout=_LONGEST_SECONDS
            )
            for name in writers
        }


async def _check_log(
    connection: database.Connection,
    reader: AIOKafkaConsumer,
    places: list[TopicPartition],
    feed_type: str,
) -> None:
    """Or a rebuild from a log that was lost would empty the only copy."""
    query = "SELECT next_offset FROM matchwire.position WHERE (reader, partition) = ($1, $2)"
    firsts, ends = await reader.beginning_offsets(places), await reader.end_offsets(places)
    for at in places:
        loaded = await connection.fetchval(query, f"sink.{feed_type}", at.partition) or 0
        if firsts[at] > 0 or ends[at] < loaded:
            raise LogIsIncomplete(f"{at.topic}[{at.partition}] has lost records")
