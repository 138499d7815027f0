"""The sink, with half of the rows updates: against COPY, dlt, pygrametl and Debezium."""

import asyncio
import tempfile
from pathlib import Path

from benchmarks.measure import arguments_of, print_table, ratio
from benchmarks.servers import kafka_server, postgres_server
from benchmarks.sink import from_kafka, from_rows
from matchwire.service.gc_settings import tune_gc
from tests.system import new_database

arguments = arguments_of(__doc__, ["rows", "peers", "kafka"])
ROWS, ROUNDS = (2000, 1) if arguments.quick else (60_000, 5)
PARTS = ["rows"] if arguments.quick else arguments.only

tune_gc()
with postgres_server() as postgres, tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    if "rows" in PARTS or "peers" in PARTS:
        tools = ("dlt", "pygrametl") if "peers" in PARTS else ()
        costs = asyncio.run(from_rows.compare(new_database(postgres), ROWS, ROUNDS, tools, folder))
        ours = costs["Matchwire"]
        print_table(
            f"{ROWS:,} parsed rows in batches of {from_rows.BATCH:,}, client and server",
            ["", "CPU ms", "Matchwire / it", "it / Matchwire"],
            (
                [contender, 1000 * cpu, ratio(ours, cpu), ratio(cpu, ours)]
                for contender, cpu in costs.items()
            ),
        )
    if "kafka" in PARTS and not (jars := from_kafka.connect_jars()):
        print("\nDebezium is not measured: it needs java, mvn and its artifacts")
    elif "kafka" in PARTS:
        with kafka_server() as kafka:
            sinks = asyncio.run(from_kafka.compare(kafka, postgres, ROWS, ROUNDS, jars, folder))
        print_table(
            f"{ROWS:,} rows from Kafka; only Matchwire keeps history",
            ["", "sink, CPU ms", "PostgreSQL, CPU ms", "rows a CPU second"],
            (
                [
                    contender,
                    1000 * cpu[contender],
                    1000 * cpu["server"],
                    ratio(ROWS, sum(cpu.values())),
                ]
                for contender, cpu in sinks.items()
            ),
        )
