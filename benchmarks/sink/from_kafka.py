"""The sink service against Kafka Connect with Debezium's JDBC sink, each working off a backlog."""

import asyncio
import base64
import hashlib
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import orjson
import psutil
from aiokafka import AIOKafkaProducer

from benchmarks import star
from benchmarks.loader_driver import check_rows
from benchmarks.measure import Meter, medians
from benchmarks.servers import create_topic, paused, processes_of, running, until
from benchmarks.sink.changes import BUNDLE, Sales
from matchwire_cli.local.paths import cache_dir

_POM = Path(__file__).parent / "pom.xml"
_WARM_UP = 2  # Java compiles as it runs.
_DECIMAL = {"name": "org.apache.kafka.connect.data.Decimal", "parameters": {"scale": "2"}}
_TYPES = {"quantity": {"type": "int64"}, "amount": {"type": "bytes", **_DECIMAL}}
_SCHEMA = {
    "type": "struct",
    "fields": [{"field": n, **_TYPES.get(n, {"type": "string"})} for n in star.COLUMNS["sale"]],
}


def connect_jars() -> Path | None:
    """None without Java and Maven, or if the artifacts do not resolve."""
    folder = cache_dir() / "peers" / f"connect-{hashlib.sha256(_POM.read_bytes()).hexdigest()[:12]}"
    if not (shutil.which("java") and shutil.which("mvn")):
        return None
    if not (folder / "complete").exists():
        fetch = ["dependency:copy-dependencies", f"-DoutputDirectory={folder}"]
        if subprocess.run(["mvn", "-q", "-B", "-f", _POM, *fetch], check=False).returncode:
            return None
        (folder / "complete").touch()
    return folder


@contextmanager
def _connect(
    jars: Path, kafka: str, url: str, topic: str, folder: Path
) -> Iterator[psutil.Process]:
    parts = urlsplit(url)
    worker = {
        "bootstrap.servers": kafka,
        "listeners": "http://127.0.0.1:0",
        "key.converter": "org.apache.kafka.connect.storage.StringConverter",
        "value.converter": "org.apache.kafka.connect.json.JsonConverter",
        "offset.storage.file.filename": "offsets",
        "plugin.discovery": "service_load",
        "consumer.max.poll.records": 5000,
    }
    connector = {
        "name": topic,
        "connector.class": "io.debezium.connector.jdbc.JdbcSinkConnector",
        "topics": topic,
        "connection.url": f"jdbc:postgresql://{parts.hostname}:{parts.port}{parts.path}"
        "?reWriteBatchedInserts=true",
        "connection.username": parts.username,
        "connection.password": parts.password,
        "collection.name.format": "debezium",
        "insert.mode": "upsert",
        "primary.key.mode": "record_value",
        "primary.key.fields": "sale_id",
        "batch.size": 5000,
    }
    for name, settings in (("worker", worker), ("connector", connector)):
        (folder / name).write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
    main = ["org.apache.kafka.connect.cli.ConnectStandalone", "worker", "connector"]
    command = ["java", "-Xms256m", "-Xmx2g", "-cp", f"{jars}/*", *main]
    with (
        (folder / "connect.log").open("wb") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as java,
    ):
        try:
            yield psutil.Process(java.pid)
        finally:
            java.kill()


def _for_connect(row: dict) -> tuple[bytes, bytes, None]:
    """The bare row, which is less to parse than Debezium's own envelope."""
    amount = base64.b64encode(int(row["amount"] * 100).to_bytes(3)).decode()
    value = orjson.dumps({"schema": _SCHEMA, "payload": row | {"amount": amount}})
    return row["sale_id"].encode(), value, None


async def _produce(kafka: str, topic: str, records: Iterable[tuple]) -> None:
    async with AIOKafkaProducer(bootstrap_servers=kafka, max_batch_size=2**19) as producer:
        for key, value, headers in records:
            await producer.send(topic, value, key, 0, headers=headers)
        await producer.flush()


async def compare(kafka: str, postgres: str, size: int, rounds: int, jars: Path, folder: Path):
    """Each sink's median CPU seconds for a load, with PostgreSQL's."""
    costs, sales = defaultdict(list), Sales()
    async with running(kafka, postgres, services=("rules-api", "ingest", "sink")) as user:
        await user.call("POST", "/api/feed-types", definition=BUNDLE.feed_type.as_written())
        await user.db.execute(
            f"CREATE TABLE debezium ({star.definition('sale')}, PRIMARY KEY (sale_id))"
        )
        await create_topic(kafka, topic := f"{user.prefix}.connect")
        url, processes = user.stack.env["MATCHWIRE_DATABASE_URL"], processes_of(user)
        with _connect(jars, kafka, url, topic, folder) as connect:
            for number in range(_WARM_UP + rounds + 1):
                rows = sales.mixed(size) if number else sales.new(size // 2)
                ours = ((m.key, m.value, m.headers) for m in sales.messages(rows))
                for contender, process, to, records, table in (
                    (
                        "Matchwire",
                        processes["sink"],
                        f"{user.prefix}.normalized.sale",
                        ours,
                        "feed.sale",
                    ),
                    ("Debezium", connect, topic, map(_for_connect, rows), "debezium"),
                ):
                    with paused(process):
                        await _produce(kafka, to, records)
                        meter = Meter({contender: process, "server": processes["PostgreSQL"]})
                    last = f"sale_id = '{rows[-1]['sale_id']}'"
                    own = "provider = 'bookstore' AND " * (contender == "Matchwire")
                    await until(user.db, f"EXISTS (SELECT FROM {table} WHERE {own}{last})")
                    await asyncio.sleep(0.1)
                    costs[contender].append(meter.cpu())
        for table in ("feed.sale", "debezium"):
            await check_rows(user.db, table, "sale", sales.current)
    return {
        contender: medians({name: [one[name] for one in used[-rounds:]] for name in used[0]})
        for contender, used in costs.items()
    }
