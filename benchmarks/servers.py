"""Kafka and PostgreSQL for a benchmark: local ones, unless BENCH_KAFKA or BENCH_POSTGRES is set."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matchwire_cli.local.kafka import LocalKafka
from matchwire_cli.local.postgres import LocalPostgres


@contextmanager
def kafka_server() -> Iterator[str]:
    """Its bootstrap servers."""
    if given := os.environ.get("BENCH_KAFKA"):
        yield given
        return
    with tempfile.TemporaryDirectory() as folder, LocalKafka(Path(folder)) as server:
        yield server.bootstrap_servers


@contextmanager
def postgres_server() -> Iterator[str]:
    """A superuser's URL. A benchmark makes a database of its own there."""
    if given := os.environ.get("BENCH_POSTGRES"):
        yield given
        return
    with tempfile.TemporaryDirectory() as folder, LocalPostgres(Path(folder)) as server:
        yield server.url
