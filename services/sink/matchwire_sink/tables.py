"""All of a feed type's tables, written together."""

from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter

from matchwire.feedtypes import Table
from matchwire.messages.change_records import root_name
from matchwire.postgres.database import Connection
from matchwire_sink.values import ChangeValue, Tombstone, encode
from matchwire_sink.writer import RowKey, TableWriter, WriteCounts

_NOTE_ROOTS = """
    INSERT INTO matchwire.last_change AS stored (feed_type, root, changed_at)
    SELECT $1, (item ->> 0)::jsonb,
        'epoch'::timestamptz + (item ->> 1)::bigint * interval '1 millisecond'
    FROM jsonb_array_elements($2::jsonb) AS item
    ON CONFLICT (feed_type, root) DO UPDATE SET changed_at = excluded.changed_at, turn = DEFAULT
    WHERE excluded.changed_at > stored.changed_at"""


class FeedTables:
    def __init__(self, root: Table) -> None:
        self.feed_type = root.name
        self.writers = {table.name: TableWriter(table) for table in root.walk()}
        """Parents first."""
        self._root_width = len(root.key)

    def record_of(self, change: ChangeValue) -> tuple[str, RowKey]:
        return change.source.table, self.writers[change.source.table].key_of(change)

    def root_of(self, change: ChangeValue) -> str:
        _, (provider, *key) = self.record_of(change)
        return root_name(provider, tuple(key[: self._root_width])).decode()

    def by_table(
        self, changes: Iterable[ChangeValue]
    ) -> list[tuple[TableWriter, list[ChangeValue]]]:
        found = defaultdict(list)
        for change in changes:
            found[change.source.table].append(change)
        return [(writer, found[name]) for name, writer in self.writers.items() if name in found]

    async def erase_history(self, connection: Connection, tombstones: list[Tombstone]) -> None:
        for name, writer in self.writers.items():
            if own := [each for each in tombstones if each.table == name]:
                await writer.erase_history(connection, own)

    async def write(self, connection: Connection, changes: list[ChangeValue]) -> WriteCounts:
        """Applies the changes in the caller's transaction. Raises PostgreSQL's errors."""
        counts = WriteCounts()
        for writer, own in self.by_table(changes):
            counts += await writer.write(connection, own)
        times = sorted({each.root: each.ts_ms for each in changes}.items(), key=itemgetter(1))
        await connection.execute(_NOTE_ROOTS, self.feed_type, encode(times).decode())
        return counts
