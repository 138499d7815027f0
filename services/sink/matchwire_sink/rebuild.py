"""Rebuilds a feed type's `feed` tables from the change log."""

from itertools import chain

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition

from matchwire.feedtypes import FeedType, root_table
from matchwire.kafka import clients
from matchwire.messages.transactions import TransactionGrouper
from matchwire.postgres import database
from matchwire.postgres.table_schema import migrate_tables
from matchwire_sink.loader import read_change, read_tombstones
from matchwire_sink.refusals import SQL
from matchwire_sink.tables import FeedTables

_SET_POSITION = """
    INSERT INTO matchwire.position (reader, partition, next_offset) VALUES ('sink.' || $1, $2, $3)
    ON CONFLICT (reader, partition) DO UPDATE SET next_offset = excluded.next_offset"""
# The lock keeps the definition as it is meanwhile.
_FEED_TYPE = "SELECT definition, partitions FROM matchwire.feed_type WHERE name = $1 FOR SHARE"
_LONGEST_SECONDS = 86_400


class IncompleteLogError(Exception):
    """The change log lacks records that the tables have, as after a loss of Kafka."""


async def rebuild(
    pool: database.Pool, reader: AIOKafkaConsumer, topic: str, feed_type: str
) -> dict[str, int]:
    """Returns each table's rows. It is one transaction, for which the sink waits and readers don't.

    History is kept, and gets the changes that it lacks at its end. Raises IncompleteLogError, with
    nothing changed, unless the log has every record that history has as current.
    """
    async with database.transaction(pool) as connection:
        await connection.execute("SET LOCAL idle_in_transaction_session_timeout = '10min'")
        [(definition, partitions)] = await connection.fetch(_FEED_TYPE, feed_type)
        root = root_table(FeedType.model_validate(definition))
        await connection.execute(SQL["stop_sink"], feed_type)
        await migrate_tables(connection, root)
        tables = FeedTables(root)
        for name in reversed(tables.writers):
            delete = f"DELETE FROM feed.{database.quoted(name)}"
            await connection.execute(delete, timeout=_LONGEST_SECONDS)
        for number in range(partitions):
            position = await _load(connection, tables, reader, TopicPartition(topic, number))
            await connection.execute(_SET_POSITION, feed_type, number, position)
        # The sink's position is no witness: it follows a recreated topic back to its start.
        for name, writer in tables.writers.items():
            if missing := await writer.count_missing(connection, _LONGEST_SECONDS):
                raise IncompleteLogError(f"{topic} has lost {missing:,} of the rows of feed.{name}")
        return {
            name: await connection.fetchval(
                f"SELECT count(*) FROM feed.{database.quoted(name)}", timeout=_LONGEST_SECONDS
            )
            for name in tables.writers
        }


async def _load(
    connection: database.Connection,
    tables: FeedTables,
    reader: AIOKafkaConsumer,
    at: TopicPartition,
) -> int:
    """Writes the partition's whole transactions, and returns the sink's next offset."""
    end, grouper = await clients.end_offset(reader, at), TransactionGrouper[ConsumerRecord]()
    async for records in clients.read_range(reader, at, 0, end):
        changes = filter(None, map(read_change, chain.from_iterable(grouper.add(records))))
        for writer, own in tables.by_table(changes):
            await writer.write(connection, own)
            await writer.write_current(connection, own)
        await tables.erase_history(connection, read_tombstones(records))
    return int(grouper.pending[0].offset) if grouper.pending else end
