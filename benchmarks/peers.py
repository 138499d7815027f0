"""The programs that a benchmark compares with, each set in an environment of its own."""

import hashlib
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

from matchwire_cli.local.paths import cache_dir

ROOT = Path(__file__).resolve().parents[1]
_NO_TELEMETRY = {"RUNTIME__DLTHUB_TELEMETRY": "false", "DO_NOT_TRACK": "1"}
_QUIET = {"RUNTIME__LOG_LEVEL": "ERROR"}


def environment(requirements: Path) -> Path:
    """A folder in the user's cache with just these pins installed. It is made on first use."""
    digest = hashlib.sha256(sys.version.encode() + requirements.read_bytes()).hexdigest()[:12]
    folder = cache_dir() / "peers" / f"{requirements.parent.name}-{digest}"
    if not (complete := folder / "complete").exists():
        print(f"Installing the peers of {requirements.parent.name}", file=sys.stderr)
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, folder], check=True)
        install = ["pip", "install", "--python", folder, "--requirement", requirements]
        subprocess.run([*uv, *install], check=True)
        complete.touch()
    return folder


def start(requirements: Path, module: str, *arguments: object, **options: object):
    """Runs one of the benchmarks' modules there, which must not import Matchwire."""
    command = [environment(requirements) / "bin" / "python", "-m", module, *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, env=os.environ | _NO_TELEMETRY | _QUIET, **options)


def make_importable(requirements: Path) -> None:
    """For a peer that needs no other library, and so can share this process."""
    folder = str(environment(requirements))
    sys.path.append(sysconfig.get_path("platlib", vars={"base": folder, "platbase": folder}))
