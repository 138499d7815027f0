"""dlt, pygrametl and petl, each keeping a type 2 history. It runs in the peers' environment.

Each line on standard input names a folder of CSV files. `--batch` loads their rows as changes,
in batches; otherwise each folder is a complete snapshot. Each fills the schema TOOL_data.
"""

import argparse
import csv
import sys
import tempfile
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import dlt
import petl
import psycopg2
import pyarrow
import pyarrow.csv
import pygrametl
from dlt.sources.helpers.transform import add_row_hash_to_table
from psycopg2.extras import execute_batch
from pygrametl.datasources import TypedCSVSource
from pygrametl.tables import SlowlyChangingDimension

from benchmarks import star

_ARROW = {
    str: pyarrow.string(),
    int: pyarrow.int64(),
    Decimal: pyarrow.decimal128(12, 2),
    date: pyarrow.date32(),
    bool: pyarrow.bool_(),
}


class Dlt:
    """With Arrow tables and CSV files, the quickest way that its docs give for PostgreSQL."""

    def __init__(self, url: str, schema: str) -> None:
        self._folder = tempfile.TemporaryDirectory()
        destination = dlt.destinations.postgres(url)
        self._pipeline = dlt.pipeline(
            schema, pipelines_dir=self._folder.name, destination=destination, dataset_name=schema
        )

    def _run(self, tables: dict[str, pyarrow.Table], *, complete: bool) -> None:
        how = {"disposition": "merge", "strategy": "scd2", "row_version_column_name": "row_hash"}
        how["validity_column_names"] = ["valid_from", "valid_to"]
        resources = [
            dlt.resource(
                [rows],
                name=name,
                write_disposition=how,
                merge_key=None if complete else f"{name}_id",
            ).add_map(add_row_hash_to_table("row_hash"))
            for name, rows in tables.items()
        ]
        self._pipeline.run(resources, loader_file_format="csv")

    def _schema(self, table: str) -> pyarrow.Schema:
        return pyarrow.schema({name: _ARROW[kind] for name, kind in star.COLUMNS[table].items()})

    def snapshot(self, files: dict[str, Path]) -> None:
        options = {n: pyarrow.csv.ConvertOptions(column_types=self._schema(n)) for n in files}
        tables = {n: pyarrow.csv.read_csv(f, convert_options=options[n]) for n, f in files.items()}
        self._run(tables, complete=True)

    def batch(self, table: str, rows: list[dict]) -> None:
        self._run({table: pyarrow.Table.from_pylist(rows, self._schema(table))}, complete=False)


def _connect(url: str, schema: str, surrogate: str = ""):
    connection = psycopg2.connect(url, options=f"-c search_path={schema}")
    with connection, connection.cursor() as cursor:
        cursor.execute(f"CREATE SCHEMA {schema}")
        for table in star.COLUMNS:
            span = "valid_from timestamptz DEFAULT now(), valid_to timestamptz"
            cursor.execute(f'CREATE TABLE "{table}" ({surrogate} {star.definition(table)}, {span})')
            cursor.execute(f'CREATE INDEX ON "{table}" ({table}_id)')
    return connection


class Pygrametl:
    """With an unlimited cache, filled beforehand, so that it looks nothing up in the database."""

    def __init__(self, url: str, schema: str) -> None:
        self._schema, self._kept = schema, {}
        connection = _connect(url, schema, "id bigint PRIMARY KEY, version integer,")
        self._connection = pygrametl.ConnectionWrapper(connection)

    def _dimension(self, table: str) -> SlowlyChangingDimension:
        return SlowlyChangingDimension(
            f"{self._schema}.{table}",
            "id",
            [*star.COLUMNS[table], "version", "valid_from", "valid_to"],
            [f"{table}_id"],
            versionatt="version",
            fromatt="valid_from",
            fromfinder=lambda *_: datetime.now(UTC),
            toatt="valid_to",
            cachesize=-1,
            prefill=True,
        )

    def snapshot(self, files: dict[str, Path]) -> None:
        for table, file in files.items():
            dimension, key = self._dimension(table), f"{table}_id"
            self._connection.execute(f"SELECT {key} FROM {dimension.name} WHERE valid_to IS NULL")
            gone = {id_ for (id_,) in self._connection.fetchalltuples()}
            with file.open() as text:
                for row in TypedCSVSource(text, star.readers(table)):
                    dimension.scdensure(row)
                    gone.discard(row[key])
            for id_ in gone:
                dimension.closecurrent({key: id_}, end=datetime.now(UTC))
        self._connection.commit()

    def batch(self, table: str, rows: list[dict]) -> None:
        if table not in self._kept:
            self._kept[table] = self._dimension(table)
        for row in rows:
            self._kept[table].scdensure(row)
        self._connection.commit()


class Petl:
    """Takes the difference between the file and the current rows, by hash."""

    def __init__(self, url: str, schema: str) -> None:
        self._connection = _connect(url, schema)

    def snapshot(self, files: dict[str, Path]) -> None:
        for table, file in files.items():
            current = (
                f'SELECT {", ".join(star.COLUMNS[table])} FROM "{table}" WHERE valid_to IS NULL'
            )
            old = petl.fromdb(self._connection, current).tupleoftuples()
            new = petl.fromcsv(file).convert(star.readers(table)).tupleoftuples()
            close = (
                f'UPDATE "{table}" SET valid_to = now() WHERE {table}_id = %s AND valid_to IS NULL'
            )
            with self._connection.cursor() as cursor:
                execute_batch(cursor, close, petl.hashcomplement(old, new).cut(0).data())
            petl.appenddb(petl.hashcomplement(new, old), self._connection, table, commit=False)
        self._connection.commit()


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument(
        "tool", choices=(tools := {"dlt": Dlt, "pygrametl": Pygrametl, "petl": Petl})
    )
    parser.add_argument("url")
    parser.add_argument("--batch", type=int)
    arguments = parser.parse_args()
    loader = tools[arguments.tool](arguments.url, f"{arguments.tool}_data")
    while folder := sys.stdin.readline().strip():
        files = {file.stem: file for file in Path(folder).glob("*.csv")}
        parsed = {
            table: [star.typed(table, row) for row in csv.DictReader(file.read_text().splitlines())]
            for table, file in (files.items() if arguments.batch else ())
        }
        input("ready\n")
        for table, rows in parsed.items():
            for start in range(0, len(rows), arguments.batch):
                loader.batch(table, rows[start : start + arguments.batch])
        if not arguments.batch:
            loader.snapshot(files)
        print("done", flush=True)


if __name__ == "__main__":
    main()
