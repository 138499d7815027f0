"""Timing and reporting. CPU time is the measure, since other work hardly moves it."""

import argparse
import os
import platform
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from statistics import median

import psutil


def arguments_of(
    description: str | None, parts: Iterable[str] = (), *, against: Iterable[str] = ()
) -> argparse.Namespace:
    """`only` and `against` of the result list the chosen parts and other contenders."""
    parser, names = argparse.ArgumentParser(description=description), list(parts)
    parser.add_argument("--quick", action="store_true", help="small inputs and no peers")
    if names:
        parser.add_argument("--only", nargs="+", choices=names, default=names)
    if others := list(against):
        parser.add_argument("--against", nargs="+", choices=others, help="default: all")
    arguments = parser.parse_args()
    if others and not arguments.against:
        arguments.against = [] if arguments.quick else others
    print(
        f"{platform.machine()}, {os.cpu_count()} CPUs, Python {platform.python_version()}, "
        f"load average {os.getloadavg()[0]:.1f}"
    )
    return arguments


def interleaved(contenders: Mapping[str, Callable[[], object]], rounds: int, calls: int = 1):
    """Each contender's median CPU seconds for a call. They take turns, to share the noise."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            start = time.process_time()
            for _ in range(calls):
                contender()
            times[name].append((time.process_time() - start) / calls)
    return medians(times)


def medians(samples: Mapping[str, list[float]]) -> dict[str, float]:
    return {name: median(values) for name, values in samples.items()}


def listener(address: str) -> psutil.Process:
    """The local process that serves a URL or a host:port."""
    port = int(address.rpartition(":")[2].partition("/")[0])
    sockets = psutil.net_connections("tcp")
    pids = [one.pid for one in sockets if one.status == "LISTEN" and one.laddr.port == port]
    if not pids or pids[0] is None:
        raise SystemExit(f"no local process serves port {port}, so its CPU cannot be measured")
    return psutil.Process(pids[0])


def cpu_seconds(process: psutil.Process) -> float:
    """With its children, living and ended, as PostgreSQL has one for each connection."""
    if process.pid == os.getpid():  # Its children are the servers.
        return time.process_time()
    total = 0.0
    for one in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(one.cpu_times()[:4])
    return total


class Meter:
    """The CPU and wall seconds that some processes take from now on."""

    def __init__(self, processes: Mapping[str, psutil.Process]) -> None:
        self._processes = processes
        self._before = {name: cpu_seconds(one) for name, one in processes.items()}
        self._start = time.perf_counter()

    def wall(self) -> float:
        return time.perf_counter() - self._start

    def cpu(self) -> dict[str, float]:
        return {n: cpu_seconds(one) - self._before[n] for n, one in self._processes.items()}


def print_table(title: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    lines = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print(f"\n{title}")
    for first, *rest in lines:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        print(" ", first.ljust(widths[0]), *cells, sep="  ", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def ratio(ours: float, theirs: float) -> float:
    """CPU clocks of other processes tick in hundredths, so a quick run can show none."""
    return ours / theirs if theirs else float("nan")
