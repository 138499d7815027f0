"""The benchmarks still run. Their figures are not judged here."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.corpus import corpus
from tests.system import without_settings

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize(
    "name", sorted(file.parent.name for file in ROOT.glob("benchmarks/*/__main__.py"))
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
    assert any(character.isdigit() for character in done.stdout)
