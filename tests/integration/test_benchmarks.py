"""The benchmarks still run, and report figures that can be true. Speed is not judged here."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.corpus import corpus
from tests.system import without_settings

ROOT = Path(__file__).resolve().parents[2]

# For each: a pattern for the label of a row in its report, and what holds for its figures.
ROWS = {
    "cache": ("api-football, one match", lambda *costs: len(costs) == 5 and min(costs) > 0),
    "delay": ("Matchwire", lambda median, p99: 0 < median <= p99),
    "growth": ("38", lambda kilobytes, first, *_: kilobytes > 38 and first > 0),
    "identity": (r"Matchwire\D*", lambda true, right, wrong, *_: true >= right > wrong == 0),
    "incremental": ("Matchwire's full reload", lambda cpu: cpu > 0),
    "mapping": ("one match", lambda records, microseconds, *_: records >= 600 and microseconds > 0),
    "match_day": ("golden", lambda median, p99, _: 0 < median <= p99),
    "pipeline": ("Matchwire", lambda *costs: costs[-1] > 0),
    "pull": ("a list and 50 details", lambda chain, median, *_: 0 < chain <= median),
    "query": ("One match, whole", lambda few, many, _: min(few, many) > 0),
    "sink": ("Matchwire", lambda cpu, *_: cpu > 0),
    "state": ("start with no disk", lambda *costs: min(costs) > 0),
    "suggest": ("Matchwire", lambda _, p, r, f1: 0 < min(p, r) <= f1 <= max(p, r) <= 1),
}


def figures(report, label):
    """Of the first row with this label."""
    row = re.search(rf"^ *{label}  +(\d.*)", report, re.MULTILINE)
    assert row, f"no row {label!r} in:\n{report}"
    return [float(cell.replace(",", "")) for cell in row[1].split() if cell != "ms"]


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=() if name in ("cache", "mapping") else pytest.mark.chaos)
        for name in sorted(file.parent.name for file in ROOT.glob("benchmarks/*/__main__.py"))
    ],
)
def test_a_quick_run_reports_figures(name, kafka, postgres):
    corpus(".")
    servers = {"BENCH_KAFKA": kafka, "BENCH_POSTGRES": postgres}
    done = subprocess.run(
        [sys.executable, "-m", f"benchmarks.{name}", "--quick"],
        cwd=ROOT,
        env=without_settings() | servers,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    label, is_plausible = ROWS[name]
    assert is_plausible(*figures(done.stdout, label)), done.stdout
