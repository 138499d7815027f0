"""What the benchmarks that load the book store share: the peers' driver, and the check."""

import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks import peers, star
from benchmarks.measure import Meter, listener

_REQUIREMENTS = Path(__file__).parent / "sink" / "requirements.txt"


class Cost(NamedTuple):
    cpu: float
    wall: float
    wal: int = 0


class Peer:
    def __init__(self, tool: str, url: str, process: subprocess.Popen) -> None:
        self.tool, self.schema, self._process = tool, f"{tool}_data", process
        self._metered = {tool: psutil.Process(process.pid), "PostgreSQL": listener(url)}

    def load(self, folder: Path) -> Cost:
        self._ask(str(folder), "ready")
        meter = Meter(self._metered)
        self._ask("go", "done")
        return Cost(sum(meter.cpu().values()), meter.wall())

    def _ask(self, line: str, answer: str) -> None:
        print(line, file=self._process.stdin, flush=True)
        if self._process.stdout.readline().strip() != answer:
            raise SystemExit(f"{self.tool} failed")


@contextmanager
def peer(tool: str, url: str, *options: object) -> Iterator[Peer]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with peers.start(_REQUIREMENTS, "benchmarks.loaders", tool, url, *options, **pipes) as process:
        yield Peer(tool, url, process)


async def check_rows(database, source: str, table: str, expected: list[dict]) -> None:
    """`source` follows FROM, and must give just the expected rows."""
    stored = await database.fetch(f"SELECT {', '.join(star.COLUMNS[table])} FROM {source}")
    wanted = Counter(tuple(star.typed(table, row).values()) for row in expected)
    assert Counter(map(tuple, stored)) == wanted, f"{source} has other rows than it should"
