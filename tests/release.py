"""The released commit, installed from git's history, and `matchwire up` of any version."""

import hashlib
import io
import subprocess
import sys
import tarfile
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from matchwire_cli.local.files import locked
from matchwire_cli.local.paths import cache_dir
from tests.system import without_settings

RELEASED_COMMIT = "0d41abb"
ROOT = Path(__file__).resolve().parents[1]
START_SECONDS = 240


class ReleaseUnavailableError(Exception):
    """This copy of the project lacks the released commit."""


def released_python():
    """The interpreter of an environment with the release and the dependencies that it pinned.

    The environment is made on first use, in the user's cache. Raises `ReleaseUnavailableError`
    in a shallow clone or a source archive, even if the cache has it.
    """
    archive = _archive()
    interpreter = hashlib.sha256(sys.version.encode()).hexdigest()[:8]
    folder = cache_dir() / "releases" / f"{RELEASED_COMMIT}-{interpreter}"
    folder.mkdir(parents=True, exist_ok=True)
    python = folder / "env" / "bin" / "python"
    with locked(folder / "lock", timeout=600, refusal=f"another process is installing {folder}"):
        if not ((folder / "complete").exists() and python.exists()):
            _install(archive, folder)
            (folder / "complete").touch()
    return python


def released_pack_samples(provider):
    """The folder of a pack's samples as they were released."""
    return released_python().parents[2] / "source/shared/matchwire/packs" / provider / "samples"


def _archive():
    if not (ROOT / ".git").exists():
        raise ReleaseUnavailableError(
            f"the released commit {RELEASED_COMMIT} is installed from git's history, and this is "
            "no git checkout; run this in a full clone"
        )
    paths = ("README.md", "pyproject.toml", "constraints.txt", "cli", "services", "shared")
    command = ["git", "archive", RELEASED_COMMIT, *paths]
    done = subprocess.run(command, cwd=ROOT, capture_output=True)
    if done.returncode:
        raise ReleaseUnavailableError(
            f"git cannot read the released commit {RELEASED_COMMIT} ({done.stderr.decode().strip()}"
            "); in a shallow clone, run `git fetch --unshallow`"
        )
    return done.stdout


def _install(archive, folder):
    source, environment = folder / "source", folder / "env"
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)  # From Python 3.11.4.
        files.extractall(source)
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, environment], check=True)
    pins = ("--constraint", source / "constraints.txt")
    install = ("pip", "install", "--python", environment, *pins, f"{source}[local]")
    subprocess.run([*uv, *install], check=True)


def isolated_environment(**settings):
    """For a process that must import only what is installed beside its interpreter."""
    dropped = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
    inherited = {name: text for name, text in without_settings().items() if name not in dropped}
    return inherited | {f"MATCHWIRE_{name.upper()}": str(text) for name, text in settings.items()}


@contextmanager
def matchwire_up(python, directory, **settings):
    """Runs `matchwire up` with this interpreter until the exit. The result suits `user_of`."""
    env_file, log = directory / "env", directory.with_suffix(".log")
    with log.open("wb") as output:
        process = subprocess.Popen(
            [python, "-m", "matchwire_cli", "up", "--dir", directory],
            cwd=directory.parent,
            env=isolated_environment(**settings),
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + START_SECONDS
        while not env_file.exists():
            assert process.poll() is None, f"`matchwire up` ended:\n{log.read_text()}"
            assert time.monotonic() < deadline, f"`matchwire up` is not ready:\n{log.read_text()}"
            time.sleep(0.1)
        yield SimpleNamespace(
            directory=directory,
            env=dict(line.split("=", 1) for line in env_file.read_text().splitlines()),
        )
    finally:
        process.terminate()
        process.wait()
