"""Two programs that an expert might write instead. They run in the peers' environment.

`quix` is a Quix Streams app: it maps, keeps the last rows in its state, and writes what differs,
with history. `upsert` is a plain consumer that upserts every record, and keeps no history.
Both fill copies of Matchwire's tables, in a schema of their name.
"""

import pickle
import sys
import tempfile
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from operator import itemgetter

import psycopg
from confluent_kafka import Consumer
from quixstreams import Application, State
from quixstreams.sinks import BatchingSink, SinkBatch
from quixstreams.state.rocksdb import RocksDBOptions

from benchmarks.handwritten import KEYS, map_document

KEY_OF = {table: itemgetter(*key) for table, key in KEYS.items()}


def copy(cursor: psycopg.Cursor, table: str, columns: list[str], rows) -> None:
    with cursor.copy(f"COPY {table} ({', '.join(columns)}) FROM STDIN") as stream:
        for row in rows:
            stream.write_row(row)


def upsert(cursor: psycopg.Cursor, table: str, rows: list[dict]) -> None:
    columns, staged = list(rows[0]), f"staged_{table}"
    cursor.execute(f"CREATE TEMP TABLE IF NOT EXISTS {staged} (LIKE {table}) ON COMMIT DELETE ROWS")
    copy(cursor, staged, columns, (list(row.values()) for row in rows))
    updates = ", ".join(f"{name} = excluded.{name}" for name in columns if name not in KEYS[table])
    cursor.execute(
        f"INSERT INTO {table} TABLE {staged} "
        f"ON CONFLICT ({', '.join(KEYS[table])}) DO UPDATE SET {updates}"
    )


def differences(document: bytes, state: State) -> list[tuple]:
    """Each as its table, its key, and its row or None."""
    before, now, changes = state.get("rows", {}), {}, []
    for table, rows in map_document(document).items():
        key_of, old, new = KEY_OF[table], before.get(table, {}), now.setdefault(table, {})
        for row in rows:
            key = key_of(row)
            values = new[key] = tuple(row.values())
            if old.get(key) != values:
                changes.append((table, key, row))
        changes += [(table, key, None) for key in old.keys() - new.keys()]
    if changes:
        state.set("rows", now)
    return changes


class HistorySink(BatchingSink):
    def __init__(self, connection: psycopg.Connection) -> None:
        super().__init__()
        self._connection = connection

    def write(self, batch: SinkBatch) -> None:
        versions, start = defaultdict(lambda: defaultdict(list)), datetime.now(UTC)
        for number, item in enumerate(batch):
            for table, key, row in item.value:
                versions[table][key].append((start + timedelta(microseconds=number), row))
        with self._connection.transaction(), self._connection.cursor() as cursor:
            for table, by_key in versions.items():
                self._write_table(cursor, table, by_key)

    def _write_table(self, cursor: psycopg.Cursor, table: str, by_key: dict) -> None:
        names = ", ".join(KEYS[table])
        keys = [key if type(key) is tuple else (key,) for key in by_key]
        arrays = f"unnest({', '.join(['%s::text[]'] * len(KEYS[table]))}, %s::timestamptz[])"
        stored, new = (", ".join(f"{t}.{name}" for name in KEYS[table]) for t in ("stored", "new"))
        cursor.execute(
            f"UPDATE history_{table} stored SET valid_to = new.at FROM {arrays} new ({names}, at) "
            f"WHERE ({stored}) = ({new}) AND valid_to IS NULL",
            [*map(list, zip(*keys, strict=True)), [row[0][0] for row in by_key.values()]],
        )
        spans = [
            (*row.values(), since, until)
            for own in by_key.values()
            for (since, row), (until, _) in zip(own, [*own[1:], (None, None)], strict=True)
            if row
        ]
        if current := [row for own in by_key.values() if (row := own[-1][1])]:
            copy(cursor, f"history_{table}", [*current[0], "valid_from", "valid_to"], spans)
            upsert(cursor, table, current)
        gone = [key for key, own in zip(keys, by_key.values(), strict=True) if not own[-1][1]]
        marks = ", ".join(["%s"] * len(KEYS[table]))
        cursor.executemany(f"DELETE FROM {table} WHERE ({names}) = ({marks})", gone)


def run_quix(kafka: str, topic: str, connection: psycopg.Connection) -> None:
    with tempfile.TemporaryDirectory() as folder:
        app = Application(
            kafka,
            consumer_group=topic,
            auto_offset_reset="earliest",
            state_dir=folder,
            loglevel="WARNING",
            # Pickle keeps tuples and decimals, and is quicker here than its default, JSON.
            rocksdb_options=RocksDBOptions(dumps=pickle.dumps, loads=pickle.loads),
        )
        documents = app.dataframe(app.topic(topic, value_deserializer="bytes"))
        documents.apply(differences, stateful=True).filter(bool).sink(HistorySink(connection))
        app.run()


def run_upsert(kafka: str, topic: str, connection: psycopg.Connection) -> None:
    settings = {"group.id": topic, "auto.offset.reset": "earliest", "enable.auto.commit": False}
    consumer = Consumer({"bootstrap.servers": kafka, **settings})
    consumer.subscribe([topic])
    while True:
        latest = defaultdict(dict)
        for message in consumer.consume(10, 0.1):
            for table, rows in map_document(message.value()).items():
                latest[table].update(zip(map(KEY_OF[table], rows), rows, strict=True))
        if latest:
            with connection.transaction(), connection.cursor() as cursor:
                for table in filter(latest.get, latest):
                    upsert(cursor, table, list(latest[table].values()))
            consumer.commit()


if __name__ == "__main__":
    name, kafka, topic, url = sys.argv[1:]
    with psycopg.connect(url, autocommit=True, options=f"-c search_path={name}") as connection:
        {"quix": run_quix, "upsert": run_upsert}[name](kafka, topic, connection)
